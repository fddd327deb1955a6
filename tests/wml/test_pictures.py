"""The words in a metafile, and pictures for the web."""

import gzip
import io
import json
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import docx2md
from build_docx import docx, p, picture, run


def record(kind, data):
    data += bytes(-len(data) % 4)
    return struct.pack("<II", kind, 8 + len(data)) + data


def emf(*records):
    body = b"".join(records) + record(14, struct.pack("<III", 0, 16, 20))
    sizes = struct.pack(
        "<IIIHH3I4i", 0x10000, 88 + len(body), len(records) + 2, 2, 0, 0, 0, 0, 960, 960, 254, 254
    )
    return record(1, struct.pack("<8i", 0, 0, 200, 100, 0, 0, 5292, 2646) + b" EMF" + sizes) + body


def emf_text(text, x, y, options=0):
    """Each letter is 6 units wide."""
    letters = text.encode("utf-16-le") + bytes(len(text) % 2 * 2)
    about = struct.pack(
        "<16xIffiiIII16xI", 1, 1, 1, x, y, len(text), 76, options, 76 + len(letters)
    )
    return record(84, about + letters + struct.pack("<i", 6) * len(text))


def wmf(*records):
    body = b"".join(
        struct.pack("<IH", 3 + len(data) // 2, kind) + data for kind, data in (*records, (0, b""))
    )
    return struct.pack("<HHHIHIH", 1, 9, 0x300, 9 + len(body) // 2, 1, 0, 0) + body


def holding(data, extension="emf"):
    name = f"a.{extension}"
    return docx(p(picture()), rels=[("image", "image", name)], extra={f"word/{name}": data})


def read(data, extension="emf"):
    document = docx2md.open(holding(data, extension), profile="readable")
    return document.markdown().strip(), [warning.reason for warning in document.warnings]


LINES = emf(
    emf_text("Slo", 0, 0), emf_text("ops", 18, 0), emf_text("pay", 50, 0), emf_text("four", 0, 20)
)


def test_pieces_join_into_words_and_lines():
    assert read(LINES) == read(gzip.compress(LINES), "emz") == ("Sloops pay<br />four", [])
    assert docx2md.open(holding(LINES), profile="readable").story("drawing:1").part == "word/a.emf"
    assert docx2md.to_markdown(holding(LINES)) == ""


def test_a_wmf_is_read_in_its_fonts_character_set():
    font = struct.pack("<h11xB4x", -12, 204) + b"Arial\0"
    text = struct.pack("<H", 4) + "Порт".encode("cp1251") + bytes(4)
    assert read(wmf((0x2FB, font), (0x12D, bytes(2)), (0x521, text)), "wmf") == ("Порт", [])


def plus(kind, data):
    data += bytes(-len(data) % 4)
    return record(
        70, bytes(4) + b"EMF+" + struct.pack("<HHII", kind, 0, 12 + len(data), len(data)) + data
    )


WIDE = "Quay".encode("utf-16-le")
FOLLOW_THE_PEN = record(22, struct.pack("<I", 1))
PEN_TO = lambda y: record(27, struct.pack("<ii", 0, y))  # noqa: E731


@pytest.mark.parametrize(
    ("data", "extension", "expected"),
    [
        (emf(record(108, struct.pack("<iiII12x", 0, 0, 4, 0x100) + WIDE)), "emf", "Quay"),
        (emf(record(108, struct.pack("<iiII28x", 0, 0, 4, 0x200) + b"Quay")), "emf", "Quay"),
        (emf(plus(0x401C, struct.pack("<8xI4f", 4, 0, 0, 30, 10) + WIDE)), "emf", "Quay"),
        (emf(plus(0x4036, struct.pack("<4xI4xI", 1, 4) + WIDE + bytes(32))), "emf", "Quay"),
        (emf(FOLLOW_THE_PEN, PEN_TO(0), emf_text("Qu", 9, 9), emf_text("ay", 0, 50), PEN_TO(40), emf_text("B", 9, 9)), "emf", "Quay<br />B"),
        (emf(emf_text("A", 0, 0), record(35, struct.pack("<6f", 1, 0, 0, 1, 0, 40)), emf_text("B", 6, 0)), "emf", "A<br />B"),
        (wmf((0xA32, struct.pack("<hhHH", 0, 0, 4, 0) + b"Quay")), "wmf", "Quay"),
        (wmf((0xA32, struct.pack("<hhHH8x", 0, 0, 4, 2) + b"Quay")), "wmf", "Quay"),
    ],
    ids=["small", "small bytes", "string", "driver string", "pen", "moved", "wmf", "opaque wmf"],
)  # fmt: skip
def test_each_record_that_draws_or_places_text(data, extension, expected):
    assert read(data, extension) == (expected, [])


def test_what_cannot_be_read_is_said():
    assert read(emf(emf_text("ab", 0, 0, options=0x10))) == ("", ["unread_picture_text"])
    assert read(LINES[:-60]) == ("Sloops pay", ["unread_picture_text"])


@given(st.integers(0, len(LINES) - 1), st.binary(min_size=1, max_size=8))
def test_a_damaged_picture_costs_only_its_own_words(at, noise):
    data = LINES[:at] + noise + LINES[at + len(noise) :]
    assert set(read(data)[1]) <= {"unread_picture_text"}


def tiff():
    Image.new("CMYK", (3, 2)).save(file := io.BytesIO(), "TIFF")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "extension"), [(LINES, "emf"), (tiff(), "tiff")], ids=["emf", "tiff"]
)
def test_web_images_are_linked_and_the_original_stays(tmp_path, data, extension):
    document = docx2md.open(holding(data, extension))
    markdown = document.markdown(assets_dir=tmp_path, relative_to=tmp_path, web_images=True)
    (asset,) = json.loads((tmp_path / "manifest.json").read_text())["assets"]
    assert markdown == f"![]({asset['webPath']})\n"
    assert (tmp_path / asset["path"]).read_bytes() == data
    with Image.open(tmp_path / asset["webPath"]) as image:
        assert image.format == "PNG"


def test_a_picture_that_cannot_be_drawn_is_linked_as_it_is_with_a_warning(tmp_path):
    (path := tmp_path / "a.docx").write_bytes(holding(b"not a metafile"))
    done = run(path, "--assets-dir", tmp_path, "--web-images")
    assert done.stdout.endswith(".emf)\n")
    assert "undrawn picture" in done.stderr
    assert run(path, "--web-images").returncode == 2


def test_a_drawing_that_comes_out_blank_is_a_failure(tmp_path):
    document = docx2md.open(holding(emf()))
    assert ".emf)" in document.markdown(assets_dir=tmp_path, web_images=True)
    assert [each.detail for each in document.warnings] == ["it came out blank"]


def test_words_that_are_cropped_away_are_concealed():
    def text(words, x):
        return 0x521, struct.pack("<H4shh", 4, words, 50, x)

    data = wmf((0x20C, struct.pack("<hh", 100, 200)), text(b"seen", 10), text(b"gone", 150))
    cropped = picture().replace("</pic:blipFill>", '<a:srcRect r="50000"/></pic:blipFill>')
    source = docx(p(cropped), rels=[("image", "image", "a.wmf")], extra={"word/a.wmf": data})
    assert docx2md.to_markdown(source, "readable") == "seen\n"
    assert "gone" in docx2md.to_markdown(source, docx2md.Profile("readable", concealed=True))
