"""From the store back to a tree of files. A recorded path is not trusted to stay in the folder."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, count

from docx2md.archive import fixity
from docx2md.archive.contents import Stored
from docx2md.archive.database import Database
from docx2md.archive.ids import Named
from docx2md.archive.opening import sure_latest
from docx2md.archive.paths import native, own_files
from docx2md.archive.results import Damage, Entry, Outcome, declined, skipped, succeeded
from docx2md.errors import IntegrityMismatch, InvalidContainer, Io, Usage
from docx2md.storage import files, owned, places, urls
from docx2md.storage.names import usable

_DEEPEST = 500  # The standard library makes and deletes folders by recursion.


def restore(store: Database, ids: Sequence[str], folder: str, overwrite: bool) -> Iterator[Outcome]:
    named, survey = fixity.look_up(store, ids)
    entries, losses = _chosen(named), survey.losses(store, named) if survey else []
    done: set[tuple[int, int] | None] = set()
    places.make_folder(folder := urls.plain(folder))
    files.try_writing(folder, is_folder=True)
    renamed = {} if places.is_remote(folder) else _renamed([entry.path for entry in entries])
    for entry in entries:
        try:
            path = renamed.get(entry.path, entry.path)
            yield _restore(store, entry, path, folder, overwrite, done)
        except IntegrityMismatch as error:
            yield fixity.unrepairable(Damage(error.message, entry.path, entry.sha256, entry.length))
        except (InvalidContainer, Io, Usage) as error:
            if isinstance(error, Io) and error.is_outage:
                raise
            yield declined(entry, error)
    yield from losses


def write(store: Database, entry: Entry, target: str) -> None:
    """The file gets its name only once it has matched its hash. A URL keeps no time or mode."""
    if target.count(os.sep) > _DEEPEST:
        raise Io(f"cannot write: the path is over {_DEEPEST} folders deep", entry.path)
    source = Stored([store], entry.sha256, entry.path)
    with files.whole_file(target, durable=True, mode=entry.mode) as file:
        file.writelines(source.rebuilt())
        file.flush()
        if entry.modified and not places.is_remote(target):
            os.utime(file.name, ns=(entry.modified_ns, entry.modified_ns))


def _chosen(named: Sequence[Named]) -> list[Entry]:
    chosen: dict[str, Entry] = {}
    for each in named:
        for entry in sure_latest(each):
            if chosen.setdefault(entry.path, entry).sha256 != entry.sha256:
                raise Usage("two versions are named; restore each to its own folder", entry.path)
    return list(chosen.values())


def _renamed(paths: list[str]) -> dict[str, str]:
    """For each path that this machine cannot write, one that no other of them has."""
    taken, found = {path.casefold() for path in paths}, {}
    for path in paths:
        if (wish := "/".join(map(usable, path.split("/")))) != path:
            stem, extension = os.path.splitext(wish)
            numbered = (f"{stem}~{number}{extension}" for number in count(2))
            found[path] = next(p for p in chain([wish], numbered) if p.casefold() not in taken)
            taken.add(found[path].casefold())
    return found


def _restore(
    store: Database,
    entry: Entry,
    path: str,
    folder: str,
    overwrite: bool,
    done: set[tuple[int, int] | None],
) -> Outcome:
    """`done` has the files of this run. A disk that ignores case gives two paths one of them."""
    if {"", ".", ".."} & set(names := native(entry.path).split("/")):
        raise InvalidContainer("this recorded path would lead out of the folder", entry.path)
    if places.is_remote(folder):
        target = places.join(folder, "/".join(names))
    else:
        target = _on_the_disk(store, folder, path)
    if (present := owned.sha256(target)) not in (None, entry.sha256):
        if (own := files.identity(target)) and own in done and os.stat(target).st_nlink == 1:
            said = "this disk takes its name for that of a file just restored; use another folder"
            raise Usage(said, target)
        if not overwrite:
            raise Usage("a different file is there; pass --overwrite to replace it", target)
    if present != entry.sha256:
        write(store, entry, target)
    done.add(files.identity(target))
    said = "" if path == entry.path else f" as {path}"
    if present == entry.sha256:
        return skipped(entry, f"already there{said}")
    return succeeded(entry, f"restored{said}")


def _on_the_disk(store: Database, folder: str, path: str) -> str:
    if "\0" in path:
        raise Io("cannot write: no file can have this name here; use `materialize --out`", path)
    target = os.path.join(folder, *native(path).split("/"))
    inside = os.path.join(os.path.realpath(folder), "")
    if not os.path.realpath(target).startswith(inside):
        raise Io("cannot write: a link leads out of the folder", target)
    if own_files(store.path).fullmatch(os.path.realpath(target)):
        raise Usage("this name belongs to the store itself; choose another folder", target)
    if os.path.islink(target) or (os.path.lexists(target) and not os.path.isfile(target)):
        raise Io("cannot write: a folder, link or device has this name", target)
    files.refuse_to_replace(target, [store.path])
    return target
