"""An event as a row of the log, in each format version."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, get_args

from docx2md.archive import schema
from docx2md.archive.results import Event, EventKind, is_sha256

_FIRST = ("time", "kind", "outcome", "path", "sha256", "detail", "agent")
_ADDED = {"operator": str, "note": str, "version": int, "copied_from": str}
_KINDS = get_args(EventKind)


def row_of(event: Event) -> tuple[object, ...]:
    """All but its number."""
    fields = vars(event)
    return schema.sealed([fields[name] for name in _FIRST], [fields[name] for name in _ADDED])


def event_of(row: Sequence[Any]) -> Event | None:
    """None if the row is damaged."""
    if (values := schema.unsealed(row, len(_FIRST), len(_ADDED))) is None:
        return None
    fields = dict(zip((*_FIRST, *_ADDED), values, strict=True))
    texts = [fields[name] for name in ("time", "outcome", "detail", "agent")]
    is_valid = (
        all(isinstance(text, str) for text in (*texts, fields["path"] or ""))
        and (fields["sha256"] is None or is_sha256(fields["sha256"]))
        and all(fields[name] is None or type(fields[name]) is kind for name, kind in _ADDED.items())
    )
    if not is_valid:
        return None
    # Version 1 kept what it had no column for, its later kinds too, in a second line of JSON.
    fields["detail"], _, line = fields["detail"].partition("\n")
    with suppress(ValueError, AttributeError, RecursionError):
        more, kinds = json.loads(line).items() if line else (), {"kind": str, **_ADDED}
        fields |= {name: value for name, value in more if type(value) is kinds.get(name)}
    return Event(**fields) if fields["kind"] in _KINDS else None
