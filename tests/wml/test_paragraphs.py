"""Headings, quotes, code, content controls, and paragraphs that join."""

import pytest

from build_docx import lvl, num, p, r, style, tbl, tc
from docx2md import Profile
from modelled import read, story, texts

OUTLINE = '<w:pPr><w:outlineLvl w:val="{}"/></w:pPr>'.format
STYLES = (
    style("Titre1", OUTLINE(0) + "<w:rPr><w:b/></w:rPr>", name="heading 1")
    + style("2", name="Heading 2")
    + style("a3", name="見出し 3")
    + style("Part", based_on="2")
    + style("Deep", OUTLINE(7))
    + style("Contents", OUTLINE(9), based_on="Titre1")
    + style("Title")
    + style("Like", name="Heading 1 Look")
    + style("Q", name="Intense Quote")
    + style("C", name="HTML Preformatted")
)


def styled(content, style_id):
    return p(content, f'<w:pStyle w:val="{style_id}"/>')


@pytest.mark.parametrize(
    ("style_id", "expected"),
    [
        *(("Titre1", 1), ("2", 2), ("a3", 3), ("Part", 2), ("Deep", 8), ("Heading4", 4)),
        *(("Contents", None), ("Title", None), ("Like", None)),
    ],
)
def test_headings_by_outline_level_or_built_in_name(style_id, expected):
    assert story(styled("T", style_id), styles=STYLES).blocks[0].style.heading == expected


def test_quotations_and_code_are_known_by_their_styles_names():
    blocks = story(styled("a", "Q") + styled("b", "C"), styles=STYLES).blocks
    assert [block.style.role for block in blocks] == ["quote", "code"]


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ("", (100, 200, 0, "center")),
        ('<w:ind w:hanging="50"/><w:jc w:val="both"/>', (100, 200, -50, "justified")),
        ('<w:numPr><w:numId w:val="1"/></w:numPr>', (720, 200, 0, "center")),
        ('<w:numPr><w:numId w:val="1"/></w:numPr><w:ind w:start="1in"/>', (1440, 200, 0, "center")),
    ],
)
def test_a_paragraph_stands_where_its_style_its_list_and_itself_put_it(properties, expected):
    styles = style("S", '<w:pPr><w:ind w:left="100" w:right="200"/><w:jc w:val="center"/></w:pPr>')
    numbering = num(1, lvl(0, more='<w:pPr><w:ind w:left="720"/></w:pPr>'))
    body = p("a", '<w:pStyle w:val="S"/>' + properties)
    assert story(body, styles=styles, numbering=numbering).blocks[0].layout[:4] == expected


def test_a_direct_outline_level_wins():
    body = p("T", '<w:pStyle w:val="2"/><w:outlineLvl w:val="4"/>')
    assert read(body, styles=STYLES) == [[5, "T"]]


def test_a_drop_cap_and_a_style_separator_join_the_next_paragraph():
    cap = p("O", '<w:framePr w:dropCap="drop"/>') + p("nce")
    separator = p("Lead. ", "<w:rPr><w:vanish/><w:specVanish/></w:rPr>") + p("Rest")
    assert texts(cap + separator) == ["Once", "Lead. Rest"]


def test_runs_outside_a_paragraph_and_paragraphs_inside_one_are_shown():
    assert texts(r("stray") + p(r("a") + p("b"))) == ["stray", "a\nb\n"]


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_controls_show_their_content_around_blocks_runs_rows_and_cells():
    row = control(f"<w:tr>{tc('a')}{control(tc(control(p('b'))))}</w:tr>")
    body = control(p(r("by ") + control(control(r("us")), '<w:alias w:val="Name"/>')) + tbl(row))
    assert read(body) == [["by us"], [[[["a"]], [["b"]]]]]


@pytest.mark.parametrize(
    "content", [r("☐"), '<w:r><w:sym w:font="Wingdings" w:char="FE"/></w:r>', ""]
)
def test_a_check_box_shows_its_state_once(content):
    box = control(content, '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>')
    assert texts(p(box + r(" Tent"))) == ["☒ Tent"]


def test_a_prompt_is_no_answer():
    body = p(r("Name: ") + control(r("Click here"), "<w:showingPlcHdr/>"))
    assert texts(body) == ["Name: "]
    assert texts(body, Profile(hidden=True)) == ["Name: Click here"]
