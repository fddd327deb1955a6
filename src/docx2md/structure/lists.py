"""Which list item a paragraph lies in. Word stores flat paragraphs; a reader sees them nest."""

from collections.abc import Sequence

from docx2md.model.blocks import Block, ListItem, Paragraph, Table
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
    """By id, the blocks in the middle of a sub-list, with the level that each continues.

    Word stores a table, picture, equation or indented paragraph as no part of the list, but a
    reader sees it inside. Left outside, it would end the list, and the items after it would have
    no parent to nest under.
    """
    found: dict[str, int] = {}
    last: ListItem | None = None
    between: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            between.append(block)
        elif item := block.numbering:
            if block.style.heading or block.style.role:
                last = None
                continue
            if last and item.level and item.list_id == last.list_id:
                found |= {each.id: item.level - _is_outdented(each, item) for each in between}
            last, between = item, []
        elif last:
            is_inside = block.layout.left > 0 and not (block.style.heading or block.style.role)
            last = last if is_inside or not _has_prose(block) else None
            between.append(block)
    return found


def _has_prose(paragraph: Paragraph) -> bool:
    return any(run.text.strip() for run in paragraph.runs if not run.item)


def _is_outdented(block: Block, item: ListItem) -> bool:
    return isinstance(block, Paragraph) and _has_prose(block) and block.layout.left < item.indent
