"""Damage: that it is found, that it is never handed out, and that it is repaired."""

import os
import random
import shutil
from pathlib import Path

import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    LOGO,
    PHOTO,
    flip,
    illustrated,
    restored,
    sha256,
    spoil,
    sql,
    write_tree,
)

from docx2md.archive import Archive, schema
from docx2md.errors import IntegrityMismatch, InvalidContainer, UnsupportedVersion


@pytest.fixture
def replica(archive, tmp_path):
    return Archive(shutil.copy(archive.path, tmp_path / "replica.db"))


@pytest.fixture(params=["replica", "originals"])
def donor(request, replica, letters):
    return replica.path if request.param == "replica" else letters


def damaged(archive):
    return [damage.path for damage in archive.verify() if damage.sha256]


def assert_repaired(archive, donor, expected=KEPT):
    assert not [outcome.error for outcome in archive.repair(donor) if outcome.error]
    assert archive.verify() == []
    assert restored(archive) == expected


def test_a_valid_store_verifies_and_logs_it(archive):
    assert archive.verify() == []
    last = list(archive.events())[-1]
    assert (last.kind, last.outcome) == ("verify", "success")
    assert archive.repair() == []


def test_every_user_of_a_damaged_span_is_named_and_repaired(archive, donor):
    spoil(archive, LOGO)
    assert damaged(archive) == ["letters/a.docx", "letters/b.docx"]
    assert_repaired(archive, donor)
    logged = [
        (event.kind, event.outcome) for event in archive.events() if "b.docx" in str(event.path)
    ]
    found = [("verify", "failure")] * 2  # By `verify`, and again by `repair`.
    assert logged == [("ingest", "success"), *found, ("repair", "success")]


def test_adding_a_valid_file_repairs_the_span_it_shares(archive, tmp_path):
    spoil(archive, LOGO)
    archive.add(write_tree(tmp_path, {"new.docx": illustrated("New", LOGO)}) / "new.docx")
    assert archive.verify() == []


@pytest.mark.parametrize("harm", ["UPDATE covers SET cover = 7", "DELETE FROM pieces"])
def test_adding_the_originals_again_repairs(archive, letters, harm):
    sql(archive, harm)
    assert len(damaged(archive)) == len(KEPT)
    assert {outcome.note for outcome in archive.add(letters)} == {"repaired"}
    assert archive.verify() == []


def test_a_cover_cannot_stand_in_for_another(archive):
    sql(archive, "UPDATE covers SET cover = (SELECT cover FROM covers WHERE rowid = 1)")
    assert list(restored(archive)) == ["letters/a.docx"]


def test_two_damaged_stores_make_one_valid_document(archive, replica):
    spoil(archive, PHOTO)
    sql(replica, "DELETE FROM pieces WHERE data != ?", PHOTO)
    assert_repaired(archive, replica.path)


def test_what_the_donor_lacks_stays_reported(archive, replica):
    spoil(archive, PHOTO)
    spoil(replica, PHOTO)
    (outcome,) = archive.repair(replica.path)
    assert (outcome.path, type(outcome.error)) == ("letters/sub/c.docx", IntegrityMismatch)


@pytest.mark.parametrize("table", schema.CATALOGUES)
@pytest.mark.parametrize(
    "harm", ["UPDATE {} SET path = 'x'", "UPDATE {} SET modified_ns = 1", "DELETE FROM {}"]
)
def test_one_damaged_entry_is_found_and_hides_no_version(archive, letters, table, harm):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    sql(archive, harm.format(table) + " WHERE version = 2")
    (damage,) = archive.verify()
    assert "letters/notes.txt" in damage.path
    assert restored(archive, "letters/notes.txt") == {"letters/notes.txt": b"later"}
    assert_repaired(archive, None, KEPT | {"letters/notes.txt": b"later"})


def test_an_entry_lost_from_both_copies_is_named_by_the_log(archive, donor, tmp_path):
    for table in schema.CATALOGUES:
        sql(archive, f"DELETE FROM {table} WHERE path = 'letters/b.docx'")
    assert damaged(archive) == ["letters/b.docx"]
    assert [o.path for o in archive.restore(tmp_path / "out") if o.error] == ["letters/b.docx"]
    assert_repaired(archive, donor)


def test_a_lost_latest_version_is_not_replaced_by_the_one_before(archive, letters):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    for table in schema.CATALOGUES:
        sql(archive, f"DELETE FROM {table} WHERE version = 2")
    assert "letters/notes.txt" not in restored(archive)
    assert_repaired(archive, letters, KEPT | {"letters/notes.txt": b"later"})


def test_a_cover_under_the_wrong_hash_is_no_document(archive, donor):
    sql(archive, "UPDATE covers SET sha256 = zeroblob(32) WHERE rowid = 1")
    assert damaged(archive) == ["letters/a.docx"]
    assert_repaired(archive, donor)


def test_a_path_damaged_everywhere_comes_back_from_the_donor(archive, donor):
    store = Path(archive.path)
    store.write_bytes(store.read_bytes().replace(b"letters/b.docx", b"letters/b.dock"))
    assert [d.sha256 for d in archive.verify() if d.sha256] == [sha256(LETTERS["b.docx"])]
    with pytest.raises(IntegrityMismatch, match="missing"):
        list(archive.entries())
    with archive.open(sha256(LETTERS["b.docx"])) as document:
        assert document.markdown() == "Dear Bob\n"
    assert_repaired(archive, donor)


@pytest.mark.parametrize("number", [2, len(KEPT)])
def test_a_lost_event_is_found_and_comes_back_from_a_replica(archive, replica, number):
    sql(archive, "DELETE FROM events WHERE id = ?", number)
    assert "log" in archive.verify()[0].reason
    assert_repaired(archive, replica.path)
    assert list(archive.events())[: len(KEPT)] == list(replica.events())


def test_an_event_that_stays_lost_is_admitted(archive):
    sql(archive, "UPDATE events SET time = '1999' WHERE id = 1")
    assert_repaired(archive, None)
    assert "loss" in [event.kind for event in archive.events()]


def test_a_damaged_restore_script_is_found_and_rewritten(archive):
    sql(archive, "UPDATE readme SET text = text || ' '")
    assert "script" in archive.verify()[0].reason
    assert_repaired(archive, None)


def test_repair_does_not_bring_back_what_was_removed(archive, replica):
    archive.remove("letters/a.docx")
    sql(archive, "DELETE FROM events WHERE id = 2")
    assert_repaired(archive, replica.path, {k: v for k, v in KEPT.items() if "a.docx" not in k})


@pytest.mark.parametrize("table", ["pieces", "spares"])
def test_a_span_that_ten_share_survives_damage_to_either_copy(tmp_path, table):
    files = {f"in/{number}.docx": illustrated(str(number), LOGO) for number in range(10)}
    archive = Archive(tmp_path / "store.db")
    archive.add(write_tree(tmp_path, files) / "in")
    sql(archive, f"UPDATE {table} SET data = zeroblob(3000) WHERE data = ?", LOGO)
    assert restored(archive) == files
    assert ["two copies" in damage.reason for damage in archive.verify()] == [True]
    assert_repaired(archive, None, files)
    archive.remove("in/0.docx")
    assert sql(archive, "SELECT * FROM spares") == []


@pytest.mark.parametrize("offset", [0, 16, 18, 30, 68, schema.PAGE_SIZE - 9])
def test_a_bad_bit_in_the_first_page_needs_no_donor(archive, offset):
    flip(archive, offset, bit=2)
    assert_repaired(Archive(archive.path), None)


def test_a_store_that_is_cut_short_gives_what_is_whole_and_is_rebuilt(archive, replica, letters):
    os.truncate(archive.path, os.path.getsize(archive.path) - schema.PAGE_SIZE)
    assert "letters/a.docx" in restored(archive)
    assert "letters/sub/c.docx" in damaged(archive)
    assert_repaired(archive, replica.path)
    assert sorted(os.listdir(letters.parent.parent)) == ["2019", "replica.db", "store.db"]


def test_a_store_cut_to_its_first_pages_does_not_pass_for_an_empty_one(archive, replica, tmp_path):
    os.truncate(archive.path, 2 * schema.PAGE_SIZE)
    alone = Archive(shutil.copy(archive.path, tmp_path / "alone.db"))
    assert any("without trace" in str(outcome.error) for outcome in alone.repair())
    assert_repaired(archive, replica.path)


def test_pages_that_could_not_be_read_are_kept_if_documents_stay_lost(archive, tmp_path):
    ((page,),) = sql(archive, "SELECT rootpage FROM sqlite_master WHERE name = 'pieces'")
    flip(archive, (page - 1) * schema.PAGE_SIZE, bit=6)
    assert any(outcome.error for outcome in archive.repair())
    (aside,) = tmp_path.glob("store.db.damaged-*")
    assert PHOTO[:16] in aside.read_bytes()


@pytest.mark.parametrize("seed", range(4))
def test_a_flipped_bit_never_gives_wrong_bytes_and_is_always_repaired(archive, replica, seed):
    valid = Path(replica.path).read_bytes()
    in_use = [offset for offset, byte in enumerate(valid) if byte]
    structure = [offset for offset in in_use if offset % schema.PAGE_SIZE < 24]
    choose = random.Random(seed)
    for offset in choose.sample(in_use, 6) + choose.sample(structure, 6):
        Path(archive.path).write_bytes(valid)
        flip(archive, offset, choose.randrange(8))
        try:
            files, lost = restored(archive), damaged(archive)
        except (InvalidContainer, UnsupportedVersion):
            assert offset < schema.PAGE_SIZE
        else:
            assert files == {path: data for path, data in KEPT.items() if path not in lost}
        assert_repaired(archive, replica.path)
