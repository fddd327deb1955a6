"""What a table's grid needs in order to be written."""

from dataclasses import replace

from docx2md.structure.nodes import CellNode, TableNode


def simplified(table: TableNode) -> TableNode:
    """Without the grid columns that a reader does not see.

    Word adds a column wherever two rows' borders are a hair apart, which makes most cells span.
    """
    cells = [each.cell for row in table.rows for each in row]
    if all(cell.column_span == 1 for cell in cells):
        return table
    is_even = len({len(row) for row in table.rows}) == 1 and not any(c.covered for c in cells)
    starts = sorted({cell.column for cell in cells})
    places = {column: place for place, column in enumerate(starts)}

    def moved(index: int, node: CellNode) -> CellNode:
        cell = node.cell
        start = index if is_even else places[cell.column]
        spanned = (n for n in range(cell.column, cell.column + cell.column_span) if n in places)
        span = 1 if is_even else len([*spanned])
        return CellNode(replace(cell, column=start, column_span=span), node.nodes)

    is_even = is_even and _nearly_aligned(table)
    rows = [[moved(index, node) for index, node in enumerate(row)] for row in table.rows]
    columns = len(rows[0]) if is_even else len(starts)
    return replace(table, block=replace(table.block, columns=columns), rows=rows)


def _nearly_aligned(table: TableNode) -> bool:
    """Whether the cells at each place in their rows have a grid column in common."""
    for column in zip(*table.rows, strict=True):
        start = max(each.cell.column for each in column)
        if any(each.cell.column + each.cell.column_span <= start for each in column):
            return False
    return True


def fits_pipes(table: TableNode) -> bool:
    """Pipes hold no merged cell, no table in a cell, and only one header row."""
    if table.header_rows > 1 and table.header_rows < len(table.rows):
        return False
    cells = [each for row in table.rows for each in row]
    is_merged = any(each.cell.column_span > 1 or each.cell.covered for each in cells)
    return not (is_merged or TableNode in {type(node) for each in cells for node in each.nodes})
