"""What a picture's bytes are, and what they record beside its pixels."""

import io
import re
import struct
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from PIL import ExifTags, Image

from docx2md.pictures import metadata
from docx2md.pictures.shown import FORMATS

_TELLING = re.compile(
    r"(?i)make|model|artist|author|creator(?!tool)|owner|serial|copyright|rights|comment|description"
    r"|title|subject|keywords|gps|location|city|host|documentname|makernote|filepath|docname"
)
_NOT_TEXT = ("icc_profile", "exif", "transparency", "background", "extension")
_NOT_TELLING = re.compile(
    r"(?i)software|date|creation.time|dpi|gamma|jfif|adobe|version|compression"
)
_XMP_VALUE = re.compile(r"""<?([\w:]+)(?:="([^"]+)"|>(?:\s*<rdf:[^>]*>)*\s*([^<\s][^<]*))""")
_EMF_DESCRIPTION = 60  # The place in the header of its length and offset.


class Facts(NamedTuple):
    extension: str
    is_opaque: bool = False
    records: tuple[str, ...] = ()
    """What it says of a place, a person or a device."""


def examine(data: bytes) -> Facts | None:
    """None if it is in no format that we know."""
    if data[40:44] == b" EMF":
        return Facts("emf")
    if data.startswith((b"\xd7\xcd\xc6\x9a", b"\x01\0\x09\0", b"\x02\0\x09\0")):
        return Facts("wmf")
    if re.match(rb"(?s)(\xef\xbb\xbf)?\s*<.{0,4000}?(?<=[<:])svg\b|\s*<svg", data):
        return Facts(
            "svg", False, tuple(_in_xmp(data.decode(errors="replace"), only="dc:|sodipodi:"))
        )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=FORMATS) as image,
        ):
            kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
            return Facts(kind, not image.has_transparency_data, tuple(_records(image, data)))
    except Exception:  # noqa: BLE001 - decoders fail in many ways
        return None


def _records(image: Image.Image, data: bytes) -> Iterator[str]:
    if image.format == "TIFF" and getattr(image, "n_frames", 1) > 1:
        yield "further pages"
    chunks = {kind for kind, _ in metadata.png_chunks(data)} if image.format == "PNG" else None
    if chunks and not chunks & {b"tEXt", b"zTXt", b"iTXt", b"eXIf"}:
        return  # Pillow would decode it all, to look for these after the pixels.
    if chunks:
        image.load()
    yield from _in_exif(image)
    yield from _in_texts(image)


def _in_exif(image: Image.Image) -> Iterator[str]:
    exif = image.getexif()
    if exif.get_ifd(ExifTags.IFD.GPSInfo):
        yield "a position"
    if image.format != "TIFF" and exif.get_ifd(ExifTags.IFD.IFD1):
        yield "a thumbnail"
    for tag, value in (dict(exif) | exif.get_ifd(ExifTags.IFD.Exif)).items():
        name = ExifTags.TAGS.get(tag, "")
        if _TELLING.search(name) and isinstance(value, str | bytes) and (said := _text(value)):
            yield f"{name} {said}"


def _in_texts(image: Image.Image) -> Iterator[str]:
    for key, value in image.info.items():
        if key == "photoshop" and 0x404 in value:
            yield f"a caption {_text(value[0x404])}"
        elif not isinstance(value, str | bytes) or key in _NOT_TEXT:
            continue
        elif "xmp" in str(key).lower():
            yield from _in_xmp(_text(value, None))
        elif not _NOT_TELLING.search(str(key)) and (said := _text(value)):
            yield f"{key} {said}"


def _in_xmp(text: str, only: str = "") -> Iterator[str]:
    for name, attribute, content in _XMP_VALUE.findall(text[: 1 << 16]):
        if _TELLING.search(name) and re.match(only, name) and not name.startswith("rdf:"):
            yield f"{name} {attribute or content}"


def _text(value: str | bytes, most: int | None = 100) -> str:
    text = value if isinstance(value, str) else value.decode(errors="ignore")
    return "".join(filter(str.isprintable, text)).removeprefix("ASCII").strip()[:most]


def without_description(emf: bytes) -> bytes:
    """An EMF's header may name the program and the file that it came from."""
    length, start = struct.unpack_from("<II", emf.ljust(88, b"\0"), _EMF_DESCRIPTION)
    end = start + 2 * length
    return emf[:start] + bytes(2 * length) + emf[end:] if 88 <= start < end <= len(emf) else emf
