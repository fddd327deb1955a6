"""The log. Events are sealed and numbered without gaps, so a changed or lost one shows."""

import getpass
import json
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple, get_args

from docx2md import terminal
from docx2md.archive import catalogue, schema
from docx2md.archive.database import Database, Row
from docx2md.archive.notices import say
from docx2md.archive.results import Damage, Entry, Event, EventKind, Outcome
from docx2md.errors import IntegrityMismatch, Io
from docx2md.serialize import iso_time
from docx2md.version import VERSION

_COLUMNS = schema.columns("events")[1:-1]  # Between the number and the seal.
# What the table has no column for follows the detail, as a line of JSON. The kinds that version 1
# lacks stand there too, and are filed as verifications, which each of them includes.
_MORE = {"kind": str, "operator": str, "note": str, "version": int, "copied_from": str}
_FILED_AS = {"export": "verify", "replication": "verify"}


class Log(NamedTuple):
    events: dict[int, Event]
    """The sound ones by number, in order."""
    issued: int | None
    """How many there should be, if that can be read."""
    is_whole: bool
    is_short: bool
    """Whether rows are gone, and not merely changed."""


def now() -> str:
    return iso_time(time.time_ns())


def new(
    store: Database,
    kind: EventKind,
    detail: str,
    subject: Entry | Damage | Outcome | str | None = None,
    *,
    failed: bool = False,
) -> Event:
    """Something that the store's actor does now, to a document, a path or the whole store."""
    path = subject if isinstance(subject, str | None) else subject.path
    return Event(
        now(),
        kind,
        "failure" if failed else "success",
        path,
        getattr(subject, "sha256", None),
        terminal.one_line(detail),
        f"docx2md {VERSION}",
        store.actor.operator or _account(),
        store.actor.note,
        getattr(subject, "version", None),
    )


def _account() -> str | None:
    with suppress(KeyError, OSError):  # A container may run under an id that has no name.
        return getpass.getuser()
    return None


def log(
    store: Database,
    kind: EventKind,
    detail: str,
    subject: Entry | Damage | Outcome | str | None = None,
    *,
    failed: bool = False,
) -> None:
    """Within the transaction that does the deed, so that neither is there without the other."""
    append(store, new(store, kind, detail, subject, failed=failed))


def log_if_possible(store: Database, found: Iterable[Event], what: str) -> None:
    """For a deed that changes nothing, and so goes ahead on a read-only store or a full disk."""
    try:
        with store.writing():
            for event in found:
                append(store, event)
    except (Io, IntegrityMismatch) as error:
        say(store.path, f"{what} is not logged: {error.message}")


def append(store: Database, event: Event) -> None:
    more = {name: value for name in _MORE if (value := getattr(event, name)) is not None}
    columns = vars(event) | {"kind": _FILED_AS.get(event.kind, event.kind)}
    if columns["kind"] == event.kind:
        del more["kind"]
    if more:
        columns["detail"] += "\n" + json.dumps(more, separators=(",", ":"))
    values = [columns[name] for name in _COLUMNS]
    store.insert("events", None, *values, schema.seal(values))


def read(store: Database) -> Log:
    with store.reading():
        rows, issued = list(store.scan("events")), None
        with suppress(IntegrityMismatch):
            issued = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'events'") or 0
    issued = issued if isinstance(issued, int) else None
    events = {row[0]: event for row in rows if row and (event := _event(row[2:]))}
    is_whole = issued == len(rows) and list(events) == list(range(1, len(rows) + 1))
    is_short = issued is None or sum(map(bool, rows)) < issued
    return Log(dict(sorted(events.items())), issued, is_whole, is_short)


def _event(row: Row) -> Event | None:
    *values, seal = row
    fields: dict[str, Any] = dict(zip(_COLUMNS, values, strict=True))
    texts = [fields[name] for name in ("time", "outcome", "detail", "agent")]
    is_sound = (
        seal == schema.seal(values)
        and all(isinstance(text, str) for text in (*texts, fields["path"] or ""))
        and (fields["sha256"] is None or catalogue.is_sha256(fields["sha256"]))
    )
    if not is_sound:
        return None
    fields["detail"], _, line = fields["detail"].partition("\n")
    with suppress(ValueError, AttributeError, RecursionError):
        more = json.loads(line).items() if line else ()
        fields |= {name: value for name, value in more if type(value) is _MORE.get(name)}
    return Event(**fields) if fields["kind"] in get_args(EventKind) else None
