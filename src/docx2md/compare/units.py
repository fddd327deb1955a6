"""A document as what is compared: its paragraphs and table rows, story by story.

They come from the model and not from the structure, which depends on a block's neighbours. So a
paragraph that nobody touched is the same unit in both versions.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

from docx2md.model.blocks import (
    Block,
    Equation,
    Framing,
    NoteMark,
    Paragraph,
    Picture,
    Row,
    Run,
    Story,
    Unread,
    copied,
    paragraphs,
    with_attachments,
)
from docx2md.model.references import PartName
from docx2md.opc.package import DECLINES
from docx2md.profile import is_shown
from docx2md.reading.layers import Reading
from docx2md.structure.contents import title_of
from docx2md.structure.labels.syntax import typed_label
from docx2md.wml.objects import compound

FLOWS = ("header", "main", "footer", "footnote", "endnote", "comment")

_CHANGING = ("PAGE", "NUMPAGES", "SECTIONPAGES", "DATE", "TIME")


@dataclass(slots=True, eq=False)
class Unit:
    story: Story
    block: str
    """For a row, its first paragraph. For what is in a text box, the paragraph that holds that."""
    paragraphs: list[Paragraph]
    text: str
    key: str
    """The text without a typed number or a page number, which may change while it does not."""
    is_row: bool = False
    last_block: str | None = None
    """If it stands for several paragraphs."""
    pages: Set[tuple[int, str]] = frozenset()
    """For the first of a header or footer, each section and kind of page that shows it."""
    merges: tuple[tuple[bool, bool], ...] = ()
    """For each cell of a row, whether it reaches across, and whether it is merged into another."""

    @property
    def numbers(self) -> list[str]:
        items = (each.numbering for each in self.paragraphs)
        return [f"{item.label} {item.path}" for item in items if item and not item.bullet]

    @property
    def label(self) -> str | None:
        item = self.paragraphs[0].numbering
        return (item and item.label) or None

    @property
    def concealed(self) -> list[str]:
        if not (found := self.story.annotations.concealed) or self.block != self.paragraphs[0].id:
            return []
        first, last = (int(self.paragraphs[end].id) for end in (0, -1))
        start = bisect_left(found, first, key=lambda each: each.block)
        end = bisect_right(found, last, key=lambda each: each.block)
        return [each.text for each in found[start:end]]


def units(reading: Reading) -> dict[str, list[Unit]]:
    chosen, reader = reading.selection, _Reader(reading)
    found: dict[str, list[Unit]] = {flow: [] for flow in FLOWS}
    for story in (chosen.main, *chosen.notes.values()):
        found[story.kind] += reader.read(story, story.blocks, None)
    # Whether sections share a part does not show.
    distinct: dict[object, set[tuple[int, str]]] = {}
    uses = defaultdict[tuple[str, str], set[tuple[int, str]]](set)
    for number, section in enumerate(chosen.main.annotations.sections):
        for (kind, page), part in section.parts.items():
            uses[kind, part] |= {(number, page)} if page != "first" or section.title_page else set()
    for story in (*chosen.headers, *chosen.footers):
        own = copied(story)
        _name_changing_fields(own)
        read = list(reader.read(own, own.blocks, None))
        struck = (r.text for u in read for p in u.paragraphs for r in p.runs if "strike" in r.marks)
        if (key := (story.kind, "".join(struck), *(unit.text for unit in read))) not in distinct:
            found[story.kind] += read
            for unit in read[:1]:
                unit.pages = distinct.setdefault(key, set())
        distinct.setdefault(key, set()).update(uses[story.kind, str(story.part)])
    return found


def _name_changing_fields(top: Story) -> None:
    """A header stores the number of whichever page was last drawn, and the day that it was."""
    for story in with_attachments(top):
        by_id = {each.id: each for each in paragraphs(story.blocks)}
        for field in story.annotations.fields:
            if (
                field.name in _CHANGING
                and not field.is_locked
                and (host := by_id.get(str(field.block)))
            ):
                for index, run in enumerate(host.runs[field.runs.start : field.runs.stop]):
                    run.text = "" if index else f"[{field.name}]"


def _key(paragraph: Paragraph, text: str) -> str:
    text = title_of(paragraph, text)
    label = typed_label(paragraph, text)
    return (label and text[label.length :]) or text


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._hashes: dict[PartName, str] = {}
        self._has_deletions = reading.profile.tracked == "all"

    def read(self, story: Story, blocks: Iterable[Block], anchor: str | None) -> Iterator[Unit]:
        for block in blocks:
            if isinstance(block, Paragraph):
                text = self._text(block)
                if text.strip() or (block.numbering and block.numbering.label):
                    yield Unit(story, anchor or block.id, [block], text, _key(block, text))
                if block.attachments:
                    yield from self._attached(story, [block], anchor)
                continue
            for row in block.rows:
                if block.columns == 1:  # It only frames its text.
                    yield from self.read(story, (b for c in row.cells for b in c.blocks), anchor)
                    continue
                text = "\t".join(self._cells(row))
                inner = paragraphs(each for cell in row.cells for each in cell.blocks)
                if text.strip():
                    unit = Unit(
                        story, anchor or inner[0].id, inner, text, _key(inner[0], text), True
                    )
                    unit.merges = tuple((c.column_span > 1, bool(c.covered)) for c in row.cells)
                    yield unit
                yield from self._attached(story, inner, anchor)

    def _cells(self, row: Row) -> Iterator[str]:
        """One for each column of the grid, so that an amount cannot change its column unseen."""
        yield from [""] * row.cells[0].column
        for cell in row.cells:
            lines: list[str] = []
            for block in cell.blocks:
                if isinstance(block, Paragraph):
                    lines.append(self._text(block).replace("\t", " "))
                else:
                    lines += (" | ".join(self._cells(inner)) for inner in block.rows)
            yield "\n".join(filter(str.strip, lines))
            yield from [""] * (cell.column_span - 1)

    def _attached(self, story: Story, hosts: list[Paragraph], anchor: str | None) -> Iterator[Unit]:
        for host in hosts:
            for attached in host.attachments:
                if is_shown(self._reading.profile, attached.kind):
                    yield from self.read(story, attached.blocks, anchor or host.id)

    def _text(self, paragraph: Paragraph) -> str:
        """With what is not text spelled out, so that a change in it is a change in the text."""
        if not (self._has_deletions or any(run.item or run.link for run in paragraph.runs)):
            return paragraph.text
        pieces: list[str] = []
        for link, runs in groupby(
            (r for r in paragraph.runs if r.text or r.item), lambda r: r.link
        ):
            for is_deleted, own in groupby(runs, lambda run: "deleted" in run.marks):
                text = "".join(self._shown(run) for run in own)
                pieces.append(f"[deleted: {text}]" if is_deleted and text else text)
            # Word names its own bookmarks afresh at will, so `details` follows those instead.
            if link and not (link.internal and link.target.startswith("_")):
                pieces.append(f" <{'#' * link.internal}{link.target[:2000]}>")
        return "".join(pieces)

    def _shown(self, run: Run) -> str:
        match run.item:
            case Picture(part=part, url=url, alt=alt, framing=framing):
                said = "Picture", self._hash(part) if part else url, _framed(framing), alt
                return f"[{' '.join(filter(None, said))}]"
            case NoteMark(kind=kind):
                return "[note]" if kind != "comment" and self._reading.profile.notes else ""
            case Unread(name=name, part=part):
                return f"[Object: {name} {self._hash(part)}]" if part else f"[Object: {name}]"
            case Equation():
                return f"${run.text}$"
        return run.text

    def _hash(self, part: PartName) -> str:
        if part not in self._hashes:
            self._hashes[part] = "unreadable"
            with suppress(*DECLINES):
                package, member = self._reading.resource(part)
                self._hashes[part] = package.sha256(member)[:12]
                if next(package.pieces(member), b"").startswith(compound.SIGNATURE):
                    self._hashes[part] = compound.content_sha256(package.read(member))[:12]
        return self._hashes[part]


def _framed(framing: Framing | None) -> str:
    if framing is None:
        return ""
    edges = zip(framing.crop, ("left", "top", "right", "bottom"), strict=True)
    said = [f"{share:.0%} cropped at the {edge}" for share, edge in edges if round(share, 2)]
    said += [f"turned {90 * framing.quarter_turns}°"] if framing.quarter_turns else []
    said += ["flipped across"] if framing.flips_across else []
    said += ["flipped down"] if framing.flips_down else []
    return ", ".join(said)
