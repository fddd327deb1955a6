"""Telling a file that we wrote from one that is the user's, by its content alone."""

from collections.abc import Callable
from typing import IO, TypeVar

from docx2md.errors import Usage, io_error
from docx2md.storage import places
from docx2md.storage.sources import hashed

_T = TypeVar("_T")


def content(path: str) -> bytes | None:
    return _read(path, lambda file: file.read())


def sha256(path: str) -> str | None:
    return _read(path, lambda file: hashed(iter(lambda: file.read(1 << 16), b"")))


def refusal(path: str, was_ours: bool) -> Usage:
    said = "it was edited after docx2md wrote it" if was_ours else "a different file is there"
    return Usage(f"{said}; move it, or pass --overwrite to replace it", path)


def _read(path: str, how: Callable[[IO[bytes]], _T]) -> _T | None:
    """None if there is no such file. A `Source`'s checks would be a third of a rerun's time."""
    try:
        if not places.is_file(path):
            return None
        with places.opened(path)[0] as file:
            return how(file)
    except OSError as error:  # What cannot be read must not be taken for nothing.
        raise io_error("read", error, path) from error
