"""Notes, comments, headers, footers, text boxes and the glossary."""

import pytest

import docx2md
from build_docx import docx, item, lvl, num, p, part, r, relationships, tbl, text_box
from docx2md import Link, NoteMark, Profile
from modelled import read
from rendered import md, warnings

FOOTNOTE = '<w:r><w:footnoteReference w:id="{}"/></w:r>'.format


def test_footnotes_and_endnotes_keep_apart_and_separators_are_known_by_type():
    body = p(r("a") + FOOTNOTE(0) + '<w:r><w:endnoteReference w:id="0"/></w:r>' + r("(b)"))
    footnotes = (
        f'<w:footnote w:type="continuationNotice" w:id="7">{p("overleaf")}</w:footnote>'
        f'<w:footnote w:id="0">{p("<w:r><w:footnoteRef/></w:r>" + r(" One"))}{p("Two")}</w:footnote>'
        f'<w:footnote w:id="3">{p("uncited")}</w:footnote>'
    )
    parts = {"footnotes": footnotes, "endnotes": f'<w:endnote w:id="0">{p("End")}</w:endnote>'}
    assert md(body, **parts) == "a[^1][^e1]\\(b)\n\n[^1]: One\n\n    Two\n\n[^e1]: End"
    assert md(body, Profile(notes=False), **parts) == "a(b)"


def test_a_custom_mark_stays_after_the_reference():
    body = p(
        r("a") + '<w:r><w:footnoteReference w:customMarkFollows="1" w:id="2"/><w:t>†</w:t></w:r>'
    )
    footnotes = f'<w:footnote w:id="2">{p("† N")}</w:footnote>'
    assert read(body, footnotes=footnotes) == [["a", ("", NoteMark("footnote:2")), "†"]]


def test_a_note_has_its_own_relationships_and_counters():
    link = f'<w:hyperlink r:id="a">{r("go")}</w:hyperlink>'
    assert read(
        item(link + FOOTNOTE(2)),
        id="footnote:2",
        rels=[("a", "hyperlink", "https://example.org/body")],
        footnotes=f'<w:footnote w:id="2">{item(link)}</w:footnote>',
        numbering=num(1, lvl(0)),
        extra={
            "word/_rels/footnotes.xml.rels": relationships(("a", "hyperlink", "mailto:n@a.org"))
        },
    ) == [["1.", ("go", Link("mailto:n@a.org", False))]]


def test_a_missing_note_is_reported_and_a_note_may_cite_itself():
    footnotes = f'<w:footnote w:id="2">{p(r("N") + FOOTNOTE(2))}</w:footnote>'
    body = p(r("a") + FOOTNOTE(9) + FOOTNOTE(2))
    assert md(body, footnotes=footnotes) == "a[^2]\n\n[^2]: N[^2]"
    assert warnings(body, footnotes=footnotes) == [("missing_note", "footnote:9")]


COMMENTED = p(
    f'{r("Buy ")}<w:commentRangeStart w:id="1"/>{r("slates")}<w:commentRangeEnd w:id="1"/>'
    f'{r(" now")}<w:r><w:commentReference w:id="1"/></w:r>'
)
THREAD = {
    "comments": '<w:comment w:id="1" w:author="Surveyor" w:date="2024-05-01T09:00:00Z">'
    f'<w:p w14:paraId="0A">{r("Which?")}</w:p></w:comment>'
    f'<w:comment w:id="2" w:author="*Roofer*"><w:p w14:paraId="0B">{r("Grey.")}</w:p></w:comment>',
    "commentsExtended": '<w15:commentEx w15:paraId="0A" w15:done="1"/>'
    '<w15:commentEx w15:paraId="0B" w15:paraIdParent="0A"/>',
}


def test_comments_and_replies_are_footnotes_at_the_end_of_their_range():
    assert md(COMMENTED, **THREAD) == "Buy slates now"
    assert md(COMMENTED, Profile(comments=True), **THREAD) == (
        "Buy slates[^c1][^c2] now\n\n[^c1]: **Surveyor**: Which?\n\n[^c2]: **\\*Roofer\\***: Grey."
    )


def test_a_comment_is_observed_with_its_thread():
    (comment,) = docx2md.open(docx(COMMENTED, **THREAD)).observe("comment")
    assert (comment.story, comment.author, comment.date) == (
        "comment:1",
        "Surveyor",
        "2024-05-01T09:00:00Z",
    )
    assert (comment.text, comment.anchored_text, comment.done) == ("Which?", "slates", True)
    assert [(reply.author, reply.text) for reply in comment.replies] == [("*Roofer*", "Grey.")]


def section(*references, more=""):
    listed = "".join(f'<w:{k}Reference w:type="{page}" r:id="{id}"/>' for k, page, id in references)
    return f"<w:sectPr>{listed}{more}</w:sectPr>"


FURNITURE = {
    "Top": "header",
    "Cover": "header",
    "Even": "header",
    "Foot": "footer",
    "Annex": "footer",
}
FURNISHED = {
    "rels": [(name, kind, f"{name}.xml") for name, kind in FURNITURE.items()],
    "extra": {f"word/{name}.xml": part("w:hdr", p(name)) for name in FURNITURE},
}
FIRST = section(
    *(("header", "default", "Top"), ("header", "first", "Cover"), ("header", "even", "Even")),
    ("footer", "default", "Foot"),
)


@pytest.mark.parametrize(
    ("more", "settings", "headers"),
    [
        ("", "", "Top"),
        ("<w:titlePg/>", "", "Top Cover"),
        ("", "<w:evenAndOddHeaders/>", "Top Even"),
    ],
)
def test_each_header_in_use_appears_once(more, settings, headers):
    body = p("One", FIRST) + p("Two") + section(("footer", "default", "Annex"), more=more)
    assert md(body, settings=settings, **FURNISHED) == "One\n\nTwo"
    shown = md(body, Profile(headers=True), settings=settings, **FURNISHED)
    assert shown.split() == [*headers.split(), "One", "Two", "Foot", "Annex"]


def test_a_section_inherits_the_headers_that_it_lacks():
    document = docx2md.open(docx(p("One", FIRST) + p("Two") + section(), **FURNISHED))
    assert document.story("header:2:first").blocks[0].text == "Cover"
    assert document.observe("section")[1].footers == {"default": "footer:2:default"}
    with pytest.raises(docx2md.NotFound):
        document.story("footer:2:even")


def test_a_text_box_follows_its_unbroken_anchor_once():
    body = p(r("The path ") + text_box(p("Warning") + tbl(["a"])) + r("climbs.")) + p("After")
    assert md(body) == "The path climbs.\n\nWarning\n\n| a |\n| --- |\n\nAfter"
    assert md(body, Profile(text_boxes=False)) == "The path climbs.\n\nAfter"


def test_stories_are_never_mixed_unasked():
    glossary = f"<w:docParts><w:docPart><w:docPartBody>{p('Block')}</w:docPartBody></w:docPart></w:docParts>"
    body = p(r("Body") + text_box(p(r("Outer") + text_box(p("Inner")))))
    document = docx2md.open(docx(body, glossaryDocument=glossary))

    def texts(story):
        return {found.story: found.text for found in document.observe("text", story=story)}

    assert texts(None) == {"main": "Body"}
    assert texts("textbox") == {"textbox:1": "Outer", "textbox:2": "Inner"}
    assert texts("all") == texts("main") | texts("textbox") | {"glossary": "Block"}
    assert texts("footnote") == {}
    assert "Block" not in document.markdown()
