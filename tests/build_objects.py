"""Embedded objects built in the test: compound files, MTEF equations and workbooks."""

import io
import struct

import xlwt

from build_docx import OFFICE, PACKAGE, PNG, p, relationships, zipped

SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def compound(name, data):
    """A compound file of one stream, padded so that it needs no mini stream."""
    data = data.ljust(max(4096, -(-len(data) // 512) * 512), b"\0")
    sectors = len(data) // 512
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)
    header += struct.pack("<5H6x10L", 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, END, 0, END, 0, 0)
    table = struct.pack(f"<{sectors + 2}L", 0xFFFFFFFD, END, *range(3, sectors + 2), END)

    def entry(name, kind, child, start, size):
        spelled = (name + "\0").encode("utf-16-le")
        return struct.pack(
            "<64sHBB3L36xLQ", spelled, len(spelled), kind, 1, FREE, FREE, child, start, size
        )

    directory = entry("Root Entry", 5, 1, END, 0) + entry(name, 2, FREE, 2, len(data))
    return (
        header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0") + data
    )


def embedding(program, data, aspect="Content", before="", after=""):
    """The body and the other parts of a document that shows one object."""
    shown = (
        '<w:r><w:object><v:shape><v:imagedata r:id="preview"/></v:shape>'
        f'<o:OLEObject ProgID="{program}" DrawAspect="{aspect}" r:id="held"/></w:object></w:r>'
    )
    return {
        "body": p(before + shown + after),
        "rels": [("preview", "image", "a.png"), ("held", "oleObject", "held.bin")],
        "extra": {"word/a.png": PNG, "word/held.bin": data},
    }


class Mtef:
    """Records of one version. Wherever a line is wanted, text stands for its characters."""

    def __init__(self, version):
        self.version = version

    def _tag(self, kind, options=0):
        return bytes([kind | options << 4] if self.version == 3 else [kind, options])

    def chars(self, text, face=3, embellishment=None):
        mark = (2 if self.version == 3 else 1) if embellishment else 0
        marks = (
            self._tag(6) + bytes([embellishment]) + bytes(1 + (self.version == 3)) if mark else b""
        )
        return b"".join(
            self._tag(2, mark) + struct.pack("<BH", 128 + face, ord(c)) + marks for c in text
        )

    def line(self, content):
        content = self.chars(content) if isinstance(content, str) else content
        return self._tag(1) + content + b"\0" if content else self._tag(1, 1)

    def template(self, selector, variation, *slots):
        return (
            self._tag(3) + bytes([selector, variation, 0]) + b"".join(map(self.line, slots)) + b"\0"
        )

    def matrix(self, *cells):
        """Of two rows and two columns."""
        return self._tag(5) + bytes([1, 1, 1, 2, 2, 0, 0]) + b"".join(map(self.line, cells)) + b"\0"

    def native(self, content):
        start = b"\x03\x01\x01\x03\x0a"
        if self.version == 5:  # Its key, then an encoding, a font, preferences and a colour.
            start = b"\x05\x01\x00\x06\x09DSMT6\0\x01\x13Latin\0\x11\x05Serif\0"
            start += (
                b"\x12\0\x01\x21\x2f\x02\x45\xf4\x1f\x02\x01\0\0"
                + b"\x10\0"
                + bytes(6)
                + b"\x0f\x01"
            )
        return b"\x1c" + bytes(27) + start + b"\x0a" + self.line(content) + b"\0"


def workbook_parts(rows, *, book="", sheet="", formats=(), strings=()):
    """The second of its two sheets has these `rows`. Style N has the Nth of `formats`, from 1."""
    codes = "".join(
        f'<numFmt numFmtId="{200 + n}" formatCode="{c}"/>' for n, c in enumerate(formats)
    )
    styles = "".join(f'<xf numFmtId="{200 + n}"/>' for n in range(len(formats)))
    return {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"/>',
        "_rels/.rels": relationships(("a", "officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{OFFICE}/relationships">'
        f'<bookViews><workbookView activeTab="1"/></bookViews><sheets><sheet r:id="one"/><sheet r:id="two"/></sheets>{book}</workbook>',
        "xl/_rels/workbook.xml.rels": relationships(
            *((name, "worksheet", f"{name}.xml") for name in ("one", "two")),
            *((name, name, f"{name}.xml") for name in ("styles", "sharedStrings")),
        ),
        "xl/one.xml": f'<worksheet xmlns="{SHEET}"><sheetData><row><c><v>999</v></c></row></sheetData></worksheet>',
        "xl/two.xml": f'<worksheet xmlns="{SHEET}">{sheet}<sheetData>{rows}</sheetData></worksheet>',
        "xl/styles.xml": f'<styleSheet xmlns="{SHEET}"><numFmts>{codes}</numFmts><cellXfs><xf/>{styles}</cellXfs></styleSheet>',
        "xl/sharedStrings.xml": f'<sst xmlns="{SHEET}">{"".join(f"<si><t>{s}</t></si>" for s in strings)}</sst>',
    }  # fmt: skip


def workbook(rows, **more):
    return zipped(workbook_parts(rows, **more))


def old_workbook(*cells):
    """One row of Excel 97-2003, from pairs of a value and its format."""
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for column, (value, code) in enumerate(cells):
        sheet.write(0, column, value, xlwt.easyxf(num_format_str=code))
    book.save(saved := io.BytesIO())
    return saved.getvalue()
