"""A member's decoded bytes: never more than it declares, and checked against its CRC."""

import zlib
from collections.abc import Iterator

from docx2md.cover.records import DEFLATE, ENCRYPTED, STORED, Member
from docx2md.errors import Encrypted, IntegrityMismatch, UnsupportedFeature
from docx2md.storage.sources import PIECE, Source

METHODS = {
    0: "stored",
    8: "deflate",
    9: "deflate64",
    12: "bzip2",
    14: "lzma",
    93: "zstd",
    99: "aes",
}


def decoded(source: Source, member: Member) -> Iterator[bytes]:
    """The member in pieces. They are right only once the iterator has ended without raising."""
    if member.flags & ENCRYPTED:  # Before the method, since AES shows as method 99.
        raise Encrypted(f"{member.name} needs a password; unzip it and zip it again without one")
    if member.method not in (STORED, DEFLATE):
        raise UnsupportedFeature(
            f"{member.name} is compressed with {METHODS.get(member.method, 'an unknown method')} "
            f"(method {member.method}); a DOCX file may use only stored and deflate"
        )
    raw = source.pieces(*member.raw_span)
    size = crc = 0
    for piece in raw if member.method == STORED else _inflate(raw, member):
        size += len(piece)
        if size > member.size:
            raise IntegrityMismatch(
                f"{member.name} holds more than the {member.size} bytes that it declares"
            )
        crc = zlib.crc32(piece, crc)
        yield piece
    if size != member.size:
        raise IntegrityMismatch(f"{member.name} holds {size} bytes but declares {member.size}")
    if crc != member.crc:
        raise IntegrityMismatch(f"{member.name} has CRC {crc:08x} but declares {member.crc:08x}")


def _inflate(raw: Iterator[bytes], member: Member) -> Iterator[bytes]:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    most = min(PIECE, member.size + 1)  # One more than is declared shows an understated size.
    try:
        for data in raw:
            while not inflater.eof and (piece := inflater.decompress(data, most)):
                yield piece
                data = inflater.unconsumed_tail
    except zlib.error as error:
        raise IntegrityMismatch(f"{member.name} does not inflate: {error}") from error
