"""Markdown in pieces for retrieval: cut at headings, then blocks, then sentences.

It is the structure that is cut, and each piece is written afresh. So a piece is sound Markdown by
itself: no mark, link or fence is left open, and a table has its header.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple, TypeAlias, TypeVar

from docx2md.chunk import slices
from docx2md.chunk.sections import Sections
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import NoteMark, Run, Story
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    TableNode,
    heading_of,
    is_seen,
    kind_of,
    paragraphs_in,
)

_T = TypeVar("_T")
_Wrap: TypeAlias = Callable[[Sequence[Node]], Sequence[Node]]
"""Puts nodes back where they came from, such as into a cell under its table's header."""

_FEW = 50
_TABLE_TAGS, _CELL_TAGS = 70, 10
_ROOM = 40  # For a few words.


class Piece(NamedTuple):
    text: str
    headings: tuple[str, ...]
    story: str
    blocks: tuple[str, ...]
    path: str | None = None


def cut(reading: Reading, max_chars: int) -> list[Piece]:
    cutter = _Cutter(reading, max_chars)
    for story in cutter.writer.body_stories():
        cutter.story(story)
    return cutter.pieces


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
        self._reading = reading
        self._place = Piece("", (), "", ())
        self._lead: list[Node] = []
        """A heading or scrap that waits to share a piece with the start of what follows it."""
        self._definitions: dict[str, tuple[str, list[str]]] = {}
        self._detached: dict[str, bool] = {}
        """Notes that cannot travel with their reference, and whether each has been written."""
        self._due: list[str] = []

    def story(self, story: Story) -> None:
        self._sections = Sections(self._reading, story, self._most)
        for section in self._sections:
            self._section(section, story.id, None)
            while self._due:
                due, self._due = self._due, []
                for note in map(self.writer.selection.notes.__getitem__, due):
                    self._section(self.writer.note_nodes(note), note.id, section)

    def _section(self, nodes: list[Node], story: str, citing: list[Node] | None) -> None:
        """A note stands under the headings of the section `citing` it."""
        groups, start, sections = _with_attached(nodes), 0, self._sections
        while start < len(groups):
            count = self._most_that_fit(groups, start, _joined)
            if count and not citing:
                count = sections.best_cut(groups, start, count)
            taken = _joined(groups[start : start + max(count, 1)])
            start += max(count, 1)
            shown = (
                n
                for n in taken
                if isinstance(n, TableNode) or n.runs or n.block.attachments or n.label
            )
            headings, path = sections.place(citing or taken)
            blocks = tuple({_own_id(n): None for n in shown})
            self._place = Piece("", headings, story, blocks, None if citing else path)
            if not count:
                self._group(taken, list)
            elif (
                sections.leads(taken, blocks)
                and start < len(groups)
                and not self._lead
                and (sections.is_joining or self._too_long(groups[start]))
            ):
                self._lead = taken
            elif count == start or not self._joins_the_last(taken):
                self._emit(taken)

    def _joins_the_last(self, nodes: list[Node]) -> bool:
        """A scrap after a paragraph that was cut goes at the end of its last piece, if it can."""
        if self._lead or not (self.pieces and self._sections.is_scrap(nodes)):
            return False
        last, (text, cited) = self.pieces[-1], self._write(nodes)
        is_list = any(kind_of(node) == "listItem" for node in nodes)  # It might count on from one.
        if cited or is_list or len(last.text) + 2 + len(text) > self._most:
            return False
        blocks = last.blocks + self._place.blocks
        self.pieces[-1] = last._replace(text=f"{last.text}\n\n{text}".rstrip(), blocks=blocks)
        return True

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
        ids = (*{_own_id(node): None for node in self._lead if is_seen(node)}, *self._place.blocks)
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
                count = self._sparing_scraps(atoms, start, count, build)
                self._emit(build(atoms[start : start + count]))
            elif self._lead and self._stands_alone(build([atoms[start]])):
                self._emit([])
                continue
            else:
                split(atoms[start])
            start += max(count, 1)

    def _sparing_scraps(
        self,
        atoms: Sequence[_T],
        start: int,
        count: int,
        build: Callable[[Sequence[_T]], Sequence[Node]],
    ) -> int:
        """Fewer than `count`, if the rest would otherwise be a scrap."""
        rest = len(atoms) - start - count
        for fewer in range(count, max(count - _FEW, 0), -1) if 0 < rest < _FEW else ():
            sides = atoms[start : start + fewer], atoms[start + fewer :]
            if not any(self._sections.is_scrap(build(side)) for side in sides):
                return fewer
        return count

    def _stands_alone(self, following: Sequence[Node]) -> bool:
        """Whether the lead had better be a piece by itself than have `following` cut for it."""
        if self._sections.is_joining:
            return 2 * len(self._write([])[0]) > self._most
        lead, self._lead = self._lead, []
        fits = not self._too_long(following)
        self._lead = lead
        return fits

    def _nodes(self, nodes: Sequence[Node], wrap: _Wrap) -> None:
        """The content of cells. A heading there starts a piece, and heads only what is there."""
        place = self._place
        for _, section in groupby(nodes, heading_of):
            groups = _with_attached(section)
            if place.story.startswith(("main", "header", "footer")):  # Else they are its mark's.
                self._place = place._replace(headings=self._sections.place(groups[0])[0])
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
                for run in node.runs
            ]
            bookmarks = () if len(anchors.tags(block)) > room else block.bookmarks
            self._runs(replace(node, block=replace(block, bookmarks=bookmarks)), runs, wrap, 0)

    def _table(self, table: TableNode, wrap: _Wrap) -> None:
        has_spans, columns = self.writer.tables != "marks", table.block.columns
        heads = table.header_rows if has_spans and 1 < table.header_rows < len(table.rows) else 1
        head, body, covering = table.rows[:heads], table.rows[heads:], slices.origins(table)

        def build(rows: Sequence[list[CellNode]]) -> Sequence[Node]:
            return wrap([replace(table, rows=slices.rejoined([*head, *rows], covering))])

        def split_row(row: list[CellNode]) -> None:
            self._pack(row, lambda cells: build([list(cells)]), split_cell)

        def split_cell(cell: CellNode) -> None:
            self._nodes(cell.nodes, lambda nodes: build([[CellNode(cell.cell, list(nodes))]]))

        lead, self._lead = self._lead, []
        # Room under the header for an empty row and a few words.
        room = self._most - len(self._write(build([]))[0]) - 4 * columns
        if has_spans and "<table" in self._write([table])[0]:  # The header alone may need no HTML.
            room -= _TABLE_TAGS + _CELL_TAGS * columns * (heads + 1)
        self._lead = lead
        if body and room > min(_ROOM, self._most // 8):
            self._pack(body, build, split_row)
        elif columns > 1:
            edges = (0, columns // 2), (columns // 2, columns)
            halves = (slices.columns(table, start, end) for start, end in edges)
            for half in (half for half in halves if half.rows):
                self._nodes([half], wrap)
        else:  # No piece could be a table, so the cells' blocks stand in a row.
            self._nodes([node for row in table.rows for cell in row for node in cell.nodes], wrap)

    def _runs(self, node: ParagraphNode, runs: list[Run], wrap: _Wrap, fineness: int) -> None:
        """Cut at the boundaries of one fineness. Only the first piece has the label and anchors."""

        def build(atoms: Sequence[list[Run]]) -> Sequence[Node]:
            whole = node if atoms[0][0] is opening else slices.continued(node)
            return wrap([replace(whole, runs=[run for atom in atoms for run in atom])])

        def split(atom: list[Run]) -> None:
            notes = [run.item.story for run in atom if isinstance(run.item, NoteMark)]
            cited = self._write(build([atom]))[1]
            if fineness and notes and (held := [n for n in cited if n not in self._detached]):
                self._detached.update(dict.fromkeys(held, False))
                self._pack([atom], build, split)
            elif fineness and any(map(slices.is_solid, atom)):
                rest = node if atom[0] is opening else slices.continued(node)
                self._runs(rest, [*map(slices.as_text, atom)], wrap, 1)
            elif fineness == 2 or (
                fineness and self._too_long(build([[replace(atom[0], text="x")]]))
            ):
                self._emit(build([atom]))
            else:
                rest = node if atom[0] is opening else slices.continued(node)
                self._runs(rest, atom, wrap, fineness + 1)

        atoms = slices.divide(runs, slices.BOUNDARIES[fineness])
        if not atoms:
            self._emit(wrap([node]))
            return
        opening = atoms[0][0]
        self._pack(atoms, build, split)


def _own_id(node: Node) -> str:
    return (node.anchor or node.block).id
