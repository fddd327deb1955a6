"""Joining stores. Each document is rebuilt from the other store and proved in this one."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby

from docx2md.archive import catalogue, contents, events, fixity, privacy
from docx2md.archive.database import Database
from docx2md.archive.results import Damage, Entry, Outcome, declined, skipped, succeeded
from docx2md.errors import IntegrityMismatch, Usage
from docx2md.storage import files


def merge(store: Database, paths: Sequence[str], new_version: bool) -> Iterator[Outcome]:
    store.require_writable()
    with ExitStack() as stack:
        files.refuse_to_replace(store.path, paths)
        others = [stack.enter_context(Database(path)) for path in paths]
        own, surveys = fixity.survey(store), [fixity.survey(other) for other in others]
        if not own.catalogue.entries:
            privacy.restrict(store.path, paths)
        doubtful = [{damage.path for damage in survey.lost} for survey in surveys]
        histories, removed = [], list[Entry]()
        for other, survey, broken in zip(others, surveys, doubtful, strict=True):
            for path, history in groupby(survey.catalogue.entries, lambda entry: entry.path):
                ours, theirs = catalogue.versions(store, path), list(history)
                gone = [e for e in theirs if not _has(ours, e) and _is_removed(e, own, surveys)]
                if theirs[-1] in gone:  # An earlier draft must not come in its place.
                    gone = [entry for entry in theirs if not _has(ours, entry)]
                removed += gone
                theirs = [entry for entry in theirs if entry not in gone]
                # What is left of a path that has lost a version may not end with its latest.
                if theirs and path not in broken:
                    histories.append((other, theirs))
        planned: dict[str, list[Entry]] = {}
        for other, theirs in histories:  # Every clash is raised before anything is changed.
            ours = planned.get(theirs[0].path) or catalogue.versions(store, theirs[0].path)
            is_behind = _is_behind(ours, theirs)
            wanted = _wanted(ours, theirs, other, new_version, is_behind)
            planned[theirs[0].path] = wanted + ours if is_behind else ours + wanted
        for other, theirs in histories:
            yield from _merge_path(store, own, other, theirs, new_version)
        yield from (skipped(entry, "removed, so it is not brought back") for entry in removed)
        for other, survey in zip(others, surveys, strict=True):
            yield from survey.losses(other, survey.find(other, ()))


def _has(ours: list[Entry], entry: Entry) -> bool:
    """Each store numbers its own versions."""
    return any(replace(entry, version=each.version) == each for each in ours)


def _is_removed(entry: Entry, own: fixity.Survey, others: list[fixity.Survey]) -> bool:
    """By the log of any of the stores. A replica can hold what its own log says was removed."""
    logs = (each.history for each in others)
    return own.history.has_removed_bytes(entry) or any(log.has_removed(entry) for log in logs)


def _is_behind(ours: list[Entry], theirs: list[Entry]) -> bool:
    """True if the other store has no newer version of this path."""
    goes_on = len(theirs) > len(ours) and _files(theirs[: len(ours)]) == _files(ours)
    return not goes_on and _has(ours, theirs[-1])


def _files(entries: list[Entry]) -> list[str]:
    return [entry.sha256 for entry in entries]


def _wanted(
    ours: list[Entry], theirs: list[Entry], other: Database, new_version: bool, is_behind: bool
) -> list[Entry]:
    """Which of their versions of a path to take."""
    wanted = [entry for entry in theirs if entry.sha256 not in _files(ours)]
    if is_behind:
        return wanted
    if _files(theirs[: len(ours)]) == _files(ours):
        wanted = theirs[len(ours) :]  # Theirs goes on from ours, perhaps back to earlier bytes.
    elif not wanted and theirs[-1].sha256 != ours[-1].sha256:
        # They have made an earlier file of ours the latest again, unless they only lag behind.
        wanted = [] if _files(ours[: len(theirs)]) == _files(theirs) else theirs[-1:]
    if ours and wanted and not new_version:
        raise Usage(
            f"{ours[0].path} names a different file in each store; pass --new-version to let the "
            "merged one succeed it, or restore it and add it with --as PREFIX",
            other.path,
        )
    # An old version that we lacked must not end up as the latest.
    return [*wanted, theirs[-1]] if wanted and wanted[-1] != theirs[-1] else wanted


def _merge_path(
    store: Database,
    own: fixity.Survey,
    other: Database,
    theirs: list[Entry],
    new_version: bool,
) -> list[Outcome]:
    """One transaction for all versions: half a history would clash with the rest on a rerun."""
    with store.writing():
        ours = catalogue.versions(store, theirs[0].path)
        is_behind = _is_behind(ours, theirs)
        wanted = _wanted(ours, theirs, other, new_version, is_behind)
        outcomes = [_repaired(store, other, entry) for entry in theirs if entry not in wanted]
        faults = {entry: contents.fault(other, entry.sha256) for entry in wanted}
        given = [damage.version or 0 for damage in own.lost if damage.path == theirs[0].path]
        given += own.history.given.get(theirs[0].path, ())  # No number is given twice.
        last = max([0, *given, *(entry.version for entry in ours)])
        for entry in wanted:
            if faults[entry] or (faults[wanted[-1]] and not is_behind):
                fault = faults[entry] or "the latest version of its path is damaged"
                message = f"{fault} in {other.path}; repair that store and merge again"
                events.log(store, "ingest", message, entry.path, failed=True)
                outcomes.append(declined(entry, IntegrityMismatch(message, entry.path)))
                continue
            if contents.keep(store, contents.Stored([other], entry.sha256, entry.path)):
                events.log(store, "repair", f"repaired from {other.path}", entry)
            if is_behind:
                kept = _among_the_earlier(entry, catalogue.versions(store, entry.path), given)
            else:
                kept = replace(entry, version=(last := max(last + 1, entry.version)))
            catalogue.record(store, kept)
            said = f"merged from {other.path} as version {kept.version}"
            events.log(store, "ingest", said, kept)
            outcomes.append(succeeded(entry, "merged"))
    return outcomes


def _among_the_earlier(entry: Entry, ours: list[Entry], given: list[int]) -> Entry:
    taken = {*given, *(each.version for each in ours)}
    is_free = entry.version not in taken and entry.version < ours[-1].version
    return entry if is_free else replace(entry, version=min([1, *taken]) - 1)


def _repaired(store: Database, other: Database, entry: Entry) -> Outcome:
    """A file that both stores have. As `add` does, this repairs our copy if it is damaged."""
    try:
        is_repaired = contents.keep(
            store, contents.Stored([store, other], entry.sha256, entry.path)
        )
    except IntegrityMismatch as error:
        return fixity.unrepairable(Damage(error.message, entry.path, entry.sha256, entry.length))
    if is_repaired:
        events.log(store, "repair", f"repaired from {other.path}", entry)
    return succeeded(entry, "repaired") if is_repaired else skipped(entry, "unchanged")
