"""The references that were valid in one version and are not in the next."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from docx2md.compare.units import Unit
from docx2md.reading.layers import Reading
from docx2md.reading.references import Reference, references


@dataclass(frozen=True)
class BrokenReference:
    """As it stands in the later version."""

    story: str
    block: str
    path: str | None
    text: str
    basis: str
    status: str
    """`dead` if what it led to is gone, and `stale` if that has another number."""
    target: str | None
    """The path of what it used to lead to."""


class _Side:
    def __init__(self, reading: Reading, units: Sequence[Unit]) -> None:
        self.units = {(u.story.id, each.id): u for u in units for each in u.paragraphs}
        self.references = references(reading, [*dict.fromkeys(u.story for u in units)])

    def holder(self, each: Reference) -> Unit | None:
        return self.units.get((each.story.id, each.block.id))

    def target(self, each: Reference) -> Unit | None:
        return self.units.get(("main", each.verdict.block or ""))


def broken(
    old: Reading, new: Reading, pairs: Sequence[tuple[Unit | None, Unit | None]]
) -> Iterator[BrokenReference]:
    """A typed number that now finds another clause is broken too, which one version cannot show."""
    became: Mapping[Unit | None, Unit] = {a: b for a, b in pairs if a and b}
    if not became:  # Only a reference that both versions have can break.
        return
    was, now = (_Side(r, [u for p in pairs if (u := p[n])]) for n, r in enumerate((old, new)))
    kept = set(became.values())
    earlier = defaultdict[object, deque[Reference]](deque)
    for each in was.references:
        earlier[became.get(was.holder(each)), each.text].append(each)
    for each in now.references:
        alike = earlier[now.holder(each) or (), each.text]
        if not alike or (before := alike.popleft()).verdict.status != "ok":
            continue
        meant, found = became.get(was.target(before)), now.target(each)
        # A clause that was written afresh under the same number is still the one meant.
        is_astray = found is not meant if meant else found is None or found in kept
        if each.is_broken or (each.basis == "typed" and was.target(before) and is_astray):
            place = each.story.id, each.block.id, new.path(each.story, each.block.id)
            target = new.path(meant.story, meant.block) if meant else None
            was_at = old.path(old.reader.main, before.verdict.block)
            if each.is_broken or target != was_at:
                yield BrokenReference(
                    *place, each.text, each.basis, "stale" if meant else "dead", target
                )
