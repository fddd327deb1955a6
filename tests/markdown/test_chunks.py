"""Chunks: cut at headings, then blocks, then sentences, with nothing lost."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import docx, field, item, lvl, num, p, r, tbl, tc, text_box
from rendered import tree

CITE = '<w:r><w:footnoteReference w:id="2"/></w:r>'


def heading(text, level=1):
    return p(text, f'<w:outlineLvl w:val="{level - 1}"/>')


def chunks(body, most=2000, note="Note"):
    footnotes = f'<w:footnote w:id="2">{p(note)}</w:footnote>'
    numbering = num(1, lvl(0) + lvl(1))
    return docx2md.open(docx(body, footnotes=footnotes, numbering=numbering)).chunks(most)


def texts(*arguments, **options):
    return [chunk.text for chunk in chunks(*arguments, **options)]


def test_each_heading_starts_a_chunk_that_knows_its_path():
    body = (
        p("Lead") + heading("A") + p("a") + heading("B", 2) + p() + p("b") + heading("C") + p("c")
    )
    assert [(c.text, c.headings, c.blocks) for c in chunks(body)] == [
        ("Lead", [], ["1"]),
        ("# A\n\na", ["A"], ["2", "3"]),
        ("## B\n\nb", ["A", "B"], ["4", "6"]),
        ("# C\n\nc", ["C"], ["7", "8"]),
    ]


def test_blocks_then_sentences_with_marks_closed():
    body = heading("H") + p(r("First one. Second one here. Third.", "<w:b/>")) + p("Short. Too.")
    assert texts(body, 28) == [
        "# H\n\n**First one.**",
        "**Second one here. Third.**",
        "Short. Too.",
    ]


def test_a_chunk_that_starts_inside_a_list_is_not_code():
    body = item("Parent item") + item("Child one", 1, 1) + item("Child two", 1, 1)
    assert texts(body, 32) == ["1. Parent item\n    1. Child one", "2. Child two"]


def test_a_split_table_repeats_its_header():
    table = tbl(["Key", "Value"], *([f"k{n}", "word " * 5] for n in range(9)), ["k", "long " * 40])
    found = texts(table, 120)
    assert len(found) > 4
    assert all(text.startswith("| Key | Value |\n| --- | --- |\n|") for text in found)
    assert "".join(found).count("long") == 40


def test_a_note_travels_with_its_reference():
    body = p(r("One sentence. Cited here.") + CITE + r(" Last of them."))
    assert texts(body, 30) == ["One sentence.", "Cited here.[^1]\n\n[^1]: Note", "Last of them."]


def test_a_note_too_long_to_travel_follows_once():
    found = chunks(p(r("a") + CITE) + p(r("b") + CITE), 20, note="Far too long. To travel along.")
    assert [(chunk.story, chunk.text) for chunk in found] == [
        ("main", "a[^1]\n\nb[^1]"),
        ("footnote:2", "Far too long."),
        ("footnote:2", "To travel along."),
    ]


def test_ids_are_stable_and_distinct():
    body = (heading("Same") + p("text")) * 2
    ids = [chunk.id for chunk in chunks(body)]
    assert ids == [chunk.id for chunk in chunks(body)]
    assert len(set(ids)) == 2


def test_a_senseless_size_is_a_usage_error():
    with pytest.raises(docx2md.Usage):
        chunks(p("a"), 0)


TEXT = st.lists(st.sampled_from(["語", "語語 ", "語。", "語. ", "*", "語" * 30]), max_size=8).map(
    "".join
)
RUNS = st.builds(
    lambda text, bold, cite: r(text, "<w:b/>" * bold) + CITE * cite,
    TEXT,
    st.booleans(),
    st.booleans(),
)
BLOCKS = st.recursive(
    st.builds(lambda make, runs: make(runs), st.sampled_from([p, item, heading]), RUNS),
    lambda inner: st.one_of(
        st.lists(inner, min_size=1, max_size=3).map("".join),
        st.lists(st.lists(inner.map(tc), min_size=1, max_size=2), min_size=1, max_size=3).map(
            lambda rows: tbl(*rows)
        ),
        inner.map(lambda blocks: p(text_box(blocks))),
    ),
    max_leaves=8,
)


@given(BLOCKS, st.sampled_from([1, 12, 40, 100, 400]), st.sampled_from([2, 60]))
def test_no_chunk_is_too_long_and_no_text_is_lost(body, most, note):
    found = texts(body, most, note="注" * note)
    assert all(0 < len(text) <= most for text in found)
    whole = "".join(texts(body, 10**6, note="注" * note))
    seen = "".join(tree(text).text_content() for text in found)
    assert seen.count("語") >= whole.count("語")
    assert seen.count("注") >= note * ("注" in whole)


def test_a_wide_table_is_cut_between_columns():
    table = tbl([f"Column heading {n}" for n in range(12)], *[[f"v{n}" for n in range(12)]] * 3)
    pages = [tree(text) for text in texts(table, 250)]
    assert all(page[0].tag == "table" for page in pages)
    assert sum(len(page.findall(".//td")) for page in pages) == 36


def test_an_address_that_cannot_fit_gives_way_to_its_text():
    assert texts(p(field("HYPERLINK " + "a" * 2100, r("See the report")))) == ["See the report"]
