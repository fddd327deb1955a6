"""The signals that a line is a heading: its look, its place in a series, or its place alone.

Lines that are set off in the same way are judged together, since an author is consistent. Where
most are clearly titles, the one with a full stop is too. Where most are sentences, few are.
"""

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence

from docx2md.structure.inference import wording
from docx2md.structure.inference.lines import PROSE, Body, Line, Look, font_of, width

_SPELLED_NUMBER = re.compile(r"([^\Wa-z\d]\w{2,14})(?:\s[\w-]{2,14}){1,2}")  # Article Seven


def candidates(
    lines: Sequence[Line], body: Body, doubted: Collection[Line], targets: Collection[Line]
) -> set[Line]:
    possible = {
        line: index
        for index, line in enumerate(lines)
        if wording.may_be_title(line)
        and not line.paragraph.style.heading
        and not _is_mid_text(lines, index)
    }
    return {
        *_set_off(lines, possible, body),
        *_in_series(lines, possible),
        *(line for line, at in possible.items() if _stands_alone(lines, at, line in doubted)),
        *(line for line in possible if line in targets),
    }


def _is_mid_text(lines: Sequence[Line], index: int) -> bool:
    """Whether it is part of a sentence or quotation that the lines around it hold."""
    before, line, after = lines[max(index - 1, 0)], lines[index], lines[(index + 1) % len(lines)]
    if width(after.text) > PROSE / 2 and after.text[0].islower() and not after.label:
        return width(line.text) > PROSE / 2 and after.look == line.look
    if before is line or not before.text:
        return False
    is_introduced = wording.introduces(before.text)
    is_further_in = line.paragraph.layout.left > before.paragraph.layout.left
    if after.text and after.paragraph.style.role == "quote":
        return is_introduced or before.paragraph.style.role == "quote"
    if line.label or width(before.text) < PROSE / 2:
        return False
    return is_introduced and (is_further_in or not line.look.bold)


def _set_off(lines: Sequence[Line], possible: dict[Line, int], body: Body) -> Iterator[Line]:
    """Short lines that are wholly bold, italic, underlined, in capitals, or larger."""
    families: dict[Look, list[Line]] = {}
    for line, index in possible.items():
        # The body's size may change from one part of a document to the next.
        under = (e for e in lines[index + 1 : index + 6] if width(e.text) > PROSE / 2)
        prose = next((e for e in under if e not in possible or wording.ends_sentence(e.text)), None)
        usual = body.look.half_points
        near = font_of(prose.paragraph).half_points if prose else usual
        around = body.look._replace(half_points=max(near, min(usual, near + 4)))
        if line.look.is_set_off_from(around) and line.look.half_points >= min(near, usual) - 4:
            families.setdefault(line.look, []).append(line)
    for look, members in families.items():
        clear = [line for line in members if wording.is_clearly_title(line)]
        if len(clear) > 1 and 2 * len(clear) >= len(members):
            yield from members
        elif look.bold or look.underline or look.half_points > body.look.half_points:
            yield from clear


def _kinds(line: Line) -> Iterator[Hashable]:
    if label := line.label:
        yield "label", label.shape, label.item and label.item.list_id
    elif line.text:
        yield "style", line.paragraph.style.name, font_of(line.paragraph).name
        if numbered := _SPELLED_NUMBER.fullmatch(line.text[:50]):
            yield "word", numbered[1]


def _in_series(lines: Sequence[Line], possible: dict[Line, int]) -> Iterator[Line]:
    """Plain lines, each over prose, with a label, first word or style that little else has."""
    series: dict[Hashable, list[Line]] = {}
    for line, index in possible.items():
        if index + 1 < len(lines) and wording.is_plain_title(line):
            for kind in {*_kinds(line)}.difference(_kinds(lines[index + 1])):
                series.setdefault(kind, []).append(line)
    series = {kind: members for kind, members in series.items() if len(members) > 2}
    counts = Counter(kind for line in lines for kind in _kinds(line)) if series else {}
    for kind, members in series.items():
        is_varied = len({line.text for line in members}) > 0.7 * len(members)
        under = (lines[possible[line] + 1 : possible[line] + 4] for line in members)
        over_prose = sum(any(not 0 < width(e.text) < 0.7 * PROSE for e in some) for some in under)
        if len(members) > 0.6 * counts[kind] and is_varied and 2 * over_prose > len(members):
            yield from members


def _stands_alone(lines: Sequence[Line], index: int, had_level: bool) -> bool:
    """A plain line between numbered paragraphs, or a numbered one whose style has a level."""
    if not (0 < index < len(lines) - 1 and wording.is_plain_title(lines[index])):
        return False
    before, line, after = lines[index - 1 : index + 2]
    if line.label:
        is_sibling = after.label and after.label.shape == line.label.shape
        return had_level and not is_sibling and wording.is_titled(line.words)
    if not (after.label and after.label.before and after.label.shape in ("1", "1.1")):
        return False
    is_between = before.text.endswith((".", "”", "’")) and width(after.text) > PROSE
    is_at_margin = line.paragraph.layout.left <= after.label.indent and not line.look.centred
    return (
        is_between
        and is_at_margin
        and line.text[-1] not in ".)"
        and (had_level or " " in line.text)
    )
