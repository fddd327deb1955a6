"""A list that waits on disk, so that the plan for a million files needs little memory."""

import pickle
import tempfile
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")
_PAGE = 500


class Spool(Generic[T]):
    """Append everything first. Then it can be read any number of times, by one reader at a time."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 - closed below
        self._pages = 0
        self._last: list[T] = []
        weakref.finalize(self, self._file.close)

    def append(self, item: T) -> None:
        self._last.append(item)
        if len(self._last) == _PAGE:
            pickle.dump(self._last, self._file)
            self._pages, self._last = self._pages + 1, []

    def __iter__(self) -> Iterator[T]:
        self._file.seek(0)
        for _ in range(self._pages):
            yield from pickle.load(self._file)
        yield from self._last
