"""What a reader takes a table's parts for, and the tables that are only lines with tabs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from docx2md.model.blocks import Cell, Row, Run, Table
from docx2md.structure import thresholds as t
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, TableNode, of_runs, paragraphs_in

_ALIGNMENTS = {"center": "center", "right": "right", "end": "right", "decimal": "right"}


def text_in(cell: CellNode) -> str:
    """On one line. In a part of a table, it may be less than the model's cell holds."""
    return " ".join(" ".join(node.text for node in paragraphs_in(cell.nodes)).split())


def heading_rows(table: TableNode) -> int:
    """How many rows head its columns: those that Word repeats, or else a first row of titles."""
    if table.is_headless or len(table.rows) < 2:
        return 0
    if 0 < table.header_rows < len(table.rows):
        return table.header_rows
    first, second = table.rows[:2]
    if table.block.columns < 2 or not _are_titles(first, any) or _has_keys(table):
        return 0
    is_grouped = any(each.cell.column_span > 1 for each in first) and len(second) > len(first)
    has_more = is_grouped or any(each.cell.covered == "above" for each in second)
    return 2 if has_more and table.rows[2:] and _are_titles(second, all) else 1


def _are_titles(row: list[CellNode], enough: Callable[[Iterable[bool]], bool]) -> bool:
    """Whether all its cells are short, and `enough` of those that are filled have letters."""
    texts = [*filter(None, map(text_in, row))]
    is_worded = enough(any(map(str.isalpha, text)) for text in texts)
    return is_worded and all(len(text) <= t.PROSE for text in texts)


def _has_keys(table: TableNode) -> bool:
    """Whether its first column names the values beside it, as a form's does."""

    def is_key(cell: CellNode) -> bool:
        runs = [run for node in paragraphs_in(cell.nodes) for run in node.runs if run.text.strip()]
        return text_in(cell).endswith(":") or bool(runs and all("bold" in r.marks for r in runs))

    beside = table.rows[0][1:]
    return all(is_key(row[0]) for row in table.rows[:2]) and not any(map(is_key, beside))


def alignment(cells: Iterable[CellNode]) -> str:
    """`center` or `right` if all their words are so aligned, and otherwise nothing."""
    found = ""
    for node in paragraphs_in(node for cell in cells for node in cell.nodes):
        if node.runs and node.text.strip():
            own = _ALIGNMENTS.get(node.tab_alignment or node.block.layout.alignment)
            if not own or found not in ("", own):
                return ""
            found = own
    return found


def with_tabbed(nodes: Iterable[Node]) -> Iterator[Node]:
    """The nodes, with each series of rows as a table. To every other view they are paragraphs."""
    for key, group in groupby(nodes, _columns):
        if key:
            yield _table([node for node in group if isinstance(node, ParagraphNode)])
        else:
            yield from group


def _columns(node: Node) -> object:
    if isinstance(node, ParagraphNode) and node.line and node.line.role.kind == "row":
        return node.block.layout.tabs[: node.block.text.count("\t")], node.parent, id(node.anchor)
    return None


def _table(lines: list[ParagraphNode]) -> TableNode:
    first, texts = lines[0], [_at_tabs(line.runs) for line in lines]
    stops = ["left", *(stop.alignment for stop in first.block.layout.tabs)]
    used = sorted(
        {n for row in texts for n, runs in enumerate(row) if any(r.item or r.text for r in runs)}
    )

    def cell(line: ParagraphNode, row: list[list[Run]], column: int, stop: int) -> CellNode:
        node = of_runs(row[stop] if stop < len(row) else [], line.block.id)
        found = CellNode(Cell([node.block], column), [node])
        node.section, node.tab_alignment = line.section, stops[stop] if stops[stop:] else "left"
        if not column:  # The first has the line's bookmarks.
            node.block = line.block
        return found

    rows = [
        [cell(line, row, column, stop) for column, stop in enumerate(used or [0])]
        for line, row in zip(lines, texts, strict=True)
    ]
    block = Table(first.block.id, [Row([e.cell for e in row]) for row in rows], len(rows[0]))
    return TableNode(block, rows, first.parent, first.section, first.anchor)


def _at_tabs(runs: list[Run]) -> list[list[Run]]:
    cells: list[list[Run]] = [[]]
    for run in runs:
        first, *rest = [run] if run.item else (replace(run, text=s) for s in run.text.split("\t"))
        cells[-1].append(first)
        cells += ([each] for each in rest)
    return cells
