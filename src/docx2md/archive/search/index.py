"""The search index: a second, disposable database, which each search brings up to date.

Keeping a file never waits for its text to be read, and nothing here is the only copy of anything.
"""

import os
import sqlite3
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from docx2md.archive import catalogue, contents
from docx2md.archive.database import SQLITE_FAILURES, Database, connect, is_writable, result_code
from docx2md.archive.search import words
from docx2md.document import Document
from docx2md.errors import Error, Io, io_error
from docx2md.profile import Profile
from docx2md.version import VERSION

SUFFIX = ".index"

_APPLICATION_ID = int.from_bytes(b"DXMI")
# Another release may read documents or fold words differently, so it starts afresh.
_MAKER = zlib.crc32(f"{VERSION} {unicodedata.unidata_version}".encode()) >> 1
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {_MAKER}",
    "CREATE TABLE files (id INTEGER PRIMARY KEY, sha256 TEXT UNIQUE)",
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, file INTEGER, story TEXT, block TEXT, text TEXT)",
    "CREATE INDEX blocks_file ON blocks (file)",
    f"""CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize="{words.TOKENIZER}")""",
)
_BLOCKS = "SELECT sha256, story, block, blocks.text FROM blocks JOIN files ON files.id = file"
_MATCHING = f"{_BLOCKS} JOIN words ON words.rowid = blocks.id WHERE words MATCH ? ORDER BY rank"
_ANY_TABLE = "SELECT 1 FROM sqlite_master"
_BATCH = 100
_WAIT_MILLISECONDS = 30_000
# With deletions shown too, a replaced word would run into its replacement, and neither be found.
_PROFILE = Profile("full", tracked="final")


class Block(NamedTuple):
    sha256: str
    story: str
    id: str
    text: str


def find(store: Database, expression: str | None, wanted: Callable[[str], bool]) -> list[Block]:
    """Of the blocks that match an FTS5 `expression`, or of all, those whose text is `wanted`."""

    def ask(index: sqlite3.Connection) -> list[Block]:
        with closing(index):
            _update(index, store)
            rows = index.execute(_MATCHING, [expression]) if expression else index.execute(_BLOCKS)
            return [block for block in map(_block, rows) if wanted(block.text)]

    path = store.path + SUFFIX
    if _is_anothers(path) or not is_writable(path):
        attempts = [partial(_private, path)]
    else:
        attempts = [partial(connect, path, "mode=rwc"), partial(_afresh, path)]
    for attempt in attempts:
        try:
            return ask(attempt())
        except (*SQLITE_FAILURES, OSError) as failure:
            if result_code(failure) == sqlite3.SQLITE_BUSY:
                break
    try:  # Whatever is wrong with that file, an index of our own gives the same answer.
        return ask(_private(None))
    except SQLITE_FAILURES as failure:
        raise Io(f"cannot build a search index: {failure}", store.path) from failure


def forget_removed(store: Database) -> None:
    """Take the text of removed documents out of the index, if there is one."""
    path = store.path + SUFFIX
    if os.path.isfile(path) and not _is_anothers(path):
        try:
            with closing(connect(path, "mode=rw")) as index:
                _prune(index, _indexed(index) - contents.hashes(store))
        except SQLITE_FAILURES:
            try:
                os.unlink(path)
            except OSError as error:
                raise io_error("delete the removed text", error, path) from error


def _is_anothers(path: str) -> bool:
    """Whether a database that is no index has this name. That is never ours to delete."""
    if os.path.exists(path) and not os.path.isfile(path):
        return True
    with suppress(*SQLITE_FAILURES), closing(connect(path, "mode=ro&immutable=1")) as other:
        (owner,) = other.execute("PRAGMA application_id").fetchone()
        return owner != _APPLICATION_ID and bool(other.execute(_ANY_TABLE).fetchall())
    return False


def _afresh(path: str) -> sqlite3.Connection:
    for name in (f"{path}-journal", path):
        with suppress(FileNotFoundError):
            os.unlink(name)
    return connect(path, "mode=rwc")


def _private(seed: str | None) -> sqlite3.Connection:
    """An index that vanishes when it is closed. It starts from `seed`, if that can be read."""
    index = sqlite3.connect("", isolation_level=None)
    if seed and os.path.isfile(seed):
        with suppress(*SQLITE_FAILURES), closing(connect(seed, "mode=ro")) as kept:
            kept.backup(index)
    return index


def _indexed(index: sqlite3.Connection) -> set[str]:
    """Make `index` ready for use, and return the SHA-256 of each file in it."""
    index.execute(f"PRAGMA busy_timeout = {_WAIT_MILLISECONDS}")
    index.execute("PRAGMA secure_delete = ON")
    if not index.execute(_ANY_TABLE).fetchall():
        with _transaction(index):
            for statement in () if index.execute(_ANY_TABLE).fetchall() else _SCHEMA:
                index.execute(statement)
    has_code = index.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')")
    if has_code.fetchall() or index.execute("PRAGMA user_version").fetchall() != [(_MAKER,)]:
        raise sqlite3.DatabaseError("the index was made by another program or release")
    hashes = {sha256 for (sha256,) in index.execute("SELECT sha256 FROM files")}
    if not all(map(catalogue.is_sha256, hashes)):
        raise sqlite3.DatabaseError("the index is damaged")
    return hashes


def _update(index: sqlite3.Connection, store: Database) -> None:
    indexed = _indexed(index)  # First: what another search indexes meanwhile must not look removed.
    stored = contents.hashes(store)
    _prune(index, indexed - stored)
    missing = sorted(stored - indexed)
    for start in range(0, len(missing), _BATCH):
        with _transaction(index):
            for sha256 in missing[start : start + _BATCH]:
                if not index.execute("SELECT 1 FROM files WHERE sha256 = ?", [sha256]).fetchall():
                    _add(index, store, sha256)


def _add(index: sqlite3.Connection, store: Database, sha256: str) -> None:
    blocks = _read(store, sha256)
    if blocks is None:
        return
    file = index.execute("INSERT INTO files (sha256) VALUES (?)", [sha256]).lastrowid
    for block in blocks:
        row = index.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?)", [file, *block[1:]])
        index.execute(
            "INSERT INTO words (rowid, text) VALUES (?, ?)",
            [row.lastrowid, words.tokens(block.text)],
        )


def _read(store: Database, sha256: str) -> list[Block] | None:
    """A file's paragraphs; none if it is no document. None if it is worth trying again later."""
    for story in ("all", "main"):  # A broken header should not hide the body.
        try:
            with Document(contents.Stored([store], sha256), profile=_PROFILE) as document:
                items = document.observe("text", story=story).items
            return [Block(sha256, i.story, i.block, i.text) for i in items if i.text.strip()]
        except Io:
            raise
        except Error:
            if contents.fault(store, sha256):
                return None
    return []


def _prune(index: sqlite3.Connection, hashes: set[str]) -> None:
    if not hashes:
        return
    with _transaction(index):
        for sha256 in hashes:
            own = "FROM blocks WHERE file = (SELECT id FROM files WHERE sha256 = ?)"
            for id, text in index.execute(f"SELECT id, text {own}", [sha256]).fetchall():
                index.execute(
                    "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)",
                    [id, words.tokens(str(text))],
                )
            index.execute(f"DELETE {own}", [sha256])
            index.execute("DELETE FROM files WHERE sha256 = ?", [sha256])
        # Until its segments are merged, FTS5 only marks a word as deleted.
        index.execute("INSERT INTO words (words) VALUES ('optimize')")


def _block(row: tuple[str, str, str, str]) -> Block:
    if not all(isinstance(value, str) for value in row):
        raise sqlite3.DatabaseError("the index is damaged")
    return Block(*row)


@contextmanager
def _transaction(index: sqlite3.Connection) -> Iterator[None]:
    index.execute("BEGIN IMMEDIATE")
    with index:
        yield
