"""Equations as LaTeX."""

from xml.sax.saxutils import escape

import pytest

import docx2md
from build_docx import docx, p, style
from modelled import texts


def t(text, properties=""):
    return f"<m:r><m:rPr>{properties}</m:rPr><m:t>{escape(text)}</m:t></m:r>"


def m(name, properties="", **arguments):
    listed = "".join(
        f"<m:{role}>{v if '<' in v else t(v)}</m:{role}>" for role, v in arguments.items()
    )
    return f"<m:{name}><m:{name}Pr>{properties}</m:{name}Pr>{listed}</m:{name}>"


def equation(content):
    return f"<m:oMath>{content}</m:oMath>"


ROW = "<m:mr><m:e>{}</m:e><m:e>{}</m:e></m:mr>".format


@pytest.mark.parametrize(
    ("content", "latex"),
    [
        (m("f", num="a+b", den="2"), r"\frac{a+b}{2}"),
        (m("sSubSup", e="x", sub="i", sup="2"), "x_{i}^{2}"),
        (m("sSup", e=m("sSup", e="x", sup="2"), sup="3"), "{x^{2}}^{3}"),
        (m("sPre", sub="1", sup="2", e="H"), "{}_{1}^{2}H"),
        (m("rad", deg="", e="z") + m("rad", deg="3", e="8"), r"\sqrt{z}\sqrt[3]{8}"),
        (m("nary", '<m:chr m:val="∑"/>', sub="k=1", sup="n", e="k"), r"\sum_{k=1}^{n} k"),
        (m("nary", e="x"), r"\int x"),
        (m("d", e="p"), r"\left(p\right)"),
        (m("d", '<m:begChr m:val="{"/><m:endChr m:val=""/>', e="p"), r"\left\{p\right."),
        (m("func", fName="sin", e="θ"), r"\sin{\theta}"),
        (m("limLow", e="lim", lim="n→∞"), r"\lim_{n\rightarrow\infty}"),
        (m("acc", e="y") + m("bar", '<m:pos m:val="top"/>', e="z"), r"\hat{y}\overline{z}"),
        (m("groupChr", e="a") + m("borderBox", e="b"), r"\underbrace{a}\boxed{b}"),
        (f"<m:m>{ROW(t('1'), t('2'))}{ROW(t('3'), t('4'))}</m:m>", r"\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}"),
        (f"<m:eqArr><m:e>{t('x&=1')}</m:e><m:e>{t('y&=2')}</m:e></m:eqArr>", r"\begin{aligned} x&=1 \\ y&=2 \end{aligned}"),
        (t("π") + t("r") + t("R", '<m:scr m:val="double-struck"/>'), r"\pi r\mathbb{R}"),
        (t("if 5%", "<m:nor/>"), r"\text{if 5}\%"),
        (t("cost per") + t(" ") + t("firm = a + b"), r"cost\ per\ firm = a + b"),
        (t("π\u2062r") + t("α") + t("\u2062") + t("b"), r"\pi r\alpha b"),
        (m("sSup", e="x", sup="2") + t("′") + m("sSup", e=" ", sup="3"), r"x^{2}{}'{\ }^{3}"),
        (t("x\u0302y\u20d7") + m("acc", '<m:chr m:val="¯"/>', e="z"), r"\hat{x}\vec{y}\bar{z}"),
        (m("f", '<m:type m:val="skw"/>', num="a+b", den="2c"), r"\left(a+b\right)/\left(2c\right)"),
        (m("f", '<m:type m:val="lin"/>', num="2a", den="10"), "{2a}/{10}"),
        (m("func", fName="sgn", e="x"), r"\mathop{\mathrm{sgn}}{x}"),
        (t("a") + m("phant", '<m:show m:val="0"/>', e="b") + t("c"), r"a\ c"),
        (t("\\href{a}"), r"\backslash href\{a\}"),
    ],
)  # fmt: skip
def test_structures(content, latex):
    assert docx2md.open(docx(p(equation(content)))).observe("text")[0].text == latex


def test_no_mark_of_a_change_reaches_across_an_alignment():
    rows = f"<m:e><w:ins>{t('x&=1')}</w:ins></m:e><m:e>{t('y')}</m:e>"
    (latex,) = texts(p(equation(f"<m:eqArr>{rows}</m:eqArr>")), "full")
    assert latex == r"\begin{aligned} \underline{x}&\underline{=1} \\ y \end{aligned}"


def test_an_equation_is_hidden_by_its_paragraphs_style():
    body, styles = (
        p(equation(t("42")), '<w:pStyle w:val="A"/>'),
        style("A", "<w:rPr><w:vanish/></w:rPr>"),
    )
    assert (texts(body, styles=styles), texts(body, "full", styles=styles)) == ([""], ["42"])


@pytest.mark.parametrize(
    ("setting", "expected"),
    [('<m:maxDist m:val="1"/>', r"v=at \qquad (3)"), ("", r"v=at\#(3)")],
)
def test_a_hash_sign_sets_an_equations_number_apart(setting, expected):
    array = f"<m:eqArr><m:eqArrPr>{setting}</m:eqArrPr><m:e><m:r><m:t>v=at#(3)</m:t></m:r></m:e></m:eqArr>"
    assert texts(p(f"<m:oMath>{array}</m:oMath>")) == [expected]
