"""Parts as a new ZIP. The same parts give the same bytes, with no time or system in them."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator

from lxml import etree

from docx2md.opc import names
from docx2md.opc.editing import Part
from docx2md.opc.package import CONTENT_TYPES

_PACKAGE = "http://schemas.openxmlformats.org/package/2006/"
_DOS, _ORDINARY_FILE = 0, 0x20
_EPOCH = 1980, 1, 1, 0, 0, 0


def packed(top: Part) -> bytes:
    parts = [*top.reached()]
    return _zipped([(CONTENT_TYPES, _content_types(parts[1:])), *_members(parts)])


def is_ours(data: bytes) -> bool:
    """Whether a file is as `packed` left it. Any program that saves one gives it other headers."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            marks = {(m.date_time, m.create_system, m.external_attr) for m in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    return marks == {(_EPOCH, _DOS, _ORDINARY_FILE)}


def _members(parts: list[Part]) -> Iterator[tuple[str, bytes]]:
    for part in parts:
        if part.name:
            yield part.name, part.written()
        if part.links:
            yield names.relationships_name(part.name), _relationships(part)


def _relationships(part: Part) -> bytes:
    rows = []
    for id, link in part.links.items():
        row = {"Id": id, "Type": link.relationship.type, "Target": link.relationship.target}
        if link.part:
            row["Target"] = posixpath.relpath(
                f"/{link.part.name}", f"/{posixpath.dirname(part.name)}"
            )
        rows.append(("Relationship", row if link.part else row | {"TargetMode": "External"}))
    return _listing("relationships", "Relationships", rows)


def _content_types(parts: list[Part]) -> bytes:
    relationships = "application/vnd.openxmlformats-package.relationships+xml"
    rows = [
        ("Default", {"Extension": "rels", "ContentType": relationships}),
        ("Default", {"Extension": "xml", "ContentType": "application/xml"}),
        *(("Override", {"PartName": f"/{p.name}", "ContentType": p.content_type}) for p in parts),
    ]
    return _listing("content-types", "Types", rows)


def _listing(vocabulary: str, name: str, rows: list[tuple[str, dict[str, str]]]) -> bytes:
    namespace = _PACKAGE + vocabulary
    root = etree.Element(f"{{{namespace}}}{name}", nsmap={None: namespace})
    for tag, attributes in rows:
        etree.SubElement(root, f"{{{namespace}}}{tag}", attributes)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def _zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members:
            about = zipfile.ZipInfo(name, _EPOCH)
            about.create_system, about.external_attr = _DOS, _ORDINARY_FILE
            archive.writestr(about, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
