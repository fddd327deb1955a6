"""Text in a fixed-width font, in a document whose prose is not, is code."""

from itertools import groupby

from docx2md.model.blocks import Paragraph
from docx2md.structure import thresholds as t
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line
from docx2md.structure.roles import Role

_WIDEST_INDENT = 80  # Spaces.


def fixed_width(flow: Flow) -> Decisions:
    """Empty lines within code are code too, and a paragraph's indent becomes spaces."""
    if not any(line.is_fixed_width for line in flow.worded):
        return
    for _, group in groupby(flow.lines, lambda line: line.is_fixed_width or _is_empty(line)):
        lines = list(group)
        if own := [index for index, line in enumerate(lines) if line.is_fixed_width]:
            margin = min(_start(lines[index].paragraph) for index in own)
            for line in lines[own[0] : own[-1] + 1]:
                spaces = (_start(line.paragraph) - margin) // t.SPACE if line.text else 0
                yield line, Role("code", min(spaces, _WIDEST_INDENT))


def _is_empty(line: Line) -> bool:
    block = line.block
    return isinstance(block, Paragraph) and not (line.text or block.numbering or block.traces)


def _start(paragraph: Paragraph) -> int:
    return paragraph.layout.left + paragraph.layout.first_line
