"""Which label follows which, and which lies under which.

Text that merely starts like a label, as "A. Smith" does, is told from one by its series: a typed
label needs a neighbour of its own shape with the number before or after, or else a tab.
"""

from collections.abc import Sequence
from itertools import pairwise

from docx2md.structure.labels.syntax import Count, Label
from docx2md.structure.thresholds import DEEPEST, NEAR

_AHEAD = 30  # Labels.
_DASHES = "-–—*"


def linked(labels: Sequence[Label | None]) -> list[Label | None]:
    """The labels of neighbouring lines, each joined to its series. None for one that has none."""
    own = [label for label in labels if label]
    for index, each in enumerate(own):
        if each.counts[1:] and each.numbers == (1,):
            _settle(each, own[index + 1 : index + _AHEAD])
    latest: dict[Count, Label] = {}
    joined = {label for label in labels if label and (_join(label, latest) or label.is_sure)}
    found = [label if label and (label in joined or label.after) else None for label in labels]
    for index, label in enumerate(found):
        # A dash also starts a line of speech or a signature, so it takes two in a row.
        if label and label.is_bullet and not label.item and label.text in _DASHES:
            near = found[max(index - 2, 0) : index + 3]
            if sum(bool(other and other.text == label.text) for other in near) == 1:
                found[index] = None
    return found


def _settle(label: Label, following: Sequence[Label]) -> None:
    """After `(h)`, an `(i)` is a letter, unless `(ii)` comes before another `(i)` or a `(j)`."""
    for other in following:
        if other.counts[0] == (label.shape, (2,)):
            label.counts = label.counts[:1]
        if other.counts[0] == (label.shape, (2,)) or other.shape in (s for s, _ in label.counts):
            return


def _join(label: Label, latest: dict[Count, Label]) -> bool:
    """Link it to the label that it follows, if any. Gives whether it is in a series so far."""
    # An inserted `4A` follows 4, and a bullet follows its like.
    is_inserted = label.text.rstrip(".)")[-1:].isalpha()
    wanted = {
        (shape, (*numbers[:-1], numbers[-1] - step) if numbers else ()): (shape, numbers)
        for shape, numbers in label.counts
        for step in ((0, 1) if is_inserted and shape[-1:] == "1" else (1,))
    }
    found = [count for count in wanted if count in latest and count in latest[count].counts]
    if found[1:] and label.counts[1:]:  # `(v)` follows the later of `(u)` and `(iv)`.
        found = [next(count for count in reversed(latest) if count in found)]
    for count in found[:1]:
        before = latest.pop(count)
        before.counts, label.counts = (count,), (wanted[count],)
        before.after, label.before = label, before
    for count in label.counts:
        latest.pop(count, None)
        latest[count] = label
    is_first = label.numbers[-1:] == (1,) and (label.shape[:-2], label.numbers[:-1]) in latest
    return bool(found) or label.is_bullet or is_first


def depth_of(label: Label, opened: Sequence[Label]) -> int:
    """How many of the `opened` labels, outermost first, this one lies under."""
    depth = by_number(label, opened)
    return min(_by_indent(label, opened) if depth is None else depth, DEEPEST - 1)


def by_number(label: Label, opened: Sequence[Label]) -> int | None:
    """As `depth_of`, if the numbers themselves tell."""
    if item := label.item:  # Within one list, Word's levels decide.
        own = [
            (n, o.item) for n, o in enumerate(opened) if o.item and o.item.list_id == item.list_id
        ]
        if own:
            return next((n for n, other in own if other.level >= item.level), own[-1][0] + 1)
    if label.before in opened and not label.is_bullet:
        return opened.index(label.before)
    if len(label.numbers) > 1 and not (label.kind and "-" in label.text):
        # `4.2.1` lies under `4.2` and beside `4.1.3`. `Article 3-1` is inserted after `Article 3`.
        for depth in reversed(range(len(opened))):
            above = opened[depth].numbers
            if above and label.numbers[: len(above)] == above != label.numbers:
                return depth + 1
        for depth, (outer, inner) in enumerate(pairwise(opened)):  # `2.1` ends 1, with no 2 too.
            is_own = inner.numbers[1:] and inner.numbers[:1] == outer.numbers
            if is_own and label.numbers == (outer.numbers[0] + 1, 1):
                return depth
    return None


def _by_indent(label: Label, opened: Sequence[Label]) -> int:
    depth = len(opened)
    while depth and opened[depth - 1].indent > label.indent + NEAR and label.indent:
        depth -= 1
    for alike in reversed(range(depth)):
        other = opened[alike]
        if other.shape == label.shape or (len(label.numbers) > 1 and other.shape[:1] == "1"):
            if label.indent <= other.indent + NEAR:
                return alike
            break
    if not depth:
        return 0
    above_label = opened[depth - 1]
    if label.indent > above_label.indent + NEAR:
        return depth
    # At one indent, a new kind of label starts a sub-list, but a number is never under a bullet.
    is_first = label.is_bullet or label.numbers[-1:] == (1,)
    return depth if is_first and not (above_label.is_bullet or label.is_named) else depth - 1
