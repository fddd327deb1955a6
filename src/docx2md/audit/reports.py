"""Audits of any number of files in each format. All of them take the audits as a stream."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from docx2md import serialize, terminal
from docx2md.audit.audits import Audit
from docx2md.audit.findings import KINDS
from docx2md.audit.page import page
from docx2md.audit.wording import describe, spaced

_SHOWN_PLACES = 3


def _json(audits: Iterable[Audit], many: bool) -> Iterator[str]:
    if many:
        yield from serialize.json_array(audit.to_dict() for audit in audits)
    else:
        yield from (serialize.json_document(audit.to_dict()) for audit in audits)


def _csv(audits: Iterable[Audit], _: bool) -> Iterator[str]:
    facts = ("path", "sha256", "length", "format", "pronom", "declined", "members")
    counts = ("text_total", "text_rendered", "text_left_out", "text_unaccounted")
    yield serialize.csv_rows([(*facts, *counts, *KINDS)])
    for audit in audits:
        text, found = audit.text, {finding.kind: finding.count for finding in audit.findings}
        row = [*audit.source.values(), audit.format.name, audit.format.pronom, audit.declined]
        row.append(len(audit.members))
        row += (
            (text.total, text.rendered, sum(text.left_out.values()), text.unaccounted)
            if text
            else [None] * len(counts)
        )
        yield serialize.csv_rows([row + [found.get(kind, 0) for kind in KINDS]])


def _text(audits: Iterable[Audit], many: bool) -> Iterator[str]:
    lines = _overview(audits) if many else (line for audit in audits for line in _details(audit))
    return (terminal.one_line(line).rstrip() + "\n" for line in lines)


def _overview(audits: Iterable[Audit]) -> Iterator[str]:
    audits = iter(audits)
    first = list(islice(audits, 200))  # Enough to choose a width by, without waiting for all.
    width = min(60, max([4, *(len(audit.source["path"] or "") for audit in first)]))
    yield f"{'File':<{width}}  {'Format':<10}  {'Text':>9}  {'Shown':>5}  Findings"
    for audit in chain(first, audits):
        text = audit.text
        total = f"{text.total:,}" if text else "-"
        shown = f"{100 * text.rendered // text.total}%" if text and text.total else "-"
        said = [f"DECLINED ({audit.declined})"] if audit.declined else []
        said += [f"{spaced(finding.kind)} {finding.count:,}" for finding in audit.findings]
        name = audit.format.name if audit.format.pronom else "other"
        path = audit.source["path"] or "-"
        yield f"{path:<{width}}  {name:<10}  {total:>9}  {shown:>5}  {', '.join(said) or 'none'}"


def _details(audit: Audit) -> Iterator[str]:
    yield from (f"{label:<10}{said}" for label, said in describe(audit).items())
    yield ""
    if not audit.findings:
        yield "No findings."
        return
    yield f"{'Finding':<22} {'Count':>7}  Where"
    for finding in audit.findings:
        places = [place[:100] for place in finding.where[:_SHOWN_PLACES]]
        places += ["… (--format json has more)"] * (len(finding.where) > _SHOWN_PLACES)
        yield f"{spaced(finding.kind):<22} {finding.count:>7,}  {places[0]}"
        yield from (f"{'':<32}{place}" for place in places[1:])


REPORTS: dict[str, Callable[[Iterable[Audit], bool], Iterator[str]]] = {
    "text": _text,
    "json": _json,
    "jsonl": lambda audits, _: (audit.to_json() for audit in audits),
    "csv": _csv,
    "html": lambda audits, _: page(audits),
}
"""Each takes the audits, and whether the run was over many files."""
