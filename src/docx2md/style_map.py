"""A style map: the roles that a user gives to the styles of a house template."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from docx2md.errors import Usage, io_error

Pairs: TypeAlias = tuple[tuple[str, str], ...]
"""Names in lower case, in order, each with its role."""
Given: TypeAlias = str | os.PathLike[str] | Mapping[str, str] | Pairs

_ALERTS = "note", "tip", "important", "warning", "caution"  # GitHub's.
_ROLES = (
    *(f"heading {level}" for level in range(1, 10)),
    *(f"admonition {kind}" for kind in _ALERTS),
    *("admonition", "code", "omit", "quotation", "caption", "paragraph"),
)
_CODE = re.compile(r"code [a-z0-9][a-z0-9+#._-]{0,30}")
_EXAMPLE = 'a line is like "Chapter Title" = "heading 1"'


class Mapped(NamedTuple):
    kind: str
    """The first word of a role."""
    detail: str
    """A heading's level, the language of code, or an admonition's kind."""


def pairs(given: Given) -> Pairs:
    """From a TOML file or a mapping. Maps that say the same are equal, however they are spelled."""
    path = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if path is None and not isinstance(given, Mapping | tuple):
        raise Usage(f"a style map is a path or a dict, not {type(given).__name__}")
    found: dict[str, str] = {}
    for name, role in _read(path) if path is not None else dict(given).items():  # type: ignore[arg-type]
        if not isinstance(name, str) or not isinstance(role, str):
            raise Usage(f"the style map gives {name!r} no role in quotes; {_EXAMPLE}", path)
        role = folded(role)
        if role not in _ROLES and not _CODE.fullmatch(role):
            said = f"the style map gives {name!r} the role {role!r}, and there is none"
            raise Usage(f"{said}; the nearest is {nearest(role, _ROLES)!r}", path)
        if found.setdefault(folded(name), role) != role:
            raise Usage(f"the style map gives {name!r} two roles", path)
    return tuple(sorted(found.items()))


def _read(path: str) -> Iterable[tuple[str, object]]:
    import json
    import tomllib

    try:
        with open(path, "rb") as file:
            data = file.read()
        return tomllib.loads(data.decode(json.detect_encoding(data))).items()
    except OSError as error:
        raise io_error("read", error, path) from error
    except UnicodeDecodeError:
        raise Usage("a style map has to be saved as UTF-8 or UTF-16", path) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Usage(f"the style map is not TOML: {error}; {_EXAMPLE}", path) from None


def roles(found: Pairs) -> dict[str, Mapped]:
    return {name: Mapped(*role.partition(" ")[::2]) for name, role in found}


def folded(name: str) -> str:
    return " ".join(name.lower().split())


def nearest(wanted: str, known: Iterable[str]) -> str | None:
    import difflib

    spelled = {folded(name): name for name in known}
    return next((spelled[n] for n in difflib.get_close_matches(wanted[:255], spelled, 1, 0)), None)
