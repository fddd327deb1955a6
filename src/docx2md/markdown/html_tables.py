"""Tables as HTML. Renderers disagree on Markdown inside HTML, so the cells hold HTML alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from docx2md.markdown import grids, markers
from docx2md.markdown.emphasis import TAGS, closing
from docx2md.markdown.inline import InlineWriter
from docx2md.markdown.portable import in_html
from docx2md.model.blocks import Equation, NoteMark, Picture, Run, Unread
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    Quotation,
    TableNode,
    ancestors,
    paragraphs_in,
)

_SPACES = re.compile(r"[ \t]+")


def write(inline: InlineWriter, table: TableNode) -> str:
    """Nothing, if no cell shows anything. A row is a line, and no line is blank."""
    text = _table(inline, table, "\n")
    # A note's mark in HTML is only its number. The real ones follow, so that the notes are shown.
    marks = "".join(map(inline.labels.__getitem__, inline.cited(paragraphs_in([table]))))
    return f"{text}\n\n{marks}" if text and marks else text


def code_block(text: str) -> str:
    """On one line, for a place where Python-Markdown reads no fence."""
    escaped = in_html(text).replace("\n", "&#10;").replace("\t", "&#9;")
    return f"<pre><code>{escaped}</code></pre>"


def nested(inline: InlineWriter, table: TableNode) -> str:
    return _table(inline, table, "")


def _table(inline: InlineWriter, table: TableNode, newline: str) -> str:
    table = grids.simplified(table)
    texts = [[_blocks(inline, each.nodes) for each in row] for row in table.rows]
    if not any(map(any, texts)):
        return ""
    heads = table.header_rows
    rows = [
        row_of(*pair, "th" if n < heads else "td")
        for n, pair in enumerate(zip(table.rows, texts, strict=True))
    ]
    # A cell cannot span from `thead` into `tbody`.
    if heads >= len(rows) or any(each.cell.covered == "above" for each in table.rows[heads]):
        heads = 0
    head = ["<thead>", *rows[:heads], "</thead>"] if heads else []
    return newline.join(["<table>", *head, "<tbody>", *rows[heads:], "</tbody>", "</table>"])


def row_of(row: list[CellNode], texts: list[str], tag: str = "td") -> str:
    cells, column = [], 0
    for cell, text in zip((each.cell for each in row), texts, strict=True):
        if cell.column > column:
            cells.append(f"<td{_span('colspan', cell.column - column)}></td>")
        column = max(column, cell.column + cell.column_span)
        if not cell.covered:
            spans = _span("colspan", cell.column_span) + _span("rowspan", cell.row_span)
            cells.append(f"<{tag}{spans}>{text}</{tag}>")
    return f"<tr>{''.join(cells)}</tr>"


def _span(name: str, count: int) -> str:
    return f' {name}="{count}"' if count > 1 else ""


def _blocks(inline: InlineWriter, nodes: Sequence[Node]) -> str:
    written = [(node, text) for node in nodes if (text := _block(inline, node))]
    if len(written) == 1 and not (written[0][0].parent or _list_tag(inline, written[0][0])):
        return written[0][1]
    parts: list[str] = []
    opened: list[tuple[object, str]] = []  # Each quotation or item, and the tags that end it.
    last_number = None
    for node, text in written:
        around = ancestors(node)
        kept = sum(any(owner is each for each in around) for owner, _ in opened)
        parts += (end for _, end in reversed(opened[kept:]))
        del opened[kept:]
        for each in around:
            if isinstance(each, Quotation) and all(owner is not each for owner, _ in opened):
                parts.append("<blockquote>")
                opened.append((each, "</blockquote>"))
        if isinstance(node, TableNode):
            parts.append(text)
        elif tag := _list_tag(inline, node):
            number = markers.number_and_label(node, inline.dialect)[0]
            if parts and parts[-1] == f"</li></{tag}>" and number in (None, (last_number or 0) + 1):
                parts[-1] = "</li>"
            else:
                parts.append(f'<ol start="{number}">' if number not in (None, 1) else f"<{tag}>")
            parts.append(f"<li>{text}")
            opened.append((node, f"</li></{tag}>"))
            last_number = number
        else:
            parts.append(f"<p>{text}</p>")
    return "".join([*parts, *(end for _, end in reversed(opened))])


def _list_tag(inline: InlineWriter, node: Node) -> str:
    """An item whose label no list can show is a paragraph that starts with it."""
    if isinstance(node, TableNode) or node.kind != "listItem":
        return ""
    number, label = markers.number_and_label(node, inline.dialect)
    return "" if label else "ul" if number is None else "ol"


def _block(inline: InlineWriter, node: Node) -> str:
    if isinstance(node, TableNode):
        return nested(inline, node)
    text = _line(inline, node)
    label = (
        markers.number_and_label(node, inline.dialect)[1] if node.kind == "listItem" else node.label
    )
    if text or markers.stands_alone(node, inline.dialect):
        text = f"{in_html(label if text else node.label)} {text}".strip()
    return inline.anchors.tags(node.block) + text


def _line(inline: InlineWriter, node: ParagraphNode) -> str:
    def layers(run: Run) -> tuple[str, ...]:
        address = run.link and inline.anchors.destination(run.link)
        shown = inline.layers(run, run.marks, bool(address))
        tags = [layer if layer[0] == "<" else TAGS[layer][0] for layer in shown]
        tags += ["<code>"] * (node.code or "code" in run.marks)
        return (f'<a href="{_attribute(address)}">', *tags) if address else tuple(tags)

    def pieces() -> Iterator[str]:
        for tags, runs in groupby((r for r in inline.runs(node) if r.text or r.item), layers):
            text = _SPACES.sub(" ", "".join(_content(inline, runs)))
            text = text.replace("\n", inline.dialect.line_break)
            is_seen = text.strip() or (text and any(tag[:4] in ("<ins", "<del") for tag in tags))
            yield "".join([*tags, text, *map(closing, reversed(tags))]) if is_seen else text

    line = "".join(pieces()).strip()
    return line if line.replace(inline.dialect.line_break, "").strip() else ""


def _content(inline: InlineWriter, runs: Iterator[Run]) -> Iterator[str]:
    for item, group in groupby(runs, lambda run: run.item and run):
        if not item:
            yield in_html("".join(run.text for run in group))
        else:
            yield from (_item(inline, run) for run in group)


def _item(inline: InlineWriter, run: Run) -> str:
    item = run.item
    if isinstance(item, Equation):
        return in_html(f"${inline.escapes.math(run.text)}$")
    if isinstance(item, NoteMark):
        return "".join(f"<sup>{inline.ordinals[note]}</sup>" for note in inline.thread(item.story))
    if isinstance(item, Picture) and (path := inline.path(item)):
        return f'<img src="{_attribute(path)}" alt="{in_html(item.alt)}" />'
    if isinstance(item, Unread):
        return in_html(f"[Object: {item.name}]")
    return in_html(f"[Image: {item.alt}]") if item and item.alt else ""


def _attribute(destination: str) -> str:
    """It is already free of quotation marks and angle brackets, and its entities are escaped."""
    return re.sub("&(?!amp;)", "&amp;", destination)
