"""The latest version is right, and ids name a version or a folder."""

import os
import shutil
import unicodedata

import pytest
from archive.stores import KEPT, LETTERS, read_tree, records, restored, sha256, sql, write_tree

from build_docx import docx, p, run
from docx2md import Archive, IntegrityMismatch, NotFound, Usage

NOTES = "letters/notes.txt"


def drafts(archive, letters, *texts):
    for text in texts:
        archive.add(write_tree(letters, {"notes.txt": text}))


def lose(archive, version):
    for table in ("documents", "documents_copy"):
        sql(archive, f"DELETE FROM {table} WHERE path = ? AND version = ?", NOTES, version)


def test_an_earlier_draft_from_another_place_is_never_passed_over(archive, letters, tmp_path):
    drafts(archive, letters, b"second")
    moved = write_tree(tmp_path / "moved" / "letters", LETTERS)
    (failed,) = (outcome for outcome in archive.add(moved) if outcome.error)
    assert "this is version 1" in failed.error.message
    archive.add(moved, new_version=True)
    assert restored(archive) == KEPT


def test_a_lost_return_to_an_earlier_draft_is_missed(archive, letters):
    drafts(archive, letters, b"second", LETTERS["notes.txt"])
    lose(archive, 3)
    assert [(damage.path, damage.version) for damage in archive.verify()] == [(NOTES, 3)]
    assert NOTES not in restored(archive)
    with pytest.raises(IntegrityMismatch):
        archive.open(NOTES)
    assert archive.open(f"{NOTES}@2").sha256 == sha256(b"second")
    archive.repair(letters)
    assert restored(archive) == KEPT and archive.verify() == []


def test_a_repair_does_not_put_a_lost_version_above_a_newer_one(archive, letters, tmp_path):
    drafts(archive, letters, b"second", b"third")
    replica = shutil.copy(archive.path, tmp_path / "replica.db")
    lose(archive, 2)
    lose(archive, 3)
    drafts(archive, letters, b"fourth")
    archive.repair(replica)
    assert [entry.version for entry in archive.entries(NOTES)] == [1, 2, 3, 4]
    assert restored(archive)[NOTES] == b"fourth"


def test_merging_an_old_copy_leaves_the_latest_and_brings_nothing_back(archive, letters, tmp_path):
    drafts(archive, letters, b"second")
    old = shutil.copy(archive.path, tmp_path / "old.db")
    drafts(archive, letters, b"third")
    archive.remove(f"{NOTES}@1")
    assert "removed, so it is not brought back" in [each.note for each in archive.merge(old)]
    assert [entry.version for entry in archive.entries(NOTES)] == [2, 3]
    assert restored(archive)[NOTES] == b"third"


def test_merge_repairs_as_add_does(archive, tmp_path):
    other = shutil.copy(archive.path, tmp_path / "other.db")
    sql(archive, "DELETE FROM pieces")
    assert "repaired" in [outcome.note for outcome in archive.merge(other)]
    assert archive.verify() == []


def test_other_bytes_under_the_same_size_and_time_get_a_warning(archive, letters):
    before = os.stat(letters / "notes.txt").st_mtime_ns
    write_tree(letters, {"notes.txt": b"no dOcument"})
    os.utime(letters / "notes.txt", ns=(before, before))
    assert "not its size or time" in run("archive", "add", archive.path, letters).stderr
    assert "not its size or time" in list(archive.events())[-1].detail


def test_a_folder_is_an_id_for_every_command(archive, tmp_path):
    archive.add(write_tree(tmp_path / "letters2", {"d.docx": docx(p("Dee"))}))
    store, sub = archive.path, "letters/sub/"
    assert [each["source"]["path"] for each in records("list", store, sub)] == [sub + "c.docx"]
    assert restored(archive, "letters/") == KEPT
    assert (
        run("convert", "letters/", "--archive", store, "--out-dir", tmp_path / "md").returncode == 0
    )
    assert read_tree(tmp_path / "md")["sub/c.md"] == b"Dear Cy\n"
    assert run("audit", "/", "--archive", store, "--format", "jsonl").stdout.count("\n") == 4
    sql(archive, "DELETE FROM covers WHERE sha256 = ?", bytes.fromhex(sha256(LETTERS["a.docx"])))
    assert archive.verify(sub) == [] != archive.verify("letters/")
    archive.remove("letters/")
    assert [entry.path for entry in archive.entries("/")] == ["letters2/d.docx"]
    with pytest.raises(Usage, match="is a folder"):
        archive.open("letters2/")
    with pytest.raises(NotFound, match="write letters2/"):
        archive.remove("letters2")


def test_a_number_names_a_version_unless_a_path_is_spelled_so(archive, letters):
    drafts(archive, letters, b"second")
    assert restored(archive, f"{NOTES}@1") == {NOTES: LETTERS["notes.txt"]}
    with pytest.raises(NotFound, match="its latest is 2"):
        archive.open(f"{NOTES}@3")
    archive.add(write_tree(letters, {"notes.txt@1": b"odd"}))
    assert archive.open(f"{NOTES}@1").sha256 == sha256(b"odd")


def test_accents_match_however_they_are_composed(tmp_path):
    archive, apart = Archive(tmp_path / "store.db"), unicodedata.normalize("NFD", "café")
    archive.add(write_tree(tmp_path / "in", {"a": b"a"}), prefix=apart)
    for id in ("café/a", "café/", "café/a@1"):
        assert [entry.path for entry in archive.entries(id)] == [f"{apart}/a"]
    archive.add(tmp_path / "in", prefix="café")
    assert [entry.path for entry in archive.entries("café/")] == ["café/a"]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_one_restored_file_does_not_replace_another(tmp_path):
    archive = Archive(tmp_path / "store.db")
    archive.add(write_tree(tmp_path / "d", {"one/a": b"A", "two/a": b"B"}))
    (tmp_path / "out/d/one").mkdir(parents=True)
    (tmp_path / "out/d/two").symlink_to("one")  # As on a disk that ignores case.
    outcomes = archive.restore(tmp_path / "out", overwrite=True)
    assert [outcome.status for outcome in outcomes] == ["ok", "declined"]


def test_an_old_copy_does_not_displace_what_followed_a_removed_version(archive, letters, tmp_path):
    old = shutil.copy(archive.path, tmp_path / "old.db")
    drafts(archive, letters, b"second")
    archive.remove(f"{NOTES}@1")
    archive.merge(old, new_version=True)
    assert restored(archive)[NOTES] == b"second"


def test_a_folder_without_its_slash_is_not_the_start_of_a_hash(archive, letters):
    name = sha256(LETTERS["a.docx"])[:4]
    archive.add(letters / "notes.txt", prefix=name)
    with pytest.raises(NotFound):
        list(archive.entries(name))
