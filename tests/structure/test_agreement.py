"""Every view takes headings and list depth from the one structure."""

import re

from hypothesis import given, settings

import docx2md
from build_docx import docx, item, p, picture, r, tbl, tc, text_box
from generated import NUMBERING, SHAPES, document
from rendered import md, tree

WORD = re.compile(r"w\d+x")
HEADING = '<w:outlineLvl w:val="{}"/>'.format


def shown(markdown):
    """By word, outside tables: each heading's level, and how many items enclose each item."""
    page = tree(markdown)
    headings = {h.text.strip(): int(h.tag[1]) for h in page.iter("h1", "h2", "h3")}
    depths = {}
    for entry in page.iter("li"):
        own = (entry.text or "").strip() or (entry[0].text or "" if len(entry) else "")
        if (entry.text and entry.text.strip()) or (len(entry) and entry[0].tag == "p"):
            depths |= {word: len(list(entry.iterancestors("li"))) for word in WORD.findall(own)}
    return headings, depths


def in_cells(markdown):
    """The same within cells, where they are spelled out."""
    cells = "\n".join(line for line in markdown.splitlines() if line.lstrip(" >").startswith("|"))
    headings = {word: len(marks) for marks, word in re.findall(r"(#+) (w\d+x)", cells)}
    items = re.findall(r"((?:&nbsp;)*)(?:-|\d+\.) (w\d+x)", cells)
    return headings, {word: indent.count("&nbsp;") // 4 for indent, word in items}


@settings(max_examples=300)
@given(SHAPES)
def test_markdown_headings_blocks_and_chunks_agree(shapes):
    opened = docx2md.open(document(shapes))
    markdown = opened.markdown()
    (headings, depths), (cell_headings, cell_depths) = shown(markdown), in_cells(markdown)
    blocks = opened.observe("block", story="all")

    observed = {each.text: each.level for each in opened.observe("heading", story="all")}
    assert observed == headings | cell_headings
    assert observed == {each.text: each.level for each in blocks if each.kind == "heading"}
    chunks = opened.chunks()
    assert [*{chunk.headings[-1]: 0 for chunk in chunks if chunk.headings}] == list(headings)

    written = depths | cell_depths
    items = [each for each in blocks if each.kind == "listItem" and each.text]
    assert {each.text for each in items} == written.keys()
    # A text box is a story of its own, so its depths count from where it is anchored.
    for story in {each.story for each in items}:
        offsets = {written[each.text] - each.depth for each in items if each.story == story}
        assert offsets == {0} if story == "main" else len(offsets) == 1
    own = {each.text for each in items if each.story == "main"} & depths.keys()
    for chunk in chunks if not any("box" in shape[0] for shape in shapes) else ():
        assert shown(chunk.text)[1].items() <= {(word, depths[word]) for word in own}


def test_a_heading_in_a_text_box_starts_a_chunk_and_heads_only_that_box():
    body = p("A", HEADING(0)) + p(r("a") + text_box(p("B", HEADING(1)))) + p("b")
    found = [(chunk.headings, chunk.text) for chunk in docx2md.open(docx(body)).chunks()]
    assert found == [(["A"], "# A\n\na"), (["A", "B"], "## B"), (["A"], "b")]


def test_a_heading_in_a_cell_heads_only_that_cell():
    framed = tbl([tc(p("B", HEADING(1)) + p("word " * 30))])
    chunks = docx2md.open(docx(p("A", HEADING(0)) + framed + p("after " * 9))).chunks(100)
    assert [chunk.headings for chunk in chunks if "word" in chunk.text] == [["A", "B"]] * 2
    assert chunks[-1].headings == ["A"]


def test_a_heading_style_without_words_makes_no_heading():
    body = p(picture(alt="Crest"), HEADING(0))
    assert md(body) == "[Image: Crest]"
    assert [each.kind for each in docx2md.open(docx(body)).observe("block")] == ["paragraph"]


def test_linking_the_pictures_moves_no_item(tmp_path):
    shapes = [("item", 1, 0, ""), ("item", 1, 1, ""), ("picture",), ("item", 1, 1, "")]
    opened = docx2md.open(document(shapes))
    assert shown(opened.markdown(assets_dir=tmp_path)) == shown(opened.markdown())


def test_an_empty_item_is_the_parent_of_any_list_that_is_indented_under_it():
    assert md(item("") + item("a", 2), numbering=NUMBERING) == "1. &nbsp;\n    - a"
