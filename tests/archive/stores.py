"""Small trees to keep, and ways to harm the stores that keep them."""

import hashlib
import json
import random
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from build_docx import p, parts, run, zipped
from docx2md.archive import Archive, schema


def noise(seed, size=3000):
    """Bytes that do not compress, and so stand in the store as they are."""
    return random.Random(seed).randbytes(size)


def illustrated(text, image):
    return zipped(parts(p(text), extra={"word/media/a.png": image}), zipfile.ZIP_STORED)


LOGO, PHOTO = noise("logo"), noise("photo")
LETTERS = {
    "a.docx": illustrated("Dear Ada", LOGO),
    "b.docx": illustrated("Dear Bob", LOGO),
    "sub/c.docx": illustrated("Dear Cy", PHOTO),
    "notes.txt": b"no document",
}
KEPT = {f"letters/{name}": data for name, data in LETTERS.items()}


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def write_tree(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def read_tree(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def restored(archive, *ids):
    with tempfile.TemporaryDirectory() as folder:
        archive.restore(folder, *ids)
        return read_tree(folder)


def sql(archive, statement, *parameters):
    with closing(sqlite3.connect(archive.path)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def flip(archive, offset, bit=0):
    data = bytearray(Path(archive.path).read_bytes())
    data[offset] ^= 1 << bit
    Path(archive.path).write_bytes(data)


def spoil(archive, span):
    """Flip a bit in the first stored copy of `span`."""
    flip(archive, Path(archive.path).read_bytes().index(span[:16]))


def record_as(archive, old, new):
    """Give an entry another path, with the right seal, as only a forger would."""
    for table in schema.CATALOGUES:
        ((_, *rest, _, mode, touched),) = sql(archive, f"SELECT * FROM {table} WHERE path = ?", old)
        seal = schema.sealed([new, *rest], [mode, touched])[7]
        sql(archive, f"UPDATE {table} SET path = ?, seal = ? WHERE path = ?", new, seal, old)
    ((id, *values),) = sql(archive, "SELECT * FROM events WHERE path = ?", old)
    del values[7]
    seal = schema.seal(new if value == old else value for value in values)
    sql(archive, "UPDATE events SET path = ?, seal = ? WHERE id = ?", new, seal, id)


def as_format_1(archive):
    """Write the store afresh as format 1 had it: no modes, and events with a line of JSON."""
    old, events = Archive(archive.path, create=False), list(archive.events())
    old.path += ".1"
    schema.initialise(old.path, version=1)
    with closing(sqlite3.connect(old.path)) as store, store:
        store.execute("ATTACH ? AS new", [archive.path])
        for table in ("covers", "pieces", "spares"):
            store.execute(f"INSERT INTO {table} SELECT * FROM new.{table}")
        for table in schema.CATALOGUES:
            for row in store.execute(f"SELECT * FROM new.{table}").fetchall():
                row = *row[:7], schema.seal(row[:7])
                store.execute(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        for event in map(vars, events):
            more = {k: event[k] for k in ("kind", "operator", "note", "version", "copied_from")}
            kind = "verify" if event["kind"] in ("export", "replication") else event["kind"]
            row = event["time"], kind, event["outcome"], event["path"], event["sha256"]
            row += f"{event['detail']}\n{json.dumps(more)}", event["agent"]
            marks = "NULL, ?, ?, ?, ?, ?, ?, ?, ?"
            store.execute(f"INSERT INTO events VALUES ({marks})", [*row, schema.seal(row)])
        store.execute("DELETE FROM sqlite_sequence")
        store.execute("INSERT INTO sqlite_sequence SELECT * FROM new.sqlite_sequence")
    Path(old.path).replace(archive.path)


def records(*arguments, code=0):
    """What an `archive` command prints as JSON Lines."""
    result = run("archive", *arguments, "--format", "jsonl")
    assert result.returncode == code, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_and_read(store, folder):
    """What one of several processes does: it returns all that went wrong."""
    archive, faults = Archive(store), []
    for file in sorted(folder.iterdir()):
        archive.add(file, prefix=folder.name)
        archive.add(file, prefix=f"{folder.name}-again")
        archive.remove(f"{folder.name}-again/{file.name}")
        faults += archive.verify()
        assert archive.search(f"{folder.name} {file.stem}")
    return faults
