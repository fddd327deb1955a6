"""The log. Events are sealed and numbered without gaps, so a changed or lost one shows."""

import time
from typing import Literal, NamedTuple, get_args

from docx2md import terminal
from docx2md.archive import catalogue, schema
from docx2md.archive.database import Database, Row
from docx2md.archive.results import Damage, Entry, Event, EventKind, iso_time
from docx2md.errors import IntegrityMismatch
from docx2md.version import VERSION

_COLUMNS = schema.columns("events")[1:-1]  # Between the number and the seal.


class Log(NamedTuple):
    events: dict[int, Event]
    """The sound ones by number, in order."""
    is_whole: bool
    is_short: bool
    """Whether rows are gone, and not merely changed."""

    def replay(self) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
        """The (path, SHA-256) pairs that the store should hold, and those it was told to remove."""
        held: set[tuple[str, str]] = set()
        removed: set[tuple[str, str]] = set()
        for event in self.events.values():
            pair = event.path or "", event.sha256 or ""
            if event.kind == "loss":  # A removal may be among what was lost.
                held.clear()
            elif event.kind == "ingest" and all(pair):
                held.add(pair)
                removed.discard(pair)
            elif event.kind == "removal":
                held.discard(pair)
                removed.add(pair)
        return held if self.is_whole else set(), removed


def now() -> str:
    return iso_time(time.time_ns())


def log(
    store: Database,
    kind: EventKind,
    detail: str,
    subject: Entry | Damage | None = None,
    outcome: Literal["success", "failure"] = "success",
) -> None:
    """Within the transaction that does the deed, so that neither is there without the other."""
    path, sha256 = (subject.path, subject.sha256) if subject else (None, None)
    detail = terminal.one_line(detail)
    _append(store, Event(now(), kind, outcome, path, sha256, detail, f"docx2md {VERSION}"))


def read(store: Database) -> Log:
    with store.reading():
        rows = list(store.scan("events"))
        try:
            issued = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'events'") or 0
        except IntegrityMismatch:
            issued = None
    events = {row[0]: event for row in rows if row and (event := _event(row[2:]))}
    is_whole = issued == len(rows) and list(events) == list(range(1, len(rows) + 1))
    is_short = not isinstance(issued, int) or sum(map(bool, rows)) < issued
    return Log(dict(sorted(events.items())), is_whole, is_short)


def mend(store: Database, own: Log, replica: Log | None) -> bool:
    """Write the log anew, filling its gaps from a replica of it. True if nothing stays lost."""
    events = own.events
    issued = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'events'")
    issued = issued if isinstance(issued, int) else 0
    shared = events.keys() & replica.events.keys() if replica else set()
    # Two logs that agree wherever both can be read are one history.
    if replica and shared and all(events[number] == replica.events[number] for number in shared):
        theirs = {number: event for number, event in replica.events.items() if number <= issued}
        events = dict(sorted((theirs | events).items()))
    is_whole = 0 < issued == len(events)
    store.require_sound()
    store.run("DELETE FROM events")
    store.run("DELETE FROM sqlite_sequence")
    for event in events.values():
        _append(store, event)
    if not is_whole:
        log(store, "loss", "the log was damaged; earlier events may be missing", None, "failure")
    return is_whole


def _append(store: Database, event: Event) -> None:
    values = [getattr(event, column) for column in _COLUMNS]
    store.insert("events", None, *values, schema.seal(values))


def _event(row: Row) -> Event | None:
    *values, seal = row
    if seal != schema.seal(values):
        return None
    event = Event(**dict(zip(_COLUMNS, values, strict=True)))
    texts = event.time, event.outcome, event.detail, event.agent, event.path or ""
    is_sound = (
        all(isinstance(text, str) for text in texts)
        and event.kind in get_args(EventKind)
        and (event.sha256 is None or catalogue.is_sha256(event.sha256))
    )
    return event if is_sound else None
