"""Adding files: `plan` decides what, and `add_file` does one, in any process."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from docx2md.archive import catalogue, contents, events, fixity, manifest, paths, tally
from docx2md.archive.database import Actor, Database
from docx2md.archive.paths import Arrival
from docx2md.archive.results import Entry, Event, Outcome, skipped, succeeded
from docx2md.archive.spool import Spool
from docx2md.errors import IntegrityMismatch, Io, Usage
from docx2md.model.annotations import Diagnostic
from docx2md.storage import places
from docx2md.storage.sources import Source, open_source

_SAME_STAMP = "its bytes changed, but not its size or time; check that it is not corrupt"


def root(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or path == "-":
        raise Usage("a store records where each file came from; save this one and give its path")
    return os.fsdecode(path)


def plan(
    store_path: str,
    roots: Sequence[str],
    actor: Actor,
    *,
    prefix: str | None = None,
    new_version: bool = False,
    checksums: str | None = None,
) -> tuple[Iterable[Arrival], list[Outcome]]:
    """The files to add, and the outcomes that are settled already.

    A clash of paths is raised here, so that two folders are not half mixed before it is noticed.
    """
    with Database(store_path, actor) as store:
        store.require_writable()
        survey = fixity.doubts(store)
        in_order = sorted(survey.lost, key=lambda damage: damage.version or 0) if survey else []
        lost = {damage.path: damage for damage in in_order}
        files: Spool[Arrival] | list[Arrival] = Spool()
        settled: list[tuple[str | None, Outcome]] = []
        has_bag = False
        for item in (
            item for each in roots for item in paths.files_under(each, prefix, store_path)
        ):
            if isinstance(item, Arrival):
                files.append(item._replace(lost=lost.get(item.path)))
                has_bag |= manifest.is_declaration(item)
            else:
                settled.append((item.path, item))
        if has_bag or checksums is not None:
            deposit = manifest.Deposit(list(files))
            deposit.check_bags()
            if checksums is not None:
                deposit.hold_against(checksums, [paths.top_of(each, prefix) for each in roots])
            files = deposit.files()
            settled += deposit.faults.items()
        if not new_version:
            _refuse_clashes(store, files, may_repeat=len(roots) > 1)
        if logged := list(_passed_over(store, settled)):
            events.log_if_possible(store, logged, "what was not added")
    return files, [outcome for _, outcome in settled]


def _passed_over(store: Database, settled: list[tuple[str | None, Outcome]]) -> Iterator[Event]:
    """A failure is logged each time, but a link or an empty folder only once."""
    known = set()
    if any(outcome.status == "skipped" and outcome.note != paths.OWN for _, outcome in settled):
        known = {(event.path, event.detail) for event in events.read(store).events.values()}
    for path, outcome in settled:
        if outcome.error:
            yield events.new(store, "ingest", outcome.error.message, path, failed=True)
        elif outcome.note != paths.OWN and (path, outcome.note) not in known:
            yield events.new(store, "ingest", outcome.note, path)


def add_file(store_path: str, found: Arrival, actor: Actor, new_version: bool = False) -> Outcome:
    """Keep one file, in one transaction. Raises only if the store cannot be used at all."""
    with Database(store_path, actor) as store:
        checks: list[Event] = []
        try:
            modified_ns = places.modified_ns(found.file)
            with open_source(found.file) as source:
                # Hashed before the lock is taken, so that other writers need not wait for it.
                entry = Entry(
                    found.path, 0, source.sha256, source.length, modified_ns, "", found.origin
                )
                checks = list(_checks(store, source, found))
                if places.modified_ns(found.file) != modified_ns:
                    raise Io("the file changed while it was read; try again", found.file)
                for check in (check for check in checks if check.outcome == "failure"):
                    raise IntegrityMismatch(f"{check.detail}; it was not added")
                with store.writing():
                    for check in checks:
                        events.append(store, check)
                    return _ingest(store, source, entry, found, new_version)
        except (Io, IntegrityMismatch, Usage) as error:
            if isinstance(error, Io) and error.path == store_path:
                raise
            failure = events.new(store, "ingest", error.message, found.path, failed=True)
            events.log_if_possible(store, [*checks, failure], f"the failure of {found.path}")
            return Outcome("declined", found.path, error=type(error)(error.message, found.file))


def _checks(store: Database, source: Source, found: Arrival) -> Iterator[Event]:
    subject = Outcome("ok", found.path, source.sha256)
    for algorithm, expected, listed_in in found.checksums or ():
        actual = manifest.digest(source, algorithm)
        verdict = (
            f"as {listed_in} says" if actual == expected else f"but {listed_in} says {expected}"
        )
        said = f"its {algorithm} is {actual}, {verdict}"
        yield events.new(store, "verify", said, subject, failed=actual != expected)


def _ingest(
    store: Database, source: Source, entry: Entry, found: Arrival, new_version: bool
) -> Outcome:
    history = catalogue.versions(store, found.path)
    last = history[-1] if history else None
    version = _version(last, found, source.sha256)
    if version and last and not new_version and last.origin != found.origin:
        _refuse_another_file(history, found, source.sha256)
    if mended := contents.keep(store, source):
        events.log(
            store, "repair", f"mended from {found.origin}", Outcome("ok", entry.path, entry.sha256)
        )
    if last and not version:
        return succeeded(last, "mended") if mended else skipped(last, "unchanged")
    entry = replace(entry, version=version, added=events.now())
    catalogue.record(store, entry)
    if found.lost and found.lost.version == version:  # It was counted when it first came.
        tally.change(store, -1, [entry])
    remarks = ["matched the supplied checksum"] * bool(found.checksums)
    remarks += ["the checksums omit it"] * (found.checksums == ())
    warnings: tuple[Diagnostic, ...] = ()
    if last and entry.modified and _stamp(last) == _stamp(entry) and last.sha256 != entry.sha256:
        remarks.append(_SAME_STAMP)
        warnings = (Diagnostic("silent_change", "the file", _SAME_STAMP),)
    events.log(store, "ingest", "; ".join([f"added as version {version}", *remarks]), entry)
    note = f"added as version {version}" if version > 1 else "added"
    note += ", though the checksums omit it" * (found.checksums == ())
    return replace(succeeded(entry, note), warnings=warnings)


def _stamp(entry: Entry) -> tuple[int, int]:
    return entry.length, entry.modified_ns


def _version(last: Entry | None, found: Arrival, sha256: str) -> int:
    """The number that these bytes get, or 0 if they are the latest already."""
    number, lost = max(last.version, 0) if last else 0, found.lost
    if lost and lost.version and lost.version > number:  # A repair may yet bring that one back.
        return lost.version + (lost.sha256 != sha256)
    return 0 if last and last.sha256 == sha256 else number + 1


def _refuse_another_file(history: list[Entry], found: Arrival, sha256: str) -> None:
    """Bytes from another place may be a draft that was gone back to, or only an old copy."""
    if found.lost and found.lost.sha256 == sha256:
        return
    for entry in (entry for entry in reversed(history) if entry.sha256 == sha256):
        raise Usage(
            f"this is version {entry.version} of {found.path}, whose latest is "
            f"{history[-1].version}; pass --new-version to make it the latest again"
        )
    raise _clash(found, history[-1].origin)


def _refuse_clashes(store: Database, files: Iterable[Arrival], *, may_repeat: bool) -> None:
    first: dict[str, Arrival] = {}
    for found in files:
        with suppress(Io):  # An unreadable file is reported when its turn comes.
            rival = first.setdefault(found.path, found) if may_repeat else found
            if rival.origin != found.origin and _sha256(rival) != _sha256(found):
                raise _clash(found, rival.origin)
            history = catalogue.versions(store, found.path)
            if history and history[-1].origin != found.origin:
                known = {entry.sha256 for entry in history} | {found.lost and found.lost.sha256}
                if _sha256(found) not in known:
                    raise _clash(found, history[-1].origin)


def _sha256(found: Arrival) -> str:
    with open_source(found.file) as source:
        return source.sha256


def _clash(found: Arrival, origin: str) -> Usage:
    return Usage(
        f"{found.path} already names a different file, from {origin}; keep both with "
        "--as PREFIX, or pass --new-version if this one succeeds it",
        found.file,
    )
