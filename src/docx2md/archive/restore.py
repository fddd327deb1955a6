"""From the store back to a tree of files. A recorded path is not trusted to stay in the folder."""

import os
from collections.abc import Iterator, Sequence

from docx2md.archive import fixity
from docx2md.archive.contents import Stored
from docx2md.archive.database import Database
from docx2md.archive.ids import Named
from docx2md.archive.opening import sure_latest
from docx2md.archive.paths import native, own_files
from docx2md.archive.results import Damage, Entry, Outcome, declined, skipped, succeeded
from docx2md.errors import IntegrityMismatch, InvalidContainer, Io, Usage, io_error
from docx2md.storage import files
from docx2md.storage.sources import open_source

_DEEPEST = 500  # The standard library makes and deletes folders by recursion.


def restore(store: Database, ids: Sequence[str], folder: str, overwrite: bool) -> Iterator[Outcome]:
    survey = fixity.survey(store)
    named = survey.find(store, ids)
    entries, losses = _chosen(named), survey.losses(store, named)
    done: set[tuple[int, int]] = set()
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise io_error("make the folder", error, folder) from error
    for entry in entries:
        try:
            yield _restore(store, entry, folder, overwrite, done)
        except IntegrityMismatch as error:
            yield fixity.unmendable(Damage(error.message, entry.path, entry.sha256, entry.length))
        except (InvalidContainer, Io, Usage) as error:
            yield declined(entry, error)
    yield from losses


def write(store: Database, entry: Entry, target: str) -> None:
    """The file gets its name only once it has matched its hash."""
    if target.count(os.sep) > _DEEPEST:
        raise Io(f"cannot write: the path is over {_DEEPEST} folders deep", entry.path)
    source = Stored([store], entry.sha256, entry.path)
    with files.whole_file(target, durable=True) as file:
        file.writelines(source.rebuilt())
        file.flush()
        if entry.modified:
            os.utime(file.name, ns=(entry.modified_ns, entry.modified_ns))


def _chosen(named: Sequence[Named]) -> list[Entry]:
    chosen: dict[str, Entry] = {}
    for each in named:
        for entry in sure_latest(each):
            if chosen.setdefault(entry.path, entry).sha256 != entry.sha256:
                raise Usage("two versions are named; restore each to its own folder", entry.path)
    return list(chosen.values())


def _restore(
    store: Database, entry: Entry, folder: str, overwrite: bool, done: set[tuple[int, int]]
) -> Outcome:
    """`done` has the files of this run. A disk that ignores case gives two paths one of them."""
    target = _target(folder, entry.path)
    if own_files(store.path).fullmatch(os.path.realpath(target)):
        raise Usage("this name belongs to the store itself; choose another folder", target)
    if os.path.lexists(target):
        if os.path.islink(target) or not os.path.isfile(target):
            raise Io("cannot write: a folder, link or device has this name", target)
        files.refuse_to_replace(target, [store.path])
        with open_source(target) as present:
            if present.length == entry.length and present.sha256 == entry.sha256:
                done.add(_identity(target))
                return skipped(entry, "already there")
        if _identity(target) in done and os.stat(target).st_nlink == 1:
            said = "this disk takes its name for that of a file just restored; use another folder"
            raise Usage(said, target)
        if not overwrite:
            raise Usage("a different file is there; pass --overwrite to replace it", target)
    write(store, entry, target)
    done.add(_identity(target))
    return succeeded(entry, "restored")


def _identity(file: str) -> tuple[int, int]:
    status = os.stat(file)
    return status.st_dev, status.st_ino


def _target(folder: str, path: str) -> str:
    names = native(path).split("/")
    forbidden = '\0\\:*?"<>|' if os.name == "nt" else "\0"
    if {"", ".", ".."} & set(names):
        raise InvalidContainer("this recorded path would lead out of the folder", path)
    if any(mark in path for mark in forbidden):
        raise Io("cannot write: no file can have this name here; use `materialize --out`", path)
    target = os.path.join(folder, *names)
    inside = os.path.join(os.path.realpath(folder), "")
    if not os.path.realpath(target).startswith(inside):
        raise Io("cannot write: a link leads out of the folder", target)
    return target
