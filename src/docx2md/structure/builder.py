"""From a story's blocks to its nodes, in one pass."""

from collections.abc import Sequence
from typing import TypeGuard

from docx2md.model.blocks import Block, Cell, Paragraph, Table, attached_too, words_of
from docx2md.profile import Profile, is_shown, rules_of
from docx2md.structure.lists import OpenItems, interruptions
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, Parent, Quotation, TableNode


def build(blocks: Sequence[Block], profile: Profile) -> list[Node]:
    """Text boxes and drawings that the profile shows follow the paragraph that holds them."""
    builder = Builder(profile)
    builder.add(blocks, None, None)
    return builder.nodes


def shows(paragraph: Paragraph) -> bool:
    """Whether it has words, of its own or for a picture or object."""
    for run in paragraph.runs:
        if (words := words_of(run) if run.item else run.text) and not words.isspace():
            return True
    return False


class Builder:
    def __init__(self, profile: Profile) -> None:
        self.nodes: list[Node] = []
        self.section: ParagraphNode | None = None
        self._profile = profile
        self._by_indent = rules_of(profile).indents_nest

    def add(self, blocks: Sequence[Block], outer: Parent, anchor: Paragraph | None) -> None:
        lists = OpenItems(self._by_indent)
        continuing = interruptions(blocks) if self._by_indent and len(blocks) > 2 else {}
        quotation = None
        blanks: list[Node] = []  # They end no list, and lie wherever the next item does.
        for block in blocks:
            if not (lists.items or quotation) and _is_plain(block):
                self.nodes.append(ParagraphNode(block, "paragraph", outer, self.section, anchor))
                continue
            is_quoted = isinstance(block, Paragraph) and _role(block) == "quote"
            if is_quoted != bool(quotation):
                quotation = Quotation(outer) if is_quoted else None
                lists.items.clear()
            node = self._node(block, quotation or outer, anchor)
            item = block.numbering if isinstance(block, Paragraph) else None
            level = item.level if item else continuing.get(block.id)
            if isinstance(node, ParagraphNode) and node.kind == "listItem" and item:
                if parent := lists.open(item, node):
                    for each in (*blanks, node):
                        each.parent = parent
                blanks.clear()
            elif lists.items and not has_words(block):
                blanks.append(node)
            elif lists.items:
                blanks.clear()
                ends_list = level is None or self.section is node
                node.parent = lists.resume(-1 if ends_list else level or 0) or node.parent
            self.nodes.append(node)
            if isinstance(node, TableNode) or not node.block.attachments:
                continue
            if self._attach(node, anchor or node.block):
                lists.items.clear()

    def _attach(self, node: ParagraphNode, anchor: Paragraph) -> bool:
        """Gives whether that ends the list. A heading in a box heads only the rest of the box."""
        section, ends_list = self.section, False
        for story in node.block.attachments:
            if is_shown(self._profile, story.kind):
                is_inside = node.kind == "listItem" and shows(node.block)
                self.add(story.blocks, node if is_inside else node.parent, anchor)
                self.section = section
                ends_list |= not is_inside and any(map(has_words, story.blocks))
        return ends_list

    def _node(self, block: Block, parent: Parent, anchor: Paragraph | None) -> Node:
        if isinstance(block, Table):
            rows = [[self._cell(cell) for cell in row.cells] for row in block.rows]
            return TableNode(block, rows, parent, self.section, anchor)
        node = ParagraphNode(block, "paragraph", parent, self.section, anchor)
        item, level = block.numbering, block.style.heading
        if not level:
            node.code = block.style.role == "code"
            if item and item.label:
                node.kind, node.label = "listItem", item.label
        elif block.text.strip() or (item and item.label and not item.bullet and shows(block)):
            node.kind, node.level = "heading", level
            node.label = item.label if item and not item.bullet else ""
            while node.section and node.section.level >= level:
                node.section = node.section.section
            self.section = node
        elif item and not item.bullet:  # No heading, but Word shows its number.
            node.label = item.label
        return node

    def _cell(self, cell: Cell) -> CellNode:
        """A heading in a cell heads the rest of that cell, and nothing after it."""
        if len(cell.blocks) == 1 and _is_plain(only := cell.blocks[0]):
            return CellNode(cell, [ParagraphNode(only, "paragraph", None, self.section)])
        nodes, section, self.nodes = self.nodes, self.section, []
        self.add(cell.blocks, None, None)
        found, self.nodes, self.section = CellNode(cell, self.nodes), nodes, section
        return found


def _is_plain(block: Block) -> TypeGuard[Paragraph]:
    """Most blocks are, and they take a shorter way."""
    return type(block) is Paragraph and not (
        block.numbering or block.attachments or block.style.heading or block.style.role
    )


def _role(paragraph: Paragraph) -> str | None:
    return None if paragraph.style.heading else paragraph.style.role


def has_words(block: Block) -> bool:
    return shows(block) if isinstance(block, Paragraph) else any(map(shows, attached_too([block])))
