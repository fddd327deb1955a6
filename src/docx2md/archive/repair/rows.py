"""Mending a store from its own second copies, a replica, or a folder of originals.

Only what was lost is taken from the donor, and only once it has matched the recorded hash.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple

from docx2md.archive import catalogue, contents, events, fixity, schema
from docx2md.archive.database import Database, is_writable
from docx2md.archive.paths import Arrival, files_under
from docx2md.archive.repair import pages
from docx2md.archive.results import Damage, Entry, Outcome
from docx2md.errors import IntegrityMismatch, Io, io_error
from docx2md.storage import places
from docx2md.storage.sources import Source, open_source


class _Surgery(NamedTuple):
    """What was done to the database itself, before its rows could be looked at."""

    notes: list[str]
    aside: str | None = None
    """A copy of the file as it was."""
    had_catalogue: bool = True
    """Whether a whole copy of the catalogue came through."""


class _Donor:
    """Gives nothing, which leaves the store to its own second copies."""

    name = "the store's own copies"
    log: events.Log | None = None

    def open(self, store: Database, sha256: str) -> Source:
        return contents.Stored([store], sha256)

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        """Entries to stand in for those that `survey` finds lost."""
        return []


class _Replica(_Donor):
    def __init__(self, replica: Database) -> None:
        self.name, self.log, self._replica = replica.path, events.read(replica), replica

    def open(self, store: Database, sha256: str) -> Source:
        return contents.Stored([store, self._replica], sha256)  # Each may lack a different piece.

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        theirs = catalogue.read(self._replica).entries
        # A document can vanish without trace only if the log has lost rows too.
        if survey.log.is_short:
            return theirs
        lost = {(damage.path, damage.sha256) for damage in survey.lost}
        return [e for e in theirs if (e.path, e.sha256) in lost or (None, e.sha256) in lost]


class _Originals(_Donor):
    """Files are known by their bytes, so they may have been moved or renamed."""

    def __init__(self, folder: str, store: Database) -> None:
        self.name = folder
        self._unread = (
            item for item in files_under(folder, None, store.path) if isinstance(item, Arrival)
        )
        self._found: dict[str, Arrival] = {}

    def _find(self, sha256: str) -> Arrival | None:
        while sha256 not in self._found and (found := next(self._unread, None)):
            with suppress(Io), open_source(found.file) as source:
                self._found.setdefault(source.sha256, found)
        return self._found.get(sha256)

    def open(self, store: Database, sha256: str) -> Source:
        found = self._find(sha256)
        return open_source(found.file) if found else super().open(store, sha256)

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        entries = []
        ingests = defaultdict(list)
        for event in survey.log.events.values():
            if event.kind == "ingest":
                ingests[event.path].append(event.sha256)
        for damage in survey.lost:
            if damage.sha256 and (found := self._find(damage.sha256)):
                times = places.modified_ns(found.file), events.now()
                length = os.path.getsize(found.file)
                path = damage.path or found.path
                version = {sha: n for n, sha in enumerate(ingests[path], 1)}.get(damage.sha256, 1)
                entries.append(Entry(path, version, damage.sha256, length, *times, found.origin))
        return entries


def repair(path: str, donor_path: str | None) -> list[Outcome]:
    """An `ok` outcome for each thing mended, and a `declined` one for each that stays damaged."""
    try:
        with ExitStack() as stack:
            donor = _Donor()
            if donor_path is not None and not os.path.isdir(donor_path):
                donor = _Replica(stack.enter_context(Database(donor_path)))
            surgery = _mend_database(path)
            store = stack.enter_context(Database(path))
            if donor_path is not None and os.path.isdir(donor_path):
                donor = _Originals(donor_path, store)
            outcomes = _mend_rows(store, donor, surgery)
            if surgery.aside and any(outcome.error for outcome in outcomes):
                outcomes.append(Outcome("ok", None, note=f"old pages kept as {surgery.aside}"))
            elif surgery.aside:
                os.unlink(surgery.aside)
            return outcomes
    except OSError as error:
        raise io_error("repair", error, path) from error


def _mend_database(path: str) -> _Surgery:
    if not is_writable(path):
        raise Io("cannot write: the store or its folder is read-only; repair a copy", path)
    if pages.is_sound(path):
        return _Surgery([])
    if pages.mend_first_page(path):
        return _Surgery(["rewrote the database's first page"])
    with Database(path) as store:
        had_catalogue = catalogue.read(store).is_complete
        aside = pages.rebuild(store)
    return _Surgery(["rebuilt the database from its readable rows"], aside, had_catalogue)


def _mend_rows(store: Database, donor: _Donor, surgery: _Surgery) -> list[Outcome]:
    with store.writing():
        survey = fixity.survey(store)
        found_again = _mend_catalogue(store, survey, donor)
        notes = [*surgery.notes, *_mend_bookkeeping(store, survey, donor)]
        for note in notes:
            events.log(store, "repair", note)
    unbuildable = fixity.unbuildable(store, catalogue.read(store).entries)
    for sha256 in {damage.sha256 for damage in unbuildable if damage.sha256}:
        with suppress(IntegrityMismatch), donor.open(store, sha256) as source, store.writing():
            contents.keep(store, source)
    if not any(contents.fault(store, damage.sha256 or "") for damage in unbuildable):
        _tidy(store)

    _, remaining = fixity.examine(store)
    had_catalogue = surgery.had_catalogue and survey.catalogue.is_complete
    if survey.log.is_short and not had_catalogue and not donor.log:
        remaining.append(Damage("documents may be lost without trace; add the originals again"))
    left = {(damage.path, damage.sha256) for damage in remaining}
    tried: list[Entry | Damage] = [*found_again, *unbuildable]
    mended = {(d.path, d.sha256): d for d in tried if (d.path, d.sha256) not in left}.values()
    with store.writing():
        for document in mended:
            events.log(store, "repair", f"mended from {donor.name}", document)
        for damage in remaining:
            events.log(store, "repair", damage.reason, damage, "failure")
    return [
        *(Outcome("ok", None, note=note) for note in notes),
        *(Outcome("ok", each.path, each.sha256, each.length, "mended") for each in mended),
        *map(fixity.unmendable, remaining),
    ]


def _tidy(store: Database) -> None:
    """Delete the debris of damage. Only once all is mended, since till then it may be of use."""
    with store.writing():
        listed, _, lost, strays = fixity.survey(store)
        if not lost:
            for key in strays:
                contents.forget(store, key)
            contents.sweep(store, {entry.sha256 for entry in listed.entries})


def _mend_bookkeeping(store: Database, survey: fixity.Survey, donor: _Donor) -> Iterator[str]:
    """Mend what belongs to no one document, and say what that was."""
    if survey.catalogue.faults:
        yield "rewrote the catalogue from its sound entries"
    if not survey.log.is_whole:
        is_whole = events.mend(store, survey.log, donor.log)
        yield "mended the log" if is_whole else "closed a gap in the log"
    if not fixity.has_readme(store):
        store.run("DELETE FROM readme")
        for row in schema.readme_rows():
            store.insert("readme", *row)
        yield "rewrote the restore script"
    if contents.mend_spares(store, list(contents.weakened(store))):
        yield "rewrote a shared piece from its other copy"


def _mend_catalogue(store: Database, survey: fixity.Survey, donor: _Donor) -> list[Entry]:
    """Make both copies sound, and return the entries that had to come from the donor."""
    entries = survey.catalogue.entries
    _, removed = survey.log.replay()
    settled = removed | {(entry.path, entry.sha256) for entry in entries}
    taken = {(entry.path, entry.version) for entry in entries}
    found_again = [
        # Where its place in the path's history is unknown, it must not hide a known version.
        replace(entry, version=0) if (entry.path, entry.version) in taken else entry
        for entry in donor.entries(survey)
        if (entry.path, entry.sha256) not in settled
    ]
    if found_again or survey.catalogue.faults:
        catalogue.rewrite(store, entries + found_again)
    return found_again
