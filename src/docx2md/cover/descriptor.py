"""A file apart from its original: a packed cover, and the pieces that the cover names.

The cover holds the ZIP records themselves and names everything else by SHA-256, a piece at a time.
A descriptor keeps the pieces beside the cover; the archive keeps the same cover, and the pieces
once for all files. docs/formats.md specifies both.
"""

import hashlib
import struct
import zlib
from abc import abstractmethod
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import IO, NamedTuple, get_args

from docx2md.cover.rebuild import rebuild
from docx2md.cover.records import Cover, Span, SpanKind
from docx2md.cover.scan import scan
from docx2md.errors import IntegrityMismatch, InvalidContainer, UnsupportedVersion, io_error
from docx2md.limits import Limits
from docx2md.storage.sources import Source, hashed

MAGIC = b"\x89DOCXCOV"
VERSION = 1
LARGEST_PIECE = 1 << 20

_KINDS: tuple[SpanKind, ...] = get_args(SpanKind)
_HEADER = struct.Struct("<8sLL")  # magic, version, CRC-32 of the two
_TRAILER = struct.Struct("<Q")  # size of the packed cover
_FILE = struct.Struct("<32sQ")  # the file's SHA-256 and length
_ENTRY = struct.Struct("<B?L")  # kind, whether a piece holds the bytes, their number
_DIGEST = 32
# A larger cover is left uncompressed, so that no reader has to allow for a bomb.
_MOST_INFLATED = 16 << 20


class Piece(NamedTuple):
    """Up to `LARGEST_PIECE` bytes of a span. `before` counts the bytes of the earlier pieces."""

    sha256: bytes
    size: int
    before: int


def pack(source: Source, spans: Iterable[Span], keep: Callable[[bytes, bytes], None]) -> bytes:
    """The packed cover of `source`. Each piece is handed to `keep`, after its SHA-256."""
    plain = bytearray(_FILE.pack(bytes.fromhex(source.sha256), source.length))
    for span in spans:
        kind = _KINDS.index(span.kind)
        if span.start == span.end:
            plain += _ENTRY.pack(kind, False, 0)
        elif span.data is not None and len(plain) < _MOST_INFLATED:
            plain += _ENTRY.pack(kind, False, len(span.data)) + span.data
        else:
            for start in range(span.start, span.end, LARGEST_PIECE):
                data = source.read(start, min(LARGEST_PIECE, span.end - start))
                digest = hashlib.sha256(data).digest()
                keep(digest, data)
                plain += _ENTRY.pack(kind, True, len(data)) + digest
    packed = zlib.compress(plain, 9 if len(plain) <= _MOST_INFLATED else 0)
    return hashlib.sha256(packed).digest() + packed


class PackedCover:
    """What `pack` made, checked. Any fault in it is an `IntegrityMismatch`."""

    def __init__(self, packed: bytes) -> None:
        self._plain = _unpack(packed)
        digest, length = _FILE.unpack_from(self._plain)
        self.sha256: str = digest.hex()
        self.length: int = length
        # Arrays, because a tuple for each entry would be thirty times the size of the entry.
        self._offsets, self._starts, self._before = array("Q"), array("Q"), array("Q")
        offset, start, self.piece_bytes = _FILE.size, 0, 0
        while offset + _ENTRY.size <= len(self._plain):
            kind, is_piece, size = _ENTRY.unpack_from(self._plain, offset)
            if kind >= len(_KINDS) or (is_piece and not 0 < size <= LARGEST_PIECE):
                break
            self._offsets.append(offset)
            self._starts.append(start)
            self._before.append(self.piece_bytes)
            offset += _ENTRY.size + (_DIGEST if is_piece else size)
            start += size
            self.piece_bytes += size if is_piece else 0
        if offset != len(self._plain) or start != length:
            raise IntegrityMismatch("the cover's entries do not add up to the file")

    def entries(self, position: int = 0) -> Iterator[tuple[Span, Piece | None]]:
        """From the one that holds `position`, each span with its own bytes or else its piece."""
        for index in range(max(0, bisect_right(self._starts, position) - 1), len(self._starts)):
            code, is_piece, size = _ENTRY.unpack_from(self._plain, self._offsets[index])
            start, offset = self._starts[index], self._offsets[index] + _ENTRY.size
            if is_piece:
                piece = Piece(self._plain[offset : offset + _DIGEST], size, self._before[index])
                yield Span(_KINDS[code], start, start + size), piece
            else:
                data = self._plain[offset : offset + size]
                yield Span(_KINDS[code], start, start + size, data), None

    def pieces(self) -> Iterator[Piece]:
        return (piece for _, piece in self.entries() if piece)


def _unpack(packed: bytes) -> bytes:
    if hashlib.sha256(packed[_DIGEST:]).digest() != packed[:_DIGEST]:
        raise IntegrityMismatch("the cover does not match its checksum")
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(packed[_DIGEST:], max(_MOST_INFLATED + 1, len(packed)))
    except zlib.error as error:
        raise IntegrityMismatch(f"the cover does not inflate: {error}") from error
    if not inflater.eof or inflater.unused_data or len(plain) < _FILE.size:
        raise IntegrityMismatch("the cover inflates to an impossible size")
    return plain


class KeptSource(Source):
    """The original file, read through its packed cover from wherever the pieces are kept."""

    def __init__(self, cover: PackedCover, path: str | None) -> None:
        super().__init__(path, cover.length)
        self.sha256 = cover.sha256
        self.cover = cover
        self._last: tuple[bytes, bytes] = (b"", b"")

    @abstractmethod
    def _fetch(self, piece: Piece) -> bytes:
        """The bytes of `piece`, checked against its size and hash."""

    def read(self, start: int, size: int) -> bytes:
        end = min(start + size, self.length)
        if end <= start:
            return b""
        found = []
        for span, piece in self.cover.entries(start):
            if span.start >= end:
                break
            if piece and piece.sha256 != self._last[0]:
                self._last = piece.sha256, self._fetch(piece)
            data = self._last[1] if span.data is None else span.data
            found.append(data[max(0, start - span.start) : end - span.start])
        return b"".join(found)

    def rebuilt(self) -> Iterator[bytes]:
        """The whole file. It is right only once the iterator has ended without raising."""
        spans = (span for span, _ in self.cover.entries())
        return rebuild(
            spans, lambda span: self.pieces(span.start, span.end), self.length, self.sha256
        )

    def check(self) -> None:
        """Rebuild the file, to see that it can be done."""
        for _ in self.rebuilt():
            pass


def encode(source: Source, out: IO[bytes]) -> Cover:
    """Write the descriptor of `source`, and return the cover that it holds."""

    def write(data: bytes) -> None:
        try:
            out.write(data)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise io_error("write the descriptor", error, source.path) from error

    cover = scan(source, Limits())
    write(_header(VERSION))
    packed = pack(source, cover.spans, lambda _, data: write(data))
    write(packed + _TRAILER.pack(len(packed)))
    return cover


def open_descriptor(source: Source) -> Source:
    """The file that the descriptor `source` holds. `source` is closed with it, or on failure.

    All of it is checked first, so that damage is not overlooked by a view that needs only a part.
    """
    try:
        try:
            described = _Described(source, _read_cover(source))
            described.check()
        except IntegrityMismatch as fault:
            raise _damaged(fault.message, source) from fault
    except BaseException:
        source.close()
        raise
    return described


class _Described(KeptSource):
    def __init__(self, descriptor: Source, cover: PackedCover) -> None:
        super().__init__(cover, descriptor.path)
        self._descriptor = descriptor

    def _fetch(self, piece: Piece) -> bytes:
        offset = _HEADER.size + piece.before
        data = self._descriptor.read(offset, piece.size)
        if hashlib.sha256(data).digest() != piece.sha256:
            raise _damaged(f"the piece at offset {offset} does not match its hash", self)
        return data

    def close(self) -> None:
        self._descriptor.close()


def _read_cover(source: Source) -> PackedCover:
    header = source.read(0, _HEADER.size)
    if not header.startswith(MAGIC):
        raise InvalidContainer("this is not a descriptor; `docx2md encode` makes one", source.path)
    room = source.length - _HEADER.size - _TRAILER.size
    version = _HEADER.unpack(header)[1] if len(header) == _HEADER.size else 0
    if not version or header != _header(version):
        raise _damaged("its header does not match its checksum", source)
    if version > VERSION:
        raise UnsupportedVersion(
            f"the descriptor has format version {version}, and this docx2md reads up to "
            f"{VERSION}; use a newer docx2md",
            source.path,
        )
    size = int.from_bytes(source.read(_HEADER.size + room, _TRAILER.size), "little")
    start = _HEADER.size + room - size
    if size > room or not _is_sealed(source, start, start + size):
        raise _damaged("it is cut short, or its cover does not match its checksum", source)
    cover = PackedCover(source.read(start, size))
    if cover.piece_bytes != room - size:
        raise _damaged(f"it has {room - size} bytes of pieces, not {cover.piece_bytes}", source)
    return cover


def _is_sealed(source: Source, start: int, end: int) -> bool:
    """Hashed before it is held, since a damaged size could claim most of a huge file."""
    return hashed(source.pieces(start + _DIGEST, end)) == source.read(start, _DIGEST).hex()


def _header(version: int) -> bytes:
    return _HEADER.pack(MAGIC, version, zlib.crc32(MAGIC + version.to_bytes(4, "little")))


def _damaged(fault: str, source: Source) -> InvalidContainer:
    return InvalidContainer(f"the descriptor is damaged: {fault}; use another copy", source.path)
