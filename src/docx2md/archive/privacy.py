"""Keeping what is made from a store as private as the store."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_GROUP, _OTHERS = 0o070, 0o007


def _shared_bits(store: str, group: int) -> int:
    """What a file of this group may allow beyond its owner."""
    target = Path(os.path.realpath(store))
    status = target.stat()
    bits = status.st_mode & (_OTHERS | _GROUP)
    if status.st_gid != group:  # That group's members are only others to the store.
        bits = bits & _OTHERS | (bits & _OTHERS) << 3 & bits
    return bits


def _reachable_bits(store: str, path: str) -> int:
    """A closed folder hides a store too."""
    shared = set(Path(os.path.realpath(path)).parents)
    own = (folder for folder in Path(os.path.realpath(store)).parents if folder not in shared)
    bits = _GROUP | _OTHERS
    for mode in (folder.stat().st_mode for folder in own):
        if not mode & stat.S_IXOTH:
            bits &= _GROUP if mode & stat.S_IXGRP else 0
    return bits


def restrict(path: str, stores: Iterable[str]) -> None:
    """Take from `path` what any of `stores` does not allow. Another's file cannot be changed."""
    with suppress(OSError):
        status = os.stat(path)
        mode = before = stat.S_IMODE(status.st_mode)
        for store in stores:
            mode &= 0o700 | _shared_bits(store, status.st_gid) & _reachable_bits(store, path)
        if mode != before:
            os.chmod(path, mode)


def reserve(path: str, stores: Iterable[str]) -> None:
    """Make an empty file, unless one is there, and restrict it before it holds anything."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o644))
    restrict(path, stores)
