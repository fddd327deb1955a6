"""A chart (§21.2) as its title and a table of the values that it caches.

Only the points that are there make rows; the counts that a cache declares are not believed.
"""

import math
from typing import TypeAlias

from docx2md.model.blocks import Cell, Paragraph, Row, Run, Table
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.drawing.shape_text import shape_paragraph
from docx2md.wml.objects import cell_formats
from docx2md.wml.vocabulary import CX, A, C, child, children, integer, switched_on, value

_Points: TypeAlias = dict[int, str]


def read_chart(draft: Draft, root: Element) -> None:
    own = CX if root.tag == CX + "chartSpace" else C
    chart = child(root, own + "chart")
    area = child(chart, own + "plotArea")
    if (title := child(chart, own + "title")) is not None:
        lines = [shape_paragraph(draft, line) for line in _rich_lines(title)]
        cached = Run(" ".join(_points(title, 1900).values()) or (not lines and _text(title)) or "")
        lines.append(Paragraph(draft.take_id(), [cached], xml_span=draft.span(title)))
        draft.story.blocks += [line for line in lines if line.text.strip()]
    if area is None:
        return
    epoch = 1904 if switched_on(child(root, C + "date1904"), "val") else 1900
    columns = _newer_columns(root, area) if own == CX else _columns(area, epoch)
    indexes = sorted({index for _, points in columns for index in points})
    if not indexes:
        return
    log = draft.scope.document.package.log
    log.spend("grid_positions", (len(indexes) + 1) * len(columns), "the tables")
    table = Table(draft.take_id(), [], len(columns), None, draft.span(area))
    # Rows hold only the cells that have a value, so that sparse series stay small.
    rows: dict[int, list[tuple[int, str]]] = {index: [] for index in indexes}
    for column, (_, points) in enumerate(columns):
        for index, text in points.items():
            rows[index].append((column, text))
    for texts in ([(n, name) for n, (name, _) in enumerate(columns)], *rows.values()):
        cells = [
            Cell([Paragraph(draft.take_id(), [Run(text)], xml_span=table.xml_span)], column)
            for column, text in texts
        ]
        table.rows.append(Row(cells, header=not table.rows))
    draft.story.blocks.append(table)
    for axis in area.iterchildren(C + "valAx", C + "serAx"):
        lines = [shape_paragraph(draft, line) for line in _rich_lines(child(axis, C + "title"))]
        draft.story.blocks += [line for line in lines if line.text.strip()]


def _rich_lines(title: Element | None) -> list[Element]:
    texts = () if title is None else title.iterchildren(C + "tx", CX + "tx")
    return [line for text in texts for line in text.iter(A + "p")]


def _text(label: Element | None) -> str:
    return " ".join(text.text or "" for text in (() if label is None else label.iter(CX + "v")))


def _newer_columns(root: Element, area: Element) -> list[tuple[str, _Points]]:
    """Of the kinds since Office 2016, such as waterfalls, whose series name their data by id."""
    data = {each.get("id"): each for each in root.iter(CX + "data")}
    columns: list[tuple[str, _Points]] = []
    shown: _Points = {}
    for number, series in enumerate(area.iter(CX + "series"), 1):
        for dimension in data.pop(value(child(series, CX + "dataId"), "val"), ()):
            points = _points(dimension, 1900)
            if dimension.tag == CX + "numDim" and dimension.get("type") != "cat":
                columns.append((_text(child(series, CX + "tx")) or f"Series {number}", points))
            elif points and points != shown:
                columns.append(("", shown := points))
    return columns


def _columns(area: Element, epoch: int) -> list[tuple[str, _Points]]:
    """A column for each series, after one for its categories wherever those change."""
    axis = next(area.iterchildren(C + "catAx", C + "dateAx"), None)
    lines = _rich_lines(child(axis, C + "title"))
    heading = " ".join("".join(t.text or "" for t in line.iter(A + "t")) for line in lines)
    columns: list[tuple[str, _Points]] = []
    shown: _Points = {}
    for number, series in enumerate(area.iter(C + "ser"), 1):
        parts = children(series)
        label = parts.get(C + "tx")
        texts = () if label is None else label.iter(C + "v")
        name = " ".join(text.text or "" for text in texts) or f"Series {number}"
        categories = _points(parts.get(C + "cat", parts.get(C + "xVal")), epoch, _own_format(axis))
        if categories and categories != shown:
            columns.append((heading, shown := categories))
        values, labels = parts.get(C + "val", parts.get(C + "yVal")), parts.get(C + "dLbls")
        has_labels = switched_on(child(labels, C + "showVal"), "val")
        columns.append((name, _points(values, epoch, _own_format(labels) if has_labels else None)))
        if sizes := _points(parts.get(C + "bubbleSize"), epoch):
            columns.append((f"{name} (size)", sizes))
    return columns


def _points(reference: Element | None, epoch: int, shown_as: str | None = None) -> _Points:
    """By index. The levels of a grouped category are joined, outermost first."""
    if reference is None:
        return {}
    codes = (each.text or "" for each in reference.iter(C + "formatCode"))
    code = next(codes, value(child(reference, CX + "lvl"), "formatCode"))
    levels: dict[int, list[str]] = {}
    for point in reference.iter(C + "pt", CX + "pt"):
        index, content = integer(point.get("idx")), child(point, C + "v") if len(point) else point
        if index is not None and content is not None and content.text:
            text, own = " ".join(content.text.split()), point.get("formatCode", code)
            levels.setdefault(index, []).append(
                text if own is None else _value(text, shown_as or own, epoch)
            )
    return {index: " / ".join(reversed(texts)) for index, texts in levels.items()}


def _value(text: str, code: str, epoch: int) -> str:
    try:
        number = float(text)
    except ValueError:
        return text
    if not math.isfinite(number):
        return text
    if code.lower() in ("", "general", "standard"):  # No column's width cuts it short here.
        return f"{number:.15g}" if len(text) > 16 and "." in text else text
    if cell_formats.is_whole_date(code):  # The cache spells a date of the reader's locale as m/d/y.
        code = "yyyy-mm-dd" if number.is_integer() else "yyyy-mm-dd hh:mm:ss"
    return cell_formats.shown(number, code, epoch).text or text


def _own_format(element: Element | None) -> str | None:
    """That of an axis or of data labels, unless it is taken from the cells."""
    given = child(element, C + "numFmt")
    return value(given, "formatCode") if value(given, "sourceLinked") in ("0", "false") else None
