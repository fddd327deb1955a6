"""Headings, quotes, code, content controls, and paragraphs that join."""

import pytest

from build_docx import bookmark, item, lvl, num, p, r, style, tbl, tc
from docx2md import Profile
from rendered import md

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
        *(
            ("Titre1", "# T"),
            ("2", "## T"),
            ("a3", "### T"),
            ("Part", "## T"),
            ("Deep", "###### T"),
        ),
        *(("Contents", "**T**"), ("Title", "T"), ("Like", "T"), ("Heading4", "#### T")),
    ],
)
def test_headings_by_outline_level_or_built_in_name(style_id, expected):
    assert md(styled("T", style_id), styles=STYLES) == expected


def test_a_direct_outline_level_wins():
    body = p("T", '<w:pStyle w:val="2"/><w:outlineLvl w:val="4"/>')
    assert md(body, styles=STYLES) == "##### T"


def test_a_heading_keeps_only_marks_beyond_its_style_and_its_last_hash():
    body = styled(r("Berth ", "<w:b/>") + r("two", "<w:i/>") + r(" #"), "Titre1")
    assert md(body, styles=STYLES) == "# Berth *two* \\#"


def test_quotes_in_a_row_are_one_block_quote():
    body = styled("a", "Q") + item("b", properties='<w:pStyle w:val="Q"/>') + p("c")
    assert md(body, styles=STYLES, numbering=num(1, lvl(0))) == "> a\n>\n> 1. b\n\nc"


def test_code_keeps_its_spaces_and_outruns_any_fence_in_it():
    body = "".join(styled(line, "C") for line in ("if a < *b:", "", "\t```  x"))
    assert md(body, styles=STYLES) == "````\nif a < *b:\n\n\t```  x\n````"


def test_empty_paragraphs_vanish_and_pass_their_anchors_on():
    assert md(p() + p(r(" \xa0")) + p(bookmark("here")) + p("a")) == '<a id="here"></a>\na'


def test_a_drop_cap_and_a_style_separator_join_the_next_paragraph():
    cap = p("O", '<w:framePr w:dropCap="drop"/>') + p("nce")
    separator = p("Lead. ", "<w:rPr><w:vanish/><w:specVanish/></w:rPr>") + p("Rest")
    assert md(cap + separator) == "Once\n\nLead. Rest"


def test_runs_outside_a_paragraph_and_paragraphs_inside_one_are_shown():
    assert md(r("stray") + p(r("a") + p("b"))) == "stray\n\na<br>b"


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def test_controls_show_their_content_around_blocks_runs_rows_and_cells():
    row = control(f"<w:tr>{tc('a')}{control(tc(control(p('b'))))}</w:tr>")
    body = control(p(r("by ") + control(control(r("us")), '<w:alias w:val="Name"/>')) + tbl(row))
    assert md(body) == "by us\n\n| a | b |\n| --- | --- |"


@pytest.mark.parametrize(
    "content", [r("☐"), '<w:r><w:sym w:font="Wingdings" w:char="FE"/></w:r>', ""]
)
def test_a_check_box_shows_its_state_once(content):
    box = control(content, '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>')
    assert md(p(box + r(" Tent"))) == "☒ Tent"


def test_a_prompt_is_no_answer():
    body = p(r("Name: ") + control(r("Click here"), "<w:showingPlcHdr/>"))
    assert md(body) == "Name:"
    assert md(body, Profile(hidden=True)) == "Name: Click here"


def test_code_in_a_cell_keeps_its_indent():
    assert (
        md(tbl([tc(styled("if a:", "C") + styled("  b", "C"))]), styles=STYLES)
        == "| `if a:`<br><br>`  b` |\n| --- |"
    )
