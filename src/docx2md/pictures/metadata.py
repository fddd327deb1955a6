"""Taking the metadata out of JPEG, PNG and SVG without touching a pixel.

The first two are sequences of tagged pieces. Those that a decoder needs, colour profiles among
them, are kept, and all else goes, including whatever follows the picture's end.
"""

import re
import struct

from lxml import etree

from docx2md.opc import xml

JPEG, PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
COLOUR_CHUNKS = (b"gAMA", b"cHRM", b"sRGB", b"cICP")

_PNG_CHUNKS = (
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"sBIT", b"bKGD", b"pHYs"),
    *(b"acTL", b"fcTL", b"fdAT", b"mDCV", b"cLLI", *COLOUR_CHUNKS),
)
_JPEG_APPLICATIONS = {0xE0: b"JFIF\0", 0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
# Within a scan, FF is followed by 00 or by a restart marker.
_MARKER = re.compile(rb"\xff([^\0\xff\x01\xd0-\xd8])")
_START_OF_SCAN, _END_OF_IMAGE, _COMMENT = 0xDA, 0xD9, 0xFE

_DOCTYPE = re.compile(rb"<!DOCTYPE[^][>]*(\[[^]]*\]\s*)?>")
_ENTITY = re.compile(rb'<!ENTITY\s+(\w+)\s+"([^"&<%]{0,200})"')
_SVG = "{http://www.w3.org/2000/svg}"
_DRAWING_NAMESPACES = (
    _SVG,
    "{http://www.w3.org/1999/xhtml}",
    "{http://www.w3.org/1998/Math/MathML}",
)
_SVG_ATTRIBUTES = ("{http://www.w3.org/1999/xlink}", "{http://www.w3.org/XML/1998/namespace}")
_NOT_DRAWN = ("metadata", "script", "iframe", "embed", "object")


def of_jpeg(data: bytes) -> bytes:
    kept, at, in_scan = [data[:2]], 2, False
    while marker := _MARKER.search(data, at):
        if in_scan:
            kept.append(data[at : marker.start()])
        kind = marker[1][0]
        if kind == _END_OF_IMAGE:
            return b"".join([*kept, marker[0]])
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        segment, in_scan = data[marker.start() : at], kind == _START_OF_SCAN
        if kind == 0xE0 and segment[4:9] == b"JFIF\0" and len(segment) > 18:  # It has a thumbnail.
            segment = b"\xff\xe0\0\x10" + segment[4:16] + b"\0\0"
        is_metadata = kind == _COMMENT or 0xE0 <= kind <= 0xEF
        if not is_metadata or segment[4:].startswith(_JPEG_APPLICATIONS.get(kind, ())):
            kept.append(segment)
    return b"".join([*kept, data[at:] if in_scan else b""])


def png_chunks(data: bytes) -> list[tuple[bytes, bytes]]:
    """The type and all the bytes of each, up to the last."""
    found, at = list[tuple[bytes, bytes]](), len(PNG)
    while at + 8 <= len(data) and not (found and found[-1][0] == b"IEND"):
        length, kind = struct.unpack_from(">I4s", data, at)
        found.append((kind, data[at : at + length + 12]))
        at += length + 12
    return found


def of_png(data: bytes) -> bytes:
    chunks = png_chunks(data)
    if not chunks or chunks[0][0] != b"IHDR":  # Nothing can be told of it.
        return data
    return PNG + b"".join(whole for kind, whole in chunks if kind in _PNG_CHUNKS)


def of_svg(data: bytes, name: str) -> bytes:
    """Editors record folders and authors in it. It could also hold a script for the site to run."""
    if entities := dict(_ENTITY.findall(data)):  # Illustrator's names for its namespaces.
        data = re.sub(rb"&(\w+);", lambda use: entities.get(use[1], use[0]), data, count=1000)
        data = _DOCTYPE.sub(b"", data, count=1)
    root = xml.parse(_DOCTYPE.sub(b"", data, count=1), name)
    before = etree.tostring(root)
    unwanted = {
        xml.tag_of(each)
        for each in root.iter()
        if xml.local_name(each) in _NOT_DRAWN
        or (xml.tag_of(each)[0] == "{" and not xml.tag_of(each).startswith(_DRAWING_NAMESPACES))
    }
    etree.strip_elements(root, *unwanted, with_tail=False)
    for element in root.iter():
        for key, text in element.items():
            is_foreign = key[0] == "{" and not key.startswith(_SVG_ATTRIBUTES)
            is_script = key.lower().startswith("on") or "javascript:" in "".join(
                text.lower().split()
            )
            if is_foreign or is_script:
                del element.attrib[key]
    after = etree.tostring(root)
    return data if after == before and not re.search(rb"<!--|<\?(?!xml\s)", data) else after
