"""The later version with the changes marked, as one page. It has no script and loads nothing."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from docx2md import terminal
from docx2md.compare import reports
from docx2md.compare.changes import Line
from docx2md.serialize import template


def page(report: reports.Report, lines: Sequence[Line]) -> str:
    listed = [change for change in report.changes if change.kind != "renumbered"]
    numbers = {id(change): number for number, change in enumerate(listed, 1)}

    def stretches(own: Any) -> list[tuple[bool, list[Line]]]:
        """A long one with no change but in its numbers is folded."""
        return [(k, [*g]) for k, g in groupby(own, lambda line: id(line.change) not in numbers)]

    return template("docx2md.compare", "redline.html", terminal.lines).render(
        sources=[("Before", report.before), ("After", report.after)],
        summary=report.summary,
        broken=report.broken,
        items=list(reports.items(listed)),
        flows=[(flow, stretches(own)) for flow, own in groupby(lines, lambda line: line.flow)],
        number=lambda change: numbers.get(id(change)),
        place=reports.place,
    )
