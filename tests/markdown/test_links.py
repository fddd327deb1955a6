"""Links, the anchors that they lead to, and pictures."""

import pytest

from build_docx import (
    PNG,
    bookmark,
    field,
    item,
    lvl,
    num,
    p,
    picture,
    r,
    tbl,
    tc,
)
from rendered import md

URL = "https://example.org/"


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


IMAGE = {"rels": [("image", "image", "a.png")], "extra": {"word/a.png": PNG}}


def test_alt_text_stands_in_place_on_one_line():
    body = p(r("See ") + picture(alt="a *b*\n\nc") + r("(north)") + picture())
    assert md(body, **IMAGE) == "See [Image: a \\*b\\* c]\\(north)"


def test_a_picture_keeps_its_link_and_its_cell():
    linked = f'<w:hyperlink r:id="web">{picture(alt="a|b")}</w:hyperlink>'
    rels = [*IMAGE["rels"], ("web", "hyperlink", "https://example.org/")]
    assert md(tbl([tc(p(linked))]), rels=rels, extra=IMAGE["extra"]) == (
        "| [[Image: a\\|b]](https://example.org/) |\n| --- |"
    )
