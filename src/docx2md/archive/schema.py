"""What an empty store holds, and how its text and rows are encoded. This is format version 1."""

import hashlib
import os
import sqlite3
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"DXMD")
VERSION = 1
PAGE_SIZE = 4096
BLANK = "blank"
"""The tally of a store that was an empty file, until something is added to it."""

CATALOGUES = ("documents", "documents_copy")
_CATALOGUE = (
    "(path TEXT, version INTEGER, sha256 TEXT, length INTEGER, modified_ns INTEGER, "
    "added TEXT, origin TEXT, seal BLOB)"
)
TABLES = {
    "readme": "(name TEXT, text TEXT, seal BLOB)",
    "documents": _CATALOGUE,
    "documents_copy": _CATALOGUE,
    "covers": "(sha256 BLOB, cover BLOB)",
    "pieces": "(sha256 BLOB, users INTEGER, deflated INTEGER, data BLOB)",
    "spares": "(sha256 BLOB, deflated INTEGER, data BLOB)",
    "events": "(id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT, kind TEXT, outcome TEXT, "
    "path TEXT, sha256 TEXT, detail TEXT, agent TEXT, seal BLOB)",
}
STATEMENTS = (
    *(f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()),
    *(f"CREATE INDEX {name}_path ON {name} (path)" for name in CATALOGUES),
    "CREATE INDEX documents_sha256 ON documents (sha256)",
    *(
        f"CREATE UNIQUE INDEX {name}_sha256 ON {name} (sha256)"
        for name in ("covers", "pieces", "spares")
    ),
)

MARK = "This is a docx2md archive"
_README = f"""\
{MARK}, format version 1: files kept byte for byte in an SQLite database.
To get them all back with nothing but Python 3:

    sqlite3 STORE "SELECT text FROM readme WHERE name = 'restore.py'" > restore.py
    python3 restore.py STORE FOLDER

A row of `documents` names a file by its SHA-256; `documents_copy` repeats those rows. The file's
row in `covers` is a 32-byte SHA-256 of the rest, then a zlib stream. That inflates to the file's
SHA-256 (32 bytes) and length (8), then entries: kind (1), is-a-piece (1), size (4), and either that
many bytes of the file or the SHA-256 of a row of `pieces` that holds them, as a zlib stream if
`deflated`. Numbers are little-endian. The file is the entries' bytes in order. `spares` repeats
the pieces that many files share, and `events` is the log.
"""


def columns(table: str) -> list[str]:
    return [column.split()[0] for column in TABLES[table].strip("()").split(",")]


def readme_rows() -> list[tuple[str, str, bytes]]:
    script = Path(__file__).with_name("standalone.py").read_text("utf-8")
    texts = {"README": _README, "restore.py": script}
    return [(name, text, seal((name, text))) for name, text in texts.items()]


def initialise(path: str, *, was_blank: bool = False) -> None:
    """Make the missing or empty file `path` a store, unless another process does so first."""
    with closing(sqlite3.connect(os.path.abspath(path), isolation_level=None, timeout=60)) as new:
        _populate(new, was_blank)


def first_page() -> bytes:
    """The header and schema of a store that nothing has happened to."""
    with tempfile.TemporaryDirectory() as folder:
        initialise(path := os.path.join(folder, "store"))
        return Path(path).read_bytes()[:PAGE_SIZE]


def _populate(connection: sqlite3.Connection, was_blank: bool) -> None:
    connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA auto_vacuum = FULL")  # So that removal shrinks the file.
    connection.execute("BEGIN IMMEDIATE")
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {VERSION}")
        for statement in STATEMENTS:
            connection.execute(statement)
        connection.executemany("INSERT INTO readme VALUES (?, ?, ?)", readme_rows())
        tally = [("documents", BLANK if was_blank else 0), ("documents_sum", 0)]
        connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", tally)
    connection.execute("COMMIT")


def to_bytes(text: str) -> bytes:
    """Text is UTF-8, except that a name which was not keeps its own bytes."""
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def seal(values: Iterable[object]) -> bytes:
    """A row's checksum. SQLite has none: it reads a changed letter as readily as a true one."""
    fields = (b"" if value is None else to_bytes(str(value)) for value in values)
    return hashlib.sha256(b"\0".join(fields)).digest()[:8]
