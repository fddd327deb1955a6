"""What a file is, by its content. A PRONOM id is given only where the content settles it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from docx2md.cover import sniff
from docx2md.cover.formats import FLAT_OPC, FORMATS
from docx2md.errors import Encrypted, InvalidZipStructure
from docx2md.opc.package import CONTENT_TYPES, DECLINES, Package
from docx2md.reading.layers import Reading
from docx2md.storage.sources import Source
from docx2md.wml.main_part import KINDS

WORD = frozenset({*KINDS.values(), FLAT_OPC, "encrypted"})
"""The formats that are read, or that may hold one that is."""
UNREAD_DOCUMENTS = frozenset({"doc", "rtf", "odt", "wordperfect", "word 2003 xml"})
"""A run that passed over one of these would look complete, and would not be."""

_FAULTS = (*DECLINES, InvalidZipStructure)
_BY_MEDIA_TYPE = {each.media_type: name for name, each in FORMATS.items() if each.media_type}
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
            return Format(kind, FORMATS[kind].pronom.get(conformance), conformance)
        kind = "encrypted" if is_encrypted else FLAT_OPC
        return Format(kind, FORMATS[kind].pronom.get(""), conformance)
    name, version = _other(reading.source)
    if reading.cover.reason is None:
        name, version = "zip", "?"
        with suppress(*_FAULTS):
            name, version = _container(reading.afresh().package)
    return Format(name, FORMATS[name].pronom.get(version) if name in FORMATS else None)


def _container(package: Package) -> tuple[str, str]:
    def opening(name: str) -> bytes:
        member = package.part(name)
        return next(package.content(member), b"")[:8192] if member else b""

    if mimetype := opening("mimetype").strip():
        version = re.search(rb'office:version="(\d\.\d)"', opening("content.xml"))
        is_odf = b"opendocument" in mimetype
        name = _BY_MEDIA_TYPE.get(mimetype.decode("latin-1"), "odf" if is_odf else "zip")
        return name, version[1].decode() if version else ("?" if name != "epub" else "")
    if package.namesakes(CONTENT_TYPES):
        main = package.related("", "officeDocument")
        name = (KINDS | _BY_MEDIA_TYPE).get(package.media_type(main or "").lower(), "opc")
        is_transitional = b"purl.oclc.org" not in opening("_rels/.rels")
        return name, "transitional" if is_transitional and name not in WORD else "?"
    return "zip", "?" if package.namesakes("META-INF/MANIFEST.MF") else ""


def _other(source: Source) -> tuple[str, str]:
    head = source.read(0, 2048)
    name = sniff.format_name(source) or "unknown"
    if name == "gif":
        return name, head[3:6].decode("latin-1")
    if name == "pdf" and not any(map(_PDF_SUBSETS.search, source.pieces(0, source.length))):
        return name, head[5:8].decode("latin-1")
    return name, ""
