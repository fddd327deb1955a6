"""A document as what is compared: its paragraphs and table rows, story by story.

They come from the model and not from the structure, which depends on a block's neighbours. So a
paragraph that nobody touched is the same unit in both versions.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from docx2md.model.blocks import (
    Block,
    Equation,
    NoteMark,
    Paragraph,
    Picture,
    Run,
    Story,
    Unread,
    paragraphs,
)
from docx2md.opc.package import DECLINES
from docx2md.profile import is_shown
from docx2md.reading.layers import Reading
from docx2md.structure.labels import typed_label

FLOWS = ("header", "main", "footer", "footnote", "endnote", "comment")


@dataclass(slots=True, eq=False)
class Unit:
    story: Story
    block: str
    """For a row, its first paragraph. For what is in a text box, the paragraph that holds that."""
    paragraphs: list[Paragraph]
    text: str
    key: str
    """The text without a typed number, so that renumbering by hand does not part it from itself."""
    is_row: bool = False

    @property
    def numbers(self) -> list[str]:
        items = (each.numbering for each in self.paragraphs)
        return [f"{item.label} {item.path}" for item in items if item and not item.bullet]

    @property
    def label(self) -> str | None:
        item = self.paragraphs[0].numbering
        return (item and item.label) or None

    def looks_like(self, other: "Unit") -> bool:
        """Word splits runs where nothing changes, and the marks of a space cannot be seen."""
        if _runs(self) == _runs(other):
            return _styles(self) == _styles(other)
        return _marks(self) == _marks(other) and _styles(self) == _styles(other)


def _runs(unit: Unit) -> list[object]:
    return [(run.text, run.marks) for each in unit.paragraphs for run in each.runs]


def _marks(unit: Unit) -> list[object]:
    runs = (run for each in unit.paragraphs for run in each.runs if run.text.strip())
    groups = groupby(runs, lambda run: run.marks)
    found = [(marks, "".join("".join(run.text for run in own).split())) for marks, own in groups]
    return [found[0][0], *found[1:]] if found else []  # The first may hold a typed number.


def _styles(unit: Unit) -> list[object]:
    return [
        (each.style.heading, each.style.role, item and item.bullet and item.level + 1)
        for each in unit.paragraphs
        for item in [each.numbering if each.numbering and each.numbering.bullet else None]
    ]


def units(reading: Reading) -> dict[str, list[Unit]]:
    chosen, reader = reading.selection, _Reader(reading)
    found: dict[str, list[Unit]] = {flow: [] for flow in FLOWS}
    for story in (*chosen.headers, chosen.main, *chosen.footers, *chosen.notes.values()):
        found[story.kind] += reader.read(story, story.blocks, None)
    return found


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._hashes: dict[Picture, str] = {}

    def read(self, story: Story, blocks: Iterable[Block], anchor: str | None) -> Iterator[Unit]:
        for block in blocks:
            if isinstance(block, Paragraph):
                text = self._text(block)
                if text.strip() or (block.numbering and block.numbering.label):
                    label = typed_label(block, text)
                    key = (label and text[label.length :]) or text
                    yield Unit(story, anchor or block.id, [block], text, key)
                if block.attachments:
                    yield from self._attached(story, [block], anchor)
                continue
            for row in block.rows:
                if block.columns == 1:  # It only frames its text.
                    yield from self.read(story, (b for c in row.cells for b in c.blocks), anchor)
                    continue
                cells = [paragraphs(cell.blocks) for cell in row.cells]
                texts = ("\n".join(filter(str.strip, map(self._text, cell))) for cell in cells)
                text = "\t".join(each.replace("\t", " ") for each in texts)
                inner = [each for cell in cells for each in cell]
                if text.strip():
                    yield Unit(story, anchor or inner[0].id, inner, text, text, is_row=True)
                yield from self._attached(story, inner, anchor)

    def _attached(self, story: Story, hosts: list[Paragraph], anchor: str | None) -> Iterator[Unit]:
        for host in hosts:
            for attached in host.attachments:
                if is_shown(self._reading.profile, attached.kind):
                    yield from self.read(story, attached.blocks, anchor or host.id)

    def _text(self, paragraph: Paragraph) -> str:
        """With what is not text spelled out, so that a change in it is a change in the text."""
        if not any(run.item or run.link for run in paragraph.runs):
            return paragraph.text
        pieces: list[str] = []
        for link, runs in groupby(
            (r for r in paragraph.runs if r.text or r.item), lambda r: r.link
        ):
            pieces += map(self._shown, runs)
            # Word names its own bookmarks afresh whenever a contents list is updated.
            if link and not (link.internal and link.target.startswith("_")):
                pieces.append(f" <{'#' * link.internal}{link.target[:2000]}>")
        return "".join(pieces)

    def _shown(self, run: Run) -> str:
        match run.item:
            case Picture(alt=alt):
                return f"[{' '.join(filter(None, ['Picture', self._hash(run.item), alt]))}]"
            case NoteMark(kind=kind):
                return "[note]" * (kind != "comment" and self._reading.profile.notes)
            case Unread(name=name):
                return f"[Object: {name}]"
            case Equation():
                return f"${run.text}$"
        return run.text

    def _hash(self, picture: Picture) -> str:
        if picture not in self._hashes:
            self._hashes[picture] = picture.url or ("unreadable" if picture.part else "")
            if picture.part:
                with suppress(*DECLINES):
                    package, member = self._reading.resource(picture.part)
                    self._hashes[picture] = package.sha256(member)[:12]
        return self._hashes[picture]
