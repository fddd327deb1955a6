"""The later version with the changes marked, as one page. It has no script and loads nothing."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib import resources
from itertools import groupby
from typing import Any

from docx2md import terminal
from docx2md.compare import reports
from docx2md.compare.changes import Change, Line
from docx2md.compare.words import Words

_TITLES = {"main": "Text", "header": "Headers", "footer": "Footers"}
_TAGS = {"deleted": "del", "inserted": "ins"}
_LONGEST_HEADING = 100
_CONTEXT, _LEAST_FOLDED = 2, 6  # Lines.


def page(
    before: dict[str, Any],
    after: dict[str, Any],
    changes: Sequence[Change],
    summary: str,
    lines: Sequence[Line],
) -> str:
    listed = [change for change in changes if change.kind != "renumbered"]
    numbers = {id(change): number for number, change in enumerate(listed, 1)}
    flows = [(flow, list(own)) for flow, own in groupby(lines, lambda line: line.flow)]
    body = []
    for flow, own in flows:
        body += [f"<h2>{_TITLES.get(flow, flow.title() + 's')}</h2>"] * (len(flows) > 1)
        body += _folded(own, numbers)
    links = (
        f'<li><a href="#c{number}">{_safe(item.title)}</a></li>'
        for number, item in enumerate(reports.items(listed), 1)
    )
    sources = (
        f"<dt>{name}</dt><dd>{_safe(each['path'] or '-')} "
        f"<small>SHA-256 {each['sha256']}</small></dd>"
        for name, each in (("Before", before), ("After", after))
    )
    head = (resources.files("docx2md.compare") / "redline.html").read_text(encoding="utf-8")
    index = f"<details><summary>List of changes</summary><ol>{''.join(links)}</ol></details>"
    return "\n".join(
        [
            f"{head}<dl>{''.join(sources)}</dl>",
            f"<p><b>{summary}</b></p>{index * bool(listed)}",
            "</header><main>",
            *body,
            "</main></body></html>\n",
        ]
    )


def _safe(text: str) -> str:
    return escape(terminal.lines(text))


def _folded(lines: list[Line], numbers: dict[int, int]) -> Iterator[str]:
    """A long stretch with no change but in its numbers is there to be opened."""
    for is_quiet, group in groupby(lines, lambda line: id(line.change) not in numbers):
        own = list(group)
        if not is_quiet or len(own) < 2 * _CONTEXT + _LEAST_FOLDED:
            yield from (_line(line, numbers) for line in own)
            continue
        hidden = own[_CONTEXT:-_CONTEXT]
        said = f"{len(hidden):,} paragraphs with the same words"
        said += ", some renumbered" * any(line.change for line in hidden)
        yield from (_line(line, numbers) for line in own[:_CONTEXT])
        yield f'<details class="fold"><summary>{said}</summary>'
        yield from (_line(line, numbers) for line in hidden)
        yield "</details>"
        yield from (_line(line, numbers) for line in own[-_CONTEXT:])


def _line(line: Line, numbers: dict[int, int]) -> str:
    change, label = line.change, _safe(line.label or "")
    words: Words = change.words if change and not line.has_left else [("same", line.text)]
    # Contracts set whole clauses in heading styles.
    level = min(line.heading or 0, 3) * (len(line.text) < _LONGEST_HEADING)
    classes = ["line", *[f"h{level}"] * bool(level)]
    remark = anchor = ""
    if change:
        classes += [change.kind, *["left"] * line.has_left]
        old, new = (_safe((side and side.label) or "") for side in (change.before, change.after))
        if old != new and not line.has_left:
            label = f"<del>{old}</del> " * bool(old) + f"<ins>{new}</ins>" * bool(new)
        remark = change.kind
        if change.kind == "moved" and change.before and change.after:
            way, side = ("to", change.after) if line.has_left else ("from", change.before)
            remark += f" {way} {_safe(reports.place(side))}"
        remark += f"<br>{_safe(change.detail)}" * bool(change.detail and not line.has_left)
        if id(change) in numbers and not line.has_left:
            anchor = f' id="c{numbers[id(change)]}"'
    cells = "".join(f"<span>{cell}</span>" for cell in _cells(words, line.is_row))
    return (
        f'<div class="{" ".join(classes)}"{anchor}><small>{remark}</small><span>{label}</span>'
        f'<p dir="auto" class="{"row" if line.is_row else "text"}">{cells}</p></div>'
    )


def _cells(words: Words, is_row: bool) -> list[str]:
    cells = [""]
    for kind, text in words:
        for at, piece in enumerate(text.split("\t") if is_row else [text]):
            cells += [""] * bool(at)
            tag = _TAGS.get(kind)
            piece = piece.replace("\n", "¶\n") if tag else piece
            cells[-1] += f"<{tag}>{_safe(piece)}</{tag}>" if tag and piece else _safe(piece)
    return cells
