"""Prose whose layout was typed: columns made with tabs, and a paragraph for each line."""

from itertools import groupby, pairwise

from docx2md.model.blocks import Paragraph, TabStop
from docx2md.structure import thresholds as t
from docx2md.structure.inference import wording
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line, font_of, width
from docx2md.structure.roles import Role


def columns(flow: Flow) -> Decisions:
    """A series of short lines that share their tab stops, and use as many of them."""
    if len(flow.worded) < t.SERIES:
        return
    for stops, group in groupby(flow.lines, _stops_used):
        lines = list(group)
        filled = (line for line in lines if "\t" in line.text) if stops else ()
        if len(lines) >= t.SERIES and 2 * len([*filled]) > len(lines):
            yield from ((line, Role("row")) for line in lines)


def _stops_used(line: Line) -> tuple[TabStop, ...]:
    block = line.block
    if not (isinstance(block, Paragraph) and block.layout.tabs and line.text):
        return ()
    if line.role.kind != "prose" or line.role.is_entry or block.attachments:
        return ()
    if line.label and not line.label.is_named:  # A list has tabs too. `North 1` is only a value.
        return ()
    cells = block.text.split("\t")
    stops = block.layout.tabs[: len(cells) - 1]
    is_row = len(stops) == len(cells) - 1 and all(width(cell) <= t.HALF_LINE for cell in cells)
    return stops if is_row and all(stop.leader != "underscore" for stop in stops) else ()


def broken_lines(flow: Flow) -> Decisions:
    """A converter from PDF ends a paragraph wherever the page ended a line."""
    pairs = [pair for pair in pairwise(flow.lines) if pair[0].text and _may_go_on(*pair)]
    sure = {line for pair in pairs if pair[1].text[0].islower() for line in pair}
    ended: set[Line] = set()
    for line, rest in reversed(pairs):
        # A capital may start a name. The lines around tell that this text was broken.
        is_name = line.text[-1].islower() and not sure.isdisjoint((line, rest))
        # The items of a list that has no bullets come to no stop.
        stops = rest in ended or wording.ends_sentence(rest.text) or wording.ends_clause(rest.text)
        if stops and (rest.text[0].islower() or (is_name and _filled(line) < t.LONGEST_LINE)):
            ended.add(line)
            yield rest, Role("continuation")


def _may_go_on(line: Line, rest: Line) -> bool:
    if line.paragraph.layout.has_space_after or not rest.text or rest.label:
        return False
    if line.role.kind not in ("prose", "quotation") or rest.role.kind != line.role.kind:
        return False
    block = rest.paragraph
    if block.layout.has_space_before or block.traces or block.numbering or "\t" in block.text:
        return False
    if line.paragraph.style.mapped or block.style.mapped:
        return False
    if line.role.is_entry or wording.ends_sentence(line.text) or ";" in line.text[-6:]:
        return False
    is_limb = line.label and wording.ends_clause(line.text) and line.text[-1] != "-"
    return not is_limb and line.look.half_points == rest.look.half_points and _is_full(line)


def _is_full(line: Line) -> bool:
    return _filled(line) > t.FULL_LINE and "\n" not in line.text


def _filled(line: Line) -> int:
    return width(line.text) * font_of(line.paragraph).half_points
