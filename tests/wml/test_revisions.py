"""Tracked changes under `final`, `original` and `all`."""

import pytest

import docx2md
from build_docx import docx, field, item, lvl, num, p, r, tbl, tc
from docx2md import Equation, Link, Profile
from modelled import read, story

GONE, NEW = "<w:rPr><w:del/></w:rPr>", "<w:rPr><w:ins/></w:rPr>"
CODE = "<w:r><w:instrText>{}</w:instrText></w:r>".format
HEADING = '<w:outlineLvl w:val="0"/>'


def inserted(text):
    return f"<w:ins>{r(text)}</w:ins>"


def deleted(text):
    return f"<w:del>{r(text).replace('w:t', 'w:delText')}</w:del>"


def row(change, text):
    return f"<w:tr><w:trPr>{change}</w:trPr>{tc(text)}</w:tr>"


A, B, C = ["a"], ["b"], ["c"]
DELETED_A, INSERTED_B = ("a", "deleted"), ("b", "inserted")
CASES = {
    "runs": (p(deleted("a") + inserted("b")), [B], [A], [[DELETED_A, INSERTED_B]]),
    "deleted inside inserted": (
        p(r("a") + f"<w:ins>{deleted('b')}</w:ins>"),
        [A], [A], [["a", ("b", "deleted", "inserted")]],
    ),
    "moves": (
        p(f"<w:moveFrom>{r('a')}</w:moveFrom>{r('-')}<w:moveTo>{r('a')}</w:moveTo>"),
        [["-a"]], [["a-"]], [[DELETED_A, "-", ("a", "inserted")]],
    ),
    "a deleted mark joins, and the survivor's properties win": (
        p("a", HEADING + GONE) + p("b"),
        [["ab"]], [[1, "a"], B], [[1, "a"], B],
    ),
    "an inserted mark": (p("a", NEW) + p("b"), [A, B], [["ab"]], [A, B]),
    "no paragraph follows": (p("a", GONE) + tbl(["b"]) + p("c", GONE), *[[A, [[[B]]], C]] * 3),
    "a removed item uses no number": (
        item(deleted("a"), properties=GONE) + item("b") + item(inserted("c"), properties=NEW),
        [["1.", "b"], ["2.", "c"]], [["1.", "a"], ["2.", "b"]],
        [["1.", DELETED_A], ["2.", "b"], ["3.", ("c", "inserted")]],
    ),
    "rows": (
        tbl(row("<w:del/>", "a"), row("<w:ins/>", "b")),
        [[[[B]]]], [[[[A]]]], [[[[[DELETED_A]]], [[[INSERTED_B]]]]],
    ),
    "cells": (
        tbl([tc("a", "<w:cellDel/>"), tc("b", "<w:cellIns/>")]),
        [[[[B]]]], [[[[A]]]], [[[[[DELETED_A]], [[INSERTED_B]]]]],
    ),
    "run properties": (
        p(r("a", "<w:b/><w:rPrChange><w:rPr><w:i/></w:rPr></w:rPrChange>")),
        [[("a", "bold")]], [[("a", "italic")]], [[("a", "bold")]],
    ),
    "paragraph properties": (
        item("a", properties=f"<w:pPrChange><w:pPr>{HEADING}</w:pPr></w:pPrChange>"),
        [["1.", "a"]], [[1, "a"]], [["1.", "a"]],
    ),
    "inserted numbering": (
        p("a", '<w:numPr><w:numId w:val="1"/><w:ins/></w:numPr>'),
        [["1.", "a"]], [A], [["1.", "a"]],
    ),
    "a join into a control": (
        p("a", GONE) + f"<w:sdt><w:sdtContent>{p('b', GONE)}</w:sdtContent></w:sdt>" + p("c"),
        [["abc"]], [A, B, C], [A, B, C],
    ),
    "an address": (
        p(field(f"{CODE('HYPERLINK ')}<w:del>{CODE('old')}</w:del><w:ins>{CODE('new')}</w:ins>", r("a"))),
        *([[("a", Link(address, False))]] for address in ("new", "old", "new")),
    ),
    "a fraction's bar": (
        p("<m:oMath><m:f><m:fPr><m:ctrlPr><w:del/></m:ctrlPr></m:fPr><m:num><m:r><m:t>a</m:t></m:r></m:num></m:f></m:oMath>"),
        *([[(latex, Equation(False, 1))]] for latex in ("a", "\\frac{a}{}", "\\frac{a}{}")),
    ),
    "inside an equation": (
        p("<m:oMath><m:r><m:t>x</m:t></m:r><w:del><m:r><m:t>+1</m:t></m:r></w:del></m:oMath>"),
        [[("x", Equation(False, 1))]], [[("x+1", Equation(False, 3))]], [[("x\\cancel{+1}", Equation(False, 3))]],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_each_view_of_a_change(case):
    body, *expected = CASES[case]
    views = [Profile(tracked=tracked) for tracked in ("final", "original", "all")]
    assert [read(body, view, numbering=num(1, lvl(0))) for view in views] == expected


def test_a_bookmark_outlives_the_deletion_that_it_starts_in():
    start = '<w:del><w:bookmarkStart w:id="1" w:name="b"/></w:del>'
    assert story(p(f'{start}{r("a")}<w:bookmarkEnd w:id="1"/>')).blocks[0].bookmarks == ["b"]


def test_a_revised_rows_cells_stay_apart():
    table = tbl(f"<w:tr><w:trPr><w:ins/></w:trPr>{tc('12')}{tc('500')}</w:tr>")
    assert docx2md.open(docx(table)).observe("revision")[0].text == "12\n500"
