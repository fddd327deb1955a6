"""The archive as its users see it."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Self, TypeAlias

from docx2md.archive import (
    catalogue,
    contents,
    database,
    events,
    fixity,
    ingest,
    merge,
    removal,
    restore,
)
from docx2md.archive.database import Database
from docx2md.archive.handover import bag
from docx2md.archive.paths import recorded
from docx2md.archive.repair import pages, rows
from docx2md.archive.results import Damage, Entry, Event, Hit, Outcome
from docx2md.archive.search import hits, index
from docx2md.document import Document
from docx2md.errors import InvalidContainer, NotFound, Usage
from docx2md.limits import Limits
from docx2md.profile import Profile, as_profile
from docx2md.storage import places

Path: TypeAlias = str | os.PathLike[str]
Progress: TypeAlias = Callable[[Outcome], object] | None


class Archive:
    """A store of files, made at `path` if there is none and `create` allows it.

    An id is a file's SHA-256, a unique prefix of that, or a recorded path. A method that works on
    many files goes on past one that fails, and returns an outcome for each; `progress` is given
    each as soon as it is on the disk. Nothing is held open between calls, so threads and processes
    may share an `Archive`.
    """

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.path = os.fspath(path)
        if create:
            database.create(self.path)
        try:
            Database(self.path).close()
        except InvalidContainer:
            if not pages.has_mendable_first_page(self.path):  # Else `repair` must be reachable.
                raise

    def add(
        self,
        *paths: Path,
        prefix: str | None = None,
        new_version: bool = False,
        checksums: Path | None = None,
        progress: Progress = None,
    ) -> list[Outcome]:
        """Keep files, and every file under folders. If one file is named, its failure is raised."""
        roots = [ingest.root(path) for path in paths]
        manifest = None if checksums is None else os.fspath(checksums)
        files, settled = ingest.plan(
            self.path, roots, prefix=prefix, new_version=new_version, checksums=manifest
        )
        added = (ingest.add_file(self.path, found, new_version) for found in files)
        is_lone = len(roots) == 1 and not places.is_folder(roots[0])
        return _collect(chain(settled, added), progress, raising=is_lone)

    def entries(self) -> Iterator[Entry]:
        """Every version of every path. If damage may have hidden some, the end raises."""
        with Database(self.path) as store:
            listed, _, lost, _ = fixity.survey(store)
        yield from listed.entries
        if lost or not listed.is_complete:
            raise fixity.incomplete(store)

    def events(self) -> Iterator[Event]:
        """The log, oldest first. If it has gaps, the end raises."""
        with Database(self.path) as store:
            log = events.read(store)
        yield from log.events.values()
        if not log.is_whole:
            raise database.damaged("its log is not whole", self.path)

    def open(
        self,
        id: str,
        *,
        profile: str | Profile = "default",
        limits: Limits | None = None,
        salvage: bool = False,
        password: str | None = None,
    ) -> Document:
        """A stored document: for a path, the latest. It stays usable until it is closed."""
        profile = as_profile(profile)
        source = Opened(self.path, id)
        return Document(source, profile=profile, limits=limits, salvage=salvage, password=password)

    def search(self, query: str, *, max_hits: int | None = None) -> list[Hit]:
        """The paragraphs, in any story of any document, that have every word of `query`."""
        if max_hits is not None and max_hits < 1:
            raise Usage(f"the number of hits must be at least 1, not {max_hits}")
        with Database(self.path) as store:
            return hits.search(store, query, max_hits)

    def verify(self) -> list[Damage]:
        """Rebuild everything, and return the damage found: nothing, if the store is sound."""
        with Database(self.path) as store:
            return fixity.verify(store)

    def repair(self, source: Path | None = None) -> list[Outcome]:
        """Mend from the store's own second copies, and from a replica or folder of originals."""
        return rows.repair(self.path, None if source is None else os.fspath(source))

    def restore(
        self, out_dir: Path, *ids: str, overwrite: bool = False, progress: Progress = None
    ) -> list[Outcome]:
        """Write the documents named, or else the latest version of every path, under `out_dir`."""
        with Database(self.path) as store:
            names = [recorded(id) for id in ids]
            return _collect(restore.restore(store, names, os.fspath(out_dir), overwrite), progress)

    def remove(self, *ids: str) -> list[Outcome]:
        """Remove every version of a path, or a file under every path that it has."""
        with Database(self.path) as store:
            outcomes = removal.remove(store, [recorded(id) for id in ids])
            index.forget_removed(store)
        return outcomes

    def merge(
        self, *others: Path, new_version: bool = False, progress: Progress = None
    ) -> list[Outcome]:
        """Take in what other stores hold. They are only read."""
        with Database(self.path) as store:
            paths = [os.fspath(other) for other in others]
            return _collect(merge.merge(store, paths, new_version), progress)

    def export_bagit(self, folder: Path) -> list[Outcome]:
        """Write every version of every path, and the log, as a bag in a new or empty folder."""
        with Database(self.path) as store:
            return bag.export(store, os.fspath(folder))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Every change was committed by the call that made it."""


class Opened(contents.Stored):
    """The stored file that `id` names, with a connection of its own."""

    def __init__(self, store_path: str, id: str) -> None:
        self._store = Database(store_path)
        try:
            super().__init__([self._store], *self._identify(recorded(id)))
        except BaseException:
            self.close()
            raise

    def _identify(self, id: str) -> tuple[str, str]:
        try:
            entry = catalogue.find(self._store, id)[-1]
        except NotFound:  # Damage may have taken its name and left its bytes.
            if catalogue.is_sha256(id) and contents.has_cover(self._store, id):
                return id, id
            raise
        return entry.sha256, entry.path

    def close(self) -> None:
        self._store.close()


def _collect(
    outcomes: Iterable[Outcome], progress: Progress, *, raising: bool = False
) -> list[Outcome]:
    collected = []
    for outcome in outcomes:
        if raising and outcome.error:
            raise outcome.error
        if progress:
            progress(outcome)
        collected.append(outcome)
    return collected
