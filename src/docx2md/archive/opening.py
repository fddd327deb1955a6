"""Stored files as sources. An earlier version never passes for a latest that is lost."""

from collections import defaultdict

from docx2md.archive import catalogue, contents, fixity, ids
from docx2md.archive.database import Database
from docx2md.archive.paths import native, recorded
from docx2md.archive.results import Entry, Outcome, declined, is_sha256
from docx2md.errors import InvalidContainer, NotFound, Usage
from docx2md.storage.walk import Kind


class Opened(contents.Stored):
    """The stored file that `id` names, with a connection of its own."""

    def __init__(self, store_path: str, id: str | Entry) -> None:
        self._store = Database(store_path)
        try:
            entry = id if isinstance(id, Entry) else _one(self._store, recorded(id))
            sha256, path = (entry.sha256, entry.path) if entry else (str(id),) * 2
            super().__init__([self._store], sha256, path)
            self.modified_ns = entry.modified_ns if entry and entry.modified else None
            self.mode = entry.mode if entry else None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._store.close()


def _one(store: Database, id: str) -> Entry | None:
    """None where damage has taken a file's name and left its bytes."""
    if ids.is_folder(id):
        raise Usage(f"{id} is a folder; name one document in it", store.path)
    if is_sha256(id) and contents.has_cover(store, id):
        return next(reversed(catalogue.holding(store, id)), None)
    entries, losses = latest(store, id)
    for loss in losses:
        raise loss.error or NotFound(id)
    return entries[-1]


def latest(store: Database, id: str) -> tuple[list[Entry], list[Outcome]]:
    """The latest version of each path that `id` names, and what is lost of them."""
    (named,), survey = fixity.look_up(store, [id])
    return sure_latest(named), survey.losses(store, [named]) if survey else []


def as_tree(
    store_path: str, folder: str
) -> tuple[dict[str, Entry], dict[str, set[tuple[str, Kind]]], list[Outcome]]:
    """What lies under `folder`, by paths from there: its entries, listings and losses."""
    with Database(store_path) as store:
        entries, losses = latest(store, recorded(folder))
    depth = 0 if folder == "/" else ids.with_slashes(folder).count("/")
    found, listings = {}, defaultdict[str, set[tuple[str, Kind]]](set)
    for entry in entries:
        names = native(entry.path).split("/")[depth:]
        if {"", ".", ".."} & set(names):
            error = InvalidContainer("this recorded path would lead out of the folder", entry.path)
            losses.append(declined(entry, error))
            continue
        found["/".join(names)] = entry
        for at, name in enumerate(names, 1):
            listings["/".join(names[: at - 1])].add((name, "folder" if names[at:] else "file"))
    return found, listings, losses


def sure_latest(named: ids.Named) -> list[Entry]:
    doubtful = set() if named.is_exact else {damage.path for damage in named.lost}
    return [entry for entry in catalogue.latest(named.entries) if entry.path not in doubtful]
