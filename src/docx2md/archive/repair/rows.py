"""Repairing a store's rows. Only what was lost is taken, and only once it has matched its hash."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from docx2md.archive import catalogue, contents, database, events, fixity, privacy, schema, tally
from docx2md.archive.database import Actor, Database
from docx2md.archive.repair import gaps, pages
from docx2md.archive.repair.donors import Donor, Originals, Replica
from docx2md.archive.results import Damage, Entry, Outcome
from docx2md.errors import IntegrityMismatch, Io, io_error
from docx2md.storage import places


def repair(
    path: str, donor_path: str | None, actor: Actor, *, accept_loss: bool = False
) -> list[Outcome]:
    """An `ok` outcome for each thing repaired, and a `declined` one for each that stays damaged."""
    try:
        with ExitStack() as stack:
            donor = Donor()
            if donor_path is not None and not os.path.isdir(donor_path):
                donor = Replica(stack.enter_context(Database(donor_path)))
            if database.is_blank(path) and donor_path and os.path.isfile(donor_path):
                privacy.restrict(path, [donor_path])
            notes, aside = _repair_database(path)
            store = stack.enter_context(Database(path, actor))
            if donor_path is not None and os.path.isdir(donor_path):
                donor = Originals(donor_path, store)
            outcomes = _repair_rows(store, donor, notes, accept_loss)
            if not any(outcome.error for outcome in outcomes):
                with store.writing():
                    for name in database.leftovers(path):
                        places.remove(name)
            elif aside:
                said = f"old pages kept as {aside}, until nothing is lost any more"
                outcomes.append(Outcome("ok", None, note=said))
            return outcomes
    except OSError as error:
        raise io_error("repair", error, path) from error


def _repair_database(path: str) -> tuple[list[str], str | None]:
    """What was done before the rows could be looked at, and any copy of the file as it was."""
    if not database.is_writable(path):
        raise Io("cannot write: the store or its folder is read-only; repair a copy", path)
    if database.is_blank(path):
        database.create(path)
    if pages.is_valid(path):
        return [], None
    notes = ["rewrote the database's first page"] if pages.repair_first_page(path) else []
    if notes and pages.is_valid(path):
        return notes, None
    with Database(path) as store:
        aside = pages.rebuild(store)
    return [*notes, "rebuilt the database from its readable rows"], aside


def _repair_rows(
    store: Database, donor: Donor, notes: list[str], accept_loss: bool
) -> list[Outcome]:
    with store.writing():
        if tally.read(store) == schema.BLANK:  # It may be all that is left of a store.
            store.run("DELETE FROM events")
            store.run("DELETE FROM sqlite_sequence")
            store.insert("sqlite_sequence", "events", tally.UNKNOWN)
            tally.write(store, tally.UNKNOWN)
        pages.doubt_the_tally(store, store)
        survey = fixity.survey(store)
        # A whole log names all that should be there, so the tally can be had from it again.
        was_logged = survey.log.is_whole and not survey.history.has_gap
        if not survey.log.is_whole:
            if tally.read(store) is None:
                tally.change(store, 1, ())
            was_logged = gaps.repair(store, survey.log, donor.log(survey), donor.name)
            notes.append("repaired the log" if was_logged else "closed a gap in the log")
            survey = fixity.survey(store)
            was_logged = was_logged and not survey.history.has_gap
        survey = survey._replace(untraced=[]) if was_logged else survey
        is_vouched = tally.read(store) == tally.UNKNOWN and donor.vouches(survey)
        found_again = _repair_catalogue(store, survey, donor)
        if survey.untraced and (found_again or is_vouched):
            notes.append(
                f"took the catalogue of {donor.name}; add again what came after that was made, "
                "and remove again what was removed"
            )
        notes += _repair_bookkeeping(store, survey)
        if accept_loss and survey.untraced:
            notes.append("accepted that documents are lost without trace")
        # With the tally lost too, only a replica or the operator can say that nothing is missing.
        if was_logged or (survey.untraced and (is_vouched or accept_loss)):
            now = fixity.survey(store)
            tally.write(store, tally.of([*now.catalogue.entries, *now.lost]))
        else:
            tally.keep_in_doubt(store, catalogue.read(store).entries)
        for note in notes:
            events.log(store, "repair", note)
    return [
        *(Outcome("ok", None, note=note) for note in notes),
        *_repair_files(store, donor, survey, found_again),
    ]


def _repair_files(
    store: Database, donor: Donor, survey: fixity.Survey, found_again: list[Entry]
) -> list[Outcome]:
    unbuildable = fixity.unbuildable(store, catalogue.read(store).entries)
    for sha256 in {damage.sha256 for damage in unbuildable if damage.sha256}:
        with suppress(IntegrityMismatch), donor.open(store, sha256) as source, store.writing():
            contents.keep(store, source)
    if not any(contents.fault(store, damage.sha256 or "") for damage in unbuildable):
        _tidy(store)

    remaining = fixity.examine(store)
    left = {(damage.path, damage.sha256) for damage in remaining}
    tried: list[Entry | Damage] = [*found_again, *unbuildable]
    repaired = {(d.path, d.sha256): d for d in tried if (d.path, d.sha256) not in left}.values()
    with store.writing():
        for damage in (d for d in (*survey.lost, *unbuildable) if (d.path, d.sha256) not in left):
            events.log(store, "verify", damage.reason, damage, failed=True)
        for document in repaired:
            events.log(store, "repair", f"repaired from {donor.name}", document)
        for damage in remaining:
            events.log(store, "repair", damage.reason, damage, failed=True)
    return [
        *(Outcome("ok", each.path, each.sha256, each.length, "repaired") for each in repaired),
        *map(fixity.unrepairable, remaining),
    ]


def _tidy(store: Database) -> None:
    """Delete the debris of damage. Only once all is repaired, since till then it may be of use."""
    with store.writing():
        survey = fixity.survey(store)
        if not (survey.lost or survey.untraced):
            for key in survey.strays:
                contents.forget(store, key)
            contents.sweep(store, {entry.sha256 for entry in survey.catalogue.entries})


def _repair_bookkeeping(store: Database, survey: fixity.Survey) -> Iterator[str]:
    """Repair what belongs to no one document, and say what that was."""
    if survey.catalogue.faults:
        yield "rewrote the catalogue from its valid entries"
    if not fixity.has_readme(store):
        store.run("DELETE FROM readme")
        for row in schema.readme_rows():
            store.insert("readme", *row)
        yield "rewrote the restore script"
    if contents.repair_spares(store, list(contents.weakened(store))):
        yield "rewrote a shared piece from its other copy"


def _repair_catalogue(store: Database, survey: fixity.Survey, donor: Donor) -> list[Entry]:
    """Make both copies valid, and return the entries that had to come from the donor."""
    entries, found_again = survey.catalogue.entries, []
    histories, newest = defaultdict[str, list[Entry]](list), {e.path: e for e in entries}
    for entry in entries:
        histories[entry.path].append(entry)
    for entry in donor.entries(survey):
        history, latest = histories[entry.path], newest.get(entry.path)
        # Where its place in the path's history is in doubt, it must not hide a known version.
        is_taken = any(other.version == entry.version for other in history)
        is_stale = latest and latest.version < entry.version and latest.added > entry.added
        if is_taken or (is_stale and not survey.history.holds(entry)):
            entry = catalogue.set_aside(entry, history)
        history.append(entry)
        found_again.append(entry)
    if found_again or survey.catalogue.faults:
        catalogue.rewrite(store, entries + found_again)
    return found_again
