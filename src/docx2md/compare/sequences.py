"""What two sequences have in common, in time that grows about linearly.

Short ones get a longest common subsequence. Long ones are first cut at the items that each has
exactly once, and where there are none, are taken a window at a time.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]
_Items: TypeAlias = Sequence[Hashable]

_WINDOW = 3000
_MOST_CUTS = 3  # Levels of cutting, each of which reads all its items again.


def common(a: _Items, b: _Items, cuts: int = _MOST_CUTS) -> list[Pair]:
    """The indices of equal items, rising in both."""
    most, head, tail = min(len(a), len(b)), 0, 0
    while head < most and a[head] == b[head]:
        head += 1
    while head + tail < most and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    inner = _inner(a[head : len(a) - tail], b[head : len(b) - tail], cuts)
    return [
        *zip(range(head), range(head), strict=True),
        *((i + head, j + head) for i, j in inner),
        *zip(range(len(a) - tail, len(a)), range(len(b) - tail, len(b)), strict=True),
    ]


def _inner(a: _Items, b: _Items, cuts: int) -> list[Pair]:
    if not (shared := set(a).intersection(b)):
        return []
    if len(a) * len(b) <= _WINDOW**2:
        return _longest(a, b)
    left, right = ([at for at, item in enumerate(each) if item in shared] for each in (a, b))
    a, b = [a[at] for at in left], [b[at] for at in right]
    anchors = rising(_unique(a, b)) if cuts else []
    found = [*anchors] if anchors else list(_by_windows(a, b))
    for rows, columns in gaps(anchors, len(a), len(b)) if anchors else ():
        between = common(a[rows.start : rows.stop], b[columns.start : columns.stop], cuts - 1)
        found += ((rows[i], columns[j]) for i, j in between)
    return [(left[i], right[j]) for i, j in sorted(found)]


def _longest(a: _Items, b: _Items) -> list[Pair]:
    """The usual table, with each row held as the bits of one integer (Hyyrö, 2004)."""
    if len(b) > _WINDOW and len(a) < len(b):
        return [(i, j) for j, i in _longest(b, a)]
    places: dict[Hashable, int] = {}
    for j, item in enumerate(b):
        places[item] = places.get(item, 0) | 1 << j
    ones = (1 << len(b)) - 1
    rows = [row := ones]  # A bit is 0 where the subsequence grows longer.
    for item in a:
        hits = row & places.get(item, 0)
        rows.append(row := (row + hits | row - hits) & ones)
    found, i, j = [], len(a), len(b)
    while i and j:
        if a[i - 1] == b[j - 1]:
            found.append((i := i - 1, j := j - 1))
        elif rows[i] >> j - 1 & 1:
            j -= 1
        else:
            i -= 1
    return found[::-1]


def _unique(a: _Items, b: _Items) -> list[Pair]:
    ours, theirs = Counter(a), Counter(b)
    places = {item: j for j, item in enumerate(b) if theirs[item] == 1 == ours[item]}
    return [(i, places[item]) for i, item in enumerate(a) if item in places]


def _by_windows(a: _Items, b: _Items) -> Iterator[Pair]:
    """Only the first half of a window is believed, since its end cuts both sequences blindly."""
    i = j = 0
    while i < len(a) and j < len(b):
        found = _longest(a[i : i + _WINDOW], b[j : j + _WINDOW])
        if i + _WINDOW < len(a) or j + _WINDOW < len(b):
            found = [pair for pair in found if min(pair) < _WINDOW // 2]
        yield from ((i + x, j + y) for x, y in found)
        x, y = found[-1] if found else (0, 0)
        step = 0 if max(x, y) > _WINDOW // 4 else _WINDOW // 4
        i, j = i + max(x + 1, step), j + max(y + 1, step)


def rising(pairs: list[Pair]) -> list[Pair]:
    """The most of `pairs`, which rise in their first index, that rise in the second too."""
    ends: list[int] = []
    lengths = []
    for _, j in pairs:
        lengths.append(at := bisect_left(ends, j))
        ends[at : at + 1] = [j]
    found: list[Pair] = []
    for pair, at in zip(reversed(pairs), reversed(lengths), strict=True):
        if at == len(ends) - len(found) - 1:
            found.append(pair)
    return found[::-1]


def gaps(pairs: list[Pair], rows: int, columns: int) -> Iterator[tuple[range, range]]:
    """What lies between rising `pairs`, wherever anything does."""
    for (i, j), (next_i, next_j) in pairwise([(-1, -1), *pairs, (rows, columns)]):
        if next_i - i > 1 or next_j - j > 1:
            yield range(i + 1, next_i), range(j + 1, next_j)
