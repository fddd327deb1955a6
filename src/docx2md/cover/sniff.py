"""Naming what a file is, when it is not a ZIP."""

import re

from docx2md.cover.formats import FORMATS
from docx2md.cover.records import LOCAL_SIGNATURE
from docx2md.errors import Encrypted, Error, InvalidZipStructure, UnsupportedFeature
from docx2md.storage.sources import Source

_COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DIRECTORY_ENTRY = 128


def compound_file(source: Source) -> Error | None:
    """The reason to decline an OLE compound file, or None if this is not one."""
    if source.read(0, 8) != _COMPOUND_SIGNATURE:
        return None
    name = _compound_format(source)
    if name == "encrypted":
        return Encrypted("the file needs a password; give it with --password-file FILE")
    return UnsupportedFeature(f"this is {FORMATS[name].called}, not a DOCX file")


def other_format(source: Source) -> Error | None:
    called = FORMATS[name].called if (name := format_name(source)) else ""
    return UnsupportedFeature(f"this is {called}, not a DOCX file") if called else None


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
    known = ((name, each.opening) for name, each in FORMATS.items() if each.opening)
    return next((name for name, opening in known if re.match(opening, head, re.S)), None)


def _compound_format(source: Source) -> str:
    """Directory entries are aligned and start with their name, so no sector chain is followed."""
    names = {f"{f.stream}\0".encode("utf-16-le"): name for name, f in FORMATS.items() if f.stream}
    found = set()
    for piece in source.pieces(0, source.length):
        for match in re.finditer(b"|".join(names), piece.lower()):
            if match.start() % _DIRECTORY_ENTRY == 0:
                found.add(names[match[0]])
    return next((name for name in FORMATS if name in found), "ole")
