"""Before a copy gets its name: it passes the audit, and shows the words that its source shows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from docx2md.audit.findings import KINDS
from docx2md.errors import Unsafe
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting
from docx2md.model.blocks import Picture, paragraphs
from docx2md.opc.package import DECLINES, Package
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import Reading
from docx2md.wml.reader import Reader

_MASKS = re.compile(r"(?:\[REDACTED\])+")


def sightings(subject: Subject, kind: str) -> list[Sighting]:
    return [each for each in KINDS[kind].find(subject) if each.amount and not each.is_ordinary]


def prove(source: Reading, copy: Reading, keep: frozenset[str]) -> Subject:
    """Raises `Unsafe`, and otherwise gives the copy as the audit has searched it."""
    try:
        inventory = Inventory(copy)
        if inventory.declined:
            raise inventory.declined
        subject = Subject(copy, inventory)
        left = [
            k for k, row in KINDS.items() if row.fails and k not in keep and sightings(subject, k)
        ]
        if subject.sweep is None:
            raise Unsafe("no copy was written, since not all of it could be examined")
        is_same = _shown(source) == _shown(copy)
    except DECLINES as fault:
        raise Unsafe(
            f"no copy was written, since it could not be read again: {type(fault).__name__}"
        ) from fault
    if left:
        flags = " ".join(f"--keep {kind}" for kind in left)
        said = "no copy was written, since not all could be removed"
        raise Unsafe(f"{said}; `docx2md audit` shows what it is, and {flags} accepts it")
    if not is_same:
        raise Unsafe("no copy was written, since it would not show what this file shows")
    return subject


class _PageReader(Reader):
    """It takes an embedded object for the picture that the page has."""

    def __init__(self, package: Package, profile: Profile) -> None:
        super().__init__(package, profile, locate=False)
        self.rules = self.rules._replace(objects=False)

    def _like_this(self, package: Package) -> Reader:
        return _PageReader(package, self.profile)


def _shown(reading: Reading) -> str:
    """Without spaces, and with a mark for each picture."""
    package = Package(reading.package.contents, reading.log.apart(), False, None)
    reader = _PageReader(package, replace(reading.profile, headers=True, concealed=False))
    return _MASKS.sub("[REDACTED]", "".join("".join(_pieces(reader)).split()))


def _pieces(reader: Reader) -> Iterator[str]:
    for story in stories.selection(reader).stories:
        for paragraph in paragraphs(story.blocks):
            yield paragraph.numbering.label if paragraph.numbering else ""
            for run in paragraph.runs:
                yield "\ufffc" if isinstance(run.item, Picture) and run.item.part else run.text
