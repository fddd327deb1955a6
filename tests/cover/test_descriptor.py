import hashlib
import io
import random
import struct
import zipfile
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from build_docx import docx, p, zipped
from docx2md.cover.descriptor import LARGEST_PIECE, MAGIC, encode, open_descriptor
from docx2md.errors import InvalidContainer, UnsupportedVersion
from docx2md.storage.sources import BytesSource

DOCUMENT = docx(p("Kept apart from its original"))


def encoded(data):
    out = io.BytesIO()
    encode(BytesSource(data), out)
    return out.getvalue()


def opened(descriptor):
    return open_descriptor(BytesSource(descriptor, "a.docxcover"))


def header(version):
    start = MAGIC + struct.pack("<L", version)
    return start + struct.pack("<L", zlib.crc32(start))


def by_the_specification(data, entries, pieces=b"", length=None):
    """A descriptor whose checksums are right, whatever its entries say."""
    plain = hashlib.sha256(data).digest() + struct.pack("<Q", length or len(data)) + entries
    packed = zlib.compress(plain)
    cover = hashlib.sha256(packed).digest() + packed
    return header(1) + pieces + cover + struct.pack("<Q", len(cover))


FILES = st.binary() | st.builds(
    lambda prefix, members, trailing: prefix + zipped(members) + trailing,
    st.binary(max_size=9),
    st.dictionaries(st.text("abc", min_size=1), st.binary(), max_size=4),
    st.binary(max_size=9),
)


@given(FILES, st.integers(0, 400), st.integers(0, 400))
def test_any_range_of_any_file_reads_as_the_original(data, start, size):
    source = opened(encoded(data))
    assert (source.length, source.sha256) == (len(data), hashlib.sha256(data).hexdigest())
    assert source.read(0, len(data) + 1) == data
    assert source.read(start, size) == data[start : start + size]


def test_a_large_member_is_read_across_its_pieces():
    data = zipped({"a": random.Random(0).randbytes(2 * LARGEST_PIECE + 5)}, zipfile.ZIP_STORED)
    source = opened(encoded(data))
    assert source.read(LARGEST_PIECE, 99) == data[LARGEST_PIECE : LARGEST_PIECE + 99]
    assert source.read(0, len(data)) == data


def test_headers_too_large_to_compress_safely_still_come_back():
    data = zipped({f"{number:060000}": b"" for number in range(150)})
    assert opened(encoded(data)).read(0, len(data)) == data


def test_every_changed_byte_and_every_cut_is_an_invalid_container():
    descriptor = encoded(DOCUMENT)
    for at, byte in enumerate(descriptor):
        flipped = descriptor[:at] + bytes([byte ^ 1 << at % 8]) + descriptor[at + 1 :]
        padded = descriptor[: at + 1] + b"x" + descriptor[at + 1 :]
        for damaged in (flipped, descriptor[:at], padded):
            with pytest.raises(InvalidContainer, match=r"a\.docxcover"):
                opened(damaged)


def test_a_document_is_not_a_descriptor():
    with pytest.raises(InvalidContainer, match="not a descriptor"):
        opened(DOCUMENT)


def test_a_newer_version_is_told_from_damage():
    with pytest.raises(UnsupportedVersion, match="version 2"):
        opened(header(2) + b"anything")


def test_a_descriptor_written_from_the_specification_opens():
    entries = b"\1\0\2\0\0\0ab" + b"\0\1\3\0\0\0" + hashlib.sha256(b"cde").digest()
    assert opened(by_the_specification(b"abcde", entries, b"cde")).read(0, 9) == b"abcde"


@pytest.mark.parametrize(
    "descriptor",
    [
        by_the_specification(b"ab", b"\0\0\2\0\0\0xy"),
        by_the_specification(b"ab", b"\x63\0\2\0\0\0ab"),
        by_the_specification(b"ab", b"\0\0\2\0\0\0ab", length=1 << 62),
        by_the_specification(b"ab", b"\0\1\xff\xff\xff\xff" + bytes(32), length=0xFFFFFFFF),
        by_the_specification(b"ab", b"\0\0\2\0\0\0ab", pieces=b"smuggled"),
        by_the_specification(b"", bytes(6 * 3_000_000)),
    ],
    ids=["other bytes", "unknown kind", "huge file", "huge piece", "unlisted bytes", "bomb"],
)
def test_right_checksums_do_not_excuse_a_wrong_cover(descriptor):
    with pytest.raises(InvalidContainer):
        opened(descriptor)
