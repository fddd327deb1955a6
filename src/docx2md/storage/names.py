"""The one rule for a name that Windows cannot give to a file."""

import os
import re

_FORBIDDEN = re.compile(r'[\0-\x1f\\:*?"<>|]')
_DEVICE = re.compile(r"(?i)\A(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|\Z))")


def for_windows(name: str) -> str:
    """`a:b` becomes `a_b`, `con.txt` becomes `con_.txt`, and `Smith Inc.` becomes `Smith Inc._`."""
    name = _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", name))
    return f"{name}_" if name.endswith((".", " ")) else name  # Windows would drop those unsaid.


def usable(name: str) -> str:
    """The name that a file gets on this machine's disks."""
    return for_windows(name) if os.name == "nt" else name
