"""Audits as one self-contained page. Its policy forbids scripts and loading anything."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import resources
from typing import Any

from docx2md import terminal
from docx2md.audit.audits import Audit
from docx2md.audit.findings import KINDS
from docx2md.audit.wording import describe, spaced

_REGIONS = {
    "interpreted": "read as the document",
    "resource": "images and objects",
    "opaque": "kept, not read",
    "directory": "ZIP directory",
    "outside": "outside any member",
}
_MOST_BARS = 400


def page(audits: Iterable[Audit]) -> Iterator[str]:
    template, totals, files_with = _template(), Counter[str](), Counter[str]()
    # The summary comes first but is known last, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as rows:
        for audit in audits:
            totals.update(files=1, bytes=audit.source["length"] or 0)
            totals.update(unaccounted=abs(audit.text.unaccounted) if audit.text else 0)
            totals.update(with_findings=bool(audit.findings))
            classes = ["declined"] * bool(audit.declined) + [each.kind for each in audit.findings]
            files_with.update(classes)
            largest = sorted(audit.regions, key=lambda each: each.start - each.end)[:_MOST_BARS]
            row = audit, classes, describe(audit), sorted(largest, key=lambda each: each.start)
            rows.write(template.file(*row, opened=False))
        kinds = {kind: files_with[kind] for kind in ("declined", *KINDS) if files_with[kind]}
        yield template.top(totals, kinds)
        rows.seek(0)
        yield from [template.file(*row, opened=True)] if totals["files"] == 1 else rows
    yield "</main></body></html>\n"


def _template() -> Any:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, finalize=lambda value: terminal.one_line(str(value))
    )
    environment.filters.update(number="{:,}".format, spaced=spaced)
    text = (resources.files("docx2md.audit") / "page.html").read_text(encoding="utf-8")
    return environment.from_string(text, {"regions": _REGIONS}).module
