"""Paragraphs that were split or joined. Their words are compared across the breaks."""

from collections.abc import Iterable, Iterator
from itertools import combinations, groupby

from docx2md.compare import words
from docx2md.compare.alignment import Match
from docx2md.compare.units import Unit

_MOST = 12  # Changes in a row.
_EDGE = 12  # Characters.
_WORTHWHILE = 0.75


def rejoined(matches: Iterable[Match]) -> Iterator[Match]:
    for is_edited, group in groupby(matches, _is_edited):
        run = list(group)
        joined = _as_one(run) if is_edited and 1 < len(run) <= _MOST else None
        yield from [joined] if joined else run


def _is_edited(match: Match) -> bool:
    before, after, is_moved = match
    if is_moved or (before and after and before.key == after.key):
        return False
    return not any(unit and unit.is_row for unit in (before, after))


def _as_one(run: list[Match]) -> Match | None:
    old, new = [m.before for m in run if m.before], [m.after for m in run if m.after]
    if any(len({unit.story for unit in side}) != 1 for side in (old, new)):
        return None
    ours, theirs = (["".join(unit.text.split()) for unit in side] for side in (old, new))
    if "".join(ours) != "".join(theirs) and not (_spans(ours, theirs) or _spans(theirs, ours)):
        return None
    joined = Match(_join(old), _join(new))
    return joined if _marked(joined) < _WORTHWHILE * sum(map(_marked, run)) else None


def _spans(wholes: list[str], parts: list[str]) -> bool:
    """Whether one of `wholes` starts as one of `parts` does, and ends as a later one."""
    return any(
        whole.startswith(first[:_EDGE]) and whole.endswith(last[-_EDGE:])
        for whole in wholes
        for first, last in combinations(filter(None, parts), 2)
    )


def _join(units: list[Unit]) -> Unit:
    text = "\n".join(unit.text for unit in units)
    paragraphs = [each for unit in units for each in unit.paragraphs]
    return Unit(units[0].story, units[0].block, paragraphs, text, text, last_block=units[-1].block)


def _marked(match: Match) -> int:
    found = words.compare(*(unit.text if unit else "" for unit in (match.before, match.after)))
    return sum(len("".join(text.split())) for kind, text in found if kind != "same")
