"""An observation's items as lines, text, Markdown, CSV or bytes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from docx2md import items, serialize, terminal
from docx2md.errors import UnsupportedFeature, Usage
from docx2md.markdown.writer import Writer
from docx2md.model import blocks as model
from docx2md.model.selection import Selection
from docx2md.observe import selectors
from docx2md.observe.query import Query
from docx2md.reading import stories
from docx2md.structure.nodes import Node, TableNode, descend, is_seen, of_runs, text_of

_OPENING = 70


def from_document(query: Query, found: Sequence[Any], name: str) -> Iterator[bytes]:
    """The formats that need more than the items hold."""
    if name == "markdown":
        return iter([_markdown(query, found).encode()])
    only = _only(query.selector, found, name)
    if name == "file":
        from docx2md.wml.objects.compound import attached_file

        query.reading.log.limits.check("part_bytes", only.size or 0, str(only.part))
        return iter([attached_file(b"".join(_bytes(query, only, decoded=True)))])
    return _bytes(query, only, decoded=name == "decoded")


def from_items(selector: str, found: Sequence[Any], name: str, tables: str) -> Iterator[bytes]:
    """`tables` is the profile's option."""
    if name == "jsonl":
        return (serialize.json_line(serialize.plain(item)).encode() for item in found)
    columns = selectors.SELECTORS[selector].columns.split()
    if name == "csv" and columns:
        values = ([_value(item, column) for column in columns] for item in found)
        # Without the mark, Excel reads it in the system's own encoding.
        return iter([serialize.csv_rows([columns, *values]).encode("utf-8-sig")])
    if name == "csv":
        table = _only(selector, found, name)
        rows = _filled(table) if tables == "repeat" else table.rows
        return iter([serialize.csv_rows(rows).encode()])
    if selector == "outline":
        return (f"{line}\n".encode() for line in _indented(found))
    lines = (line for item in found for line in _lines(item, columns, apart=item is not found[-1]))
    return (f"{line}\n".encode() for line in lines)


def _value(item: Any, column: str) -> object:
    if column == "replies":
        return "\n".join(f"{each.author or 'Reply'}: {each.text}" for each in item.replies)
    return getattr(item, column)


def _filled(table: items.Table) -> list[list[str | None]]:
    """Each covered position holds the text of the cell that covers it."""
    rows = [[*row] for row in table.rows]
    for cell in table.cells:
        start = cell.column - 1
        for row in rows[cell.row - 1 :][: cell.row_span]:
            covered = row[start : start + cell.column_span]
            row[start : start + len(covered)] = [cell.text if t is None else t for t in covered]
    return rows


def _indented(outline: Sequence[items.OutlineEntry]) -> Iterator[str]:
    """A clause is shown by its first words."""
    depths: dict[tuple[str, str | None], int] = {}
    for entry in outline:
        depth = depths[entry.story, entry.block] = depths.get((entry.story, entry.parent), -1) + 1
        is_cut = entry.kind == "clause" and len(entry.text) > _OPENING
        text = entry.text[:_OPENING].rstrip() + "…" if is_cut else entry.text
        yield "  " * depth + _columns([f"{entry.label or ''} {text * (text != entry.label)}"])


def _only(selector: str, found: Sequence[Any], name: str) -> Any:
    if len(found) != 1:
        wanted = selectors.SELECTORS[selector].argument
        raise Usage(
            f"--format {name} is for one {selector} and there are {len(found)}; "
            f"say which with `{selector} {wanted}`"
        )
    return found[0]


def _bytes(query: Query, item: items.Item, *, decoded: bool) -> Iterator[bytes]:
    assert item.origin is not None
    package = query.reading.package
    member = package.members[item.origin.ordinal]
    if isinstance(item, items.Resource):
        if item.part is None:
            raise UnsupportedFeature(f"it lies outside the file, at {item.url}, and is not fetched")
        uses = (use.part for story in query.stories for use in story.annotations.uses)
        package, member = query.reading.resource(next(p for p in uses if p and p == item.part))
    if not decoded:
        if not query.reading.package.contents.in_the_file:
            raise UnsupportedFeature("this file is no ZIP, so a part has no raw bytes; try decoded")
        return package.source.pieces(*member.raw_span)
    package.sha256(member)  # Find any damage before a byte is written.
    return package.pieces(member)


def _markdown(query: Query, found: Sequence[items.Block | items.Table | items.Excerpt]) -> str:
    """Each block once: those in a cell come with their table. Notes come with their marks."""
    if inline := [each for each in found if getattr(each, "basis", None) == "inline"]:
        limbs = (
            of_runs([model.Run(f"{each.label} {each.text}")])
            for each in inline
            if isinstance(each, items.Excerpt)
        )
        return Writer(query.reading, _citing(query, []), is_excerpt=True).document(limbs)
    wanted: dict[tuple[str, str], int] = {}
    told = {each.id: each for each in query.stories}
    told |= {
        s.id: s
        for id in {each.story for each in found} - told.keys()
        for s in stories.select(query.reader, id)
    }
    for place, item in enumerate(found):
        wanted.setdefault((item.story, item.block), place)
    for story in told.values():  # Inference may have put a table's blocks in its place.
        for block in model.walk(story.blocks):
            if isinstance(block, model.Table) and (story.id, block.id) in wanted:
                inner = (each for row in block.rows for cell in row.cells for each in cell.blocks)
                wanted |= {(story.id, each.id): wanted[story.id, block.id] for each in inner}

    def among(story: model.Story, nodes: Sequence[Node]) -> Iterator[tuple[int, Node]]:
        for node in nodes:
            if (key := (story.id, (node.anchor or node.block).id)) in wanted:
                yield wanted[key], node
            elif isinstance(node, TableNode) and node.anchor is None:
                inner = [*among(story, [n for row in node.rows for c in row for n in c.nodes])]
                rows = (
                    _whole_rows(node, {each for _, each in inner})
                    if query.selector == "clause"
                    else None
                )
                yield from [(inner[0][0], rows)] if rows else inner

    placed = (p for story in told.values() for p in among(story, query.reading.structure(story)))
    chosen = [node for _, node in sorted(placed, key=lambda pair: pair[0])]
    return Writer(query.reading, _citing(query, chosen), is_excerpt=True).document(chosen)


def _whole_rows(table: TableNode, chosen: set[Node]) -> TableNode | None:
    """If the nodes are whole rows of a table, those rows under its column headings."""
    seen = [[n for cell in row for n in cell.nodes if is_seen(n)] for row in table.rows]
    rows = [n for n, own in enumerate(seen) if chosen.intersection(own)]
    if not rows or any(len(table.rows[n]) < 2 or not chosen.issuperset(seen[n]) for n in rows):
        return None
    has_headings = table.header_rows or not any(map(str.isdigit, table.rows[0][0].cell.text))
    heads = range(table.header_rows or 1) if has_headings and any(map(text_of, seen[0][:1])) else ()
    return replace(table, rows=[table.rows[n] for n in sorted({*heads, *rows})])


def _citing(query: Query, chosen: Sequence[Node]) -> Selection:
    """One that has the notes of these nodes alone."""
    own = (each for each in descend(chosen, attached=False) if not isinstance(each, TableNode))
    excerpt = replace(query.reader.main, blocks=[replace(n.block, runs=n.runs) for n in own])
    selection = stories.with_notes(query.reader, Selection([], excerpt, [], {}, {}, []))
    selection.stories.append(query.reader.main)  # Its bookmarks are what links lead to.
    return selection


def _lines(item: items.Item, columns: list[str], *, apart: bool) -> Iterator[str]:
    if isinstance(item, items.Metadata):
        named = {"kind": item.kind, "conformance": item.conformance}
        groups: dict[str, Mapping[str, object]]
        groups = {"core": item.core, "app": item.app, "custom": item.custom}
        named |= {f"{g}.{key}": str(v) for g, group in groups.items() for key, v in group.items()}
        yield from (terminal.one_line(f"{key}: {value}") for key, value in named.items())
    elif isinstance(item, items.Tree):
        yield from _branches(item.children, 0)
    elif isinstance(item, items.Table):
        yield from map(_columns, item.rows)
        yield from [""] if apart else []
    elif isinstance(item, items.Text | items.Cell):
        yield terminal.lines(item.text)
    elif isinstance(item, items.Excerpt):
        yield terminal.lines(f"{item.label or ''} {item.text}".strip())
    elif isinstance(item, items.Heading):
        yield "  " * (item.level - 1) + _columns([f"{item.label or ''} {item.text}"])
    elif isinstance(item, items.Edit):
        yield from (indent + _columns([line]) for indent, line in _edit(item))
    else:
        replies = item.replies if isinstance(item, items.Comment) else []
        yield from (_columns([_value(i, name) for name in columns]) for i in (item, *replies))


def marked(edit: items.Edit) -> str:
    """As a diff marks words."""
    return (edit.before and f"[-{edit.before}-]") + (edit.after and f"{{+{edit.after}+}}")


def _edit(edit: items.Edit) -> Iterator[tuple[str, str]]:
    if edit.kind == "comment":
        said = edit.after + (f" (on “{edit.before}”)" if edit.before else "")
    elif edit.kind in ("moved", "formatted"):
        said = edit.after or edit.before
    else:
        said = marked(edit)
    by = ", ".join(filter(None, [edit.author, edit.date])) or "no name"
    kind = "resolved comment" if edit.resolved else edit.kind
    yield "", f"[{edit.path or edit.story}] {kind} by {by}: {said}"
    yield from (("  ", f"reply by {each.author}: {each.text}") for each in edit.replies)
    if edit.context not in ("", edit.before.strip(), edit.after.strip()):
        yield "  ", f"in: {edit.context}"


def _branches(nodes: Sequence[items.TreeNode], depth: int) -> Iterator[str]:
    for node in nodes:
        words = " ".join(filter(None, [node.label, node.caption, node.text]))
        yield "  " * depth + _columns([node.kind, words]).rstrip()
        yield from _branches(node.children, depth + 1)


def _columns(values: Sequence[object]) -> str:
    texts = ("" if value is None else " ".join(str(value).split()) for value in values)
    return "\t".join(map(terminal.one_line, texts))
