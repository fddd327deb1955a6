"""What each row of `hiding` finds, and the file's faults. Nothing is fetched or run."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from docx2md.errors import IntegrityMismatch, Usage
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting, place
from docx2md.hiding.table import ROWS, Row
from docx2md.opc.package import DECLINES
from docx2md.reading import stories
from docx2md.reading.references import references

_MOST_PLACES = 100
_OF_A_PART = ("faulty_part", "missing_part", "ambiguous_part")


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    count: int
    """Characters of hidden or concealed text, bytes outside members, or else occurrences."""
    where: list[str]
    """The first hundred places, some with what was found there."""
    ordinary: int = 0
    """How many of the last places are no cause for concern, as a link to the web is not."""


def _bad_checksums(subject: Subject) -> Iterator[Sighting]:
    if inventory := subject.inventory:
        for ordinal, fault in inventory.damage.items():
            if fault is IntegrityMismatch:
                yield Sighting(inventory.package.members[ordinal].name)


def _broken_references(subject: Subject) -> Iterator[Sighting]:
    reading = subject.reading.afresh()
    with suppress(*DECLINES):  # The fault has a finding of its own.
        found = (
            references(reading, stories.select(reading.reader, "shown")) if subject.reader else []
        )
        for each in (each for each in found if each.is_broken):
            status, target, _ = each.verdict
            now = f"; it leads to {target}" if target and status == "stale" else ""
            yield Sighting(
                place(reading, each.story, each.block.id), f"“{each.text}” is {status}{now}"
            )


def _diagnosed(is_faulty: bool, subject: Subject) -> Iterator[Sighting]:
    found = subject.reading.diagnostics()
    if is_faulty:  # The other rows have read further parts by now.
        found.update([each for each in subject.whole.diagnostics() if each not in found])
    chosen = (each for each in found if (each.reason in _OF_A_PART) == is_faulty)
    return (Sighting(str(each), amount=found[each]) for each in chosen)


# fmt: off
_FAULTS = {
    "crc_faults": Row("serious", _bad_checksums,
        "Corrupt parts", "Their bytes do not match their checksums."),
    "faulty_parts": Row("notable", partial(_diagnosed, True),
        "Damaged or missing parts", "These were not examined."),
    "broken_references": Row("routine", _broken_references,
        "Broken cross-references", "They show a wrong number, or lead nowhere.", fails=False),
    "not_read": Row("routine", partial(_diagnosed, False),
        "Content that docx2md does not read", "It stays in the file.", fails=False),
}
# fmt: on
_RANKS = "serious", "notable", "routine"
KINDS = dict(sorted((ROWS | _FAULTS).items(), key=lambda pair: _RANKS.index(pair[1].rank)))


def kinds_of(given: Iterable[str]) -> frozenset[str]:
    """Those that a user asks to keep."""
    kinds = frozenset(
        given.split(",") if isinstance(given, str) else (k for e in given for k in e.split(","))
    )
    kinds = frozenset("_".join(each.split()) for each in kinds)  # As a report spells them.
    for kind in sorted(kinds - KINDS.keys()):
        raise Usage(f"no finding {kind!r} to keep; choose from {', '.join(KINDS)}")
    return kinds


def findings(subject: Subject) -> list[Finding]:
    found = []
    for kind, row in KINDS.items():
        if seen := [each for each in row.find(subject) if each.amount]:
            seen.sort(key=lambda each: each.is_ordinary)
            places = [*{str(each): each.is_ordinary for each in seen}.items()][:_MOST_PLACES]
            ordinary = sum(is_ordinary for _, is_ordinary in places)
            count = sum(each.amount for each in seen)
            found.append(Finding(kind, count, [place for place, _ in places], ordinary))
    return found
