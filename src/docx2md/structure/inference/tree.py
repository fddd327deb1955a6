"""From lines to nodes: typed items join Word's own, and indents say what lies in each."""

from collections.abc import Sequence
from dataclasses import replace

from docx2md.model.blocks import Block, Cell, ListItem, Paragraph, Story
from docx2md.profile import Profile
from docx2md.structure.builder import Builder
from docx2md.structure.contents import entry_level
from docx2md.structure.inference import signals
from docx2md.structure.inference.lines import Body, Line, is_fixed_width
from docx2md.structure.labels import NEAR, TYPED, Label, depth_of
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, Parent, Quotation


def build(story: Story, profile: Profile, body: Body) -> list[Node]:
    builder = _Inferring(profile, body)
    builder.arrange(signals.read(story.blocks, body, story.kind == "main"), None, None)
    return builder.nodes


class _Lists:
    """The items that are open in a flow, or in a quotation, outermost first."""

    def __init__(self, outer: Parent) -> None:
        self.outer = outer
        self.labels: list[Label] = []
        self._nodes: list[ParagraphNode] = []

    def keep(self, depth: int) -> Parent:
        del self.labels[depth:], self._nodes[depth:]
        return self._nodes[-1] if self._nodes else self.outer

    def open(self, label: Label, node: ParagraphNode) -> None:
        self.labels.append(label)
        self._nodes.append(node)

    def depth(self, line: Line, next_label: Label | None) -> int:
        """How many of them a line that is no item lies in."""
        if not (self.labels and line.is_shown):
            return len(self.labels)
        if not line.text:  # A table or picture does, if the list goes on after it.
            depth = depth_of(next_label, self.labels) if next_label else 0
            return depth + bool(next_label and next_label.before in self.labels[depth:][:1])
        if line.paragraph.style.heading or line.is_entry:
            return 0
        left = line.paragraph.layout.left
        inside = (n for n, label in enumerate(self.labels, 1) if 0 < label.indent <= left + NEAR)
        return max(inside, default=0) if left > 0 else 0


class _Inferring(Builder):
    def __init__(self, profile: Profile, body: Body) -> None:
        super().__init__(profile)
        self._body = body

    def add(self, blocks: Sequence[Block], outer: Parent, anchor: Paragraph | None) -> None:
        self.arrange(signals.read(blocks, self._body, False), outer, anchor)

    def arrange(self, lines: list[Line], outer: Parent, anchor: Paragraph | None) -> None:
        own = lists = _Lists(outer)
        for line, next_label in zip(lines, _next_labels(lines), strict=True):
            block = line.block
            if line.is_shown and _is_quoted(block) != (lists is not own):
                lists = _Lists(Quotation(own.keep(own.depth(line, None)))) if lists is own else own
            label, typed = _as_item(line)
            depth = depth_of(label, lists.labels) if label else lists.depth(line, next_label)
            node = self._node(line.block, lists.keep(depth), anchor)
            self.nodes.append(node)
            if isinstance(node, ParagraphNode):
                node.typed, node.is_entry = typed, line.is_entry
                if label and node.kind == "listItem":
                    lists.open(label, node)
                if node.block.attachments and self._attach(node, anchor or node.block):
                    lists.keep(depth)

    def _cell(self, cell: Cell) -> CellNode:
        only = cell.blocks[0] if len(cell.blocks) == 1 else None
        fonts = (run.font for run in only.runs) if isinstance(only, Paragraph) else ()
        if only and any(font and is_fixed_width(font.name) for font in fonts):
            cell = replace(cell, blocks=[signals.read([only], self._body, False)[0].block])
        return super()._cell(cell)


def _next_labels(lines: Sequence[Line]) -> list[Label | None]:
    """For each line, the label of the next one that has text, unless that is a heading."""
    found: list[Label | None] = []
    label = None
    for line in reversed(lines):
        found.append(label)
        if line.text:
            label = None if line.paragraph.style.heading else line.label
    return found[::-1]


def _is_quoted(block: Block) -> bool:
    return isinstance(block, Paragraph) and block.style.role == "quote" and not block.style.heading


def _as_item(line: Line) -> tuple[Label | None, int]:
    """Its label if it is an item, and how many counted characters a typed one took."""
    label, block = line.label, line.block
    if not isinstance(block, Paragraph) or block.style.heading:
        return None, 0
    if label and label.item:
        return label, 0
    if line.is_entry and line.text and (level := entry_level(block)) is not None:
        item = ListItem("•", True, "contents", level)
        line.block = replace(block, numbering=item)
        return Label(item.label, ((item.label, ()),), 0, item, is_bullet=True), 0
    if not label or label.is_named or not line.words:
        return None, 0
    runs, left, counted = list(block.runs), label.length, 0
    while left:
        run = runs.pop(0)
        if run.item or run.link or not run.marks.isdisjoint(_NOT_IN_A_LABEL):
            return None, 0
        if len(run.text) > left:
            runs.insert(0, replace(run, text=run.text[left:]))
        taken = min(left, len(run.text))
        left, counted = left - taken, counted + taken * run.literal
    item = ListItem(label.text, label.is_bullet, TYPED, 0, label.indent)
    line.block = replace(block, runs=runs, numbering=item)
    return label, counted


_NOT_IN_A_LABEL = frozenset({"inserted", "deleted", "strike", "superscript"})
"""A list's marker could not show these."""
