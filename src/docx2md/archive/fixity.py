"""Finding damage. Nothing here mends it."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from docx2md.archive import catalogue, contents, events, schema
from docx2md.archive.database import Database, damaged
from docx2md.archive.results import Damage, Entry, Outcome, declined
from docx2md.errors import IntegrityMismatch, Io


class Survey(NamedTuple):
    """The catalogue, held against the log and the covers. No piece has been read."""

    catalogue: catalogue.Catalogue
    log: events.Log
    lost: list[Damage]
    """Documents that the log or a cover knows of, and that no entry names."""
    strays: set[str]
    """The keys of covers that nothing names, and that describe no such file: damaged keys."""

    def losses(self, store: Database) -> list[Outcome]:
        """What a run over the whole catalogue has to admit that it left out."""
        if self.lost or self.catalogue.is_complete:
            return [unmendable(damage) for damage in self.lost]
        return [Outcome("declined", None, error=incomplete(store))]


def survey(store: Database) -> Survey:
    with store.reading():
        listed, log, covered = catalogue.read(store), events.read(store), contents.hashes(store)
        held, _ = log.replay()
        named = {entry.sha256 for entry in listed.entries} | {sha256 for _, sha256 in held}
        nameless = {sha256 for sha256 in covered - named if contents.load_cover(store, sha256)}
    unlisted = held - {(entry.path, entry.sha256) for entry in listed.entries}
    lost = [Damage("its catalogue entry is lost", *pair) for pair in sorted(unlisted)]
    lost += [Damage("no catalogue entry names it", None, sha256) for sha256 in sorted(nameless)]
    return Survey(listed, log, lost, covered - named - nameless)


def examine(store: Database) -> tuple[list[Entry], list[Damage]]:
    """Every entry, and all the damage that there is."""
    listed, log, lost, strays = survey(store)
    found = [*unbuildable(store, listed.entries), *lost, *listed.faults]
    if fault := store.structural_fault():
        found.append(Damage(f"the database's structure is damaged: {fault}"))
    elif store.writable and not store.accepts_writes():
        found.append(Damage("the database's header forbids writing"))
    if strays:
        found.append(Damage("a cover is filed under the wrong hash"))
    if not log.is_whole:
        found.append(Damage("the event log has damaged or missing events"))
    if not has_readme(store):
        found.append(Damage("the restore script or its README is damaged"))
    found += [
        Damage(f"one of the two copies of the piece {digest.hex()[:12]} is damaged or missing")
        for digest in contents.weakened(store)
    ]
    return listed.entries, found


def verify(store: Database) -> list[Damage]:
    entries, found = examine(store)
    # A write to a broken tree could spread the damage, so then the findings go unlogged.
    if store.writable and (not found or store.is_sound()):
        with suppress(Io), store.writing():  # A full disk must not keep the findings back.
            for damage in found:
                events.log(store, "verify", damage.reason, damage, "failure")
            whole = len(entries) - sum(damage.length is not None for damage in found)
            summary = f"rebuilt {whole} of {len(entries)} documents to their recorded SHA-256"
            events.log(store, "verify", summary, None, "failure" if found else "success")
    return found


def has_readme(store: Database) -> bool:
    rows = [row[1:] if row else None for row in store.scan("readme")]
    sound = [row for row in rows if row and row[-1] == schema.seal(row[:-1])]
    return len(sound) == len(rows) == len(schema.readme_rows())


def unmendable(damage: Damage) -> Outcome:
    advice = "run `archive repair --from` a replica or the originals that hold it"
    message = f"{damage.reason}; {advice}" if damage.sha256 else damage.reason
    return declined(damage, IntegrityMismatch(message, damage.path or damage.sha256))


def incomplete(store: Database) -> IntegrityMismatch:
    return damaged("documents may be missing from its catalogue", store.path)


def unbuildable(store: Database, entries: list[Entry]) -> list[Damage]:
    fault = cache(lambda sha256: contents.fault(store, sha256))
    found = []
    for entry in entries:
        if fault(entry.sha256):
            with store.reading():  # Again under the lock: it may only have been removed meanwhile.
                is_listed = entry in catalogue.versions(store, entry.path)
                if is_listed and (reason := contents.fault(store, entry.sha256)):
                    found.append(Damage(reason, entry.path, entry.sha256, entry.length))
    return found
