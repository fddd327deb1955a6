"""Tables, frames and text boxes that only place text on the page."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from docx2md.model.blocks import Block, Frame, Paragraph, Story, Table
from docx2md.structure.thresholds import HALF_LINE, PROSE, TAB

_SAME_ROW = 8  # Points.
_LETTER_WIDTH = 4  # Points, at the least.


def unframed(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with each table that only frames text replaced by what it holds."""
    for block in blocks:
        if isinstance(block, Table) and _is_frame(block):
            yield from unframed([each for row in block.rows for each in row.cells[0].blocks])
        else:
            yield block


def _is_frame(table: Table) -> bool:
    """One cell is. One column is too, unless it has a header row or is a column of short values."""
    rows = table.rows
    if any(len(row.cells) > 1 for row in rows):
        return False
    cells = (row.cells[0] for row in rows)
    return len(rows) == 1 or (
        not rows[0].header and any(len(c.blocks) > 2 or len(c.text) > PROSE for c in cells)
    )


def top_down(blocks: list[Block]) -> list[Block]:
    """Frames that follow each other are read down the page, unless they stand in columns."""
    found: list[Block] = []
    for is_framed, group in groupby(blocks, lambda block: _frame(block) is not None):
        own = list(group)
        placed = [(frame, block) for block in own if is_framed and (frame := _frame(block))]
        right = min((f.left + (f.width or TAB) for f, _ in placed), default=0)
        if placed and all(frame.left < right for frame, _ in placed):
            own = [block for _, block in sorted(placed, key=lambda pair: pair[0].top)]
        found += own
    return found


def _frame(block: Block) -> Frame | None:
    return block.layout.frame if isinstance(block, Paragraph) else None


def by_rows(boxes: Sequence[Story]) -> Sequence[Story]:
    """Text boxes in the order in which the page is read."""
    placed = [(box.offset, box) for box in boxes if box.offset]
    if len(placed) < len(boxes) or len({offset.from_text for offset, _ in placed}) > 1:
        return boxes  # Without the page's layout, their places cannot be compared.
    keys, row_top = {}, None
    for offset, box in sorted(placed, key=lambda pair: pair[0].top):
        if row_top is None or offset.top > row_top + _SAME_ROW:
            row_top = offset.top
        keys[box] = row_top, offset.left
    return sorted(boxes, key=keys.__getitem__)


def stands_beside(anchor: Paragraph, label: Block) -> bool:
    """Whether the boxes of an empty line are drawn lower down, to the right of the next line."""
    if isinstance(label, Table) or anchor.text.strip() or label.attachments:
        return False
    text = label.text.strip()
    return 0 < len(text) <= HALF_LINE and all(
        (at := box.offset)
        and at.from_text
        and _SAME_ROW < at.top < 5 * _SAME_ROW
        and at.left > _LETTER_WIDTH * len(text) + label.layout.left / 20
        for box in anchor.attachments
    )
