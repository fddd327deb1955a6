"""Markdown in pieces for retrieval: cut at headings, then blocks, then sentences.

It is the model that is cut, and each piece is written afresh. So a piece is sound Markdown by
itself: no mark, link or fence is left open, and a table has its header.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias, TypeVar

from docx2md.markdown.writer import Writer, note_blocks
from docx2md.model.blocks import Block, Cell, NoteMark, Paragraph, Row, Run, Story, Table

_T = TypeVar("_T")
_Wrap: TypeAlias = Callable[[Sequence[Block]], Sequence[Block]]
"""Puts blocks back where they came from, such as into a cell under its table's header."""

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


def cut(writer: Writer, max_chars: int) -> list[Piece]:
    cutter = _Cutter(writer, max_chars)
    for story in writer.body_stories():
        cutter.story(story)
    return cutter.pieces


def _sections(story: Story) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    path: dict[int, str] = {}
    blocks: list[Block] = []
    for block in story.blocks:
        if isinstance(block, Paragraph) and (level := block.style.heading) and block.text.strip():
            yield tuple(path.values()), blocks
            label = block.numbering.label if block.numbering and not block.numbering.bullet else ""
            path = {above: text for above, text in path.items() if above < level}
            path[level], blocks = " ".join(f"{label} {block.text}".split())[:_LONGEST_HEADING], []
        blocks.append(block)
    yield tuple(path.values()), blocks


class _Cutter:
    def __init__(self, writer: Writer, max_chars: int) -> None:
        self.pieces: list[Piece] = []
        self._writer = writer
        self._most = max_chars
        self._place = Piece("", (), "", ())
        self._lead: list[Block] = []
        """A heading that waits to share a piece with the start of what follows it."""
        self._definitions: dict[str, tuple[str, list[str]]] = {}
        self._detached: dict[str, bool] = {}
        """Notes that cannot travel with their reference, and whether each has been written."""
        self._due: list[str] = []

    def story(self, story: Story) -> None:
        for headings, blocks in _sections(story):
            self._section(Piece("", headings, story.id, ()), blocks)
            while self._due:
                due, self._due = self._due, []
                for note in map(self._writer.selection.notes.__getitem__, due):
                    self._section(Piece("", headings, note.id, ()), note_blocks(note))

    def _section(self, place: Piece, blocks: list[Block]) -> None:
        start = 0
        while start < len(blocks):
            count = self._most_that_fit(blocks, start, list)
            taken = blocks[start : start + max(count, 1)]
            start += len(taken)
            shown = tuple(b.id for b in taken if isinstance(b, Table) or b.runs or b.attachments)
            self._place = place._replace(blocks=shown)
            if not count:
                self._block(taken[0], list)
            elif (
                len(shown) == 1
                and _is_heading(taken[0])
                and self._too_long(blocks[start : start + 1])
            ):
                self._lead = taken
            else:
                self._emit(taken)

    def _too_long(self, blocks: Sequence[Block]) -> bool:
        return len(self._write(blocks)[0]) > self._most

    def _write(self, blocks: Sequence[Block]) -> tuple[str, list[str]]:
        """The blocks with the notes that they cite, and the ids of those notes."""
        inline = self._writer.inline
        inline.cited = []
        texts = [self._writer.blocks([*self._lead, *blocks])]
        cited, seen = list(dict.fromkeys(inline.cited)), set(inline.cited)
        for note in cited:
            if note not in self._definitions:
                inline.cited = []
                text = self._writer.definition(self._writer.selection.notes[note])
                self._definitions[note] = text, inline.cited
                if len(text) >= self._most:
                    self._detached[note] = False
            if note not in self._detached:
                text, further = self._definitions[note]
                texts.append(text)
                cited += [inner for inner in dict.fromkeys(further) if inner not in seen]
                seen.update(further)
        return "\n\n".join(texts), cited

    def _emit(self, blocks: Sequence[Block]) -> None:
        text, cited = self._write(blocks)
        ids = (*(block.id for block in self._lead[:1]), *self._place.blocks)
        self._lead = []
        # Longer than the most only where one address, equation or character is.
        for start in range(0, len(text), self._most):
            if (part := text[start : start + self._most]).strip():
                self.pieces.append(self._place._replace(text=part, blocks=ids))
        for note in cited:
            if self._detached.get(note) is False:
                self._detached[note] = True
                self._due.append(note)

    def _most_that_fit(
        self, atoms: Sequence[_T], start: int, build: Callable[[Sequence[_T]], Sequence[Block]]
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
        build: Callable[[Sequence[_T]], Sequence[Block]],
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

    def _fits_alone(self, blocks: Sequence[Block]) -> bool:
        lead, self._lead = self._lead, []
        fits = not self._too_long(blocks)
        self._lead = lead
        return fits

    def _blocks(self, blocks: Sequence[Block], wrap: _Wrap) -> None:
        self._pack(blocks, wrap, lambda block: self._block(block, wrap))

    def _block(self, block: Block, wrap: _Wrap) -> None:
        if isinstance(block, Table):
            self._table(block, wrap)
        elif attached := self._writer.attached(block):
            inner = [each for story in attached for each in story.blocks]
            self._blocks([replace(block, attachments=()), *inner], wrap)
        else:
            # An address or anchors that leave no room for words give way to them.
            anchors = self._writer.inline.anchors
            runs = [
                replace(run, link=None)
                if run.link and len(anchors.destination(run.link) or "") > self._most - _ROOM
                else run
                for run in block.runs
            ]
            bookmarks = () if len(anchors.tags(block)) > self._most - _ROOM else block.bookmarks
            self._runs(replace(block, bookmarks=bookmarks), runs, wrap, 0)

    def _table(self, table: Table, wrap: _Wrap) -> None:
        head, body = table.rows[:1], table.rows[1:]

        def build(rows: Sequence[Row]) -> Sequence[Block]:
            return wrap([replace(table, rows=[*head, *rows])])

        def split_row(row: Row) -> None:
            self._pack(row.cells, lambda cells: build([Row(list(cells))]), split_cell)

        def split_cell(cell: Cell) -> None:
            self._blocks(
                cell.blocks, lambda blocks: build([Row([replace(cell, blocks=list(blocks))])])
            )

        lead, self._lead = self._lead, []
        # Room under the header for an empty row and a few words.
        room = self._most - len(self._write(build([]))[0]) - 4 * table.columns
        self._lead = lead
        if body and room > min(_ROOM, self._most // 8):
            self._pack(body, build, split_row)
        elif table.columns > 1:
            middle = table.columns // 2
            halves = _columns(table, 0, middle), _columns(table, middle, table.columns)
            for half in (half for half in halves if half.rows):
                self._blocks([half], wrap)
        else:  # No piece could be a table, so the cells' blocks stand in a row.
            self._blocks([b for row in table.rows for cell in row.cells for b in cell.blocks], wrap)

    def _runs(self, paragraph: Paragraph, runs: list[Run], wrap: _Wrap, fineness: int) -> None:
        """Cut at the boundaries of one fineness. Only the first piece has the label and anchors."""

        def build(atoms: Sequence[list[Run]]) -> Sequence[Block]:
            part = replace(paragraph, runs=[run for atom in atoms for run in atom])
            if atoms[0][0] is not opening:
                part.numbering, part.bookmarks = None, ()
            return wrap([part])

        def split(atom: list[Run]) -> None:
            notes = [run.item.story for run in atom if isinstance(run.item, NoteMark)]
            cited = self._write(build([atom]))[1]
            if fineness and notes and (held := [n for n in cited if n not in self._detached]):
                self._detached.update(dict.fromkeys(held, False))
                self._pack([atom], build, split)
            elif fineness == 2 or (
                fineness and self._too_long(build([[replace(atom[0], text="x")]]))
            ):
                self._emit(build([atom]))
            else:
                rest = (
                    paragraph
                    if atom[0] is opening
                    else replace(paragraph, numbering=None, bookmarks=())
                )
                self._runs(rest, atom, wrap, fineness + 1)

        atoms = _divide(runs, _BOUNDARIES[fineness])
        if not atoms:
            self._emit(wrap([paragraph]))
            return
        opening = atoms[0][0]
        self._pack(atoms, build, split)


def _columns(table: Table, start: int, end: int) -> Table:
    """The cells that start in these columns, as a table."""
    rows = []
    for row in table.rows:
        cells = [
            replace(
                cell,
                column=cell.column - start,
                column_span=min(cell.column_span, end - cell.column),
            )
            for cell in row.cells
            if start <= cell.column < end
        ]
        if cells:
            rows.append(Row(cells))
    return replace(table, rows=rows, columns=end - start)


def _is_heading(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(block.style.heading)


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
