"""Which unit of one version became which of the other.

Equal units that keep their order are the frame. Of the rest, equal ones have moved, and alike ones
were edited. To stay linear, a unit is held only against its neighbours and those that share its
start, its end or one of its longest words.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from docx2md.compare import sequences, words
from docx2md.compare.sequences import Pair
from docx2md.compare.units import Unit

_EDITED, _MOVED = 0.4, 0.7  # The likeness that makes two units one, in place and elsewhere.
_NEAR = 0.2  # And where there is little else that they could be.
_FEW = 64  # Pairs, all of which can be tried.
_RARE = 4  # A clue that more units have tells nothing.
_EDGE, _LONGEST = 24, 3


class Match(NamedTuple):
    before: Unit | None
    after: Unit | None
    is_moved: bool = False
    """Such a pair comes twice: where it was, without `after`, and where it is."""


def align(old: Sequence[Unit], new: Sequence[Unit]) -> Iterator[Match]:
    """Every unit, in the order in which a redline shows them."""
    aligner = _Aligner(old, new)
    frame, moved = aligner.frame, aligner.moved
    sources = {j: i for i, j in moved.items()}
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *frame, (len(old), len(new))]):
        if next_i - i > 1 or next_j - j > 1:
            yield from (Match(old[at], None, at in moved) for at in range(i + 1, next_i))
            for at in range(j + 1, next_j):
                yield (
                    Match(old[sources[at]], new[at], True)
                    if at in sources
                    else Match(None, new[at])
                )
        if next_i < len(old):
            yield Match(old[next_i], new[next_j])


def _features(unit: Unit) -> set[object]:
    """Its words, and its pairs of words, so that their order counts."""
    found = words.roughly(unit.key)
    return {*found, *pairwise(found)}


class _Aligner:
    def __init__(self, old: Sequence[Unit], new: Sequence[Unit]) -> None:
        self._old, self._new = old, new
        # Pairs are scored in order, so it is enough to remember the units of one small gap.
        self._features = lru_cache(_FEW + 1)(_features)
        before, after = ([(unit.key, unit.is_row) for unit in each] for each in (old, new))
        self.frame = sequences.common(before, after)
        self.moved: dict[int, int] = {}
        self._find_moves()
        self._find_edits()
        self._fill_small_gaps()

    def _gaps(self) -> list[tuple[list[int], list[int]]]:
        arrived = set(self.moved.values())
        return [
            ([i for i in rows if i not in self.moved], [j for j in columns if j not in arrived])
            for rows, columns in sequences.gaps(self.frame, len(self._old), len(self._new))
        ]

    def _likeness(self, i: int, j: int) -> float:
        one, other = self._features(self._old[i]), self._features(self._new[j])
        return 2 * len(one & other) / (len(one) + len(other) or 1)

    def _find_moves(self) -> None:
        gaps, places = self._gaps(), defaultdict[str, deque[int]](deque)
        for j in (j for _, columns in gaps for j in columns):
            places[self._new[j].key].append(j)
        for i in (i for rows, _ in gaps for i in rows):
            if waiting := places.get(self._old[i].key):
                self.moved[i] = waiting.popleft()

    def _find_edits(self) -> None:
        gaps = self._gaps()
        homes = [{at: n for n, gap in enumerate(gaps) for at in gap[side]} for side in (0, 1)]
        if not all(homes):
            return
        holders = defaultdict[str, list[int]](list)
        for j in homes[1]:
            for clue in _clues(self._new[j].key):
                holders[clue].append(j)
        clued = ((i, holders.get(clue, ())) for i in homes[0] for clue in _clues(self._old[i].key))
        candidates = {(i, j) for i, some in clued if len(some) <= _RARE for j in some}
        for rows, columns in gaps:
            is_few = len(rows) * len(columns) <= _FEW
            candidates.update(
                product(rows, columns) if is_few else zip(rows, columns, strict=False)
            )
        scores = {pair: self._likeness(*pair) for pair in sorted(candidates)}
        staying = {pair for pair in candidates if homes[0][pair[0]] == homes[1][pair[1]]}
        best = _best(
            (score + (pair in staying) / 10, pair)
            for pair, score in scores.items()
            if score >= (_EDITED if pair in staying else _MOVED)
        )
        in_order = set(sequences.rising(sorted(pair for pair in best if pair in staying)))
        self.frame = sorted([*self.frame, *in_order])
        self.moved |= {i: j for i, j in best if (i, j) not in in_order and scores[i, j] >= _MOVED}

    def _fill_small_gaps(self) -> None:
        """One unit in the place of one other is a change, however little of it is left."""
        found: list[Pair] = []
        for rows, columns in self._gaps():
            if len(rows) * len(columns) <= _FEW:
                least = 0 if len(rows) == len(columns) == 1 else _NEAR
                pairs = product(rows, columns)
                alike = (p for p in pairs if self._old[p[0]].is_row == self._new[p[1]].is_row)
                scored = ((self._likeness(*pair), pair) for pair in alike)
                found += sequences.rising(sorted(_best(s for s in scored if s[0] >= least)))
        self.frame = sorted([*self.frame, *found])


def _clues(text: str) -> set[str]:
    return {text[:_EDGE], text[-_EDGE:], *sorted(text.split(), key=len)[-_LONGEST:]}


def _best(scored: Iterable[tuple[float, Pair]]) -> list[Pair]:
    """Each unit in at most one pair, the likest first."""
    rows, columns, found = set(), set(), []
    for _, (i, j) in sorted(scored, key=lambda each: (-each[0], each[1])):
        if i not in rows and j not in columns:
            rows.add(i)
            columns.add(j)
            found.append((i, j))
    return found
