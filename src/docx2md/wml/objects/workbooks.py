"""An embedded workbook (§18) as the one range of one sheet that its picture shows."""

import io
import math
import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from docx2md.errors import UnsupportedFeature
from docx2md.model.blocks import Cell, Paragraph, Row, Run, Table, XmlSpan
from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.objects import cell_formats
from docx2md.wml.vocabulary import R, S, child, integer, is_on, transitional, value, xml_safe

_Range: TypeAlias = tuple[range, range]
"""Rows and columns, from 0."""

_EVERYTHING = range(1 << 20), range(1 << 14)
_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
_OLE_SIZE, _WINDOW, _END_OF_GLOBALS = 0xDE, 0x3D, 0x0A


class Sheet(NamedTuple):
    texts: dict[tuple[int, int], str]
    """By row and column, the cells that are shown and not empty."""
    merges: list[_Range]


def read_workbook(package: Package) -> Sheet:
    name = package.related("", "officeDocument") or ""
    book = _root(package, name)
    sheets = book.findall(f"{S}sheets/{S}sheet")
    active = integer(value(book.find(f"{S}bookViews/{S}workbookView"), "activeTab")) or 0
    link = (
        package.relationships(name).get(sheets[active].get(R + "id", ""))
        if 0 <= active < len(sheets)
        else None
    )
    if link is None or link.kind != "worksheet":
        raise UnsupportedFeature("it shows no worksheet")
    sheet = _root(package, names.resolve(name, link.target))
    rows, columns = _range(value(child(book, S + "oleSize"), "ref")) or _EVERYTHING
    hidden = [
        range((integer(each.get("min")) or 0) - 1, integer(each.get("max")) or 0)
        for each in sheet.iterfind(f"{S}cols/{S}col")
        if is_on(each.get("hidden", "0"))
    ][: len(_EVERYTHING[1])]
    cells = [(r, c, cell) for r, c, cell in _cells(sheet) if r in rows and c in columns]
    unseen = {c for c in {c for _, c, _ in cells} if any(c in each for each in hidden)}
    values = _Values(package, name, book)
    merges = (_range(each.get("ref")) for each in sheet.iter(S + "mergeCell"))
    texts = {(r, c): text for r, c, cell in cells if c not in unseen and (text := values.of(cell))}
    return Sheet(texts, [each for each in merges if each])


def _root(package: Package, name: str | None) -> Element:
    member = package.part(name) if name else None
    if member is None:
        raise UnsupportedFeature("a part of the workbook is missing")
    return transitional(package.parse(member))


def _position(letters: str, digits: str) -> tuple[int, int]:
    column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    return int(digits) - 1, column - 1


def _range(reference: str | None) -> _Range | None:
    if not (corners := [_position(*each) for each in _ADDRESS.findall(reference or "")]):
        return None
    (top, left), (bottom, right) = corners[0], corners[-1]
    return range(top, bottom + 1), range(left, right + 1)


def _cells(sheet: Element) -> Iterator[tuple[int, int, Element]]:
    """Those in rows that are not hidden. A row or cell with no address follows the one before."""
    number = 0
    for row in sheet.iterfind(f"{S}sheetData/{S}row"):
        number, column = integer(row.get("r")) or number + 1, -1
        for cell in () if is_on(row.get("hidden", "0")) else row.iterchildren(S + "c"):
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = _position(*address.groups())[1] if address else column + 1
            yield number - 1, column, cell


class _Values:
    def __init__(self, package: Package, name: str, book: Element) -> None:
        strings, styles = (package.related(name, kind) for kind in ("sharedStrings", "styles"))
        self._strings = [*map(_string, _root(package, strings))] if strings else []
        self._codes: list[str] = []
        if styles:
            root = _root(package, styles)
            codes: dict[int | None, str] = {**cell_formats.BUILT_IN}
            for each in root.iterfind(f"{S}numFmts/{S}numFmt"):
                codes[integer(each.get("numFmtId"))] = each.get("formatCode", "")
            used = root.iterfind(f"{S}cellXfs/{S}xf")
            self._codes = [codes.get(integer(each.get("numFmtId")), "") for each in used]
        is_1904 = is_on(value(child(book, S + "workbookPr"), "date1904") or "0")
        self._epoch = 1904 if is_1904 else 1900

    def of(self, cell: Element) -> str:
        kind, stored = cell.get("t", "n"), cell.findtext(S + "v") or ""
        if (inline := child(cell, S + "is")) is not None:
            return _string(inline)
        if kind == "s":
            return _nth(self._strings, stored)
        if kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        try:
            number = float(stored) if kind == "n" else math.nan
        except ValueError:
            return stored
        code = _nth(self._codes, cell.get("s", "0"))
        return cell_formats.shown(number, code, self._epoch) if math.isfinite(number) else stored


def _nth(texts: list[str], index: str) -> str:
    number = integer(index)
    return texts[number] if number is not None and 0 <= number < len(texts) else ""


def _string(item: Element) -> str:
    """Its runs, but not the phonetic guide above them."""
    return "".join(t.text or "" for t in (*item.iterfind(S + "t"), *item.iterfind(f"{S}r/{S}t")))


def read_old_workbook(stream: bytes) -> Sheet:
    """One of Excel 97-2003, from its stream "Workbook"."""
    import xlrd

    (rows, columns), active, at, kind = _EVERYTHING, 0, 0, 0
    try:
        while kind != _END_OF_GLOBALS:  # xlrd passes over these two records.
            kind, size = struct.unpack_from("<HH", stream, at)
            if kind == _OLE_SIZE:
                top, bottom, left, right = struct.unpack_from("<2xHHBB", stream, at + 4)
                rows, columns = range(top, bottom + 1), range(left, right + 1)
            elif kind == _WINDOW:
                (active,) = struct.unpack_from("<10xH", stream, at + 4)
            at += 4 + size
        book = xlrd.open_workbook(
            file_contents=stream,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
        sheet, texts = book.sheet_by_index(book._all_sheets_map[active]), {}
        if book._all_sheets_map[active] < 0:
            raise UnsupportedFeature("it shows no worksheet")
        for r in rows[: max(0, sheet.nrows - rows.start)]:
            for c, cell in enumerate(sheet.row(r)):
                sizes = sheet.rowinfo_map.get(r), sheet.colinfo_map.get(c)
                if cell.value != "" and c in columns and not any(s and s.hidden for s in sizes):
                    key = book.xf_list[cell.xf_index].format_key
                    code = cell_formats.BUILT_IN.get(key) or book.format_map[key].format_str or ""
                    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                        texts[r, c] = cell_formats.shown(cell.value, code, 1900 + 4 * book.datemode)
                    else:
                        named = {4: ("FALSE", "TRUE"), 5: xlrd.error_text_from_code}.get(cell.ctype)
                        texts[r, c] = named[cell.value] if named else cell.value
        return Sheet(texts, [(range(a, b), range(c, d)) for a, b, c, d in sheet.merged_cells])
    except UnsupportedFeature:
        raise
    except Exception as error:  # xlrd lets through whatever a damaged file causes.
        raise UnsupportedFeature(f"its workbook is damaged: {error}") from error


def as_table(draft: Draft, sheet: Sheet, span: XmlSpan | None) -> Table | None:
    """Rows and columns that are wholly empty only lay the sheet out, and are left out."""
    rows, columns = (sorted({position[axis] for position in sheet.texts}) for axis in (0, 1))
    log = draft.scope.document.package.log
    log.spend("grid_positions", len(rows) * len(columns), "the tables")
    # Any number of cells can show one shared string.
    repeated = sum(map(len, sheet.texts.values())) - sum(map(len, set(sheet.texts.values())))
    log.spend("repeated_bytes", repeated, "the workbook's strings")
    merges = {(down.start, across.start): (down, across) for down, across in sheet.merges}
    table = Table(draft.take_id(), [Row([]) for _ in rows], len(columns), None, span)
    row_at, column_at = ({n: index for index, n in enumerate(axis)} for axis in (rows, columns))
    for (r, c), text in sorted(sheet.texts.items()):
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
