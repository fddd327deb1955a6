"""A rerun skips a file only if doing it again would change nothing."""

import os

import pytest
from batch.runs import ILLUSTRATED, folder, statuses, texts, tree

from build_docx import docx, p, parts, picture, zipped
from docx2md import Batch, Limits
from docx2md.batch import documents, mirroring
from docx2md.batch.linking import Neighbours
from docx2md.batch.tasks import DocumentTask
from docx2md.markdown.page import Page
from docx2md.storage import files


@pytest.fixture
def again(tmp_path):
    """Converts `in` to `out`, which has been done once."""
    folder(tmp_path / "in", {"a.docx": "Old", "b.docx": ILLUSTRATED})

    def convert(opening=None, **options):
        options = {"out_dir": tmp_path / "out", "assets_dir": tmp_path / "img"} | options
        return statuses(Batch(workers=1, **opening or {}).convert(tmp_path / "in", **options))

    assert convert() == ["ok", "ok"]
    return convert


def test_what_is_unchanged_is_not_written_again(again, tmp_path):
    before = (tmp_path / "out/a.md").stat()
    os.utime(tmp_path / "in/a.docx", (1, 1))
    assert again() == ["skipped", "skipped"]
    assert os.path.samestat(before, (tmp_path / "out/a.md").stat())


def test_a_changed_source_is_noticed_though_its_size_and_time_are_the_same(again, tmp_path):
    source = tmp_path / "in/a.docx"
    for text in ("One", "Two"):
        source.write_bytes(zipped(parts(p(text)), method=0))
        os.utime(source, (1, 1))
        assert again() == ["ok", "skipped"]
        assert texts(tmp_path / "out")["a.md"] == text


def test_changed_options_are_noticed(again, tmp_path):
    changes = [
        {"opening": {"profile": "full"}},
        {"opening": {"limits": Limits(members=50)}},
        {"front_matter": True},
        {"debug": True},
        {"assets_dir": tmp_path / "elsewhere"},
    ]
    for change in changes:
        assert (again(**change), again()) == (["ok", "ok"], ["ok", "ok"]), change


def test_another_version_is_noticed(tmp_path, monkeypatch):
    opener = Batch()._opener
    out = str(tmp_path / "out")
    job = mirroring.Converting(opener, out, Page(), False, Neighbours([], out, False, None, False))
    task = DocumentTask(opener, job)
    (item,) = documents.Finder(None, False).find([str(folder(tmp_path / "in", {"a.docx": "A"}))])
    item = item._replace(output="a.md")
    assert statuses([task.run(item), task.run(item)]) == ["ok", "skipped"]
    monkeypatch.setattr(mirroring, "VERSION", "99")
    assert task.run(item).status == "ok"


def test_a_lost_output_is_made_again_and_a_changed_one_only_on_request(again, tmp_path):
    whole = tree(tmp_path)
    (tmp_path / "out/a.md").write_text("Odd\n")
    next((tmp_path / "img").rglob("*.png")).write_bytes(b"")
    edited = tree(tmp_path)
    assert again() == ["declined", "declined"] and tree(tmp_path) == edited
    assert again(overwrite=True) == ["ok", "ok"]
    (tmp_path / "out/a.md").unlink()
    (tmp_path / "img/b.assets/manifest.json").unlink()
    assert again() == ["ok", "ok"]
    assert tree(tmp_path) == whole


def test_a_damaged_receipt_costs_one_conversion(again, tmp_path):
    receipts = [tmp_path / "out/.docx2md" / name for name in tree(tmp_path / "out/.docx2md")]
    for receipt, damage in zip(receipts, (b"\xff{", b"[1]"), strict=True):
        receipt.write_bytes(damage)
    assert (again(), again()) == (["ok", "ok"], ["skipped", "skipped"])


def test_what_a_lost_machine_left_half_written_goes_with_the_rerun(again, tmp_path):
    whole, output = tree(tmp_path), tmp_path / "out/b.md"
    output.rename(files.partial_path(str(output)))
    (tmp_path / "img/b.assets" / files.PARTIAL.format("0")).write_bytes(b"half")
    assert again() == ["skipped", "ok"]
    assert tree(tmp_path) == whole


def test_a_declined_file_is_declined_again_and_warnings_are_remembered(tmp_path):
    lacking = docx(p(picture()), rels=[("image", "image", "media/gone.png")])
    source = folder(tmp_path / "in", {"bad.docx": b"PK\x03\x04 cut", "lacking.docx": lacking})
    first, second = (list(Batch(workers=1).convert(source, out_dir=tmp_path / "o")) for _ in "12")
    assert (statuses(first), statuses(second)) == (["declined", "ok"], ["declined", "skipped"])
    assert first[1].warnings and second[1].warnings == first[1].warnings
    assert set(second[1].to_dict()["warnings"][0]) == {"reason", "part", "detail"}
