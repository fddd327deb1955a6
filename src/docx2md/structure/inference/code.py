"""Text in a fixed-width font, in a document whose prose is not, is code."""

from itertools import groupby

from docx2md.model.blocks import Paragraph, Table
from docx2md.structure import thresholds as t
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import CLOSES_CODE, OPENS_CODE, Line
from docx2md.structure.roles import CODE, Role

_WIDEST_INDENT = 80  # Spaces.


def between_marks(flow: Flow) -> Decisions:
    """Google Docs opens a block of code with one private character, and closes it with another."""
    if not any(OPENS_CODE in line.text for line in flow.worded):
        return
    block: list[Line] = []
    for line in flow.lines:
        if block and CLOSES_CODE in line.text:
            is_code = not line.text.startswith(CLOSES_CODE) and OPENS_CODE not in line.text
            yield from ((each, CODE) for each in ([*block, line] if is_code else block))
            block = []
        if isinstance(line.block, Table):
            block = []
        elif block or line.text.lstrip(CLOSES_CODE).startswith(OPENS_CODE):
            block.append(line)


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
