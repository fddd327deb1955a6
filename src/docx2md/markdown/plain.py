"""The same nodes as words alone, for a model that embeds them.

A note's mark is left out, since a note that is added elsewhere would change its number.
"""

import re
from collections.abc import Iterable
from itertools import groupby

from docx2md.markdown import markers
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Run, Story, words_of
from docx2md.structure import tables
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, TableNode
from docx2md.structure.thresholds import PROSE

_CHANGES = {"deleted": "deleted", "strike": "struck out", "inserted": "inserted"}
_SPACES = re.compile(r"[^\S\n]+")


class PlainWriter(Writer):
    def write(self, nodes: Iterable[Node]) -> str:
        blocks = (
            self._rows(node) if isinstance(node, TableNode) else self._words(node)
            for node in tables.with_tabbed(nodes)
        )
        return "\n".join(filter(None, blocks))

    def definition(self, note: Story) -> str:
        return self.write(self.note_nodes(note))

    def _words(self, node: ParagraphNode) -> str:
        text = words(self.inline.kept(node))
        if node.code:
            return text.rstrip()
        is_bullet = node.item and node.item.bullet and node.label not in markers.CHECK_BOXES
        return _SPACES.sub(" ", text if is_bullet else f"{node.label} {text}").strip()

    def _cell(self, cell: CellNode) -> str:
        return " ".join(self.write(cell.nodes).split())

    def _rows(self, table: TableNode) -> str:
        """A line for each row, in which each cell follows the headings of its column."""
        heads, headings = tables.heading_rows(table), dict[int, list[str]]()
        titles = [(each.cell, self._cell(each)) for row in table.rows[:heads] for each in row]
        for cell, text in titles:
            is_title = cell.column_span == table.block.columns  # Of the table, and of no column.
            for column in (
                range(cell.column, cell.column + cell.column_span) if text and not is_title else ()
            ):
                headings.setdefault(column, []).append(text)
        lines, used, above = [], set[str](), dict[int, str]()
        for row in table.rows[heads:]:
            values = []
            for each in row:
                column, text = each.cell.column, self._cell(each)
                text = text or (above.get(column, "") if each.cell.covered == "above" else "")
                above[column] = text if len(text) <= PROSE else ""
                # A cell across the whole table belongs to no one column.
                is_across = each.cell.column_span == table.block.columns
                over = [] if is_across else headings.get(column, [])
                if text:
                    short = [heading for heading in over if len(heading) <= PROSE]
                    used.update(short)
                    values.append(f"{', '.join(short).rstrip(':')}: {text}" if short else text)
            lines.append("; ".join(values))
        rest = "; ".join(text for _, text in titles if text and text not in used)
        return "\n".join(filter(None, [rest, *lines]))


def words(runs: list[Run]) -> str:
    """Without their marks, `30` struck for `45` would read as 3045, and 10 squared as 102."""
    found = [""]
    for (change, is_raised), group in groupby(runs, _meaning):
        text = "".join(r.text or (words_of(r) and f" {words_of(r)} ") for r in group)
        if is_raised and found[-1][-1:].isdigit() and text.lstrip("-−")[:1].isdigit():
            text = f"^{text}"
        found.append(f" ({change}: {text.strip()}) " if change and text.strip() else text)
    return "".join(found)


def _meaning(run: Run) -> tuple[str, bool]:
    change = next((said for mark, said in _CHANGES.items() if mark in run.marks), "")
    return change, "superscript" in run.marks
