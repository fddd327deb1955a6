"""Which path holds which file. Each entry is sealed, and written to two tables.

An entry is true if either copy is valid. With one copy, a damaged latest version would vanish and
the one before it would be restored in its place.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docx2md.archive import schema, tally
from docx2md.archive.database import Database, Row
from docx2md.archive.results import Damage, Entry, is_sha256
from docx2md.errors import IntegrityMismatch

_TYPES = (str, int, str, int, int, str, str)
_KEY = "path = CAST(? AS TEXT) AND version = ? AND sha256 = ? AND added = ?"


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
        found = agreed_versions(store, path)
        return [e for e in read(store).entries if e.path == path] if found is None else found


def agreed_versions(store: Database, path: str) -> list[Entry] | None:
    """As `versions`, by the indexes alone. None unless both copies are valid and say the same."""
    first, second = (
        _select(store, f"{table} WHERE path = CAST(? AS TEXT)", schema.to_bytes(path))
        for table in schema.CATALOGUES
    )
    is_agreed = first == second and all(entry and entry.path == path for entry in first)
    return in_order(filter(None, first)) if is_agreed else None


def latest_under(store: Database, folder: str) -> Iterator[Entry]:
    """The last version of each path that starts so, a few at a time."""
    start, end = schema.to_bytes(folder), schema.to_bytes(folder[:-1] + "0") if folder else b"\xff"
    select = (
        "SELECT DISTINCT path FROM documents WHERE path > CAST(? AS TEXT) AND "
        "path < CAST(? AS TEXT) ORDER BY path LIMIT 500"
    )
    while paths := [path for (path,) in store.rows(select, start, end) if isinstance(path, str)]:
        with store.reading():
            found = [entry for path in paths for entry in (agreed_versions(store, path) or ())[-1:]]
        yield from found
        if start >= (start := schema.to_bytes(paths[-1])):  # A damaged index can lead backwards.
            return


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
    insert(store, entry)


def insert(store: Database, entry: Entry) -> None:
    """As `record`, for a caller that keeps the tally itself."""
    row = _row(entry)
    for table in schema.CATALOGUES:
        store.insert(table, *row)


def erase(store: Database, entry: Entry) -> None:
    tally.change(store, -1, [entry])
    for table in schema.CATALOGUES:
        store.run(f"DELETE FROM {table} WHERE {_KEY}", *_key(entry))


def amend(store: Database, old: Entry, new: Entry) -> None:
    """Change what can change of an entry. A copy that is damaged stays so."""
    for table in schema.CATALOGUES:
        update = f"UPDATE {table} SET seal = ?, mode = ?, touched_ns = ? WHERE {_KEY} AND seal = ?"
        store.run(update, *_row(new)[len(_TYPES) :], *_key(old), _row(old)[len(_TYPES)])


def _key(entry: Entry) -> tuple[object, ...]:
    return schema.to_bytes(entry.path), entry.version, entry.sha256, entry.added


def rewrite(store: Database, entries: list[Entry]) -> None:
    """Make both copies hold `entries`, and nothing else."""
    store.require_valid()
    for table in schema.CATALOGUES:
        store.run(f"DELETE FROM {table}")
    for entry in entries:
        insert(store, entry)


def _select(store: Database, clause: str, *parameters: object) -> list[Entry | None]:
    with suppress(IntegrityMismatch):
        return [_entry(row) for row in store.rows(f"SELECT * FROM {clause}", *parameters)]
    return [None]


def _entry(row: Row) -> Entry | None:
    values = schema.unsealed(row, len(_TYPES), 2)
    if values is None or tuple(map(type, values[:-2])) != _TYPES:
        return None
    entry = Entry(*values)
    is_valid = is_sha256(entry.sha256) and abs(entry.version) < 1 << 62
    return entry if is_valid and all(isinstance(v, int | None) for v in values[-2:]) else None


def _row(entry: Entry) -> tuple[object, ...]:
    first = entry.path, entry.version, entry.sha256, entry.length, entry.modified_ns
    return schema.sealed([*first, entry.added, entry.origin], [entry.mode, entry.touched_ns])


def in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(set(entries), key=lambda entry: (entry.path, entry.version, entry.added))
