"""A document as a folder of pages, each with one top heading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from docx2md.markdown.anchors import Unique, slug
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Link, ListItem, Run
from docx2md.structure import nodes
from docx2md.structure.lines import look_of
from docx2md.structure.nodes import Node, ParagraphNode, of_runs, paragraphs_in
from docx2md.structure.title import title_of

INDEX = "index.md"
_LONGEST_NAME = 50  # Characters, of up to four bytes each.


@dataclass(slots=True, eq=False)
class _Page:
    heading: ParagraphNode
    level: int
    """That of its heading in the document; 0 for the index."""
    nodes: list[Node]
    name: str = INDEX


def split(writer: Writer, level: int, name: str) -> Iterator[tuple[str, str, str]]:
    """Each page's file name, title and text. `name` is the title of a document that shows none."""
    main = writer.structure(writer.selection.main)
    pages = _divided(writer.body(), {*main}, title_of(main) or of_runs([Run(name)]), level)
    unique, digits = Unique("index"), max(len(str(len(pages) - 1)), 2)
    for number, page in enumerate(pages[1:], 1):
        words = slug(page.heading.text)[:_LONGEST_NAME].strip("-")
        page.name = f"{number:0{digits}}-{unique(words or 'page')}.md"
    notes = {page: writer.notes_of(page.nodes) for page in pages}
    cited = {note for own in notes.values() for note in own}
    notes[pages[-1]] += [note for note in writer.inline.labels if note not in cited]
    anchors, places = writer.inline.anchors, dict[str, str]()
    for page in pages:
        in_notes = (n for id in notes[page] for n in writer.note_nodes(writer.selection.notes[id]))
        for node in paragraphs_in([*page.nodes, *in_notes]):
            for anchor in anchors.owned(node.block):
                places.setdefault(anchor, quote(page.name))
        if not writer.inline.dialect.bookmark_names:  # Docusaurus would show it in the title.
            for node in paragraphs_in(page.nodes[: page.nodes.index(page.heading) + 1]):
                anchors.give_to_page(node.block)
    for at, page in enumerate(pages):
        anchors.turn_to(quote(page.name), places)
        own = [*_under_one_heading(page), *_contents(page, pages, at)]
        yield page.name, nodes.title(page.heading), writer.document(own, notes[page])


def _divided(body: list[Node], main: set[Node], title: ParagraphNode, level: int) -> list[_Page]:
    pages = [_Page(title, 0, [title])]
    for node in (node for node in body if node is not title):
        own = node.level if isinstance(node, ParagraphNode) and node in main else 0
        if isinstance(node, ParagraphNode) and 0 < own <= level and node.anchor is None:
            # A bookmark on an empty line is meant for what follows it.
            before, blanks = pages[-1].nodes, []
            while not (nodes.is_seen(before[-1]) or _is_continuation(before[-1])):
                blanks.append(before.pop())
            pages.append(_Page(node, own, [*reversed(blanks)]))
        pages[-1].nodes.append(node)
    return pages


def _is_continuation(node: Node) -> bool:
    line = node.line if isinstance(node, ParagraphNode) else None
    return bool(line and line.role.kind == "continuation")


def _under_one_heading(page: _Page) -> Iterator[Node]:
    """The others keep their order of rank, from 2 and with no level skipped."""
    opened: list[int] = []
    for node in page.nodes:
        if node is page.heading:
            marks = page.heading.implied | look_of(page.heading.block, page.heading.text).marks
            yield replace(page.heading, kind="heading", level=1, parent=None, implied=marks)
        elif isinstance(node, ParagraphNode) and node.level:
            above = [level for level in opened if level < node.level]
            opened = opened if node.anchor else [*above, node.level]
            yield replace(node, level=len(above) + 2)
        else:
            yield node


def _contents(page: _Page, pages: list[_Page], at: int) -> Iterator[Node]:
    """Links to the pages under this one, unless it has a table of contents that links already."""
    entries = (node for node in paragraphs_in(page.nodes) if node.is_entry)
    if any(run.link for node in entries for run in node.runs):
        return
    opened: list[tuple[int, ParagraphNode]] = []
    for other in (pages[n] for n in range(at + 1, len(pages))):
        if other.level <= page.level:
            return
        opened = [pair for pair in opened if pair[0] < other.level]
        link = Run(nodes.title(other.heading), link=Link(quote(other.name), False))
        node = of_runs([link], parent=opened[-1][1] if opened else None)
        node.kind, node.label, node.item = "listItem", "•", ListItem("•", True, "pages", 0)
        opened.append((other.level, node))
        yield node
