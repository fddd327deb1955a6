"""Tables as pipe tables. A cell is one line, so all that it holds is laid out inline."""

from collections.abc import Callable, Iterable, Sequence

from docx2md.markdown import lists
from docx2md.markdown.inline import InlineWriter
from docx2md.model.blocks import Block, Paragraph, Row, Story, Table
from docx2md.model.nesting import Nesting

FROM_LEFT, FROM_ABOVE = "←M←", "↑M↑"


class TableWriter:
    def __init__(
        self, inline: InlineWriter, attached: Callable[[Paragraph], list[Story]], *, miku: bool
    ) -> None:
        self._inline = inline
        self._attached = attached
        self._miku = miku

    def write(self, table: Table) -> str:
        """Nothing, if no cell shows anything."""
        lines, shown = [], False
        for row in table.rows:
            texts = [""] * (row.cells[-1].column + row.cells[-1].column_span)
            for cell in row.cells:
                start, end = cell.column, cell.column + cell.column_span
                if end - start > 1 or cell.covered:
                    texts[start:end] = [FROM_LEFT] * cell.column_span
                if cell.covered == "above":
                    texts[start] = FROM_ABOVE
                elif not cell.covered:
                    self._inline.begin(cell.blocks)
                    texts[start] = text = self._cell(cell.blocks).replace("|", "\\|")
                    shown = shown or bool(text)
            lines.append(f"| {' | '.join(texts)} |" + "  |" * (table.columns - len(texts)))
        lines.insert(1, "|" + " --- |" * table.columns)
        return "\n".join(lines) if shown else ""

    def _cell(self, blocks: Sequence[Block]) -> str:
        anchors: list[str] = []
        text = "<br><br>".join(self._blocks(blocks, anchors))
        return "".join(anchors) + text

    def _blocks(self, blocks: Iterable[Block], anchors: list[str]) -> list[str]:
        written: list[str] = []
        nesting = None
        for block in blocks:
            if isinstance(block, Table):
                written += filter(None, [self._html(block)])
                nesting = None
                continue
            if block.bookmarks:
                anchors.append(self._inline.anchors.tags(block))
            item, level = block.numbering, block.style.heading
            if not block.runs:
                pass
            elif level:
                label = item.label if item and not (item.bullet or self._miku) else ""
                if line := self._inline.line(block, label, guard=False):
                    written.append(f"{'#' * min(level, 6)} {line}")
                    nesting = None
            elif item and item.label:
                number, label = lists.number_and_label(item, miku=self._miku)
                if line := self._inline.line(block, label, guard=False):
                    nesting = nesting or Nesting(by_indent=not self._miku)
                    depth = nesting.place(item)
                    indent = "&nbsp;" * 4 * (item.level if self._miku else depth)
                    written.append(f"{indent}{'-' if number is None else f'{number}.'} {line}")
            elif line := self._inline.line(block, guard=False):
                written.append(line)
                nesting = None
            for story in self._attached(block) if block.attachments else ():
                written += self._blocks(story.blocks, anchors)
        return written

    def _html(self, table: Table) -> str:
        texts = [[self._cell(cell.blocks) for cell in row.cells] for row in table.rows]
        rows = "".join(map(_html_row, table.rows, texts))
        return f"<table>{rows}</table>" if any(map(any, texts)) else ""


def _html_row(row: Row, texts: list[str]) -> str:
    cells, column = [], 0
    for cell, text in zip(row.cells, texts, strict=True):
        if cell.column > column:
            cells.append(f"<td{_span('colspan', cell.column - column)}></td>")
        column = max(column, cell.column + cell.column_span)
        if not cell.covered:
            spans = _span("colspan", cell.column_span) + _span("rowspan", cell.row_span)
            cells.append(f"<td{spans}>{text}</td>")
    return f"<tr>{''.join(cells)}</tr>"


def _span(name: str, count: int) -> str:
    return f' {name}="{count}"' if count > 1 else ""
