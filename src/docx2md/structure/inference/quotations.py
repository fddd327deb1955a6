"""Indented prose that is set off from its surroundings is a quotation."""

from collections import Counter
from collections.abc import Sequence

from docx2md.model.blocks import Paragraph
from docx2md.structure import thresholds as t
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.inference.wording import closes_quote, introduces, opens_quote
from docx2md.structure.lines import Body, Line, width
from docx2md.structure.roles import QUOTATION


def indented(flow: Flow) -> Decisions:
    lines = flow.shown
    if len(lines) < 2:
        return
    widths = Counter[tuple[int, int]]()
    for line in lines:
        if len(line.text) > t.PROSE:
            layout = line.paragraph.layout
            widths[layout.left, layout.right] += 1
    usual = max(widths, key=lambda pair: widths[pair] - sum(pair) / 1e6, default=(0, 0))
    index = 1
    while index < len(lines):
        before, end = lines[index - 1], index
        if before.text and (least := _least_indent(before, lines[index])):
            own = before.label and before.label.item and before.label.item.list_id
            while end < len(lines) and _is_within(lines[end], least, own):
                end += 1
                if closes_quote(lines[end - 1].text) and not _goes_on(lines, end):
                    break
            if end > index and _is_set_off(before, lines[index:end], usual, flow.body):
                yield from ((line, QUOTATION) for line in lines[index:end])
                index = end
        index += 1


def _least_indent(before: Line, first: Line) -> int:
    """The indent that a quotation which starts with `first` keeps to, or 0 if none does."""
    if not first.text or (left := first.paragraph.layout.left) < t.STEP:
        return 0
    outer = before.paragraph.layout.left
    if left >= outer + t.STEP:
        return outer + t.STEP
    # At the indent of an item's own text, only the marks tell.
    return left - t.NEAR if left >= outer - t.NEAR and opens_quote(first.text) else 0


def _is_within(line: Line, least: int, own_list: object) -> bool:
    block = line.block
    if not (isinstance(block, Paragraph) and line.text) or line.role.kind != "prose":
        return False
    if line.role.is_entry or (block.numbering and block.numbering.list_id == own_list):
        return False
    return block.layout.left >= least and block.layout.alignment != "right"


def _goes_on(lines: Sequence[Line], index: int) -> bool:
    """Whether a line after a closing mark stands as far in as the one that has it."""
    if index == len(lines) or not lines[index].text:
        return False
    layout, last = lines[index].paragraph.layout, lines[index - 1].paragraph.layout
    look = lines[index].look
    is_alike = layout == last and look == lines[index - 1].look and (look.bold or look.italic)
    return layout.left >= last.left - t.NEAR and (
        layout.right > 0 or layout.left > t.DEEP or is_alike
    )


def _is_set_off(before: Line, group: Sequence[Line], usual: tuple[int, int], body: Body) -> bool:
    first, layout = group[0], group[0].paragraph.layout
    if opens_quote(first.text) and any(closes_quote(e.text) for e in group):
        return True
    is_prose = any(width(line.text) > t.PROSE for line in group)
    if first.paragraph.numbering or (layout.left, layout.right) == usual or not is_prose:
        return False
    outer = before.paragraph
    if before.level or width(before.text) < t.SHORT_LINE:
        return False
    if layout.right >= max(outer.layout.right, usual[1]) + t.STEP:
        return True
    look, is_introduced = first.look, introduces(before.text)
    if look.italic > before.look.italic or look.half_points < before.look.half_points - 1:
        return is_introduced or not first.label
    return is_introduced and not first.label and layout.first_line >= 0 and not body.look.italic
