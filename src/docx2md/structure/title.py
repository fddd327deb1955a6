"""The line that a reader takes for a document's title.

The title among its properties is not asked. No page shows that, and it is often a template's.
"""

from collections.abc import Sequence
from itertools import islice, takewhile

from docx2md.structure import thresholds as t
from docx2md.structure.inference import wording
from docx2md.structure.lines import body_of, font_of, width
from docx2md.structure.nodes import Node, ParagraphNode, TableNode


def title_of(main: Sequence[Node]) -> ParagraphNode | None:
    shown = [n for n in main if isinstance(n, TableNode) or n.text.strip()]
    worded = [n for n in shown if isinstance(n, ParagraphNode)]
    cover = [*takewhile(_may_be_on_a_cover, islice(worded, t.TITLE_AREA))]
    first = next((n for n in worded[len(cover) :][:1] if n.level and n.anchor is None), None)
    if styled := next((n for n in (*cover, first) if n and not n.parent and _is_named(n)), None):
        return styled
    above_tables = cover[: len([*takewhile(lambda n: isinstance(n, ParagraphNode), shown)])]
    largest = max((n for n in above_tables if not (n.parent or n.label)), key=_size, default=None)
    if largest and _size(largest) >= body_of([n.block for n in main]).look.half_points + t.LARGER:
        return largest
    if first is None or _is_over_the_contents(first, worded[len(cover) + 1 :]):
        return first
    rivals = (n for n in worded if 0 < n.level <= first.level and n is not first and not n.anchor)
    return first if first is shown[0] and not any(rivals) else None


def _may_be_on_a_cover(node: ParagraphNode) -> bool:
    longest = t.SENTENCE if wording.ends_sentence(node.text.strip()) else t.LONGEST_TITLE
    return not (node.level or node.is_entry) and width(node.text) < longest


def _is_named(node: ParagraphNode) -> bool:
    """By its style, or by inference."""
    style = node.block.style
    is_styled = (style.name or "").lower() == "title" and not style.mapped
    return is_styled or bool(node.line and node.line.role.rule == "title" and not node.label)


def _size(node: ParagraphNode) -> int:
    return font_of(node.block).half_points


def _is_over_the_contents(heading: ParagraphNode, after: list[ParagraphNode]) -> bool:
    """The contents' own heading has its entries right under it."""
    under = takewhile(lambda node: not 0 < node.level <= heading.level, after[: t.TITLE_AREA])
    return any(node.is_entry for node in under) and not after[0].is_entry
