"""All that a citation may name: a clause, a range of them, or a limb within a paragraph."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, takewhile
from typing import NamedTuple

from docx2md.structure import thresholds as t
from docx2md.structure.citing import limbs, parsing
from docx2md.structure.citing.parsing import Citation, Step
from docx2md.structure.clauses import Entry
from docx2md.structure.nodes import ParagraphNode, is_seen
from docx2md.structure.outline import Outline

_NTH = re.compile(r"\s*#([1-9]\d{0,8})\s*$")
_STOP = re.compile(r"[.:]\s|\s[-–—]\s")
_DASH = re.compile(r"\w[-‑–]\w")
_SEVERAL = re.compile(r"\d[º°]?[-‑–—]\w|^(?:\w+s|§§) ?\d[\d.]*, ?\d")
_EMPHASIS = {"bold", "italic", "underline"}
_NEAREST = 3
_LONGEST = 300  # Characters of a citation.


class Limb(NamedTuple):
    node: ParagraphNode
    label: str
    text: str
    path: str


class Match(NamedTuple):
    first: Entry
    last: Entry
    limb: Limb | None = None


def resolve(outline: Outline, text: str) -> list[Match]:
    text, nth = text[:_LONGEST], _NTH.search(text[:_LONGEST])
    citation = parsing.parse(text[: nth.start()] if nth else text)
    found = outline.index.find(citation, int(nth[1]) if nth else None)
    if _SEVERAL.search(text):  # `Sections 1-3` is not 1.3.
        found = [
            each
            for each in found
            if each.label and (_DASH.search(each.label.text) or outline.index.path(each) == text)
        ]
    if found and any(step.kind or step.numbers for step in citation.steps):  # Not a title alone.
        return [Match(entry, entry) for entry in found]
    for first, last in parsing.ranges(text):
        if matches := [*_ranges(outline, first, last)]:
            return matches
    if _SEVERAL.search(text) or re.search(r"\)\s*[-–—]|\sto\s", text):
        return []
    return [*_inline(outline, citation)] or [*_unnumbered(outline, citation)]


def _unnumbered(outline: Outline, citation: Citation) -> Iterator[Match]:
    """Where a clause's paragraphs have no numbers, or its first has none, they are counted."""
    steps, index = citation.steps, outline.index
    at = next((n for n, step in enumerate(steps) if n and step.kind == "paragraph"), 0)
    if not (at and "".join(steps[at].numbers).isdecimal() and not steps[at].numbers[1:]):
        return
    number = int(steps[at].numbers[0])
    for outer in index.find(citation._replace(steps=steps[:at])):
        own = _paragraphs(outline, outer)
        if not outer.is_scope and 0 < number <= len(own):
            inner = citation._replace(steps=steps[at + 1 :])
            one = own[number - 1]
            found = index.find(inner, within=outer) if inner.steps else [one]
            yield from (Match(each, each) for each in found if one.start <= each.start < one.end)


def _paragraphs(outline: Outline, outer: Entry) -> list[Entry]:
    """Those with no number, each with its limbs, up to the first that is numbered `2` or `2.1`."""
    found: list[Entry] = []
    for at in range(outer.start, outer.end):
        node, entry = outline.nodes[at], outline.entry(outline.nodes[at])
        if entry and entry is not outer:
            if entry.above is outer and entry.label and "1" in entry.label.shape:
                return found if entry.label.numbers == (2,) else []
        elif isinstance(node, ParagraphNode) and is_seen(node) and not _is_caption(outer, node):
            is_first = node is outer.node
            found.append(replace(outer) if is_first else Entry(node, None, outer.flow, at, at))
        if found:
            found[-1].end = at + 1
    return found


def _is_caption(outer: Entry, node: ParagraphNode) -> bool:
    return node is outer.node and bool(node.level or outer.text[-1:] not in ".:：。;")


def _ranges(outline: Outline, citation: Citation, end: Step) -> Iterator[Match]:
    """The last number may leave out what it shares with the first, as in `5(b)-(d)`."""
    index = outline.index
    for first in index.find(citation):
        key = index.keys.get(first, ())
        wanted = key[: max(len(key) - len(end.numbers), 0)] + end.numbers
        later = (
            e
            for e, _ in index.within(None, wanted)
            if e.start > first.start and e.flow == first.flow
        )
        last = next(
            (
                e
                for e in later
                if _scope(e) is _scope(first) and index.kinds[e] == index.kinds[first]
            ),
            None,
        )
        again = (
            e
            for e, _ in index.within(None, key)
            if e.flow == first.flow and e.above is not first.above
        )
        if last and not any(
            first.start < e.start < last.start
            and index.kinds[e] == index.kinds[first]
            and e.level == first.level
            for e in again
        ):
            yield Match(first, last)


def _scope(entry: Entry) -> Entry | None:
    above = entry.above
    while above and not (above.is_scope and above.label and above.label.kind != "part"):
        above = above.above
    return above


def _inline(outline: Outline, citation: Citation) -> Iterator[Match]:
    *outer, last = citation.steps or [Step("", ())]
    for count in range(1, min(len(last.numbers), 2) + 1):
        kept, inner = last.numbers[:-count], last.numbers[-count:]
        steps = (*outer, last._replace(numbers=kept, title="")) if kept else tuple(outer)
        spelled = re.sub(rf"(\(\w+\)){{{count}}}$", "", citation.spelling)
        if spelled == citation.spelling and kept:
            return
        if entries := outline.index.find(Citation(steps, citation.is_ordered, spelled)):
            yield from (Match(e, e, limb) for e in entries for limb in _limbs(outline, e, inner))
            return


def _limbs(outline: Outline, entry: Entry, numbers: tuple[str, ...]) -> Iterator[Limb]:
    for node in outline.nodes[entry.start : entry.end]:
        if isinstance(node, ParagraphNode) and outline.holders.get(node.block.id) is entry:
            label, text, path = "", node.text, outline.index.path(entry)
            for number in numbers:
                label, text = limbs.limb(text, number) or ("", "")
                path += label
            if text:
                yield Limb(node, label, text, path)


def caption_of(entry: Entry) -> str:
    """A heading's words, or those that a clause starts with in bold, italics or underlined."""
    text = entry.text
    if entry.node.level and len(text) < t.PROSE:
        return text.rstrip(".")
    worded = (run for run in entry.node.runs if any(map(str.isalpha, run.text)))
    # A typed label need not share the look of its caption.
    runs = dropwhile(lambda run: entry.label and run.text.strip() == entry.label.text, worded)
    marked = "".join(run.text for run in takewhile(lambda run: run.marks & _EMPHASIS, runs))
    starts = (text[: stop.start()] for stop in _STOP.finditer(text[: t.PROSE] + " "))
    if run_in := [each for each in starts if each[2:] and _tight(each) in _tight(marked)]:
        return run_in[-1].lstrip(" .-–—")
    is_all_marked = len(text) < t.PROSE and _tight(text) in _tight(marked)
    return text if len(text) < t.HALF_LINE or is_all_marked else ""


def _tight(text: str) -> str:
    return parsing.folded(text).replace(" ", "")


def nearest(outline: Outline, text: str) -> list[str]:
    """The paths of the clauses whose numbers are most like those of a citation."""
    steps, index = parsing.parse(text[:_LONGEST]).steps, outline.index
    wanted, kind = (steps[-1].numbers, steps[-1].kind) if steps else ((), "")
    is_own_kind = kind in index.kinds.values()
    scopes = index.find(Citation(steps[:-1], True, "")) if steps[1:] else []

    def distance(entry: Entry) -> tuple[int, ...]:
        key = index.keys[entry]
        is_outside = not any(scope.start <= entry.start < scope.end for scope in scopes)
        is_unlike = index.kinds[entry] != kind and is_own_kind
        shared = next(
            (n for n, (a, b) in enumerate(zip(key, wanted, strict=False)) if a != b), None
        )
        if shared is None:
            return is_outside, is_unlike, -min(len(key), len(wanted)), 1 << 30, len(key)
        a, b = (_ordinal(tokens[shared]) for tokens in (key, wanted))
        return is_outside, is_unlike, -shared, min(abs(a - b), 1 << 29), len(key)

    return [index.path(entry) for entry in sorted(index.keys, key=distance)[:_NEAREST]]


def _ordinal(token: str) -> int:
    return int(token[:9]) if token.isdecimal() else 10**6 + ord(token[0])
