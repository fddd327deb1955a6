"""Fields: what they show, and where they link."""

import pytest

from build_docx import field, p, r
from docx2md import Equation, Link, Profile, Unread
from modelled import read, texts
from rendered import warnings

BEGIN, SEPARATE, END = (
    f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
)
CODE = "<w:r><w:instrText>{}</w:instrText></w:r>".format
URL = "https://example.org/"


def form(data, name):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    return begin + CODE(name) + END


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (field("SEQ Figure", r("1")) + field('XE "Timber"'), "1"),
        (f'<w:fldSimple w:instr="HYPERLINK {URL}">{r("a")}</w:fldSimple>', ("a", Link(URL, False))),
        (field(CODE("hyper") + CODE(f'link \\o "tip" "{URL}" \\L "part"'), r("a")), ("a", Link(URL + "#part", False))),
        (field('HYPERLINK "C:\\\\My Files\\\\a.doc"', r("a")), ("a", Link("C:\\My Files\\a.doc", False))),
        (field(CODE("IF ") + field("MERGEFIELD x", r("inner")) + CODE(" = 1"), r("outer")), "outer"),
        (field(CODE("HYPERLINK ") + field("DOCPROPERTY u", r(URL)), r("a")), ("a", Link(URL, False))),
        (field(f"HYPERLINK {URL}", r("n ") + field("PAGE", r("7"))), ("n 7", Link(URL, False))),
        (form('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "FORMCHECKBOX"), "☒"),
        (form('<w:checkBox><w:default w:val="0"/></w:checkBox>', "FORMCHECKBOX"), "☐"),
        (form('<w:ddList><w:result w:val="1"/><w:listEntry w:val="S"/><w:listEntry w:val="L"/></w:ddList>', "FORMDROPDOWN"), "L"),
        (field('SYMBOL 97 \\f "Symbol" \\s 10'), "α"),
        (field("MACROBUTTON NoMacro Type here"), "Type here"),
        (field("EQ x = \\f(1,\\r(3,a))"), ("x = \\frac{1}{\\sqrt[3]{a}}", Equation(False, 0))),
        (field("EQ \\i\\su(i=0,n,i)"), ("\\sum_{i=0}^{n} i", Equation(False, 0))),
        (field('EQ \\* jc2 \\* "Font:A" \\o\\ad(\\s\\up 9(かん),漢)'), "漢(かん)"),
        (field(r"EQ \a\co2(1,2,3,4)"), (r"\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}", Equation(False, 0))),
        (field(r"EQ \b\bc\[(x)"), (r"\left[x\right]", Equation(False, 0))),
        (field(r"EQ x\s\do4(i)\s(a,b)"), ("x{}_{i}{}^{a}_{b}", Equation(False, 0))),
        (field(r"EQ \x\to(x)"), (r"\overline{x}", Equation(False, 0))),
        (field("EQ 1 + 2"), "1 + 2"),
        (field("EQ \\q(1)"), ("", Unread("EQ"))),
        (field("SYMBOL 150"), "–"),
        (END + SEPARATE + r("stray marks"), "stray marks"),
    ],
)  # fmt: skip
def test_results(content, expected):
    assert read(p(content)) == [[expected]]


def test_code_and_both():
    body = p(r("No. ") + field(CODE(" IF ") + field("PAGE", r("2")) + CODE(" "), r("7")))
    assert texts(body, Profile(fields="code")) == ["No. { IF {PAGE} }"]
    assert texts(body, Profile(fields="both")) == ["No. { IF {PAGE}2 }7"]


def test_a_field_crosses_paragraphs():
    body = p(BEGIN + CODE(f"HYPERLINK {URL}") + SEPARATE + r("a")) + p(r("b") + END + r(" c"))
    assert read(body) == [[("a", Link(URL, False))], [("b", Link(URL, False)), " c"]]


@pytest.mark.parametrize(
    "opening", [BEGIN + CODE("PAGE"), BEGIN + CODE(f"HYPERLINK {URL}") + SEPARATE]
)
def test_a_field_left_open_swallows_nothing(opening):
    body = p(opening + r("a")) + p("b")
    assert read(body) == [["a"], ["b"]]
    assert [reason for reason, _ in warnings(body)] == ["unclosed_field"]
