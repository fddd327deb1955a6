"""One named file fares the same whichever flags decide where it is worked on."""

import os
import subprocess
import sys

import pytest
from batch.runs import folder, posix, tree

from build_docx import docx, p, picture, r, run
from docx2md import Batch
from docx2md.batch import output_names
from docx2md.cli import options
from docx2md.storage import files

FILES = {
    "noticed.docx": docx(p(r("a") + r("b", "<w:vanish/>") + picture("gone"))),
    "bad.docx": b"no zip",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "command", ["convert", "chunk", "audit", "materialize", "materialize --out copy", "archive add"]
)
def test_a_worker_or_a_report_changes_no_exit_code_output_or_notice(tmp_path, command, name):
    folder(tmp_path, FILES)
    found = set()
    store = ["s.db"] if command.startswith("archive") else []
    for flags in ([], ["--timeout", 100], ["--report", "r"]):
        (tmp_path / "s.db").unlink(missing_ok=True)
        done = run(*command.split(), *store, name, *flags, cwd=tmp_path)
        found.add((done.returncode, done.stdout, done.stderr))
    assert len(found) == 1
    assert not command.endswith("copy") or (tmp_path / "copy").read_bytes() == FILES[name]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("command", ["convert", "materialize"])
def test_nor_does_an_output_folder_or_a_rerun_into_it(tmp_path, command, name):
    folder(tmp_path, FILES)
    runs = [run(command, name, *f, cwd=tmp_path) for f in ([], *[["--out-dir", "out"]] * 2)]
    assert len({(done.returncode, done.stderr) for done in runs}) == 1
    assert (command, name) != ("convert", "noticed.docx") or "--hidden" in runs[0].stderr


def test_a_run_over_many_says_in_one_line_what_was_left_out(tmp_path):
    folder(tmp_path, {f"in/{n}.docx": FILES["noticed.docx"] for n in "ab"} | {"in/c.docx": "c"})
    said = run("convert", "in", "--out-dir", "out", cwd=tmp_path).stderr
    assert "docx2md: note: left out: hidden text (--hidden) in 2 files\n" in said


def test_another_run_leaves_a_file_that_is_being_written_alone(tmp_path):
    source, out = folder(tmp_path / "in", {"a.docx": "theirs"}), tmp_path / "out"
    with files.whole_file(out / "a.md") as file:
        assert [each.status for each in Batch(workers=1).convert(source, out_dir=out)] == ["ok"]
        file.write(b"ours")
    assert tree(out, "*.md") == {"a.md": b"ours"} and not tree(out, "*.partial")


@posix
def test_the_next_writer_removes_what_a_killed_one_left(tmp_path):
    code = "import os, sys; from docx2md.storage.files import whole_file as w\nwith w(sys.argv[1]): os._exit(1)"
    subprocess.run([sys.executable, "-c", code, tmp_path / "a"])
    assert len(tree(tmp_path, "*.partial")) == 1
    with files.whole_file(tmp_path / "a"):
        pass
    assert tree(tmp_path) == {"a": b""}


def test_namesakes_are_numbered_without_trying_each_number_again(tmp_path):
    class Counting(output_names.Namer):
        tries = 0

        def _key(self, name):
            self.tries += 1
            return name

    namer = Counting(str(tmp_path), output_names.MARKDOWN)
    assert [*namer.name(["a.docx"] * 500, ())][-1] == "a.docx~500.md"
    assert namer.tries < 20 * 500


def test_wildcards_expand_where_the_shell_leaves_them(tmp_path, monkeypatch):
    folder(tmp_path, dict.fromkeys(["b.docx", "a [1].docx", "c.txt"], b""))
    monkeypatch.chdir(tmp_path)
    given = ["*.docx", "a [1].docx", "*.none"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "name", "nt")
        found = options.expanded(given)
    assert found == ["a [1].docx", "b.docx", "a [1].docx", "*.none"]
    assert os.name == "nt" or options.expanded(given) == given
