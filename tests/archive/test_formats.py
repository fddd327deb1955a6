"""Files that each format version wrote. They are never made again: every release must open them."""

import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from archive.stores import as_format_1, restored, sha256, sql, write_tree
from batch.runs import command, posix, until

import docx2md
from docx2md.archive import Archive, event_rows, schema

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = "30814615b86ee57ac3e3c25e4ef94149c312031cba0f042b370d04da016bbb0c"


def test_the_descriptor_opens_whole():
    with docx2md.open(FIXTURES / "version-1.docxcover") as document:
        document.materialize()
        assert (document.sha256, document.markdown()) == (FIRST, "Letter 0\n")


@pytest.fixture
def first(tmp_path):
    return Archive(shutil.copy(FIXTURES / "version-1.db", tmp_path))


def version(archive):
    return sql(archive, "PRAGMA user_version")[0][0]


@pytest.mark.parametrize("number", [1, 2])
def test_the_store_opens_whole(tmp_path, number):
    archive = Archive(shutil.copy(FIXTURES / f"version-{number}.db", tmp_path))
    for _ in ("as it was written", "after `verify` has written to it"):
        files = restored(archive)
        assert sha256(files["letters/0.docx"]) == FIRST
        assert len(files) == 11 and files["letters/notes.txt"] == b"second " * 99
        assert restored(archive, sha256(b"first")) == {"letters/notes.txt": b"first"}
        assert {entry.modified_ns for entry in archive.entries()} == {10**18}
        assert {entry.mode for entry in archive.entries()} == {None if number == 1 else 0o640}
        assert [hit.entry.path for hit in archive.search("letter 7")] == ["letters/7.docx"]
        assert archive.verify() == [] and version(archive) == schema.VERSION


@pytest.mark.parametrize("number", [1, 2])
def test_the_first_page_that_repair_would_write_is_that_version_s(number):
    after_header = slice(100, schema.PAGE_SIZE)
    stored = (FIXTURES / f"version-{number}.db").read_bytes()
    assert schema.first_page(number)[after_header] == stored[after_header]


def test_reading_an_old_store_leaves_it_as_it_is(first):
    assert restored(first) and first.search("letter") and list(first.events())
    os.chmod(first.path, 0o444)
    assert first.verify() == []
    assert Path(first.path).read_bytes() == (FIXTURES / "version-1.db").read_bytes()


def test_migration_keeps_every_entry_event_and_premis_id(archive, tmp_path, caplog):
    def held(bag):
        os.chmod(archive.path, 0o444)  # So that the export is not logged.
        archive.export_bagit(tmp_path / bag)
        os.chmod(archive.path, 0o644)
        premis = (tmp_path / bag / "metadata" / "premis.xml").read_text("utf-8")
        ids = re.findall("eventIdentifierValue[^>]*>([0-9a-f-]+)<", premis)
        return list(archive.entries()), list(archive.events()), ids[:-1]  # The last is its own.

    archive.remove("letters/b.docx", operator="Clerk", note="asked for")
    archive.replicate(tmp_path / "replica.db")
    as_format_1(archive)
    entries, events, ids = held("before")
    archive.verify()
    assert "now in format 2" in caplog.text
    after = held("after")
    assert (after[0], after[1][: len(events)], after[2][: len(ids)]) == (entries, events, ids)
    assert ids and sql(archive, "SELECT note FROM events WHERE kind = 'removal'") == [
        ("asked for",)
    ]
    assert archive.replicate(tmp_path / "replica.db", check=True) == []


def test_a_damaged_event_is_not_sealed_afresh_by_migration(first):
    sql(first, "UPDATE events SET detail = 'other words' WHERE id = 2")
    for _ in range(2):
        assert "log has damaged" in first.verify()[0].reason


@posix
def test_a_kill_during_migration_leaves_the_old_store_whole(first, tmp_path):
    row = "2020-01-01T00:00:00Z", "verify", "success", None, None, "checked", "docx2md"
    with closing(sqlite3.connect(first.path)) as store, store:
        many = [(*row, schema.seal(row))] * 20_000
        store.executemany("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", many)
    files, new = restored(first), write_tree(tmp_path / "new", {"a": b"a"})
    with command("archive", "add", first.path, new) as process:
        until(lambda: os.path.exists(f"{first.path}-journal"))
        process.kill()
    assert restored(first) == files and version(first) == 1
    assert first.verify() == [] and version(first) == 2
    assert event_rows.event_of(sql(first, "SELECT * FROM events WHERE id = 999")[0][1:])
