"""Packages built from XML that the test spells out."""

import io
import subprocess
import sys
import zipfile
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
            archive.writestr(zipfile.ZipInfo(name), data, method)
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
