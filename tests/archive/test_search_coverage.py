"""A search says what it could not read, never misquotes, and forgets what is removed."""

import os
from pathlib import Path

import pytest
from archive.stores import sql, write_tree

from build_docx import docx, p, part, r, relationships, run
from docx2md import Archive, Usage

NOTE = p("body") + p('<w:r><w:footnoteReference w:id="1"/></w:r>')


@pytest.fixture
def holding(tmp_path):
    def store(**files):
        archive = Archive(tmp_path / "store.db")
        archive.add(write_tree(tmp_path / "in", files))
        return archive

    return store


def test_what_could_not_be_read_is_counted_and_named(holding):
    broken = docx(NOTE, footnotes="<w:footnote")
    archive = holding(a=docx(p("body")), b=b"%PDF-1.4", c=broken, d=docx(p("other")))
    sql(archive, "DELETE FROM covers WHERE rowid = 4")
    for _ in range(2):  # The second time from the index.
        hits = archive.search("body")
        assert len(hits) == 2 and hits.searched == 4
        said = [(each.path, each.status) for each in hits.unread]
        assert said == [("in/b", "declined"), ("in/c", "ok"), ("in/d", "declined")]
    done = run("archive", "search", archive.path, "body", "--unread")
    assert "in/b: this is a PDF" in done.stderr
    assert "2 could not be (1 in another format, 1 damaged); 1 read in part" in done.stderr


def test_a_failure_that_may_pass_is_tried_again(holding):
    archive = holding(a=docx(p("needle " * 500)))
    pieces = sql(archive, "SELECT * FROM pieces")
    sql(archive, "DELETE FROM pieces")
    assert archive.search("needle").unread
    for piece in pieces:
        sql(archive, "INSERT INTO pieces VALUES (?, ?, ?, ?)", *piece)
    assert archive.search("needle")


def test_a_header_in_thousands_of_sections_hides_no_note(holding):
    section = '<w:sectPr><w:headerReference w:type="default" r:id="h"/></w:sectPr>'
    data = docx(
        NOTE + p("", section) + p("letter", "<w:sectPr/>") * 5000,
        footnotes=f'<w:footnote w:id="1">{p("needle")}</w:footnote>',
        rels=[("h", "header", "h.xml")],
        extra={"word/h.xml": part("hdr", p("letterhead " * 80))},
    )
    archive = holding(a=data)
    assert len(archive.search("needle")) == len(archive.search("letterhead")) == 1


@pytest.mark.parametrize("harm", [(b"is 1000", b"is 9000"), (b"0budget", b"0budgex")])
def test_a_damaged_index_neither_misquotes_nor_misses(holding, harm):
    archive = holding(a=docx(p("budget is 1000")))
    archive.search("budget")
    index = Path(archive.path + ".index")
    data = index.read_bytes()
    harm = harm if harm[0] in data else (b"budget", b"budgex")
    index.write_bytes(data.replace(*harm))
    assert [hit.snippet for hit in archive.search("budget")] == ["budget is 1000"]


@pytest.mark.parametrize("text", ["rent 4500₽", "4500🤝", "\u20684500\u2069", "№4500"])
def test_a_sign_ends_a_word(holding, text):
    assert holding(a=docx(p(text))).search("4500")


def test_everywhere_and_regex_and_files(holding):
    deleted = '<w:del w:id="1" w:author="Reviser"><w:r><w:delText>erased</w:delText></w:r></w:del>'
    core = '<p xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Ledger</dc:title></p>'
    kinds = ("officeDocument", "word/document.xml"), ("core-properties", "core.xml")
    data = docx(
        p(r("case AB-12 ") + deleted) + p("case CD-34"),
        settings='<w:docVars><w:docVar w:name="v" w:val="Variable"/></w:docVars>',
        extra={
            "customXml/item1.xml": "<d>Datum</d>",
            "core.xml": core,
            "_rels/.rels": relationships(*((kind, kind, to) for kind, to in kinds)),
        },
    )
    archive = holding(minutes=data)
    places = {
        "erased": "deleted", "reviser": "people", "ledger": "properties", "datum": "custom_xml",
        "variable": "document_variables", "minutes": "path",
    }  # fmt: skip
    for word, where in places.items():
        assert not archive.search(word)
        assert [hit.where for hit in archive.search(word, everywhere=True)] == [where]
    assert len(archive.search(r"[a-z]{2}-\d\d", regex=True)) == 2
    assert len(archive.search("case", files=True)) == 1
    with pytest.raises(Usage, match="no regular expression"):
        archive.search("(", regex=True)


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_removed_text_survives_in_no_index_or_leftover_copy(holding, tmp_path):
    archive = holding(a=docx(p("topsecret")), b=docx(p("open")))
    (tmp_path / "link.db").symlink_to("store.db")
    Archive(tmp_path / "link.db").search("topsecret")
    write_tree(
        tmp_path, {f"store.db.{kind}-0123abcd": b"topsecret" for kind in ("partial", "damaged")}
    )
    archive.remove("in/a")
    assert not any(b"topsecret" in file.read_bytes() for file in tmp_path.glob("*.db*"))
