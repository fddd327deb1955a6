"""Fields, links and the bookmarks that links lead to."""

import pytest

from build_docx import bookmark, field, item, lvl, num, p, r, tbl, tc
from docx2md import Profile
from rendered import md, warnings

BEGIN, SEPARATE, END = (
    f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
)
CODE = "<w:r><w:instrText>{}</w:instrText></w:r>".format
URL = "https://example.org/"


def form(data, name):
    begin = f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
    return begin + CODE(name) + END


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (field("SEQ Figure", r("1")) + field('XE "Timber"'), "1"),
        (f'<w:fldSimple w:instr="HYPERLINK {URL}">{r("a")}</w:fldSimple>', f"[a]({URL})"),
        (field(CODE("hyper") + CODE(f'link \\o "tip" "{URL}" \\L "part"'), r("a")), f"[a]({URL}#part)"),
        (field('HYPERLINK "C:\\\\My Files\\\\a.doc"', r("a")), "[a](C:%5CMy%20Files%5Ca.doc)"),
        (field(CODE("IF ") + field("MERGEFIELD x", r("inner")) + CODE(" = 1"), r("outer")), "outer"),
        (field(CODE("HYPERLINK ") + field("DOCPROPERTY u", r(URL)), r("a")), f"[a]({URL})"),
        (field(f"HYPERLINK {URL}", r("n ") + field("PAGE", r("7"))), f"[n 7]({URL})"),
        (form('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "FORMCHECKBOX"), "☒"),
        (form('<w:checkBox><w:default w:val="0"/></w:checkBox>', "FORMCHECKBOX"), "☐"),
        (form('<w:ddList><w:result w:val="1"/><w:listEntry w:val="S"/><w:listEntry w:val="L"/></w:ddList>', "FORMDROPDOWN"), "L"),
        (field('SYMBOL 97 \\f "Symbol" \\s 10'), "α"),
        (field("MACROBUTTON NoMacro Type here"), "Type here"),
        (field("EQ x = \\f(1,\\r(3,a))"), "$x = \\frac{1}{\\sqrt[3]{a}}$"),
        (field("EQ \\i\\su(i=0,n,i)"), "$\\sum_{i=0}^{n} i$"),
        (field('EQ \\* jc2 \\* "Font:A" \\o\\ad(\\s\\up 9(かん),漢)'), "漢(かん)"),
        (field("EQ \\q(1)"), ""),
        (END + SEPARATE + r("stray marks"), "stray marks"),
    ],
)  # fmt: skip
def test_results(runs, expected):
    assert md(p(runs)) == expected


def test_code_and_both():
    body = p(r("No. ") + field(CODE(" IF ") + field("PAGE", r("2")) + CODE(" "), r("7")))
    assert md(body, Profile(fields="code")) == "No. { IF {PAGE} }"
    assert md(body, Profile(fields="both")) == "No. { IF {PAGE}2 }7"


def test_a_field_crosses_paragraphs():
    body = p(BEGIN + CODE(f"HYPERLINK {URL}") + SEPARATE + r("a")) + p(r("b") + END + r(" c"))
    assert md(body) == f"[a]({URL})\n\n[b]({URL}) c"


@pytest.mark.parametrize(
    "opening", [BEGIN + CODE("PAGE"), BEGIN + CODE(f"HYPERLINK {URL}") + SEPARATE]
)
def test_a_field_left_open_swallows_nothing(opening):
    body = p(opening + r("a")) + p("b")
    assert md(body) == "a\n\nb"
    assert [reason for reason, _ in warnings(body)] == ["unclosed_field"]


def link(attributes, text="go"):
    underlined = r(text, '<w:u w:val="single"/>')
    return f"<w:hyperlink {attributes}>{underlined}</w:hyperlink>"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (URL + "a b(c", f"[go]({URL}a%20b%28c)"),
        (URL + "?a&copy;=(1)", f"[go]({URL}?a&amp;copy;=(1))"),
        (URL + '"><b>', f"[go]({URL}%22%3E%3Cb%3E)"),
        ("javascript:alert(1)", "<ins>go</ins>"),
        (" JaVa\tScript:alert(1)", "<ins>go</ins>"),
        ("data:text/html,x", "<ins>go</ins>"),
    ],
)
def test_addresses(target, expected):
    assert md(p(link('r:id="a"')), rels=[("a", "hyperlink", target)]) == expected


def test_an_internal_link_needs_its_bookmark_and_a_broken_id_falls_back_on_it():
    body = p(bookmark("Q &amp; A", r("T"))) + p(link('r:id="gone" w:anchor="q &amp; a"'))
    assert (
        md(body + p(link('w:anchor="dead"')))
        == '<a id="q-a"></a>\nT\n\n[go](#q-a)\n\n<ins>go</ins>'
    )


def test_cross_references_link_and_only_then_do_hidden_bookmarks_appear():
    body = p(bookmark("_Ref1", r("T")) + bookmark("_GoBack")) + p(field("REF _Ref1 \\h", r("see")))
    assert md(body + p(field("REF _Ref1", r("T")))) == '<a id="_ref1"></a>\nT\n\n[see](#_ref1)\n\nT'


def test_where_anchors_stand():
    body = bookmark("海図") + p("H", '<w:outlineLvl w:val="0"/>') + item(bookmark("i", r("a")))
    body += tbl([tc(p("x") + p(bookmark("c", r("y"))))]) + p(bookmark("i", r("second owner")))
    assert md(body, numbering=num(1, lvl(0))) == (
        '<a id="海図"></a>\n# H\n\n1. <a id="i"></a>a\n\n'
        '| <a id="c"></a>x<br><br>y |\n| --- |\n\nsecond owner'
    )


def test_bookmarks_that_differ_only_in_punctuation_stay_apart():
    body = p(bookmark("a b", r("x"))) + p(bookmark("a!b", r("y"))) + p(link('w:anchor="a!b"'))
    assert md(body).endswith('<a id="a-b-2"></a>\ny\n\n[go](#a-b-2)')
