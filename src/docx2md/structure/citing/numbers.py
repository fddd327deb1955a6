"""The number that cites a clause within its scope, such as `4.2(b)` or `Article 5(2)`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docx2md.structure.clauses import Entry
from docx2md.structure.labels.syntax import Label

_DECIMAL = ("1", "[1]")


class Number(NamedTuple):
    whole: str
    under_heading: str
    """As much of it as comes after the number of its heading."""
    is_lesser: bool = False
    """Its series falls within a longer one, or is a small one beside the main one of its scope."""
    runs_on: bool = False
    """Its series runs through several parts."""


def numbers_of(entries: Sequence[Entry]) -> dict[Entry, Number]:
    """Numbers that run on from one parent to the next are cited alone."""
    labelled = {entry.label: entry for entry in entries if entry.label}
    firsts: dict[Label, Label] = {}
    above: dict[Label, Entry | None] = {}
    running: set[Label] = set()
    for label, entry in labelled.items():
        first = firsts[label] = firsts.get(label.before, label) if label.before else label
        above[label] = None if entry.above and entry.above.is_scope else entry.above
        if label.before in above and label.shape not in _DECIMAL and _strays(label, above):
            above[label] = above[label.before]
        if above[label] is not above[first]:
            running.add(first)
    found: dict[Entry, Number] = {}
    for label, entry in labelled.items():
        own, parent = _bare(label.text), above[label]
        step = parent and parent.label and _step(own, label, parent, firsts[label], running)
        if parent and step:
            outer = found[parent]
            found[entry] = Number(
                outer.whole + step, own if parent.node.level else outer.under_heading + step
            )
        else:
            found[entry] = Number(own, own)
    series = _series(found)
    lesser = set(_lesser(series))
    spanning = {entry for own in series if _scope(own) is not scope_of(own[-1]) for entry in own}
    for entry, number in found.items():
        outer = found[entry.above] if entry.above and not number.whole.isdecimal() else number
        found[entry] = number._replace(
            is_lesser=entry in lesser or outer.is_lesser, runs_on=entry in spanning or outer.runs_on
        )
    return found


def _strays(label: Label, above: dict[Label, Entry | None]) -> bool:
    """Whether `(b)` belongs with its `(a)`, because what it seems to lie in is no later clause."""
    parent, own = above[label], above[label.before] if label.before else None
    if not (parent and parent.label):
        return True
    is_alone = not (parent.label.before or parent.label.after or parent.label.is_named)
    return bool(own and (parent.start < own.start or (is_alone and parent.label.shape in _DECIMAL)))


def _step(own: str, label: Label, parent: Entry, first: Label, running: set[Label]) -> str:
    """What it adds to its parent's number, or nothing if it stands alone."""
    assert parent.label
    is_paragraph = label.kind == "section" and parent.label.kind == "article" and "§" in own
    if (label.is_named and not is_paragraph) or len(label.numbers) > 1:
        return ""
    item, outer = label.item, parent.label.item
    is_one_list = bool(item and outer and item.list_id == outer.list_id)
    if is_decimal := label.shape in _DECIMAL:
        is_apart = parent.node.level and not (parent.label.is_named or is_one_list)
        # A Japanese article's first paragraph has no number.
        starts = first.numbers == (1,) or (first.numbers == (2,) and "条" in parent.label.text)
        if first in running or not starts or is_apart:
            return ""
    if is_paragraph:
        return f" {own}"
    is_bracketed = own[-1] in ")）]" or label.shape[0] == "○" or (is_decimal and not is_one_list)
    return f"({own.strip('()（）[]')})" if is_bracketed else f".{own}"


def _series(numbers: dict[Entry, Number]) -> list[list[Entry]]:
    """Those of plain numbers, in order."""
    series: dict[Label, list[Entry]] = {}
    for entry, number in numbers.items():
        if (label := entry.label) and number.whole.isdecimal() and not entry.flow:
            series[label] = series.pop(label.before, []) if label.before else []
            series[label].append(entry)
    return sorted(series.values(), key=lambda members: members[0].start)


def _lesser(series: list[list[Entry]]) -> Iterator[Entry]:
    around, longest = list[list[Entry]](), dict[Entry | None, int]()
    for own in series:
        longest[_scope(own)] = max(longest.get(_scope(own), 0), len(own))
    for own in series:
        while around and around[-1][-1].start < own[0].start:
            around.pop()
        if (around and len(around[-1]) > len(own)) or 2 * len(own) < longest[_scope(own)]:
            yield from own
        else:
            around.append(own)


def _scope(series: list[Entry]) -> Entry | None:
    """Parts through which one series runs on have no numbering of their own."""
    first = scope_of(series[0])
    return first if first is scope_of(series[-1]) else first and scope_of(first)


def scope_of(entry: Entry) -> Entry | None:
    above = entry.above
    while above and not above.is_scope:
        above = above.above
    return above


def _bare(label: str) -> str:
    """`4.` is cited as `4`, and `b)` as `(b)`."""
    text = " ".join(label.split()).rstrip(".:、．-–— ")
    text = text.strip("[]") if " " in text else text
    if text.endswith(")") and "(" not in text:
        return f"({text}"
    return text or label
