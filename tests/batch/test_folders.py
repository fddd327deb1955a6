"""Which files of a real folder are taken, and what their outputs are called."""

import json
import os
import re
from urllib.parse import unquote

import pytest
from batch.runs import ILLUSTRATED, folder, posix, statuses, texts, tree, verdicts

from build_docx import PNG, docx, p, run
from docx2md import Batch, Io, Usage
from docx2md.batch import output_names


def convert(*sources, out, **options):
    return list(Batch(workers=1).convert(*sources, out_dir=out, **options))


def test_the_tree_is_mirrored_and_only_documents_are_taken(tmp_path):
    contents = {"a/b.docx": "B", "LOUD.DOCX": "Loud", "t.Dotm": "T", "notes.txt": b"plain"}
    source = folder(tmp_path / "in", contents | {"a/~$b.docx": b"owner", "._t.Dotm": b"fork"})
    done = run("convert", source, "--out-dir", tmp_path / "out", "--report", tmp_path / "r")
    assert (done.returncode, done.stdout) == (0, "")
    assert done.stderr.startswith("docx2md: 3 files converted, 2 skipped, 1 passed over by name")
    assert texts(tmp_path / "out") == {"a/b.md": "B", "LOUD.md": "Loud", "t.md": "T"}
    assert list(verdicts(tmp_path / "r").items()) == [
        ("._t.Dotm", "skipped"),
        ("LOUD.DOCX", "ok"),
        ("b.docx", "ok"),
        ("~$b.docx", "skipped"),
        ("t.Dotm", "ok"),
    ]


def test_a_source_that_is_named_is_tried_whatever_its_name(tmp_path):
    source = folder(tmp_path, {"~$a.docx": "A", "b.bin": "B"})
    convert(source / "~$a.docx", source / "b.bin", out=tmp_path / "out")
    assert texts(tmp_path / "out") == {"~$a.md": "A", "b.md": "B"}


def test_sources_that_would_share_an_output_keep_their_extensions(tmp_path):
    contents = {"b.docx": "1", "b.docm": "2", "b.docx.docx": "3", "c.docx": "4", "c.md/d.docx": "5"}
    convert(folder(tmp_path / "in", contents), out=tmp_path / "out")
    assert texts(tmp_path / "out") == {
        "b.docx.md": "1",
        "b.docm.md": "2",
        "b.docx.docx.md": "3",
        "c.docx.md": "4",
        "c.md/d.md": "5",
    }


def test_several_sources_go_under_their_own_names_and_namesakes_are_numbered(tmp_path):
    folder(tmp_path, {"x/l/a.docx": "1", "y/l/a.docx": "2", "x/a.docx": "3", "y/a.docx": "4"})
    given = [tmp_path / name for name in ("x/l", "y/l", "x/a.docx", "y/a.docx", "x/l")]
    results = convert(*given, out=tmp_path / "out")
    expected = {"l/a.md": "1", "l~2/a.md": "2", "a.docx.md": "3", "a.docx~2.md": "4"}
    assert texts(tmp_path / "out") == expected
    assert [result.output for result in results] == list(expected)


def test_names_that_differ_only_in_case_each_get_an_output(tmp_path):
    source = folder(tmp_path / "in", {"A.docx": "1", "a.docx": "2", "b.DOCX": "3", "b.docx": "4"})
    if len(tree(source)) < 4:
        pytest.skip("this file system ignores case")
    convert(source, out=tmp_path / "out")
    assert texts(tmp_path / "out") == {"A.md": "1", "a.md": "2", "b.DOCX.md": "3", "b.docx.md": "4"}


def test_where_the_output_ignores_case_such_names_are_numbered(tmp_path):
    namer = output_names.Namer(str(tmp_path), output_names.MARKDOWN)
    namer._ignores_case = True  # What the probe finds on macOS and Windows.
    named = namer.name(["Sub", "sub", "A.docx", "a.docx", "b.docx"], folders={0, 1})
    assert list(named) == ["Sub", "sub~2", "A.docx.md", "a.docx~2.md", "b.md"]


def test_a_name_that_is_not_utf8_is_kept_and_reported(tmp_path):
    try:
        source = folder(tmp_path / "in", {os.fsdecode(b"caf\xe9.docx"): "Coffee"})
    except (OSError, UnicodeError):
        pytest.skip("this file system has no such names")
    arguments = "convert", source, "--out-dir", tmp_path / "out", "--report", tmp_path / "r"
    for status in ("ok", "skipped"):
        assert run(*arguments, "--front-matter").returncode == 0
        assert verdicts(tmp_path / "r") == {"caf\udce9.docx": status}
    assert list(texts(tmp_path / "out")) == ["caf\udce9.md"]


@posix
def test_links_and_pipes_never_trap_the_walk(tmp_path):
    source = folder(tmp_path / "in", {"a.docx": "A"})
    (source / "link.docx").symlink_to("a.docx")
    (source / "loop").symlink_to(source)
    (source / "nowhere.docx").symlink_to("missing")
    (source / "self.docx").symlink_to("self.docx")
    os.mkfifo(source / "tube.docx")
    results = convert(source, out=tmp_path / "out")
    assert statuses(results) == ["ok", "ok", "skipped", "declined", "declined", "declined"]
    assert all(isinstance(result.error, Io) for result in results[3:])
    assert texts(tmp_path / "out") == {"a.md": "A", "link.md": "A"}


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="nothing is unreadable")
def test_an_unreadable_file_or_folder_is_declined(tmp_path):
    source = folder(tmp_path / "in", {"a.docx": "A", "b/c.docx": "C", "d.docx": "D"})
    (source / "a.docx").chmod(0)
    (source / "b").chmod(0)
    results = convert(source, out=tmp_path / "out")
    (source / "b").chmod(0o700)
    assert statuses(results) == ["declined", "declined", "ok"]


def test_an_output_folder_inside_the_input_is_not_read(tmp_path):
    source = folder(tmp_path, {"a.docx": "A", "z/b.docx": "B"})
    for status in ("ok", "skipped"):
        results = Batch(workers=1).materialize(source, out_dir=source / "out")
        assert statuses(results) == [status] * 2
    assert set(tree(source / "out")) == {"a.docx", "z/b.docx"}


def test_markdown_may_go_beside_its_source(tmp_path):
    source = folder(tmp_path, {"a.docx": "A", "z/b.docx": "B"})
    assert statuses(convert(source, out=source)) == ["ok", "ok"]
    assert texts(source) == {"a.md": "A", "z/b.md": "B"}


def test_an_output_never_replaces_an_input(tmp_path):
    source = folder(tmp_path / "in", {"a.docx": "Outer", "in/a.docx": "Inner", "w.md": "Word"})
    before = tree(source)
    batch = Batch(workers=1)
    refused = [
        *batch.materialize(source, out_dir=source),
        list(batch.materialize(source, out_dir=tmp_path))[1],
        *batch.convert(source / "w.md", out_dir=source),
    ]
    assert [type(result.error) for result in refused] == [Usage] * 4
    for flag in ("--out", "--report"):
        assert run("audit", source, flag, source / "a.docx").returncode == Usage.exit_code
    assert tree(source) == before


def test_each_document_has_its_own_assets_and_its_links_work(tmp_path):
    contents = {"a b.docx": ILLUSTRATED, "deep/er/c#.docx": ILLUSTRATED, "plain.docx": docx(p("x"))}
    convert(folder(tmp_path / "in", contents), out=tmp_path / "out", assets_dir=tmp_path / "img")
    for name in ("a b", "deep/er/c#"):
        markdown = tmp_path / "out" / f"{name}.md"
        (link,) = re.findall(r"\]\((.*?)\)", markdown.read_text())
        image = (markdown.parent / unquote(link)).resolve()
        assert image.read_bytes() == PNG
        assert image.parent == (tmp_path / "img" / f"{name}.assets").resolve()
        manifest = json.loads((image.parent / "manifest.json").read_text())
        assert [asset["path"] for asset in manifest["assets"]] == [image.name]
