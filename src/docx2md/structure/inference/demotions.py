"""Lines that have a heading's style, and are no headings."""

from collections.abc import Hashable, Iterator
from itertools import pairwise

from docx2md.structure import thresholds as t
from docx2md.structure.inference import wording
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line, width
from docx2md.structure.roles import PROSE


def style_of_prose(flow: Flow) -> Decisions:
    """Every line of a style, if over a third of them are prose."""
    for members in _by_style(flow):
        if 3 * sum(_is_prose(line, flow) for line in members) > len(members):
            yield from ((line, PROSE) for line in members)


def long_line(flow: Flow) -> Decisions:
    """One of a numbered series stays with the others, however long it is."""
    for members in _by_style(flow):
        is_series = 2 * sum(bool(line.label) for line in members) > len(members)
        for line in (line for line in members if not (is_series and line.label)):
            if width(line.text) > t.LONGEST_TITLE and _is_prose(line, flow):
                yield line, PROSE


def quoted_heading(flow: Flow) -> Decisions:
    """A quoted statute or contract brings its own headings."""
    for before, line in pairwise(flow.worded):
        is_introduced = line.level and wording.introduces(before.text)
        if is_introduced and wording.opens_quote(line.text) and not wording.closes_quote(line.text):
            yield line, PROSE


def _by_style(flow: Flow) -> Iterator[list[Line]]:
    styles: dict[Hashable, list[Line]] = {}
    for line in flow.worded:
        if line.role.kind == "heading":
            styles.setdefault((line.paragraph.style.name, line.level), []).append(line)
    return iter(styles.values())


def _is_prose(line: Line, flow: Flow) -> bool:
    text = line.words
    if line.look._replace(italic=False).is_set_off_from(flow.body.look):
        return len(text) > (t.LONG_PROSE if wording.ends_sentence(text) else 2 * t.LONGEST_TITLE)
    is_punctuated = wording.ends_clause(text) or wording.ends_sentence(text)
    return width(text) > t.LONG_PROSE or (is_punctuated and not wording.is_titled(text))
