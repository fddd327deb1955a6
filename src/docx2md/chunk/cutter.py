"""Markdown in pieces for retrieval: cut at headings, then blocks, then sentences.

It is the structure that is cut, and each piece is written afresh. So a piece is valid Markdown by
itself: no mark, link or fence is left open, and a table has its header.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias, TypeVar

from docx2md.chunk import slices
from docx2md.chunk.pieces import Piece, Scribe
from docx2md.chunk.sections import Sections
from docx2md.chunk.sizes import Limit
from docx2md.markdown import grids
from docx2md.model.blocks import NoteMark, Run, Story
from docx2md.reading.layers import Reading
from docx2md.structure import figures, tables
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    TableNode,
    heading_of,
    is_seen,
    kind_of,
)

_T = TypeVar("_T")
_Wrap: TypeAlias = Callable[[Sequence[Node]], Sequence[Node]]
"""Puts nodes back where they came from, such as into a cell under its table's header."""

_FEW = 50
_TABLE_TAGS, _CELL_TAGS = 70, 10
_ROOM = 40  # Characters, for a few words.
_FOR_THE_HEADER = 0.875  # The most of a piece that a table's header and an empty row may take.


def cut(reading: Reading, limit: Limit) -> list[Piece]:
    cutter = _Cutter(reading, limit)
    for story in cutter.writer.body_stories():
        cutter.story(story)
    return cutter.pieces


def _joined(groups: Sequence[list[Node]]) -> list[Node]:
    return [node for group in groups for node in group]


class _Cutter:
    def __init__(self, reading: Reading, limit: Limit) -> None:
        self.pieces: list[Piece] = []
        self._scribe = Scribe(reading, limit)
        self.writer, self._limit, self._reading = self._scribe.writer, limit, reading
        self._place = Piece("", "", (), "", ())
        self._lead: list[Node] = []
        """A heading, caption or scrap that waits to share a piece with what follows it."""
        self._due: list[str] = []

    def story(self, story: Story) -> None:
        self._sections = Sections(self._reading, story, self._limit.roughly)
        for section in self._sections:
            self._section(section, story.id, None)
            while self._due:
                due, self._due = self._due, []
                for note in map(self.writer.selection.notes.__getitem__, due):
                    self._section(self.writer.note_nodes(note), note.id, section)

    def _section(self, nodes: list[Node], story: str, citing: list[Node] | None) -> None:
        """A note stands under the headings of the section `citing` it."""
        groups, start, sections = (
            figures.with_captions([*tables.with_tabbed(nodes)]),
            0,
            self._sections,
        )

        def trial(some: Sequence[list[Node]]) -> list[Node]:
            if self._limit.tokens:  # The headings count too.
                headings = sections.headings(citing or _joined(some))
                self._place = self._place._replace(headings=headings)
            return _joined(some)

        while start < len(groups):
            count = self._most_that_fit(groups, start, trial)
            if count and not citing:
                best = sections.best_cut(groups, start, count)
                is_over = best < count and self._too_long(trial(groups[start : start + best]))
                count = count if is_over else best
            taken = _joined(groups[start : start + max(count, 1)])
            start += max(count, 1)
            shown = (
                n
                for n in taken
                if isinstance(n, TableNode) or n.runs or n.block.attachments or n.label
            )
            headings, path = sections.place(citing or taken)
            blocks = tuple({_own_id(n): None for n in shown})
            self._place = place = Piece("", "", headings, story, blocks, None if citing else path)
            if not count:
                self._group(taken, list)
                continue
            leads = sections.leads(taken, blocks) and start < len(groups) and not self._lead
            if leads and (sections.is_joining or self._too_long(groups[start])):
                self._lead = taken
            elif count == start or not (
                sections.is_scrap(taken) and self._joins(taken, place.blocks)
            ):
                self._emit(taken)

    def _joins(self, nodes: Sequence[Node], blocks: tuple[str, ...]) -> bool:
        """Put the nodes at the end of the last piece, if they can go there."""
        is_list = any(kind_of(node) == "listItem" for node in nodes)  # It might count on from one.
        if self._lead or not self.pieces or is_list or self._scribe.cited(nodes):
            return False
        last, text, words = self.pieces[-1], self._scribe.text(nodes), self._scribe.words(nodes, ())
        longer = last._replace(
            text=f"{last.text}\n\n{text}".rstrip(),
            embed_text=f"{last.embed_text}\n{words}".strip(),
            blocks=last.blocks + blocks,
        )
        if fits := self._scribe.fits(longer):
            self.pieces[-1] = longer
        return fits

    def _share(self, nodes: Sequence[Node], *, alone: bool = False) -> float:
        """With the lead, unless `alone`."""
        return self._scribe.share(nodes if alone else [*self._lead, *nodes], self._place.headings)

    def _too_long(self, nodes: Sequence[Node]) -> bool:
        return self._share(nodes) > 1

    def _emit(self, nodes: Sequence[Node]) -> None:
        scribe, place, nodes = self._scribe, self._place, [*self._lead, *nodes]
        ids = {
            **{_own_id(n): None for n in self._lead if is_seen(n)},
            **dict.fromkeys(place.blocks),
        }
        self._lead = []
        if (text := scribe.text(nodes)).strip():
            words = scribe.words(nodes, place.headings)
            self.pieces += scribe.forced(
                place._replace(text=text, embed_text=words, blocks=(*ids,))
            )
        for note in scribe.cited(nodes):
            if scribe.detached.get(note) is False:
                scribe.detached[note] = True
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
            return 2 * self._share([]) > 1
        return self._share(following, alone=True) <= 1

    def _nodes(self, nodes: Sequence[Node], wrap: _Wrap) -> None:
        """The content of cells. A heading there starts a piece, and heads only what is there."""
        place = self._place
        for _, section in groupby(tables.with_tabbed(nodes), heading_of):
            groups = figures.with_captions([*section])
            if place.story.startswith(("main", "header", "footer")):  # Else they are its mark's.
                self._place = place._replace(headings=self._sections.headings(groups[0]))
            self._pack(groups, lambda some: wrap(_joined(some)), lambda one: self._group(one, wrap))
        self._place = place

    def _group(self, group: list[Node], wrap: _Wrap) -> None:
        if len(group) > 1:
            self._apart(group, wrap)
        elif isinstance(node := group[0], TableNode):
            self._table(node, wrap)
        else:
            # An address or anchors that leave no room for words give way to them.
            anchors, block = self.writer.inline.anchors, node.block

            def is_too_long(markup: str | None) -> bool:
                return self._limit.share(lambda: (markup or "") + " " * _ROOM, str) > 1

            runs = [
                replace(run, link=None)
                if run.link and is_too_long(anchors.destination(run.link))
                else run
                for run in node.runs
            ]
            bookmarks = () if is_too_long(anchors.tags(block)) else block.bookmarks
            self._runs(replace(node, block=replace(block, bookmarks=bookmarks)), runs, wrap, 0)

    def _apart(self, group: list[Node], wrap: _Wrap) -> None:
        """A caption goes with the first or the last piece of what is too long to go whole."""
        first, last, captions = group[0], group[-1], figures.captions(group).values()
        if self._lead and self._share(wrap(group), alone=True) <= 1:
            self._emit([])
            self._emit(wrap(group))
        elif wrap is list and first in captions and 2 * self._share([first]) <= 1:
            self._lead = [*self._lead, first]
            self._group(group[1:], wrap)
        elif wrap is list and last in captions:
            self._group(group[:-1], wrap)
            if not self._joins([last], ()):
                self._pack([last], wrap, lambda node: self._group([node], wrap))
        else:
            self._pack(group, wrap, lambda node: self._group([node], wrap))

    def _table(self, table: TableNode, wrap: _Wrap) -> None:
        heads, columns = tables.heading_rows(table), table.block.columns
        head, body, covering = table.rows[:heads], table.rows[heads:], slices.origins(table)
        short = [[*map(slices.shortened, row)] for row in head]

        def build(rows: Sequence[list[CellNode]]) -> Sequence[Node]:
            rows = slices.rejoined([*short, *rows], covering)
            return wrap([replace(table, rows=rows, is_headless=not heads)])

        def split_row(row: list[CellNode]) -> None:
            self._pack(row, lambda cells: build([list(cells)]), split_cell)

        def split_cell(cell: CellNode) -> None:
            self._nodes(cell.nodes, lambda nodes: build([[CellNode(cell.cell, list(nodes))]]))

        taken = self._share(build([slices.emptied(body[-1])]), alone=True)
        # The header alone may need no HTML, where some row does.
        if self._limit.characters and self.writer.tables == "html" and not grids.fits_pipes(table):
            taken += (_TABLE_TAGS + _CELL_TAGS * columns * (heads + 1)) / self._limit.characters
        if taken < max(_FOR_THE_HEADER, 1 - _ROOM / self._limit.roughly):
            if short != head:  # It is written whole once, and then only as far as its first words.
                self._nodes([replace(table, rows=head, is_headless=True)], wrap)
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
            cited, detached = (
                self._scribe.cited([*self._lead, *build([atom])]),
                self._scribe.detached,
            )
            if fineness and notes and (held := [n for n in cited if n not in detached]):
                detached.update(dict.fromkeys(held, False))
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
