"""Joining stores. Each document is rebuilt from the other store and proved in this one."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby

from docx2md.archive import catalogue, contents, events, fixity
from docx2md.archive.database import Database
from docx2md.archive.results import Entry, Outcome, declined, skipped, succeeded
from docx2md.errors import IntegrityMismatch, Usage
from docx2md.storage import files


def merge(store: Database, paths: Sequence[str], new_version: bool) -> Iterator[Outcome]:
    store.require_writable()
    with ExitStack() as stack:
        files.refuse_to_replace(store.path, paths)
        others = [stack.enter_context(Database(path)) for path in paths]
        surveys = [fixity.survey(other) for other in others]
        histories = [
            (other, list(history))
            for other, survey in zip(others, surveys, strict=True)
            for _, history in groupby(survey.catalogue.entries, lambda entry: entry.path)
        ]
        planned: dict[str, list[Entry]] = {}
        for other, theirs in histories:  # Every clash is raised before anything is changed.
            ours = planned.get(theirs[0].path) or catalogue.versions(store, theirs[0].path)
            planned[theirs[0].path] = ours + _wanted(ours, theirs, other, new_version)
        for other, theirs in histories:
            yield from _merge_path(store, other, theirs, new_version)
        for other, survey in zip(others, surveys, strict=True):
            yield from survey.losses(other)


def _wanted(
    ours: list[Entry], theirs: list[Entry], other: Database, new_version: bool
) -> list[Entry]:
    """Which of their versions of a path follow ours."""
    held = {entry.sha256 for entry in ours}
    wanted = [entry for entry in theirs if entry.sha256 not in held]
    if [entry.sha256 for entry in theirs[: len(ours)]] == [entry.sha256 for entry in ours]:
        wanted = theirs[len(ours) :]  # Theirs goes on from ours, perhaps back to earlier bytes.
    elif not wanted and _goes_back(ours, theirs):
        wanted = theirs[-1:]
    if ours and wanted and not new_version:
        raise Usage(
            f"{ours[0].path} names a different file in each store; pass --new-version to let the "
            "merged one succeed it, or restore it and add it with --as PREFIX",
            other.path,
        )
    # An old version that we lacked must not end up as the latest.
    return [*wanted, theirs[-1]] if wanted and wanted[-1] != theirs[-1] else wanted


def _goes_back(ours: list[Entry], theirs: list[Entry]) -> bool:
    """Whether they have made an earlier file of ours the latest again."""
    our_files, their_files = ([entry.sha256 for entry in each] for each in (ours, theirs))
    if our_files[-1] == their_files[-1] or our_files[: len(theirs)] == their_files:
        return False
    return not any(replace(theirs[-1], version=entry.version) == entry for entry in ours)


def _merge_path(
    store: Database, other: Database, theirs: list[Entry], new_version: bool
) -> list[Outcome]:
    """One transaction for all versions: half a history would clash with the rest on a rerun."""
    with store.writing():
        ours = catalogue.versions(store, theirs[0].path)
        wanted = _wanted(ours, theirs, other, new_version)
        outcomes = [skipped(entry, "unchanged") for entry in theirs if entry not in wanted]
        last = ours[-1].version if ours else 0
        for entry in wanted:
            if fault := contents.fault(other, entry.sha256):
                message = f"{fault} in {other.path}; repair that store and merge again"
                outcomes.append(declined(entry, IntegrityMismatch(message, entry.path)))
                continue
            if contents.keep(store, contents.Stored([other], entry.sha256, entry.path)):
                events.log(store, "repair", f"mended from {other.path}", entry)
            last = max(last + 1, entry.version)
            catalogue.record(store, replace(entry, version=last))
            events.log(store, "ingest", f"merged from {other.path} as version {last}", entry)
            outcomes.append(succeeded(entry, "merged"))
    return outcomes
