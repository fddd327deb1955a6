"""Users' text made safe to show: no control character reaches a terminal or breaks UTF-8."""

import re

# Controls, the marks that reorder a line, and the stand-ins for a file name's undecodable bytes.
_UNSAFE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"


def one_line(text: str) -> str:
    """`text` with every control character spelled out, line ends included."""
    return re.sub(f"[\t\n{_UNSAFE}]", _spell, text)


def lines(text: str) -> str:
    """`text` with every control character spelled out, except tabs and line ends."""
    return re.sub(f"[{_UNSAFE}]", _spell, text)


def json_text(value: object, *, indent: int | None = None) -> str:
    """JSON that stays readable in any script, with the unsafe characters as escapes."""
    import json

    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return re.sub(f"[{_UNSAFE}]", lambda match: f"\\u{ord(match[0]):04x}", text)


def _spell(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return match[0].encode("unicode_escape").decode()
