"""Files that format version 1 wrote. They are never made again: every release must open them."""

import shutil
from pathlib import Path

from archive.stores import restored, sha256

import docx2md
from docx2md.archive import Archive, schema

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = "30814615b86ee57ac3e3c25e4ef94149c312031cba0f042b370d04da016bbb0c"


def test_the_descriptor_opens_whole():
    with docx2md.open(FIXTURES / "version-1.docxcover") as document:
        document.materialize()
        assert (document.sha256, document.markdown()) == (FIRST, "Letter 0\n")


def test_the_store_opens_whole(tmp_path):
    archive = Archive(shutil.copy(FIXTURES / "version-1.db", tmp_path))
    assert archive.verify() == []
    files = restored(archive)
    assert len(files) == 11 and sha256(files["letters/0.docx"]) == FIRST
    assert files["letters/notes.txt"] == b"second " * 99
    assert restored(archive, sha256(b"first")) == {"letters/notes.txt": b"first"}
    assert {entry.modified_ns for entry in archive.entries()} == {10**18}
    assert [hit.entry.path for hit in archive.search("letter 7")] == ["letters/7.docx"]


def test_the_first_page_that_repair_would_write_is_this_version_s():
    after_header = slice(100, schema.PAGE_SIZE)
    stored = (FIXTURES / "version-1.db").read_bytes()
    assert schema.first_page()[after_header] == stored[after_header]
