"""The pictures that an imported page holds itself: in `data:` addresses, or in its web archive.

They are no members of the file, so they are put in a ZIP of their own. Every view can then find
them as it finds the pictures of an imported document.
"""

import binascii
import email.message
import io
import re
import zipfile
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote, unquote_to_bytes

from docx2md.opc.names import EXTENSIONS

_DATA = re.compile(r"data:(image/[\w.+-]+)([^,]*),(.*)", re.IGNORECASE | re.DOTALL)


def bundle(
    addresses: Iterable[str], archive: Iterable[email.message.Message]
) -> tuple[dict[str, str], bytes]:
    """The name of each address's picture, and the ZIP that has them under those names."""
    held: dict[str, email.message.Message] = {}
    for part in archive:
        location = unquote("".join(str(part.get("content-location", "")).split()))
        keys = location, _last_name(location), f"cid:{str(part.get('content-id')).strip('<> ')}"
        held |= dict.fromkeys(filter(None, keys), part)
    names: dict[str, str] = {}
    by_part: dict[int, str] = {}
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for address in dict.fromkeys(addresses):
            media_type, data = "", None
            if inline := _DATA.match(address):
                media_type, data = inline[1].lower(), unquote_to_bytes(inline[3])
                with suppress(binascii.Error):
                    data = b64decode(data + b"==") if "base64" in inline[2].lower() else data
            elif source := held.get(unquote(address)) or held.get(_last_name(unquote(address))):
                if id(source) in by_part:
                    names[address] = by_part[id(source)]
                    continue
                payload, media_type = source.get_payload(decode=True), source.get_content_type()
                data = payload if isinstance(payload, bytes) else None
            if data and media_type in EXTENSIONS:
                names[address] = f"image{len(file.filelist) + 1}.{EXTENSIONS[media_type]}"
                file.writestr(zipfile.ZipInfo(names[address]), data)
                by_part |= {} if inline else {id(source): names[address]}
    return names, packed.getvalue()


def _last_name(address: str) -> str:
    return address.replace("\\", "/").rpartition("/")[2]
