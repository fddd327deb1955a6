"""Tables as HTML. Renderers disagree on Markdown inside HTML, so the cells hold HTML alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from docx2md.lazy import pattern
from docx2md.markdown import grids, markers
from docx2md.markdown.emphasis import TAGS, closing
from docx2md.markdown.inline import InlineWriter
from docx2md.markdown.portable import attribute, bare_math, in_html
from docx2md.model.blocks import Equation, NoteMark, Picture, Run, Unread
from docx2md.structure import tables
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    Quotation,
    TableNode,
    ancestors,
    paragraphs_in,
)

_BLOCK_TAG = pattern(r"<(?:table|thead|tbody|tr|td|th|p|ul|ol|li|blockquote)\b")
_SPACES = pattern(r"[ \t]+")


def write(inline: InlineWriter, table: TableNode) -> str:
    """Nothing, if no cell shows anything. A row is a line, and no line is blank."""
    text = _table(inline, table, "\n")
    if (needed := inline.dialect.markdown_in_html) is not None:
        return _opened_up(text, needed) if needed and re.search(r"[]$]", text) else text
    # A note's mark in HTML is only its number. The real ones follow, so that the notes are shown.
    marks = "".join(map(inline.labels.__getitem__, inline.cited(paragraphs_in([table]))))
    return f"{text}\n\n{marks}" if text and marks else text


def _opened_up(table: str, attribute: str) -> str:
    """Python-Markdown reads the Markdown in a block that has `attribute` and starts its line."""
    lines = _BLOCK_TAG.sub(lambda tag: f"\n{tag[0]}{attribute}", table)
    return lines.replace("\n\n", "\n").strip()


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
        row_of(*pair, "th" if n < heads else "td", aligned=inline.dialect.aligned_columns)
        for n, pair in enumerate(zip(table.rows, texts, strict=True))
    ]
    # A cell cannot span from `thead` into `tbody`.
    if heads >= len(rows) or any(each.cell.covered == "above" for each in table.rows[heads]):
        heads = 0
    head = ["<thead>", *rows[:heads], "</thead>"] if heads else []
    return newline.join(["<table>", *head, "<tbody>", *rows[heads:], "</tbody>", "</table>"])


def row_of(row: list[CellNode], texts: list[str], tag: str = "td", *, aligned: bool = False) -> str:
    cells, column = [], 0
    for node, text in zip(row, texts, strict=True):
        cell = node.cell
        if cell.column > column:
            cells.append(f"<td{_span('colspan', cell.column - column)}></td>")
        column = max(column, cell.column + cell.column_span)
        if not cell.covered:
            spans = _span("colspan", cell.column_span) + _span("rowspan", cell.row_span)
            if aligned and (side := tables.alignment([node])):
                spans += f' align="{side}"'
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
        tags += ["<code>"] if node.code or "code" in run.marks else []
        if not address:
            return tuple(tags)
        is_markdown = inline.dialect.markdown_in_html is not None
        return f"]({address})" if is_markdown else f'<a href="{attribute(address)}">', *tags

    def pieces() -> Iterator[str]:
        for tags, runs in groupby((r for r in inline.runs(node) if r.text or r.item), layers):
            text = _SPACES.sub(" ", "".join(_content(inline, runs)))
            text = text.replace("\n", inline.dialect.line_break)
            is_seen = text.strip() or (text and any(tag[:4] in ("<ins", "<del") for tag in tags))
            yield _within(tags, text) if is_seen else text

    line = "".join(pieces()).strip()
    return line if line.replace(inline.dialect.line_break, "").strip() else ""


def _within(tags: tuple[str, ...], text: str) -> str:
    """A link that is written as Markdown is given by its end."""
    for tag in reversed(tags):
        text = f"[{text}{tag}" if tag[0] == "]" else f"{tag}{text}{closing(tag)}"
    return text


def _content(inline: InlineWriter, runs: Iterator[Run]) -> Iterator[str]:
    for item, group in groupby(runs, lambda run: run.item and run):
        if not item:
            text = in_html("".join(run.text for run in group))
            if inline.dialect.markdown_in_html is not None:  # Beside a link or a note's mark.
                text = re.sub(r"\A[(:]|!\Z", lambda mark: f"&#{ord(mark[0])};", text)
            yield text
        else:
            yield from (_item(inline, run) for run in group)


def _item(inline: InlineWriter, run: Run) -> str:
    item, is_markdown = run.item, inline.dialect.markdown_in_html is not None
    if isinstance(item, Equation):
        latex = inline.escapes.math(run.text)
        return bare_math(latex, display=item.display) if is_markdown else in_html(f"${latex}$")
    if isinstance(item, NoteMark) and is_markdown:
        return "".join(inline.labels[note] for note in inline.thread(item.story))
    if isinstance(item, NoteMark):
        return "".join(f"<sup>{inline.ordinals[note]}</sup>" for note in inline.thread(item.story))
    if isinstance(item, Picture) and (path := inline.path(item)):
        width = f' width="{item.width}"' if item.width and inline.dialect.sized_picture else ""
        tag = f'<img src="{attribute(path)}" alt="{in_html(item.alt)}"{width} />'
        return inline.picture(item, path) if is_markdown else tag
    if isinstance(item, Unread):
        return in_html(f"[Object: {item.name}]")
    return in_html(f"[Image: {item.alt}]") if item and item.alt else ""
