"""Equations, in a form that Markdown leaves alone."""

from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import (
    docx,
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
    assert md(p(r("“") + plain + r("” (") + plain + r(")"))) == "“$`t=5`$” ($t=5$)"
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


def test_an_equation_too_long_for_a_chunk_is_cut_as_code():
    formula = "x+" * 150 + "[click](javascript:a)"
    chunks = docx2md.open(docx(p(r("See ") + equation(t(formula))))).chunks(100)
    pages = [tree(chunk.text) for chunk in chunks]
    assert "".join(code.text for page in pages for code in page.iter("code")) == formula
    assert {element.tag for page in pages for element in page.iter()} == {"div", "p", "code"}
