"""The search index: a second, disposable database, which each search brings up to date.

Keeping a file never waits for its text to be read, and nothing here is the only copy of anything.
Rows are sealed and the word lists have a checksum, so a damaged index is made again, not believed.
"""

import os
import sqlite3
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from docx2md.archive import contents, privacy, schema
from docx2md.archive.database import (
    SQLITE_FAILURES,
    Database,
    Row,
    connect,
    is_writable,
    result_code,
)
from docx2md.archive.notices import say
from docx2md.archive.search import texts, words
from docx2md.archive.search.texts import Block, Shortfall
from docx2md.errors import Io, io_error
from docx2md.profile import VERSION as PROFILE_VERSION
from docx2md.terminal import one_line
from docx2md.version import VERSION

_SUFFIX = ".index"
_APPLICATION_ID = int.from_bytes(b"DXMI")
# Another release may read documents or fold words differently, so it starts afresh.
_MAKER = (
    zlib.crc32(f"cited {VERSION} {PROFILE_VERSION} {unicodedata.unidata_version}".encode()) >> 1
)
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {_MAKER}",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, sha256 TEXT, blocks INTEGER, error TEXT, "
    "message TEXT, seal BLOB)",
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, file INTEGER, place TEXT, story TEXT, "
    "block TEXT, text TEXT, path TEXT, seal BLOB)",
    "CREATE TABLE checksum (crc INTEGER)",
    "CREATE UNIQUE INDEX files_sha256 ON files (sha256)",
    "CREATE INDEX blocks_file ON blocks (file)",
    f"""CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize="{words.TOKENIZER}")""",
)
_MATCHING = (
    "SELECT blocks.* FROM words LEFT JOIN blocks ON blocks.id = words.rowid "
    "WHERE words MATCH ? ORDER BY rank"
)
_ANY_TABLE = "SELECT 1 FROM sqlite_master"
_BATCH = 100
_WAITS = (3_000, 30_000)  # Milliseconds before the wait is announced, and after.


class _File(NamedTuple):
    id: int
    sha256: str
    blocks: int
    error: str | None
    message: str | None


class Found(NamedTuple):
    blocks: list[Block]
    shortfalls: dict[str, Shortfall]
    """By SHA-256."""


def find(store: Database, terms: list[str], wanted: Callable[[Block], bool], keep: bool) -> Found:
    """Of the blocks that have all the words of `terms`, best first, those that are `wanted`."""

    def ask(opener: Callable[[], sqlite3.Connection], wait: int = _WAITS[0]) -> Found:
        with closing(opener()) as index:
            _prepare(index, wait)
            passing = _update(index, store, lambda b: wanted(b) and words.has_all(b.text, terms))
            blocks, shortfalls = _ask(index, words.expression(terms), wanted)
            return Found(blocks + passing.blocks, shortfalls | passing.shortfalls)

    path, *strays = _names(store)
    for stray in strays if keep else ():
        with suppress(OSError):
            _delete(stray)
    if not keep or _is_anothers(path) or not is_writable(path):
        attempts = [partial(_private, path)]
    else:
        attempts = [partial(_kept, path, store.path), partial(_afresh, path, store.path)]
    for attempt in attempts:
        try:
            return ask(attempt)
        except (*SQLITE_FAILURES, OSError) as failure:
            if result_code(failure) == sqlite3.SQLITE_BUSY:
                say(path, "waiting for a lock: another search is using it")
                with suppress(*SQLITE_FAILURES):
                    return ask(attempts[0], _WAITS[1])
                break
    try:  # Whatever is wrong with that file, an index of our own gives the same answer.
        return ask(partial(_private, None))
    except SQLITE_FAILURES as failure:
        said = str(failure) or "there is not enough memory"
        raise Io(f"cannot build a search index: {said}", store.path) from failure


def forget_removed(store: Database) -> None:
    """Take the text of removed documents out of the index, if there is one."""
    path, *strays = _names(store)
    try:
        if os.path.isfile(path) and not _is_anothers(path):
            try:
                with closing(connect(path, "mode=rw")) as index:
                    _prepare(index, _WAITS[0])
                    _prune(index, _files(index).keys() - contents.hashes(store))
                    _sum_up(index)
            except SQLITE_FAILURES:
                strays.append(path)
        for stray in strays:
            _delete(stray)
    except OSError as error:
        raise io_error("delete the removed text", error, error.filename) from error


def _names(store: Database) -> list[str]:
    """The index lies beside the store's real name. The first release put it beside a link."""
    names = [os.path.realpath(store.path), *([store.path] if os.path.islink(store.path) else [])]
    return [name + _SUFFIX for name in names]


def _delete(path: str) -> None:
    for name in () if _is_anothers(path) else (f"{path}-journal", path):
        with suppress(FileNotFoundError):
            os.unlink(name)


def _kept(path: str, store: str) -> sqlite3.Connection:
    privacy.reserve(path, [store])
    return connect(path, "mode=rw")


def _afresh(path: str, store: str) -> sqlite3.Connection:
    _delete(path)
    return _kept(path, store)


def _is_anothers(path: str) -> bool:
    """Whether a database that is no index has this name. That is never ours to delete."""
    if os.path.exists(path) and not os.path.isfile(path):
        return True
    with suppress(*SQLITE_FAILURES), closing(connect(path, "mode=ro&immutable=1")) as other:
        (owner,) = other.execute("PRAGMA application_id").fetchone()
        return owner != _APPLICATION_ID and bool(other.execute(_ANY_TABLE).fetchall())
    return False


def _private(seed: str | None) -> sqlite3.Connection:
    """An index that vanishes when it is closed. It starts from `seed`, if that can be read."""
    index = sqlite3.connect("", isolation_level=None)
    if seed and os.path.isfile(seed):
        with suppress(*SQLITE_FAILURES), closing(connect(seed, "mode=ro")) as kept:
            kept.backup(index)
    return index


def _prepare(index: sqlite3.Connection, wait: int) -> None:
    index.execute(f"PRAGMA busy_timeout = {wait}")
    index.execute("PRAGMA secure_delete = ON")
    if not index.execute(_ANY_TABLE).fetchall():
        with _transaction(index):
            for statement in () if index.execute(_ANY_TABLE).fetchall() else _SCHEMA:
                index.execute(statement)
    has_code = index.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')")
    if has_code.fetchall() or index.execute("PRAGMA user_version").fetchall() != [(_MAKER,)]:
        raise sqlite3.DatabaseError("the index was made by another program or release")
    with _transaction(index, "DEFERRED"):
        _require(all(crc == _crc(index) for (crc,) in index.execute("SELECT crc FROM checksum")))


def _crc(index: sqlite3.Connection) -> int:
    crc = 0
    for row in index.execute("SELECT id, block FROM words_data"):
        crc = zlib.crc32(row[1] if isinstance(row[1], bytes) else b"", crc ^ row[0] % (1 << 32))
    return zlib.crc32(repr(index.execute("SELECT * FROM words_idx").fetchall()).encode(), crc)


def _sum_up(index: sqlite3.Connection) -> None:
    """Each change drops the checksum, and the last of a run is followed by a new one."""
    if not index.execute("SELECT 1 FROM checksum").fetchall():
        with _transaction(index):
            index.execute("DELETE FROM checksum")
            index.execute("INSERT INTO checksum VALUES (?)", [_crc(index)])


def _require(is_valid: bool) -> None:
    if not is_valid:
        raise sqlite3.DatabaseError("the index is damaged")


def _unsealed(row: Row) -> Row:
    _require(row[-1] == schema.seal(row[:-1]))
    return row[:-1]


def _insert(index: sqlite3.Connection, table: str, *values: object) -> int:
    (id,) = index.execute(f"SELECT coalesce(max(id), 0) + 1 FROM {table}").fetchone()
    row = [id, *values, schema.seal([id, *values])]
    index.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return int(id)


def _files(index: sqlite3.Connection) -> dict[str, _File]:
    return {row[1]: _File(*_unsealed(row)) for row in index.execute("SELECT * FROM files")}


def _ask(index: sqlite3.Connection, expression: str, wanted: Callable[[Block], bool]) -> Found:
    with _transaction(index, "DEFERRED"):
        files = {file.id: file for file in _files(index).values()}
        (count,) = index.execute("SELECT count(*) FROM blocks").fetchone()
        _require(count == sum(file.blocks for file in files.values()))
        query = (_MATCHING, [expression]) if expression else ("SELECT * FROM blocks", [])
        blocks: list[Block] = []
        for _, file, *rest in map(_unsealed, index.execute(*query)):
            _require(file in files)
            blocks += filter(wanted, [Block(files[file].sha256, *rest)])
    short = (file for file in files.values() if file.message)
    return Found(blocks, {f.sha256: Shortfall(f.error or "", f.message or "") for f in short})


def _update(index: sqlite3.Connection, store: Database, wanted: Callable[[Block], bool]) -> Found:
    """Gives what is `wanted` of the files that failed in a way that may pass, and are not kept."""
    indexed = _files(index).keys()  # First: what another search adds must not look removed.
    stored = contents.hashes(store)
    _prune(index, indexed - stored)
    missing, passing = sorted(stored - indexed), Found([], {})
    for start in range(0, len(missing), _BATCH):
        with _transaction(index):
            for sha256 in missing[start : start + _BATCH]:
                if index.execute("SELECT 1 FROM files WHERE sha256 = ?", [sha256]).fetchall():
                    continue
                text = texts.read(store, sha256)
                if text.is_lasting:
                    _add(index, sha256, text)
                elif text.shortfall:
                    passing.blocks.extend(filter(wanted, text.blocks))
                    passing.shortfalls[sha256] = text.shortfall
    _sum_up(index)
    return passing


def _add(index: sqlite3.Connection, sha256: str, text: texts.Text) -> None:
    index.execute("DELETE FROM checksum")
    error, message = text.shortfall or (None, None)
    file = _insert(index, "files", sha256, len(text.blocks), error, message and one_line(message))
    for block in text.blocks:
        id = _insert(index, "blocks", file, block.where, *map(one_line, block[2:4]), *block[4:])
        index.execute(
            "INSERT INTO words (rowid, text) VALUES (?, ?)", [id, words.tokens(block.text)]
        )


def _prune(index: sqlite3.Connection, hashes: set[str]) -> None:
    if not hashes:
        return
    with _transaction(index):
        index.execute("DELETE FROM checksum")
        files = _files(index)
        for file in (files[sha256] for sha256 in hashes & files.keys()):
            rows = index.execute("SELECT * FROM blocks WHERE file = ?", [file.id]).fetchall()
            _require(len(rows) == file.blocks)
            for id, *_, text, _ in map(_unsealed, rows):
                index.execute(
                    "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)",
                    [id, words.tokens(text)],
                )
            index.execute("DELETE FROM blocks WHERE file = ?", [file.id])
            index.execute("DELETE FROM files WHERE id = ?", [file.id])
        # Until its segments are merged, FTS5 only marks a word as deleted.
        index.execute("INSERT INTO words (words) VALUES ('optimize')")


@contextmanager
def _transaction(index: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    index.execute(f"BEGIN {mode}")
    with index:
        yield
