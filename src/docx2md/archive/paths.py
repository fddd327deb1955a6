"""From the paths that a user names to the files under them, each with the path it will have."""

import os
import re
import stat
from collections.abc import Iterator
from typing import NamedTuple

from docx2md.archive import schema
from docx2md.archive.results import Outcome
from docx2md.errors import Io, Usage, io_error
from docx2md.storage import urls


class Found(NamedTuple):
    """A file to add."""

    file: str
    """What to open."""
    path: str
    """What to record."""
    origin: str
    digests: tuple[str, ...] | None = None
    """What a manifest says of it, if one was given."""


def walk(root: str, prefix: str | None, store: str) -> Iterator[Found | Outcome]:
    """Every file at or under `root`, in order of name, and an outcome for whatever is not one."""
    if "\0" in root:
        raise Io("cannot read: the name holds a NUL", root)
    if urls.is_url(root := urls.plain(root)):
        yield from _walk_url(root, prefix)
        return
    name = recorded(os.path.basename(os.path.abspath(root)))
    above = _prefix(prefix or "")
    if os.path.isdir(root):
        pending = [(os.path.join(root, ""), name if prefix is None else above)]
    else:
        pending = [(root, _join(above, name))]
    own = own_files(store)
    store_status = os.stat(store)
    while pending:
        file, path = pending.pop()
        folder, name = os.path.split(file)
        origin = os.path.join(os.path.realpath(folder), name)
        try:
            if own.fullmatch(origin) or os.path.samestat(status := os.stat(file), store_status):
                yield Outcome("skipped", path, note="this belongs to the store itself")
            elif stat.S_ISREG(status.st_mode):
                yield Found(file, path, recorded(origin))
            elif not stat.S_ISDIR(status.st_mode):
                yield Outcome("skipped", path, note="a pipe, socket or device is not a file")
            elif name and os.path.islink(file):
                yield Outcome("skipped", path, note="a link to a folder is not followed")
            else:
                pending += [
                    (os.path.join(file, child), _join(path, recorded(child)))
                    for child in sorted(os.listdir(file), reverse=True)
                ]
        except OSError as error:
            yield Outcome("declined", path, error=io_error("read", error, file))


def _walk_url(root: str, prefix: str | None) -> Iterator[Found | Outcome]:
    name, above, is_folder = urls.basename(root), _prefix(prefix or ""), urls.is_folder(root)
    if is_folder:
        pending = [(root, name if prefix is None else above, True)]
    else:
        pending = [(root, _join(above, name), False)]
    while pending:
        url, path, is_folder = pending.pop()
        if not is_folder:
            yield Found(url, path, url)
            continue
        try:
            files, folders = urls.listing(url)
        except Io as error:
            yield Outcome("declined", path, error=error)
            continue
        children = [(name, False) for name in files] + [(name, True) for name in folders]
        for name, is_folder in sorted(children, reverse=True):
            if fault := urls.name_fault(name):
                yield Outcome("declined", path, error=Io(f"{name!r}: {fault.message}", url))
            else:
                pending.append((urls.join(url, name), _join(path, name), is_folder))


def own_files(store: str) -> re.Pattern[str]:
    """Matches the real path of the store, and of each file that may stand beside it."""
    companions = r"(\.index|\.partial-[0-9a-f]{8})?(-journal)?"
    return re.compile(re.escape(os.path.realpath(store)) + companions)


def recorded(name: str) -> str:
    """A name as the store has it, which does not depend on the locale."""
    try:
        return schema.to_text(os.fsencode(name))
    except UnicodeEncodeError:  # An id from a program, which this locale could not have typed.
        return name.encode(errors="replace").decode()


def native(path: str) -> str:
    """The reverse of `recorded`."""
    try:
        return os.fsdecode(schema.to_bytes(path))
    except UnicodeDecodeError:  # Windows has no names that are not Unicode.
        return path


def _prefix(prefix: str) -> str:
    names = recorded(prefix).replace(os.sep, "/").split("/")
    if ".." in names or "\0" in prefix or os.path.isabs(prefix):
        raise Usage(f"--as needs a relative path without '..', not {prefix!r}")
    return "/".join(name for name in names if name not in ("", "."))


def _join(above: str, name: str) -> str:
    return f"{above}/{name}" if above else name
