"""When each file's bytes were last rebuilt and matched.

A file with no row was last proved when it was added. So a row that is lost or damaged only makes
its file due sooner.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from docx2md.archive import schema
from docx2md.archive.database import Database
from docx2md.archive.results import Entry
from docx2md.errors import IntegrityMismatch
from docx2md.serialize import iso_time

_UPSERT = (
    "INSERT INTO checks VALUES (?, ?, ?) ON CONFLICT (sha256) "
    "DO UPDATE SET verified_ns = excluded.verified_ns, seal = excluded.seal"
)


def record(store: Database, hashes: Iterable[str]) -> None:
    now = time.time_ns()
    for sha256 in hashes:
        store.run(_UPSERT, bytes.fromhex(sha256), now, schema.seal([sha256, now]))


def last(store: Database, sha256: str) -> int:
    """In nanoseconds since 1970, or 0."""
    select = "SELECT verified_ns, seal FROM checks WHERE sha256 = ?"
    with suppress(IntegrityMismatch):
        for at, seal in store.rows(select, bytes.fromhex(sha256)) if store.version > 1 else ():
            return at if isinstance(at, int) and seal == schema.seal([sha256, at]) else 0
    return 0


def dated(store: Database, entries: Iterable[Entry]) -> list[Entry]:
    with store.reading():
        return [replace(e, verified=max(e.added, iso_time(last(store, e.sha256)))) for e in entries]


def longest_unchecked(
    store: Database, entries: list[Entry], percent: float, fault: Callable[[str], str | None]
) -> list[Entry]:
    """The entries of the files that make up that share of the bytes, or just over it.

    A damaged file stays due, so it takes none of the share, or the rest would never have a turn.
    """
    sizes = {entry.sha256: entry.length for entry in entries}
    times = {e.sha256: e.verified or "" for e in sorted(dated(store, entries), key=_verified)}
    with store.reading():
        due = sorted(sizes, key=lambda sha256: (times[sha256], last(store, sha256)))
    chosen, left = set(), sum(sizes.values()) * percent / 100
    for sha256 in due:
        if left > 0 or not sizes[sha256]:
            chosen.add(sha256)
            left -= 0 if fault(sha256) else sizes[sha256]
    return [entry for entry in entries if entry.sha256 in chosen]


def _verified(entry: Entry) -> str:
    return entry.verified or ""
