"""What lies at the positions that a story's annotations name."""

from bisect import bisect_left

from docx2md.model.annotations import Range
from docx2md.model.blocks import Block, Story, paragraphs, walk

# Ranges may all overlap. Quoting each in full would then cost the square of the document's size.
_LONGEST_QUOTE = 10_000


class Positions:
    """A story's blocks by id, and its text with the offset of every run."""

    def __init__(self, story: Story) -> None:
        self._blocks = {int(block.id): block for block in walk(story.blocks)}
        self._positions: list[tuple[int, int]] = []
        self._offsets: list[int] = []
        texts, length = [], 0
        for paragraph in paragraphs(story.blocks):
            for index, text in enumerate([*(run.text for run in paragraph.runs), "\n"]):
                self._positions.append((int(paragraph.id), index))
                self._offsets.append(length)
                texts.append(text)
                length += len(text)
        self._offsets.append(length)
        self._text = "".join(texts)

    def block(self, number: int) -> Block | None:
        return self._blocks.get(number)

    def id(self, number: int) -> str | None:
        return str(number) if number in self._blocks else None

    def _extent(self, covered: Range) -> tuple[int, int]:
        edges = covered.start, covered.end or covered.start
        start, end = (self._offsets[bisect_left(self._positions, edge)] for edge in edges)
        return start, end

    def is_cut(self, covered: Range) -> bool:
        start, end = self._extent(covered)
        return end - start > _LONGEST_QUOTE

    def quote(self, covered: Range) -> str:
        start, end = self._extent(covered)
        text = self._text[start : min(end, start + _LONGEST_QUOTE)].strip("\n")
        return text + ("…" if self.is_cut(covered) else "")
