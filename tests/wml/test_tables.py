"""Cells by grid column, in every form of merge."""

import pytest

from build_docx import p, r, style, tbl, tc
from docx2md import Profile
from modelled import read, story
from rendered import warnings

SPAN = '<w:gridSpan w:val="2"/>'
DOWN, ON = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
ACROSS, ALONG = '<w:hMerge w:val="restart"/>', "<w:hMerge/>"
LATE = f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{tc("b")}</w:tr>'


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([[tc("a", SPAN), "b"], ["c"]], [[("a", 0, 2, 1), ("b", 2, 1, 1)], [("c", 0, 1, 1)]]),
        ([[tc("a", SPAN + DOWN)], [tc("unseen", SPAN + ON)]], [[("a", 0, 2, 2)], ["above"]]),
        ([[tc("a", ACROSS), tc("", ALONG), "b"]], [[("a", 0, 2, 1), "left", ("b", 2, 1, 1)]]),
        (
            [[tc("a", ACROSS + DOWN), tc("", ALONG + DOWN)], [tc("", ACROSS + ON), tc("", ALONG + ON)]],
            [[("a", 0, 2, 2), "left"], ["above", "left"]],
        ),
        ([["a"], LATE], [[("a", 0, 1, 1)], [("b", 1, 1, 1)]]),
        ([[tc("nothing above", ON)], [tc("", ON)]], [[("nothing above", 0, 1, 2)], ["above"]]),
        ([[tc("a", '<w:gridSpan w:val="x"/>'), tc("b", '<w:gridSpan w:val="-3"/>')]], [[("a", 0, 1, 1), ("b", 1, 1, 1)]]),
    ],
)  # fmt: skip
def test_each_cell_has_its_column_and_spans_or_is_covered(rows, expected):
    (table,) = story(tbl(*rows)).blocks
    assert expected == [
        [c.covered or (c.text, c.column, c.column_span, c.row_span) for c in row.cells]
        for row in table.rows
    ]


def test_a_huge_span_costs_only_that_property():
    table = tbl([tc("a", '<w:gridSpan w:val="2000000000"/>'), "b"])
    assert story(table).blocks[0].columns == 2
    assert [reason for reason, _ in warnings(table)] == ["odd_value"]


@pytest.mark.parametrize(("tracked", "covered"), [("final", "above"), ("original", None)])
def test_a_tracked_merge(tracked, covered):
    rows = ([tc("a", f'<w:cellMerge w:vMerge="{kind}"/>')] for kind in ("rest", "cont"))
    (table,) = story(tbl(*rows), Profile(tracked=tracked)).blocks
    assert table.rows[1].cells[0].covered == covered


def test_a_table_inside_a_paragraph_stands_between_its_halves():
    assert read(p(r("a") + tbl(["b"]) + r("c"))) == [["a"], [[[["b"]]]], ["c"]]


@pytest.mark.parametrize(
    ("region", "look", "expected"),
    [
        ("nwCell", "07E0", "a"),
        ("neCell", "07E0", "c"),
        ("swCell", "07E0", "j"),
        ("seCell", "07E0", "l"),
        ("seCell", "0640", ""),
        ("band1Horz", "0400", "abcghi"),
        ("band1Horz", "0460", "def"),
        ("band2Horz", "0600", ""),
        ("band2Vert", "0200", "behk"),
        ("band1Vert", "0380", "behk"),
    ],
)
def test_the_cells_of_each_region_of_a_style(region, look, expected):
    bold = f'<w:tblStylePr w:type="{region}"><w:rPr><w:b/></w:rPr></w:tblStylePr>'
    rows = map(list, ("abc", "def", "ghi", "jkl"))
    body = tbl(*rows, properties=f'<w:tblStyle w:val="T"/><w:tblLook w:val="{look}"/>')
    (table,) = story(body, styles=style("T", bold, kind="table")).blocks
    runs = (cell.blocks[0].runs[0] for row in table.rows for cell in row.cells)
    assert "".join(run.text for run in runs if run.marks) == expected
