import os
from pathlib import Path

import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    LOGO,
    PHOTO,
    noise,
    restored,
    sha256,
    spoil,
    sql,
    write_tree,
)

from docx2md.archive import Archive
from docx2md.errors import NotFound, Usage


def store_of(folder, *generations):
    archive = Archive(folder / "other.db")
    for files in generations:
        archive.add(write_tree(folder / "letters", files))
    return archive


def history(archive, path):
    return [entry.sha256 for entry in archive.entries() if entry.path == path]


def test_removal_frees_only_what_no_other_document_uses(archive):
    archive.remove("letters/a.docx", sha256(LETTERS["sub/c.docx"]))
    stored = Path(archive.path).read_bytes()
    assert LOGO[:16] in stored and PHOTO[:16] not in stored
    assert sorted(restored(archive)) == ["letters/b.docx", "letters/notes.txt"]
    assert [event.kind for event in archive.events()].count("removal") == 2
    assert archive.verify() == []


def test_the_file_shrinks(archive, letters):
    before = os.path.getsize(archive.path)
    archive.add(write_tree(letters, {"big": noise(0, 500_000)}))
    archive.remove("letters/big")
    assert os.path.getsize(archive.path) == before


def test_a_path_means_all_its_versions_but_not_its_twin(archive, letters):
    archive.add(write_tree(letters, {"notes.txt": b"later", "twin.txt": b"later"}))
    assert len(archive.remove("letters/notes.txt")) == 2
    assert restored(archive, sha256(b"later")) == {"letters/twin.txt": b"later"}


def test_one_unknown_id_removes_nothing(archive):
    with pytest.raises(NotFound):
        archive.remove("letters/a.docx", "letters/z.docx")
    assert restored(archive) == KEPT


def test_nothing_is_freed_while_a_damaged_cover_may_need_it(archive):
    key = bytes.fromhex(sha256(LETTERS["b.docx"]))
    sql(archive, "UPDATE covers SET cover = x'00' WHERE sha256 = ?", key)
    assert "stay" in archive.remove("letters/a.docx")[0].note
    assert LOGO[:16] in Path(archive.path).read_bytes()
    archive.remove("letters/b.docx")
    assert LOGO[:16] not in Path(archive.path).read_bytes()
    assert archive.verify() == []


def test_a_merge_keeps_versions_and_times_and_can_be_repeated(archive, tmp_path):
    other = store_of(tmp_path, {"a.docx": LETTERS["a.docx"], "d": b"1"}, {"d": b"2"})
    before = Path(other.path).read_bytes()
    assert [outcome.status for outcome in archive.merge(other.path)] == ["skipped", "ok", "ok"]
    assert {outcome.status for outcome in archive.merge(other.path)} == {"skipped"}
    assert {entry for entry in other.entries() if entry.path == "letters/d"} < {*archive.entries()}
    assert restored(archive) == KEPT | {"letters/d": b"2"}
    assert archive.verify() == [] and Path(other.path).read_bytes() == before


def test_a_clash_merges_nothing_unless_a_new_version_is_meant(archive, tmp_path):
    other = store_of(tmp_path, {"0": b"new", "notes.txt": b"other"})
    with pytest.raises(Usage, match="--new-version"):
        archive.merge(other.path)
    assert restored(archive) == KEPT
    archive.merge(other.path, new_version=True)
    assert history(archive, "letters/notes.txt") == [sha256(LETTERS["notes.txt"]), sha256(b"other")]


def test_an_older_version_does_not_become_the_latest(archive, tmp_path):
    other = store_of(tmp_path, {"notes.txt": b"draft"}, {"notes.txt": LETTERS["notes.txt"]})
    archive.merge(other.path, new_version=True)
    assert restored(archive) == KEPT
    assert sha256(b"draft") in history(archive, "letters/notes.txt")


def test_a_replica_follows_a_file_back_to_earlier_bytes(archive, letters, tmp_path):
    replica = Archive(tmp_path / "replica.db")
    for data in (b"later", LETTERS["notes.txt"]):
        archive.add(write_tree(letters, {"notes.txt": data}))
        replica.merge(archive.path, new_version=True)
        assert list(replica.entries()) == list(archive.entries())


def test_damage_does_not_cross_in_a_merge(archive, tmp_path):
    spoil(archive, PHOTO)
    joined = Archive(tmp_path / "joined.db")
    assert [o.path for o in joined.merge(archive.path) if o.error] == ["letters/sub/c.docx"]
    assert joined.verify() == [] and len(restored(joined)) == len(KEPT) - 1
