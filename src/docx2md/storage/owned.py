"""Telling a file that we wrote from one that is the user's, by its content alone."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from docx2md.errors import Usage, io_error
from docx2md.storage import places


def content(path: str) -> bytes | None:
    """None if there is no such file."""
    with _opened(path) as file:
        return None if file is None else file.read()


def sha256(path: str) -> str | None:
    """None if there is no such file."""
    with _opened(path) as file:
        if file is None:
            return None
        digest = hashlib.sha256()
        while piece := file.read(1 << 16):
            digest.update(piece)
        return digest.hexdigest()


def refusal(path: str, was_ours: bool) -> Usage:
    said = "it was edited after docx2md wrote it" if was_ours else "a different file is there"
    return Usage(f"{said}; move it, or pass --overwrite to replace it", path)


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes] | None]:
    """Not a `Source`, whose checks would be a third of the time that a rerun takes."""
    try:
        file = places.opened(path)[0] if places.is_file(path) else None
    except OSError as error:  # What cannot be read must not be taken for nothing.
        raise io_error("read", error, path) from error
    try:
        yield file
    except OSError as error:
        raise io_error("read", error, path) from error
    finally:
        if file:
            file.close()
