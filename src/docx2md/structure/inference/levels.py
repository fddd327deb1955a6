"""The level of each inferred heading, so that it fits among the declared ones."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from docx2md.structure import thresholds as t
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line, Look, is_title
from docx2md.structure.roles import HEADING


class _Open(NamedTuple):
    line: Line
    level: int


def fitted(flow: Flow) -> Decisions:
    """A heading stands beside the open one that it is like, or else under those that outrank it."""
    opened, previous = list[_Open](), None
    for line in flow.shown:
        if line.text and line.role.kind == "heading":
            if not (level := line.level):
                level = flow.targets.get(line) or _level(line, opened, previous)
                yield line, line.role._replace(level=min(level, 9))
            while opened and opened[-1].level >= level:
                opened.pop()
            opened.append(_Open(line, level))
        previous = previous if line.role.kind == "continuation" else line


def at_several_ranks(flow: Flow) -> Decisions:
    """A style that serves for several ranks, which the author set apart by hand, gives no level."""

    def rank(line: Line) -> tuple[object, ...]:
        return line.look.half_points, line.look.centred, line.look.italic

    levels: dict[int | None, list[Line]] = {}
    for line in flow.declared:
        levels.setdefault(line.level, []).append(line)
    for members in levels.values():
        common = [each for each, count in Counter(map(rank, members)).items() if count >= t.SERIES]
        if len({each[1:] for each in common}) > 1:
            yield from ((line, HEADING) for line in members)


def _level(line: Line, opened: Sequence[_Open], previous: Line | None) -> int:
    if not opened or is_title(line):
        return 1
    label = line.label
    for other, level in reversed(opened):
        if label and other.label and label.before is other.label:
            return level
    for other, level in reversed(opened):
        if line.kind == other.kind and other is not previous:
            return level
    depth = len(opened)
    while depth and _outranks(line, opened[depth - 1].line):
        depth -= 1
    return opened[depth].level if depth < len(opened) else opened[-1].level + 1


def _outranks(line: Line, other: Line) -> bool:
    """Whether it clearly does. Of two that merely differ, the one that comes first is higher."""
    label, others = line.label, other.label
    if is_title(other):
        return False
    depths = [len(each.numbers) for each in (label, others) if each and each.shape[:1] == "1"]
    if len(set(depths)) == 2:
        return depths[0] < depths[1]
    own, rival = _prominence(line.look), _prominence(other.look)
    return own > rival if own != rival else bool(label and not others)


def _prominence(look: Look) -> tuple[int, ...]:
    is_upright = not look.italic
    return look.half_points, look.centred, is_upright, is_upright and look.bold, look.capitals
