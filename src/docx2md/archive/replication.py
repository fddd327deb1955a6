"""A second store with every version and the log of the first. Each repairs the other.

The store's events are added to the replica's log, which also has events of its own. Replayed
together, they tell a document that the replica has yet to get from one that was removed.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby

from docx2md.archive import (
    catalogue,
    contents,
    database,
    events,
    fixity,
    privacy,
    removal,
    schema,
    tally,
)
from docx2md.archive.database import Actor, Database
from docx2md.archive.history import History, unknown_to
from docx2md.archive.notices import say
from docx2md.archive.repair import pages, rows
from docx2md.archive.results import Damage, Entry, Event, Outcome, declined, skipped, succeeded
from docx2md.archive.search import index
from docx2md.errors import IntegrityMismatch, InvalidContainer, Usage
from docx2md.storage import files


class _Differences:
    def __init__(self, store: Database, replica: Database) -> None:
        self.ours, self.theirs = fixity.survey(store), fixity.survey(replica)
        logged, copied = (list(each.log.events.values()) for each in (self.ours, self.theirs))
        self.events = unknown_to(copied, logged)
        self.history = History(chain(copied, self.events))
        own, other = self.ours.catalogue.entries, self.theirs.catalogue.entries
        lacking, extra = (catalogue.in_order({*a} - {*b}) for a, b in ((own, other), (other, own)))
        modes = {entry: entry.mode for entry in own if entry.mode is not None}
        changed = {event.path for event in self.events if event.kind == "ingest"}
        due = (entry for entry in other if entry.mode is None or entry.path in changed)
        self.modes = {e: modes[e] for e in due if modes.get(e, e.mode) != e.mode}
        """The replica's entries whose permissions have changed since, or were not known."""
        is_new = len(self.events) == len(logged)  # Such as one that `merge` made.
        self.are_related = not (is_new and logged and other and len(extra) == len(other))

        def is_removed(entry: Entry) -> bool:
            is_theirs = is_new and self.theirs.history.has_removed(entry)
            return is_theirs or self.history.has_removed(entry)

        self.wanted = [entry for entry in lacking if not is_removed(entry)]
        self.withheld = [entry for entry in lacking if is_removed(entry)]
        coming = {(e.path, e.sha256, fact) for e in self.wanted for fact in (e.version, e.added)}
        self.stale = {
            e
            for e in extra
            if {(e.path, e.sha256, e.version), (e.path, e.sha256, e.added)} & coming
        }
        """Entries for the same bytes as one that is wanted, which takes their place."""
        extra = [entry for entry in extra if entry not in self.stale]
        self.removed = [entry for entry in extra if self.history.has_removed(entry)]
        self.foreign = [entry for entry in extra if not self.history.has_removed(entry)]

    def lasting(self, store: str, replica: str) -> Iterator[Outcome]:
        """Those that replicating leaves as they are."""
        yield from (skipped(entry, f"only in {replica}") for entry in self.foreign)
        yield from (skipped(entry, "removed, so it is not brought back") for entry in self.withheld)
        said = f"removed from {store}, but not from {replica}; pass --removals for that"
        yield from (skipped(entry, said) for entry in self.removed)


def check(path: str, replica_path: str) -> list[Outcome]:
    """A `skipped` outcome for each difference and each damage. Nothing is written."""
    files.refuse_to_replace(replica_path, [path])
    found = [
        Outcome("skipped", each.path, each.sha256, each.length, f"in {name}: {each.reason}")
        for name in (path, replica_path)
        for each in _damage(name)
    ]
    if not (pages.opens(path) and pages.opens(replica_path)):
        return found
    with Database(path) as store, Database(replica_path) as replica:
        differences = _Differences(store, replica)
    found += (skipped(entry, f"only in {path}") for entry in differences.wanted)
    found += (skipped(entry, "its permissions differ") for entry in differences.modes)
    found += differences.lasting(path, replica_path)
    lacks = f"the log of {replica_path} lacks events: {len(differences.events)}"
    if not all(map(_is_routine, differences.events)):
        found.append(Outcome("skipped", None, note=lacks))
    elif differences.events:
        say(path, f"{lacks}, but only of checks that passed")
    return found


def _is_routine(event: Event) -> bool:
    """A successful check is not a difference between the stores."""
    return event.kind in ("verify", "replication") and event.outcome == "success"


def _damage(path: str) -> list[Damage]:
    try:
        with Database(path) as store:
            return fixity.examine(store)
    except InvalidContainer:
        if database.is_blank(path) or pages.has_repairable_first_page(path):
            return [Damage("the database's first page is damaged or missing")]
        raise


def replicate(path: str, replica_path: str, actor: Actor, *, removals: bool) -> Iterator[Outcome]:
    files.refuse_to_replace(replica_path, [path])
    if not os.path.exists(replica_path) or database.is_blank(replica_path):
        Database(path).close()  # So that nothing is made for a store that is none.
        database.create(replica_path, [path])
    if pages.opens(replica_path):
        privacy.restrict(replica_path, [path])
        with Database(replica_path) as replica:
            if tally.read(replica) == schema.BLANK:
                with replica.writing():
                    tally.change(replica, 1, ())
    repairs = list(_repair_both(path, replica_path, actor))
    yield from repairs
    with Database(path, actor) as store, Database(replica_path, actor) as replica:
        replica.require_writable()
        differences = _Differences(store, replica)
        _refuse_another_history(differences, replica_path)
        copied, failed = 0, 0
        removed = set(differences.removed)
        for _, entries in groupby(differences.wanted, lambda entry: entry.path):
            for outcome in _copy(store, replica, list(entries), differences.stale, removed):
                copied, failed = copied + (not outcome.error), failed + bool(outcome.error)
                yield outcome
        said = f"replicated to {os.path.abspath(replica_path)}; documents copied: {copied}"
        said += f"; faults found in the two: {len(repairs)}" if repairs else ""
        failed += any(outcome.error for outcome in repairs)
        done = events.new(store, "replication", said, failed=bool(failed))
        yield from _conclude(store, replica, differences, done, removals)
        proved = () if repairs else {entry.sha256 for entry in differences.ours.catalogue.entries}
        events.log_if_possible(store, [done], "this replication", proved)
        events.log_if_possible(replica, [], "this check", proved)
    if removals:
        differences.removed = []
    yield from differences.lasting(path, replica_path)


def _repair_both(path: str, replica: str, actor: Actor) -> Iterator[Outcome]:
    damage = {name: _damage(name) for name in (path, replica)}
    if any(damage.values()) and pages.opens(path) and pages.opens(replica):
        with Database(path) as store, Database(replica) as other:
            _refuse_a_stranger(_Differences(store, other), replica)
    for name in damage:  # Each has to open before it can give anything to the other.
        if not pages.opens(name) and database.is_writable(name) and pages.repair_first_page(name):
            with suppress(IntegrityMismatch), Database(name, actor) as store:
                store.require_valid()
                said = "rewrote the database's first page"
                events.log_if_possible(store, [events.new(store, "repair", said)], "its repair")
                yield Outcome("ok", None, note=f"in {name}: {said}")
    for name, donor in ((path, replica), (replica, path)):
        if not damage[name]:
            continue
        if not database.is_writable(name):
            yield from map(fixity.unrepairable, damage[name])
            continue
        for outcome in rows.repair(name, donor, actor):
            error = outcome.error and IntegrityMismatch(str(outcome.error), name)
            yield replace(outcome, note=outcome.note and f"in {name}: {outcome.note}", error=error)


def _refuse_a_stranger(differences: _Differences, replica: str) -> None:
    if not differences.are_related:
        said = "this store holds other documents, so it is no replica; `archive merge` joins stores"
        raise Usage(said, replica)


def _refuse_another_history(differences: _Differences, replica: str) -> None:
    _refuse_a_stranger(differences, replica)
    first = {entry.path: entry.version for entry in reversed(differences.wanted)}
    for entry in differences.foreign:
        if entry.version >= first.get(entry.path, entry.version + 1) > 0:
            raise Usage(
                f"the two stores have different files as {entry.path}@{entry.version}; "
                "merge the replica into the store, and make a new replica",
                replica,
            )


def _copy(
    store: Database, replica: Database, entries: list[Entry], stale: set[Entry], removed: set[Entry]
) -> list[Outcome]:
    """All the wanted versions of one path."""
    outcomes = []
    with replica.writing():
        for old in catalogue.versions(replica, entries[0].path):
            if old in stale or (old in removed and old.version >= entries[0].version):
                replica.require_valid()
                catalogue.erase(replica, old)
                if old in removed:  # Its number has been given again.
                    history = [*entries, *catalogue.versions(replica, old.path)]
                    catalogue.record(replica, catalogue.set_aside(old, history))
        for entry in entries:
            # The entry goes in even without its bytes, lest an earlier version pass for the latest.
            catalogue.record(replica, entry)
            if fault := contents.fault(store, entry.sha256):
                said = f"{fault} in {store.path}, so it is not copied"
                outcomes.append(declined(entry, IntegrityMismatch(said, entry.path)))
            else:
                contents.keep(replica, contents.Stored([store], entry.sha256, entry.path))
                outcomes.append(succeeded(entry, "copied"))
    return outcomes


def _conclude(
    store: Database, replica: Database, differences: _Differences, done: Event, removals: bool
) -> list[Outcome]:
    """Copy the log, last, so that it never speaks of a document that has yet to come."""
    name, outcomes = os.path.abspath(store.path), []
    with replica.writing():
        for entry, mode in differences.modes.items():
            catalogue.amend(replica, entry, replace(entry, mode=mode))
        known = events.read(replica).events.values()  # Another run may have got here first.
        new = unknown_to(known, differences.ours.log.events.values())
        for event in (*new, done):
            events.append(replica, replace(event, copied_from=event.copied_from or name))
        for entry in filter(differences.history.holds, differences.withheld):
            events.log(replica, "removal", "stays removed from this replica", entry)
        if differences.removed:
            survey, live = fixity.survey(replica), set(differences.ours.catalogue.entries)
            entries = (entry for entry in survey.catalogue.entries if entry not in live)
            doomed = dict.fromkeys(filter(survey.history.has_removed, entries))
            just = {(event.path, event.sha256) for event in new if event.kind == "removal"}
            for entry in (e for e in doomed if removals or (e.path, e.sha256) in just):
                said = "removed from this replica too" if removals else "kept in this replica"
                events.log(replica, "replication", said, entry)
            outcomes = removal.discard(replica, doomed, survey) if removals else []
    if removals:
        index.forget_removed(replica)
    return outcomes
