"""Restoring, by docx2md and by the script that each store carries."""

import os
import subprocess
import sys

import pytest
from archive.stores import (
    KEPT,
    LETTERS,
    PHOTO,
    read_tree,
    record_as,
    sha256,
    spoil,
    sql,
    write_tree,
)

from docx2md.errors import Io, Usage

links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")


def by_library(archive, out):
    return not any(outcome.error for outcome in archive.restore(out))


def by_script(archive, out):
    ((script,),) = sql(archive, "SELECT text FROM readme WHERE name = 'restore.py'")
    # -I and -S: nothing but the standard library can be imported.
    command = [sys.executable, "-I", "-S", "-c", script, archive.path, out]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in result.stderr
    return result.returncode == 0


both = pytest.mark.parametrize("restore", [by_library, by_script])


@both
def test_the_tree_comes_back_with_its_times(archive, letters, tmp_path, restore):
    assert restore(archive, tmp_path / "out")
    assert read_tree(tmp_path / "out") == KEPT
    for name in LETTERS:
        restored = tmp_path / "out" / "letters" / name
        assert restored.stat().st_mtime_ns == (letters / name).stat().st_mtime_ns


def test_the_script_gives_earlier_versions_too(archive, letters, tmp_path):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    assert by_script(archive, tmp_path / "out")
    earlier = {"letters/notes.txt": b"later", "letters/notes.txt.~1~": LETTERS["notes.txt"]}
    assert read_tree(tmp_path / "out") == KEPT | earlier


@both
def test_a_different_file_is_left_alone(archive, tmp_path, restore):
    out = write_tree(tmp_path / "out", {"letters/a.docx": b"mine"})
    assert not restore(archive, out)
    assert read_tree(out) == KEPT | {"letters/a.docx": b"mine"}


def test_overwrite_replaces_a_file_and_the_same_file_is_skipped(archive, tmp_path):
    out = write_tree(tmp_path / "out", KEPT | {"letters/a.docx": b"mine"})
    outcomes = archive.restore(out, overwrite=True)
    assert [outcome.status for outcome in outcomes] == ["ok", "skipped", "skipped", "skipped"]
    assert read_tree(out) == KEPT


@pytest.mark.parametrize("name", ["store.db", "store.db-journal"])
def test_the_store_itself_is_never_overwritten(archive, tmp_path, name):
    record_as(archive, "letters/a.docx", name)
    (outcome,) = archive.restore(tmp_path, name, overwrite=True)
    assert isinstance(outcome.error, Usage)


@both
def test_a_damaged_document_leaves_nothing_and_stops_nothing(archive, tmp_path, restore):
    spoil(archive, PHOTO)
    assert not restore(archive, tmp_path / "out")
    assert read_tree(tmp_path / "out") == {k: v for k, v in KEPT.items() if "c.docx" not in k}


@both
@pytest.mark.parametrize(
    "path",
    [
        "../escaped",
        "a/../../escaped",
        "{tmp}/escaped",
        "a\0b",
        "",
        pytest.param("a/" * 3000 + "b", id="deep"),
    ],
)
def test_a_forged_path_stays_in_the_folder(archive, tmp_path, restore, path):
    record_as(archive, "letters/a.docx", path.format(tmp=tmp_path))
    # On Windows a colon or a NUL is one more character that a name cannot have.
    is_renamed = os.name == "nt" and restore is by_library and ("{tmp}" in path or "\0" in path)
    assert restore(archive, tmp_path / "out") == is_renamed
    assert sorted(os.listdir(tmp_path)) == ["2019", "out", "store.db"]
    assert len(read_tree(tmp_path / "out")) == len(KEPT) - (not is_renamed)


@links
@both
def test_a_link_in_the_folder_does_not_lead_out(archive, tmp_path, restore):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "out" / "letters").mkdir(parents=True)
    (tmp_path / "out" / "letters" / "sub").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "out" / "letters" / "a.docx").symlink_to(tmp_path / "elsewhere" / "a")
    assert not restore(archive, tmp_path / "out")
    assert os.listdir(tmp_path / "elsewhere") == []


def test_two_versions_cannot_share_a_name(archive, letters, tmp_path):
    archive.add(write_tree(letters, {"notes.txt": b"later"}))
    with pytest.raises(Usage, match="two versions"):
        archive.restore(tmp_path / "out", sha256(b"later"), sha256(LETTERS["notes.txt"]))


def test_a_file_is_no_folder_to_restore_into(archive, letters):
    with pytest.raises(Io):
        archive.restore(letters / "a.docx")
