"""An observation's items as lines, text, Markdown, CSV or bytes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from docx2md import items, serialize, terminal
from docx2md.errors import UnsupportedFeature, Usage
from docx2md.markdown.writer import Writer
from docx2md.model import blocks as model
from docx2md.model.selection import Selection
from docx2md.observe import catalogue
from docx2md.observe.query import Query
from docx2md.reading import stories


def render(query: Query, found: Sequence[Any], name: str) -> Iterator[bytes]:
    catalogue.check_format(query.selector, name)
    if name in ("raw", "decoded"):
        return _bytes(query, _only(query, found, name), decoded=name == "decoded")
    if name == "jsonl":
        return (serialize.json_line(serialize.plain(item)).encode() for item in found)
    if name == "csv":
        return iter([serialize.csv_rows(_only(query, found, name).rows).encode()])
    if name == "markdown":
        return iter([_markdown(query, found).encode()])
    columns = catalogue.SELECTORS[query.selector].columns.split()
    lines = (line for item in found for line in _lines(item, columns, apart=item is not found[-1]))
    return (f"{line}\n".encode() for line in lines)


def _only(query: Query, found: Sequence[Any], name: str) -> Any:
    if len(found) != 1:
        wanted = catalogue.SELECTORS[query.selector].argument
        raise Usage(
            f"--format {name} is for one {query.selector} and there are {len(found)}; "
            f"say which with `{query.selector} {wanted}`"
        )
    return found[0]


def _bytes(query: Query, item: items.Item, *, decoded: bool) -> Iterator[bytes]:
    assert item.origin is not None
    package = query.reading.package
    member = package.members[item.origin.ordinal]
    if isinstance(item, items.Resource):
        if item.part is None:
            raise UnsupportedFeature(f"it lies outside the file, at {item.url}, and is not fetched")
        package, member = query.reading.resource(item.part)
    if not decoded:
        return package.source.pieces(*member.raw_span)
    package.sha256(member)  # Find any damage before a byte is written.
    return package.pieces(member)


def _markdown(query: Query, found: Sequence[items.Block | items.Table]) -> str:
    """Each block once: those in a cell come with their table. Notes come with their marks."""
    wanted = {(item.story, item.block) for item in found}
    blocks: list[model.Block] = []
    for story in query.stories:
        written: set[str] = set()
        for block in model.walk(story.blocks):
            if (story.id, block.id) in wanted and block.id not in written:
                blocks.append(block)
                written.update(inner.id for inner in model.walk([block]))
    excerpt = replace(query.reader.main, blocks=blocks)
    selection = stories.with_notes(query.reader, Selection([], excerpt, [], {}, {}, []))
    selection.stories.append(query.reader.main)  # Its bookmarks are what links lead to.
    return Writer(selection, query.reading.profile).document()


def _lines(item: items.Item, columns: list[str], *, apart: bool) -> Iterator[str]:
    if isinstance(item, items.Metadata):
        named = {"kind": item.kind, "conformance": item.conformance}
        groups: dict[str, Mapping[str, object]]
        groups = {"core": item.core, "app": item.app, "custom": item.custom}
        named |= {f"{g}.{key}": str(v) for g, group in groups.items() for key, v in group.items()}
        yield from (terminal.one_line(f"{key}: {value}") for key, value in named.items())
    elif isinstance(item, items.Table):
        yield from map(_columns, item.rows)
        yield from [""] * apart
    elif isinstance(item, items.Text | items.Cell):
        yield terminal.lines(item.text)
    elif isinstance(item, items.Heading):
        yield "  " * (item.level - 1) + _columns([f"{item.label or ''} {item.text}"])
    else:
        replies = item.replies if isinstance(item, items.Comment) else []
        yield from (_columns([getattr(i, name) for name in columns]) for i in (item, *replies))


def _columns(values: Sequence[object]) -> str:
    texts = ("" if value is None else " ".join(str(value).split()) for value in values)
    return "\t".join(map(terminal.one_line, texts))
