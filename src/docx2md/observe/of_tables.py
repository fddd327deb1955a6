"""The `table` and `cell` selectors. A nested table counts straight after the one that holds it."""

import dataclasses

from docx2md import items
from docx2md.errors import NotFound, Usage
from docx2md.model import blocks as model
from docx2md.observe.query import Query, whole_number


def _chosen(query: Query, argument: str | None) -> list[tuple[int, model.Story, model.Table]]:
    found = [
        (story, block)
        for story in query.stories
        for block in model.walk(story.blocks)
        if isinstance(block, model.Table)
    ]
    return list(query.nth([(n, *pair) for n, pair in enumerate(found, 1)], argument))


def _cells(table: model.Table) -> list[items.TableCell]:
    return [
        items.TableCell(
            text=cell.text,
            row=row_number,
            column=cell.column + 1,
            row_span=cell.row_span,
            column_span=cell.column_span,
            physical_row=row_number,
            physical_cell=cell_number,
        )
        for row_number, row in enumerate(table.rows, 1)
        for cell_number, cell in enumerate(row.cells, 1)
        if not cell.covered
    ]


def _grid_row(row: model.Row, columns: int) -> list[str | None]:
    texts: list[str | None] = [""] * columns
    for cell in row.cells:
        texts[cell.column : cell.column + cell.column_span] = [None] * cell.column_span
        if not cell.covered:
            texts[cell.column] = cell.text
    return texts


def table(query: Query) -> list[items.Table]:
    return [
        items.Table(
            **query.at(story, found),
            number=number,
            header_rows=sum(row.header for row in found.rows),
            rows=[_grid_row(row, found.columns) for row in found.rows],
            cells=_cells(found),
        )
        for number, story, found in _chosen(query, query.argument)
    ]


def cell(query: Query) -> list[items.Cell]:
    usage = "cell takes TABLE:ROW:COLUMN, each from 1"
    words = (query.argument or "").split(":")
    if len(words) != 3:
        raise Usage(usage)
    _, row, column = (whole_number(word, usage, least=1) for word in words)
    ((number, story, found),) = _chosen(query, words[0])
    for each in _cells(found):
        if 0 <= row - each.row < each.row_span and 0 <= column - each.column < each.column_span:
            fields = dataclasses.asdict(each)
            return [items.Cell(**query.at(story, found), table=number, **fields)]
    raise NotFound(
        f"table {number} has no cell at row {row}, column {column}; "
        f"it has {len(found.rows)} rows of at most {found.columns} columns"
    )
