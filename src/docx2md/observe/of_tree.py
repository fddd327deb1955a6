"""The `tree` selector: a story as nested nodes."""

from collections.abc import Sequence

from docx2md import items
from docx2md.items import TreeNode
from docx2md.markdown import plain
from docx2md.model.blocks import NoteMark, Story
from docx2md.observe.query import Query
from docx2md.structure import figures, tables
from docx2md.structure.nodes import Node, ParagraphNode, Quotation, TableNode


def tree(query: Query) -> list[items.Tree]:
    return [
        items.Tree(
            **query.cite(story),
            kind="document",
            text="",
            children=_Builder(query, story, set()).build(query.reading.structure(story)),
        )
        for story in query.stories
    ]


class _Builder:
    """For one flow: a story or a cell."""

    def __init__(self, query: Query, story: Story, cited: set[str]) -> None:
        self._query, self._story, self._cited = query, story, cited
        self._top: list[TreeNode] = []
        self._made: dict[object, TreeNode] = {}

    def build(self, nodes: Sequence[Node]) -> list[TreeNode]:
        nodes = [*tables.with_tabbed(nodes)]
        captions = figures.captions(nodes)
        taken = set(captions.values())
        for node in (node for node in nodes if node not in taken):
            made = self._table(node) if isinstance(node, TableNode) else self._paragraph(node)
            if made is None:
                continue
            made.block = (node.anchor or node.block).id
            made.path = self._query.reading.path(self._story, made.block)
            if caption := captions.get(node):
                made.caption = f"{caption.label} {_text(caption)}".strip()
                made.children += self._notes(caption)
            self._add(node, made, self._siblings(node.parent, node.section))
        return self._top

    def _siblings(
        self, parent: ParagraphNode | Quotation | None, section: object
    ) -> list[TreeNode]:
        """The children of the innermost item, quotation or section that has been made."""
        while isinstance(parent, ParagraphNode) and parent not in self._made:
            parent = parent.parent
        if isinstance(parent, Quotation) and parent not in self._made:
            self._made[parent] = TreeNode("quotation", "", [], label=parent.admonition or None)
            self._siblings(parent.parent, section).append(self._made[parent])
        holder = self._made.get(parent or section)
        return holder.children if holder else self._top

    def _add(self, node: Node, made: TreeNode, siblings: list[TreeNode]) -> None:
        self._made[node], last = made, siblings[-1] if siblings else None
        if made.kind == "item":
            if not (last and last.kind == "list"):
                siblings.append(TreeNode("list", "", []))
            siblings[-1].children.append(made)
        elif made.kind == "code" and last and (last.kind, last.label) == ("code", made.label):
            last.text += "\n" + made.text
            last.children += made.children
        elif made.kind != "code" or made.text.strip():
            siblings.append(made)

    def _paragraph(self, node: ParagraphNode) -> TreeNode | None:
        text, notes, label = _text(node), self._notes(node), node.label or None
        if node.kind == "heading":
            return TreeNode("section", text, notes, level=node.level, label=label)
        if node.kind == "listItem":
            return TreeNode("item", text, notes, label=label)
        if node.code:
            return TreeNode("code", node.text, notes, label=node.language or None)
        if figures.is_figure(node):
            return TreeNode("figure", text[1:-1] if node.is_diagram else text, notes)
        return TreeNode("paragraph", text, notes, label=label) if text or notes or label else None

    def _table(self, table: TableNode) -> TreeNode:
        rows = [TreeNode("row", "", []) for _ in table.rows]
        for row, cells in zip(rows, table.rows, strict=True):
            for each in (each for each in cells if not each.cell.covered):
                inner = _Builder(self._query, self._story, self._cited).build(each.nodes)
                row.children.append(
                    made := TreeNode("cell", "", inner, column=each.cell.column + 1)
                )
                made.column_span, made.row_span = each.cell.column_span, each.cell.row_span
        return TreeNode("table", "", rows)

    def _notes(self, node: ParagraphNode) -> list[TreeNode]:
        """Each note is given once, where it is first cited."""
        reading, found = self._query.reading, []
        for id in (run.item.story for run in node.runs if isinstance(run.item, NoteMark)):
            if id not in self._cited and (note := reading.selection.notes.get(id)):
                self._cited.add(id)
                inner = _Builder(self._query, note, self._cited).build(reading.structure(note))
                _, label = reading.reader.main.annotations.note_numbers.get(id, (0, note.kind))
                found.append(TreeNode("note", "", inner, label=label))
        return found


def _text(node: ParagraphNode) -> str:
    return plain.words(node.runs).strip()
