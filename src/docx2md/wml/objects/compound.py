"""OLE compound files, in which most embedded objects are stored."""

import io

import olefile
from w3lib.encoding import html_to_unicode

from docx2md.errors import UnsupportedFeature

SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def stream(data: bytes, *names: str) -> bytes | None:
    """The first of these streams that the compound file has, if `data` is one."""
    if not data.startswith(SIGNATURE):
        return None
    try:
        with olefile.OleFileIO(
            io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT + 5
        ) as file:
            name = next(filter(file.exists, names), None)
            # A chain of sectors can loop, so only its declared size would end it.
            if name and max(file.get_size(name), file.root.size) > len(data):
                raise ValueError("a stream is larger than its file")
            return bytes(file.openstream(name).read()) if name else None
    except Exception as error:  # olefile lets through whatever a damaged file causes.
        raise UnsupportedFeature(f"its compound file is damaged: {error}") from error


def packaged_name(data: bytes) -> str | None:
    """What a file that was dropped into a document is called."""
    native = stream(data, "\x01Ole10Native")
    return html_to_unicode(None, native[6:266].partition(b"\0")[0])[1] if native else None
