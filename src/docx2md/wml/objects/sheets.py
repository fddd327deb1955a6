"""The shown range of a worksheet as a table, whichever format it was read from."""

from bisect import bisect_left
from typing import NamedTuple, TypeAlias

from docx2md.model.blocks import Cell, Font, Paragraph, Row, Run, Table, XmlSpan
from docx2md.wml.colours import TRANSPARENT, WHITE
from docx2md.wml.concealment import looks
from docx2md.wml.concealment.withholding import REDACTED
from docx2md.wml.draft import Draft
from docx2md.wml.objects import cell_formats
from docx2md.wml.vocabulary import xml_safe

Range: TypeAlias = tuple[range, range]
"""Rows and columns, from 0."""

EVERYTHING = range(1 << 20), range(1 << 14)
LOWEST_ROW, NARROWEST_COLUMN = 3, 0.25
"""In points, and in digits. No character can be read in a row or column that is no larger."""


class SheetCell(NamedTuple):
    value: float | str
    code: str
    """Its number format."""
    font: Font
    """With its fill as the shading."""


class Sheet(NamedTuple):
    cells: dict[tuple[int, int], SheetCell]
    """By row and column, those in the shown range that are neither empty nor hidden."""
    merges: list[Range]
    epoch: int


def _text(host: Draft, cell: SheetCell, epoch: int) -> str:
    text, colour = cell_formats.shown(cell.value, cell.code, epoch)
    font = cell.font._replace(colour=colour or cell.font.colour)
    if not text.strip() and cell.value:  # As the format `;;;` hides any value.
        text = cell.value if isinstance(cell.value, str) else cell_formats.general(cell.value)
        font = Font(colour=TRANSPARENT, shading=WHITE)
    if reason := looks.withholds(host, font, text):
        host.withhold("concealed", len(text))
        return REDACTED if reason == looks.BLACKED_OUT else ""
    return text


def as_table(host: Draft, draft: Draft, sheet: Sheet, span: XmlSpan | None) -> Table | None:
    """Rows and columns that are wholly empty only lay the sheet out, and are left out."""
    log = draft.scope.document.package.log
    # Any number of cells can show one shared string.
    strings = [cell.value for cell in sheet.cells.values() if isinstance(cell.value, str)]
    repeated = sum(map(len, strings)) - sum(map(len, set(strings)))
    log.spend("repeated_bytes", repeated, "the workbook's strings")
    texts = {at: _text(host, cell, sheet.epoch) for at, cell in sorted(sheet.cells.items())}
    texts = {at: text for at, text in texts.items() if text}
    rows, columns = (sorted({position[axis] for position in texts}) for axis in (0, 1))
    log.spend("grid_positions", len(rows) * len(columns), "the tables")
    merges = {(down.start, across.start): (down, across) for down, across in sheet.merges}
    table = Table(draft.take_id(), [Row([]) for _ in rows], len(columns), None, span)
    row_at, column_at = ({n: index for index, n in enumerate(axis)} for axis in (rows, columns))
    for (r, c), text in texts.items():
        row, cell = table.rows[row_at[r]], Cell([], column_at[c])
        if row.cells and row.cells[-1].column + row.cells[-1].column_span > cell.column:
            continue  # A merged cell covers it.
        if (r, c) in merges:
            cell.column_span = max(1, bisect_left(columns, merges[r, c][1].stop) - cell.column)
        cell.blocks.append(
            Paragraph(draft.take_id(), [Run(xml_safe(text.replace("\r", "")))], xml_span=span)
        )
        row.cells.append(cell)
    return table if rows else None
