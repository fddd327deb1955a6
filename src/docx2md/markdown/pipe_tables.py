"""Tables as pipe tables. A cell is one line, so all that it holds is laid out inline."""

from collections.abc import Callable
from dataclasses import replace

from docx2md.markdown import markers
from docx2md.markdown.html_tables import row_of
from docx2md.markdown.inline import InlineWriter
from docx2md.structure import tables
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, TableNode, depth

FROM_LEFT, FROM_ABOVE = "←M←", "↑M↑"
_RULES = {"": "---", "center": ":-:", "right": "--:"}


def write(inline: InlineWriter, table: TableNode, repeat: Callable[[str], str] | None) -> str:
    """Nothing, if no cell shows anything. With `repeat`, covered positions hold what it gives."""
    lines, shown, columns, texts = [], False, table.block.columns, [""]
    for row in table.rows:
        above, texts = texts, [""] * (row[-1].cell.column + row[-1].cell.column_span)
        for each in row:
            cell, nodes = each.cell, each.nodes
            start, end = cell.column, cell.column + cell.column_span
            if end - start > 1 or cell.covered:
                texts[start:end] = [FROM_LEFT] * cell.column_span
            if cell.covered == "above":
                texts[start] = FROM_ABOVE
            elif not cell.covered:
                inline.begin(nodes, in_cell=True)
                texts[start] = text = _cell(inline, nodes).replace("|", "\\|")
                shown = shown or bool(text)
            if repeat and (end - start > 1 or cell.covered):
                over = "".join(above[start : start + 1])
                own = {"above": over, "left": texts[start - 1], None: texts[start]}[cell.covered]
                first = start + (not cell.covered)
                texts[first:end] = [repeat(own) for _ in range(first, end)]
        lines.append(f"| {' | '.join(texts)} |" + "  |" * (columns - len(texts)))
    aligned = _alignments(table) if inline.dialect.aligned_columns else {}
    lines.insert(1, "|" + "".join(f" {_RULES[aligned.get(n, '')]} |" for n in range(columns)))
    return "\n".join(lines) if shown else ""


def _alignments(table: TableNode) -> dict[int, str]:
    """A heading is often centred over a column that is not, so only the other rows count."""
    columns: dict[int, list[CellNode]] = {}
    for each in (each for row in table.rows[1:] or table.rows for each in row):
        if each.cell.column_span == 1:
            columns.setdefault(each.cell.column, []).append(each)
    return {column: tables.alignment(cells) for column, cells in columns.items()}


def _cell(inline: InlineWriter, nodes: list[Node]) -> str:
    anchors, written = "", []
    for node in nodes:
        if isinstance(node, TableNode):
            written.append(_html(inline, node))
            continue
        if node.block.bookmarks:
            anchors += inline.anchors.tags(node.block)
        if node.runs or node.label:
            is_plain = not (node.label or node.level)
            written.append(inline.line(node, guard=False) if is_plain else _marked(inline, node))
    if len(written) == 1:
        return anchors + written[0]
    between = inline.dialect.line_break * (1 + inline.dialect.cell_markers)
    return anchors + between.join(filter(None, written))


def _marked(inline: InlineWriter, node: ParagraphNode) -> str:
    dialect, item = inline.dialect, node.item
    if node.kind == "heading" and not dialect.cell_markers:
        return inline.line(replace(node, level=0), node.label, guard=False)
    if node.kind == "heading":
        line = inline.line(node, node.label * dialect.labels, guard=False)
        return f"{'#' * min(node.level, 6)} {line}"
    number, label = markers.number_and_label(node, dialect)
    indent = (
        "&nbsp;" * 4 * (item.level if item and not dialect.cell_lists_by_depth else depth(node))
    )
    if not (line := inline.line(node, label, guard=False)):
        return inline.label(node.label, guard=False) if markers.stands_alone(node, dialect) else ""
    bullet = "- " if dialect.cell_markers else "" if label else "• "
    return indent + (bullet if number is None else f"{number}. ") + line


def _html(inline: InlineWriter, table: TableNode) -> str:
    texts = [[_cell(inline, each.nodes) for each in row] for row in table.rows]
    rows = "".join(map(row_of, table.rows, texts))
    return f"<table>{rows}</table>" if any(map(any, texts)) else ""
