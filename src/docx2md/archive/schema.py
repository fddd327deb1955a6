"""What an empty store holds, and how its text and rows are encoded.

A new store is made by the statements of every version in turn, as an old one was. So all stores of
one version have the same first page, which lets `repair` write it afresh. A version only appends
columns, and a seal leaves out those that are NULL, so older rows stay valid as they are.
"""

import hashlib
import os
import sqlite3
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

APPLICATION_ID = int.from_bytes(b"DXMD")
VERSION = 2
PAGE_SIZE = 4096
BLANK = "blank"
"""The tally of a store that was an empty file, until something is added to it."""

CATALOGUES = ("documents", "documents_copy")
_CATALOGUE = (
    "(path TEXT, version INTEGER, sha256 TEXT, length INTEGER, modified_ns INTEGER, "
    "added TEXT, origin TEXT, seal BLOB)"
)
_FIRST_TABLES = {
    "readme": "(name TEXT, text TEXT, seal BLOB)",
    "documents": _CATALOGUE,
    "documents_copy": _CATALOGUE,
    "covers": "(sha256 BLOB, cover BLOB)",
    "pieces": "(sha256 BLOB, users INTEGER, deflated INTEGER, data BLOB)",
    "spares": "(sha256 BLOB, deflated INTEGER, data BLOB)",
    "events": "(id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT, kind TEXT, outcome TEXT, "
    "path TEXT, sha256 TEXT, detail TEXT, agent TEXT, seal BLOB)",
}
_ADDED_COLUMNS = {
    **dict.fromkeys(CATALOGUES, ("mode INTEGER", "touched_ns INTEGER")),
    "events": ("operator TEXT", "note TEXT", "version INTEGER", "copied_from TEXT"),
}
_CHECKS = "(sha256 BLOB, verified_ns INTEGER, seal BLOB)"
TABLES = {
    name: ", ".join([columns[:-1], *_ADDED_COLUMNS.get(name, ())]) + ")"
    for name, columns in (_FIRST_TABLES | {"checks": _CHECKS}).items()
}
_FIRST_INDEXES = (
    *(f"CREATE INDEX {name}_path ON {name} (path)" for name in CATALOGUES),
    "CREATE INDEX documents_sha256 ON documents (sha256)",
    *(
        f"CREATE UNIQUE INDEX {name}_sha256 ON {name} (sha256)"
        for name in ("covers", "pieces", "spares")
    ),
)
_ADDED_INDEXES = (
    "CREATE INDEX events_path ON events (path)",
    "CREATE UNIQUE INDEX checks_sha256 ON checks (sha256)",
)
STEPS = {
    1: (*(f"CREATE TABLE {name} {own}" for name, own in _FIRST_TABLES.items()), *_FIRST_INDEXES),
    2: (
        *(f"ALTER TABLE {t} ADD COLUMN {c}" for t, own in _ADDED_COLUMNS.items() for c in own),
        f"CREATE TABLE checks {_CHECKS}",
        *_ADDED_INDEXES,
    ),
}
"""By version, the statements that make it from the one before."""
STATEMENTS = {
    1: STEPS[1],
    2: (
        *(f"CREATE TABLE {n} {own}" for n, own in TABLES.items()),
        *_FIRST_INDEXES,
        *_ADDED_INDEXES,
    ),
}
"""By version, what `sqlite_master` then holds."""

MARK = "This is a docx2md archive"
_README = f"""\
{MARK}, format version {VERSION}: files kept byte for byte in an SQLite database.
To get them all back with nothing but Python 3:

    sqlite3 STORE "SELECT text FROM readme WHERE name = 'restore.py'" > restore.py
    python3 restore.py STORE FOLDER

A row of `documents` names a file by its SHA-256; `documents_copy` repeats those rows. The file's
row in `covers` is a 32-byte SHA-256 of the rest, then a zlib stream. That inflates to the file's
SHA-256 (32 bytes) and length (8), then entries: kind (1), is-a-piece (1), size (4), and either that
many bytes of the file or the SHA-256 of a row of `pieces` that holds them, as a zlib stream if
`deflated`. Numbers are little-endian. The file is the entries' bytes in order. `spares` repeats
the pieces that many files share, and `events` is the log. `mode` has a file's permission bits.
"""


def columns(table: str) -> list[str]:
    return [column.split()[0] for column in TABLES[table].strip("()").split(",")]


def readme_rows() -> list[tuple[str, str, bytes]]:
    script = Path(__file__).with_name("standalone.py").read_text("utf-8")
    texts = {"README": _README, "restore.py": script}
    return [(name, text, seal((name, text))) for name, text in texts.items()]


def initialise(path: str, *, was_blank: bool = False, version: int = VERSION) -> None:
    """Make the missing or empty file `path` a store, unless another process does so first."""
    with closing(sqlite3.connect(os.path.abspath(path), isolation_level=None, timeout=60)) as new:
        _populate(new, was_blank, version)


def first_page(version: int) -> bytes:
    """The header and schema of a store that nothing has happened to."""
    with tempfile.TemporaryDirectory() as folder:
        initialise(path := os.path.join(folder, "store"), version=version)
        return Path(path).read_bytes()[:PAGE_SIZE]


def _populate(connection: sqlite3.Connection, was_blank: bool, version: int) -> None:
    connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA auto_vacuum = FULL")  # So that removal shrinks the file.
    connection.execute("BEGIN IMMEDIATE")
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {version}")
        for statement in (each for step in range(1, version + 1) for each in STEPS[step]):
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


def bound(values: Sequence[object]) -> tuple[str, list[object]]:
    """Marks and parameters. Text goes as bytes, since the driver refuses what is not UTF-8."""
    marks = ", ".join(["CAST(? AS TEXT)" if isinstance(v, str) else "?" for v in values])
    return marks, [to_bytes(v) if isinstance(v, str) else v for v in values]


def seal(values: Iterable[object]) -> bytes:
    """A row's checksum. SQLite has none: it reads a changed letter as readily as a true one."""
    joined = "\0".join(["" if value is None else str(value) for value in values])
    return hashlib.sha256(to_bytes(joined)).digest()[:8]


def sealed(first: Sequence[object], added: Sequence[object]) -> tuple[object, ...]:
    """A row: the columns of version 1, the seal, and the columns that were added since."""
    has_added = added.count(None) < len(added)
    return *first, seal([*first, *added] if has_added else first), *added


def unsealed(row: Sequence[Any], first: int, added: int) -> list[Any] | None:
    """The columns but the seal, if that is right. A row of version 1 lacks the added ones."""
    later = [*row[first + 1 :], *[None] * added][:added]
    return [*row[:first], *later] if sealed(row[:first], later)[first] == row[first] else None
