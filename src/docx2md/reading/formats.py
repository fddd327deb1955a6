"""What a file is, by its content. A PRONOM id is given only where the content settles it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from docx2md.cover import sniff
from docx2md.cover.records import LOCAL_SIGNATURE
from docx2md.errors import Encrypted, InvalidZipStructure
from docx2md.opc.package import CONTENT_TYPES, DECLINES, Package
from docx2md.reading.layers import Reading
from docx2md.storage.sources import Source
from docx2md.wml.main_part import KINDS

WORD = frozenset({*KINDS.values(), sniff.FLAT_OPC, "encrypted"})
"""The formats that are read, or that may hold one that is."""
UNREAD_DOCUMENTS = frozenset({"doc", "rtf", "odt", "wordperfect", "word 2003 xml"})
"""A run that passed over one of these would look complete, and would not be."""

_FAULTS = (*DECLINES, InvalidZipStructure)
# By name, and by version where PRONOM tells those apart.
_PRONOM = {
    "docx transitional": "fmt/412",
    "docx strict": "fmt/1827",
    "docm transitional": "fmt/523",
    "dotx transitional": "fmt/597",
    "dotm transitional": "fmt/599",
    "encrypted": "fmt/494",
    "owner file": "fmt/473",
    "zip": "x-fmt/263",
    "xlsx transitional": "fmt/214",
    "pptx transitional": "fmt/215",
    "epub": "fmt/483",
    "gif 87a": "fmt/3",
    "gif 89a": "fmt/4",
    **{f"pdf 1.{minor}": f"fmt/{14 + minor}" for minor in range(7)},
    "pdf 1.7": "fmt/276",
    "odt 1.1": "fmt/290",
    "odt 1.2": "fmt/291",
    "odt 1.3": "fmt/1756",
    "ods 1.1": "fmt/294",
    "ods 1.2": "fmt/295",
    "ods 1.3": "fmt/1755",
    "odp 1.1": "fmt/292",
    "odp 1.2": "fmt/293",
    "odp 1.3": "fmt/1754",
}
_MIMETYPES = {
    b"application/vnd.oasis.opendocument.text": "odt",
    b"application/vnd.oasis.opendocument.spreadsheet": "ods",
    b"application/vnd.oasis.opendocument.presentation": "odp",
    b"application/epub+zip": "epub",
}
_MAIN_TYPES = {
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml": "xlsx",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml": "pptx",
    "application/vnd.ms-excel.sheet.macroenabled.main+xml": "xlsm",
    "application/vnd.ms-powerpoint.presentation.macroenabled.main+xml": "pptm",
}
_OPENINGS = {
    "empty": rb"\Z",
    "damaged zip": re.escape(LOCAL_SIGNATURE),
    "tiff": rb"II\*\0|MM\0\*",
    "wordperfect": rb"\xffWPC",
    "gzip": rb"\x1f\x8b",
    "7z": rb"7z\xbc\xaf",
    "rar": rb"Rar!\x1a",
    "text": rb"\xff\xfe|\xfe\xff|[^\x00-\x08\x0e-\x19]+\Z",
}
_PDF_SUBSETS = re.compile(rb"pdf(a|x|ua|vt)id|GTS_PDF|ISO_PDFE|AIPrivateData|/Collection\b|/ObjStm")
"""PDF/A and its like have ids of their own. An object stream could hide the mark of one."""


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    pronom: str | None
    conformance: Literal["strict", "transitional"] | None = None


def identify(reading: Reading) -> Format:
    is_encrypted = isinstance(reading.cover.reason, Encrypted)
    with suppress(*_FAULTS):
        kind, conformance = reading.reader.kind, reading.reader.conformance()
        if reading.package.contents.in_the_file:
            return Format(kind, _PRONOM.get(f"{kind} {conformance}"), conformance)
        kind = "encrypted" if is_encrypted else sniff.FLAT_OPC
        return Format(kind, _PRONOM.get(kind), conformance)
    name, version = _other(reading.source)
    if reading.cover.reason is None:
        name, version = "zip", "?"
        with suppress(*_FAULTS):
            name, version = _container(reading.afresh().package)
    return Format(name, _PRONOM.get(f"{name} {version}".strip()))


def _container(package: Package) -> tuple[str, str]:
    def opening(name: str) -> bytes:
        member = package.part(name)
        return next(package.content(member), b"")[:8192] if member else b""

    if mimetype := opening("mimetype").strip():
        version = re.search(rb'office:version="(\d\.\d)"', opening("content.xml"))
        is_odf = b"opendocument" in mimetype
        name = _MIMETYPES.get(mimetype, "odf" if is_odf else "zip")
        return name, version[1].decode() if version else "?" * (name != "epub")
    if package.namesakes(CONTENT_TYPES):
        main = package.related("", "officeDocument")
        name = (KINDS | _MAIN_TYPES).get(package.media_type(main or "").lower(), "opc")
        is_transitional = b"purl.oclc.org" not in opening("_rels/.rels")
        return name, "transitional" if is_transitional and name not in WORD else "?"
    return "zip", "?" if package.namesakes("META-INF/MANIFEST.MF") else ""


def _other(source: Source) -> tuple[str, str]:
    head = source.read(0, 2048)
    matching = (name for name, opening in _OPENINGS.items() if re.match(opening, head))
    name = sniff.format_name(source) or next(matching, "unknown")
    if name == "gif":
        return name, head[3:6].decode("latin-1")
    if name == "pdf" and not any(map(_PDF_SUBSETS.search, source.pieces(0, source.length))):
        return name, head[5:8].decode("latin-1")
    return name, ""
