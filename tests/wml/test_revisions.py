"""Tracked changes under `final`, `original` and `all`."""

import pytest

from build_docx import field, item, lvl, num, p, r, tbl, tc
from docx2md import Profile
from rendered import md

INS, DEL = '<ins class="tracked">{}</ins>'.format, '<del class="tracked">{}</del>'.format
GONE, NEW = "<w:rPr><w:del/></w:rPr>", "<w:rPr><w:ins/></w:rPr>"
CODE = "<w:r><w:instrText>{}</w:instrText></w:r>".format
HEADING = '<w:outlineLvl w:val="0"/>'


def inserted(text):
    return f"<w:ins>{r(text)}</w:ins>"


def deleted(text):
    return f"<w:del>{r(text).replace('w:t', 'w:delText')}</w:del>"


def row(change, text):
    return f"<w:tr><w:trPr>{change}</w:trPr>{tc(text)}</w:tr>"


CASES = {
    "runs": (p(deleted("a") + inserted("b")), "b", "a", DEL("a") + INS("b")),
    "deleted inside inserted": (
        p(r("a") + f"<w:ins>{deleted('b')}</w:ins>"),
        *("a", "a", "a" + DEL(INS("b"))),
    ),
    "moves": (
        p(f"<w:moveFrom>{r('a')}</w:moveFrom>{r('-')}<w:moveTo>{r('a')}</w:moveTo>"),
        *("-a", "a-", f"{DEL('a')}-{INS('a')}"),
    ),
    "a deleted mark joins, and the survivor's properties win": (
        p("a", HEADING + GONE) + p("b"),
        *("ab", "# a\n\nb", "# a\n\nb"),
    ),
    "an inserted mark": (p("a", NEW) + p("b"), "a\n\nb", "ab", "a\n\nb"),
    "no paragraph follows": (
        p("a", GONE) + tbl(["b"]) + p("c", GONE),
        *["a\n\n| b |\n| --- |\n\nc"] * 3,
    ),
    "a removed item uses no number": (
        item(deleted("a"), properties=GONE) + item("b") + item(inserted("c"), properties=NEW),
        *("1. b\n2. c", "1. a\n2. b", f"1. {DEL('a')}\n2. b\n3. {INS('c')}"),
    ),
    "rows": (
        tbl(row("<w:del/>", "a"), row("<w:ins/>", "b")),
        *("| b |\n| --- |", "| a |\n| --- |", f"| {DEL('a')} |\n| --- |\n| {INS('b')} |"),
    ),
    "cells": (
        tbl([tc("a", "<w:cellDel/>"), tc("b", "<w:cellIns/>")]),
        *("| b |\n| --- |", "| a |\n| --- |", f"| {DEL('a')} | {INS('b')} |\n| --- | --- |"),
    ),
    "run properties": (
        p(r("a", "<w:b/><w:rPrChange><w:rPr><w:i/></w:rPr></w:rPrChange>")),
        *("**a**", "*a*", "**a**"),
    ),
    "paragraph properties": (
        item("a", properties=f"<w:pPrChange><w:pPr>{HEADING}</w:pPr></w:pPrChange>"),
        *("1. a", "# a", "1. a"),
    ),
    "inserted numbering": (
        p("a", '<w:numPr><w:numId w:val="1"/><w:ins/></w:numPr>'),
        *("1. a", "a", "1. a"),
    ),
    "only a space": (
        p(r("any") + deleted(" ") + r("one")),
        "anyone",
        "any one",
        f"any{DEL(' ')}one",
    ),
    "a join into a control": (
        p("a", GONE) + f"<w:sdt><w:sdtContent>{p('b', GONE)}</w:sdtContent></w:sdt>" + p("c"),
        *("abc", "a\n\nb\n\nc", "a\n\nb\n\nc"),
    ),
    "an address": (
        p(
            field(
                f"{CODE('HYPERLINK ')}<w:del>{CODE('old')}</w:del><w:ins>{CODE('new')}</w:ins>",
                r("a"),
            )
        ),
        *("[a](new)", "[a](old)", "[a](new)"),
    ),
    "a bookmark's start": (
        p(
            f'<w:del><w:bookmarkStart w:id="1" w:name="b"/></w:del>{r("a")}<w:bookmarkEnd w:id="1"/>'
        ),
        *['<a id="b"></a>\na'] * 3,
    ),
    "a fraction's bar": (
        p(
            "<m:oMath><m:f><m:fPr><m:ctrlPr><w:del/></m:ctrlPr></m:fPr><m:num><m:r><m:t>a</m:t></m:r></m:num></m:f></m:oMath>"
        ),
        *("$a$", "$\\frac{a}{}$", "$\\frac{a}{}$"),
    ),
    "inside an equation": (
        p("<m:oMath><m:r><m:t>x</m:t></m:r><w:del><m:r><m:t>+1</m:t></m:r></w:del></m:oMath>"),
        *("$x$", "$x+1$", "$x\\cancel{+1}$"),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_view_of_a_change(case):
    body, *expected = CASES[case]
    views = [Profile(tracked=tracked) for tracked in ("final", "original", "all")]
    assert [md(body, view, numbering=num(1, lvl(0))) for view in views] == expected
