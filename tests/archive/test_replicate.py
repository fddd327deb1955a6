"""A replica has every version and the log, and the two stores repair each other."""

import os
from pathlib import Path

import pytest
from archive.stores import KEPT, LOGO, PHOTO, records, restored, spoil, sql, write_tree

from build_docx import run
from docx2md import Archive, IntegrityMismatch, Usage

NOTES = "letters/notes.txt"


@pytest.fixture
def replica(archive, tmp_path):
    archive.replicate(tmp_path / "replica.db")
    return Archive(tmp_path / "replica.db")


def overwrite(archive, offset, data):
    with open(archive.path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def test_check_lists_differences_and_writes_nothing(archive, replica, letters):
    archive.verify(), replica.verify()
    assert records("replicate", archive.path, replica.path, "--check") == []
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    before = [Path(each.path).read_bytes() for each in (archive, replica)]
    listed = records("replicate", archive.path, replica.path, "--check", code=7)
    assert [each["source"]["path"] for each in listed] == [NOTES, None]
    assert [Path(each.path).read_bytes() for each in (archive, replica)] == before
    records("replicate", archive.path, replica.path, "--operator", "Clerk")
    assert list(replica.entries()) == list(archive.entries())
    assert set(archive.events()) <= set(replica.events())
    assert list(replica.events())[-1].operator == "Clerk"


def test_each_is_repaired_from_the_other(archive, replica):
    spoil(archive, LOGO)
    spoil(replica, PHOTO)
    overwrite(replica, 0, bytes(512))
    sql(archive, "DELETE FROM events WHERE id = 2")
    assert not any(outcome.error for outcome in archive.replicate(replica.path))
    assert archive.verify() == replica.verify() == []
    assert all(event.kind != "loss" for event in archive.events())


def test_damage_that_both_have_fails_the_run(archive, replica):
    spoil(archive, LOGO)
    spoil(replica, LOGO)
    assert run("archive", "replicate", archive.path, replica.path).returncode == 7


def test_a_removal_reaches_the_replica_only_when_asked_and_is_never_undone(archive, replica):
    archive.remove("letters/sub/c.docx")
    archive.replicate(replica.path)
    assert restored(replica) == KEPT
    replica.replicate(archive.path)
    assert "letters/sub/c.docx" not in restored(archive)
    archive.replicate(replica.path, removals=True)
    assert PHOTO[:32] not in Path(replica.path).read_bytes()
    replica.remove(NOTES)
    assert "not brought back" in archive.replicate(replica.path, removals=True)[0].note
    assert NOTES in restored(archive) and NOTES not in restored(replica)
    assert archive.verify() == replica.verify() == []


def test_swapped_arguments_remove_nothing(archive, replica, letters):
    archive.add(write_tree(letters, {"new.txt": b"new"}))
    (outcome,) = replica.replicate(archive.path, removals=True)
    assert outcome.note.startswith("only in") and "letters/new.txt" in restored(archive)


def test_a_store_with_another_history_is_refused(archive, replica, letters, tmp_path):
    stranger = Archive(tmp_path / "stranger.db")
    stranger.add(write_tree(tmp_path / "other", {"a": b"a"}))
    with pytest.raises(Usage, match="no replica"):
        archive.replicate(stranger.path)
    archive.add(write_tree(letters, {"notes.txt": b"ours"}))
    replica.add(write_tree(letters, {"notes.txt": b"theirs"}))
    with pytest.raises(Usage, match="different files"):
        archive.replicate(replica.path)


def test_a_copy_that_merge_made_becomes_a_replica(archive, tmp_path):
    copy = Archive(tmp_path / "copy.db")
    copy.merge(archive.path)
    copy.remove(NOTES)
    archive.replicate(copy.path)
    assert NOTES not in restored(copy) and copy.verify() == []


@pytest.mark.parametrize("size", [0, 8192, 70_000])
def test_a_store_that_is_cut_short_comes_back_from_its_replica(archive, replica, size):
    os.truncate(archive.path, min(size, os.path.getsize(archive.path) - 4096))
    assert run("archive", "verify", archive.path).returncode != 0
    records("replicate", archive.path, replica.path)
    assert restored(archive) == KEPT and archive.verify() == []


@pytest.mark.parametrize(("offset", "size"), [(0, 512), (3584, 512), (0, 4096)])
def test_a_lost_first_sector_needs_no_replica(archive, offset, size):
    overwrite(archive, offset, bytes(size))
    records("repair", archive.path)
    assert restored(archive) == KEPT


def test_verify_fails_until_a_loss_without_trace_is_accepted(archive, letters):
    os.truncate(archive.path, 8192)
    records("repair", archive.path, "--from", letters, code=7)
    archive.add(letters)
    assert "without trace" in archive.verify()[0].reason
    records("repair", archive.path, "--accept-loss", "--note", "All added again")
    assert archive.verify() == [] and not list(Path(archive.path).parent.glob("*.damaged-*"))


def test_a_stale_replica_does_not_hide_what_came_after_it(archive, replica, letters):
    archive.add(write_tree(letters, {"new.txt": b"new"}))
    wipe(archive)
    archive.repair(replica.path)
    assert restored(archive) == KEPT
    assert "without trace: 1" in archive.verify()[0].reason


def test_an_empty_file_becomes_a_store_but_does_not_verify_as_one(tmp_path, letters):
    (tmp_path / "empty").touch()
    archive = Archive(tmp_path / "empty")
    assert archive.verify() and not list(archive.entries())
    archive.add(letters)
    assert archive.verify() == []


def wipe(archive):
    for table in ("documents", "documents_copy", "events", "covers"):
        sql(archive, f"DELETE FROM {table}")


def test_a_record_that_comes_back_does_not_make_up_for_one_that_is_lost(archive, replica, letters):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    archive.remove("letters/a.docx")
    wipe(archive)
    archive.repair(replica.path)
    assert "without trace" in archive.verify()[0].reason
    with pytest.raises(IntegrityMismatch):
        archive.open(NOTES)


def test_a_stranger_does_not_stand_in_for_what_is_lost(archive, tmp_path):
    stranger = Archive(tmp_path / "stranger.db")
    stranger.add(write_tree(tmp_path / "other", {str(n): bytes([n]) for n in range(4)}))
    for table in ("documents", "documents_copy", "events"):
        sql(archive, f"DELETE FROM {table}")
    archive.repair(stranger.path)
    assert archive.verify() and not sql(archive, "SELECT 1 FROM documents")
