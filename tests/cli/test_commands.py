"""The command line for one file: what goes where, and the exit codes."""

import json
import os
import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import EXAMPLE, PACKAGE, docx, escape, p, parts, relationships, run, zipped
from rendered import tree

MARKDOWN = docx2md.to_markdown(EXAMPLE)
posix = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and pipes")


def test_the_short_form_prints_markdown_and_one_line_on_what_was_left_out():
    done = run(EXAMPLE)
    assert (done.returncode, done.stdout) == (0, MARKDOWN)
    (line,) = done.stderr.splitlines()
    assert all(flag in line for flag in ("--comments", "--hidden", "--tracked all", "--headers"))
    assert run("--quiet", EXAMPLE).stderr == ""
    assert run("--profile", "full", EXAMPLE).stderr.endswith("left out: 1 picture (--assets-dir)\n")


def test_flags_adjust_the_profile():
    done = run("convert", EXAMPLE, "--profile=full", "--no-comments", "--tracked", "original")
    assert done.stdout == docx2md.to_markdown(
        EXAMPLE, docx2md.Profile("full", comments=False, tracked="original")
    )


def test_outputs_assets_and_summary(tmp_path):
    flags = ("-o", "a/b.md", "--assets-dir", "assets", "--summary", "--summary-out", "c/s.txt")
    done = run(EXAMPLE, *flags, "--include-unsupported-comments", cwd=tmp_path)
    assert done.stdout == (tmp_path / "c/s.txt").read_text()
    assert done.stdout.splitlines()[1] == "headings: 4"
    markdown = (tmp_path / "a/b.md").read_text(encoding="utf-8")
    assert (tmp_path / "a" / tree(markdown).find(".//img").get("src")).is_file()
    assert "<!-- unsupported: drawing:image(" in markdown
    assert run(EXAMPLE, "--summary").stdout == f"{done.stdout}\n{MARKDOWN}"


def test_observe_prints_what_the_library_gives():
    with docx2md.open(str(EXAMPLE)) as document:
        assert run("observe", EXAMPLE, "heading").stdout == document.observe("heading").to_json()
        assert run("chunk", EXAMPLE).stdout == "".join(
            chunk.to_json() for chunk in document.chunks()
        )


def test_materialize_keeps_any_file_and_strict_declines_an_opaque_one(tmp_path):
    (source := tmp_path / "a.docx").write_bytes(b"no ZIP")
    done = run("materialize", source, "--out", tmp_path / "copy", "--format", "json")
    assert (tmp_path / "copy").read_bytes() == b"no ZIP"
    record = json.loads(done.stdout)
    assert (record["exact"], record["cover"], record["reason"]) == (
        True,
        "opaque",
        "UnsupportedFeature",
    )
    assert (done.returncode, "warning" in done.stderr) == (0, True)
    assert run("materialize", source, "--strict").returncode == 6


def test_capabilities():
    listed = json.loads(run("capabilities").stdout)
    assert listed["exit_codes"]["NotFound"] == 14
    assert listed["limits"]["members"] == 100_000
    assert listed["selectors"]["table"]["formats"][-1] == "csv"
    assert "$defs" in json.loads(run("capabilities", "--schema").stdout)


@pytest.mark.parametrize(
    ("arguments", "name", "code"),
    [
        (["frobnicate"], "Usage", 2),
        (["a.docx", "--nonsense"], "Usage", 2),
        (["a.docx", "--tracked", "some"], "Usage", 2),
        (["a.docx", "--limit", "members=many"], "Usage", 2),
        (["a.docx", "--out", "./a.docx"], "Usage", 2),
        (["materialize", "a.docx", "--out", "a.docx"], "Usage", 2),
        (["a.docx", "--out", "b", "--summary-out", "b"], "Usage", 2),
        (["observe", "a.docx"], "Usage", 2),
        (["gone\x1b\n.docx"], "Io", 3),
        (["observe", ".", "text"], "Io", 3),
        (["a.docx", "--out", "."], "Io", 3),
        (["a.docx", "--out", "a.docx/b.md"], "Io", 3),
        (["a.docx", "--descriptor"], "InvalidContainer", 4),
        (["observe", "a.docx", "page"], "UnsupportedFeature", 6),
        (["a.docx", "--limit", "members=2", "--out", "b.md"], "ResourceLimit", 8),
        (["observe", "a.docx", "table", "1"], "NotFound", 14),
    ],
)
def test_a_decline_is_one_line_and_writes_nothing(tmp_path, arguments, name, code):
    (tmp_path / "a.docx").write_bytes(docx(p("a")))
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (code, "")
    assert done.stderr.startswith(f"docx2md: {name}: ")
    assert done.stderr[:-1].isprintable()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [docx(p("a"))]


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_output_is_utf8_under_any_locale_and_a_pipe_is_a_source(locale):
    done = run(
        "-", input=docx(p("語 é")), encoding=None, env=os.environ | {"PYTHONUTF8": "0"} | locale
    )
    assert done.stdout == "語 é\n".encode()


@posix
def test_a_pipe_by_name_is_a_source():
    assert run("/dev/stdin", input=docx(p("a")), encoding=None).stdout == b"a\n"


@posix
def test_a_closed_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    done = run(EXAMPLE, "-q", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@posix
def test_a_full_disk_is_an_io_error_that_leaves_the_old_file(tmp_path):
    import resource

    with open("/dev/full", "wb") as full:
        done = run(EXAMPLE, "-q", capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    (out := tmp_path / "copy").write_text("old")
    done = run(
        *("materialize", EXAMPLE, "--out", out),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, [path.read_text() for path in tmp_path.iterdir()]) == (3, ["old"])


AWKWARD = st.sampled_from([*"\"'\\:#\n\t\x85\u2028\ufeff🙂", "\n---\n", "null", "<b>", "[a](b)"])


@given(
    st.lists(AWKWARD | st.text(st.characters(categories=["L", "P", "S"])), min_size=1).map("".join)
)
def test_front_matter_is_valid_yaml_whatever_the_title(title):
    members = parts(p("Body")) | {
        "_rels/.rels": relationships(
            ("m", "officeDocument", "word/document.xml"),
            ("c", f"{PACKAGE}/relationships/metadata/core-properties", "core.xml"),
        ),
        "core.xml": f"<c><title>{escape(title)}</title></c>",
    }
    document = docx2md.open(zipped(members))
    matter, body = document.markdown(front_matter=True).removeprefix("---\n").split("\n---\n")
    read = yaml.safe_load(matter)
    assert (read.get("title", ""), read["sha256"], body) == (title, document.sha256, "\nBody\n")


def test_markitdown_uses_the_plugin():
    result = pytest.importorskip("markitdown").MarkItDown(enable_plugins=True).convert(EXAMPLE)
    assert (result.markdown.strip(), result.title) == (MARKDOWN.strip(), "Harbour handbook")


@pytest.mark.parametrize("command", ["audit a.docx", "diff a.docx a.docx"])
def test_the_name_of_the_output_chooses_the_format(tmp_path, command):
    (tmp_path / "a.docx").write_bytes(docx(p("a")))
    for flags, is_html in (([], True), (["--format", "text"], False)):
        run(*command.split(), "--out", "a.html", *flags, cwd=tmp_path)
        assert ("</html>" in (tmp_path / "a.html").read_text(encoding="utf-8")) == is_html


def test_a_selector_given_as_a_command_is_pointed_to_observe():
    assert "docx2md observe FILE outline" in run("outline", "a.docx").stderr
