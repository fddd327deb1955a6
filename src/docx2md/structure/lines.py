"""A block as it is measured, and the body text that it is weighed against."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from operator import gt
from typing import NamedTuple

from docx2md.lazy import pattern
from docx2md.model.blocks import Block, Font, Marks, Paragraph, Run, Table, paragraphs
from docx2md.structure import thresholds as t
from docx2md.structure.labels.syntax import Label
from docx2md.structure.roles import Role

OPENS_CODE, CLOSES_CODE = "\uec03", "\uec02"

_FIXED_WIDTH = pattern(
    r"courier|consol|menlo|monaco|\bmono(?:space\w*)?\b|\bcode\b|typewriter|fixedsys|letter gothic",
    re.IGNORECASE,
)
_WIDE = pattern("[\u2e80-\u9fff\uac00-\ud7af]")
_LETTER = pattern(r"[^\W\d_]")
_EMPHASES = frozenset({"bold", "italic", "underline"})


class Look(NamedTuple):
    """What all the words of a line share."""

    half_points: int = 20
    centred: bool = False
    bold: bool = False
    capitals: bool = False
    underline: bool = False
    italic: bool = False

    def is_set_off_from(self, body: "Look") -> bool:
        is_marked = any(map(gt, self[2:], body[2:]))
        return is_marked or self.half_points >= body.half_points + t.LARGER

    @property
    def marks(self) -> Marks:
        return frozenset(mark for mark in _EMPHASES if getattr(self, mark))


class Body(NamedTuple):
    """How most of a document's prose is set."""

    look: Look
    is_fixed_width: bool


@dataclass(slots=True, eq=False)
class Line:
    block: Block
    role: Role
    """The one field that changes, as each rule of inference has its turn."""
    text: str = ""
    """Without the spaces around it; empty for a table. Only inference needs this and the rest."""
    label: Label | None = None
    is_shown: bool = False
    """Whether it has anything to see: words, a label, a table or a picture."""
    is_fixed_width: bool = False
    """Whether all its words are, though the body's are not."""
    _look: Look | None = None

    @property
    def paragraph(self) -> Paragraph:
        """Its block, for a line that is known to be no table."""
        return self.block  # type: ignore[return-value]

    @property
    def words(self) -> str:
        """The text after any typed label."""
        label = self.label
        return self.text if not label or label.item else self.text[len(label.text) :].lstrip()

    @property
    def look(self) -> Look:
        if self._look is None:
            skip = self.label.length if self.label and self.words else 0
            self._look = look_of(self.paragraph, self.words or self.text, skip)
        return self._look

    @property
    def kind(self) -> tuple[Look, str]:
        """What headings of one rank share."""
        return self.look, self.label.shape if self.label else ""

    @property
    def level(self) -> int:
        """That of a heading which has one. Until the last rule, only declared ones do."""
        return self.role.level if self.role.kind == "heading" else 0

    @property
    def is_candidate(self) -> bool:
        return self.role.kind == "heading" and not self.role.level


def is_title(line: Line) -> bool:
    return 0 < len(line.text) < t.PARAGRAPH and (line.paragraph.style.name or "").lower() == "title"


def width(text: str) -> int:
    """Its length, where a Chinese, Japanese or Korean character counts for the word that it is."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE.findall(text))


@lru_cache(maxsize=256)
def is_fixed_width(font: str | None) -> bool:
    return bool(font and _FIXED_WIDTH.search(font) and "39" not in font)  # Code 39 is a barcode.


def look_of(paragraph: Paragraph, text: str, skip: int = 0) -> Look:
    """That of the runs with letters, after the first `skip` characters."""
    marks, capitals, size, longest = _EMPHASES, True, 20, 0
    for run in paragraph.runs:
        skip -= len(run.text)
        if skip < 0 and run.font and _LETTER.search(run.text):
            marks, capitals = marks & run.marks, capitals and run.font.capitals
            marks = marks - {"underline"} if run.link else marks
            if len(run.text) > longest:
                size, longest = run.font.half_points, len(run.text)
    if not longest:
        return Look()
    # Only a script that has small letters can be in capitals.
    capitals = capitals or (text.isupper() and 2 * sum(map(str.isupper, text)) > width(text))
    centred = paragraph.layout.alignment == "center"
    return Look(size, centred, "bold" in marks, capitals, "underline" in marks, "italic" in marks)


def font_of(paragraph: Paragraph) -> Font:
    longest = max(paragraph.runs, key=lambda run: len(run.text), default=None)
    return (longest and longest.font) or Font()


def body_of(blocks: Sequence[Block]) -> Body:
    """From a sample of its sentences, so that neither code nor a table of figures sways it."""
    loose = [block for block in blocks if not isinstance(block, Table)]
    sample = _sample(loose)
    if sum(len(text) for _, text in sample) < t.PARAGRAPH:
        sample = _sample(paragraphs(blocks))
    sentences = [pair for pair in sample if pair[1][-1] in ".。?:"]
    sizes, marks, fixed, total = Counter[int](), [0] * 5, 0, 0
    for paragraph, text in sentences or sample:
        look, weight = look_of(paragraph, text), min(width(text), t.HEAVIEST)
        sizes[look.half_points] += weight
        marks = [count + weight * on for count, on in zip(marks, look[1:], strict=True)]
        total += weight
        worded = (run.font or Font() for run in paragraph.runs if run.text.strip())
        fixed += weight * all(is_fixed_width(font.name) for font in worded)
    if not total:
        return Body(Look(), False)
    usual = Look(sizes.most_common(1)[0][0], *(count > t.MOST * total for count in marks))
    return Body(usual, 2 * fixed > total)


def _sample(found: Sequence[Paragraph]) -> list[tuple[Paragraph, str]]:
    some = islice(found, 0, None, len(found) // t.SAMPLE + 1)
    return [(each, text) for each in some if (text := each.text.strip())]


def with_spans(runs: list[Run]) -> list[Run]:
    """Within a line of prose, runs in a fixed-width font are marked as code."""
    for run in runs:
        if run.font and is_fixed_width(run.font.name) and any(map(str.isalnum, run.text)):
            return [replace(r, marks=r.marks | {"code"}) if _is_fixed(r) else r for r in runs]
    return runs


def _is_fixed(run: Run) -> bool:
    return run.font is not None and is_fixed_width(run.font.name)


def at_first_break(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """The runs before and after the first line break that follows some words."""
    start = next((n for n, run in enumerate(runs) if run.text.strip()), 0)
    for index, run in enumerate(runs[start:], start):
        if "\n" in run.text and not run.item:
            first, _, rest = run.text.partition("\n")
            return [*runs[:index], replace(run, text=first)], [
                replace(run, text=rest),
                *runs[index + 1 :],
            ]
    return runs, []
