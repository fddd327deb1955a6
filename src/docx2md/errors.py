"""Every way that docx2md declines, each with the exit code that the command gives it."""

import os
from typing import ClassVar

_MAX_PATH = 248  # That of a folder. A file's is 260.


class Error(Exception):
    """No useful result exists. The message gives the cause and, if it can, what to do."""

    exit_code: ClassVar[int] = 1

    def __init__(self, message: str, path: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Unsafe(Error):
    """No safe copy can be made, or only a person can say that one would be."""


class Usage(Error):
    """Bad flags or arguments."""

    exit_code = 2


class Io(Error):
    """A file cannot be read or written."""

    exit_code = 3
    is_outage = False
    """The place where the files are is failing, and would fail the next file too."""


class InvalidContainer(Error):
    """Not a valid descriptor or archive."""

    exit_code = 4


class UnsupportedVersion(Error):
    """A descriptor or archive written by a newer format version."""

    exit_code = 5


class UnsupportedFeature(Error):
    """Another file format, compression method or encoding, or a question DOCX cannot answer."""

    exit_code = 6


class IntegrityMismatch(Error):
    """A CRC, size or hash is wrong."""

    exit_code = 7


class ResourceLimit(Error):
    """Reading would go past one of the `Limits`."""

    exit_code = 8


class Encrypted(Error):
    """The file needs a password."""

    exit_code = 9


class NotFound(Error):
    """No such story, table, cell, member or archived document."""

    exit_code = 14


class InvalidZipStructure(Error):
    """The physical cover is broken."""

    exit_code = 18


class InvalidXmlStructure(Error):
    """A part is malformed XML, or has a DTD."""

    exit_code = 19


class InvalidPackageStructure(Error):
    """The main part is missing, ambiguous, external or not Word's."""

    exit_code = 20


def io_error(action: str, error: OSError, path: str | None) -> Io:
    """An operating system's refusal as ours: "cannot ACTION: its reason"."""
    reason = error.strerror or str(error) or type(error).__name__
    if os.name == "nt" and len(os.path.abspath(str(error.filename or ""))) >= _MAX_PATH:
        reason += "; Windows needs long paths switched on for a path this long"
    return Io(f"cannot {action}: {reason}", path)
