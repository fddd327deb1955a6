"""Addresses as they may be shown and recorded: without a password, token or signature."""

import re
import zlib

_URL = re.compile(
    r"(?<![A-Za-z0-9+.-])([A-Za-z][A-Za-z0-9+.-]{1,30})://(?:([^/\s]*)@)?([^\s?'\"]*)(\?[^\s'\"]*)?"
)
_HARMLESS = re.compile(
    r"(?i)(id|v|version|versionid|rev|file|name|format|export|download|dl|raw|query)="
)
_CHANGING = re.compile(
    r"(?i)x-(amz|goog)-|s[a-z]{1,4}=|[^=]*(sig|token|key|auth|expir|policy|secret|pass|credential)"
)
_AFTER_A_CONTAINER = ("abfs", "abfss", "wasb", "wasbs")  # There, the name before @ is no user's.


def without_secrets(text: str) -> str:
    """`text`, which may be an address or a message that quotes some."""
    return _URL.sub(_public, text) if "://" in text else text


def _public(url: re.Match[str]) -> str:
    scheme, user, place, query = url.groups()
    kept = f"{user}@" if user and scheme in _AFTER_A_CONTAINER else ""
    if not query or scheme.lower() not in ("http", "https"):
        return f"{scheme}://{kept}{place}{query or ''}"
    # Any field may be a secret, yet it may also be all that tells two files apart. So one that is
    # not known is kept as a checksum. A signature changes with each link to one file, and goes.
    fields = [each for each in query[1:].split("&") if each]
    shown = [each for each in fields if _HARMLESS.match(each)]
    if others := [each for each in fields if not (_HARMLESS.match(each) or _CHANGING.match(each))]:
        shown.append(f"query={zlib.crc32('&'.join(others).encode(errors='replace')):08x}")
    return f"{scheme}://{place}?{'&'.join(shown)}".removesuffix("?")
