"""Packages built from XML that the test spells out."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
MICROSOFT = "http://schemas.microsoft.com/office"
PREFIXES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "a": f"{DRAWING}/main",
    "c": f"{DRAWING}/chart",
    "dgm": f"{DRAWING}/diagram",
    "pic": f"{DRAWING}/picture",
    "wp": f"{DRAWING}/wordprocessingDrawing",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "wps": f"{MICROSOFT}/word/2010/wordprocessingShape",
    "wpg": f"{MICROSOFT}/word/2010/wordprocessingGroup",
    "w14": f"{MICROSOFT}/word/2010/wordml",
    "w15": f"{MICROSOFT}/word/2012/wordml",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
XMLNS = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in PREFIXES.items())
MAIN_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples/harbour.docx"
"""Its XML is spelled out in build_example.py, beside it."""
PNG = b"\x89PNG\r\n\x1a\n and no more of a picture"


def part(root, content):
    return f'<?xml version="1.0" encoding="UTF-8"?><{root} {XMLNS}>{content}</{root}>'


def relationships(*entries):
    """A .rels part from (id, kind, target); a target with a colon in it is external."""
    listed = "".join(
        f'<Relationship Id="{id}" Type="{kind if ":" in kind else f"{OFFICE}/relationships/{kind}"}"'
        f""" Target={quoteattr(target)}{' TargetMode="External"' * (":" in target)}/>"""
        for id, kind, target in entries
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{listed}</Relationships>'


def parts(body, *, rels=(), extra=None, **roots):
    """The members of a package. Each keyword, such as `styles=`, is the content of that part."""
    members = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/>'
        '<Default Extension="png" ContentType="image/png"/>'
        f'<Override PartName="/word/document.xml" ContentType="{MAIN_TYPE}"/></Types>',
        "_rels/.rels": relationships(("main", "officeDocument", "word/document.xml")),
        "word/_rels/document.xml.rels": relationships(
            *rels, *((name, name, f"{name}.xml") for name in roots)
        ),
        "word/document.xml": part("w:document", f"<w:body>{body}</w:body>"),
    }
    members |= {f"word/{name}.xml": part(f"w:{name}", xml) for name, xml in roots.items()}
    return members | (extra or {})


def zipped(members, method=zipfile.ZIP_DEFLATED):
    """A ZIP from a dict, or from (name, data) pairs where names repeat."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items() if isinstance(members, dict) else members:
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the bytes are the same on Windows.
            archive.writestr(info, data, method)
    return buffer.getvalue()


def docx(body, **others):
    return zipped(parts(body, **others))


def r(text, properties=""):
    """A run."""
    properties = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{properties}<w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(content="", properties=""):
    """A paragraph of XML, or of plain text if `content` does not start with an element."""
    properties = f"<w:pPr>{properties}</w:pPr>" if properties else ""
    is_xml = not content or content.startswith(("<w:", "<m:", "<mc:"))
    return f"<w:p>{properties}{content if is_xml else r(content)}</w:p>"


def tc(content="", properties=""):
    """A cell of blocks, or of one paragraph."""
    is_blocks = content.startswith(("<w:p>", "<w:tbl>", "<w:sdt>"))
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content if is_blocks else p(content)}</w:tc>"


def tbl(*rows, properties=""):
    """A table. A row is XML, or a list of cells, each XML or text."""
    cells = lambda row: "".join(c if c.startswith("<w:tc>") else tc(c) for c in row)  # noqa: E731
    listed = "".join(row if isinstance(row, str) else f"<w:tr>{cells(row)}</w:tr>" for row in rows)
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{listed}</w:tbl>"


def picture(id="image", alt=""):
    """A run holding the picture that relationship `id` names."""
    return (
        '<w:r><w:drawing><wp:inline><wp:extent cx="914400" cy="457200"/>'
        f'<wp:docPr id="1" name="Picture" descr={quoteattr(alt)}/><a:graphic><a:graphicData>'
        f'<pic:pic><pic:blipFill><a:blip r:embed="{id}"/></pic:blipFill></pic:pic>'
        "</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )


def run(*arguments, **options):
    """The real command in a fresh process. Its output is text unless `encoding=None`."""
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | options
    return subprocess.run([sys.executable, "-m", "docx2md", *map(str, arguments)], **options)


def style(id, content="", *, name=None, kind="paragraph", based_on=None):
    parent = f'<w:basedOn w:val="{based_on}"/>' if based_on else ""
    named = f'<w:name w:val="{name or id}"/>'
    return f'<w:style w:type="{kind}" w:styleId="{id}">{named}{parent}{content}</w:style>'


def field(code, result=None):
    """A complex field. Its code is text, or the XML of runs."""
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = code if code.startswith("<") else f"<w:r><w:instrText>{escape(code)}</w:instrText></w:r>"
    return (
        mark("begin") + code + ("" if result is None else mark("separate") + result) + mark("end")
    )


def bookmark(name, content=""):
    return (
        f'<w:bookmarkStart w:id="{name}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{name}"/>'
    )


def text_box(blocks):
    """A run holding a text box as Word saves one: DrawingML, and again as VML."""
    content = f"<w:txbxContent>{blocks}</w:txbxContent>"
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor><a:graphic>'
        f"<a:graphicData><wps:wsp><wps:txbx>{content}</wps:txbx></wps:wsp></a:graphicData>"
        "</a:graphic></wp:anchor></w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape>"
        f"<v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def lvl(index, number_format="decimal", text=None, more='<w:start w:val="1"/>'):
    text = f"%{index + 1}." if text is None else text
    return (
        f'<w:lvl w:ilvl="{index}">{more}<w:numFmt w:val="{number_format}"/>'
        f"<w:lvlText w:val={quoteattr(text)}/></w:lvl>"
    )


def num(id, levels=None, *, of=None, overrides=""):
    """A `num`, and the `abstractNum` of the same id if `levels` are given."""
    abstract = f'<w:abstractNum w:abstractNumId="{id}">{levels}</w:abstractNum>' if levels else ""
    return (
        f'{abstract}<w:num w:numId="{id}"><w:abstractNumId w:val="{of or id}"/>{overrides}</w:num>'
    )


def item(content, id=1, level=0, properties=""):
    numbered = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>'
    return p(content, numbered + properties)
