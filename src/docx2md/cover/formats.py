"""The file formats that are known by their content, each in one row."""

from typing import NamedTuple

FLAT_OPC = "flat opc"
_OFFICE = "docx docm dotx dotm xlsx xlsm xlsb pptx pptm"
_OOXML, _ODF = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"


class Format(NamedTuple):
    called: str = ""
    """What a message calls a file that is no ZIP."""
    extensions: str = ""
    opening: bytes | None = None
    """A pattern for its start, after any byte order mark and spaces."""
    stream: str = ""
    """The one that an OLE compound file of this format has."""
    media_type: str = ""
    """That of a ZIP's main part, or in its member `mimetype`."""
    pronom: dict[str, str] = {}  # noqa: RUF012
    """By version. It is given only where the content settles it."""


def _odf(kind: str, extension: str, *ids: int) -> Format:
    pronom = {f"1.{minor}": f"fmt/{id}" for minor, id in enumerate(ids, 1)}
    return Format("", extension, media_type=f"{_ODF}.{kind}", pronom=pronom)


def _office(extension: str, id: int = 0, media_type: str = "", **others: str) -> Format:
    pronom = others | ({"transitional": f"fmt/{id}"} if id else {})
    return Format("", extension, media_type=media_type, pronom=pronom)


# The first that matches counts: a .doc may embed a workbook, and an encrypted file a stub .doc.
FORMATS = {
    "docx": _office("docx", 412, strict="fmt/1827"),
    "docm": _office("docm", 523),
    "dotx": _office("dotx", 597),
    "dotm": _office("dotm", 599),
    "xlsx": _office("xlsx", 214, f"{_OOXML}.spreadsheetml.sheet.main+xml"),
    "pptx": _office("pptx", 215, f"{_OOXML}.presentationml.presentation.main+xml"),
    "xlsm": _office("xlsm", 0, "application/vnd.ms-excel.sheet.macroenabled.main+xml"),
    "pptm": _office("pptm", 0, "application/vnd.ms-powerpoint.presentation.macroenabled.main+xml"),
    "odt": _odf("text", "odt", 290, 291, 1756),
    "ods": _odf("spreadsheet", "ods", 294, 295, 1755),
    "odp": _odf("presentation", "odp", 292, 293, 1754),
    "epub": Format("", "epub", media_type="application/epub+zip", pronom={"": "fmt/483"}),
    "zip": Format(pronom={"": "x-fmt/263"}),
    "encrypted": Format(
        "a document that needs a password",
        _OFFICE,
        None,
        "encryptedpackage",
        pronom={"": "fmt/494"},
    ),
    "doc": Format("a Word 97-2003 binary file (.doc)", "doc dot", stream="worddocument"),
    "xls": Format("an Excel 97-2003 file (.xls)", "xls xlt xla", stream="workbook"),
    "ppt": Format("a PowerPoint 97-2003 file (.ppt)", "ppt pps pot", stream="powerpoint document"),
    "ole": Format("an OLE compound file"),
    "owner file": Format(
        "the owner file that Word keeps beside an open document", pronom={"": "fmt/473"}
    ),
    "pdf": Format(
        "a PDF",
        "pdf ai",
        rb"%PDF-",
        pronom={f"1.{n}": f"fmt/{14 + n}" for n in range(7)} | {"1.7": "fmt/276"},
    ),
    "rtf": Format("an RTF file", "rtf", rb"\{\\rtf"),
    FLAT_OPC: Format(
        "a Flat OPC XML file", "xml", rb"<.*schemas\.microsoft\.com/office/2006/xmlPackage"
    ),
    "word 2003 xml": Format(
        "a Word 2003 XML file", "xml", rb"<.*schemas\.microsoft\.com/office/word/2003/wordml"
    ),
    "html": Format("an HTML page", "", rb"(?i:(<.*)?<(!doctype html|html))"),
    "xml": Format("an XML file", "", rb"<\?xml"),
    "mhtml": Format("an MHTML web archive", "", rb"(?i:mime-version:.*multipart/related)"),
    "email": Format("an e-mail message", "", rb"(?i:mime-version:)"),
    "png": Format("an image", "png", rb"\x89PNG"),
    "jpeg": Format("an image", "jpg jpeg jpe jfif", rb"\xff\xd8\xff"),
    "gif": Format("an image", "gif", rb"GIF8", pronom={"87a": "fmt/3", "89a": "fmt/4"}),
    "tiff": Format("an image", "tif tiff dng nef cr2 arw", rb"II\*\0|MM\0\*"),
    "appledouble": Format("an AppleDouble (._) file", "", rb"\x00\x05\x16\x07"),
    "descriptor": Format(
        "a docx2md descriptor (name it .docxcover or pass --descriptor)", "", rb"\x89DOCXCOV"
    ),
    "sqlite": Format("an SQLite database", "", rb"SQLite format 3"),
    "wordperfect": Format("a WordPerfect document", "", rb"\xffWPC"),
    "gzip": Format("a gzip file", "", rb"\x1f\x8b"),
    "7z": Format("a 7z archive", "", rb"7z\xbc\xaf"),
    "rar": Format("a RAR archive", "", rb"Rar!\x1a"),
    "damaged zip": Format(opening=rb"PK\x03\x04"),
    "text": Format("a text file", "", rb"\xff\xfe|\xfe\xff|[^\x00-\x08\x0e-\x19]+\Z"),
    "empty": Format(opening=rb"\Z"),
}
