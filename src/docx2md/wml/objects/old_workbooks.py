"""An embedded workbook of Excel 97-2003, as the one range of one sheet that its picture shows."""

import io
import struct
from typing import Any

import xlrd

from docx2md.errors import UnsupportedFeature
from docx2md.model.blocks import Font
from docx2md.wml.colours import BLACK, CLEAR, UNKNOWN
from docx2md.wml.objects import cell_formats, sheets
from docx2md.wml.objects.sheets import Range, Sheet, SheetCell

_OLE_SIZE, _WINDOW, _CONDITIONAL_FORMAT = 0xDE, 0x3D, 0x1B0
_NAMED: dict[int, Any] = {
    xlrd.XL_CELL_BOOLEAN: ("FALSE", "TRUE"),
    xlrd.XL_CELL_ERROR: xlrd.error_text_from_code,
}


def read_old_workbook(stream: bytes) -> Sheet:
    """Given its stream "Workbook"."""
    try:
        return _read(stream)
    except UnsupportedFeature:
        raise
    except Exception as error:  # xlrd lets through whatever a damaged file causes.
        raise UnsupportedFeature(f"its workbook is damaged: {error}") from error


def _read(stream: bytes) -> Sheet:
    (rows, columns), active, has_conditions = _passed_over(stream)
    book = xlrd.open_workbook(
        file_contents=stream,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=io.StringIO(),
    )
    if book._all_sheets_map[active] < 0:
        raise UnsupportedFeature("it shows no worksheet")
    sheet, cells = book.sheet_by_index(book._all_sheets_map[active]), {}
    for r in rows[: max(0, sheet.nrows - rows.start)]:
        for c, cell in enumerate(sheet.row(r)):
            sizes = sheet.rowinfo_map.get(r), sheet.colinfo_map.get(c)
            if cell.value != "" and c in columns and not any(s and s.hidden for s in sizes):
                style = book.xf_list[cell.xf_index]
                key = style.format_key
                code = book.format_map[key].format_str or ""
                # Only the file knows the currency of those that are built in.
                code = code if key in range(5, 9) else cell_formats.BUILT_IN.get(key) or code
                value = _NAMED[cell.ctype][cell.value] if cell.ctype in _NAMED else cell.value
                cells[r, c] = SheetCell(
                    value, code, Font() if has_conditions else _font(book, style)
                )
    merges = [(range(a, b), range(c, d)) for a, b, c, d in sheet.merged_cells]
    return Sheet(cells, merges, 1904 if book.datemode else 1900)


def _passed_over(stream: bytes) -> tuple[Range, int, bool]:
    """What xlrd does not read: the shown range and sheet, and whether conditions set colours."""
    shown, active, has_conditions, at = sheets.EVERYTHING, 0, False, 0
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        if kind == _OLE_SIZE:
            top, bottom, left, right = struct.unpack_from("<2xHHBB", stream, at + 4)
            shown = range(top, bottom + 1), range(left, right + 1)
        elif kind == _WINDOW:
            (active,) = struct.unpack_from("<10xH", stream, at + 4)
        has_conditions |= kind == _CONDITIONAL_FORMAT
        at += 4 + size
    return shown, active, has_conditions


def _font(book: Any, style: Any) -> Font:
    def colour(index: int, otherwise: str) -> str:
        channels = book.colour_map.get(index)
        return bytes(channels).hex().upper() if channels else otherwise

    font, fill = book.font_list[style.font_index], style.background
    patterns = {0: CLEAR, 1: colour(fill.pattern_colour_index, UNKNOWN)}
    ink = colour(font.colour_index, BLACK)
    return Font(
        None, font.height // 10, colour=ink, shading=patterns.get(fill.fill_pattern, UNKNOWN)
    )
