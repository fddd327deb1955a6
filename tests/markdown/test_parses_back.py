"""Whatever the text and marks, cmark-gfm reads our Markdown as that text with those marks."""

from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awkward import ADDRESS, PARTS, PLACES, RUNS, TEXTS, visible, xml_of
from build_docx import p, r, tbl, tc
from rendered import characters, md, tree, words


@pytest.mark.parametrize("place", PLACES)
@settings(max_examples=300)
@given(RUNS)
def test_any_text_with_any_marks_parses_back(place, runs):
    build, path = PLACES[place]
    page = tree(md(build(xml_of(runs)), **PARTS))
    if not visible(runs):
        assert set(words(page)) <= {"end", "Note", "↩", "↩2", "↩3", "↩4", "↩5", "↩6"}
        return
    element = page.find(path)
    assert [pair for pair in characters(element) if not pair[0].isspace()] == visible(runs)
    assert words(element) == "".join(text for text, _, _ in runs).split()
    assert len(element.find_class("footnote-ref")) == sum(kind == "note" for _, _, kind in runs)
    linked = [a for a in element.iter("a") if unquote(a.get("href", "")) == ADDRESS]
    in_links = "".join(text for text, _, kind in runs if kind == "link")
    assert "".join(word for a in linked for word in words(a)) == "".join(in_links.split())


@settings(max_examples=300)
@given(RUNS, RUNS)
def test_paragraphs_that_share_a_cell_do_not_pair_their_characters(first, second):
    page = tree(md(tbl([tc(p(xml_of(first)) + p(xml_of(second))), "end"]), **PARTS))
    seen = [pair for pair in characters(page.find(".//th")) if not pair[0].isspace()]
    assert seen == visible(first + second)


@given(st.lists(TEXTS.map(lambda text: text.replace("\n", "") + "x"), min_size=1, max_size=4))
def test_code_paragraphs_keep_their_text(lines):
    page = tree(md("".join(p(r(line), '<w:pStyle w:val="SourceCode"/>') for line in lines)))
    assert words(page) == " ".join(lines).split()
    assert all("code" in marks for character, marks in characters(page) if not character.isspace())
