"""Damage to the database itself, which no statement can repair: its first page and its trees."""

import hashlib
import os
import shutil
import sqlite3
from contextlib import closing, suppress

from docx2md.archive import catalogue, contents, events, privacy, schema, tally
from docx2md.archive.database import Database, Row, scratch_beside, translated
from docx2md.cover.descriptor import PackedCover
from docx2md.errors import IntegrityMismatch, InvalidContainer

# Of the header: the change counter, the schema's counter, and the last writer's version.
_FREE_TO_DIFFER = (slice(24, 28), slice(40, 44), slice(92, 100))
_PAGE_COUNT = slice(28, 32)
# A first page that is further from ours than this is taken for another program's, unless it has
# lost a sector and the store's README follows.
_MOST_BAD_BITS = 8
_SECTOR, _FIRST_PAGES = 512, 32


def has_repairable_first_page(path: str) -> bool:
    with suppress(OSError):
        return os.path.isfile(path) and _true_first_page(path) is not None
    return False


def _true_first_page(path: str) -> bytes | None:
    """What the first page should be, if it is a damaged one of ours.

    It holds the schema and little else, so it is the same in every store of a version.
    That matters because one bad bit in it makes SQLite refuse the whole file.
    """
    with open(path, "rb") as file:
        page, following = file.read(schema.PAGE_SIZE), file.read(_FIRST_PAGES * schema.PAGE_SIZE)
    found = (_as_version(path, page, following, version) for version in schema.STEPS)
    return next(filter(None, found), None)


def _as_version(path: str, page: bytes, following: bytes, version: int) -> bytes | None:
    true = bytearray(schema.first_page(version))
    true[_PAGE_COUNT] = (os.path.getsize(path) // schema.PAGE_SIZE % (1 << 32)).to_bytes(4)
    sectors = (slice(at, at + _SECTOR) for at in range(0, schema.PAGE_SIZE, _SECTOR))
    is_wiped = any(len(set(page[each])) == 1 and any(true[each]) for each in sectors)
    if (
        is_wiped or page[:16] != true[:16]
    ) and f"{schema.MARK}, format version {version}:".encode() in following:
        return bytes(true)
    for field in _FREE_TO_DIFFER:
        true[field] = page[field].ljust(field.stop - field.start)
    distance = (int.from_bytes(page) ^ int.from_bytes(true)).bit_count()
    return bytes(true) if 0 < distance <= _MOST_BAD_BITS else None


def repair_first_page(path: str) -> bool:
    """True if that made the store valid, or let it open at all. It is tried on a copy first."""
    if not (page := _true_first_page(path)):
        return False
    with scratch_beside(path, [path]) as trial:
        shutil.copyfile(path, trial)
        _overwrite(trial, page)
        if not (is_valid(trial) or (not opens(path) and _has_sealed_rows(trial))):
            return False
    _overwrite(path, page)
    return True


def opens(path: str) -> bool:
    with suppress(InvalidContainer, IntegrityMismatch), Database(path):
        return True
    return False


def _has_sealed_rows(path: str) -> bool:
    with suppress(InvalidContainer, IntegrityMismatch), Database(path) as store:
        return bool(catalogue.read(store).entries or events.read(store).events)
    return False


def is_valid(path: str) -> bool:
    with suppress(InvalidContainer, IntegrityMismatch), Database(path) as store:
        return store.is_valid()
    return False


def rebuild(store: Database) -> str:
    """Replace the store's pages with a new database of every row that can still be read.

    Returns the name of a copy of the old pages, where a specialist might yet find more. The file
    stays the same file throughout, so other processes only wait, and a crash is rolled back.
    """
    aside = f"{os.path.realpath(store.path)}.damaged-{os.urandom(4).hex()}"
    store.run("PRAGMA locking_mode = EXCLUSIVE")
    store.run("BEGIN EXCLUSIVE")
    store.run("ROLLBACK")
    with translated(store.path), scratch_beside(store.path, [store.path]) as scratch:
        schema.initialise(scratch)
        with Database(scratch) as fresh:
            with fresh.writing():
                _copy_rows(store, fresh)
            privacy.reserve(aside, [store.path])
            with closing(sqlite3.connect(aside)) as copy:
                store.connection.backup(copy)
            fresh.connection.backup(store.connection)
    return aside


def _copy_rows(store: Database, fresh: Database) -> None:
    fresh.run("DELETE FROM readme")
    for table in schema.TABLES:
        width = len(schema.columns(table))  # A row of an earlier format is shorter.
        for row in filter(None, store.scan(table)):
            with suppress(IntegrityMismatch):  # A second row with the same key.
                fresh.insert(table, *_keyed(table, row[1:]), *[None] * (width + 1 - len(row)))
    if store.version < schema.VERSION:
        fresh.run("DELETE FROM readme")
        for row in schema.readme_rows():
            fresh.insert("readme", *row)
    fresh.run("DELETE FROM sqlite_sequence")
    for count in store.scan("sqlite_sequence"):
        # With that count lost, an empty log must not pass for a whole one.
        fresh.insert("sqlite_sequence", *(count[1:] if count else ("events", tally.UNKNOWN)))
    doubt_the_tally(store, fresh)


def doubt_the_tally(store: Database, repaired: Database) -> None:
    """Once it is repaired, a catalogue looks whole. If nothing vouches for that, leave word."""
    if tally.read(store) is None and not catalogue.read(store).is_complete:
        tally.write(repaired, tally.UNKNOWN)


def _keyed(table: str, row: Row) -> Row:
    """A row under the key that its content gives, since the damage may be in the key."""
    if table in ("pieces", "spares") and (data := contents.decode(*row[-2:])):
        return hashlib.sha256(data).digest(), *row[1:]
    if table == "covers" and isinstance(row[1], bytes):
        with suppress(IntegrityMismatch):
            return bytes.fromhex(PackedCover(row[1]).sha256), row[1]
    return row


def _overwrite(path: str, page: bytes) -> None:
    with open(path, "r+b") as file:
        file.write(page)
        file.flush()
        os.fsync(file.fileno())
