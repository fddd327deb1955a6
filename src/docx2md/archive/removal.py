"""Taking documents out, and freeing what only they used."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from docx2md.archive import catalogue, contents, events, fixity, ids, tally
from docx2md.archive.database import Database, leftovers
from docx2md.archive.notices import say
from docx2md.archive.results import Damage, Entry, Outcome
from docx2md.archive.search import index
from docx2md.errors import NotFound, Usage
from docx2md.storage import places

_SHORTEST_PREFIX = 6


class Removal(NamedTuple):
    """What a removal would take."""

    documents: list[Entry | Damage]
    questions: list[str]
    """What the user may not mean: a whole folder, or bytes that another path keeps."""


def planned(store: Database, given: Sequence[str], survey: fixity.Survey) -> Removal:
    named = {id: _named(store, id, survey) for id in given}
    doomed = dict.fromkeys(each for own in named.values() for each in own)
    questions = [
        f"{id} is a folder, with {len(own)} documents"
        for id, own in named.items()
        if ids.is_folder(id)
    ]
    paths = {each.sha256: each.path for each in doomed}
    taken = {(each.path, each.sha256) for each in doomed}
    for entry in survey.catalogue.entries:
        if entry.sha256 in paths and (entry.path, entry.sha256) not in taken:
            questions.append(
                f"the bytes of {paths[entry.sha256]} stay, as {entry.path}@{entry.version}"
            )
    return Removal(list(doomed), questions)


def remove(
    store: Database, given: Sequence[str], confirm: Callable[[list[str]], bool] | None
) -> list[Outcome]:
    """All that is `given` or, if one is unknown, none. No lock is held while `confirm` is asked."""
    asked = planned(store, given, fixity.survey(store)) if confirm else None
    if confirm and asked and asked.questions and not confirm(asked.questions):
        raise Usage("nothing was removed")
    try:
        with store.writing():
            store.require_valid()
            survey = fixity.survey(store)
            doomed = dict.fromkeys(planned(store, given, survey).documents)
            if asked and asked.documents != [*doomed]:
                raise Usage("the store changed meanwhile, so nothing was removed; ask again")
            kept = {(e.path, e.sha256) for e in survey.catalogue.entries if e not in doomed}
            for document in doomed:
                event = events.new(store, "removal", "removed", document)
                # A recovered entry may have another number than the log knows it by.
                pair = document.path or "", document.sha256 or ""
                logged = survey.history.held.get(pair)
                if logged and document.version not in logged and pair not in kept:
                    event = replace(event, version=None)
                events.append(store, event)
            return discard(store, doomed, survey)
    finally:  # Also if there was nothing left to remove: the last attempt may have died here.
        index.forget_removed(store)


def dry_run(store: Database, given: Sequence[str]) -> list[Outcome]:
    documents, questions = planned(store, given, fixity.survey(store))
    for question in questions:
        say(store.path, question)
    return [Outcome("skipped", d.path, d.sha256, d.length, "would be removed") for d in documents]


def _named(store: Database, id: str, survey: fixity.Survey) -> Sequence[Entry | Damage]:
    named = ids.find(store, id, survey.lost)
    # A path such as 2019, given twice, must not remove what happens to hash to it.
    if named.by == "hash" and len(id) < _SHORTEST_PREFIX:
        said = f"no document has the path {id!r}; a SHA-256 needs {_SHORTEST_PREFIX} digits"
        raise NotFound(said, store.path)
    # Giving up on a lost version does not cost the path its other versions.
    return [*named.lost, *named.entries] if named.by == "folder" else named.lost or named.entries


def discard(
    store: Database, doomed: Collection[Entry | Damage], survey: fixity.Survey
) -> list[Outcome]:
    """Within a transaction, delete entries, and the bytes that no other document has."""
    store.require_valid()
    entries = survey.catalogue.entries
    if survey.catalogue.faults:  # Or a damaged copy of a removed entry would stay behind.
        catalogue.rewrite(store, entries)
        events.log(store, "repair", "rewrote the catalogue from its valid entries")
    for document in doomed:
        if isinstance(document, Entry):
            catalogue.erase(store, document)
        else:
            tally.change(store, -1, [document])
    staying = {entry.sha256 for entry in entries if entry not in doomed}
    awaited = {damage.sha256 for damage in survey.lost if damage not in doomed}
    for sha256 in {document.sha256 for document in doomed} - staying - awaited:
        contents.forget(store, sha256 or "")
    # A piece that no cover names, or a repair's leftover, may be all there is of what is lost.
    is_freed = not survey.untraced and contents.sweep(store, staying | {*filter(None, awaited)})
    if copies := leftovers(store.path):
        is_freed = is_freed and not (awaited or any(contents.fault(store, s) for s in staying))
    for name in copies:
        if is_freed:
            places.remove(name)
            say(name, "deleted, since this copy from a repair could hold what is removed")
        else:
            say(name, "kept for what is still lost, though it may also hold what is removed")
    paths = {entry.path for entry in entries if entry not in doomed}

    def note(document: Entry | Damage) -> str:
        if isinstance(document, Damage) and document.path in paths:
            return "given up as lost; the other versions of its path stay"
        return "removed" if is_freed else "removed, but its bytes stay until the store is repaired"

    return [Outcome("ok", each.path, each.sha256, each.length, note(each)) for each in doomed]
