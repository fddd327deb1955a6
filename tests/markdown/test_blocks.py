"""Headings, quotations, code and tables, and the marks within a line."""

import pytest

from build_docx import (
    bookmark,
    item,
    lvl,
    num,
    p,
    r,
    style,
    tbl,
    tc,
)
from rendered import md, tree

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


def test_code_in_a_cell_keeps_its_indent():
    assert (
        md(tbl([tc(styled("if a:", "C") + styled("  b", "C"))]), styles=STYLES)
        == "| `if a:`<br><br>`  b` |\n| --- |"
    )


SPAN = '<w:gridSpan w:val="2"/>'


DOWN, ON = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"


def test_a_cell_is_one_line():
    blocks = p("T", '<w:outlineLvl w:val="1"/>') + p() + p(r("a") + "<w:r><w:br/></w:r>" + r("b"))
    assert md(tbl([tc(blocks)])) == "| ## T<br><br>a<br>b |\n| --- |"


def test_a_nested_table_is_inline_html_with_real_spans():
    inner = tbl([tc("a", DOWN), tc(p(r("b|", "<w:b/>")), SPAN)], [tc("", ON), "c", "d"])
    assert md(tbl([tc(inner + p())])) == (
        '| <table><tr><td rowspan="2">a</td><td colspan="2">**b\\|**</td></tr>'
        "<tr><td>c</td><td>d</td></tr></table> |\n| --- |"
    )


def test_adjacent_tables_stay_apart_and_empty_ones_vanish():
    assert md(tbl(["a"]) + tbl([tc(tbl([""]))]) + tbl(["b"])) == "| a |\n| --- |\n\n| b |\n| --- |"


def test_covered_positions_are_marked_and_pipes_stay_text():
    table = tree(md(tbl([tc("a|b", SPAN + DOWN), "C:\\"], [tc("", SPAN + ON), "a\\|b"], ["c"])))
    assert [[cell.text_content() for cell in row] for row in table.iter("tr")] == [
        ["a|b", "←M←", "C:\\"], ["↑M↑", "←M←", "a\\|b"], ["c", "", ""],
    ]  # fmt: skip


def test_there_are_six_levels_of_heading():
    assert md(styled("T", "Deep"), styles=STYLES) == "###### T"


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (r("all", '<w:b/><w:i/><w:strike/><w:u w:val="single"/>'), "***~~<ins>all</ins>~~***"),
        (r("10") + r("2", '<w:vertAlign w:val="superscript"/>'), "10<sup>2</sup>"),
        (r("CO") + r("2", '<w:vertAlign w:val="subscript"/>'), "CO<sub>2</sub>"),
        (r("har", "<w:b/>") + "<w:proofErr/><w:r/>" + r("bour", "<w:b/>"), "**harbour**"),
        (r("a") + r(" b\xa0", "<w:b/>") + r("c"), "a **b**\xa0c"),
        (r("a", "<w:b/>") + r(" ") + r("b", "<w:b/>"), "**a b**"),
        (r("a ", "<w:b/>") + r("b", "<w:b/><w:i/>") + r(" c", "<w:b/>"), "**a *b* c**"),
        (r("「港」", "<w:b/>") + r("です"), "<strong>「港」</strong>です"),
        (r("a  `b`", '<w:rStyle w:val="Verbatim Char"/>'), "`` a  `b` ``"),
        ("<w:r><w:tab/><w:t>a</w:t><w:tab/><w:t> b</w:t><w:br/><w:t>c</w:t><w:cr/></w:r>", "a b<br>c"),
        (f"<w:del>{r('a')}</w:del><w:ins>{r('b')}</w:ins>", '<del class="tracked">a</del><ins class="tracked">b</ins>'),
        (f"{r('any')}<w:del>{r(' ')}</w:del>{r('one')}", 'any<del class="tracked"> </del>one'),
    ],
)  # fmt: skip
def test_marks(runs, expected):
    assert md(p(runs), "full") == expected
