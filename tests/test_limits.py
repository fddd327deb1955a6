"""Limits stop reading, never keeping; and a small number never buys a large allocation."""

import io
import struct
import zipfile

import pytest

import docx2md
from build_docx import docx, p, part, parts, r, tbl, tc, text_box, zipped
from docx2md import Limits

CHUNK = '<w:altChunk r:id="c"/>'


def importing(name, content, times=1):
    return docx(CHUNK * times, rels=[("c", "aFChunk", name)], extra={f"word/{name}": content})


def nested(depth, data=docx(p("Core"))):  # noqa: B008 - bytes
    return nested(depth - 1, importing("c.docx", data)) if depth else data


RAISABLE = {
    "members": (docx(p("a")), 3),
    "part_bytes": (docx(p("a" * 5000)), 5000),
    "total_bytes": (docx(p("a" * 5000)), 6000),
    "grid_positions": (docx(tbl(["a"] * 5, ["b"]) * 2), 19),
    "embedding_depth": (nested(2), 1),
    "repeated_bytes": (importing("c.txt", "a" * 100, times=3), 199),
}


@pytest.mark.parametrize("name", RAISABLE)
def test_each_limit_names_itself_and_leaves_the_file_keepable(name):
    data, most = RAISABLE[name]
    assert docx2md.to_markdown(data)
    document, copy = docx2md.open(data, limits=Limits(**{name: most})), io.BytesIO()
    with pytest.raises(docx2md.ResourceLimit, match=f"--limit {name}="):
        document.markdown()
    assert document.audit().declined == "ResourceLimit"
    document.materialize(copy)
    assert copy.getvalue() == data


def wrapped(opening, closing, times, core):
    return opening * times + core + closing * times


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (docx(p(wrapped("<w:smartTag>", "</w:smartTag>", 260, r("a")))), "xml_depth"),
        (docx(p("a" * 10_000_001)), "xml_text_bytes"),
        (docx(f'<w:p w:x="{"a" * 10_100_000}"/>'), "xml_text_bytes"),
        (importing("c.html", "<div>" * 300 + "a"), "xml_depth"),
    ],
    ids=["depth", "text", "attribute", "html depth"],
)
def test_the_fixed_limits(data, name):
    with pytest.raises(docx2md.ResourceLimit, match=f"fixed limit {name}"):
        docx2md.to_markdown(data)


def declaring(size):
    data = bytearray(zipped(parts(p("a" * 5000)), zipfile.ZIP_DEFLATED))
    struct.pack_into("<L", data, data.rindex(b"PK\1\2") + 24, size)
    return bytes(data)


def test_sizes_are_checked_before_inflating_and_while_inflating():
    with pytest.raises(docx2md.ResourceLimit, match="part_bytes"):
        docx2md.to_markdown(declaring(600 << 20))
    with pytest.raises(docx2md.IntegrityMismatch, match="more than the 100 bytes"):
        docx2md.to_markdown(declaring(100))


BOX = "<w:p><w:r><w:pict><w:txbxContent>", "</w:txbxContent></w:pict></w:r></w:p>"
MATH = "<m:r><m:t>Core</m:t></m:r>"
DEEP = {
    "tables": wrapped("<w:tbl><w:tr><w:tc>", "</w:tc></w:tr></w:tbl>", 83, p("Core")),
    "controls": wrapped("<w:sdt><w:sdtContent>", "</w:sdtContent></w:sdt>", 125, p("Core")),
    "block insertions": wrapped("<w:ins>", "</w:ins>", 250, p("Core")),
    "text boxes": wrapped(*BOX, 62, p("Core")),
    "links": p(wrapped("<w:hyperlink>", "</w:hyperlink>", 250, r("Core"))),
    "fields": p(wrapped('<w:fldSimple w:instr="A">', "</w:fldSimple>", 250, r("Core"))),
    "runs": p(wrapped("<w:r>", "</w:r>", 250, r("Core"))),
    "fractions": p(f"<m:oMath>{wrapped('<m:f><m:num>', '</m:num></m:f>', 124, MATH)}</m:oMath>"),
    "changes in equations": p(f"<m:oMath>{wrapped('<w:ins>', '</w:ins>', 249, MATH)}</m:oMath>"),
    "groups": p(
        f"<w:pict>{wrapped('<v:group>', '</v:group>', 230, text_box(tbl([tc('Core')])))}</w:pict>"
    ),
}


@pytest.mark.parametrize("kind", DEEP)
def test_nesting_to_the_xml_limit_does_not_overflow_the_stack(kind):
    document = docx2md.open(docx(DEEP[kind]), profile="full")
    assert "Core" in document.markdown(debug=True)
    assert document.audit().text.unaccounted == 0
    assert "Core" in "".join(chunk.text for chunk in document.chunks(200))
    assert "Core" in document.observe("block", story="all", locate=True).to_json()


def test_a_header_that_many_sections_repeat_is_bounded():
    body = p("a", '<w:sectPr><w:headerReference r:id="h"/></w:sectPr>') * 30
    data = docx(
        body, rels=[("h", "header", "h.xml")], extra={"word/h.xml": part("w:hdr", p("Top"))}
    )
    document = docx2md.open(data, profile="full", limits=Limits(repeated_bytes=100))
    assert document.markdown().count("Top") == 1
    with pytest.raises(docx2md.ResourceLimit, match="repeated_bytes"):
        document.observe("text", story="header")


def test_the_costs_of_separate_parts_are_summed():
    table = tbl(["a"] * 6)
    data = docx(
        table + p('<w:r><w:footnoteReference w:id="2"/></w:r>'),
        footnotes=f'<w:footnote w:id="2">{table}</w:footnote>',
    )
    assert docx2md.open(data, limits=docx2md.Limits(grid_positions=12)).markdown()
    with pytest.raises(docx2md.ResourceLimit):
        docx2md.open(data, limits=docx2md.Limits(grid_positions=11)).markdown()
