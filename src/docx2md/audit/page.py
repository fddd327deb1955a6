"""Audits as one self-contained page. Its policy forbids scripts and loading anything."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import accumulate
from operator import attrgetter
from typing import IO, Any

from docx2md import serialize, terminal
from docx2md.audit.appraisal import Appraisal
from docx2md.audit.audits import Audit
from docx2md.audit.wording import CONCERNS, concerns, describe, spaced
from docx2md.version import VERSION

_REGIONS = {
    "interpreted": "read as the document",
    "resource": "images and objects",
    "opaque": "kept, not read",
    "directory": "ZIP directory",
    "outside": "outside any member",
}
_MOST_BARS = 12
_IN_FULL = 1000  # Files. A longer report lists no members, and fewer places.
_GROUPED = 100  # A browser lays out only the groups of rows that are in view.
_GROUP = "</section><section>"


def page(audits: Iterable[Audit], passed_over: Callable[[], int]) -> Iterator[str]:
    template, appraisal = _template(), Appraisal()
    # The summary comes first but is known last, so the rows wait on disk.
    with _spool() as full, _spool() as brief:
        for number, audit in enumerate(audits, 1):
            found = concerns(audit)
            row = number, audit, appraisal.add(audit, found), found, describe(audit), _map(audit)
            start = _GROUP if number % _GROUPED == 1 and number > 1 else ""
            brief.write(start + template.file(*row, in_full=False))
            full.write(start + template.file(*row, in_full=True) if number <= _IN_FULL else "")
        count = appraisal.totals["files"]
        yield template.top(appraisal, date.today().isoformat(), passed_over(), count > _IN_FULL)
        rows = full if count <= _IN_FULL else brief
        rows.seek(0)
        yield from [template.file(*row, in_full=True, opened=True)] if count == 1 else rows
    yield "</section></main></body></html>\n"


def _spool() -> IO[str]:
    return tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")


def _map(audit: Audit) -> str:
    """The file's bytes as the stops of a gradient, which costs the page one element."""
    largest = sorted(audit.regions, key=lambda each: each.start - each.end)[:_MOST_BARS]
    shown = sorted(
        {*(r for r in largest if r.end), *[r for r in audit.regions if r.kind == "outside"][:5]},
        key=attrgetter("start"),
    )
    widths = [max((each.end - each.start) / audit.source["length"], 0.004) for each in shown]
    ends = (100 * end / sum(widths) for end in accumulate(widths))
    return ",".join(f"var(--{r.kind[:2]}) 0 {end:.1f}%" for r, end in zip(shown, ends, strict=True))


def _template() -> Any:
    filters = {"number": "{:,}".format, "spaced": spaced}
    known = {"regions": _REGIONS, "concerns": CONCERNS, "version": VERSION, "filters": filters}
    return serialize.template("docx2md.audit", "page.html", terminal.one_line, **known).module
