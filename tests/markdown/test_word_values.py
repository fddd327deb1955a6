"""Notes have Word's numbers, dots are emphasis, and a link to a file can be followed."""

import re

import pytest

import docx2md
from build_docx import docx, p, r, tbl, tc
from rendered import md

NOTES = "".join(f'<w:footnote w:id="{n}">{p(f"n{n}")}</w:footnote>' for n in (1, 2, 3))


def mark(id, more=""):
    return f'<w:r><w:footnoteReference w:id="{id}" {more}/></w:r>'


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [
        ('<w:numStart w:val="41"/>', '<w:numStart w:val="41"/>', "41 42 43"),
        ("", '<w:numRestart w:val="eachSect"/>', "1 2 1-2"),
        ('<w:numFmt w:val="lowerRoman"/>', '<w:numFmt w:val="chicago"/>', "i ii 3"),
    ],
)
def test_a_section_says_how_its_notes_are_numbered(first, second, labels):
    section = "<w:sectPr><w:footnotePr>{}</w:footnotePr></w:sectPr>".format
    body = p(mark(1) + mark(2), section(first)) + p(mark(3)) + section(second)
    assert re.findall(r"\[\^(\S+)\]:", md(body, footnotes=NOTES)) == labels.split()


def test_a_mark_of_the_authors_takes_no_number_and_an_excerpt_keeps_them():
    body = (
        p(mark(1, 'w:customMarkFollows="1"') + r("*")) + p(r("a") + mark(2)) + p(r("b") + mark(3))
    )
    assert re.findall(r"\[\^(\S+)\]:", md(body, footnotes=NOTES)) == ["m1", "1", "2"]
    found = docx2md.open(docx(body, footnotes=NOTES)).observe("block", 3)
    assert b"".join(found.render("markdown")) == b"b[^2]\n\n[^2]: n3\n"


def test_emphasis_dots():
    assert (
        md(p(r("不得", '<w:em w:val="dot"/>') + r("入港", '<w:em w:val="none"/>'))) == "*不得*入港"
    )


@pytest.mark.parametrize(
    ("target", "address"),
    [
        (r"file:annex\a b.docx", "file:annex/a%20b.docx"),
        (r"C:\annex\a.docx", "file:///C:/annex/a.docx"),
        (r"file:///C:\annex%5Ca.docx", "file:///C:/annex/a.docx"),
        (r"file:///\\office\share\a.docx", "file://office/share/a.docx"),
        (r"https://example.org\a?b=c\d", "https://example.org/a?b=c%5Cd"),
    ],
)
def test_a_windows_path_becomes_an_address(target, address):
    body = p(f'<w:hyperlink r:id="to">{r("a")}</w:hyperlink>')
    assert md(body, rels=[("to", "hyperlink", target)]) == f"[a]({address})"


@pytest.mark.parametrize("profile", ["default", "readable"])
@pytest.mark.parametrize("text", ["North basin", "North basin " + "and its quays " * 12])
def test_a_chunk_that_starts_inside_a_merged_cell_says_what_that_holds(profile, text):
    rows = [[tc("", "<w:vMerge/>"), f"Berth {n}"] for n in range(80)]
    table = tbl(["Basin", "Berth"], [tc(text, '<w:vMerge w:val="restart"/>'), "Berth"], *rows)
    chunks = docx2md.open(docx(table), profile=profile).chunks(600)
    assert len(chunks) > 2 and all("North basin" in chunk.text for chunk in chunks)
    assert sum(chunk.text.count("quays") for chunk in chunks) < 12 + 4 * len(chunks)
