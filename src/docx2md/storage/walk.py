"""The one walk over a folder, on a disk or in an object store: by name, a folder at a time."""

import os
import posixpath
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from docx2md.errors import Error, Io, io_error
from docx2md.storage import places, urls

Kind: TypeAlias = Literal["file", "folder", "empty folder", "link to a folder", "device"]
Rename: TypeAlias = Callable[[Sequence[str], Container[int]], Iterator[str]]
"""New names for one folder's files and folders. The second argument has the folders' indices."""
Lister: TypeAlias = Callable[[str], Iterable[tuple[str, Kind]]]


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
    rename: Rename = unchanged,
    wanted: Callable[[Found], bool] = lambda _: True,
    lister: Lister | None = None,
    enters: Callable[[Found], bool] = lambda _: True,
) -> Iterator[Found]:
    """`top`, or if it is a folder, all under it but the folders that hold something.

    What is not `wanted` is not given, entered or renamed. A `lister` stands in for the disk.
    A folder that the walk never `enters` is still renamed, so its neighbours' names are the same.
    """
    pending = [iter([top])]  # A stack, since folders nest without limit.
    while pending:
        found = next(pending[-1], None)
        if found is None:
            pending.pop()
        elif found.kind != "folder":
            yield found
        elif enters(found):
            pending.append(_content(found, rename, wanted, lister))


def _content(
    folder: Found, rename: Rename, wanted: Callable[[Found], bool], lister: Lister | None
) -> Iterator[Found]:
    is_remote = not lister and places.is_remote(folder.path)

    def found(name: str, kind: Kind, new: str = "") -> Found:
        fault = urls.name_fault(name) if is_remote else None
        path = (posixpath.join if fault or lister else places.join)(folder.path, name)
        return Found(fault or kind, path, f"{folder.relative}/{new}".lstrip("/"))

    try:
        listed = sorted((lister or (_remote if is_remote else _local))(folder.path))
    except Error as error:
        if isinstance(error, Io) and error.is_outage:
            raise
        yield folder._replace(kind=type(error)(error.message))
        return
    if not listed:
        yield folder._replace(kind="empty folder")
    listed = [entry for entry in listed if wanted(found(*entry))]
    folders = {at for at, (_, kind) in enumerate(listed) if kind == "folder"}
    for entry, new in zip(listed, rename([name for name, _ in listed], folders), strict=True):
        yield found(*entry, new)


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
