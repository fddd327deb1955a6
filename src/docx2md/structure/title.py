"""The line that a reader takes for a document's title.

The title among its properties is not asked. No page shows that, and it is often a template's.
"""

from collections.abc import Sequence
from itertools import islice, takewhile

from docx2md.structure import thresholds as t
from docx2md.structure.lines import body_of, font_of, width
from docx2md.structure.nodes import Node, ParagraphNode


def title_of(main: Sequence[Node]) -> ParagraphNode | None:
    worded = [n for n in main if isinstance(n, ParagraphNode) and n.text.strip()]
    cover = [*takewhile(lambda n: not (n.level or n.is_entry), islice(worded, t.TITLE_AREA))]
    first = next((n for n in worded[len(cover) :][:1] if n.level and n.anchor is None), None)
    if styled := next((n for n in (*cover, first) if n and not n.parent and _is_named(n)), None):
        return styled
    lines = [n for n in cover if not (n.parent or n.label) and width(n.text) < t.LONGEST_TITLE]
    largest = max(lines, key=_size, default=None)
    if largest and _size(largest) >= body_of([n.block for n in main]).look.half_points + t.LARGER:
        return largest
    return first if first and _is_over_the_contents(first, worded[len(cover) + 1 :]) else None


def _is_named(node: ParagraphNode) -> bool:
    """By its style, or by inference."""
    style = node.block.style
    is_styled = (style.name or "").lower() == "title" and not style.mapped
    return is_styled or bool(node.line and node.line.role.rule == "title")


def _size(node: ParagraphNode) -> int:
    return font_of(node.block).half_points


def _is_over_the_contents(heading: ParagraphNode, after: list[ParagraphNode]) -> bool:
    """The contents' own heading has its entries right under it."""
    under = takewhile(lambda node: not 0 < node.level <= heading.level, after[: t.TITLE_AREA])
    return any(node.is_entry for node in under) and not after[0].is_entry
