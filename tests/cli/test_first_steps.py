"""What a newcomer meets: slips, help, completion, missing extras, and Windows' names."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import bagit
import pytest
from PIL import Image

import docx2md
from build_docx import EXAMPLE, ROOT, docx, p, picture, run, zipped
from docx2md.extras import EXTRAS
from docx2md.storage.names import for_windows


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["a.docx", "out.md"], "`docx2md convert a.docx --out out.md`"),
        (["drive"], "`docx2md convert drive --out-dir DIR`"),
        (["a.docx", "--readable"], "`--profile readable`"),
        (["audit", "a.docx", "--html"], "`--format html`"),
        (["scrub", "a.docx", "b.docx"], "`docx2md scrub a.docx --out b.docx`"),
        (["a.docx", "audit"], "`docx2md audit a.docx`"),
        (["observe", "a.docx", "comments"], "`comment`"),
        (["observe", "outline", "a.docx"], "the file comes first"),
        (["observe", "a.docx", "definition", "free", "port"], "in quotes"),
        (["diff", "a.docx", "a.docx", "--out", "redline.docx"], "--out redline.html"),
        (["a.docx", "--out", "a.pdf"], "--out a.md"),
        (["scurb", "a.docx"], "`docx2md scrub`"),
    ],
)
def test_a_slip_is_answered_with_the_command_that_was_meant(arguments, advice, tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "a.docx")
    (tmp_path / "drive").mkdir()
    done = run(*arguments, cwd=tmp_path)
    assert done.returncode == 2 and advice in done.stderr


def test_help_has_an_example_groups_and_exit_codes():
    lines = run("convert", "--help").stdout.splitlines()
    titles = [line for line in lines if line.endswith(":") and line[0] != " "]
    assert (
        titles[:4] == ["Examples:", "Arguments:", "Options:", "Profile:"]
        and titles[-1] == "Exit codes:"
    )


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("scr", "scrub"),
        ("a.docx --profile r", "readable"),
        ("archive res", "restore"),
        ("observe a.docx cla", "clause"),
        ("audit --fa", "--fail"),
        ("audit ''", ""),
    ],
)
def test_bash_completes(line, offered, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    script = f'eval "$(docx2md completion bash)"; COMP_WORDS=(docx2md {line}); COMP_CWORD={len(line.split())}; _docx2md; echo "${{COMPREPLY[*]}}"'
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


def test_the_advice_for_an_extra_names_what_the_extra_installs():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
        "optional-dependencies"
    ]
    assert {name: [*own.values()] for name, own in EXTRAS.items()} == {
        name: declared[name] for name in EXTRAS
    }


def test_an_old_extra_is_named_with_its_version(tmp_path):
    (tmp_path / "mcp.py").write_text("")
    (tmp_path / "mcp-1.9.dist-info").mkdir()
    (tmp_path / "mcp-1.9.dist-info/METADATA").write_text(
        "Metadata-Version: 2.1\nName: mcp\nVersion: 1.9\n"
    )
    done = run("mcp", tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (
        done.returncode == 2 and 'mcp is only version 1.9; run: pip install "mcp>=' in done.stderr
    )


NAMES = {
    "con.txt": "con_.txt",
    "AUX.tar.gz": "AUX_.tar.gz",
    "Smith Inc.": "Smith Inc._",
    "a<b>?": "a_b__",
    "console": "console",
}


def test_one_rule_makes_a_name_fit_for_windows():
    assert {name: for_windows(name) for name in NAMES} == NAMES


@pytest.fixture
def store(tmp_path):
    """With names from another system, which only a URL can bring to Windows."""
    members = {
        "in/con.txt": "1",
        "in/con_.txt": "2",
        "in/Smith Inc./aux.docx": EXAMPLE.read_bytes(),
        "in/z.txt": "4",
    }
    (tmp_path / "in.zip").write_bytes(zipped(members))
    assert run("archive", "add", "s.db", "zip://in::in.zip", cwd=tmp_path).returncode == 0
    return tmp_path / "s.db"


def test_every_name_is_restored_and_bagged_and_a_new_one_is_said(store, tmp_path):
    done = run("archive", "restore", store, "in\\", "--out-dir", tmp_path / "out")
    found = {
        each.relative_to(tmp_path / "out/in").as_posix()
        for each in (tmp_path / "out").rglob("*")
        if each.is_file()
    }
    if os.name == "nt":
        assert found == {"con_~2.txt", "con_.txt", "Smith Inc._/aux_.docx", "z.txt"}
        assert "in/con_~2.txt" in done.stdout + done.stderr
    else:
        assert found == {"con.txt", "con_.txt", "Smith Inc./aux.docx", "z.txt"}
    assert run("archive", "export", store, "--bagit", tmp_path / "bag").returncode == 0
    assert bagit.Bag(str(tmp_path / "bag")).is_valid()
    done = run("convert", "--archive", store, "in\\", "--out-dir", tmp_path / "md")
    assert done.returncode == 0 and len([*(tmp_path / "md").rglob("*.md")]) == 1


def test_an_id_may_have_backslashes(store):
    with docx2md.Archive(store).open(".\\in\\Smith Inc.\\aux.docx") as document:
        assert "Arrival" in document.markdown()


@pytest.mark.skipif(os.name != "nt", reason="needs drives")
def test_a_link_to_another_drive_is_a_file_url():
    from docx2md.storage.places import link_prefix

    assert link_prefix("D:\\my pictures", "C:\\site") == "file:///D:/my%20pictures/"


def test_a_review_reads_as_lines_of_a_diff():
    done = run("observe", EXAMPLE, "review", "--format", "text")
    assert (
        "replaced by Example Editor, 2024-05-01T09:00:00Z: [-thirty-]{+twelve+}\n  in: "
        in done.stdout
    )


def test_a_folder_that_is_named_as_it_was_added_gets_its_id(tmp_path):
    (tmp_path / "2020/deals").mkdir(parents=True)
    shutil.copy(EXAMPLE, tmp_path / "2020/deals")
    run("archive", "add", "s.db", "2020/deals", cwd=tmp_path)
    done = run("archive", "restore", "s.db", "2020/deals", "--out-dir", "r", cwd=tmp_path)
    assert "for the folder, write deals/" in done.stderr


def test_a_page_for_a_site_has_a_tiff_as_png_and_says_that_no_browser_shows_an_emf(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "a.tiff")
    done = {}
    for name in ("a.tiff", "a.emf"):
        extra = {f"word/{name}": (tmp_path / "a.tiff").read_bytes() if "tiff" in name else b"?"}
        source = docx(p(picture()), rels=[("image", "image", name)], extra=extra)
        (tmp_path / "a.docx").write_bytes(source)
        done[name] = run("a.docx", "--profile", "readable", "--assets-dir", "p", cwd=tmp_path)
    assert ".png" in done["a.tiff"].stdout and not done["a.tiff"].stderr
    assert "--web-images" in done["a.emf"].stderr


def test_add_says_when_it_has_made_a_store(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a")
    first, again = (run("archive", "add", "s.db", "a.txt", cwd=tmp_path) for _ in range(2))
    assert "s.db is a new store" in first.stderr and "new store" not in again.stderr
