"""Addresses as they may be shown and recorded: without a password, token or signature."""

import re
import zlib

from docx2md.lazy import pattern

_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]{1,30}"
_URL = pattern(rf"(?s)((?:\w+::)*)({_SCHEME})://(?:([^/]*)@)?(.*)")
_IN_PROSE = pattern(rf"(?<![A-Za-z0-9+.-]){_SCHEME}://[^\s\"]*[^\s\"':,]")
_HARMLESS = pattern(
    r"(?i)(id|v|version|versionid|rev|file|name|format|export|download|dl|raw|query)="
)
_CHANGING = pattern(
    r"(?i)x-(amz|goog)-|(s[veptri]|spr|sip|srt|ss|sk(oid|tid|[tesv]))="
    r"|[^=]*(sig|token|(api|access).?key|key.?pair|auth\b|expir|policy|secret|passw|credential)"
)
_AFTER_A_CONTAINER = ("abfs", "abfss", "wasb", "wasbs")  # There, the name before @ is no user's.


def without_secrets(place: str) -> str:
    """A path is given back as it is. fsspec chains addresses with `::`."""
    if "://" not in place:
        return place
    return "::".join(map(_public, re.split(rf"::(?={_SCHEME}://)", place)))


def in_prose(text: str) -> str:
    """As `without_secrets`, for each address that a message quotes."""
    return _IN_PROSE.sub(lambda url: without_secrets(url[0]), text) if "://" in text else text


def _public(address: str) -> str:
    if not (url := _URL.fullmatch(address)):
        return address
    chain, scheme, user, place = url.groups()
    start = f"{chain}{scheme}://" + (f"{user}@" if user and scheme in _AFTER_A_CONTAINER else "")
    if scheme.lower() not in ("http", "https"):
        return start + place
    place, _, query = place.partition("#")[0].partition("?")
    place = re.sub(r"(?i);\w*(sessionid|sessid|token)=[^/;]*", "", place)
    # Any field may be a secret, yet it may also be all that tells two files apart. So one that is
    # not known is kept as a checksum. A signature changes with each link to one file, and goes.
    fields = [each for each in query.split("&") if each]
    shown = [each for each in fields if _HARMLESS.match(each)]
    if others := [each for each in fields if not (_HARMLESS.match(each) or _CHANGING.match(each))]:
        shown.append(f"query={zlib.crc32('&'.join(others).encode(errors='replace')):08x}")
    return f"{start}{place}?{'&'.join(shown)}".removesuffix("?")
