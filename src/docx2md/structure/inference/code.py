"""Text in a fixed-width font, in a document whose prose is not, is code."""

from dataclasses import replace
from itertools import groupby

from docx2md.model.blocks import Block, Paragraph, Run
from docx2md.structure.inference.lines import is_fixed_width

_TWIPS_PER_SPACE = 180


def mark_code(blocks: list[Block]) -> None:
    """A paragraph that is wholly so is a line of code; within another, the runs are spans."""
    is_code = [False] * len(blocks)
    for index, block in enumerate(blocks):
        if not isinstance(block, Paragraph) or block.style.role == "code":
            continue
        for run in block.runs:
            if run.font and is_fixed_width(run.font.name):
                break
        else:
            continue
        worded = [run for run in block.runs if run.font and run.text.strip()]
        if len(blocks) > 1 and not (block.numbering or block.style.heading):
            is_code[index] = bool(worded) and all(map(_is_fixed, worded))
        if not is_code[index] and any(
            _is_fixed(r) and any(map(str.isalnum, r.text)) for r in worded
        ):
            runs = [replace(r, marks=r.marks | {"code"}) if _is_fixed(r) else r for r in block.runs]
            blocks[index] = replace(block, runs=runs)
    if any(is_code):
        _join_lines(blocks, is_code)


def _is_fixed(run: Run) -> bool:
    return bool(run.font and is_fixed_width(run.font.name))


def _join_lines(blocks: list[Block], is_code: list[bool]) -> None:
    """Empty lines within code are code too, and a paragraph's indent becomes spaces."""

    def may_be_code(index: int) -> bool:
        block = blocks[index]
        is_empty = isinstance(block, Paragraph) and not (block.text.strip() or block.numbering)
        return is_code[index] or (is_empty and isinstance(block, Paragraph) and not block.traces)

    for may_be, group in groupby(range(len(blocks)), may_be_code):
        if not (may_be and (own := [index for index in group if is_code[index]])):
            continue
        lines = [each for each in blocks[own[0] : own[-1] + 1] if isinstance(each, Paragraph)]
        margin = min(_start(lines[index - own[0]]) for index in own)
        for index, line in enumerate(lines, own[0]):
            spaces = min((_start(line) - margin) // _TWIPS_PER_SPACE, 80) * is_code[index]
            runs = [Run(" " * spaces), *line.runs] if spaces else line.runs
            style = line.style._replace(role="code", heading=None)
            blocks[index] = replace(line, runs=runs, style=style, layout=lines[0].layout)


def _start(paragraph: Paragraph) -> int:
    return paragraph.layout.left + paragraph.layout.first_line
