"""What a damaged ZIP still gives: members by their local headers, and data up to the fault."""

import zlib
from collections.abc import Iterator

from docx2md.cover.records import (
    CENTRAL_SIGNATURE,
    DEFLATE,
    DESCRIPTOR_SIGNATURE,
    HAS_DESCRIPTOR,
    LOCAL,
    LOCAL_SIGNATURE,
    STORED,
    Member,
    decode_name,
    widen,
)
from docx2md.limits import Limits
from docx2md.storage.sources import Source

# zlib discards the output of a call that meets a fault, so small steps lose little.
_STEP = 256
_WINDOW = 4096


def local_members(source: Source, limits: Limits) -> list[Member]:
    """Members in file order. Each one's data is stepped over, so an embedded ZIP stays embedded."""
    members: list[Member] = []
    offset = total = 0
    while (offset := _find(source, LOCAL_SIGNATURE, offset)) + LOCAL.size <= source.length:
        _, flags, method, crc, compressed, size, name_length, extra = LOCAL.unpack(
            source.read(offset, LOCAL.size)
        )
        name_end = LOCAL.size + name_length
        header = source.read(offset, name_end + extra)
        start = offset + len(header)
        size, compressed = widen(header[name_end:], size, compressed)
        if flags & HAS_DESCRIPTOR and not compressed:
            compressed, size, crc = _measure(source, start, method, limits, total)
            total += size
        compressed = min(compressed, source.length - start)
        name = decode_name(header[LOCAL.size : name_end])
        members.append(
            Member(len(members), offset, name, flags, method, crc, compressed, size, header, b"")
        )
        limits.check("members", len(members), "the ZIP's members")
        offset = start + compressed
    return members


def intact_beginning(source: Source, member: Member) -> Iterator[bytes]:
    """The member's data up to its first fault, unchecked."""
    start, end = member.raw_span
    if member.method == STORED:
        yield from source.pieces(start, min(end, start + member.size))
        return
    left = member.size
    for _, piece in _inflate(source, start, end):
        yield piece[:left]
        left -= len(piece)
        if left <= 0:
            return


def _measure(source: Source, start: int, method: int, limits: Limits, total: int) -> list[int]:
    """Compressed size, size and CRC of a member whose local header gives none."""
    end, size, crc = start, 0, 0
    if method == DEFLATE:
        for consumed, piece in _inflate(source, start, source.length):
            end, size, crc = consumed, size + len(piece), zlib.crc32(piece, crc)
            limits.check("total_bytes", total + size, "the decoded members")
        return [end - start, size, crc]
    # Stored data ends at the descriptor that gives its own distance from the start.
    while (end := _find(source, b"PK", end)) < source.length:
        after = source.read(end, 12)
        stated = (end - start).to_bytes(8, "little")[:4]
        if after[:4] == DESCRIPTOR_SIGNATURE and after[8:] == stated:
            break
        unsigned = after[:4] in (LOCAL_SIGNATURE, CENTRAL_SIGNATURE) and end - start >= 12
        if unsigned and int.from_bytes(source.read(end - 4, 4), "little") == end - start - 12:
            end -= 12
            break
        end += 2
    for piece in source.pieces(start, end):
        crc = zlib.crc32(piece, crc)
    return [end - start, end - start, crc]


def _inflate(source: Source, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """Decoded pieces, each with the offset that the input has been read up to."""
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    for offset in range(start, end, _STEP):
        data = source.read(offset, min(_STEP, end - offset))
        try:
            piece = inflater.decompress(data)
        except zlib.error:
            return
        yield offset + len(data) - len(inflater.unused_data), piece
        if inflater.eof:
            return


def _find(source: Source, signature: bytes, start: int) -> int:
    for offset in range(start, source.length, _WINDOW):
        if (found := source.read(offset, _WINDOW + len(signature) - 1).find(signature)) >= 0:
            return offset + found
    return source.length
