"""The log. Events are sealed and numbered without gaps, so a changed or lost one shows."""

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from docx2md import terminal
from docx2md.archive import checks, contents, schema
from docx2md.archive.database import Database
from docx2md.archive.event_rows import event_of, row_of
from docx2md.archive.notices import say
from docx2md.archive.results import Damage, Entry, Event, EventKind, Outcome
from docx2md.errors import IntegrityMismatch, Io
from docx2md.serialize import iso_time
from docx2md.storage import credentials
from docx2md.version import VERSION

_Subject = Entry | Damage | Outcome | str | None


class Log(NamedTuple):
    events: dict[int, Event]
    """The valid ones by number, in order."""
    issued: int | None
    """How many there should be, if that can be read."""
    is_whole: bool
    is_short: bool
    """Whether rows are gone, and not merely changed."""


def now() -> str:
    return iso_time(time.time_ns())


def new(
    store: Database, kind: EventKind, detail: str, subject: _Subject = None, *, failed: bool = False
) -> Event:
    """Something that the store's actor does now, to a document, a path or the whole store."""
    path = subject if isinstance(subject, str | None) else subject.path
    return Event(
        now(),
        kind,
        "failure" if failed else "success",
        path,
        getattr(subject, "sha256", None),
        terminal.one_line(credentials.in_prose(detail)),
        f"docx2md {VERSION}",
        store.operator,
        store.actor.note,
        getattr(subject, "version", None),
    )


def log(
    store: Database, kind: EventKind, detail: str, subject: _Subject = None, *, failed: bool = False
) -> None:
    """Within the transaction that does the deed, so that neither is there without the other."""
    append(store, new(store, kind, detail, subject, failed=failed))


def log_if_possible(
    store: Database, found: Iterable[Event], what: str, proved: Iterable[str] = ()
) -> None:
    """For a deed that changes nothing, and so goes ahead on a read-only store or a full disk.

    `proved` has the SHA-256 of each file that the deed rebuilt.
    """
    try:
        with store.writing():
            for event in found:
                append(store, event)
            checks.record(store, (each for each in proved if contents.has_cover(store, each)))
    except (Io, IntegrityMismatch) as error:
        say(store.path, f"{what} is not logged: {error.message}")


def append(store: Database, event: Event) -> None:
    store.insert("events", None, *row_of(event))


def of_path(store: Database, path: str) -> list[Event | None]:
    """Those about one path, oldest first, with None for any that is damaged."""
    select = "SELECT * FROM events WHERE path = CAST(? AS TEXT) ORDER BY id"
    with suppress(IntegrityMismatch):
        return [event_of(row[1:]) for row in store.rows(select, schema.to_bytes(path))]
    return [None]


def read(store: Database) -> Log:
    with store.reading():
        rows, issued = list(store.scan("events")), None
        with suppress(IntegrityMismatch):
            issued = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'events'") or 0
    issued = issued if isinstance(issued, int) else None
    events = {row[0]: event for row in rows if row and (event := event_of(row[2:]))}
    is_whole = issued == len(rows) and list(events) == list(range(1, len(rows) + 1))
    is_short = issued is None or sum(map(bool, rows)) < issued
    return Log(dict(sorted(events.items())), issued, is_whole, is_short)
