"""OLE compound files, in which most embedded objects are stored."""

import hashlib
import io
import ntpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import olefile
from w3lib.encoding import html_to_unicode

from docx2md.errors import UnsupportedFeature
from docx2md.storage.sources import hashed

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_NATIVE = "\x01Ole10Native"
_BOOKKEEPING = ("\x01CompObj", "\x02OlePres", "\x03")


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    try:
        with olefile.OleFileIO(
            io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT + 5
        ) as file:
            yield file
    except Exception as error:  # olefile lets through whatever a damaged file causes.
        raise UnsupportedFeature(f"its compound file is damaged: {error}") from error


def _check_sizes(file: Any, names: list[Any], length: int) -> None:
    """A chain of sectors can loop, so only its declared size would end it."""
    if max(sum(map(file.get_size, names)), file.root.size) > length:
        raise ValueError("a stream is larger than its file")


def stream(data: bytes, *names: str) -> bytes | None:
    """The first of these streams that the compound file has, if `data` is one."""
    if not data.startswith(SIGNATURE):
        return None
    with _opened(data) as file:
        if (name := next(filter(file.exists, names), None)) is None:
            return None
        _check_sizes(file, [name], len(data))
        return bytes(file.openstream(name).read())


def content_sha256(data: bytes) -> str:
    """Of its streams. Word rewrites the times and previews around them at every save."""
    with _opened(data) as file:
        names = sorted(name for name in file.listdir() if not name[-1].startswith(_BOOKKEEPING))
        _check_sizes(file, names, len(data))
        return hashed(hashlib.sha256(file.openstream(name).read()).digest() for name in names)


def packaged_name(data: bytes) -> str | None:
    """What a file that was dropped into a document is called."""
    native = stream(data, _NATIVE)
    label = html_to_unicode(None, native[6:266].partition(b"\0")[0])[1] if native else ""
    return ntpath.basename(label) or None  # Some programs put the whole path there.


def attached_file(data: bytes) -> bytes:
    """The file within an object. One with no wrapper of a known kind is the file itself."""
    if (native := stream(data, _NATIVE)) is None:
        return stream(data, "CONTENTS", "Package", "package_stream") or data
    # A size, a flag, its name, its path and a flag. Then a path and the file, each after its size.
    packed = re.match(rb"(?s).{4}\x02\0[^\0]*\0[^\0]*\0.{4}", native)
    if packed is None:  # As Paint stores a bitmap.
        return native[4 : 4 + int.from_bytes(native[:4], "little")]
    at = packed.end() + 4 + int.from_bytes(native[packed.end() : packed.end() + 4], "little")
    size = int.from_bytes(native[at : at + 4], "little")
    if at + 4 + size > len(native):
        raise UnsupportedFeature("the file in this object is cut short; try --format decoded")
    return native[at + 4 : at + 4 + size]
