"""Restore a docx2md archive with nothing but Python 3.8 or later.

    python3 restore.py STORE FOLDER

Earlier versions come back as NAME.~VERSION~. No file is overwritten, and none is left wrong.
Every store holds a copy of this script, so it imports only the standard library.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import sqlite3
import struct
import sys
import zlib
from pathlib import Path
from typing import IO, Any

# Damage can give any column any type and any value.
FAULTS = (
    *(sqlite3.Error, zlib.error, struct.error, OSError),
    *(AttributeError, RuntimeError, TypeError, ValueError),
)
LARGEST_PIECE, LARGEST_COVER = 1 << 20, 1 << 25
HASH = 32  # Bytes.
ENTRY = struct.Struct("<B?L")  # Kind of span, whether a piece holds its bytes, and their number.


def piece(store: sqlite3.Connection, key: bytes) -> bytes:
    for table in ("pieces", "spares"):
        with contextlib.suppress(*FAULTS):
            query = f"SELECT deflated, data FROM {table} WHERE sha256 = ?"
            deflated, data = store.execute(query, [key]).fetchone()
            if deflated:
                data = zlib.decompressobj().decompress(data, LARGEST_PIECE)
            if hashlib.sha256(data).digest() == key:
                return bytes(data)
    raise ValueError("a piece is damaged")


def rebuild(store: sqlite3.Connection, key: bytes, file: IO[bytes]) -> None:
    (packed,) = store.execute("SELECT cover FROM covers WHERE sha256 = ?", [key]).fetchone()
    cover = zlib.decompressobj().decompress(packed[HASH:], max(LARGEST_COVER, len(packed)))
    at, digest = HASH + 8, hashlib.sha256()  # The entries follow the file's hash and length.
    while at < len(cover):
        _, is_piece, size = ENTRY.unpack_from(cover, at)
        start = at + ENTRY.size
        at = start + (HASH if is_piece else size)
        data = piece(store, cover[start:at]) if is_piece else cover[start:at]
        digest.update(data)
        file.write(data)
    if digest.digest() != key:
        raise ValueError("the rebuilt file has another SHA-256")


def entry(row: Any) -> Any:
    """A row of the catalogue without its seal, which stands before the mode."""
    *fields, seal = row[:8]
    added = [b"" if field is None else field for field in row[8:]]
    every = fields + added if set(added) - {b""} else fields
    sealed = b"\0".join(field if isinstance(field, bytes) else b"%d" % field for field in every)
    if hashlib.sha256(sealed).digest()[:8] != seal:
        raise ValueError("this copy of its entry is damaged")
    return fields + [mode for mode in row[8:9] if mode is not None]


def in_doubt(store: sqlite3.Connection, rows: list[Any]) -> set[bytes]:
    """The paths whose latest version, by the log, has no valid entry."""
    listed, found = set(), set()
    for row in rows:
        with contextlib.suppress(*FAULTS):
            listed.add(tuple(entry(row)[:2]))
    of_kind = "SELECT path, version FROM events WHERE kind = '{}' AND version NOT NULL".format
    held = f"{of_kind('ingest')} EXCEPT {of_kind('removal')}"
    with contextlib.suppress(*FAULTS):
        if expected(store) != len(listed):
            latest = store.execute(f"SELECT path, max(version) FROM ({held}) GROUP BY path")
            found = {path for path, version in latest if (path, version) not in listed}
    return found


def expected(store: sqlite3.Connection) -> Any:
    return store.execute("SELECT seq FROM sqlite_sequence WHERE name = 'documents'").fetchone()[0]


def restore(store: sqlite3.Connection, row: Any, folder: Path, seen: set[bytes]) -> None:
    """One row of the catalogue. The first row of a path is its latest version."""
    path, version, sha256, _, modified_ns, _, origin, *modes = entry(row)
    name = path + b".~%d~" % version if path in seen else path
    seen.add(path)
    target = (folder / os.fsdecode(name)).resolve()
    if folder not in target.parents or target.exists():
        raise ValueError("it exists, or lies outside the folder")
    partial = folder / f".partial-{os.urandom(8).hex()}"
    try:
        with open(partial, "wb") as file:
            for mode in modes:
                os.chmod(partial, mode & 0o777)
            rebuild(store, bytes.fromhex(sha256.decode()), file)
        if modified_ns or b"://" not in origin:  # A URL may have given no time.
            os.utime(partial, ns=(modified_ns, modified_ns))
        os.renames(partial, target)
    finally:
        partial.unlink(missing_ok=True)


def main(store_path: str, folder_path: str) -> int | str:
    try:
        os.stat(store_path)  # SQLite would make a store that is missing.
        store = sqlite3.connect(os.path.abspath(store_path))  # No URI, which cannot name a share.
        store.text_factory = bytes
        if store.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchall():
            raise ValueError("it has views")
        both = "SELECT * FROM documents UNION SELECT * FROM documents_copy ORDER BY 1, 2 DESC"
        rows = store.execute(both).fetchall()
        os.makedirs(folder_path, exist_ok=True)
    except FAULTS as fault:
        return f"cannot start: {fault!a}"
    folder, exit_code = Path(folder_path).resolve(), 0
    seen = in_doubt(store, rows)
    for row in rows:
        try:
            restore(store, row, folder, seen)
        except FAULTS as fault:
            print(f"{row[0]!a}: {fault!a}", file=sys.stderr)
            exit_code = 1
    with contextlib.suppress(*FAULTS):
        if expected(store) == b"unknown" or expected(store) > len(rows):
            return "entries are lost, so a file that came back may not be its latest version"
    return exit_code


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
