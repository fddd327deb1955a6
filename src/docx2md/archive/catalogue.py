"""Which path holds which file. Each entry is sealed, and written to two tables.

An entry is true if either copy is sound. With one copy, a damaged latest version would vanish and
the one before it would be restored in its place.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docx2md.archive import schema, tally
from docx2md.archive.database import Database, Row
from docx2md.archive.results import Damage, Entry
from docx2md.errors import IntegrityMismatch

_COLUMNS = schema.columns("documents")[:-1]  # All but the seal.
_TYPES = (str, int, str, int, int, str, str, bytes)
_SHA256 = re.compile("[0-9a-f]{64}")


class Catalogue(NamedTuple):
    entries: list[Entry]
    """By path, then oldest first."""
    faults: list[Damage]
    is_complete: bool
    """Whether one of the copies is free of damage."""


def read(store: Database) -> Catalogue:
    with store.reading():
        copies = [
            [_entry(row[1:]) if row else None for row in store.scan(table)]
            for table in schema.CATALOGUES
        ]
    first, second = ({entry for entry in copy if entry} for copy in copies)
    faults = [
        Damage("one of its two catalogue entries is damaged or lost", entry.path)
        for entry in in_order(first ^ second)
    ]
    if not faults and not all(map(all, copies)):
        faults.append(Damage("the catalogue has rows that cannot be read"))
    entries = in_order(first | second)
    is_complete = any(all(copy) and len(set(copy)) == len(entries) for copy in copies)
    return Catalogue(entries, faults, is_complete and not store.cut_short)


def versions(store: Database, path: str) -> list[Entry]:
    """The entries of one path, oldest first."""
    with store.reading():
        first, second = (
            _select(store, f"{table} WHERE path = CAST(? AS TEXT)", schema.to_bytes(path))
            for table in schema.CATALOGUES
        )
        entries = first if first == second and all(first) else read(store).entries
    return in_order(entry for entry in entries if entry and entry.path == path)


def holding(store: Database, prefix: str) -> list[Entry]:
    """The entries whose SHA-256 starts with `prefix`."""
    found = _select(store, "documents WHERE sha256 >= ? AND sha256 < ?", prefix, f"{prefix}g")
    # Only one copy has this index, so any doubt is settled by reading both whole.
    entries = found if found and all(found) else read(store).entries
    return in_order(entry for entry in entries if entry and entry.sha256.startswith(prefix))


def has_folder(store: Database, name: str) -> bool:
    under = "documents WHERE path >= CAST(? AS TEXT) AND path < CAST(? AS TEXT) LIMIT 1"
    return any(_select(store, under, *(schema.to_bytes(name + end) for end in "/0")))


def latest(entries: Iterable[Entry]) -> list[Entry]:
    """The last version of each path, of entries that are in order."""
    return list({entry.path: entry for entry in entries}.values())


def set_aside(entry: Entry, history: Iterable[Entry]) -> Entry:
    """`entry` with a number that hides none of its path's `history`."""
    return replace(entry, version=min([1, *(other.version for other in history)]) - 1)


def record(store: Database, entry: Entry) -> None:
    tally.change(store, 1, [entry])
    _insert(store, entry)


def _insert(store: Database, entry: Entry) -> None:
    values = _values(entry)
    for table in schema.CATALOGUES:
        store.insert(table, *values, schema.seal(values))


def erase(store: Database, entry: Entry) -> None:
    tally.change(store, -1, [entry])
    key = schema.to_bytes(entry.path), schema.seal(_values(entry))
    for table in schema.CATALOGUES:
        store.run(f"DELETE FROM {table} WHERE path = CAST(? AS TEXT) AND seal = ?", *key)


def rewrite(store: Database, entries: list[Entry]) -> None:
    """Make both copies hold `entries`, and nothing else."""
    store.require_sound()
    for table in schema.CATALOGUES:
        store.run(f"DELETE FROM {table}")
    for entry in entries:
        _insert(store, entry)


def is_sha256(value: object) -> bool:
    return isinstance(value, str) and bool(_SHA256.fullmatch(value))


def _select(store: Database, clause: str, *parameters: object) -> list[Entry | None]:
    with suppress(IntegrityMismatch):
        return [_entry(row) for row in store.rows(f"SELECT * FROM {clause}", *parameters)]
    return [None]


def _entry(row: Row) -> Entry | None:
    is_sound = tuple(map(type, row)) == _TYPES and row[-1] == schema.seal(row[:-1])
    entry = Entry(**dict(zip(_COLUMNS, row, strict=False))) if is_sound else None
    return entry if entry and is_sha256(entry.sha256) and abs(entry.version) < 1 << 62 else None


def _values(entry: Entry) -> list[object]:
    return [getattr(entry, column) for column in _COLUMNS]


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(set(entries), key=lambda entry: (entry.path, entry.version, entry.added))
