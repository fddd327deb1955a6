"""`salvage` reads the intact beginning of a damaged file, and says that it did."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import docx, p, parts, run, zipped

LINES = [f"Line {n} weighs {n * 7919 % 1009}" for n in range(400)]
MEMBERS = parts("".join(map(p, LINES)))
WHOLE = zipped(MEMBERS)
START, END = docx2md.open(WHOLE).cover.members[-1].raw_span


def salvaged(data):
    notice, *lines = docx2md.open(data, salvage=True).markdown().strip().split("\n\n")
    assert notice.startswith("> **Salvaged**")
    return lines


def test_it_is_never_the_default():
    with pytest.raises(docx2md.InvalidZipStructure, match="--salvage"):
        docx2md.to_markdown(WHOLE[:END])


def test_a_sound_file_is_not_marked():
    document = docx2md.open(WHOLE, salvage=True)
    assert document.markdown() == docx2md.to_markdown(WHOLE)
    assert not document.salvaged


def test_a_file_without_its_directory_reads_whole():
    assert salvaged(WHOLE[: END + 10]) == LINES


@given(st.integers((START + END) // 2, END))
def test_a_cut_part_gives_its_beginning(cut):
    lines = salvaged(WHOLE[:cut])
    assert len(lines) > 50
    assert lines[:-1] == LINES[: len(lines) - 1]
    assert LINES[len(lines) - 1].startswith(lines[-1])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_members_whose_sizes_follow_their_data(method):
    class Pipe(io.BytesIO):
        def tell(self):
            raise OSError

    with zipfile.ZipFile(pipe := Pipe(), "w", method) as archive:
        for name, content in {"embedded.docx": docx(p("Inner")), **MEMBERS}.items():
            archive.writestr(name, content)
    assert salvaged(pipe.getvalue()[:-40]) == LINES


def test_a_wrong_crc_and_broken_xml_end_only_the_part():
    data = zipped(MEMBERS, zipfile.ZIP_STORED).replace(b"Line 300", b"<<<< 300")
    assert salvaged(data) == LINES[:300]


def test_lost_relationships_fall_back_on_the_usual_names():
    styles = '<w:style w:styleId="T"><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    members = parts(p("Title", '<w:pStyle w:val="T"/>'), styles=styles)
    kept = {name: members[name] for name in ("word/document.xml", "word/styles.xml")}
    assert salvaged(zipped(kept)[:-30]) == ["# Title"]


def test_every_view_is_marked(tmp_path):
    (path := tmp_path / "cut.docx").write_bytes(WHOLE[: END - 100])
    assert "salvaged" in run(path, "--salvage").stderr
    for command in (("observe", path, "text"), ("audit", path, "--format=json")):
        assert json.loads(run(*command, "--salvage").stdout)["salvaged"] is True
    assert json.loads(run("chunk", path, "--salvage").stdout.splitlines()[0])["salvaged"] is True
