"""Cells by grid column, in every form of merge."""

import pytest

from build_docx import p, r, tbl, tc
from rendered import md, tree, warnings

SPAN = '<w:gridSpan w:val="2"/>'
DOWN, ON = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
ACROSS, ALONG = '<w:hMerge w:val="restart"/>', "<w:hMerge/>"
LATE = f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{tc("b")}</w:tr>'


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[tc("a", SPAN), "b"], ["c"]], [["a", "←M←", "b"], ["c", "", ""]]),
        ([[tc("a", SPAN + DOWN)], [tc("unseen", SPAN + ON)]], [["a", "←M←"], ["↑M↑", "←M←"]]),
        ([[tc("a", ACROSS), tc("", ALONG), "b"]], [["a", "←M←", "b"]]),
        (
            [
                [tc("a", ACROSS + DOWN), tc("", ALONG + DOWN)],
                [tc("", ACROSS + ON), tc("", ALONG + ON)],
            ],
            [["a", "←M←"], ["↑M↑", "←M←"]],
        ),
        ([["a", "x"], LATE], [["a", "x"], ["", "b"]]),
        ([[tc("nothing above", ON)], [tc("", ON)]], [["nothing above"], ["↑M↑"]]),
        ([["a|b", "C:\\", "a\\|b"]], [["a|b", "C:\\", "a\\|b"]]),
        ([[tc("a", '<w:gridSpan w:val="x"/>'), tc("b", '<w:gridSpan w:val="-3"/>')]], [["a", "b"]]),
    ],
)
def test_grid(rows, expected):
    table = tree(md(tbl(*rows)))
    assert [[cell.text_content() for cell in row] for row in table.iter("tr")] == expected


def test_a_huge_span_costs_only_that_property():
    table = tbl([tc("a", '<w:gridSpan w:val="2000000000"/>'), "b"])
    assert md(table) == "| a | b |\n| --- | --- |"
    assert [reason for reason, _ in warnings(table)] == ["odd_value"]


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
