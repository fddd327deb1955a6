import os
import sys

import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    LOGO,
    illustrated,
    noise,
    restored,
    sha256,
    sql,
    write_tree,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from build_docx import zipped
from docx2md.archive import Archive, ingest, planning
from docx2md.archive.database import NO_ONE
from docx2md.errors import Io, NotFound, Usage

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs links, pipes and raw names")


def paths(archive):
    return [entry.path for entry in archive.entries()]


def test_an_entry_records_path_time_and_place(tmp_path):
    file = write_tree(tmp_path, {"a.txt": b"text"}) / "a.txt"
    os.utime(file, ns=(0, 1_234_567_890_123_456_700))
    archive = Archive(tmp_path / "new" / "store.db")
    archive.add(file)
    (entry,) = archive.entries()
    assert (entry.path, entry.sha256, entry.length) == ("a.txt", sha256(b"text"), 4)
    assert (entry.modified_ns, entry.origin) == (1_234_567_890_123_456_700, str(file.resolve()))
    assert [(event.kind, event.path) for event in archive.events()] == [("ingest", "a.txt")]
    assert os.listdir(tmp_path / "new") == ["store.db"]


@settings(max_examples=15)
@given(
    st.lists(
        st.binary() | st.lists(st.binary()).map(lambda d: zipped(dict(zip("abc", d, strict=False))))
    )
)
def test_any_files_come_back_exactly(tmp_path_factory, contents):
    folder = tmp_path_factory.mktemp("any")
    files = {f"in/{number}": data for number, data in enumerate([b"", *contents])}
    archive = Archive(folder / "store.db")
    archive.add(write_tree(folder, files) / "in")
    assert restored(archive) == files


def test_a_large_file_is_kept_in_pieces(tmp_path):
    files = {"big.docx": illustrated("Big", noise(0, 2_500_000) + bytes(3 << 20))}
    archive = Archive(tmp_path / "store.db")
    archive.add(write_tree(tmp_path, files) / "big.docx")
    assert sql(archive, "SELECT max(length(data)) FROM pieces") == [(1 << 20,)]
    assert restored(archive) == files


def test_a_shared_span_is_stored_once(archive):
    assert sql(archive, "SELECT users FROM pieces WHERE data = ?", LOGO) == [(2,)]


def test_adding_again_changes_nothing(archive, letters):
    before = list(archive.entries()), list(archive.events())
    assert {outcome.status for outcome in archive.add(letters)} == {"skipped"}
    assert (list(archive.entries()), list(archive.events())) == before


def test_new_bytes_from_the_same_place_are_a_new_version_even_if_they_are_old_ones(
    archive, letters
):
    for data in (b"second", LETTERS["notes.txt"], b"fourth"):
        archive.add(write_tree(letters, {"notes.txt": data}))
        assert restored(archive, "letters/notes.txt") == {"letters/notes.txt": data}
    assert [e.version for e in archive.entries() if "notes" in e.path] == [1, 2, 3, 4]
    assert restored(archive, sha256(b"second")) == {"letters/notes.txt": b"second"}


def test_other_bytes_from_another_place_are_refused_before_anything_is_added(archive, tmp_path):
    other = write_tree(tmp_path / "2020" / "letters", {"0.txt": b"new", "notes.txt": b"other"})
    with pytest.raises(Usage, match=r"--as.*--new-version"):
        archive.add(other)
    assert restored(archive) == KEPT
    archive.add(other, prefix="2020/")
    archive.add(other, new_version=True)
    assert restored(archive)["2020/notes.txt"] == restored(archive)["letters/notes.txt"] == b"other"


def test_two_folders_of_one_run_may_not_clash(tmp_path, letters):
    other = write_tree(tmp_path / "2020" / "letters", {"notes.txt": b"other"})
    archive = Archive(tmp_path / "store.db")
    with pytest.raises(Usage):
        archive.add(letters, other)
    assert paths(archive) == []


def test_a_clash_that_arises_after_planning_is_still_refused(tmp_path, letters):
    archive = Archive(tmp_path / "store.db")
    other = write_tree(tmp_path / "2020" / "letters", {"notes.txt": b"other"})
    plan = planning.plan(request := planning.Request(archive.path, [str(other)], NO_ONE))
    archive.add(letters)
    (outcome,) = ingest.write(request, plan, ingest.in_this_process(request, plan))
    assert isinstance(outcome.error, Usage)


def test_the_same_bytes_from_another_place_are_already_there(archive, tmp_path):
    copy = write_tree(tmp_path / "copy" / "letters", LETTERS)
    assert {outcome.status for outcome in archive.add(copy)} == {"skipped"}


@pytest.mark.parametrize("prefix", ["../up", "a/../../up", os.path.abspath("/up")])
def test_a_prefix_stays_inside_the_tree(archive, letters, prefix):
    with pytest.raises(Usage, match="--as"):
        archive.add(letters, prefix=prefix)


def test_the_store_may_lie_in_the_folder(letters):
    archive = Archive(letters / "store.db")
    (letters / "store.db.index").write_bytes(b"")
    archive.add(letters)
    assert restored(archive) == KEPT


@linux
def test_odd_names_are_kept(tmp_path):
    names = ["~$a.docx", "._a.docx", os.fsdecode(b"caf\xe9.docx"), "a\nb", "a\\b", "?#%20"]
    files = {f"odd/{name}": os.fsencode(name) for name in names}
    archive = Archive(tmp_path / os.fsdecode(b"?#%20\xff.db"))
    archive.add(write_tree(tmp_path, files) / "odd")
    assert restored(archive) == files
    assert restored(archive, f"odd/{names[2]}") == {f"odd/{names[2]}": b"caf\xe9.docx"}
    assert archive.verify() == []


@linux
def test_what_is_no_file_is_reported_and_stops_nothing(tmp_path, letters):
    (letters / "loop").symlink_to(".")
    (letters / "dangling").symlink_to("nowhere")
    (letters / "link.txt").symlink_to("notes.txt")
    os.mkfifo(letters / "pipe")
    archive = Archive(tmp_path / "store.db")
    unkept = {o.path: o.status for o in archive.add(letters) if o.status != "ok"}
    assert unkept == {
        "letters/loop": "skipped",
        "letters/pipe": "skipped",
        "letters/dangling": "declined",
    }
    assert restored(archive) == KEPT | {"letters/link.txt": LETTERS["notes.txt"]}


def test_a_lone_file_that_fails_is_raised(archive, tmp_path):
    with pytest.raises(Io, match="absent"):
        archive.add(tmp_path / "absent.docx")


def test_an_id_is_a_path_a_hash_or_a_unique_prefix(archive, letters):
    digest = sha256(LETTERS["a.docx"])
    for id in ("letters/a.docx", digest, digest[:8].upper()):
        assert restored(archive, id) == {"letters/a.docx": LETTERS["a.docx"]}
    with pytest.raises(NotFound):
        restored(archive, "letters/z.docx")
    twins = [data for number in range(99) if sha256(data := b"%d" % number)[0] == "0"]
    archive.add(write_tree(letters, {"x": twins[0], "y": twins[1]}))
    with pytest.raises(Usage, match="give more"):
        restored(archive, "0")
