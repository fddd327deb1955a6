"""The counts that `--summary` prints, under the names that miku-docx2md gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from docx2md.markdown import traces
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Block, Paragraph, Picture, Table, attached_too, paragraphs


def kinds(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    """The blocks that show something or leave a trace, each with its kind."""
    for block in blocks:
        shown = paragraphs([block]) if isinstance(block, Paragraph) else attached_too([block])
        if not any(map(_shows, shown)):
            if next(traces.within(block), None):
                yield "unsupported", block
        elif isinstance(block, Table):
            yield "table", block
        elif block.style.heading:
            yield "heading", block
        else:
            yield "listItem" if block.numbering and block.numbering.label else "paragraph", block


def _shows(paragraph: Paragraph) -> bool:
    return any(
        r.item.alt if isinstance(r.item, Picture) else r.text.strip() for r in paragraph.runs
    )


def summarize(writer: Writer) -> dict[str, int]:
    """`writer` must be new, since the links are counted as it writes them."""
    writer.document()
    selection, links = writer.selection, writer.inline.links
    blocks = Counter(kind for kind, _ in kinds(selection.main.blocks))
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
