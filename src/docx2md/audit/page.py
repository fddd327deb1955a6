"""Audits as one self-contained page. Its policy forbids scripts and loading anything."""

import html
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator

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
_MOST_REGIONS, _MOST_MEMBERS = 400, 200
_STYLE = """
:root{color-scheme:light dark;--line:#8884;--soft:#8881;--faint:light-dark(#5c6370,#a3a9b5)}
body{font:15px/1.45 system-ui,sans-serif;max-width:76rem;margin:0 auto;padding:1.5rem}
h1{font-size:1.6rem;margin:0 0 1rem}h2{font-size:1.1rem;margin:2rem 0 .6rem}
.tiles{display:flex;flex-wrap:wrap;gap:.75rem;margin:0}
.tiles div{flex:1 1 9rem;background:var(--soft);border-radius:.4rem;padding:.6rem .9rem}
.tiles dt,.legend,th,.facts dt,.size{color:var(--faint)}.tiles dd{font-size:1.6rem;margin:0}
label{display:inline-block;border:1px solid var(--line);border-radius:1rem;padding:.2rem .8rem;
margin:0 .3rem .4rem 0;cursor:pointer}label:has(:checked){background:#3b7dd833}
.legend span{margin-right:1rem;white-space:nowrap}
.legend i{display:inline-block;width:.8em;height:.8em;margin-right:.35em}
.file{border-top:1px solid var(--line)}
summary{display:grid;grid-template-columns:minmax(0,5fr) 5.5rem minmax(0,3fr) minmax(0,5fr);
gap:.9rem;align-items:center;padding:.4rem .2rem;cursor:pointer}
summary:hover{background:var(--soft)}.name::before{content:"▸ ";color:var(--faint)}
[open] .name::before{content:"▾ "}.name,td,dd{overflow-wrap:anywhere}.size,.n{text-align:right}
.map{display:flex;height:.9rem}.map i{min-width:1px}
.interpreted{background:#3b7dd8}.resource{background:#2aa889}.opaque{background:#a9afba}
.directory{background:#5c6370}.outside{background:#e2572b}
.tag{display:inline-block;font-size:.82rem;border-radius:.25rem;padding:0 .4rem;
margin:1px 3px 1px 0;background:#e0a02033}.tag.declined{background:#e2572b44;font-weight:600}
.body{padding:.2rem 1.2rem 1.2rem}.facts{display:grid;grid-template-columns:6rem 1fr;margin:.3rem 0}
.facts dd{margin:0}table{border-collapse:collapse;margin-top:.8rem;font-size:.9rem}
th,td{text-align:left;vertical-align:top;padding:.15rem 1.2rem .15rem 0;font-weight:400}
th,td:first-child,.n{white-space:nowrap}th{border-bottom:1px solid var(--line)}
@media(max-width:44rem){summary{grid-template-columns:minmax(0,1fr) 5.5rem}
.map,.tags{grid-column:1/-1}}
"""


def page(audits: Iterable[Audit]) -> Iterator[str]:
    totals, files_with = Counter[str](), Counter[str]()
    # The summary comes first but is known last, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as rows:
        first = None
        for audit in audits:
            first = first or audit
            totals.update(files=1, bytes=audit.source["length"] or 0)
            totals.update(unaccounted=abs(audit.text.unaccounted) if audit.text else 0)
            totals.update(with_findings=bool(audit.findings))
            files_with.update(_classes(audit))
            rows.write(_file(audit, opened=False))
        yield _top(totals, files_with)
        if first and totals["files"] == 1:
            yield _file(first, opened=True)
        else:
            rows.seek(0)
            yield from rows
    yield "</main></body></html>\n"


def _classes(audit: Audit) -> list[str]:
    return ["declined"] * bool(audit.declined) + [finding.kind for finding in audit.findings]


def _text(value: object) -> str:
    return html.escape(terminal.one_line(str(value)))


def _size(length: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if length < 1000 or unit == "GB":
            break
        length /= 1000
    return f"{length:,.{0 if unit == 'bytes' else 1}f} {unit}"


def _top(totals: Counter[str], files_with: Counter[str]) -> str:
    tiles = {
        "Files": f"{totals['files']:,}",
        "Size": _size(totals["bytes"]),
        "Declined": f"{files_with['declined']:,}",
        "With findings": f"{totals['with_findings']:,}",
        "Characters unaccounted": f"{totals['unaccounted']:,}",
    }
    kinds = [kind for kind in ("declined", *KINDS) if files_with[kind]]
    rules = "".join(f"body:has(#{k}:checked) .file:not(.has-{k}){{display:none}}" for k in kinds)
    choices = {"all": totals["files"]} | {kind: files_with[kind] for kind in kinds}
    filters = "".join(
        f'<label><input type="radio" name="show" id="{kind}"{" checked" * (kind == "all")}> '
        f"{spaced(kind)} <b>{count:,}</b></label>"
        for kind, count in choices.items()
    )
    legend = " ".join(f'<span><i class="{k}"></i>{said}</span>' for k, said in _REGIONS.items())
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>docx2md audit</title><style>{_STYLE}{rules}</style></head>\n"
        '<body><h1>docx2md audit</h1><dl class="tiles">'
        + "".join(f"<div><dt>{label}</dt><dd>{said}</dd></div>" for label, said in tiles.items())
        + f"</dl>\n<h2>Files by finding</h2><form>{filters}</form>\n"
        f'<h2>Files, with a map of their bytes</h2><p class="legend">{legend}</p><main>\n'
    )


def _file(audit: Audit, *, opened: bool) -> str:
    tags = f'<span class="tag declined">{audit.declined}</span>' if audit.declined else ""
    tags += "".join(
        f'<span class="tag">{spaced(f.kind)} {f.count:,}</span>' for f in audit.findings
    )
    facts = "".join(f"<dt>{k}</dt><dd>{_text(said)}</dd>" for k, said in describe(audit).items())
    findings = _table(
        ("Finding", "Count", "Where"),
        [(spaced(f.kind), f.count, "<br>".join(map(_text, f.where[:10]))) for f in audit.findings],
    )
    listed = [
        (m.status + (f": {spaced(m.reason)}" if m.reason else ""), m.size, _text(m.name))
        for m in audit.members[:_MOST_MEMBERS]
    ]
    if rest := audit.members[_MOST_MEMBERS:]:
        listed.append(("", sum(member.size for member in rest), f"{len(rest):,} more"))
    classes = "".join(f" has-{name}" for name in _classes(audit))
    return (
        f'<details class="file{classes}"{" open" * opened}><summary>'
        f'<span class="name">{_text(audit.source["path"] or "-")}</span>'
        f'<span class="size">{_size(audit.source["length"] or 0)}</span>{_map(audit)}'
        f'<span class="tags">{tags}</span></summary>'
        f'<div class="body"><dl class="facts">{facts}</dl>'
        f"{findings}{_table(('Status', 'Bytes', 'Member'), listed)}</div></details>\n"
    )


def _table(headings: tuple[str, str, str], rows: list[tuple[str, int, str]]) -> str:
    """Each row is a label, a number, and HTML that is already escaped."""
    head = '<tr><th>{}</th><th class="n">{}</th><th>{}</th></tr>'.format(*headings)
    body = "".join(
        '<tr><td>{}</td><td class="n">{:,}</td><td>{}</td></tr>'.format(*r) for r in rows
    )
    return f"<table>{head}{body}</table>" if rows else ""


def _map(audit: Audit) -> str:
    largest = sorted(audit.regions, key=lambda region: region.start - region.end)[:_MOST_REGIONS]
    bars = "".join(
        f'<i class="{r.kind}" style="flex:{r.end - r.start}" '
        f'title="{_REGIONS[r.kind]}: bytes {r.start:,} to {r.end:,}"></i>'
        for r in sorted(largest, key=lambda region: region.start)
    )
    return f'<span class="map" role="img" aria-label="Map of the file\'s bytes">{bars}</span>'
