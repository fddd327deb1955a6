"""From the paths that a user names to the files under them, each with the path it will have."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from docx2md.archive import schema
from docx2md.archive.database import LEFTOVER
from docx2md.archive.results import Damage, Outcome
from docx2md.errors import Error, Io, Usage
from docx2md.storage import files, places, urls
from docx2md.storage import walk as tree

_NOT_FILES = {
    "device": "a pipe, socket or device is not a file",
    "link to a folder": "a link to a folder is not followed",
    "empty folder": "an empty folder is kept only in the log",
}
OWN = "this belongs to the store itself"


class Checksum(NamedTuple):
    algorithm: str
    digest: str
    listed_in: str


class Arrival(NamedTuple):
    """A file to add."""

    file: str
    """What to open."""
    path: str
    """What to record."""
    origin: str
    checksums: tuple[Checksum, ...] | None = None
    """What manifests say of it, if any should."""
    lost: Damage | None = None
    """The highest version of its path whose entry is lost."""
    called: str = ""
    """What the user calls it, if that is not `file`."""

    @property
    def name(self) -> str:
        return urls.without_secrets(self.called or self.file)


def top_of(root: str, prefix: str | None) -> tree.Found:
    """What `root` is, and the path that it will have."""
    if "\0" in root:
        raise Io("cannot read: the name holds a NUL", root)
    root, above = urls.plain(root), _prefix(prefix or "")
    name = recorded(places.own_name(root))
    if places.is_folder(root):
        return tree.Found("folder", root, name if prefix is None else above)
    is_device = os.path.exists(root) and not os.path.isfile(root)
    return tree.Found("device" if is_device else "file", root, f"{above}/{name}".lstrip("/"))


def files_under(root: str, prefix: str | None, store: str) -> Iterator[Arrival | Outcome]:
    """Every file at or under `root`, in order of name, and an outcome for whatever is not one."""
    top, own = top_of(root, prefix), own_files(store)
    if top.kind == "folder" and places.is_remote(top.path) and urls.is_file(top.path):
        said = "a folder has this file's name too, and is what was added; add the folder above"
        yield Outcome("declined", top.relative, error=Io(said, urls.without_secrets(top.path)))
    is_remote, real = places.is_remote(top.path), lru_cache(1)(os.path.realpath)
    identity = files.identity(store)
    for kind, file, path in tree.walk(top, lambda names, _: map(recorded, names)):
        folder, name = os.path.split(file)
        origin = urls.without_secrets(file) if is_remote else os.path.join(real(folder), name)
        if isinstance(kind, Error):
            yield Outcome(
                "declined", path, error=type(kind)(kind.message, urls.without_secrets(file))
            )
        elif kind != "file":
            path += "/" if kind == "empty folder" else ""
            yield Outcome("skipped", path, note=_NOT_FILES[kind])
        elif own.fullmatch(origin) or (
            identity and not is_remote and files.identity(file) == identity
        ):
            yield Outcome("skipped", path, note=OWN)
        else:
            yield Arrival(file, path, recorded(origin))


def own_files(store: str) -> re.Pattern[str]:
    """Matches the real path of the store, and of each file that may stand beside it."""
    companions = rf"(\.index|{LEFTOVER})?(-journal)?"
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
