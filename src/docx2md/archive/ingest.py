"""Keeping files. Any process can `read` one, and one writer commits what was read, in groups.

A commit costs several syncs, which is far more than a small file does. A file that is too large
to be passed around is worth a commit of its own, so it is written by the process that reads it.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from docx2md.archive import catalogue, contents, events, fixity, planning, schema, tally
from docx2md.archive.database import Database
from docx2md.archive.history import History, unlisted
from docx2md.archive.paths import Arrival
from docx2md.archive.planning import Plan, Request
from docx2md.archive.results import Damage, Entry, Event, Outcome, skipped, succeeded
from docx2md.errors import Error, IntegrityMismatch, Io, Usage
from docx2md.storage import files, places
from docx2md.storage.outages import until_an_outage
from docx2md.storage.sources import PIECE, Source, hashed, open_source

_MOST_FILES, _MOST_BYTES, _MOST_SECONDS = 1000, 16 << 20, 0.5
_SAME_STAMP = "its bytes changed, but not its size or time"


class Read(NamedTuple):
    """What came of reading a file."""

    found: Arrival
    entry: Entry | None = None
    """It has no version yet."""
    comparisons: tuple[tuple[str, bool], ...] = ()
    """For each checksum that a list gives, what to log and whether it matched."""
    content: contents.Packed | Source | None = None
    error: Error | None = None


Step: TypeAlias = Read | Outcome | None
"""None says that the next may be long in coming."""


def in_this_process(request: Request, plan: Plan) -> Iterator[Step]:
    for step in plan.steps:
        if isinstance(step, Outcome):
            yield step
            continue
        if places.is_remote(step.file) or files.size(step.file) > PIECE:
            yield None
        yield read(request, step)


def read(request: Request, found: Arrival) -> Read | Outcome:
    """Raises only if the store, or the place where the files are, cannot be used at all."""
    try:
        with open_source(found.file, found.name) as source:
            # Hashed before any lock is taken, so that other writers need not wait for it.
            facts = source.sha256, source.length, source.modified_ns or 0
            entry = Entry(found.path, 0, *facts, "", found.origin, source.mode)
            done = Read(found, entry, tuple(_comparisons(source, found)))
            for said in (said for said, matches in done.comparisons if not matches):
                return done._replace(error=IntegrityMismatch(f"{said}; it was not added"))
            if source.length <= PIECE:
                return done._replace(content=contents.packed(source))
            with Database(request.store, request.actor) as store:
                return _commit(store, [done._replace(content=source)], request.new_version)[0]
    except (Io, IntegrityMismatch) as error:
        if _is_fatal(error, request.store):
            raise
        return Read(found, error=error)


def _is_fatal(error: Error, store: str) -> bool:
    return isinstance(error, Io) and (error.is_outage or error.path == store)


def _comparisons(source: Source, found: Arrival) -> Iterator[tuple[str, bool]]:
    for algorithm, expected, listed_in in found.checksums or ():
        pieces = source.pieces(0, source.length)
        actual = source.sha256 if algorithm == "sha256" else hashed(pieces, algorithm)
        verdict = (
            f"as {listed_in} says" if actual == expected else f"but {listed_in} says {expected}"
        )
        yield f"its {algorithm} is {actual}, {verdict}", actual == expected


def write(request: Request, plan: Plan, steps: Iterable[Step]) -> Iterator[Outcome]:
    """An outcome for each step, in order, and only once it is on the disk."""
    return until_an_outage(_write(request, plan, steps))


def _write(request: Request, plan: Plan, steps: Iterable[Step]) -> Iterator[Outcome]:
    with Database(request.store, request.actor) as store:
        for group in _groups(steps):
            files_read = [each for each in group if isinstance(each, Read)]
            done = iter(_commit(store, files_read, request.new_version) if files_read else ())
            for each in group:
                yield (outcome := next(done) if isinstance(each, Read) else each)
                if plan.is_lone and outcome.error:
                    raise outcome.error


def _groups(steps: Iterable[Step]) -> Iterator[list[Read | Outcome]]:
    group: list[Read | Outcome] = []
    size, due = 0, 0.0
    try:
        for step in steps:
            if step is not None:
                size, due = (size, due) if group else (0, time.monotonic() + _MOST_SECONDS)
                size += step.entry.length if isinstance(step, Read) and step.entry else 0
                group.append(step)
            is_full = len(group) >= _MOST_FILES or size >= _MOST_BYTES
            if group and (step is None or is_full or time.monotonic() >= due):
                yield group
                group = []
    except Io:  # What was read before an outage need not be read again.
        yield group
        raise
    yield group


def _commit(store: Database, group: list[Read], new_version: bool) -> list[Outcome]:
    """One transaction. If a file fails half way, each is tried again in one of its own."""
    try:
        with store.writing():
            return _Transaction(store, new_version).keep_all(group)
    except (Io, IntegrityMismatch) as error:
        if _is_fatal(error, store.path) or store.version < schema.VERSION:  # It was not migrated.
            raise
        if len(group) > 1:
            return [_commit(store, [each], new_version)[0] for each in group]
        logged, outcome = _declined(store, group[0], error)
        events.log_if_possible(store, logged, f"the failure of {outcome.path}")
        return [outcome]


def _compared(store: Database, file: Read) -> list[Event]:
    subject = Outcome("ok", file.found.path, file.entry.sha256 if file.entry else None)
    return [
        events.new(store, "verify", said, subject, failed=not ok) for said, ok in file.comparisons
    ]


def _declined(store: Database, file: Read, error: Error) -> tuple[list[Event], Outcome]:
    path = file.found.path
    failure = events.new(store, "ingest", error.message, path, failed=True)
    outcome = Outcome("declined", path, error=type(error)(error.message, file.found.name))
    return [*_compared(store, file), failure], outcome


class _Transaction:
    def __init__(self, store: Database, new_version: bool) -> None:
        self._store, self._new_version = store, new_version
        self._added: list[Entry] = []
        self._settled: set[bytes] = set()

    def keep_all(self, group: list[Read]) -> list[Outcome]:
        tally.change(self._store, 1, ())  # So that there is one, before the catalogue changes.
        outcomes = list(map(self._keep, group))
        tally.change(self._store, 1, self._added)
        return outcomes

    def _keep(self, file: Read) -> Outcome:
        store, found, entry = self._store, file.found, file.entry
        history, version, refusal = list[Entry](), 0, file.error
        if entry and not refusal:
            history = catalogue.versions(store, found.path)
            found, version = self._numbered(found, entry, history)
            refusal = _refusal(found, entry, history) if version and not self._new_version else None
        if refusal or not entry:
            logged, outcome = _declined(store, file, refusal or Error("it was not read"))
            for event in logged:
                events.append(store, event)
            return outcome
        for event in _compared(store, file) if file.comparisons else ():
            events.append(store, event)
        if repaired := self._hold(entry, file.content):
            subject = Outcome("ok", entry.path, entry.sha256)
            events.log(store, "repair", f"repaired from {found.origin}", subject)
        return (
            self._add(found, entry, version, history)
            if version
            else self._same(entry, history[-1], repaired)
        )

    def _hold(self, entry: Entry, content: contents.Packed | Source | None) -> bool:
        if isinstance(content, Source):
            return contents.keep(self._store, content)
        assert content
        return contents.keep_packed(self._store, entry.sha256, content, self._settled)

    def _numbered(self, found: Arrival, entry: Entry, history: list[Entry]) -> tuple[Arrival, int]:
        """The number that these bytes get, or 0 if they are the latest already."""
        logged = [event for event in events.of_path(self._store, found.path) if event]
        if not (logged or history or found.lost):
            return found, 1
        log, last = History(logged), history[-1] if history else None
        if not found.lost and any(unlisted(log.held, history)):
            found = found._replace(lost=self._highest_lost(found.path))
        listed, lost = max(last.version, 0) if last else 0, found.lost
        if lost and lost.version and lost.version > listed:  # A repair may yet bring it back.
            if lost.sha256 == entry.sha256:
                return found, lost.version
            listed = lost.version
        elif last and last.sha256 == entry.sha256:
            return found, 0
        return found, max(listed, *log.given.get(found.path, ()), 0) + 1

    def _highest_lost(self, path: str) -> Damage | None:
        tally.change(self._store, 1, self._added)
        self._added = []
        lost = (damage for damage in fixity.survey(self._store).lost if damage.path == path)
        return max(lost, key=lambda damage: damage.version or 0, default=None)

    def _same(self, entry: Entry, last: Entry, repaired: bool) -> Outcome:
        """Its time is noted, so that a later change under that time is seen for what it is."""
        is_own = entry.origin == last.origin
        mode = entry.mode if entry.mode is not None and (is_own or last.mode is None) else last.mode
        touched = entry.modified_ns if is_own and entry.stamp != last.stamp else last.touched_ns
        if (mode, touched) != (last.mode, last.touched_ns):
            catalogue.amend(self._store, last, replace(last, mode=mode, touched_ns=touched))
        if last.mode not in (None, mode):
            said = f"its permissions changed from {last.mode:03o} to {mode:03o}"
            events.log(self._store, "ingest", said, entry.path)
            return succeeded(last, said)
        return succeeded(last, "repaired") if repaired else skipped(last, "unchanged")

    def _add(self, found: Arrival, entry: Entry, version: int, history: list[Entry]) -> Outcome:
        entry = replace(entry, version=version, added=events.now())
        catalogue.insert(self._store, entry)
        if not (found.lost and found.lost.version == version):  # Else it was counted when it came.
            self._added.append(entry)
        remarks = [f"added as version {version}"]
        if found.checksums is not None:
            remarks.append(
                "matched the supplied checksum" if found.checksums else "the checksums omit it"
            )
        if history and _is_silent_change(history[-1], entry):
            remarks.append(_SAME_STAMP)
        events.log(self._store, "ingest", "; ".join(remarks), entry)
        note = remarks[0] if version > 1 else "added"
        return succeeded(
            entry, f"{note}, though the checksums omit it" if found.checksums == () else note
        )


def _is_silent_change(last: Entry, entry: Entry) -> bool:
    is_alike = entry.stamp in (last.stamp, (last.length, last.modified_ns))
    return is_alike and last.sha256 != entry.sha256 and bool(entry.modified)


def _refusal(found: Arrival, entry: Entry, history: list[Entry]) -> Error | None:
    """Why these bytes need `--new-version` to become the latest."""
    if not history or (found.lost and found.lost.sha256 == entry.sha256):
        return None
    if _is_silent_change(last := history[-1], entry):
        advice = "it may be corrupt, so check it, and pass --new-version if it is right"
        return IntegrityMismatch(f"{_SAME_STAMP}; {advice}")
    if planning.is_from(last, found):
        return None
    # From another place, they may be a draft that was gone back to, or only an old copy.
    for same in (each for each in reversed(history) if each.sha256 == entry.sha256):
        return Usage(
            f"this is version {same.version} of {found.path}, whose latest is "
            f"{last.version}; pass --new-version to make it the latest again"
        )
    return planning.clash(found, last.origin)
