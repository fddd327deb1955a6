"""Markdown in pieces for retrieval: cut at headings, then blocks, then sentences.

It is the structure that is cut, and each piece is written afresh. So a piece is sound Markdown by
itself: no mark, link or fence is left open, and a table has its header.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Cell, Equation, NoteMark, Run, Story, words_of
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    TableNode,
    heading_of,
    paragraphs_in,
    trail,
)

_T = TypeVar("_T")
_Wrap: TypeAlias = Callable[[Sequence[Node]], Sequence[Node]]
"""Puts nodes back where they came from, such as into a cell under its table's header."""

_LONGEST_HEADING = 500  # Every piece repeats its headings.
_ROOM = 40  # For a few words.
_BOUNDARIES = (
    re.compile(r"""[.!?…]["'”’)\]]*\s+|[。！？]+[」』）”]*|\n"""),
    re.compile(r"\s+|[、，；]"),
    re.compile(r".", re.DOTALL),
)


class Piece(NamedTuple):
    text: str
    headings: tuple[str, ...]
    story: str
    blocks: tuple[str, ...]


def cut(reading: Reading, max_chars: int) -> list[Piece]:
    cutter = _Cutter(reading, max_chars)
    for story in cutter.writer.body_stories():
        cutter.story(story, reading.structure(story))
    return cutter.pieces


def _headings(node: Node) -> tuple[str, ...]:
    titles = (f"{each.label} {each.block.text}".split() for each in trail(node))
    return tuple(" ".join(words)[:_LONGEST_HEADING] for words in titles)


def _with_attached(nodes: Iterable[Node]) -> list[list[Node]]:
    """Each block together with its text boxes, which travel with it."""
    return [[*group] for _, group in groupby(nodes, lambda node: id(node.anchor or node.block))]


def _joined(groups: Sequence[list[Node]]) -> list[Node]:
    return [node for group in groups for node in group]


class _Cutter:
    def __init__(self, reading: Reading, max_chars: int) -> None:
        self.pieces: list[Piece] = []
        self.writer = Writer(reading, is_excerpt=True)
        self._most = max_chars
        self._place = Piece("", (), "", ())
        self._lead: list[Node] = []
        """A heading that waits to share a piece with the start of what follows it."""
        self._definitions: dict[str, tuple[str, list[str]]] = {}
        self._detached: dict[str, bool] = {}
        """Notes that cannot travel with their reference, and whether each has been written."""
        self._due: list[str] = []

    def story(self, story: Story, nodes: list[Node]) -> None:
        for _, group in groupby(nodes, heading_of):
            section = list(group)
            headings = _headings(section[0])
            self._section(Piece("", headings, story.id, ()), section)
            while self._due:
                due, self._due = self._due, []
                for note in map(self.writer.selection.notes.__getitem__, due):
                    self._section(Piece("", headings, note.id, ()), self.writer.note_nodes(note))

    def _section(self, place: Piece, nodes: list[Node]) -> None:
        groups, start = _with_attached(nodes), 0
        while start < len(groups):
            count = self._most_that_fit(groups, start, _joined)
            taken = _joined(groups[start : start + max(count, 1)])
            start += max(count, 1)
            shown = (
                n
                for n in taken
                if isinstance(n, TableNode) or n.block.runs or n.block.attachments or n.label
            )
            self._place = place._replace(blocks=tuple({_own_id(n): None for n in shown}))
            if not count:
                self._group(taken, list)
            elif (
                len(self._place.blocks) == 1
                and heading_of(taken[0]) is taken[0]
                and self._too_long(_joined(groups[start : start + 1]))
            ):
                self._lead = taken
            else:
                self._emit(taken)

    def _too_long(self, nodes: Sequence[Node]) -> bool:
        return len(self._write(nodes)[0]) > self._most

    def _write(self, nodes: Sequence[Node]) -> tuple[str, list[str]]:
        """The nodes with the notes that they cite, and the ids of those notes."""
        writer, nodes = self.writer, [*self._lead, *nodes]
        texts, cited = [writer.write(nodes)], writer.inline.cited(paragraphs_in(nodes))
        seen = set(cited)
        for note in cited:
            if note not in self._definitions:
                story = writer.selection.notes[note]
                text, inner = writer.definition(story), paragraphs_in(writer.note_nodes(story))
                self._definitions[note] = text, writer.inline.cited(inner)
                if len(text) >= self._most:
                    self._detached[note] = False
            if note not in self._detached:
                text, further = self._definitions[note]
                texts.append(text)
                cited += [each for each in further if each not in seen]
                seen.update(further)
        return "\n\n".join(texts), cited

    def _emit(self, nodes: Sequence[Node]) -> None:
        text, cited = self._write(nodes)
        ids = (*map(_own_id, self._lead[:1]), *self._place.blocks)
        self._lead = []
        # Longer than the most only where a label or one character with its markup is.
        for start in range(0, len(text), self._most):
            if (part := text[start : start + self._most]).strip():
                self.pieces.append(self._place._replace(text=part, blocks=ids))
        for note in cited:
            if self._detached.get(note) is False:
                self._detached[note] = True
                self._due.append(note)

    def _most_that_fit(
        self, atoms: Sequence[_T], start: int, build: Callable[[Sequence[_T]], Sequence[Node]]
    ) -> int:
        """Double, then halve: no trial is much longer than the piece that it finds."""
        good, bad, left = 0, 1, len(atoms) - start
        while good < left and not self._too_long(build(atoms[start : start + bad])):
            good, bad = bad, min(2 * bad, left)
        while bad - good > 1:
            middle = (good + bad) // 2
            if self._too_long(build(atoms[start : start + middle])):
                bad = middle
            else:
                good = middle
        return good

    def _pack(
        self,
        atoms: Sequence[_T],
        build: Callable[[Sequence[_T]], Sequence[Node]],
        split: Callable[[_T], None],
    ) -> None:
        start = 0
        while start < len(atoms):
            if count := self._most_that_fit(atoms, start, build):
                self._emit(build(atoms[start : start + count]))
            elif self._lead and self._fits_alone(build([atoms[start]])):
                self._emit([])
                continue
            else:
                split(atoms[start])
            start += max(count, 1)

    def _fits_alone(self, nodes: Sequence[Node]) -> bool:
        lead, self._lead = self._lead, []
        fits = not self._too_long(nodes)
        self._lead = lead
        return fits

    def _nodes(self, nodes: Sequence[Node], wrap: _Wrap) -> None:
        """The content of cells. A heading there starts a piece, and heads only what is there."""
        place = self._place
        for _, section in groupby(nodes, heading_of):
            groups = _with_attached(section)
            if place.story.startswith(("main", "header", "footer")):  # Else they are its mark's.
                self._place = place._replace(headings=_headings(groups[0][0]))
            self._pack(groups, lambda some: wrap(_joined(some)), lambda one: self._group(one, wrap))
        self._place = place

    def _group(self, group: list[Node], wrap: _Wrap) -> None:
        if len(group) > 1:
            self._pack(group, wrap, lambda node: self._group([node], wrap))
        elif isinstance(node := group[0], TableNode):
            self._table(node, wrap)
        else:
            # An address or anchors that leave no room for words give way to them.
            anchors, block, room = self.writer.inline.anchors, node.block, self._most - _ROOM
            runs = [
                replace(run, link=None)
                if run.link and len(anchors.destination(run.link) or "") > room
                else run
                for run in block.runs
            ]
            bookmarks = () if len(anchors.tags(block)) > room else block.bookmarks
            self._runs(replace(node, block=replace(block, bookmarks=bookmarks)), runs, wrap, 0)

    def _table(self, table: TableNode, wrap: _Wrap) -> None:
        head, body, columns = table.rows[:1], table.rows[1:], table.block.columns

        def build(rows: Sequence[list[CellNode]]) -> Sequence[Node]:
            return wrap([replace(table, rows=[*head, *rows])])

        def split_row(row: list[CellNode]) -> None:
            self._pack(row, lambda cells: build([list(cells)]), split_cell)

        def split_cell(cell: CellNode) -> None:
            self._nodes(cell.nodes, lambda nodes: build([[CellNode(cell.cell, list(nodes))]]))

        lead, self._lead = self._lead, []
        # Room under the header for an empty row and a few words.
        room = self._most - len(self._write(build([]))[0]) - 4 * columns
        self._lead = lead
        if body and room > min(_ROOM, self._most // 8):
            self._pack(body, build, split_row)
        elif columns > 1:
            halves = _columns(table, 0, columns // 2), _columns(table, columns // 2, columns)
            for half in (half for half in halves if half.rows):
                self._nodes([half], wrap)
        else:  # No piece could be a table, so the cells' blocks stand in a row.
            self._nodes([node for row in table.rows for cell in row for node in cell.nodes], wrap)

    def _runs(self, node: ParagraphNode, runs: list[Run], wrap: _Wrap, fineness: int) -> None:
        """Cut at the boundaries of one fineness. Only the first piece has the label and anchors."""

        def build(atoms: Sequence[list[Run]]) -> Sequence[Node]:
            whole = node if atoms[0][0] is opening else _continued(node)
            block = replace(whole.block, runs=[run for atom in atoms for run in atom])
            return wrap([replace(whole, block=block)])

        def split(atom: list[Run]) -> None:
            notes = [run.item.story for run in atom if isinstance(run.item, NoteMark)]
            cited = self._write(build([atom]))[1]
            if fineness and notes and (held := [n for n in cited if n not in self._detached]):
                self._detached.update(dict.fromkeys(held, False))
                self._pack([atom], build, split)
            elif fineness and any(map(_is_solid, atom)):
                rest = node if atom[0] is opening else _continued(node)
                self._runs(rest, [*map(_as_text, atom)], wrap, 1)
            elif fineness == 2 or (
                fineness and self._too_long(build([[replace(atom[0], text="x")]]))
            ):
                self._emit(build([atom]))
            else:
                rest = node if atom[0] is opening else _continued(node)
                self._runs(rest, atom, wrap, fineness + 1)

        atoms = _divide(runs, _BOUNDARIES[fineness])
        if not atoms:
            self._emit(wrap([node]))
            return
        opening = atoms[0][0]
        self._pack(atoms, build, split)


def _own_id(node: Node) -> str:
    return (node.anchor or node.block).id


def _continued(node: ParagraphNode) -> ParagraphNode:
    """A later piece of a paragraph, which has no label or anchors."""
    block = replace(node.block, bookmarks=())
    return replace(node, block=block, label="", kind="heading" if node.level else "paragraph")


def _columns(table: TableNode, start: int, end: int) -> TableNode:
    """The cells that start in these columns, as a table."""

    def moved(cell: Cell) -> Cell:
        span = min(cell.column_span, end - cell.column)
        return replace(cell, column=cell.column - start, column_span=span)

    rows = (
        [CellNode(moved(c.cell), c.nodes) for c in row if start <= c.cell.column < end]
        for row in table.rows
    )
    block = replace(table.block, columns=end - start)
    return replace(table, block=block, rows=[row for row in rows if row])


def _is_solid(run: Run) -> bool:
    return bool(run.item) and not isinstance(run.item, NoteMark)


def _as_text(run: Run) -> Run:
    """Half an equation or picture would be live Markdown, so a long one is cut as code or text."""
    if not _is_solid(run):
        return run
    marks = run.marks | {"code"} if isinstance(run.item, Equation) else run.marks
    return Run(words_of(run), marks, run.link)


def _divide(runs: list[Run], boundary: re.Pattern[str]) -> list[list[Run]]:
    """The runs in groups that end at each boundary. A note's mark stays with its words."""
    ends = [match.end() for match in boundary.finditer("".join(r.text for r in runs if not r.item))]
    ends.reverse()
    atoms: list[list[Run]] = [[]]
    position = 0
    for run in runs:
        if run.item:
            behind = isinstance(run.item, NoteMark) and len(atoms) > 1 and not atoms[-1]
            atoms[-2 if behind else -1].append(run)
            continue
        start = 0
        while ends and ends[-1] <= position + len(run.text):
            end = ends.pop() - position
            atoms[-1].append(replace(run, text=run.text[start:end]))
            atoms.append([])
            start = end
        if start < len(run.text):
            atoms[-1].append(replace(run, text=run.text[start:]))
        position += len(run.text)
    return [atom for atom in atoms if atom]
