"""What a cover is made of, and the layouts of the ZIP records (PKWARE's APPNOTE, §4.3)."""

import struct
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docx2md.errors import Error
from docx2md.lazy import lazy

LOCAL_SIGNATURE = b"PK\3\4"
CENTRAL_SIGNATURE = b"PK\1\2"
DESCRIPTOR_SIGNATURE = b"PK\7\x08"
ZIP64_END_SIGNATURE = b"PK\6\6"
ZIP64_LOCATOR_SIGNATURE = b"PK\6\7"
END_SIGNATURE = b"PK\5\6"

# signature, flags, method, CRC, compressed size, size, name length, extra length
LOCAL = struct.Struct("<4s2xHH4xLLLHH")
# signature, flags, method, CRC, compressed size, size, name, extra and comment lengths, offset
CENTRAL = struct.Struct("<4s4xHH4xLLLHHH8xL")
# record length, this disk, directory's disk, entries, directory size, directory offset
ZIP64_END = struct.Struct("<4xQ4xLL8xQQQ")
# offset of the ZIP64 end record
ZIP64_LOCATOR = struct.Struct("<8xQ4x")
# this disk, directory's disk, entries, directory size, directory offset, comment length
END = struct.Struct("<4xHH2xHLLH")

ENCRYPTED, HAS_DESCRIPTOR = 1, 8
STORED, DEFLATE = 0, 8
IN_ZIP64 = 0xFFFFFFFF

# In a packed cover a kind's code is its place here, so this order is part of the format.
SpanKind = Literal[
    "opaque",
    "prefix",
    "local_header",
    "member_data",
    "data_descriptor",
    "gap",
    "central_directory_record",
    "zip64_end_record",
    "zip64_locator",
    "end_record",
    "trailing",
]


class Span(NamedTuple):
    """The bytes from `start` up to `end`.

    A ZIP record carries its exact bytes in `data`. Every other span can be of any size, so its
    `data` is None and its bytes come from a source of spans.
    """

    kind: SpanKind
    start: int
    end: int
    data: bytes | None = None
    ordinal: int | None = None
    """The member that this span belongs to, if any."""


class Member(NamedTuple):
    """A ZIP entry. `ordinal` and `header_offset` identify it; its name is only advice."""

    ordinal: int
    header_offset: int
    name: str
    flags: int
    method: int
    crc: int
    compressed_size: int
    size: int
    local_header: bytes
    data_descriptor: bytes

    @property
    def raw_span(self) -> tuple[int, int]:
        """Where the compressed bytes lie in the file."""
        start = self.header_offset + len(self.local_header)
        return start, start + self.compressed_size


class Directory(NamedTuple):
    """The central directory's records, one for each member, and the records that end the file."""

    start: int
    records: list[bytes]
    closing: list[Span]


class Cover:
    """A file as spans that hold each of its bytes once.

    A file that is not a valid ZIP is a single opaque span, and `reason` says why.
    """

    def __init__(self, length: int, members: list[Member], structure: Directory | Error) -> None:
        self.length = length
        self.members = members
        self.reason = structure if isinstance(structure, Error) else None
        self._structure = structure

    @property
    def kind(self) -> Literal["zip", "opaque"]:
        return "opaque" if self.reason else "zip"

    @lazy
    def spans(self) -> list[Span]:
        """Every span, in file order."""
        if isinstance(self._structure, Error):
            return [Span("opaque", 0, self.length)]
        spans: list[Span] = []
        position = 0
        for span in self._listed(self._structure):
            if span.start > position:
                spans.append(Span("gap" if spans else "prefix", position, span.start))
            spans.append(span)
            position = span.end
        if position < self.length:
            spans.append(Span("trailing", position, self.length))
        return spans

    def _listed(self, directory: Directory) -> Iterator[Span]:
        for member in sorted(self.members, key=lambda member: member.header_offset):
            start, end = member.raw_span
            ordinal, descriptor = member.ordinal, member.data_descriptor
            yield Span("local_header", member.header_offset, start, member.local_header, ordinal)
            yield Span("member_data", start, end, None, ordinal)
            if descriptor:
                yield Span("data_descriptor", end, end + len(descriptor), descriptor, ordinal)
        start = directory.start
        for ordinal, record in enumerate(directory.records):
            yield Span("central_directory_record", start, start + len(record), record, ordinal)
            start += len(record)
        yield from directory.closing


def decode_name(name: bytes) -> str:
    """Many tools write UTF-8 without setting the flag for it, so the flag is not consulted."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp437")


def widen(extra: bytes, *values: int) -> list[int]:
    """Size, compressed size and offset, with those that are all ones taken from the ZIP64 field."""
    position, wide = 0, b""
    while position + 4 <= len(extra):
        kind, size = struct.unpack_from("<HH", extra, position)
        position += 4 + size
        if kind == 1:
            wide = extra[position - size : position]
            break
    stored = iter(struct.unpack_from(f"<{len(wide) // 8}Q", wide))
    return [next(stored, value) if value == IN_ZIP64 else value for value in values]
