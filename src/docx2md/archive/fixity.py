"""Finding damage. Nothing here repairs it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from docx2md.archive import catalogue, checks, contents, events, ids, schema, tally
from docx2md.archive.database import Database, damaged
from docx2md.archive.history import History, unlisted
from docx2md.archive.notices import say
from docx2md.archive.results import Damage, Entry, Outcome, Verdict, declined
from docx2md.archive.tally import Tally
from docx2md.errors import IntegrityMismatch, NotFound

SHARE = "they were those that had gone longest unchecked"

_ADVICE = "repair from a replica, or add the originals again and run `repair --accept-loss`"


class Survey(NamedTuple):
    """The catalogue, held against the log, the covers and the tally. No piece has been read."""

    catalogue: catalogue.Catalogue
    log: events.Log
    history: History
    lost: list[Damage]
    """Documents that the log or a cover knows of, and that no entry names."""
    untraced: list[Damage]
    """Says so, if there are lost documents that nothing knows of."""
    strays: set[str]
    """The keys of covers that nothing names, and that describe no such file: damaged keys."""
    is_uncertain: bool
    """Whether a document of any path may be missing, and so the latest version of any."""

    def find(self, store: Database, given: Sequence[str]) -> list[ids.Named]:
        """No ids mean the whole store."""
        whole = ids.Named("folder", "/", self.catalogue.entries, self.lost)
        return [whole if id == "/" else ids.find(store, id, self.lost) for id in given or ["/"]]

    def losses(self, store: Database, named: Sequence[ids.Named]) -> list[Outcome]:
        """What a run over `named` has to admit that it left out."""
        lost = dict.fromkeys(damage for each in named for damage in each.lost)
        found = [unrepairable(damage) for damage in lost]
        is_said = not self.untraced and any(damage.path is None for damage in lost)
        if self.is_uncertain and not is_said and not all(each.is_exact for each in named):
            found.append(Outcome("declined", None, error=incomplete(store)))
        return found


def survey(store: Database) -> Survey:
    with store.reading():
        listed, log, covered = catalogue.read(store), events.read(store), contents.hashes(store)
        history, expected = History(log.events.values()), tally.read(store)
        short_by = expected.number - len(listed.entries) if isinstance(expected, Tally) else 0
        # What a broken log still holds may have been removed, unless the tally misses it too.
        is_counted = expected == tally.of(listed.entries)
        is_short = expected is not None and not is_counted
        owed = history.held if is_short else history.owed if log.is_whole else {}
        lost = [
            Damage("its catalogue entry is lost", path, sha256, None, version)
            for path, sha256, version in unlisted(owed, listed.entries)
        ]
        named = {entry.sha256 for entry in listed.entries} | {damage.sha256 for damage in lost}
        unnamed = {sha256 for sha256 in covered if sha256 not in named}
        nameless = {sha256 for sha256 in unnamed if contents.load_cover(store, sha256)}
    lost += [Damage("no catalogue entry names it", None, sha256) for sha256 in sorted(nameless)]
    untraced = []
    if expected == tally.UNKNOWN:
        untraced = [Damage(f"documents may be lost without trace; {_ADVICE}")]
    elif isinstance(expected, Tally) and (history.has_gap or not log.is_whole):
        if short_by > len(lost):
            untraced = [Damage(f"documents lost without trace: {short_by - len(lost)}; {_ADVICE}")]
        elif not lost and not is_counted:
            said = "documents are lost without trace, or removed ones have come back"
            untraced = [Damage(f"{said}; {_ADVICE}")]
    is_uncertain = bool(untraced or nameless) or not (listed.is_complete or lost or is_counted)
    return Survey(listed, log, history, lost, untraced, unnamed - nameless, is_uncertain)


def look_up(store: Database, given: Sequence[str]) -> tuple[list[ids.Named], Survey | None]:
    """What the ids name. Paths are found by the indexes, with a survey only if one is in doubt."""
    with store.reading():
        if given and not any(map(ids.is_folder, given)) and tally.agrees(store):
            with suppress(NotFound):
                named = [ids.find(store, id) for id in given]
                paths = (each.entries[0].path for each in named)
                if all(each.by != "hash" for each in named) and all(
                    is_certain(store, p) for p in paths
                ):
                    return named, None
        found = survey(store)
        return found.find(store, given), found


def is_certain(store: Database, path: str) -> bool:
    """Whether both copies of the catalogue and the log agree on the versions of a path."""
    entries, logged = catalogue.agreed_versions(store, path), events.of_path(store, path)
    if entries is None or not all(logged):
        return False
    return not any(unlisted(History(filter(None, logged)).held, entries))


def examine(store: Database, found: Survey | None = None) -> list[Damage]:
    """All the damage that there is."""
    found = found or survey(store)
    listed = found.catalogue
    damage = [*unbuildable(store, listed.entries), *found.lost, *found.untraced, *listed.faults]
    if store.cut_short and tally.read(store) is None:
        damage.append(Damage(f"documents may be lost without trace; {_ADVICE}"))
    if fault := store.structural_fault():
        damage.append(Damage(f"the database's structure is damaged: {fault}"))
    elif store.writable and not store.accepts_writes():
        damage.append(Damage("the database's header forbids writing"))
    if tally.read(store) == schema.BLANK:
        damage.append(Damage("the file was empty, and nothing has been added to it since"))
    if found.strays:
        damage.append(Damage("a cover is filed under the wrong hash"))
    if not found.log.is_whole:
        damage.append(Damage("the event log has damaged or missing events"))
    if not has_readme(store):
        damage.append(Damage("the restore script or its README is damaged"))
    return damage + [
        Damage(f"one of the two copies of the piece {digest.hex()[:12]} is damaged or missing")
        for digest in contents.weakened(store)
    ]


def _in_the_catalogue(found: Survey, named: list[ids.Named]) -> Iterator[Damage]:
    paths = {entry.path for entry in ids.entries_of(named)}
    yield from (each for one in named for each in one.lost)
    yield from (fault for fault in found.catalogue.faults if fault.path in paths)
    if found.is_uncertain and not all(each.is_exact for each in named):
        yield from found.untraced or [Damage("documents may be missing from the catalogue")]


def verify(store: Database, given: Sequence[str], share: float | None) -> Verdict:
    named, found = look_up(store, given)
    entries = every = ids.entries_of(named)
    subjects, fault = ids.subjects(named), cache(partial(contents.fault, store))
    if share is not None and share < 100:
        entries = checks.longest_unchecked(store, every, share, fault)
        subjects = {None: entries}
    if entries is every and any(each.name == "/" for each in named):
        damage = examine(store, found)
    else:
        listed = _in_the_catalogue(found, named) if found else ()
        damage = list(dict.fromkeys([*unbuildable(store, entries, fault), *listed]))
    logged = [events.new(store, "verify", each.reason, each, failed=True) for each in damage]
    broken = {each.sha256 for each in damage if each.length is not None}
    for subject, own in subjects.items():
        whole = sum(entry.sha256 not in broken for entry in own)
        summary = f"rebuilt {whole} of {len(own)} documents to their recorded SHA-256"
        summary += "" if entries is every else f"; {SHARE}"
        has_failed = not whole if isinstance(subject, Entry) else bool(damage)
        logged.append(events.new(store, "verify", summary, subject, failed=has_failed))
    if store.writable and damage and not store.is_valid():
        say(store.path, "this verification is not logged: a write could spread the damage")
    else:
        proved = {entry.sha256 for entry in entries} - broken
        events.log_if_possible(store, logged, "this verification", proved)
    verdict = Verdict(damage)
    verdict.checked, verdict.total = len(entries), len(every)
    return verdict


def has_readme(store: Database) -> bool:
    rows = [row[1:] if row else None for row in store.scan("readme")]
    valid = [row for row in rows if row and row[-1] == schema.seal(row[:-1])]
    return len(valid) == len(rows) == len(schema.readme_rows())


def unrepairable(damage: Damage) -> Outcome:
    advice = "run `archive repair --from` a replica or the originals that hold it"
    message = f"{damage.reason}; {advice}" if damage.sha256 else damage.reason
    return declined(damage, IntegrityMismatch(message, damage.path or damage.sha256))


def incomplete(store: Database) -> IntegrityMismatch:
    return damaged("documents may be missing from its catalogue", store.path)


def unbuildable(
    store: Database, entries: list[Entry], fault: Callable[[str], str | None] | None = None
) -> list[Damage]:
    """`fault` may have its answers already."""
    fault, found = fault or cache(partial(contents.fault, store)), []
    for entry in entries:
        if fault(entry.sha256):
            with store.reading():  # Again under the lock: it may only have been removed meanwhile.
                is_listed = entry in catalogue.versions(store, entry.path)
                if is_listed and (reason := contents.fault(store, entry.sha256)):
                    found.append(
                        Damage(reason, entry.path, entry.sha256, entry.length, entry.version)
                    )
    return found
