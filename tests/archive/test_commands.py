"""The commands, each in a fresh process."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from archive.stores import KEPT, LETTERS, PHOTO, read_tree, records, sha256, spoil, write_tree

from build_docx import docx, p, run
from docx2md.archive import Archive
from docx2md.cli.archive import app


def paths(found):
    return [record["source"]["path"] for record in found]


def test_a_document_outlives_its_source(tmp_path, letters):
    store, cover = tmp_path / "store.db", tmp_path / "a.docxcover"
    assert paths(records("add", store, letters)) == sorted(KEPT)
    assert run("encode", letters / "a.docx", "--out", cover).returncode == 0
    shutil.rmtree(letters)
    again = run("encode", "letters/a.docx", "--archive", store, "--out", "-", encoding=None)
    assert again.stdout == cover.read_bytes()
    for source in ([cover], ["letters/a.docx", "--archive", store]):
        assert run("convert", *source).stdout == "Dear Ada\n"
        assert run("materialize", *source, "--out", tmp_path / "a.docx").returncode == 0
        assert (tmp_path / "a.docx").read_bytes() == LETTERS["a.docx"]
        (tmp_path / "a.docx").unlink()
    records("restore", store, "--out-dir", tmp_path / "out")
    assert read_tree(tmp_path / "out") == KEPT


def test_encode_reads_a_pipe_and_never_replaces_its_input(tmp_path, letters):
    cover = tmp_path / "a.docxcover"
    result = run("encode", "-", "-o", cover, input=b"no ZIP", encoding=None)
    assert result.returncode == 0 and b"not read as a ZIP" in result.stderr
    assert run("encode", cover, "-o", cover).returncode == 2


def test_records_name_their_source(archive):
    data = LETTERS["a.docx"]
    source = {"path": "letters/a.docx", "sha256": sha256(data), "length": len(data)}
    listed = json.loads(run("archive", "list", archive.path, "--format", "json").stdout)
    assert (listed[0]["schema"], listed[0]["source"]) == ("docx2md.archive.entry/1", source)
    (hit,) = records("search", archive.path, "Ada")
    assert (hit["source"], hit["story"], hit["snippet"]) == (source, "main", "Dear Ada")


def test_damage_is_named_and_repaired(archive, letters, tmp_path):
    spoil(archive, PHOTO)
    assert paths(records("verify", archive.path, code=7)) == ["letters/sub/c.docx"]
    records("restore", archive.path, "--out-dir", tmp_path / "out", code=1)
    records("restore", archive.path, "letters/sub/c.docx", "--out-dir", tmp_path / "out", code=7)
    records("repair", archive.path, code=7)
    assert paths(records("repair", archive.path, "--from", letters)) == ["letters/sub/c.docx"]
    assert records("verify", archive.path) == []


def test_stores_are_joined_pruned_and_handed_over(archive, tmp_path):
    store = tmp_path / "joined.db"
    assert len(records("merge", store, archive.path)) == len(KEPT)
    assert paths(records("remove", store, "letters/a.docx")) == ["letters/a.docx"]
    assert len(records("export", store, "--bagit", tmp_path / "bag")) == len(KEPT) - 1
    assert [event["kind"] for event in records("log", store)] == ["ingest"] * 4 + [
        "removal",
        "export",
    ]


def test_one_bad_file_is_one_line_and_exit_code_one(tmp_path, letters):
    result = run("archive", "add", "store.db", "absent.docx", letters, "--quiet", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("docx2md: Io: absent.docx: ") and result.stderr.count("\n") == 1
    assert len(list(Archive(tmp_path / "store.db").entries())) == len(KEPT)


@pytest.mark.skipif(sys.platform == "win32", reason="no such names")
def test_names_and_text_do_not_reach_the_terminal_raw(tmp_path):
    folder = write_tree(tmp_path / "in", {"\x1b[2J\n.docx": docx(p("word \x9b2J\u202e"))})
    store = tmp_path / "store.db"
    for command in (["add", store, folder], ["list", store], ["search", store, "word"]):
        line = run("archive", *command).stdout.removesuffix("\n")
        assert "\\x1b[2J\\n.docx" in line and line.isprintable()


def test_the_manual_has_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "archive.md").read_text("utf-8")
    for command in app.registered_commands:
        assert f"archive {command.name or command.callback.__name__} " in manual
