"""The level of each inferred heading, so that it fits among the declared ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from docx2md.structure.inference.lines import Line, Look, is_title


class _Open(NamedTuple):
    line: Line
    level: int


def assign(lines: Sequence[Line], found: set[Line], targets: Mapping[Line, int]) -> None:
    """A heading stands beside the open one that it is like, or else under those that outrank it."""
    declared = [line for line in lines if line.text and line.paragraph.style.heading]
    found = found | _at_several_ranks(declared)
    headings, opened, previous = found.union(declared), list[_Open](), None
    for line in lines:
        if line in headings:
            level = line.paragraph.style.heading or 0
            if line in found:
                level = targets.get(line) or _level(line, opened, previous)
                line.restyle(heading=min(level, 9), basis="inferred")
            line.restyle(marks=line.paragraph.style.marks | line.look.marks)  # `#` says as much.
            while opened and opened[-1].level >= level:
                opened.pop()
            opened.append(_Open(line, level))
        previous = line if line.is_shown else previous


def _at_several_ranks(declared: Sequence[Line]) -> set[Line]:
    """Those of a style that serves for several ranks, which the author set apart by hand."""

    def rank(line: Line) -> tuple[object, ...]:
        return line.look.half_points, line.look.centred, line.look.italic

    levels: dict[int | None, list[Line]] = {}
    for line in declared:
        levels.setdefault(line.paragraph.style.heading, []).append(line)
    found: set[Line] = set()
    for members in levels.values():
        common = [each for each, count in Counter(map(rank, members)).items() if count > 2]
        if len({each[1:] for each in common}) > 1:
            found.update(members)
    return found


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
