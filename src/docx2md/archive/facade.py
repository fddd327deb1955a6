"""The archive as its users see it."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Self, TypeAlias

from docx2md.archive import (
    checks,
    database,
    events,
    fixity,
    ingest,
    merge,
    planning,
    removal,
    replication,
    restore,
)
from docx2md.archive.database import Actor, Database
from docx2md.archive.handover import bag
from docx2md.archive.ids import concerning, entries_of
from docx2md.archive.opening import Opened
from docx2md.archive.paths import recorded
from docx2md.archive.repair import pages, rows
from docx2md.archive.results import Entry, Event, Hits, Outcome, Verdict
from docx2md.archive.search import hits
from docx2md.document import Document
from docx2md.errors import InvalidContainer, Usage
from docx2md.limits import Limits
from docx2md.profile import Profile, as_profile
from docx2md.storage.outages import until_an_outage

Path: TypeAlias = str | os.PathLike[str]
Progress: TypeAlias = Callable[[Outcome], object] | None


class Archive:
    """A store of files, made at `path` if there is none and `create` allows it.

    An id is a recorded path, `PATH@N` for its version N, a folder that ends in `/`, or a SHA-256 or
    a unique prefix of one. A method that works on many files goes on past one that fails, and
    returns an outcome for each; `progress` is given each as soon as it is on the disk. `operator`
    and `note` tell the log who and why. Nothing is held open between calls, so threads and
    processes may share an `Archive`.
    """

    def __init__(self, path: Path, *, create: bool = True) -> None:
        self.path = _store(path)
        if create:
            database.create(self.path)
        try:
            Database(self.path).close()
        except InvalidContainer:
            if not pages.has_repairable_first_page(self.path):  # Else `repair` must be reachable.
                raise

    def add(
        self,
        *paths: Path,
        prefix: str | None = None,
        new_version: bool = False,
        checksums: Path | None = None,
        quick: bool = False,
        progress: Progress = None,
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Keep files, and every file under folders. If one file is named, its failure is raised.

        With `quick`, a file whose size and time have not changed is not read.
        """
        roots, listed = [*map(planning.root, paths)], checksums and os.fspath(checksums)
        how = Actor(operator, note), prefix, new_version, listed or None, quick
        plan = planning.plan(request := planning.Request(self.path, roots, *how))
        return _collect(
            ingest.write(request, plan, ingest.in_this_process(request, plan)), progress
        )

    def entries(self, *ids: str) -> Iterator[Entry]:
        """Every version of every path, or those named. If some may be lost, the end raises."""
        with Database(self.path) as store:
            named, survey = fixity.look_up(store, _recorded(ids))
            entries = checks.dated(store, entries_of(named))
        yield from entries
        if survey and survey.losses(store, named):
            raise fixity.incomplete(store)

    def events(self, *ids: str) -> Iterator[Event]:
        """The log, or the events of what is named, oldest first. If it has gaps, the end raises."""
        with Database(self.path) as store:
            log = events.read(store)
        yield from concerning(list(log.events.values()), _recorded(ids))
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

    def search(
        self,
        query: str,
        *,
        max_hits: int | None = None,
        within: Iterable[str] = (),
        everywhere: bool = False,
        regex: bool = False,
        files: bool = False,
        keep_index: bool = True,
    ) -> Hits:
        """The paragraphs, in any story of any document, that have every word of `query`.

        `within` has the ids to search, if not all.
        `everywhere` adds deleted text, properties, names and paths. With `regex`, the query is a
        pattern. With `files`, each file gives only its best hit. Without `keep_index`, nothing
        is written beside the store.
        """
        if max_hits is not None and max_hits < 1:
            raise Usage(f"the number of hits must be at least 1, not {max_hits}")
        with Database(self.path) as store:
            return hits.search(
                store,
                query,
                max_hits,
                _recorded([within] if isinstance(within, str) else within),
                everywhere=everywhere,
                regex=regex,
                files=files,
                keep_index=keep_index,
            )

    def verify(
        self,
        *ids: str,
        share: float | None = None,
        operator: str | None = None,
        note: str | None = None,
    ) -> Verdict:
        """Rebuild everything, or what is named, and return the damage: nothing, if it is valid.

        With `share`, only that percentage of the bytes: those that have gone longest unchecked.
        """
        if share is not None and not 0 < share <= 100:
            raise Usage(f"--share is a percentage above 0 and up to 100, not {share:g}")
        with Database(self.path, Actor(operator, note)) as store:
            return fixity.verify(store, _recorded(ids), share)

    def repair(
        self,
        source: Path | None = None,
        *,
        accept_loss: bool = False,
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Repair from the store's own second copies, and from a replica or folder of originals.

        With `accept_loss`, documents that are lost without trace are given up.
        """
        donor = None if source is None else _store(source)
        return rows.repair(self.path, donor, Actor(operator, note), accept_loss=accept_loss)

    def restore(
        self, out_dir: Path, *ids: str, overwrite: bool = False, progress: Progress = None
    ) -> list[Outcome]:
        """Write the documents named, or else the latest version of every path, under `out_dir`."""
        with Database(self.path) as store:
            outcomes = restore.restore(store, _recorded(ids), os.fspath(out_dir), overwrite)
            return _collect(until_an_outage(outcomes), progress)

    def remove(
        self,
        *ids: str,
        dry_run: bool = False,
        confirm: Callable[[list[str]], bool] | None = None,
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Remove all that is named: for a path, every version; for a hash, every path.

        `confirm` is given the reasons to ask, if it takes a folder or the bytes stay elsewhere.
        """
        with Database(self.path, Actor(operator, note)) as store:
            if dry_run:
                return removal.dry_run(store, _recorded(ids))
            return removal.remove(store, _recorded(ids), confirm)

    def merge(
        self,
        *others: Path,
        new_version: bool = False,
        progress: Progress = None,
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Take in what other stores hold. They are only read."""
        with Database(self.path, Actor(operator, note)) as store:
            paths = [*map(_store, others)]
            return _collect(merge.merge(store, paths, new_version), progress)

    def replicate(
        self,
        replica: Path,
        *,
        check: bool = False,
        removals: bool = False,
        progress: Progress = None,
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Make or update a second store, and repair each from the other.

        Only with `removals` is anything removed from it. With `check`, nothing is written, and
        there is an outcome for each difference.
        """
        other, actor = _store(replica), Actor(operator, note)
        if check:
            return _collect(replication.check(self.path, other), progress)
        return _collect(replication.replicate(self.path, other, actor, removals=removals), progress)

    def export_bagit(
        self,
        folder: Path,
        *ids: str,
        bag_info: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        operator: str | None = None,
        note: str | None = None,
    ) -> list[Outcome]:
        """Write everything, or what is named, with its log as a bag in a new or empty folder."""
        info = list(bag_info.items() if isinstance(bag_info, Mapping) else bag_info)
        with Database(self.path, Actor(operator, note)) as store:
            return bag.export(store, os.fspath(folder), _recorded(ids), info)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Every change was committed by the call that made it."""


def _recorded(ids: Iterable[str]) -> list[str]:
    return [recorded(id) for id in ids]


def _store(path: Path) -> str:
    return database.local(os.fspath(path))


def _collect(outcomes: Iterable[Outcome], progress: Progress) -> list[Outcome]:
    collected = []
    for outcome in outcomes:
        if progress:
            progress(outcome)
        collected.append(outcome)
    return collected
