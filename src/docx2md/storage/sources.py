"""Random access to a file's bytes, wherever they are. Nothing here knows what the bytes mean."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import IO, Any, Self, TypeAlias

from docx2md.errors import Io, Usage, io_error
from docx2md.lazy import lazy
from docx2md.storage import places, urls

SourceLike: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]"

PIECE = 1 << 20
"""The most that is held at once of anything that is only being copied or hashed."""


def hashed(pieces: Iterable[bytes], algorithm: str = "sha256") -> str:
    import hashlib

    digest = hashlib.new(algorithm, usedforsecurity=False)
    for piece in pieces:
        digest.update(piece)
    return digest.hexdigest()


class Source(ABC):
    """The bytes of one file. `path` is what the user calls it, if it has a name."""

    modified_ns: int | None = None
    """When the file last changed, if that is known."""
    mode: int | None = None
    """Its permission bits, likewise."""

    def __init__(self, path: str | None, length: int) -> None:
        self.path = path
        self.length = length

    @abstractmethod
    def read(self, start: int, size: int) -> bytes:
        """`size` bytes from `start`; fewer only where the file ends."""

    def pieces(self, start: int, end: int) -> Iterator[bytes]:
        for offset in range(start, end, PIECE):
            yield self.read(offset, min(PIECE, end - offset))

    @lazy
    def sha256(self) -> str:
        """A stored source sets this to the hash that was recorded."""
        return hashed(self.pieces(0, self.length))

    def to_dict(self) -> dict[str, Any]:
        """The `source` field of a record."""
        return {"path": self.path, "sha256": self.sha256, "length": self.length}

    def close(self) -> None:  # noqa: B027 - a source in memory holds nothing
        """Let go of whatever this source opened."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BytesSource(Source):
    def __init__(self, data: bytes, path: str | None = None) -> None:
        super().__init__(path, len(data))
        self._data = data

    def read(self, start: int, size: int) -> bytes:
        return self._data[start : start + size]


class FileSource(Source):
    """A seekable file. Each read checks that it is still the file that was opened."""

    def __init__(self, file: IO[bytes], path: str | None, *, owned: bool) -> None:
        super().__init__(path, file.seek(0, os.SEEK_END))
        self._file = file
        self._owned = owned
        self._stamp = self._current_stamp()
        if self._stamp:
            _, self.modified_ns, self.mode = self._stamp

    def _current_stamp(self) -> tuple[int, int, int | None] | None:
        if not isinstance(self._file, io.BufferedReader | io.FileIO):
            return None
        try:
            status = os.fstat(self._file.fileno())
        except (io.UnsupportedOperation, AttributeError):  # A buffer over what is no file.
            return None
        return places.of_status(status)

    def read(self, start: int, size: int) -> bytes:
        size = min(size, self.length - start)
        if size <= 0:
            return b""
        if self._file.closed:
            raise Usage("the file is closed", self.path)
        try:
            self._file.seek(start)
            data = self._file.read(size)
            while len(data) < size and (more := self._file.read(size - len(data))):
                data += more
            if len(data) != size or self._current_stamp() != self._stamp:
                raise Io("the file changed while it was read; try again", self.path)
        except OSError as error:
            raise io_error("read", error, self.path) from error
        return data

    def close(self) -> None:
        if self._owned:
            self._file.close()


def open_source(source: SourceLike, called: str | None = None) -> Source:
    """A path, URL, bytes or binary file as a `Source`. A file the caller opened is left open."""
    if isinstance(source, bytes | bytearray | memoryview):
        return BytesSource(bytes(source))
    if isinstance(source, str | os.PathLike):
        path = urls.without_secrets(called or os.fsdecode(source))
        try:
            file, modified_ns = places.opened(os.fsdecode(source))
            opened = from_file(file, path, owned=True)
            opened.modified_ns = modified_ns or opened.modified_ns
            return opened
        except OSError as error:
            raise io_error("read", error, path) from error
        except ValueError as error:  # A NUL in the name.
            raise Io(f"cannot read: {error}", path) from error
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise Usage(f"a source is a path, bytes or a binary file, not {type(source).__name__}")
    name = getattr(source, "name", None)
    return from_file(source, name if isinstance(name, str) else None, owned=False)


def from_file(file: IO[bytes], path: str | None, *, owned: bool) -> Source:
    try:
        if not (hasattr(file, "seekable") and file.seekable()):
            file, owned = _spool(file, owned), True
        source = FileSource(file, path, owned=owned)
    except OSError as error:
        if owned:
            file.close()
        raise io_error("read", error, path) from error
    if source.length > PIECE:
        return source
    with source:  # One read is cheaper than a seek for each header.
        held = BytesSource(source.read(0, source.length), path)
    held.modified_ns, held.mode = source.modified_ns, source.mode
    return held


def _spool(pipe: IO[bytes], owned: bool) -> IO[bytes]:
    """A ZIP is read from its end, so a pipe has to land somewhere first."""
    import shutil
    import tempfile

    file = tempfile.SpooledTemporaryFile(PIECE)  # noqa: SIM115 - the source closes it
    shutil.copyfileobj(pipe, file)
    if owned:
        pipe.close()
    return file
