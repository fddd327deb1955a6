"""The store as a file: what is refused, and what crashes, crowds and full disks leave of it."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path

import pytest
from archive.stores import (
    KEPT,
    LOGO,
    illustrated,
    noise,
    read_tree,
    restored,
    sql,
    write_and_read,
    write_tree,
)

from build_docx import run
from docx2md.archive import Archive
from docx2md.errors import InvalidContainer, Io, UnsupportedVersion

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and modes")


def assert_refused(path, error):
    before = read_tree(path.parent)
    for create in (True, False):
        with pytest.raises(error):
            Archive(path, create=create)
    assert read_tree(path.parent) == before


def test_a_newer_store_is_refused_untouched(archive):
    sql(archive, "PRAGMA user_version = 3")
    assert_refused(Path(archive.path), UnsupportedVersion)


def test_a_document_is_refused_untouched(letters):
    assert_refused(letters / "a.docx", InvalidContainer)


def test_a_foreign_database_is_refused_without_even_a_checkpoint(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live.db", isolation_level=None)) as live:
        live.executescript("PRAGMA journal_mode = WAL; CREATE TABLE documents (a)")
        crashed = {name: (tmp_path / name).read_bytes() for name in ("live.db", "live.db-wal")}
    assert_refused(write_tree(tmp_path / "crashed", crashed) / "live.db", InvalidContainer)


def test_a_store_may_not_bring_its_own_code(archive):
    sql(archive, "CREATE TRIGGER t AFTER INSERT ON events BEGIN DELETE FROM pieces; END")
    assert_refused(Path(archive.path), InvalidContainer)


def test_reading_makes_no_store_and_an_empty_file_is_none(tmp_path):
    with pytest.raises(Io):
        Archive(tmp_path / "absent.db", create=False)
    with pytest.raises(Io):
        Archive(tmp_path)
    (tmp_path / "empty.db").touch()
    with pytest.raises(InvalidContainer, match="empty"):
        Archive(tmp_path / "empty.db", create=False)
    assert read_tree(tmp_path) == {"empty.db": b""}


@posix
def test_a_read_only_store_is_read_and_left_as_it_is(archive, letters, tmp_path):
    before = read_tree(tmp_path)
    os.chmod(archive.path, 0o444)
    tmp_path.chmod(0o555)
    try:
        assert len(list(archive.entries())) == len(KEPT)
        assert [hit.entry.path for hit in archive.search("Ada")] == ["letters/a.docx"]
        assert archive.verify() == []
        assert restored(archive) == KEPT
        with pytest.raises(Io, match="read-only"):
            archive.add(letters)
    finally:
        tmp_path.chmod(0o755)
    assert read_tree(tmp_path) == before


def test_a_killed_run_keeps_all_it_acknowledged_and_nothing_by_half(tmp_path):
    # The larger files outgrow SQLite's cache, so that a kill finds the store itself half written.
    files = {f"in/{n}": noise(n, 6_000_000 if n % 2 else 99) for n in range(6)}
    folder, store = write_tree(tmp_path, files) / "in", tmp_path / "store.db"
    command = [sys.executable, "-m", "docx2md", "archive", "add", store, folder, "--format=jsonl"]
    for lines in (1, 3):
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            said = [json.loads(process.stdout.readline())["source"]["path"] for _ in range(lines)]
            size = store.stat().st_size
            while process.poll() is None and store.stat().st_size == size:
                pass
            process.kill()
        kept = restored(Archive(store))
        assert set(said) <= set(kept) and kept.items() <= files.items()
        assert Archive(store).verify() == []


@posix
def test_a_full_disk_is_an_error_that_loses_nothing(archive, tmp_path):
    import resource

    folder = write_tree(tmp_path / "more", {"a": b"fits", "b": noise(0, 3_000_000)})
    room = (os.path.getsize(archive.path) + 100_000,) * 2
    result = run(
        *("archive", "add", archive.path, folder),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room),
    )
    assert (result.returncode, result.stderr.split(": ")[1]) == (3, "Io")
    assert restored(archive) == KEPT | {"more/a": b"fits"}
    assert archive.verify() == []


def test_writers_and_readers_share_a_store_from_its_creation(tmp_path):
    files = {f"{w}/{n}.docx": illustrated(f"{w} {n}", LOGO) for w in "xyz" for n in range(4)}
    folders = [write_tree(tmp_path, files) / writer for writer in "xyz"]
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        assert list(pool.map(write_and_read, [tmp_path / "store.db"] * 3, folders)) == [[]] * 3
    assert restored(Archive(tmp_path / "store.db")) == files
