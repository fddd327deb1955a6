"""The lines of a story, a cell or a text box, as the rules of inference see them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from docx2md.lazy import lazy
from docx2md.model.blocks import Block, Paragraph, Run, Table
from docx2md.structure import declared
from docx2md.structure.labels import series, syntax
from docx2md.structure.labels.syntax import Label
from docx2md.structure.lines import Body, Line, Look, is_fixed_width
from docx2md.structure.roles import Role

Decisions: TypeAlias = Iterable[tuple[Line, Role]]
"""What a rule gives. None takes effect until it has given them all."""


class Flow:
    def __init__(self, blocks: Sequence[Block], body: Body) -> None:
        self.body, self.lines = body, [Line(block, declared.role_of(block)) for block in blocks]
        labels = [self._measure(line, blocks, index) for index, line in enumerate(self.lines)]
        for line, label in zip(self.lines, series.linked(labels), strict=True):
            line.label = label
            line.is_shown = bool(line.text or label) or _has_figure(line.block)
        self.shown = [line for line in self.lines if line.is_shown]
        self.worded = [line for line in self.shown if line.text]
        self.targets: dict[Line, int] = {}
        """The lines that a table of contents lists, each with the level that it gives, or 0."""
        self.possible: dict[Line, int] | None = None
        self.cover: list[Line] = []
        """The lines before the first prose."""
        self.looks = Counter[Look]()
        """How many headings after the cover have each look."""

    def _measure(self, line: Line, blocks: Sequence[Block], index: int) -> Label | None:
        if isinstance(block := line.block, Table):
            return None
        line.text = (text := block.text).strip()
        is_prose = line.role.kind in ("prose", "quotation") and not block.style.mapped
        if is_prose and not block.numbering and len(blocks) > 1:
            line.is_fixed_width = not self.body.is_fixed_width and _is_all_fixed(block.runs)
        if (line.is_fixed_width or line.role.kind == "code") and not block.numbering:
            return None
        label = syntax.label_of(block, text)
        return None if label and label.is_named and _is_caption(blocks, index) else label

    @lazy
    def declared(self) -> set[Line]:
        """The headings whose styles are trusted."""
        return {line for line in self.worded if line.level}

    @property
    def candidates(self) -> Iterator[Line]:
        headings = (line for line in self.worded if line.role.kind == "heading")
        return (line for line in headings if not line.role.level)


def _is_all_fixed(runs: Sequence[Run]) -> bool:
    has_words = False
    for run in runs:
        if run.font and run.text.strip():
            if not is_fixed_width(run.font.name):
                return False
            has_words = True
    return has_words


def _has_figure(block: Block) -> bool:
    return isinstance(block, Table) or bool(block.attachments or any(r.item for r in block.runs))


def _is_caption(blocks: Sequence[Block], index: int) -> bool:
    """`Table 1` and `Figure 2` are in series too, but number no clause."""
    block = blocks[index]
    if not isinstance(block, Paragraph) or block.numbering or block.style.heading:
        return False
    beside = blocks[max(index - 1, 0) : index + 2]
    return "caption" in (block.style.name or "").lower() or any(
        isinstance(other, Table) or (other.traces and not other.text.strip()) for other in beside
    )
