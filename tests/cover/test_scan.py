"""The cover is a total partition, whatever the bytes."""

import io
import struct
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import docx2md
from build_docx import docx, p, parts, zipped

PLAIN = docx(p("Kept"))
SIGNATURES = [b"PK\3\4", b"PK\1\2", b"PK\5\6", b"PK\6\6", b"PK\6\7", b"PK\7\x08", bytes(18)]
BYTES = st.lists(st.binary(max_size=30) | st.sampled_from(SIGNATURES), max_size=12).map(b"".join)


def kinds(data):
    """The kinds of the spans, once it is checked that they rebuild `data`."""
    document, copy = docx2md.open(data), io.BytesIO()
    document.materialize(copy)
    spans = document.cover.spans
    assert copy.getvalue() == data
    assert [span.start for span in spans] + [len(data)] == [0] + [span.end for span in spans]
    return [span.kind for span in spans]


def one_member(*, flags=0, local_extra=b"", after=b"", local_name=b"a", zip64=False, sizes=(2, 2)):
    """A ZIP of one stored member, `hi`, written record by record."""
    crc = zlib.crc32(b"hi")
    local = struct.pack(
        "<4s5HLLLHH", b"PK\3\4", 20, flags, 0, 0, 0, crc, *sizes, len(local_name), len(local_extra)
    )
    body = local + local_name + local_extra + b"hi" + after
    extra = struct.pack("<HHQQQ", 1, 24, 2, 2, 0) if zip64 else b""
    size, offset = (0xFFFFFFFF, 0xFFFFFFFF) if zip64 else (2, 0)
    fields = (20, 20, flags, 0, 0, 0, crc, size, size, 1, len(extra), 0, 0, 0, 0, offset)
    directory = struct.pack("<4s6H3L5H2L", b"PK\1\2", *fields) + b"a" + extra
    end = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, len(directory), len(body), 0)
    if zip64:
        wide = struct.pack(
            "<4sQHHLL4Q", b"PK\6\6", 44, 45, 45, 0, 0, 1, 1, len(directory), len(body)
        )
        locator = struct.pack("<4sLQL", b"PK\6\7", 0, len(body + directory), 1)
        end = wide + locator + b"PK\5\6" + b"\xff" * 16 + b"\0\0"
    return body + directory + end


@given(BYTES)
def test_any_bytes_rebuild(data):
    assert kinds(data)


@given(st.integers(0, len(PLAIN)), st.integers(0, 40), BYTES)
def test_a_document_with_any_splice_rebuilds_and_reads_or_declines(at, removed, inserted):
    data = PLAIN[:at] + inserted + PLAIN[at + removed :]
    assert kinds(data)
    declined = docx2md.open(data).audit().declined
    assert declined or docx2md.to_markdown(data) == "Kept\n"


@pytest.mark.filterwarnings("ignore:Duplicate name")
@given(
    st.lists(st.tuples(st.text("ab/é語", min_size=1, max_size=4), BYTES), max_size=5),
    st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]),
)
def test_members_agree_with_zipfile(members, method):
    data = zipped(members, method)
    assert "opaque" not in kinds(data)
    document = docx2md.open(data)
    assert [(m.name, m.header_offset, m.crc, m.size) for m in document.cover.members] == [
        (i.filename, i.header_offset, i.CRC, i.file_size)
        for i in zipfile.ZipFile(io.BytesIO(data)).infolist()
    ]
    for ordinal, (_, content) in enumerate(members):
        assert b"".join(document.observe("member", ordinal).render("decoded")) == content


@pytest.mark.parametrize("signature", [b"", b"PK\7\x08"])
@pytest.mark.parametrize("layout", ["<LLL", "<LQQ"])
def test_all_four_data_descriptors_are_one_span(signature, layout):
    descriptor = signature + struct.pack(layout, zlib.crc32(b"hi"), 2, 2)
    data = one_member(flags=8, after=descriptor, sizes=(0, 0))
    assert kinds(data)[:4] == [
        *("local_header", "member_data", "data_descriptor", "central_directory_record")
    ]
    assert docx2md.open(data).cover.spans[2].data == descriptor


@pytest.mark.parametrize("prefix", [b"", b"offsets ignore this"])
def test_zip64_records_and_fields(prefix):
    data = prefix + one_member(zip64=True)
    assert kinds(data)[-3:] == ["zip64_end_record", "zip64_locator", "end_record"]
    assert docx2md.open(data).cover.members[0].raw_span == (len(prefix) + 31, len(prefix) + 33)


def test_prefix_gap_and_trailing_bytes_are_spans():
    assert kinds(b"before" + one_member(after=b"between") + b"after") == [
        *("prefix", "local_header", "member_data", "gap"),
        *("central_directory_record", "end_record", "trailing"),
    ]


def test_data_starts_after_the_local_extra_field():
    document = docx2md.open(one_member(local_extra=b"\x20\xa2\4\0\0\0\0\0"))
    assert b"".join(document.observe("member", 0).render("raw")) == b"hi"


@pytest.mark.parametrize(
    "comment", [b"PK\5\6 and more text than a record", (b"PK\5\6" + bytes(18)) * 9]
)
def test_a_signature_in_the_comment_is_not_the_end(comment):
    data = PLAIN[:-2] + struct.pack("<H", len(comment)) + comment
    assert kinds(data)[-1] == "end_record"
    assert docx2md.to_markdown(data) == "Kept\n"


def compound(*streams):
    entries = (name.encode("utf-16-le").ljust(128, b"\0") for name in streams)
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0") + b"".join(entries)


EMBEDDING = zipped(parts(p("Outer"), extra={"inner.docx": PLAIN}), zipfile.ZIP_STORED)
OPAQUE = {
    "empty": (b"", docx2md.InvalidZipStructure, "empty"),
    "cut": (PLAIN[:-30], docx2md.InvalidZipStructure, "cut short"),
    "two archives": (PLAIN + docx(p("Other")), docx2md.InvalidZipStructure, "two archives"),
    "cut after an embedded document": (
        EMBEDDING[: EMBEDDING.index(PLAIN) + len(PLAIN)],
        docx2md.InvalidZipStructure,
        "cut short",
    ),
    "names disagree": (one_member(local_name=b"b"), docx2md.InvalidZipStructure, "is named 'b'"),
    "sizes disagree": (one_member(sizes=(1, 1)), docx2md.InvalidZipStructure, "but 1"),
    "split": (PLAIN[:-18] + b"\1" + PLAIN[-17:], docx2md.UnsupportedFeature, "split"),
    "password": (compound("WordDocument", "ENCRYPTEDPACKAGE"), docx2md.Encrypted, "password"),
    "doc with a theme": (compound("WordDocument") + PLAIN, docx2md.UnsupportedFeature, "Word 97"),
    "pdf": (b"%PDF-1.7", docx2md.UnsupportedFeature, "PDF"),
    "html": (b"\xef\xbb\xbf <!DOCTYPE html>", docx2md.UnsupportedFeature, "HTML"),
    "owner file": (b"\6Editor".ljust(162), docx2md.UnsupportedFeature, "owner file"),
}


@pytest.mark.parametrize("case", OPAQUE)
def test_what_is_no_sound_zip_is_one_opaque_span_and_declines_only_a_view(case):
    data, error, cause = OPAQUE[case]
    assert kinds(data) == ["opaque"]
    document = docx2md.open(data)
    assert isinstance(document.cover.reason, error)
    with pytest.raises(error, match=cause):
        document.markdown()


def test_members_that_overlap_are_broken():
    data = bytearray(zipped([("a", b"1"), ("b", b"2")]))
    second = data.rindex(b"PK\1\2")
    data[second + 42 : second + 47] = bytes(4) + b"a"
    assert kinds(bytes(data)) == ["opaque"]
