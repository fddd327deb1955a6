"""Part of a table or paragraph, made valid by itself."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docx2md.model.blocks import Cell, Equation, NoteMark, Run, words_of
from docx2md.structure.nodes import CellNode, ParagraphNode, TableNode, of_runs
from docx2md.structure.tables import text_in

BOUNDARIES = (
    re.compile(r"""[.!?…]["'”’)\]]*\s+|[。！？]+[」』）”]*|\n"""),
    re.compile(r"\s+|[、，；]"),
    re.compile(r".", re.DOTALL),
)
"""Those of sentences, of words and of characters."""

_SHORT_CELL = 100


def columns(table: TableNode, start: int, end: int) -> TableNode:
    """The cells that start in these columns, as a table."""

    def moved(cell: Cell) -> Cell:
        span = min(cell.column_span, end - cell.column)
        return replace(cell, column=cell.column - start, column_span=span)

    rows = (
        [CellNode(moved(c.cell), c.nodes) for c in row if start <= c.cell.column < end]
        for row in table.rows
    )
    block = replace(table.block, columns=end - start)
    return replace(table, block=block, rows=[row for row in rows if row])


def origins(table: TableNode) -> dict[int, CellNode]:
    """By the identity of each cell that is covered from above, the cell that covers it."""
    found, above = {}, dict[int, CellNode]()
    for each in (each for row in table.rows for each in row):
        if each.cell.covered != "above":
            above[each.cell.column] = each
        elif each.cell.column in above:
            found[id(each.cell)] = above[each.cell.column]
    return found


def rejoined(rows: Sequence[list[CellNode]], covering: dict[int, CellNode]) -> list[list[CellNode]]:
    """Some rows of a table, with spans that fit them. A cut cell's text is repeated."""
    found: list[list[CellNode]] = []
    above: dict[int, tuple[Cell, Cell]] = {}  # By column: a top cell, and its copy in these rows.
    for row in rows:
        before, above = above, {}
        found.append([])
        for each in row:
            top, column = covering.get(id(each.cell), each), each.cell.column
            if top is not each and column in before and before[column][0] is top.cell:
                above[column] = before[column]
                above[column][1].row_span += 1
            elif each.cell.covered != "left":
                copy = replace(each.cell, row_span=1, covered=None)
                above[column] = top.cell, copy
                each = CellNode(copy, top.nodes if top is each else shortened(top).nodes)
            found[-1].append(each)
    return found


def shortened(cell: CellNode) -> CellNode:
    """Enough of a long cell to say what its rows belong to."""
    if len(text := text_in(cell)) <= _SHORT_CELL:
        return cell
    words = text[: _SHORT_CELL // 2].rsplit(" ", 1)[0]
    return CellNode(cell.cell, [of_runs([Run(words + "…")], cell.cell.blocks[0].id)])


def emptied(row: list[CellNode]) -> list[CellNode]:
    """The least that a row like this one could hold."""
    return [CellNode(each.cell, [] if at else [of_runs([Run("x")])]) for at, each in enumerate(row)]


def continued(node: ParagraphNode) -> ParagraphNode:
    """A later piece of a paragraph, which has no label or anchors."""
    block = replace(node.block, bookmarks=())
    return replace(node, block=block, label="", kind="heading" if node.level else "paragraph")


def is_solid(run: Run) -> bool:
    return bool(run.item) and not isinstance(run.item, NoteMark)


def as_text(run: Run) -> Run:
    """Half an equation or picture would be live Markdown, so a long one is cut as code or text."""
    if not is_solid(run):
        return run
    marks = run.marks | {"code"} if isinstance(run.item, Equation) else run.marks
    return Run(words_of(run), marks, run.link)


def divide(runs: list[Run], boundary: re.Pattern[str]) -> list[list[Run]]:
    """The runs in groups that end at each boundary. A note's mark stays with its words."""
    ends = [match.end() for match in boundary.finditer("".join(r.text for r in runs if not r.item))]
    ends.reverse()
    atoms: list[list[Run]] = [[]]
    position = 0
    for run in runs:
        if run.item:
            behind = isinstance(run.item, NoteMark) and len(atoms) > 1 and not atoms[-1]
            atoms[-2 if behind else -1].append(run)
            continue
        start = 0
        while ends and ends[-1] <= position + len(run.text):
            end = ends.pop() - position
            atoms[-1].append(replace(run, text=run.text[start:end]))
            atoms.append([])
            start = end
        if start < len(run.text):
            atoms[-1].append(replace(run, text=run.text[start:]))
        position += len(run.text)
    return [atom for atom in atoms if atom]
