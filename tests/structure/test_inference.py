"""What `readable` takes from a document's look, and what it must leave alone."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import docx2md
import generated
from build_docx import bookmark, docx, item, lvl, num, p, r, run, style, tbl, tc, text_box
from rendered import md, tree, words

PROSE = "The harbour master keeps a register of every vessel that lies in the basin, and of the dues that it has paid."
TEXT = p(PROSE) * 2
BOLD, ITALIC, MONO = "<w:b/>", "<w:i/>", '<w:rFonts w:ascii="Courier New"/>'
SIZE, INDENT = '<w:sz w:val="{}"/>'.format, '<w:ind w:left="{}"/>'.format
STYLED = '<w:pStyle w:val="{}"/>'.format
LEVEL = '<w:outlineLvl w:val="{}"/>'.format


def headings(body, **others):
    found = docx2md.open(docx(body, **others), profile="readable").observe("heading")
    return [(each.level, each.text) for each in found]


def sections(*lines):
    return TEXT + "".join(line + TEXT for line in lines)


@pytest.mark.parametrize(
    "look", [BOLD, ITALIC, SIZE(28), "<w:caps/>", '<w:u w:val="single"/>', BOLD + SIZE(18)]
)
def test_short_lines_that_are_set_off_are_headings(look):
    assert headings(sections(p(r("Berths", look)), p(r("Dues", look)))) == [
        (1, "Berths"),
        (1, "Dues"),
    ]


def test_an_inferred_heading_says_so_and_other_profiles_infer_nothing():
    data = docx(sections(p(r("Berths", BOLD))))
    assert [h.basis for h in docx2md.open(data, profile="readable").observe("heading")] == [
        "inferred"
    ]
    assert not docx2md.open(data).observe("heading")


def test_the_more_prominent_look_is_the_higher_level():
    big, small = BOLD + SIZE(32), BOLD
    body = sections(
        p(r("Harbour", big)), p(r("Berths", small)), p(r("Dues", small)), p(r("River", big))
    )
    assert headings(body) == [(1, "Harbour"), (2, "Berths"), (2, "Dues"), (1, "River")]


def test_a_plain_series_of_short_numbered_lines():
    body = sections(*(p(f"Article {n}") for n in (1, 2, 3)))
    assert headings(body) == [(1, "Article 1"), (1, "Article 2"), (1, "Article 3")]


def test_prose_in_a_heading_style_is_demoted_paragraph_by_paragraph():
    styles = style("Numbered", f"<w:pPr>{LEVEL(0)}</w:pPr>")
    body = p(r("The facts", BOLD), STYLED("Numbered")) + p(PROSE, STYLED("Numbered")) * 4
    assert headings(body, styles=styles) == [(1, "The facts")]


def test_a_well_styled_document_keeps_its_headings():
    declared = [
        p(text, STYLED(name))
        for text, name in [("One", "Heading1"), ("Is it safe?", "Heading2"), ("Two", "Heading1")]
    ]
    body = sections(*declared, p(r("Take care", BOLD)))
    assert headings(body) == [(1, "One"), (2, "Is it safe?"), (1, "Two")]


def test_a_heading_that_wraps_is_one():
    look = BOLD + SIZE(28)
    body = sections(p(r("Dues payable by vessels", look)) + p(r("that lie in the basin", look)))
    assert headings(body) == [(1, "Dues payable by vessels that lie in the basin")]


@pytest.mark.parametrize(
    "body",
    [
        sections(p(r("“No vessel shall lie there”", BOLD))),
        sections(p(r("No vessel shall lie in the fairway, on any account,", BOLD))),
        TEXT + p(r("The Harbour Master", BOLD)) + p("4 May"),
        sections(p("船舶の登録"), p("港の使用料")),
        TEXT + tbl([tc(p(r("Vessel", BOLD))), "Due"]) + TEXT,
    ],
    ids=["quotation", "clause", "signature", "no capitals in Japanese", "cell"],
)
def test_what_only_resembles_a_heading(body):
    assert headings(body) == []


def test_a_typed_contents_list_gives_no_headings_but_names_them():
    titles = ["Berths", "Harbour dues", "Pilots", "Winter moorings"]
    listed = "".join(p(r(f"{title}\t{n}", BOLD)) for n, title in enumerate(titles, 1))
    assert headings(listed + "".join(p(title) + p(PROSE * 3) for title in titles)) == [
        (1, title) for title in titles
    ]


def test_code_does_not_skew_the_size_of_the_body():
    code = p(r("total = sum(weights) + tare(crate)", MONO + SIZE(14))) * 40
    assert headings(sections(p("A plain short line")) + code) == []


def test_typed_labels_become_items_and_a_lone_initial_does_not():
    body = (
        p("1. Moor")
        + p("(a) at the bow")
        + p("(b) at the stern")
        + p("2. Pay")
        + p("A. Keeper agreed.")
    )
    assert (
        md(body, "readable")
        == "1. Moor\n    - (a) at the bow\n    - (b) at the stern\n2. Pay\n\nA. Keeper agreed."
    )


def test_a_paragraph_indented_to_an_item_is_part_of_it():
    numbering = num(1, lvl(0, more=f'<w:start w:val="1"/><w:pPr>{INDENT(720)}</w:pPr>'))
    body = item("Moor") + p("Use two lines.", INDENT(720)) + item("Pay") + p("Then rest.")
    assert (
        md(body, "readable", numbering=numbering)
        == "1. Moor\n\n    Use two lines.\n\n2. Pay\n\nThen rest."
    )


def test_indented_prose_is_a_quotation():
    page = tree(md(TEXT + p(PROSE, '<w:ind w:left="720" w:right="720"/>') + TEXT, "readable"))
    assert words(page.find("blockquote")) == PROSE.split()


def test_a_quotation_keeps_its_heading_and_its_inner_quotations():
    lines = [("“Dues", LEVEL(4)), (f"It is called “the due”. {PROSE}”", ""), (f"{PROSE}”", "")]
    quoted = "".join(p(r(text, BOLD), INDENT(720) + more) for text, more in lines)
    page = tree(md(TEXT + p("The order provides as follows:") + quoted + TEXT, "readable"))
    assert [each.tag for each in page.find("blockquote")] == ["p", "p", "p"]


def test_a_fixed_width_font_is_code_unless_the_prose_has_it():
    code = p(r("if tide:", MONO)) + p(r("sail()", MONO), INDENT(720))
    assert "```\nif tide:\n    sail()\n```" in md(TEXT + code, "readable")
    assert (
        md(p(r("Run ") + r("tide_table --port=4", MONO) + r(" now.")), "readable")
        == "Run `tide_table --port=4` now."
    )
    assert "`" not in md(p(r(PROSE, MONO)) * 3, "readable")


def test_a_table_that_only_frames_text_gives_its_blocks():
    document = docx2md.open(
        docx(tbl([tc(p("Notice", LEVEL(0)) + p("Closed."))])), profile="readable"
    )
    assert document.markdown() == "# Notice\n\nClosed.\n"
    assert b"".join(document.observe("table", 1).render("markdown")).decode() == document.markdown()


def test_boxes_are_read_from_the_top_of_the_page():
    def box(text, top):
        place = f'<wp:positionV relativeFrom="page"><wp:posOffset>{top * 12700}</wp:posOffset></wp:positionV>'
        return text_box(p(text)).replace("<wp:anchor>", f"<wp:anchor>{place}")

    assert md(p(box("last", 300) + box("first", 100)), "readable") == "first\n\nlast"


@pytest.mark.parametrize(
    ("left", "top", "is_beside"), [(17, 20, True), (16, 20, False), (60, 8, False), (60, 40, False)]
)
def test_a_box_that_is_drawn_beside_the_next_line_comes_after_it(left, top, is_beside):
    place = (
        f'<wp:positionH relativeFrom="column"><wp:posOffset>{left * 12700}</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top * 12700}</wp:posOffset></wp:positionV>'
    )
    body = p(text_box(p("Ten")).replace("<wp:anchor>", f"<wp:anchor>{place}")) + p("Dues")
    assert md(body, "readable").split() == (["Dues", "Ten"] if is_beside else ["Ten", "Dues"])


def test_a_long_document_without_headings_is_told_of_the_profile(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(docx(TEXT * 50))
    assert "--profile readable" in run(path).stderr
    assert "--profile readable" in run(tmp_path, "--out-dir", tmp_path / "out").stderr
    assert run(path, "--profile", "readable").stderr == ""
    path.write_bytes(docx(p("Dues", LEVEL(0)) + TEXT * 50))
    assert run(path).stderr == ""


LOOKS = st.sampled_from(
    ["", "", BOLD, ITALIC, SIZE(32), MONO, BOLD + SIZE(28), '<w:color w:val="FFFFFF"/>']
)
PLACES = st.sampled_from(
    [
        "",
        "",
        INDENT(720),
        INDENT(1440),
        LEVEL(0),
        '<w:jc w:val="center"/>',
        STYLED("Title"),
        STYLED("TOC1"),
    ]
)
LABELS = st.sampled_from(
    ["", "", "", "1. ", "2. ", "3.\t", "(a) ", "(b) ", "1.1 ", "Article 1 ", "• ", "(i)\t"]
)
WORDS = st.sampled_from(
    ["Berths", "Harbour Dues", "and more", PROSE, f"“{PROSE}”", "as follows:", "Dues\t4", ""]
)
LINES = st.builds(lambda a, b, look, place: p(r(a + b, look), place), LABELS, WORDS, LOOKS, PLACES)
FLOWS = st.lists(LINES, min_size=1, max_size=4).map("".join)
BODIES = st.lists(
    st.one_of(
        *[LINES] * 6,
        FLOWS.map(lambda f: tbl([tc(f)])),
        FLOWS.map(lambda f: tbl([tc(f, '<w:gridSpan w:val="2"/>')], ["a", "b"])),
    ),
    max_size=14,
).map("".join)


@settings(max_examples=300)
@given(BODIES)
def test_inference_changes_no_word(body):
    def seen(infer):
        page = tree(md(body, docx2md.Profile(infer=infer, tables="html")))
        for ordered in page.iter("ol"):
            for number, each in enumerate(ordered, int(ordered.get("start", 1))):
                each.text = f"{number}. {each.text or ''}"
        return re.findall(r"\w+", " ".join(page.itertext()))

    assert seen(True) == seen(False)


OPTIONS = st.fixed_dictionaries(
    {
        name: st.booleans()
        for name in ("infer", "concealed", "picture_text", "notes", "text_boxes", "headers")
    }
    | {
        "dialect": st.sampled_from(["classic", "portable"]),
        "tables": st.sampled_from(["marks", "html", "repeat"]),
    }
)


@settings(max_examples=200)
@given(BODIES, generated.SHAPES, OPTIONS)
def test_the_ledger_balances_under_every_option(body, shapes, options):
    for data in (docx(body), generated.document(shapes)):
        assert docx2md.open(data, profile=docx2md.Profile(**options)).audit().text.unaccounted == 0


@settings(max_examples=100)
@given(BODIES, st.integers(60, 500))
def test_chunks_hold_every_word_in_order_and_each_clause_can_be_asked_for(body, most):
    document = docx2md.open(docx(body), profile="readable")
    chunks = document.chunks(most)
    assert all(len(chunk.text) <= most for chunk in chunks)
    found = iter(re.findall("[A-Za-z]{4,}", " ".join(chunk.text for chunk in chunks)))
    assert all(
        word in found
        for each in document.observe("text")
        for word in re.findall("[A-Za-z]{4,}", each.text)
    )
    for entry in document.observe("outline"):
        if entry.path:
            assert entry.block in [each.block for each in document.observe("clause", entry.path)]


def test_a_typed_contents_list_with_ranges_in_a_heading_style():
    names = ["Berths and moorings", "Dues and tolls", "Lights and signals", "Wrecks and salvage"]
    entries = "".join(p(f"{name} …… {n}-{n + 4}", LEVEL(0)) for n, name in enumerate(names, 1))
    found = headings(entries + sections(*(p(r(name, BOLD)) for name in names)))
    assert [text for _, text in found] == names


def test_a_cross_reference_does_not_break_a_listing():
    code = '<w:pStyle w:val="Code"/>'
    reference = f'<w:hyperlink w:anchor="dues">{r("3.2")}</w:hyperlink>'
    body = p(r("{  # See ") + reference, code) + p("}", code) + p(bookmark("dues", r("Dues")))
    source = docx(body, styles=style("Code"))
    assert docx2md.to_markdown(source, profile="readable").startswith("```\n{  # See 3.2\n}\n```")
    assert "](#dues)" in docx2md.to_markdown(source)


@pytest.mark.parametrize(("label", "count"), [("1.4 ", 4), ("", 3)])
def test_a_long_heading_stays_one_if_it_is_numbered_like_its_siblings(label, count):
    titles = ["1.1 Berths", "1.2 Dues", "1.3 Lights", label + " ".join([PROSE] * 3)]
    assert len(headings(sections(*(p(r(title, BOLD), LEVEL(0)) for title in titles)))) == count


def test_a_roman_series_passes_four_and_nine():
    numerals = "i ii iii iv v vi vii viii ix x".split()  # noqa: SIM905
    body = p("1.\tDues:") + "".join(p(f"({each}) a fee") for each in numerals)
    found = docx2md.open(docx(body)).observe("outline")
    assert [entry.path for entry in found][1:] == [f"1({each})" for each in numerals]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (r("Berths", BOLD + ITALIC), "PART 1 Berths"),
        (r("Berths"), "PART 1"),
        (r("Where the boats may lie", BOLD + ITALIC), "PART 1"),
    ],
)
def test_a_part_takes_its_name_from_the_next_line_if_both_are_bold(name, expected):
    body = sections(p(r("PART 1", BOLD)) + p(name), p(r("PART 2", BOLD)))
    assert headings(body)[0] == (1, expected)


@pytest.mark.parametrize(("line", "count"), [("Berths and Dues.", 1), ("We shut at dusk.", 0)])
def test_a_lone_bold_line_with_a_stop_is_a_heading_only_in_title_case(line, count):
    assert len(headings(sections(p(r(line, BOLD))))) == count


def test_of_two_dotted_numbers_with_one_look_the_shorter_is_higher():
    body = sections(
        *(p(r(line, BOLD)) for line in ("1.1\tBerths", "1.2\tDues", "2\tLaw", "2.1\tFines"))
    )
    assert [level for level, _ in headings(body)] == [1, 1, 1, 2]


@pytest.mark.parametrize(("blocks", "is_table"), [(2, True), (3, False)])
def test_one_column_only_frames_its_text_once_a_cell_has_three_paragraphs(blocks, is_table):
    assert (
        "|" in md(tbl(["Dues"], [tc(p("Pay.") * blocks)]), "readable").replace("<td>", "|")
    ) == is_table


@pytest.mark.parametrize(("words", "is_inside"), [("Moor.", True), ("", False)])
def test_a_text_box_lies_in_its_item_if_that_has_words(words, is_inside):
    body = item(r(words) + text_box(p("Slowly.")), 1)
    assert ("  Slowly." in md(body, numbering=num(1, lvl(0)))) == is_inside
