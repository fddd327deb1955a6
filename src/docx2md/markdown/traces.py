"""Traces of what is not reproduced, spelled as miku-docx2md spells them."""

from collections.abc import Iterator

from docx2md.markdown import escape
from docx2md.model.blocks import Block, Trace, attached_too


def spell(trace: Trace) -> str:
    picture = trace.picture
    if picture is None:
        return trace.name
    alt = f":alt({picture.alt})" if picture.alt else ""
    size = ":size-emu({}x{})".format(*picture.size_emu) if picture.size_emu else ""
    return f"drawing:image({picture.part or picture.url}){alt}{size}"


def comment(trace: Trace) -> str:
    return f"<!-- unsupported: {escape.comment(spell(trace))} -->"


def within(block: Block) -> Iterator[Trace]:
    """The traces of a block, of its cells, and of the text boxes in them."""
    return (trace for paragraph in attached_too([block]) for trace in paragraph.traces)
