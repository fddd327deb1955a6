"""How deep a list item lies. Word stores flat paragraphs; a reader sees them nest."""

from docx2md.model.blocks import ListItem

# Word has nine levels. Indents alone could nest without end, and each level lengthens every line.
_DEEPEST = 18


class Nesting:
    """The items that are open at one point in a run of list paragraphs."""

    def __init__(self, *, by_indent: bool = True) -> None:
        self._by_indent = by_indent
        self.open: list[ListItem] = []

    def place(self, item: ListItem) -> int:
        """The depth of `item` from 0. A skipped level adds none: only real parents count."""
        while self.open and (len(self.open) >= _DEEPEST or not self._inside(item, self.open[-1])):
            self.open.pop()
        self.open.append(item)
        return len(self.open) - 1

    def _inside(self, item: ListItem, parent: ListItem) -> bool:
        if self._by_indent and item.list_id != parent.list_id and item.indent != parent.indent:
            return item.indent > parent.indent
        return item.level > parent.level
