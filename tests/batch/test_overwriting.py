"""Nothing of the user's is replaced unasked, and what a run no longer needs is removed."""

import io
import shutil

import pytest
from PIL import Image

from build_docx import docx, p, picture, run


def illustrated(colour):
    Image.new("RGB", (4, 4), colour).save(png := io.BytesIO(), "PNG")
    return docx(
        p(picture()), rels=[("image", "image", "a.png")], extra={"word/a.png": png.getvalue()}
    )


@pytest.fixture
def do(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.docx").write_bytes(illustrated("red"))
    return lambda line: run(*line.split(), cwd=tmp_path)


def colours(folder):
    return {
        Image.open(io.BytesIO(png.read_bytes())).getpixel((0, 0)) for png in folder.rglob("*.png")
    }


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("convert in --out-dir out --assets-dir out", "a.md"),
        ("materialize in --out-dir out", "a.docx"),
        ("convert in/a.docx --assets-dir out", "manifest.json"),
    ],
)
def test_a_file_that_we_did_not_write_stays(do, tmp_path, line, name):
    (tmp_path / "out").mkdir()
    (mine := tmp_path / "out" / name).write_text('{"version": 1, "assets": ["mine"]}')
    done = do(line)
    assert done.returncode and "--overwrite" in done.stderr and "mine" in mine.read_text()
    assert [*(tmp_path / "out").iterdir()] == [mine]
    assert do(line + " --overwrite").returncode == 0 and b"mine" not in mine.read_bytes()


def test_edited_markdown_stays_with_its_pictures_and_costs_only_its_source(do, tmp_path):
    (tmp_path / "in/b.docx").write_bytes(docx(p("b")))
    do(line := "convert in --out-dir out --assets-dir out")
    (tmp_path / "out/a.md").write_text("mine")
    (tmp_path / "in/a.docx").write_bytes(illustrated("blue"))
    (tmp_path / "in/b.docx").write_bytes(docx(p("new")))
    done = do(line)
    assert done.returncode == 1 and "a.md: it was edited" in done.stderr
    assert [(tmp_path / f"out/{name}.md").read_text() for name in "ab"] == ["mine", "new\n"]
    assert colours(tmp_path / "out") == {(255, 0, 0)}


def test_an_output_is_ours_without_its_receipt_if_it_is_what_we_would_write(do, tmp_path):
    do(line := "convert in --out-dir out --assets-dir out")
    shutil.rmtree(tmp_path / "out/.docx2md")
    assert do(line).returncode == 0


@pytest.mark.parametrize("line", ["convert in --out-dir md", "in/a.docx", "in/a.docx --out a.md"])
def test_a_rerun_removes_a_withdrawn_picture(do, tmp_path, line):
    do(line := f"{line} --assets-dir img")
    (mine := next((tmp_path / "img").rglob("*.png")).with_name("mine.txt")).touch()
    (tmp_path / "in/a.docx").write_bytes(illustrated("blue"))
    do(line)
    assert colours(tmp_path / "img") == {(0, 0, 255)} and mine.exists()


def test_documents_that_share_a_folder_keep_each_others_pictures(do, tmp_path):
    shutil.copy(tmp_path / "in/a.docx", tmp_path / "in/b.docx")
    do("in/a.docx --assets-dir img"), do("in/b.docx --assets-dir img")
    for name, left in (("a", {(255, 0, 0), (0, 0, 255)}), ("b", {(0, 0, 255)})):
        (tmp_path / f"in/{name}.docx").write_bytes(illustrated("blue"))
        do(f"in/{name}.docx --assets-dir img")
        assert colours(tmp_path / "img") == left


@pytest.mark.parametrize(
    "line",
    [
        "in/a.docx --out",
        "audit in --report",
        "in/a.docx --summary-out",
        "diff in/a.docx in/a.docx -o",
    ],
)
def test_no_output_replaces_the_password_file(do, tmp_path, line):
    (tmp_path / "key").write_text("sesame")
    assert do(f"{line} key --password-file key").returncode == 2
    assert (tmp_path / "key").read_text() == "sesame"


def test_a_document_that_is_not_read_is_declined_and_takes_no_name(do, tmp_path):
    (tmp_path / "in/graph.dot").write_text("digraph {}")
    (tmp_path / "in/photo.jpg").touch()
    assert do("convert in --out-dir out").returncode == 0
    (tmp_path / "in/a.doc").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
    done = do("convert in --out-dir fresh")
    assert done.returncode == 1 and "a.doc: " in done.stderr and (tmp_path / "fresh/a.md").exists()
