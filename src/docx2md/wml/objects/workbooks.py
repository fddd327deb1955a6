"""An embedded workbook (§18) as the one range of one sheet that its picture shows.

That range may be a few cells of a large sheet, so rows and strings are dropped as they are parsed.
"""

import math
import re
from collections.abc import Iterator

from docx2md.cover.records import Member
from docx2md.errors import UnsupportedFeature
from docx2md.model.blocks import Font
from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.opc.xml import Element, local_name
from docx2md.wml import colours
from docx2md.wml.colours import BLACK, CLEAR, UNKNOWN, WHITE, Colour
from docx2md.wml.objects import cell_formats, sheets
from docx2md.wml.objects.sheets import Range, Sheet, SheetCell
from docx2md.wml.vocabulary import R, S, child, integer, is_on, transitional, value

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]{1,7})")
# Whatever else a theme or palette changes, its first two colours are the paper and the ink.
_OF_THEME = {"0": WHITE, "1": BLACK}
_INDEXED = {"0": BLACK, "1": WHITE, "8": BLACK, "9": WHITE, "64": BLACK, "65": WHITE}
_RECOLOURING = ("conditionalFormatting", "tableParts", "picture")
"""With one of these in a sheet, a cell's own colours may not be those that it shows."""


def read_workbook(package: Package) -> Sheet:
    name = package.related("", "officeDocument") or ""
    book = transitional(package.parse(_member(package, name)))
    listed = book.findall(f"{S}sheets/{S}sheet")
    active = integer(value(book.find(f"{S}bookViews/{S}workbookView"), "activeTab")) or 0
    chosen = listed[active].get(R + "id", "") if 0 <= active < len(listed) else ""
    link = package.relationships(name).get(chosen)
    if link is None or link.kind != "worksheet":
        raise UnsupportedFeature("it shows no worksheet")
    shown = _range(value(child(book, S + "oleSize"), "ref")) or sheets.EVERYTHING
    sheet = _Worksheet(shown)
    for element in _finished(package, names.resolve(name, link.target), "sheetData"):
        sheet.take(element)
    wanted = {cell.findtext(S + "v") for cell in sheet.cells.values() if cell.get("t") == "s"}
    strings = _shared_strings(package, package.related(name, "sharedStrings"), wanted)
    styles = _styles(package, package.related(name, "styles"))
    cells = {}
    for position, cell in sheet.cells.items():
        code, font = styles.get(integer(cell.get("s", "0")), ("", Font()))
        if (stored := _value(cell, strings)) != "":
            cells[position] = SheetCell(stored, code, Font() if sheet.is_recoloured else font)
    is_1904 = is_on(value(child(book, S + "workbookPr"), "date1904") or "0")
    return Sheet(cells, sheet.merges, 1904 if is_1904 else 1900)


def _member(package: Package, name: str) -> Member:
    member = package.part(name) if name else None
    if member is None:
        raise UnsupportedFeature("a part of the workbook is missing")
    return member


def _finished(package: Package, name: str, holder: str = "") -> Iterator[Element]:
    """The root's children, each removed as it ends; but for `holder`, the children of that."""

    def taken(parent: Element, end: int | None) -> Iterator[Element]:
        elements = parent[:end]
        del parent[:end]
        for each in elements:
            yield from map(transitional, each[:] if local_name(each) == holder else [each])

    root = None
    for root in package.grow(_member(package, name)):
        yield from taken(root, -1)
        if len(root) and local_name(root[0]) == holder:
            yield from taken(root[0], -1)
    if root is not None:
        yield from taken(root, None)


class _Worksheet:
    """Of the elements that it is given, it keeps what bears on the shown range."""

    def __init__(self, shown: Range) -> None:
        self.cells: dict[tuple[int, int], Element] = {}
        self.merges: list[Range] = []
        self.is_recoloured = False
        self._rows, self._columns = shown
        self._hidden = bytearray(len(sheets.EVERYTHING[1]))
        self._number = 0

    def take(self, element: Element) -> None:
        name = local_name(element)
        self.is_recoloured |= name in _RECOLOURING
        if name == "row":
            self._row(element)
        elif name == "mergeCells":
            self.merges += filter(None, (_range(each.get("ref")) for each in element))
        elif name == "cols":
            for each in element[: len(self._hidden)]:
                if _is_hidden(each, "width", sheets.NARROWEST_COLUMN):
                    span = slice(
                        max((integer(each.get("min")) or 0) - 1, 0), integer(each.get("max")) or 0
                    )
                    self._hidden[span] = b"\1" * len(self._hidden[span])

    def _row(self, row: Element) -> None:
        """A row or cell with no address follows the one before."""
        self._number, column = integer(row.get("r")) or self._number + 1, -1
        if self._number - 1 not in self._rows or _is_hidden(row, "ht", sheets.LOWEST_ROW):
            return
        for cell in row.iterchildren(S + "c"):
            address = _ADDRESS.fullmatch(cell.get("r", ""))
            column = _position(*address.groups())[1] if address else column + 1
            if len(cell) and column in self._columns and not any(self._hidden[column : column + 1]):
                self.cells[self._number - 1, column] = cell


def _is_hidden(element: Element, measure: str, least: float) -> bool:
    return is_on(element.get("hidden", "0")) or _number(element.get(measure)) <= least


def _number(text: str | None) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return math.nan


def _position(letters: str, digits: str) -> tuple[int, int]:
    column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    return int(digits) - 1, column - 1


def _range(reference: str | None) -> Range | None:
    if not (corners := [_position(*each) for each in _ADDRESS.findall(reference or "")]):
        return None
    (top, left), (bottom, right) = corners[0], corners[-1]
    return range(top, bottom + 1), range(left, right + 1)


def _shared_strings(package: Package, name: str | None, wanted: set[str | None]) -> dict[int, str]:
    indexes = set(map(integer, wanted))
    items = enumerate(_finished(package, name)) if name and wanted else ()
    return {index: _string(item) for index, item in items if index in indexes}


def _string(item: Element) -> str:
    """Its runs, but not the phonetic guide above them."""
    return "".join(t.text or "" for t in (*item.iterfind(S + "t"), *item.iterfind(f"{S}r/{S}t")))


def _value(cell: Element, strings: dict[int, str]) -> float | str:
    kind, stored = cell.get("t", "n"), cell.findtext(S + "v") or ""
    if (inline := child(cell, S + "is")) is not None:
        return _string(inline)
    if kind == "s":
        index = integer(stored)
        return "" if index is None else strings.get(index, "")
    if kind == "b":
        return "TRUE" if is_on(stored) else "FALSE"
    return number if kind == "n" and math.isfinite(number := _number(stored)) else stored


def _styles(package: Package, name: str | None) -> dict[int | None, tuple[str, Font]]:
    """By its index, each cell style's number format and look."""
    if name is None:
        return {}
    root = transitional(package.parse(_member(package, name)))
    codes: dict[int | None, str] = {**cell_formats.BUILT_IN}
    for each in root.iterfind(f"{S}numFmts/{S}numFmt"):
        codes[integer(each.get("numFmtId"))] = each.get("formatCode", "")
    indexed = {} if child(root, S + "colors") is not None else _INDEXED
    fonts: dict[int | None, Element] = dict(enumerate(root.iterfind(f"{S}fonts/{S}font")))
    fills: dict[int | None, Element] = dict(enumerate(root.iterfind(f"{S}fills/{S}fill")))
    found: dict[int | None, tuple[str, Font]] = {}
    for index, style in enumerate(root.iterfind(f"{S}cellXfs/{S}xf")):
        font, fill = (
            fonts.get(integer(style.get("fontId"))),
            fills.get(integer(style.get("fillId"))),
        )
        size = _number(value(child(font, S + "sz"), "val"))
        look = Font(
            half_points=max(round(2 * size), 1) if 0 < size < 1000 else 20,
            colour=_colour(child(font, S + "color"), indexed) or BLACK,
            shading=_fill(fill, indexed),
        )
        found[index] = codes.get(integer(style.get("numFmtId")), ""), look
    return found


def _colour(given: Element | None, indexed: dict[str, str]) -> Colour:
    if given is None or is_on(given.get("auto", "0")):
        return CLEAR
    if abs(_number(given.get("tint", "0"))) > 0.05:
        return UNKNOWN
    named = _OF_THEME.get(given.get("theme", "")) or indexed.get(given.get("indexed", ""))
    return named or colours.colour(given.get("rgb", "")[-6:]) or UNKNOWN


def _fill(fill: Element | None, indexed: dict[str, str]) -> Colour:
    pattern = child(fill, S + "patternFill")
    kind = (
        "none"
        if fill is None
        else "gradient"
        if pattern is None
        else pattern.get("patternType", "none")
    )
    if kind == "solid":
        return _colour(child(pattern, S + "fgColor"), indexed) or UNKNOWN
    return CLEAR if kind == "none" else UNKNOWN
