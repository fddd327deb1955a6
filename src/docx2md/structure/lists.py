"""Which list item a paragraph lies in. Word stores flat paragraphs; a reader sees them nest."""

from collections.abc import Sequence

from docx2md.model.blocks import Block, ListItem, Paragraph
from docx2md.structure.nodes import ParagraphNode

# Word has nine levels. Indents alone could nest without end, and each level lengthens every line.
_DEEPEST = 18


class OpenItems:
    """The items that are open at one point in a run of list paragraphs, outermost first."""

    def __init__(self, by_indent: bool) -> None:
        self._by_indent = by_indent
        self.items: list[tuple[ListItem, ParagraphNode]] = []

    def open(self, item: ListItem, node: ParagraphNode) -> ParagraphNode | None:
        """Add an item, and give its parent. A skipped level adds no depth."""
        items = self.items
        while items and (len(items) >= _DEEPEST or not self._is_inside(item, items[-1][0])):
            items.pop()
        items.append((item, node))
        return items[-2][1] if len(items) > 1 else None

    def resume(self, level: int) -> ParagraphNode | None:
        """Go back to the open item of Word's `level` or above, which a paragraph continues."""
        del self.items[sum(item.level <= level for item, _ in self.items) :]
        return self.items[-1][1] if self.items else None

    def _is_inside(self, item: ListItem, parent: ListItem) -> bool:
        if self._by_indent and item.list_id != parent.list_id and item.indent != parent.indent:
            return item.indent > parent.indent
        return item.level > parent.level


def interruptions(blocks: Sequence[Block]) -> dict[str, int]:
    """By id, the indented paragraphs in the middle of a sub-list, with the level they continue.

    Word stores them as no part of the list, but a reader sees them inside it. Left outside, they
    would end the list, and the items after them would have no parent to nest under.
    """
    found: dict[str, int] = {}
    last: ListItem | None = None
    between: list[Paragraph] = []
    for block in blocks:
        if not isinstance(block, Paragraph):
            last = None
        elif item := block.numbering:
            if block.style.heading or block.style.role:
                last = None
                continue
            if last and item.level and item.list_id == last.list_id:
                found |= {b.id: item.level - (b.layout.left < item.indent) for b in between}
            last, between = item, []
        elif last and block.text.strip():
            is_inside = block.layout.left > 0 and not (block.style.heading or block.style.role)
            last = last if is_inside else None
            between.append(block)
    return found
