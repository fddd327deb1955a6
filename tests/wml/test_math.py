"""Equations as LaTeX."""

from xml.sax.saxutils import escape

import pytest

import docx2md
from build_docx import docx, p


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
        (t("\\href{a}"), r"\backslash href\{a\}"),
    ],
)  # fmt: skip
def test_structures(content, latex):
    assert docx2md.open(docx(p(equation(content)))).observe("text")[0].text == latex
