"""Structure-aware mutation of a package, and the only outcomes that any input may have."""

import copy
import io
import re
import runpy
from contextlib import suppress
from xml.sax.saxutils import escape

from lxml import etree

import build_docx as x
import build_objects as o
import docx2md
from build_docx import p, r

VALUES = [
    *(
        "",
        " ",
        "0",
        "-1",
        "1",
        "2",
        "9",
        "64",
        "1.5",
        "1e400",
        "nan",
        "0x10",
        "٣",
        "²",
        "true",
        "off",
    ),
    *(
        "2147483648",
        "-9999999999999999999",
        "9" * 5000,
        "12pt",
        "infpt",
        "%1%9%0",
        "a!b",
        "../x",
        "#",
    ),
    *(
        "restart",
        "continue",
        "begin",
        "separate",
        "end",
        "bullet",
        "custom",
        "none",
        "first",
        "drop",
    ),
    *(
        "Symbol",
        "D800",
        "110000",
        "F0FF",
        "\n",
        "<b>",
        "`$|*",
        "javascript:x",
        "tides",
        "photo",
        "top",
    ),
    *(
        'HYPERLINK "',
        "REF dues \\h",
        "EQ \\a\\co0(",
        "SYMBOL 0x",
        "Heading1",
        "chart",
        "page",
        "inner",
    ),
    *("LISTNUM \\l 2", "LISTNUM \\l -1 \\s 9", "AUTONUMLGL", "SEQ a \\s 1", "REF dues \\w"),
]
TAGS = (
    *(
        "p",
        "r",
        "t",
        "tbl",
        "tr",
        "tc",
        "ins",
        "del",
        "delText",
        "sdt",
        "sdtContent",
        "hyperlink",
        "pPr",
    ),
    *(
        "rPr",
        "rPrChange",
        "pPrChange",
        "vMerge",
        "hMerge",
        "gridSpan",
        "gridBefore",
        "fldChar",
        "ruby",
    ),
    *(
        "instrText",
        "fldSimple",
        "sectPr",
        "altChunk",
        "pict",
        "vanish",
        "showingPlcHdr",
        "basedOn",
        "body",
    ),
)
SELECTORS = (
    *("metadata", "text", "heading", "block", "table", "link", "resource", "story", "section"),
    *("bookmark", "field", "comment", "revision", "part", "relationship", "member", "cover"),
)
POINT = '<c:pt idx="0"><c:v>1</c:v></c:pt>'
MORE = (
    p(
        x.text_box(x.item("boxed"))
        + x.field("EQ \\f(1,2)")
        + '<w:r><w:sym w:font="Symbol" w:char="61"/></w:r>'
    )
    + p(
        f"<w:r><w:ruby><w:rt>{r('a')}</w:rt><w:rubyBase>{r('b')}</w:rubyBase></w:ruby></w:r>",
        "<w:rPr><w:del/></w:rPr>",
    )
    + f"<w:sdt><w:sdtPr><w14:checkbox/></w:sdtPr><w:sdtContent>{p('☐')}</w:sdtContent></w:sdt>"
    + p('<w:r><w:drawing><c:chart r:id="chart"/><dgm:relIds r:dm="chart"/></w:drawing></w:r>')
    + '<w:altChunk r:id="page"/><w:altChunk r:id="inner"/>'
)


def seed():
    """The example document's members, with the rarer content added."""
    members = runpy.run_path(str(x.ROOT / "examples/build_example.py"))["build"]()
    added = x.relationships(
        ("chart", "chart", "c.xml"), ("page", "aFChunk", "p.xhtml"), ("inner", "aFChunk", "i.docx")
    )
    listing = "word/_rels/document.xml.rels"
    members[listing] = members[listing].removesuffix("</Relationships>") + added.partition(">")[2]
    members["word/document.xml"] = members["word/document.xml"].replace(
        "<w:sectPr>", MORE + "<w:sectPr>"
    )
    members["word/c.xml"] = x.part(
        "c:chartSpace",
        f"<c:chart><c:plotArea><c:ser><c:cat><c:formatCode>d</c:formatCode>{POINT}</c:cat><c:val>{POINT}</c:val>"
        '</c:ser></c:plotArea></c:chart><dgm:pt modelId="1"><a:p><a:r><a:t>n</a:t></a:r></a:p></dgm:pt>'
        '<dgm:cxn srcId="1" destId="1" srcOrd="0"/>',
    )
    members["word/p.xhtml"] = (
        '<html><ol start="2" type="a"><li value="1"><a href="#a" id="a">x</a></li></ol><table><tr>'
        '<td rowspan="2" colspan="2"><img alt="i" src="s"/></td></tr><tr><td>y</td></tr></table></html>'
    )
    members["word/i.docx"] = x.docx(
        p(r("i") + '<w:r><w:footnoteReference w:id="1"/></w:r>'),
        footnotes=f'<w:footnote w:id="1">{p("n")}</w:footnote>',
    )
    return members


def mutate(members, random, *, wild):
    """A package with a few values, names or places of elements changed in one XML part.

    Unless it is `wild`, each element stays under the kind of parent that it had.
    """
    names = [name for name in members if name.endswith(("ml", ".rels"))]
    main = [name for name in names if name.endswith("document.xml")]
    name = random.choice(names + main * len(names))
    content = members[name]
    root = etree.fromstring(content.encode() if isinstance(content, str) else content)
    for _ in range(random.randint(1, 8)):
        elements = list(root.iter("*"))
        element, other = random.choice(elements), random.choice(elements)
        change = random.choice(
            ["value", "value", "value", "unset", "text", "rename", "copy", "remove"]
        )
        if change in ("value", "unset"):
            element = random.choice([each for each in elements if each.attrib] or elements)
            key = random.choice([*element.attrib] or ["val"])
            element.set(key, random.choice(VALUES))
            if change == "unset":
                del element.attrib[key]
        elif change == "text":
            random.choice(
                [each for each in elements if each.text] or elements
            ).text = random.choice(VALUES)
        elif change == "rename" and wild:
            element.tag = f"{{{x.PREFIXES['w']}}}{random.choice(TAGS)}"
        elif change == "copy" and other is not root:
            element = element if wild else random.choice([*root.iter(other.getparent().tag)])
            element.insert(random.randint(0, len(element)), copy.deepcopy(other))
        elif element is not root:
            element.getparent().remove(element)
    return x.zipped(members | {name: etree.tostring(root)})


def any_profile(random):
    return docx2md.Profile(
        random.choice(["default", "full", "miku"]),
        tracked=random.choice(["final", "original", "all"]),
        fields=random.choice(["result", "code", "both"]),
    )


def exercise(data, *, selectors=SELECTORS, wild=False, **options):
    """Every view gives a result or a typed error, no text goes unaccounted, and the file rebuilds."""
    document, rebuilt = docx2md.open(data, **options), io.BytesIO()
    document.materialize(rebuilt)
    assert rebuilt.getvalue() == data
    with suppress(docx2md.Error):
        document.markdown(debug=True, front_matter=True).encode()
        document.summary()
        document.left_out()
        assert all(len(chunk.text) <= 150 for chunk in document.chunks(150))
    audit = document.audit()
    audit.to_json().encode()
    # Text inside a property is no valid document's, and the ledger is right to miss it.
    assert (
        audit.text is None or audit.text.unaccounted == 0 or (wild and audit.text.unaccounted > 0)
    )
    for selector in selectors:
        below = selector in ("metadata", "part", "relationship", "member", "cover")
        with suppress(docx2md.Error):
            observation = document.observe(selector, story=None if below else "all", locate=True)
            assert b"".join(observation.render("json"))
            b"".join(observation.render("markdown" if selector == "block" else "text"))


def _equation_of(mtef, fraction, script, operator):
    inner = (
        mtef.chars("x", embellishment=5) + mtef.template(script, 0, "i", "2") + mtef.chars("sin", 2)
    )
    cells = (
        mtef.template(fraction, 0, inner, "b"),
        mtef.template(operator, 1, "k", "0", "n"),
        "3",
        "",
    )
    return mtef.native(mtef.template(1, 3, mtef.matrix(*cells)))


def _object(program, data):
    return x.docx(**o.embedding(program, data))


def _import(name, data):
    return x.docx(
        '<w:altChunk r:id="c"/>', rels=[("c", "aFChunk", name)], extra={f"word/{name}": data}
    )


_ROWS = '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>45292.5</v></c></row>'
_BOOK = o.workbook_parts(_ROWS, book='<oleSize ref="A1:B2"/>', formats=["0.0%"], strings=["a"])
_MERGED = _BOOK["xl/two.xml"].replace("</worksheet>", '<mergeCell ref="A1:B1"/></worksheet>')
_MHT = (
    'Content-Type: multipart/related; boundary="c"\n\n--c\nContent-Type: text/html; charset=utf-8\n\n'
    '<img src="cid:a"><img src="data:image/gif;base64,R0lG">\n--c\nContent-Type: image/png\n'
    "Content-ID: <a>\nContent-Transfer-Encoding: base64\n\niVBO\n--c--\n"
)
_FLAT = (
    '<k:package xmlns:k="http://schemas.microsoft.com/office/2006/xmlPackage"><k:part k:name="/_rels/.rels">'
    f'<k:xmlData>{x.relationships(("a", "officeDocument", "d"))}</k:xmlData></k:part><k:part k:name="/d"><k:xmlData>'
    f'<w:document xmlns:w="{x.PREFIXES["w"]}">{p("a")}</w:document></k:xmlData></k:part>'
    '<k:part k:name="/i"><k:binaryData>iVBO</k:binaryData></k:part></k:package>'
)


def _native(data):
    return _object("Equation.3", o.compound("Equation Native", data[:30_000]))


def _format(data):
    code = escape(
        re.sub("[\0-\x1f\ufffe\uffff]", "", data.decode(errors="ignore")), {'"': "&quot;"}
    )
    return _object("Excel.Sheet.12", o.workbook(_ROWS, formats=[code], strings=["a"]))


FOREIGN = {
    "mtef 3": (_equation_of(o.Mtef(3), 14, 15, 29), _native),
    "mtef 5": (_equation_of(o.Mtef(5), 11, 29, 16), _native),
    "compound file": (o.compound("Equation Native", o.Mtef(3).native("a"))[:1600], lambda data: _object("Equation.3", data + bytes(4096))),
    "worksheet": (_MERGED.encode(), lambda data: _object("Excel.Sheet.12", x.zipped(_BOOK | {"xl/two.xml": data}))),
    "cell format": (b'#,##0.0,_);[Red]("$"0E+0%);[$-F800]d mmm yy h:mm AM/PM', _format),
    "old workbook": (o.old_workbook(("a", "General"), (2, "d/m"))[512:1900], lambda data: _object("Excel.Sheet.8", o.compound("Workbook", data[:30_000]))),
    "rtf": (rb"{\rtf1\ansicpg1251{\fonttbl{\f0\fcharset204 A;}}\f0\'e9\uc1\u-10179?\par{\pict\bin2 ab}}", lambda data: _import("c.rtf", data)),
    "web archive": (_MHT.encode(), lambda data: _import("c.mht", data)),
    "flat opc": (_FLAT.encode(), bytes),
}  # fmt: skip
"""For each other format that is read: a sample, and what makes a document of bytes like it."""
