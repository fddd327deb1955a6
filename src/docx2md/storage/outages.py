"""Telling an object store that refuses everything from one that refuses a file."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from docx2md.errors import Error, Io
from docx2md.storage import places

_MOST_REFUSED = 20


class _Result(Protocol):
    @property
    def error(self) -> Error | None: ...
    @property
    def sha256(self) -> str | None: ...


_R = TypeVar("_R", bound=_Result)


def until_an_outage(results: Iterable[_R]) -> Iterator[_R]:
    """Raises `Io` once many in a row have been refused, or at the end if all were."""
    refused, last, has_read = 0, None, False
    for result in results:
        yield result
        if isinstance(result.error, Io) and places.is_remote(result.error.path or ""):
            refused, last = refused + 1, result.error
        elif result.sha256:
            refused, has_read = 0, True
        if refused == _MOST_REFUSED:
            break
    if last and (refused == _MOST_REFUSED or not has_read):
        raise Io(f"stopped, since nothing can be read or written there: {last.message}", last.path)
