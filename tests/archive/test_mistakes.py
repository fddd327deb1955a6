"""Slips that must not cost a document, and damage that must not pass for an older version."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

import docx2md
from build_docx import docx, p, run


def history(tmp_path, name, *contents):
    """A store in which `a.txt` has had each of `contents` in turn."""
    archive, file = docx2md.Archive(tmp_path / f"{name}.db"), tmp_path / name / "a.txt"
    file.parent.mkdir()
    for content in contents:
        file.write_bytes(content)
        archive.add(file)
    return archive


def damage(archive, *statements):
    with closing(sqlite3.connect(archive.path)) as database:
        database.executescript(";".join(statements))


def test_a_short_name_does_not_remove_what_hashes_to_it(tmp_path):
    archive, digest = history(tmp_path, "s", b"kept"), hashlib.sha256(b"kept").hexdigest()
    with pytest.raises(docx2md.NotFound):
        archive.remove(digest[:4])
    assert [outcome.path for outcome in archive.remove(digest[:6])] == ["a.txt"]


def test_a_lost_latest_version_is_not_replaced_by_the_one_before(tmp_path):
    archive = history(tmp_path, "s", b"old", b"new")
    damage(
        archive, *(f"DELETE FROM {t} WHERE version = 2" for t in ("documents", "documents_copy"))
    )
    assert [outcome.status for outcome in archive.restore(tmp_path / "out", "a.txt")] == [
        "declined"
    ]
    with pytest.raises(docx2md.IntegrityMismatch):
        list(archive.entries())


def test_verify_names_the_path_of_a_damaged_entry(tmp_path):
    archive = history(tmp_path, "s", b"one")
    damage(archive, "UPDATE documents SET path = 'b.txt'")
    done = run("archive", "verify", archive.path, "--format=jsonl")
    assert (done.returncode, json.loads(done.stdout)["source"]["path"]) == (7, "a.txt")


def test_stores_that_disagree_on_the_latest_do_not_merge_unasked(tmp_path):
    ours, theirs = history(tmp_path, "p", b"x", b"y"), history(tmp_path, "q", b"y", b"x")
    with pytest.raises(docx2md.Usage, match="--new-version"):
        ours.merge(theirs.path)
    for _ in range(2):
        ours.merge(theirs.path, new_version=True)
    assert [entry.sha256 for entry in ours.entries()] == [
        hashlib.sha256(content).hexdigest() for content in (b"x", b"y", b"x")
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["archive", "add", "s.db", "in", "--report", "in/notes.txt"],
        ["archive", "add", "s.db", "-"],
        ["chunk", "in", "--out", "r", "--report", "./r"],
        ["convert", "in", "--out-dir", ""],
    ],
)
def test_a_slip_is_a_usage_error(tmp_path, arguments):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/notes.txt").write_text("precious")
    assert run(*arguments, cwd=tmp_path).returncode == 2
    assert (tmp_path / "in/notes.txt").read_text() == "precious"


def test_a_stored_descriptor_is_read_as_one_on_request(tmp_path):
    (tmp_path / "a.docx").write_bytes(docx(p("Inside")))
    run("encode", "a.docx", "--out", "a.docxcover", cwd=tmp_path)
    run("archive", "add", "s.db", "a.docxcover", cwd=tmp_path)
    assert (
        run("a.docxcover", "--archive", "s.db", "--descriptor", cwd=tmp_path).stdout == "Inside\n"
    )
