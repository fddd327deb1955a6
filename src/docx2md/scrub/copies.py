"""From a document to its proven copy and the receipt for that."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace

from docx2md.audit.findings import KINDS, kinds_of
from docx2md.errors import Unsafe, Usage
from docx2md.hiding.steps import swept
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting, Sweep
from docx2md.opc import writer
from docx2md.profile import Profile
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import File, Reading
from docx2md.scrub.proof import prove, sightings
from docx2md.scrub.receipts import Receipt, Tally
from docx2md.storage import files, owned, urls
from docx2md.storage.sources import open_source

_MOST_PLACES, _MOST_NAMED = 100, 5
_NOT_REMOVED = ("broken_references", "not_read")


def checked(tracked: str, keep: Iterable[str]) -> frozenset[str]:
    if tracked not in ("final", "original"):
        raise Usage(f"--tracked is final or original, not {tracked!r}; or --keep tracked_changes")
    return kinds_of(keep)


def check_target(target: str, source: str | None, keep: frozenset[str]) -> None:
    files.refuse_to_replace(target, [source] if source else [])
    if target.lower().endswith((".docm", ".dotx", ".dotm", ".doc")) and "macros" not in keep:
        raise Usage("the copy is a .docx file, which Word would not open under this name", target)


def make(given: Reading, tracked: str, kinds: Iterable[str]) -> tuple[bytes, Receipt]:
    """The receipt's `copy` has no path yet."""
    keep = checked(tracked, kinds)
    reading = given.afresh(Profile(tracked="all" if "tracked_changes" in keep else tracked))
    inventory = Inventory(reading)
    if inventory.declined:
        raise inventory.declined
    sweep = swept(reading, keep, makes_copy=True)
    _refer(sweep)
    data = writer.packed(sweep.top)
    with open_source(data) as packed:
        copy = Reading(File(packed, reading.log.limits, False, None, {}), reading.profile)
        after, before = prove(reading, copy, keep), Subject(reading, inventory)
        kept = [
            t
            for kind in KINDS
            if kind in keep and (t := _tally(sweep, kind, sightings(after, kind)))
        ]
        before.sweep = sweep
        others = (k for k in KINDS if k not in _NOT_REMOVED and k not in (t.kind for t in kept))
        removed = [t for kind in others if (t := _tally(sweep, kind, sightings(before, kind)))]
    about = {"path": None, "sha256": hashlib.sha256(data).hexdigest(), "length": len(data)}
    return data, Receipt(reading.source.to_dict(), about, removed, kept)


def _refer(sweep: Sweep) -> None:
    if asked := {kind: found for kind, found in sweep.undecided.items() if kind not in sweep.keep}:
        every = (each for own in asked.values() for each in own)
        places = [f"{each.place.rpartition('; ')[2]} in {_place(sweep, each)}" for each in every]
        places = [*dict.fromkeys(places)]
        more = f"; and {len(places) - _MOST_NAMED} more" if places[_MOST_NAMED:] else ""
        flags = " ".join(f"--keep {kind}" for kind in asked)
        named = "; ".join(places[:_MOST_NAMED]) + more
        said = f"no copy was written, since a person has to look at {named}"
        advice = f"Change that in Word, or pass {flags} to leave it in the copy"
        raise Unsafe(f"{said}. `docx2md audit` shows the words there. {advice}")


def _tally(sweep: Sweep, kind: str, found: list[Sighting]) -> Tally | None:
    places = [*dict.fromkeys(_place(sweep, each) for each in found)][:_MOST_PLACES]
    return Tally(kind, sum(each.amount for each in found), places) if found else None


def _place(sweep: Sweep, found: Sighting) -> str:
    """A part's or a property's own name may be the secret, and so may a clause's label."""
    place = re.split(r" \(|[,;]", found.place)[0]
    if not place or sweep.words.lacks(re.sub(r"(?<=block )\d+|(?<=:)\d+", "", place)):
        return "the package"
    path = re.search(r" \((.*)\)", found.place)
    return f"{place} ({path[1]})" if path and not sweep.words.lacks(path[1]) else place


def write(
    data: bytes, receipt: Receipt, target: str, mode: int | None, *, overwrite: bool
) -> Receipt:
    """An earlier copy is replaced, unless it has been saved by another program since."""
    if target.lower().endswith(".docx") and any(each.kind == "macros" for each in receipt.kept):
        raise Usage("Word opens a copy with macros only if its name ends in .docm", target)
    present = None if overwrite else owned.content(target)
    if present and not writer.is_ours(present):
        raise owned.refusal(target, was_ours=False)
    if present != data:
        with files.whole_file(target, mode=files.no_more_open(mode)) as file:
            file.write(data)
    return replace(receipt, copy=receipt.copy | {"path": urls.without_secrets(target)})
