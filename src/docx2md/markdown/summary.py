"""The counts that `--summary` prints, under the names that miku-docx2md gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from docx2md.markdown import traces
from docx2md.markdown.anchors import Anchors
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Block, Picture, Run, paragraphs
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import Node, ParagraphNode, has_words, kind_of, paragraphs_in


def kinds(nodes: Iterable[Node]) -> Iterator[tuple[str, Block]]:
    """A story's own blocks that show something or leave a trace, each with its kind."""
    for node in nodes:
        if node.anchor is None and has_words(node.block):
            yield kind_of(node), node.block
        elif node.anchor is None and next(traces.within(node.block), None):
            yield "unsupported", node.block


def _links(paragraph: ParagraphNode, anchors: Anchors) -> Iterator[str]:
    def destination(run: Run) -> str | None:
        return anchors.destination(run.link) if run.link else None

    shown = (r for r in paragraph.runs if r.text or (isinstance(r.item, Picture) and r.item.alt))
    for to, runs in groupby(shown, destination):
        if to and any(run.item or run.text.strip() for run in runs):
            yield "internal" if to[0] == "#" else "external"


def summarize(reading: Reading) -> dict[str, int]:
    writer, selection = Writer(reading), reading.selection
    stories = *writer.body_stories(), *selection.notes.values()
    written = (each for story in stories for each in paragraphs_in(reading.structure(story)))
    links = Counter(kind for each in written for kind in _links(each, writer.inline.anchors))
    blocks = Counter(kind for kind, _ in kinds(reading.structure(selection.main)))
    found = [
        trace
        for story in selection.stories
        for paragraph in paragraphs(story.blocks)
        for trace in paragraph.traces
    ]
    pictures = [trace.picture for trace in found if trace.picture]
    return {
        "paragraphs": blocks["paragraph"],
        "headings": blocks["heading"],
        "listItems": blocks["listItem"],
        "tables": blocks["table"],
        "images": len(pictures),
        "imageAssets": len({picture.part for picture in pictures if picture.part}),
        "drawingLikeUnsupported": sum(trace.name == "drawing" for trace in found),
        "links": links.total(),
        "internalLinks": links["internal"],
        "externalLinks": links["external"],
        "unsupportedElements": len(found),
        "unsupportedCommentTraces": len(found),
    }
