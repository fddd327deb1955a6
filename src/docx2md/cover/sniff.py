"""Naming what a file is, when it is not a ZIP."""

import re

from docx2md.cover.records import LOCAL_SIGNATURE
from docx2md.errors import Encrypted, Error, InvalidZipStructure, UnsupportedFeature
from docx2md.storage.sources import Source

_COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DIRECTORY_ENTRY = 128

FLAT_OPC = "flat opc"
# Each format's short name, and what a message calls it.
_CALLED = {
    "doc": "a Word 97-2003 binary file (.doc)",
    "xls": "an Excel 97-2003 file (.xls)",
    "ppt": "a PowerPoint 97-2003 file (.ppt)",
    "encrypted": "a document that needs a password",
    "ole": "an OLE compound file",
    "owner file": "the owner file that Word keeps beside an open document",
    "pdf": "a PDF",
    "rtf": "an RTF file",
    FLAT_OPC: "a Flat OPC XML file",
    "word 2003 xml": "a Word 2003 XML file",
    "html": "an HTML page",
    "xml": "an XML file",
    "mhtml": "an MHTML web archive",
    "email": "an e-mail message",
    **dict.fromkeys(("png", "jpeg", "gif"), "an image"),
    "appledouble": "an AppleDouble (._) file",
    "descriptor": "a docx2md descriptor (name it .docxcover or pass --descriptor)",
    "sqlite": "an SQLite database",
}
# In order of precedence: a .doc may embed a workbook, and an encrypted file may carry a stub .doc.
_STREAMS = {
    "encryptedpackage": "encrypted",
    "worddocument": "doc",
    "workbook": "xls",
    "powerpoint document": "ppt",
}
_OPENINGS = (
    (rb"%PDF-", "pdf"),
    (rb"\{\\rtf", "rtf"),
    (rb"<.*schemas\.microsoft\.com/office/2006/xmlPackage", FLAT_OPC),
    (rb"<.*schemas\.microsoft\.com/office/word/2003/wordml", "word 2003 xml"),
    (rb"(?i:(<.*)?<(!doctype html|html))", "html"),
    (rb"<\?xml", "xml"),
    (rb"(?i:mime-version:.*multipart/related)", "mhtml"),
    (rb"(?i:mime-version:)", "email"),
    (rb"\x89PNG", "png"),
    (rb"\xff\xd8\xff", "jpeg"),
    (rb"GIF8", "gif"),
    (rb"\x00\x05\x16\x07", "appledouble"),
    (rb"\x89DOCXCOV", "descriptor"),
    (rb"SQLite format 3", "sqlite"),
)


def compound_file(source: Source) -> Error | None:
    """The reason to decline an OLE compound file, or None if this is not one."""
    if source.read(0, 8) != _COMPOUND_SIGNATURE:
        return None
    name = _compound_format(source)
    if name == "encrypted":
        return Encrypted("the file needs a password; give it with --password-file FILE")
    return UnsupportedFeature(f"this is {_CALLED[name]}, not a DOCX file")


def other_format(source: Source) -> Error | None:
    name = format_name(source)
    return UnsupportedFeature(f"this is {_CALLED[name]}, not a DOCX file") if name else None


def no_end_record(source: Source) -> Error:
    if not source.length:
        return InvalidZipStructure("the file is empty")
    if source.read(0, 4) == LOCAL_SIGNATURE:
        return InvalidZipStructure(
            "the ZIP has no directory: it is cut short or damaged; try --salvage"
        )
    return InvalidZipStructure("this is not a ZIP file, so not a DOCX file")


def format_name(source: Source) -> str | None:
    head = source.read(0, 2048)
    if head.startswith(_COMPOUND_SIGNATURE):
        return _compound_format(source)
    if source.length == 162 and 0 < head[0] < 54:  # A user's name, after its length.
        return "owner file"
    if head.startswith((b"\xff\xfe<\0", b"\xfe\xff\0<")):
        head = head.decode("utf-16", "ignore").encode()
    head = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    return next((name for opening, name in _OPENINGS if re.match(opening, head, re.S)), None)


def _compound_format(source: Source) -> str:
    """Directory entries are aligned and start with their name, so no sector chain is followed."""
    names = {(stream + "\0").encode("utf-16-le"): stream for stream in _STREAMS}
    found = set()
    for piece in source.pieces(0, source.length):
        for match in re.finditer(b"|".join(names), piece.lower()):
            if match.start() % _DIRECTORY_ENTRY == 0:
                found.add(names[match[0]])
    return next((_STREAMS[name] for name in _STREAMS if name in found), "ole")
