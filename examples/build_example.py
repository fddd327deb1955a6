"""Build harbour.docx, a made-up handbook that shows most of what docx2md reads.

python examples/build_example.py
"""

import struct
import sys
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import build_docx as x
from build_docx import p, r, tc

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml."
CHANGE = 'w:author="Example Editor" w:date="2024-05-01T09:00:00Z"'


def tide_picture():
    """A small PNG: sky over water."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    rows = b"".join(b"\0" + (b"\xcf\xe6\xf5" if y < 9 else b"\x2b\x5d\x8a") * 32 for y in range(16))
    stored = b"\x78\x01\x01" + struct.pack("<HH", len(rows), len(rows) ^ 0xFFFF) + rows
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", 32, 16, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", stored + struct.pack(">I", zlib.adler32(rows)))
        + chunk(b"IEND", b"")
    )


def heading(content, level):
    return p(content, f'<w:pStyle w:val="Heading{level}"/>')


def heading_style(level):
    return x.style(
        f"Heading{level}",
        f'<w:pPr><w:numPr><w:ilvl w:val="{level - 1}"/><w:numId w:val="1"/></w:numPr>'
        f'<w:outlineLvl w:val="{level - 1}"/></w:pPr><w:rPr><w:b/><w:sz w:val="{40 - 6 * level}"/></w:rPr>',
        name=f"heading {level}",
    )


BODY = [
    heading("Arrival", 1),
    p(
        r("Call the office ")
        + r("before", "<w:b/>")
        + r(" you pass the outer buoy.")
        + '<w:r><w:footnoteReference w:id="1"/></w:r>'
        + r(" The ")
        + f'<w:hyperlink r:id="tides">{r("tide table")}</w:hyperlink>'
        + r(" is online, and dues are listed under ")
        + x.field("REF dues \\h", r("Dues"))
        + r(".")
    ),
    x.item("Slow to three knots.", 2),
    x.item("Rig fenders:", 2),
    x.item("to port at the east quay;", 2, 1),
    x.item("to starboard at the west quay.", 2, 1),
    p(x.picture("photo", "The basin at high water")),
    heading(x.bookmark("dues", r("Dues")), 1),
    heading("Berths", 2),
    x.tbl(
        ["Quay", tc("Crowns a night", '<w:gridSpan w:val="2"/>')],
        [tc("East", '<w:vMerge w:val="restart"/>'), "Summer", "12"],
        [tc("", "<w:vMerge/>"), "Winter", "8"],
    ),
    p(
        r("Pay within ")
        + f'<w:del w:id="1" {CHANGE}><w:r><w:delText>thirty</w:delText></w:r></w:del>'
        + f'<w:ins w:id="2" {CHANGE}>{r("twelve")}</w:ins>'
        + r(" days. Storage is let by the ")
        + f'<w:commentRangeStart w:id="0"/>{r("m")}'
        + r("2", '<w:vertAlign w:val="superscript"/>')
        + '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>'
        + r(".")
        + r(" Regulars may ask for a discount.", "<w:vanish/>")
    ),
    heading("Depth", 2),
    p(
        r("At half tide the depth is ")
        + "<m:oMath><m:f><m:num><m:r><m:t>h+l</m:t></m:r></m:num>"
        + "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
        + r(".")
    ),
    '<w:sectPr><w:headerReference w:type="default" r:id="top"/></w:sectPr>',
]


def build():
    members = x.parts(
        "".join(BODY),
        rels=[
            ("tides", "hyperlink", "https://example.org/tides"),
            ("photo", "image", "media/basin.png"),
            ("top", "header", "header.xml"),
        ],
        styles=heading_style(1) + heading_style(2),
        numbering=x.num(1, x.lvl(0, text="%1") + x.lvl(1, text="%1.%2"))
        + x.num(2, x.lvl(0) + x.lvl(1, "lowerLetter", "(%2)")),
        footnotes=f'<w:footnote w:id="1">{p("On channel 12.")}</w:footnote>',
        comments=f'<w:comment w:id="0" {CHANGE}>{p("Indoors too?")}</w:comment>',
    )
    members["word/header.xml"] = x.part("w:hdr", p("Harbour handbook"))
    members["word/media/basin.png"] = tide_picture()
    members["docProps/core.xml"] = (
        f'<coreProperties xmlns="{x.PACKAGE}/metadata/core-properties">'
        '<title xmlns="http://purl.org/dc/elements/1.1/">Harbour handbook</title></coreProperties>'
    )
    members["_rels/.rels"] = x.relationships(
        ("main", "officeDocument", "word/document.xml"),
        ("core", f"{x.PACKAGE}/relationships/metadata/core-properties", "docProps/core.xml"),
    )
    types = {
        f"word/{name}": WORD + name
        for name in ("styles", "numbering", "footnotes", "comments", "header")
    }
    types["docProps/core"] = "application/vnd.openxmlformats-package.core-properties"
    members["[Content_Types].xml"] = members["[Content_Types].xml"].replace(
        "</Types>",
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/{n}.xml" ContentType="{t}+xml"/>' for n, t in types.items()
        )
        + "</Types>",
    )
    return members


if __name__ == "__main__":
    Path(__file__).with_name("harbour.docx").write_bytes(x.zipped(build()))
