"""Each command over many files."""

import csv
import hashlib
import json
import os
import subprocess
import sys

import pytest
from batch.runs import folder, lines, numbered, posix, started, texts, tree, verdicts

from build_docx import EXAMPLE, run
from docx2md import Archive, Batch

CUT = b"PK\x03\x04 and no more"


@pytest.fixture
def mixed(tmp_path):
    return folder(tmp_path / "in", {"a.docx": "Alpha", "bad.docx": CUT, "z/c.docx": "Gamma"})


def test_a_declined_file_gets_a_message_and_a_report_line(mixed, tmp_path):
    done = run("convert", "in", "--out-dir", "out", "--report", "r", "--quiet", cwd=tmp_path)
    path = os.path.join("in", "bad.docx")
    record = lines((tmp_path / "r").read_text())[1]
    assert done.returncode == 1
    assert done.stderr == f"docx2md: InvalidZipStructure: {path}: {record.pop('message')}\n"
    assert record == {
        "schema": "docx2md.report/1",
        "source": {"path": path, "sha256": hashlib.sha256(CUT).hexdigest(), "length": len(CUT)},
        "status": "declined",
        "error": "InvalidZipStructure",
        "output": None,
        "warnings": [],
        "salvaged": False,
        "left_out": {},
        "pictures_left_out": 0,
        "concealed_characters": 0,
        "diagrams": 0,
        "lacks_headings": False,
    }
    assert texts(tmp_path / "out") == {"a.md": "Alpha", "z/c.md": "Gamma"}


def test_one_named_file_exits_with_its_own_code(mixed, tmp_path):
    assert run("convert", mixed / "bad.docx", "--out-dir", tmp_path / "out").returncode == 18


def test_output_is_the_same_for_any_number_of_workers(tmp_path):
    source = folder(tmp_path / "in", numbered(120))
    found = []
    for workers in (1, 3):
        out, batch = tmp_path / str(workers), Batch(workers=workers)
        report = [result.to_dict() for result in batch.convert(source, out_dir=out)]
        found.append((report, tree(out), [result.value for result in batch.chunks(source)]))
    assert found[0] == found[1]
    assert len(found[0][0]) == 120


def test_audit_has_a_record_for_every_file(mixed, tmp_path):
    done = run("audit", mixed, tmp_path / "gone.docx", "--format", "json")
    records = json.loads(done.stdout)
    assert done.returncode == 1
    assert [record["declined"] for record in records] == [None, "InvalidZipStructure", None, "Io"]
    assert records[1] == json.loads(run("audit", mixed / "bad.docx", "--format", "json").stdout)
    assert done.stderr.endswith("docx2md: 2 files audited, 2 declined\n")


@pytest.mark.parametrize("format", ["text", "csv", "html"])
def test_every_audit_format_shows_a_file_that_could_not_be_read(mixed, tmp_path, format):
    done = run("audit", mixed, tmp_path / "gone.docx", "--format", format, "--workers", 1)
    assert done.returncode == 1 and "gone.docx" in done.stdout and "c.docx" in done.stdout
    if format == "csv":
        assert len(list(csv.DictReader(done.stdout.splitlines()))) == 4


def test_chunks_are_those_of_each_file_in_turn(mixed):
    alone = [run("chunk", mixed / name).stdout for name in ("a.docx", "z/c.docx")]
    done = run("chunk", mixed)
    assert (done.returncode, done.stdout) == (1, "".join(alone))


def test_materialize_rebuilds_a_folder_of_descriptors(mixed, tmp_path):
    covers = tmp_path / "covers"
    for name, cover in {"a.docx": "a", "bad.docx": "bad.docx", "z/c.docx": "z/c.docx"}.items():
        run("encode", mixed / name, "--out", covers / f"{cover}.docxcover")
    done = run("materialize", covers, "--out-dir", tmp_path / "out", "--format", "json")
    assert done.returncode == 0 and "opaque cover: InvalidZipStructure" in done.stderr
    assert [record["cover"] for record in json.loads(done.stdout)] == ["zip", "opaque", "zip"]
    assert tree(tmp_path / "out") == tree(mixed)
    strict = run("materialize", covers, "--strict", "--format", "jsonl")
    assert (strict.returncode, len(lines(strict.stdout))) == (1, 2)


def test_summaries_are_added_up_even_when_files_are_skipped(mixed, tmp_path):
    for _ in range(2):
        done = run("convert", mixed, "--out-dir", tmp_path / "out", "--summary")
        assert done.stdout.startswith("paragraphs: 2\nheadings: 0\n")


def test_the_archive_keeps_what_the_readers_skip_and_serves_several_ids(mixed, tmp_path):
    folder(mixed, {"~$a.docx": b"owner", "._a.docx": b"fork"})
    store, report = tmp_path / "store.db", tmp_path / "report"
    for status in ("ok", "skipped"):
        done = run("archive", "add", store, mixed, "--workers", 2, "--report", report)
        assert done.returncode == 0
        assert list(verdicts(report).values()) == [status] * 5
    assert Archive(store).verify() == []
    run("convert", "--archive", store, "in/a.docx", "in/z/c.docx", "--out-dir", tmp_path / "out")
    assert texts(tmp_path / "out") == {"a.md": "Alpha", "c.md": "Gamma"}


def test_versions_of_one_path_are_numbered_in_the_order_given(tmp_path):
    slow = os.urandom(4 << 20)
    years = [folder(tmp_path / f"{n}/l", {"a": data}) for n, data in enumerate((slow, b"2", b"33"))]
    list(Batch(workers=3).add(tmp_path / "store.db", *years, new_version=True))
    assert [entry.length for entry in Archive(tmp_path / "store.db").entries()] == [len(slow), 1, 2]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("convert in", "--out-dir DIR"),
        ("convert in/a.docx in/bad.docx --out x.md", "--out-dir DIR"),
        ("materialize in --out x.docx", "--out-dir DIR"),
        ("convert in --out x.md --out-dir x", "not both"),
        ("audit in -", "standard input"),
        ("audit in --workers 0", "at least 1"),
        ("audit in --timeout 0", "above 0"),
        ("chunk in --max-chars 0", "at least 1"),
        ("chunk in --out x --report x", "the same name"),
    ],
)
def test_a_run_that_makes_no_sense_says_what_to_do(mixed, tmp_path, arguments, advice):
    done = run(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and advice in done.stderr
    assert os.listdir(tmp_path) == ["in"]


def python(code, *arguments):
    command = [sys.executable, "-c", f"import sys\n{code}", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("missing", "arguments", "advice"),
    [
        ("fsspec", ["s3://bucket/a.docx"], "fsspec is missing; run: pip install"),
        ("s3fs", ["audit", "s3://bucket/a.docx", "s3://bucket/b.docx"], '"s3fs>='),
        ("distributed", ["audit", "a", "--scheduler", "127.0.0.1:1"], "the cluster extra"),
        ("mcp", ["mcp", "."], 'pip install "mcp>='),
        ("metafile_render", [EXAMPLE, "--assets-dir", "a", "--web-images"], "the images extra"),
        ("tokenizers", ["chunk", "a", "--max-tokens", "9", "--tokenizer", "t"], "tokenizers extra"),
    ],
)
def test_a_missing_extra_is_one_line(missing, arguments, advice):
    done = python(f"sys.modules[{missing!r}] = None; import docx2md.cli as c; c.main()", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and advice in done.stderr


def test_converting_one_file_imports_nothing_of_workers(mixed):
    code = "import atexit, docx2md.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    text, *imported = python(code, mixed / "a.docx").stdout.split()
    assert text == "Alpha" and "docx2md.cli.convert" in imported
    assert not {"docx2md.batch.pool", "rich", "fsspec", "multiprocessing", "json"} & set(imported)


@posix
def test_a_terminal_gets_a_progress_bar(mixed, tmp_path):
    ours, theirs = os.openpty()
    arguments = "convert", mixed, "--out-dir", tmp_path / "out"
    with started("docx2md", *arguments, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        while b"converted, 1 declined" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b"3/3" in shown and b"InvalidZipStructure" in shown
