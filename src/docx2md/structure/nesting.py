"""Which list item or quotation each line lies in. Word stores them flat; a reader sees them nest.

There are two policies. Each gives a node its parent as it comes, and is told when a list has ended.
"""

from collections.abc import Sequence

from docx2md.model.blocks import Block, ListItem, Paragraph, Table
from docx2md.structure.labels.series import depth_of
from docx2md.structure.labels.syntax import Label
from docx2md.structure.lines import Line
from docx2md.structure.nodes import Node, ParagraphNode, Parent, Quotation, has_words
from docx2md.structure.thresholds import DEEPEST, NEAR


class ByLevel:
    """By the levels of Word's lists."""

    def __init__(self, blocks: Sequence[Block], outer: Parent, by_indent: bool) -> None:
        self._outer, self._by_indent = outer, by_indent
        self._continuing = _interruptions(blocks) if by_indent and len(blocks) > 2 else {}
        self._items: list[tuple[ListItem, ParagraphNode]] = []
        self._quotation: Quotation | None = None
        self._blanks: list[Node] = []  # They end no list, and lie wherever the next item does.

    @property
    def is_open(self) -> bool:
        """Whether a list or quotation is."""
        return bool(self._items or self._quotation)

    def place(self, line: Line, node: Node) -> None:
        items = self._items
        kind = _quoted(line) if line.role.kind == "quotation" else None
        if kind != (self._quotation and self._quotation.admonition):
            self._quotation = None if kind is None else Quotation(self._outer, kind)
            items.clear()
        node.parent = self._quotation or self._outer
        item = node.item if isinstance(node, ParagraphNode) else None
        if item and isinstance(node, ParagraphNode) and node.kind == "listItem":
            self._open(item, node)
        elif items and not has_words(node.block):
            self._blanks.append(node)
        elif items:
            self._blanks.clear()
            level = item.level if item else self._continuing.get(node.block.id, -1)
            level = -1 if getattr(node, "level", 0) else level
            del items[sum(each.level <= level for each, _ in items) :]
            node.parent = items[-1][1] if items else node.parent

    def end(self, _: Node) -> None:
        self._items.clear()

    def _open(self, item: ListItem, node: ParagraphNode) -> None:
        """A skipped level adds no depth."""
        items = self._items
        while items and (len(items) >= DEEPEST or not self._is_inside(item, items[-1][0])):
            items.pop()
        for each in (*self._blanks, node) if items else ():
            each.parent = items[-1][1]
        items.append((item, node))
        self._blanks.clear()

    def _is_inside(self, item: ListItem, parent: ListItem) -> bool:
        if self._by_indent and item.list_id != parent.list_id and item.indent != parent.indent:
            return item.indent > parent.indent
        return item.level > parent.level


class _Open:
    """The items that are open in a flow, or in a quotation, outermost first."""

    def __init__(self, outer: Parent) -> None:
        self.outer, self.labels, self.nodes = outer, list[Label](), list[ParagraphNode]()

    def keep(self, depth: int) -> Parent:
        del self.labels[depth:], self.nodes[depth:]
        return self.nodes[-1] if self.nodes else self.outer

    def depth(self, line: Line, next_label: Label | None) -> int:
        """How many of them a line that is no item lies in."""
        if not (self.labels and line.is_shown):
            return len(self.labels)
        if not line.text:  # A table or picture does, if the list goes on after it.
            depth = depth_of(next_label, self.labels) if next_label else 0
            return depth + bool(next_label and next_label.before in self.labels[depth:][:1])
        left = 0 if line.level or line.role.is_entry else line.paragraph.layout.left
        inside = (n for n, label in enumerate(self.labels, 1) if 0 < label.indent <= left + NEAR)
        return max(inside, default=0) if left > 0 else 0


class ByLook:
    """By labels, typed or not, and by indents."""

    def __init__(self, lines: Sequence[Line], outer: Parent) -> None:
        self._own = self._open = _Open(outer)
        self._depth, self._was_code = 0, False
        self._quoted: str | None = None
        self._next: dict[Line, Label | None] = {}
        """For a table or picture, the label of the next line of text, unless that is a heading."""
        label = None
        for line in reversed(lines):
            if line.text:
                label = None if line.level else line.label
            else:
                self._next[line] = label

    def place(self, line: Line, node: Node) -> None:
        own, kind = self._own, line.role.kind
        if line.is_shown and kind != "continuation" and (quoted := _quoted(line)) != self._quoted:
            self._open, self._quoted = own, quoted
            if quoted is not None:
                self._open = _Open(Quotation(own.keep(own.depth(line, None)), quoted))
        opened, label = self._open, _label_of_item(line, node)
        is_code = kind == "code" and bool(line.role.rule)
        if label:
            self._depth = depth_of(label, opened.labels)
        elif kind == "continuation" or (is_code and self._was_code):
            self._depth = len(opened.labels)
        else:
            self._depth = opened.depth(line, self._next.get(line))
        node.parent, self._was_code = opened.keep(self._depth), is_code
        if label and isinstance(node, ParagraphNode):
            opened.labels.append(label)
            opened.nodes.append(node)

    def end(self, _: Node) -> None:
        self._open.keep(self._depth)


def _quoted(line: Line) -> str | None:
    """None unless it is in a quotation; and then the kind of admonition, if that is one."""
    if line.role.kind != "quotation":
        return None
    mapped = line.paragraph.style.mapped
    return mapped.detail or "note" if mapped and mapped.kind == "admonition" else ""


def _label_of_item(line: Line, node: Node) -> Label | None:
    if not (isinstance(node, ParagraphNode) and node.kind == "listItem" and (item := node.item)):
        return None
    if item.list_id == "contents":
        return Label(item.label, ((item.label, ()),), 0, item, is_bullet=True)
    return line.label


def _interruptions(blocks: Sequence[Block]) -> dict[str, int]:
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
