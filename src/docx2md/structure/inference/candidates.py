"""Lines that may be headings, by their look or their place in a series.

Lines that are set off in the same way are judged together, since an author is consistent. Where
most are clearly titles, the one with a full stop is too. Where most are sentences, few are.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from docx2md.structure import thresholds as t
from docx2md.structure.inference import wording
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line, Look, at_first_break, font_of, is_title, width
from docx2md.structure.roles import HEADING, Role

_DIVISIONS = ("part", "title", "chapter")
_SPELLED_NUMBER = re.compile(r"([^\Wa-z\d]\w{2,14})(?:\s[\w-]{2,14}){1,2}")  # Article Seven


def _possible(flow: Flow) -> dict[Line, int]:
    """Those that nothing rules out, each with its place among the lines that show."""
    if flow.possible is None:
        flow.possible = {
            line: index
            for index, line in enumerate(flow.shown)
            if not line.level and wording.may_be_title(line) and not _is_mid_text(flow.shown, index)
        }
    return flow.possible


def _proposed(lines: Sequence[Line]) -> Decisions:
    return ((line, HEADING) for line in lines if not line.is_candidate)


def _is_mid_text(lines: Sequence[Line], index: int) -> bool:
    """Whether it is part of a sentence or quotation that the lines around it hold."""
    before, line, after = lines[max(index - 1, 0)], lines[index], lines[(index + 1) % len(lines)]
    if width(after.text) > t.HALF_LINE and after.text[0].islower() and not after.label:
        return width(line.text) > t.HALF_LINE and after.look == line.look
    if before is line or not before.text:
        return False
    is_introduced = wording.introduces(before.text)
    is_further_in = line.paragraph.layout.left > before.paragraph.layout.left
    if after.text and after.role.kind == "quotation":
        return is_introduced or before.role.kind == "quotation"
    if line.label or width(before.text) < t.HALF_LINE:
        return False
    return is_introduced and (is_further_in or not line.look.bold)


def set_off(flow: Flow) -> Decisions:
    """Short lines that are wholly bold, italic, underlined, in capitals, or larger."""
    families, possible, usual = dict[Look, list[Line]](), _possible(flow), flow.body.look
    for line, index in possible.items():
        # The body's size may change from one part of a document to the next.
        under = (
            e
            for e in flow.shown[index + 1 : index + 1 + t.LOOK_AHEAD]
            if width(e.text) > t.HALF_LINE
        )
        prose = next((e for e in under if e not in possible or wording.ends_sentence(e.text)), None)
        near = font_of(prose.paragraph).half_points if prose else usual.half_points
        around = usual._replace(half_points=max(near, min(usual.half_points, near + t.DRIFT)))
        is_small = line.look.half_points < min(near, usual.half_points) - t.DRIFT
        if line.look.is_set_off_from(around) and not is_small:
            families.setdefault(line.look, []).append(line)
    for look, members in families.items():
        clear = [line for line in members if wording.is_clearly_title(line)]
        if len(clear) > 1 and 2 * len(clear) >= len(members):
            yield from _proposed(members)
        elif look.bold or look.underline or look.half_points > usual.half_points:
            yield from _proposed(clear)


def _kinds(line: Line) -> Iterator[Hashable]:
    if label := line.label:
        yield "label", label.shape, label.item and label.item.list_id
    elif line.text:
        yield "style", line.paragraph.style.name, font_of(line.paragraph).name
        if numbered := _SPELLED_NUMBER.fullmatch(line.text[: t.HALF_LINE]):
            yield "word", numbered[1]


def in_series(flow: Flow) -> Decisions:
    """Plain lines, each over prose, with a label, first word or style that little else has."""
    series, possible, lines = dict[Hashable, list[Line]](), _possible(flow), flow.shown
    for line, index in possible.items():
        if index + 1 < len(lines) and wording.is_plain_title(line):
            for kind in {*_kinds(line)}.difference(_kinds(lines[index + 1])):
                series.setdefault(kind, []).append(line)
    series = {kind: members for kind, members in series.items() if len(members) >= t.SERIES}
    counts = Counter(kind for line in lines for kind in _kinds(line)) if series else {}
    for kind, members in series.items():
        is_varied = len({line.text for line in members}) > t.NEARLY_ALL * len(members)
        under = (lines[possible[line] + 1 : possible[line] + 1 + t.SERIES] for line in members)
        over_prose = sum(any(not 0 < width(e.text) < t.OVER_PROSE for e in some) for some in under)
        if len(members) > t.MOST * counts[kind] and is_varied and 2 * over_prose > len(members):
            yield from _proposed(members)


def named(flow: Flow) -> Decisions:
    """Short lines that number the parts or chapters of a series, however plain they are."""
    labelled = ((line, line.label) for line in _possible(flow) if line.label)
    divisions = (
        line
        for line, label in labelled
        if label.kind in _DIVISIONS and (label.before or label.after)
    )
    return _proposed([line for line in divisions if wording.is_plain_title(line)])


def over_a_list(flow: Flow) -> Decisions:
    """In a document with no other headings, plain lines after which the numbers start again."""
    if flow.declared or len([*flow.candidates]) > 1:
        return ()
    over = (
        (line, flow.shown[at + 1].label)
        for line, at in _possible(flow).items()
        if at + 1 < len(flow.shown)
    )
    first = (
        line for line, label in over if label and label.after and label.counts == (("1", (1,)),)
    )
    found = [line for line in first if not line.label and wording.is_plain_title(line)]
    return _proposed(found if len(found) >= t.SERIES else [])


def first_line(flow: Flow) -> Decisions:
    """A title in bold, which only a line break parts from its text, if the author does so again."""
    broken = (line for line in flow.worded if "\n" in line.text and line.role.kind == "prose")
    found = [*filter(_has_bold_title, broken)]
    return ((line, Role("heading", is_first_line=True)) for line in (found if found[1:] else ()))


def _has_bold_title(line: Line) -> bool:
    first, _, rest = line.text.partition("\n")
    if not rest or line.paragraph.numbering or not first[:1].isalnum() or line.look.bold:
        return False
    is_title = width(first) < t.PLAIN_TITLE and not wording.ends_sentence(first.rstrip(" :"))
    runs = at_first_break(line.paragraph.runs)[0]
    is_bold = all("bold" in run.marks for run in runs if run.text.strip())
    return is_title and is_bold and width(rest) > t.HALF_LINE


def listed(flow: Flow) -> Decisions:
    """Those that a table of contents lists."""
    return _proposed([line for line in _possible(flow) if line in flow.targets])


def title(flow: Flow) -> Decisions:
    """By its style; or the largest of the first lines, or the very first, unless it has a like."""
    if styled := [line for line in flow.worded if is_title(line) and not line.level]:
        return _proposed(styled)
    cover = flow.cover
    lines = [line for line in cover[: t.TITLE_AREA] if line.text]
    if not lines or not flow.declared.isdisjoint(cover[: t.SERIES]):
        return ()
    largest = max(lines, key=lambda line: line.look.half_points)
    is_first = largest is cover[0] and len(cover) <= t.SHORT_COVER
    look = largest.look if is_first else Look(largest.look.half_points)
    is_alone = sum(line.look[:3] == largest.look[:3] for line in lines) == 1
    is_worded = wording.may_be_title(largest) and wording.is_clearly_title(largest)
    return _proposed(
        [largest] if is_alone and is_worded and look.is_set_off_from(flow.body.look) else []
    )
