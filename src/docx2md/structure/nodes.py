"""A story's structure: a tree, given as its nodes in reading order.

Each node points up, to what it lies in and to the heading that it stands under. So any stretch of
the list can be written by itself, which is what a chunk or an excerpt is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from docx2md.model.blocks import (
    PLAIN,
    Block,
    Cell,
    ListItem,
    Marks,
    Paragraph,
    Run,
    Table,
    attached_too,
    words_of,
)
from docx2md.structure.contents import entry_level
from docx2md.structure.lines import Line


@dataclass(slots=True, eq=False)
class Quotation:
    """It has no block of its own, and so is found only as a parent."""

    parent: "Parent"
    admonition: str = ""
    """Its kind, such as `warning`, if a style map makes it one."""


@dataclass(slots=True, eq=False)
class ParagraphNode:
    block: Paragraph
    runs: list[Run]
    """What is written: the block's own, less a typed label and with a heading's second line."""
    kind: Literal["paragraph", "heading", "listItem"] = "paragraph"
    parent: "Parent" = None
    section: "ParagraphNode | None" = None
    """The heading that it stands under; for a heading, the one above it in rank."""
    anchor: Paragraph | None = None
    """If it lies in a text box or drawing, the story's own paragraph that holds that."""
    level: int = 0
    """A heading's, from 1."""
    label: str = ""
    """An item's number or bullet, or a heading's number."""
    item: ListItem | None = None
    """Word's own numbering, or what stands for a typed label."""
    code: bool = False
    typed: int = 0
    """If the label was typed, how many of the story's characters it took the place of."""
    implied: Marks = PLAIN
    """The marks that go without saying in a heading."""
    line: Line | None = None
    """If structure was inferred, what was measured and decided of the block."""
    tab_alignment: str = ""
    """If it is a cell of a line that is set in columns, that of its tab stop."""
    is_diagram: bool = False
    """Its runs are the labels of all the shapes of one."""

    @property
    def language(self) -> str:
        """That of code, if a style map gives it."""
        mapped = self.block.style.mapped
        return mapped.detail if mapped and mapped.kind == "code" else ""

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])

    @property
    def is_entry(self) -> bool:
        """Of a table of contents, whatever its style."""
        return bool(self.line and self.line.role.is_entry) or entry_level(self.block) is not None


def of_runs(runs: list[Run], id: str = "", parent: "Parent" = None) -> ParagraphNode:
    """A paragraph that is not the document's own."""
    return ParagraphNode(Paragraph(id, runs), runs, "paragraph", parent)


@dataclass(slots=True, eq=False)
class CellNode:
    cell: Cell
    nodes: "list[Node]"
    """A tree of its own: no list or quotation reaches into a cell."""


@dataclass(slots=True, eq=False)
class TableNode:
    block: Table
    rows: list[list[CellNode]]
    parent: "Parent" = None
    section: ParagraphNode | None = None
    anchor: Paragraph | None = None
    is_headless: bool = False
    """It is a later part of a table, without that table's first row."""

    @property
    def header_rows(self) -> int:
        """How many of its first rows Word repeats on every page."""
        return sum(row.header for row in self.block.rows)


Node: TypeAlias = ParagraphNode | TableNode
Parent: TypeAlias = ParagraphNode | Quotation | None
"""A list item, a quotation, or neither."""


def kind_of(node: Node) -> Literal["paragraph", "heading", "listItem", "table"]:
    return "table" if isinstance(node, TableNode) else node.kind


def ancestors(node: Node) -> list[ParagraphNode | Quotation]:
    """The list items and quotations around a node, outermost first."""
    found, parent = [], node.parent
    while parent:
        found.append(parent)
        parent = parent.parent
    return found[::-1]


def depth(node: Node) -> int:
    """How many list items enclose a node."""
    return sum(isinstance(parent, ParagraphNode) for parent in ancestors(node))


def heading_of(node: Node) -> ParagraphNode | None:
    """The heading whose section a node belongs to, which is itself if it is one."""
    return node if isinstance(node, ParagraphNode) and node.level else node.section


def trail(node: Node) -> list[ParagraphNode]:
    """The headings that a node stands under, outermost first, and itself if it is one."""
    found = []
    heading = heading_of(node)
    while heading:
        found.append(heading)
        heading = heading.section
    return found[::-1]


def title(heading: ParagraphNode) -> str:
    """Its label and text, on one line."""
    return " ".join(f"{heading.label} {heading.text}".split())


def headings(node: Node) -> list[str]:
    """The titles of its trail. Each piece of a section repeats them, so they have a bound."""
    return [title(each)[:500] for each in trail(node)]


def text_of(node: Node) -> str:
    """A table's has a line for each row, and tabs between its cells."""
    if isinstance(node, ParagraphNode):
        return node.text
    return "\n".join("\t".join(cell.text for cell in row.cells) for row in node.block.rows)


def descend(nodes: Iterable[Node], *, attached: bool = True) -> Iterator[Node]:
    """Each node, a table before those in its cells. Unless `attached`, none from a text box."""
    for node in nodes:
        if attached or node.anchor is None:
            yield node
            if isinstance(node, TableNode):
                inner = (each for row in node.rows for cell in row for each in cell.nodes)
                yield from descend(inner, attached=attached)


def paragraphs_in(nodes: Iterable[Node]) -> Iterator[ParagraphNode]:
    for node in nodes:
        if isinstance(node, ParagraphNode):
            yield node
        else:
            yield from paragraphs_in([n for row in node.rows for cell in row for n in cell.nodes])


def shows(runs: Iterable[Run]) -> bool:
    """Whether they have words, of their own or for a picture or object."""
    for run in runs:
        if (words := words_of(run) if run.item else run.text) and not words.isspace():
            return True
    return False


def has_words(block: Block) -> bool:
    if isinstance(block, Paragraph):
        return shows(block.runs)
    return any(shows(each.runs) for each in attached_too([block]))


def is_seen(node: Node) -> bool:
    if isinstance(node, TableNode) or node.label or node.block.attachments:
        return True
    return shows(node.runs) or any(run.item for run in node.runs)
