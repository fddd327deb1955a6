"""What a job that nobody watches must not do: keep rot, lose a mode, or serve an old version."""

import os
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    PHOTO,
    noise,
    read_tree,
    records,
    restored,
    spoil,
    sql,
    write_tree,
)
from batch.runs import posix

import docx2md
from build_docx import run
from docx2md import Archive, Batch, IntegrityMismatch, Io, Usage
from docx2md.archive import schema
from docx2md.archive.handover.excerpt import without_places

NOTES = "letters/notes.txt"
ADDERS = pytest.mark.parametrize(
    "add",
    [
        lambda store, *paths: Archive(store).add(*paths),
        lambda store, *paths: list(Batch(workers=1, timeout=60).add(store, *paths)),
    ],
    ids=["here", "on a worker"],
)


def rot(file):
    before = file.stat()
    file.write_bytes(file.read_bytes().swapcase())
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def by_the_script(archive, out):
    script = sql(archive, "SELECT text FROM readme WHERE name = 'restore.py'")[0][0]
    command = [sys.executable, "-I", "-c", script, archive.path, out]
    return subprocess.run(command, capture_output=True).returncode


@ADDERS
def test_bytes_that_changed_under_one_size_and_time_are_declined(archive, letters, add):
    rot(letters / "notes.txt")
    (failed,) = (each for each in add(archive.path, letters) if each.error)
    assert (failed.path, type(failed.error)) == (NOTES, IntegrityMismatch)
    assert restored(archive) == KEPT
    assert list(archive.events(NOTES))[-1].outcome == "failure"
    archive.add(letters, new_version=True)
    assert restored(archive)[NOTES] == b"NO DOCUMENT"


@ADDERS
def test_the_failure_of_a_lone_file_is_raised(archive, tmp_path, add):
    with pytest.raises(Io, match=r"No such file|cannot find"):
        add(archive.path, tmp_path / "missing")


@ADDERS
def test_files_of_any_size_are_kept_in_order(tmp_path, add):
    files = {f"{n}": noise(n, size) for n, size in enumerate([5, 20_000, 0, 1_100_000, 5])}
    outcomes = add(tmp_path / "s.db", write_tree(tmp_path / "d", files))
    assert [(each.path, each.status) for each in outcomes] == [(f"d/{n}", "ok") for n in files]
    assert restored(Archive(tmp_path / "s.db")) == {f"d/{n}": data for n, data in files.items()}


def test_files_are_committed_in_groups_and_reported_only_afterwards(tmp_path):
    archive, seen = Archive(tmp_path / "s.db"), []
    folder = write_tree(tmp_path / "d", {f"{n:04}": b"%d" % n for n in range(1200)})
    with closing(sqlite3.connect(archive.path)) as other:
        count = "SELECT count(*) FROM documents"
        archive.add(folder, progress=lambda _: seen.append(other.execute(count).fetchall()[0][0]))
    assert all(held > before for before, held in enumerate(seen))
    assert seen[0] <= 1000 and len(set(seen)) < 100


def test_a_mistyped_path_leaves_no_store(tmp_path):
    assert run("archive", "add", tmp_path / "s.db", tmp_path / "missing").returncode == Io.exit_code
    assert not os.listdir(tmp_path)


def test_quick_trusts_size_and_time_and_says_so(archive, letters):
    rot(letters / "notes.txt")
    write_tree(letters, {"a.docx": b"edited"})
    done = run("archive", "add", archive.path, letters, "--quick")
    assert done.returncode == 0 and "3 files trusted by size and time" in done.stderr
    assert restored(archive) == KEPT | {"letters/a.docx": b"edited"}


def test_files_that_have_left_the_folder_are_named(archive, letters):
    archive.add(write_tree(letters.parent / "letters-2", {"other": b"other"}))
    (letters / "sub" / "c.docx").unlink()
    gone = [each.path for each in archive.add(letters) if "no longer" in each.note]
    assert gone == ["letters/sub/c.docx"] and gone[0] in restored(archive)


@pytest.mark.parametrize("removed", [f"{NOTES}@2", NOTES])
def test_a_version_number_is_never_given_twice(archive, letters, removed):
    archive.add(write_tree(letters, {"notes.txt": b"second"}))
    archive.remove(removed)
    archive.add(write_tree(letters, {"notes.txt": b"the third"}))
    assert list(archive.entries(NOTES))[-1].version == 3


@pytest.mark.parametrize("harm", ["DELETE FROM {}", "UPDATE {} SET path = 'letters/motes.txt'"])
def test_no_way_of_reading_gives_an_older_version_for_a_lost_one(archive, letters, tmp_path, harm):
    archive.add(write_tree(letters, {"notes.txt": b"second"}))
    for table in schema.CATALOGUES:
        sql(archive, harm.format(table) + " WHERE version = 2")
    assert NOTES not in restored(archive) and restored(archive, NOTES) == {}
    with pytest.raises(IntegrityMismatch):
        archive.open(NOTES)
    assert not any(hit.is_latest for hit in archive.search("notes", everywhere=True))
    assert archive.verify(NOTES)
    assert by_the_script(archive, tmp_path / "out") == 1
    assert NOTES not in read_tree(tmp_path / "out")


def test_one_path_is_looked_up_and_a_row_in_doubt_brings_the_full_check(archive):
    sql(archive, "UPDATE documents SET origin = 'damaged' WHERE path = ?", NOTES)
    assert archive.verify("letters/a.docx") == []
    assert [each.path for each in archive.verify(NOTES)] == [NOTES]
    assert restored(archive, NOTES) == {NOTES: LETTERS["notes.txt"]}


@posix
def test_permissions_are_restored_but_never_setuid(tmp_path):
    modes = {"private": 0o600, "script": 0o755, "setuid": 0o6755}
    folder = write_tree(tmp_path / "d", dict.fromkeys(modes, b"data"))
    for name, bits in modes.items():
        (folder / name).chmod(bits)
    (archive := Archive(tmp_path / "s.db")).add(folder)
    archive.replicate(tmp_path / "replica.db")
    Archive(tmp_path / "replica.db").restore(tmp_path / "out")
    assert by_the_script(archive, tmp_path / "script") == 0
    for out in ("out", "script"):
        assert [mode(tmp_path / out / "d" / name) for name in modes] == [0o600, 0o755, 0o755]


@posix
def test_a_change_of_permissions_is_no_new_version(archive, letters, tmp_path):
    archive.replicate(tmp_path / "replica.db")
    (letters / "notes.txt").chmod(0o400)
    archive.add(letters)
    archive.replicate(tmp_path / "replica.db")
    for store in (archive.path, tmp_path / "replica.db"):
        assert [(e["version"], e["mode"]) for e in records("list", store, NOTES)] == [(1, 0o400)]
    assert archive.verify() == []


@posix
def test_what_is_made_from_a_private_store_is_private(archive, tmp_path):
    os.chmod(archive.path, 0o600)
    archive.search("dear")
    archive.replicate(tmp_path / "replica.db")
    Archive(tmp_path / "merged.db").merge(archive.path)
    os.truncate(archive.path, os.path.getsize(archive.path) - 4096)
    archive.repair()
    made = [file for file in tmp_path.iterdir() if file.is_file()]
    assert len(made) == 5 and {mode(file) for file in made} == {0o600}


def test_a_bag_names_no_local_folder(archive, tmp_path):
    archive.merge(Archive(tmp_path / "empty.db").path)
    archive.replicate(tmp_path / "replica.db")
    spoil(archive, PHOTO)
    archive.repair(tmp_path / "replica.db")
    archive.export_bagit(tmp_path / "bag")
    assert not any(tmp_path.name.encode() in data for data in read_tree(tmp_path / "bag").values())


@pytest.mark.parametrize("word", ["repaired", "mended"])  # The first release logged the second.
def test_a_bag_names_no_replica(word):
    event = docx2md.Event("", "repair", "success", "a", None, f"{word} from offsite.db", "")
    assert without_places(event) == "repaired from another copy"


@pytest.mark.parametrize("id", ["letters/sub/", NOTES])
def test_remove_asks_about_a_folder_and_about_bytes_that_stay(archive, letters, id):
    archive.add(write_tree(letters, {"twin.txt": LETTERS["notes.txt"]}))
    before = Path(archive.path).read_bytes()
    done = run("archive", "remove", archive.path, id, input="y\n")  # A pipe is no terminal.
    assert done.returncode == Usage.exit_code and "--yes" in done.stderr
    assert [r["message"] for r in records("remove", archive.path, id, "--dry-run")] == [
        "would be removed"
    ]
    with pytest.raises(Usage, match="nothing was removed"):
        archive.remove(id, confirm=lambda questions: False)
    assert Path(archive.path).read_bytes() == before
    assert len(records("remove", archive.path, id, "--yes")) == 1
    assert len(records("remove", archive.path, "letters/a.docx")) == 1


def test_remove_keeps_a_leftover_while_anything_is_lost(archive):
    leftover = Path(f"{archive.path}.damaged-0123abcd")
    leftover.write_bytes(Path(archive.path).read_bytes())
    spoil(archive, PHOTO)
    archive.remove("letters/a.docx")
    assert leftover.exists()
    archive.remove("letters/sub/c.docx")
    assert not leftover.exists()


def test_shares_of_the_bytes_go_round_the_whole_store(tmp_path):
    archive = Archive(tmp_path / "s.db")
    archive.add(write_tree(tmp_path / "d", {f"{n}": noise(n) for n in range(8)}))
    for turn in range(1, 5):
        verdict = archive.verify(share=25)
        assert (verdict, verdict.checked, verdict.total) == ([], 2, 8)
        assert sql(archive, "SELECT count(*) FROM checks") == [(2 * turn,)]
    spoil(archive, noise(5))
    assert {each.path for _ in range(4) for each in archive.verify(share=25)} == {"d/5"}
    assert all(entry.verified >= entry.added for entry in archive.entries())


@pytest.mark.parametrize("share", ["0", "101", "nan", "half"])
def test_a_share_is_a_percentage(archive, share):
    assert run("archive", "verify", archive.path, "--share", share).returncode == Usage.exit_code


def test_the_log_of_a_record_outlives_it(archive):
    archive.remove(NOTES)
    assert [each["kind"] for each in records("log", archive.path, NOTES)] == ["ingest", "removal"]
    assert {event.path for event in archive.events("letters/sub/")} == {"letters/sub/c.docx"}


def test_a_damaged_file_does_not_use_up_the_share(tmp_path):
    archive = Archive(tmp_path / "s.db")
    archive.add(write_tree(tmp_path / "d", {f"{n}": noise(n) for n in range(4)}))
    spoil(archive, noise(0))
    assert all(archive.verify(share=25) for _ in range(3))
    assert sql(archive, "SELECT count(*) FROM checks") == [(3,)]


def test_rot_is_seen_after_a_file_was_touched(archive, letters, tmp_path):
    os.utime(letters / "notes.txt", (5, 5))
    archive.add(letters)
    rot(letters / "notes.txt")
    assert [each.path for each in archive.add(letters) if each.error] == [NOTES]
    assert archive.verify() == [] and by_the_script(archive, tmp_path / "out") == 0


def test_a_merge_heeds_every_store_s_removals_and_puts_no_draft_in_their_place(
    archive, letters, tmp_path
):
    archive.add(write_tree(letters, {"notes.txt": b"final"}))
    archive.replicate(replica := tmp_path / "replica.db")
    archive.remove("letters/a.docx")
    (joined := Archive(tmp_path / "joined.db")).merge(replica, archive.path)
    assert "letters/a.docx" not in restored(joined)
    (alone := Archive(tmp_path / "alone.db")).add(letters)
    alone.remove(NOTES)
    alone.merge(replica)
    assert NOTES not in restored(alone)


def test_a_number_stays_given_though_its_ingest_is_lost(archive, letters):
    sql(archive, "UPDATE events SET agent = 'damaged' WHERE path = ?", NOTES)
    archive.repair()
    archive.remove(NOTES)
    archive.add(write_tree(letters, {"notes.txt": b"other"}))
    assert [entry.version for entry in archive.entries(NOTES)] == [2]


@posix
def test_a_wrong_replica_keeps_its_permissions(archive, tmp_path):
    (tmp_path / "backup").mkdir(0o755)
    with pytest.raises(Io):
        archive.replicate(tmp_path / "backup")
    assert mode(tmp_path / "backup") == 0o755


@posix
def test_an_old_replica_does_not_widen_permissions(archive, letters, tmp_path):
    archive.replicate(tmp_path / "replica.db")
    (letters / "notes.txt").chmod(0o600)
    archive.add(letters)
    Archive(tmp_path / "replica.db").replicate(archive.path)
    assert [entry.mode for entry in archive.entries(NOTES)] == [0o600]


def test_a_store_that_is_cut_before_its_tally_says_what_may_be_lost(archive):
    os.truncate(archive.path, 2 * 4096)
    assert any("without trace" in each.reason for each in archive.verify())
