"""Equations, in a form that Markdown leaves alone."""

from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

from build_docx import (
    p,
    r,
    tbl,
    tc,
)
from rendered import md, tree


def t(text, properties=""):
    return f"<m:r><m:rPr>{properties}</m:rPr><m:t>{escape(text)}</m:t></m:r>"


def equation(content):
    return f"<m:oMath>{content}</m:oMath>"


def test_inline_displayed_and_guarded_forms():
    plain, braces = equation(t("t=5")), equation(t("{a}"))
    assert md(p(r("is ") + plain + r(" s"))) == "is $t=5$ s"
    assert md(p(r("x") + plain)) == "x$`t=5`$"
    assert md(p(braces)) == "$`\\{a\\}`$"
    assert (
        md(p(f"<m:oMathPara>{plain}{braces}</m:oMathPara>")) == "$$t=5$$\n\n```math\n\\{a\\}\n```"
    )
    assert md(tbl([tc(p(equation(t("|u|"))))])) == "| $\\|u\\|$ |\n| --- |"


@given(
    st.lists(st.sampled_from([*"`$*_[]()<>\\&|!\n a", "<b>", "```", "](x)"])).map("".join),
    st.booleans(),
)
def test_an_equations_text_never_becomes_markup(text, normal):
    content = equation(t(text, "<m:nor/>" * normal))
    page = tree(
        md(p(r("a ") + content + r(" b ") + content) + p(f"<m:oMathPara>{content}</m:oMathPara>"))
    )
    assert {element.tag for element in page.iter()} <= {"div", "p", "code", "pre"}
