"""Tables (§17.4): physical rows and cells, their place in the grid, and their style's regions."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from docx2md.model.blocks import Block, Cell, Row, Table
from docx2md.opc.xml import Element
from docx2md.wml import colours, revisions, wrappers
from docx2md.wml.colours import Colour
from docx2md.wml.draft import Draft
from docx2md.wml.properties import RunProperties, twips
from docx2md.wml.styles import FILL, NO_STYLE, TABLE_REGIONS
from docx2md.wml.vocabulary import W, child, children, integer, is_on, switched_on, value
from docx2md.wml.wrappers import IGNORED, REMOVED, WRAPPERS

BlocksReader: TypeAlias = Callable[[Iterable[Element], list[Block], RunProperties], None]

WIDEST = 63
"""Word's most columns. A span past this and past the table's own grid is an odd value."""

_ROW, _CELL, _CELL_PROPERTIES = W + "tr", W + "tc", W + "tcPr"
_LOOK = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}
_CHANGES = {W + "tblPrChange": "table", W + "trPrChange": "row", W + "tcPrChange": "cell"}
_PROPERTIES = {name: (W + name, f"{W}{name}Change") for name in ("tblPr", "trPr", "tcPr")}
_SPAN, _ACROSS, _DOWN = W + "gridSpan", W + "hMerge", W + "vMerge"
_SHADING, _HEIGHT = W + "shd", W + "trHeight"
_BEFORE, _HEADER = W + "gridBefore", W + "tblHeader"
_FLAT = 60  # Twips. A row of 3 points ends above the tallest letters of its first line.
_TRACKED_MERGE = W + "cellMerge"
_TRACKED = frozenset({_TRACKED_MERGE, *_CHANGES, *wrappers.REVISIONS})


class TableReader:
    """Reads one table."""

    def __init__(
        self, draft: Draft, blocks: BlocksReader, inline: Callable[[Iterable[Element]], None]
    ) -> None:
        self._draft = draft
        self._read_blocks = blocks
        self._read_inline = inline
        self._rows: list[Row] = []
        self._merging: dict[int, Cell] = {}
        """By column, the cells that the next row may continue."""
        self._style = NO_STYLE
        self._plain: RunProperties = ()
        self._regions: dict[tuple[object, ...], RunProperties] = {}
        self._look: set[str] = set()
        self._grid = 0
        self._around = colours.CLEAR
        """What shows through a cell that has no shading."""
        self._last_row: Element | None = None
        self._is_in_flat_row = False

    def read(self, element: Element) -> Table | None:
        draft, document = self._draft, self._draft.scope.document
        table_id = draft.take_id()
        settings = self._settings(element, "tblPr")
        self._style = document.styles.get(value(settings.get(W + "tblStyle")), "table")
        self._plain = tuple(self._style.run.items())
        if self._style.regions:
            self._look = _look(settings.get(W + "tblLook"))
            self._last_row = _last(element, _ROW)
        grid = child(element, W + "tblGrid")
        self._grid = 0 if grid is None else len(grid)
        outside, own = draft.shading, settings.get(_SHADING)
        self._is_in_flat_row = draft.is_flat
        # A floating table may lie over anything.
        behind = colours.UNKNOWN if W + "tblpPr" in settings else outside
        self._around = (own is not None and colours.shading(own)) or behind
        for row in self._unwrapped(element[:], _ROW):
            self._row(row)
        draft.shading, draft.is_flat = outside, self._is_in_flat_row
        if not self._rows:
            return None
        columns = max(row.cells[-1].column + row.cells[-1].column_span for row in self._rows)
        document.package.log.spend("grid_positions", len(self._rows) * columns, "the tables")
        return Table(table_id, self._rows, columns, self._style.name, draft.span(element))

    def _unwrapped(self, elements: Iterable[Element], wanted: str) -> Iterator[Element]:
        for element in elements:
            tag: str = element.tag  # type: ignore[assignment]
            if tag == wanted:
                yield element
            elif tag in IGNORED:
                pass
            elif wrapper := WRAPPERS.get(tag):
                yield from self._unwrapped(wrapper(self._draft, element), wanted)
            else:
                self._read_inline([element])

    def _settings(self, owner: Element, name: str) -> dict[str, Element]:
        tag, change_tag = _PROPERTIES[name]
        settings = children(child(owner, tag))
        if (change := settings.get(change_tag)) is not None:
            revisions.record(self._draft, "format", _CHANGES[str(change.tag)], change, None)
            if self._draft.profile.tracked == "original":
                kept = {tag: setting for tag, setting in settings.items() if tag in _TRACKED}
                return children(child(change, tag)) | kept
        return settings

    def _content(
        self, owner: Element, settings: dict[str, Element], target: str
    ) -> Iterable[Element] | None:
        """The children of a tracked row or cell, or None if the profile removes it."""
        is_styled = self._style.regions or FILL in self._style.run
        self._draft.shading = colours.UNKNOWN if is_styled else self._around
        marks = wrappers.effects(self._draft, settings.values(), target, owner)
        if (removed := REMOVED[self._draft.profile.tracked]) and removed in marks:
            wrappers.skip(self._draft, removed, owner)
            return None
        return wrappers.tracked(self._draft, owner, marks)

    def _span(self, setting: Element, column: int, least: int) -> int:
        span = integer(value(setting)) or least
        if span < least or (span > WIDEST and column + span > self._grid):
            self._draft.scope.report("odd_value", f"a span of {span} grid columns")
            # One odd span costs only itself, but a table full of them is past the limit.
            log = self._draft.scope.document.package.log
            if 0 < span <= log.limits.grid_positions // 10:
                log.spend("grid_positions", span, "the tables")
            return least
        return span

    def _row(self, element: Element) -> None:
        settings = self._settings(element, "trPr")
        is_tracked = not _TRACKED.isdisjoint(settings)
        is_flat = _HEIGHT in settings and _is_flat(settings[_HEIGHT])
        self._draft.is_flat = is_flat or self._is_in_flat_row
        content = self._content(element, settings, "row") if is_tracked else element[:]
        if content is None:
            return
        column = self._span(settings[_BEFORE], 0, 0) if _BEFORE in settings else 0
        above, self._merging = self._merging, {}
        cells: list[Cell] = []
        draft, left, around = self._draft, None, self._around
        if len(element) and (exception := child(element[0], _SHADING)) is not None:  # `tblPrEx`
            around = colours.shading(exception) or around
        last = _last(element, _CELL) if self._style.regions else None
        for source in self._unwrapped(content, _CELL):
            blocks: Iterable[Element] | None = (inner := source[:])
            is_first = bool(inner) and inner[0].tag == _CELL_PROPERTIES
            own = children(inner.pop(0) if is_first else child(source, _CELL_PROPERTIES))
            if not _TRACKED.isdisjoint(own):
                own = self._settings(source, "tcPr")
                blocks = self._content(source, own, "cell")
            if blocks is None:
                continue
            cell = Cell([], column, self._span(own[_SPAN], column, 1) if _SPAN in own else 1)
            column += cell.column_span
            if left and _continues(own.get(_ACROSS)):
                left.column_span += 0 if left.covered else cell.column_span
                cell.covered = "left"
            else:
                left = cell if _ACROSS in own else None
                if (_DOWN in own or _TRACKED_MERGE in own) and (merge := self._merge(own)):
                    self._merge_down(cell, merge, above.get(cell.column), left)
            if cell.covered:  # Word does not show what a covered cell holds.
                wrappers.skip(self._draft, "merged_cell", source)
            else:
                region = self._region(element, len(cells), source is last)
                # A cell that is merged downwards has the height of all its rows.
                draft.is_flat = (is_flat and _DOWN not in own) or self._is_in_flat_row
                draft.shading = self._shading(own.get(_SHADING), region, around)
                self._read_blocks(blocks, cell.blocks, region)
            cells.append(cell)
        if cells:
            header = switched_on(settings.get(_HEADER))
            self._rows.append(Row(cells, header and (not self._rows or self._rows[-1].header)))

    def _shading(self, own: Element | None, region: RunProperties, around: Colour) -> Colour:
        if own is not None:
            return colours.shading(own) or around
        return (region and dict(region).get(FILL)) or around

    def _merge(self, settings: dict[str, Element]) -> str | None:
        """A cell's part in a vertical merge, `rest` or `cont`, which a change may set."""
        if (change := settings.get(_TRACKED_MERGE)) is None:
            return "cont" if _continues(settings[_DOWN]) else "rest"
        revisions.record(self._draft, "format", "cell", change, None)
        return change.get(
            W + ("vMergeOrig" if self._draft.profile.tracked == "original" else "vMerge")
        )

    def _merge_down(self, cell: Cell, merge: str, top: Cell | None, left: Cell | None) -> None:
        if top and merge == "cont" and (left or top.column_span == cell.column_span):
            top.row_span += 1
            cell.covered = "above"
        self._merging[cell.column] = top if top and cell.covered else cell

    def _region(self, row: Element, index: int, last: bool) -> RunProperties:
        """What the table style gives the runs of one cell (§17.7.6)."""
        style, look = self._style, self._look
        if not style.regions:
            return self._plain
        top = not self._rows and "firstRow" in look
        bottom = row is self._last_row and "lastRow" in look
        start, end = not index and "firstColumn" in look, last and "lastColumn" in look
        row_band = (len(self._rows) - ("firstRow" in look)) // style.bands[0] % 2 + 1
        column_band = (index - ("firstColumn" in look)) // style.bands[1] % 2 + 1
        if (key := (top, bottom, start, end, row_band, column_band)) in self._regions:
            return self._regions[key]
        applies = {
            "wholeTable": True,
            f"band{column_band}Vert": not ("noVBand" in look or start or end),
            f"band{row_band}Horz": not ("noHBand" in look or top or bottom),
            "firstRow": top,
            "lastRow": bottom,
            "firstCol": start,
            "lastCol": end,
            "nwCell": top and start,
            "neCell": top and end,
            "swCell": bottom and start,
            "seCell": bottom and end,
        }
        run = dict(style.run)
        for region in TABLE_REGIONS:
            if applies.get(region):
                run |= style.regions.get(region, {})
        return self._regions.setdefault(key, tuple(run.items()))


def _is_flat(height: Element) -> bool:
    return height.get(W + "hRule") == "exact" and 0 < (twips(value(height)) or 0) <= _FLAT


def _continues(merge: Element | None) -> bool:
    """A bare merge continues (§17.4.84)."""
    return merge is not None and value(merge) != "restart"


def _look(element: Element | None) -> set[str]:
    """The attributes win over the older bit mask. With neither, Word takes 04A0."""
    mask = integer(value(element), 16)
    if mask is None:
        mask = 0x04A0 if element is None else 0
    stated = {name: value(element, W + name) for name in _LOOK}
    return {n for n, bit in _LOOK.items() if (is_on(stated[n]) if stated[n] else mask & bit)}


def _last(parent: Element, tag: str) -> Element | None:
    for element in reversed(parent):
        if element.tag == tag:
            return element
        if element.tag in WRAPPERS and (found := _last(element, tag)) is not None:
            return found
    return None
