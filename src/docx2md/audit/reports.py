"""Audits of any number of files in each format. All of them take the audits as a stream."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from docx2md import serialize, terminal
from docx2md.audit.audits import Audit
from docx2md.audit.findings import KINDS
from docx2md.audit.page import page
from docx2md.audit.wording import concerns, describe, spaced

_SHOWN_PLACES = 5
_COUNTS = ("text_total", "text_rendered", "text_left_out", "text_unaccounted")
_PROPERTIES = {
    "title": "title",
    "author": "creator",
    "last_editor": "lastModifiedBy",
    "created": "created",
    "last_saved": "modified",
}
_COLUMNS = (
    *("path", "sha256", "length", "format", "pronom", "declined", "members", *_COUNTS, *KINDS),
    *("examined", "modified", *_PROPERTIES, "words", "text_sha256", "findings"),
)


class Scope(NamedTuple):
    is_many: bool
    passed_over: Callable[[], int]
    """How many files were ignored for their names. It is known once the audits have ended."""


def _json(format: str, audits: Iterable[Audit], scope: Scope) -> Iterator[str]:
    return serialize.as_json(map(Audit.to_dict, audits), format, scope.is_many)


def _csv(audits: Iterable[Audit], _: Scope) -> Iterator[str]:
    yield serialize.csv_rows([_COLUMNS])
    for audit in audits:
        yield serialize.csv_rows([map(_cells(audit).get, _COLUMNS)])


def _cells(audit: Audit) -> dict[str, object]:
    """What is not known is left blank, and never 0."""
    cells: dict[str, object] = dict.fromkeys(KINDS if audit.examined else (), 0)
    cells |= {finding.kind: finding.count for finding in audit.findings}
    cells |= {column: (audit.properties or {}).get(name) for column, name in _PROPERTIES.items()}
    cells |= {name: getattr(audit, name) for name in ("modified", "words", "text_sha256")}
    if text := audit.text:
        counts = text.total, text.rendered, sum(text.left_out.values()), text.unaccounted
        cells |= dict(zip(_COUNTS, counts, strict=True))
    cells |= audit.source
    return cells | {
        "format": audit.format.name,
        "pronom": audit.format.pronom,
        "declined": audit.declined,
        "members": len(audit.members) or None,
        "examined": str(audit.examined).lower(),
        "findings": "; ".join(spaced(each.kind) for each in concerns(audit)),
    }


def _text(audits: Iterable[Audit], scope: Scope) -> Iterator[str]:
    lines = _overview(audits) if scope.is_many else chain.from_iterable(map(_details, audits))
    return (terminal.one_line(line).rstrip() + "\n" for line in lines)


def _overview(audits: Iterable[Audit]) -> Iterator[str]:
    audits = iter(audits)
    first = list(islice(audits, 200))  # Enough to choose a width by, without waiting for all.
    width = min(60, max([4, *(len(audit.source["path"] or "") for audit in first)]))
    yield f"{'File':<{width}}  {'Format':<13}  {'Text':>9}  {'Shown':>5}  Findings"
    for audit in chain(first, audits):
        text = audit.text
        total = f"{text.total:,}" if text else "-"
        shown = f"{100 * text.rendered // text.total}%" if text and text.total else "-"
        said = [f"NOT EXAMINED ({audit.declined})"] if not audit.examined else []
        said += [f"DECLINED ({audit.declined})"] if audit.declined and audit.examined else []
        found = (each for each in concerns(audit) if each.kind in KINDS)
        said += [f"{spaced(finding.kind)} {finding.count:,}" for finding in found]
        name = audit.format.name
        path = audit.source["path"] or "-"
        yield f"{path:<{width}}  {name:<13}  {total:>9}  {shown:>5}  {', '.join(said) or 'none'}"


def _details(audit: Audit) -> Iterator[str]:
    yield from (f"{label:<10}{said}" for label, said in describe(audit).items())
    yield ""
    if not audit.examined:
        yield "Not examined: nothing is known of what its content holds."
    if not audit.findings:
        yield from ["No findings."] if audit.examined else []
        return
    yield f"{'Finding':<22} {'Count':>7}  Where"
    for finding in audit.findings:
        places = [place[:100] for place in finding.where[:_SHOWN_PLACES]]
        places += ["… (--format json has more)"] if len(finding.where) > _SHOWN_PLACES else []
        if finding.ordinary:
            places.append("(ordinary web links are counted here, but are no cause for concern)")
        yield f"{spaced(finding.kind):<22} {finding.count:>7,}  {places[0]}"
        yield from (f"{'':<32}{place}" for place in places[1:])


REPORTS: dict[str, Callable[[Iterable[Audit], Scope], Iterator[str]]] = {
    "text": _text,
    "json": partial(_json, "json"),
    "jsonl": partial(_json, "jsonl"),
    "csv": _csv,
    "html": lambda audits, scope: page(audits, scope.passed_over),
}
