"""The one walk over a folder, on a disk or in an object store: by name, a folder at a time."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from docx2md.errors import Error, io_error
from docx2md.storage import places, urls

Kind: TypeAlias = Literal["file", "folder", "link to a folder", "device"]
Rename: TypeAlias = Callable[[Sequence[str], Container[int]], Iterator[str]]
"""New names for one folder's files and folders. The second argument has the folders' indices."""


class Found(NamedTuple):
    kind: Kind | Error
    """An error stands for a folder that cannot be listed, or a name that cannot be used."""
    path: str
    """As the user would write it."""
    relative: str
    """From where the walk began, with `/` between the names that `rename` gave."""


def unchanged(names: Sequence[str], _: Container[int]) -> Iterator[str]:
    return iter(names)


def walk(
    top: Found,
    wanted: Callable[[str], bool] = lambda _: True,
    rename: Rename = unchanged,
    is_entered: Callable[[str], bool] = lambda _: True,
) -> Iterator[Found]:
    """`top`, or if it is a folder, all under it but folders. `wanted` chooses files by name."""
    pending = [iter([top])]  # A stack, since folders nest without limit.
    while pending:
        found = next(pending[-1], None)
        if found is None:
            pending.pop()
        elif found.kind != "folder":
            yield found
        elif found is top or is_entered(found.path):
            pending.append(_content(found, wanted, rename))


def _content(folder: Found, wanted: Callable[[str], bool], rename: Rename) -> Iterator[Found]:
    is_remote = places.is_remote(folder.path)
    try:
        listed = (_remote if is_remote else _local)(folder.path)
        entries = sorted(e for e in listed if e[1].endswith("folder") or wanted(e[0]))
    except Error as error:
        yield folder._replace(kind=type(error)(error.message))
        return
    folders = {at for at, (_, kind) in enumerate(entries) if kind == "folder"}
    for (name, kind), new in zip(
        entries, rename([name for name, _ in entries], folders), strict=True
    ):
        fault = urls.name_fault(name) if is_remote else None
        path = (os.path.join if fault else places.join)(folder.path, name)
        yield Found(fault or kind, path, f"{folder.relative}/{new}".lstrip("/"))


def _local(folder: str) -> Iterator[tuple[str, Kind]]:
    try:
        with os.scandir(urls.plain(folder)) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    yield entry.name, "file"
                elif os.path.isdir(entry):
                    yield entry.name, "link to a folder" if entry.is_symlink() else "folder"
                else:  # A broken link goes on as a file, so that opening it can say what is wrong.
                    is_device = os.path.exists(entry) and not os.path.isfile(entry)
                    yield entry.name, "device" if is_device else "file"
    except OSError as error:
        raise io_error("list", error, folder) from error


def _remote(folder: str) -> Iterator[tuple[str, Kind]]:
    files, folders = urls.listing(folder)
    yield from ((name, "file") for name in files)
    yield from ((name, "folder") for name in folders)
