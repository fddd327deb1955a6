"""Taking documents out, and freeing what only they used."""

from collections.abc import Sequence

from docx2md.archive import catalogue, contents, events, fixity
from docx2md.archive.database import Database
from docx2md.archive.results import Damage, Entry, Outcome
from docx2md.errors import NotFound

_SHORTEST_PREFIX = 6


def remove(store: Database, ids: Sequence[str]) -> list[Outcome]:
    """All of `ids` or, if one is unknown, none."""
    with store.writing():
        store.require_sound()
        listed, _, lost, _ = fixity.survey(store)
        if listed.faults:  # Or a damaged copy of a removed entry would stay behind.
            catalogue.rewrite(store, listed.entries)
            events.log(store, "repair", "rewrote the catalogue from its sound entries")
        doomed: dict[Entry | Damage, None] = {}
        for id in ids:
            # Giving up on a lost document is the only way to stop `verify` from reporting it.
            missed = [damage for damage in lost if id in (damage.path, damage.sha256)]
            named = missed or catalogue.find(store, id)
            # A path such as 2019, given twice, must not remove what happens to hash to it.
            if len(id) < _SHORTEST_PREFIX and named[0].path != id:
                raise NotFound(
                    f"no document has the path {id!r}; a SHA-256 needs {_SHORTEST_PREFIX} digits",
                    store.path,
                )
            doomed |= dict.fromkeys(named)
        for document in doomed:
            if isinstance(document, Entry):
                catalogue.erase(store, document)
            events.log(store, "removal", "removed", document)
        staying = {entry.sha256 for entry in listed.entries if entry not in doomed}
        awaited = {damage.sha256 for damage in lost if damage not in doomed}
        for sha256 in {document.sha256 for document in doomed} - staying - awaited:
            contents.forget(store, sha256 or "")
        is_freed = contents.sweep(store, staying)
    note = "removed" if is_freed else "removed, but its bytes stay until the store is repaired"
    return [Outcome("ok", each.path, each.sha256, each.length, note) for each in doomed]
