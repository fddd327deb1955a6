"""From a citation to the clauses that it names, and from a clause to its shortest citation."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from docx2md.structure import thresholds as t
from docx2md.structure.citing import parsing
from docx2md.structure.citing.numbers import numbers_of
from docx2md.structure.citing.parsing import Citation, Step
from docx2md.structure.clauses import Entry
from docx2md.structure.labels.languages import ATTACHMENTS, KINDS, SCOPES
from docx2md.structure.labels.syntax import values_of
from docx2md.structure.nodes import Node, ParagraphNode, is_seen, title

Key: TypeAlias = tuple[str, ...]
_ANY_CLAUSE = ("clause", "paragraph", "section", "article", "rule", "regulation", "item")
"""Words that may stand before a bare number. `Schedule 2` is never paragraph 2."""
_RECITALS = re.compile(r"(?i)\W*(recitals?|background|whereas|preamble|introduction)\W*")


class Found(NamedTuple):
    entry: Entry | None
    """None for the document itself."""
    doubt: tuple[int, ...] = ()
    """Only those with the least are given."""


class Index:
    def __init__(self, entries: Sequence[Entry], nodes: Sequence[Node]) -> None:
        self.numbers, self._nodes = numbers_of(entries), nodes
        self.keys: dict[Entry, Key] = {}
        self.kinds: dict[Entry, str] = {}
        self._by_key: dict[Key, list[tuple[Entry, bool]]] = {}
        """In order, each with whether that is only the end of its number."""
        self._by_title: dict[str, list[Entry]] = {}
        self._by_ending: dict[str, list[Entry]] = {}
        first = (n.text for n in nodes[: 3 * t.TITLE_AREA] if isinstance(n, ParagraphNode))
        self._opening = [
            f" {parsing.folded(text)} "
            for text in first
            if len(text) < t.PROSE and not text.endswith(".")
        ]
        self._paths: dict[Entry, str] = {}
        self._known: dict[tuple[Citation, Entry | None], list[Found]] = {}
        self._places: dict[Citation, dict[Entry | None, int]] = {}
        for entry in entries:
            if entry.label:
                self._add(entry)
            if entry.rank:
                words = parsing.folded(title(entry.node)[: t.PROSE]).split()
                self._by_title.setdefault(" ".join(words), []).append(entry)
                for start in range(1, len(words)):
                    self._by_ending.setdefault(" ".join(words[start:]), []).append(entry)
        self._own_kinds = {self.kinds[entry] for entry in self.kinds if not entry.flow}

    def _add(self, entry: Entry) -> None:
        whole, under_heading, *_ = self.numbers[entry]
        steps = parsing.parse(whole).steps
        key = self.keys[entry] = tuple(number for step in steps for number in step.numbers)
        self.kinds[entry] = kind = steps[0].kind if steps else ""
        keys = {key: False}
        if key and (kind or not entry.above) and key[0].isalpha():  # `Article 8` finds VIII.
            keys.setdefault(_arabic(key), not kind)
        if under_heading != whole:
            keys.setdefault(
                tuple(n for s in parsing.parse(under_heading).steps for n in s.numbers), True
            )
        if kind in ATTACHMENTS:
            keys.setdefault((), True)  # `the Schedule`
        for each, is_partial in keys.items():
            self._by_key.setdefault(each, []).append((entry, is_partial))

    def find(
        self,
        citation: Citation,
        nth: int | None = None,
        within: Entry | None = None,
        most: int = 1 << 30,
    ) -> list[Entry]:
        """The best matches; or with `nth`, that one of all the matches, the best first."""
        if (citation, within) not in self._known:
            found = self._follow(citation.steps, within)
            if not (found or citation.is_ordered) and _may_widen(citation.steps):
                found = self._follow(citation.steps[::-1], within)
            is_unlike = {
                e: e and e.label and parsing.spelling(self.numbers[e].whole) != citation.spelling
                for e, _ in found
            }
            ranked = (Found(e, (*doubt, bool(is_unlike[e]))) for e, doubt in found if e)
            self._known[citation, within] = sorted(ranked, key=lambda each: each.doubt)
        found = self._known[citation, within]
        chosen = found[nth - 1 : nth] if nth else found[: min(_best(found), most)]
        return [entry for entry, _ in chosen if entry]

    def _follow(self, steps: Sequence[Step], within: Entry | None) -> list[Found]:
        found = [Found(within)]
        for step in steps:
            inner = (each for outer, _ in found for each in self._step(outer, step))
            found = sorted(
                {
                    each.entry: each for each in sorted(inner, key=lambda f: f.doubt, reverse=True)
                }.values(),
                key=lambda f: (f.doubt, f.entry.start if f.entry else 0),
            )
        return found if steps else []

    def _step(self, outer: Entry | None, step: Step) -> list[Found]:
        own = self.keys.get(outer, ()) if outer and not outer.is_scope else ()
        found = []
        keys = {step.numbers, own + step.numbers, _arabic(own) + step.numbers}
        for key in keys if step.numbers or step.kind in ATTACHMENTS else ():
            for entry, is_partial in self.within(outer, key):
                is_relative = key != step.numbers
                fit = self._fit(step, entry, is_relative, is_partial and bool(key))
                if fit is not None:
                    depth = _scopes(entry, outer, self.numbers[entry].runs_on)
                    place = bool(entry.flow), *depth, self.numbers[entry].is_lesser
                    found.append(Found(entry, (*place, is_partial, fit, not is_relative)))
        return found or self._titled(outer, step)

    def within(self, outer: Entry | None, key: Key) -> list[tuple[Entry, bool]]:
        every = self._by_key.get(key, [])
        if not outer:
            return every
        start, end = (
            bisect_left(every, at, key=lambda pair: pair[0].start)
            for at in (outer.start, outer.end)
        )
        return [pair for pair in every[start:end] if pair[0] is not outer]

    def _fit(self, step: Step, entry: Entry, is_relative: bool, is_partial: bool) -> int | None:
        """How far the step's word is from the entry's own, if it can be meant at all."""
        cited, own = step.kind, "" if is_partial else self.kinds[entry]
        shape = entry.label.shape if entry.label else ""
        if is_relative and cited in ("paragraph", "item"):  # 一 counts items, and ① paragraphs.
            is_item = cited == "item"
            return (
                None if ("○" if is_item else "一") in shape else int(is_item and "一" not in shape)
            )
        if is_relative:
            return 0 if cited in ("", "part", *_ANY_CLAUSE) and not entry.is_scope else None
        if cited == own:
            return 0
        if not cited:
            return None if own in SCOPES or (own not in KINDS) else 1
        if cited == "recital":
            return 0 if not own and self._is_recital(entry) else None
        if cited in self._own_kinds and len(step.numbers) == 1:
            return None
        if not own:
            return 1 if cited in (*_ANY_CLAUSE, "chapter") else None
        return (
            2
            if cited in ("clause", "section")
            and own in _ANY_CLAUSE
            and cited not in self._own_kinds
            else None
        )

    def _is_recital(self, entry: Entry) -> bool:
        """Whether its series comes straight after a line such as `Background`."""
        assert entry.label
        first = entry.label
        while first.before:
            first = first.before
        start = next(each.start for each in self.numbers if each.label is first)
        before = [
            n.text
            for n in self._nodes[max(start - 6, 0) : start]
            if isinstance(n, ParagraphNode) and is_seen(n)
        ]
        return any(map(_RECITALS.fullmatch, before[-2:])) or entry.text.lower().startswith(
            "whereas"
        )

    def _titled(self, outer: Entry | None, step: Step) -> list[Found]:
        """A step may name a heading by its words, or the document by those of its first lines."""
        if (
            not step.title
            or step.kind not in ("", *ATTACHMENTS)
            or (step.numbers and not step.kind)
        ):
            return []
        wanted = f" {step.title} "
        headings = self._by_title.get(step.title) or self._by_ending.get(step.title, [])
        found = [Found(e, (0,)) for e in headings if not outer or outer.start < e.start < outer.end]
        is_own = any(wanted in text for text in self._opening)
        return found or ([Found(None)] if is_own and not outer else [])

    def path(self, entry: Entry) -> str:
        """The shortest citation that names it and no other."""
        if entry not in self._paths:
            texts = list(self._citations(entry))
            path = next(
                (text for text in texts if self.find(parsing.parse(text), most=2) == [entry]), None
            )
            self._paths[entry] = path or self._counted(entry, texts)
        return self._paths[entry]

    def _citations(self, entry: Entry) -> Iterator[str]:
        """Its number, then that with more and more of what it lies in."""
        yield (own := self.numbers[entry].whole)
        around, parent = [], entry.parent
        while parent:
            around.append(parent)
            parent = parent.parent
        named = [
            self.numbers[e].whole for e in around if e.label and (e.is_scope or e.label.is_named)
        ]
        named = [each for each in named if not own.startswith(each)]
        yield from (f"{each}, {own}" for each in named)
        yield from (", ".join([*named[count::-1], own]) for count in range(1, len(named)))
        titles = (title(each.node) for each in around if not each.label)
        yield from (f"{each}, {own}" for each in titles if len(each) <= t.SENTENCE)

    def _counted(self, entry: Entry, texts: list[str]) -> str:
        def places(text: str) -> dict[Entry | None, int]:
            citation = parsing.parse(text)
            if citation not in self._places:
                self._places[citation] = {
                    each.entry: n for n, each in enumerate(self._known[citation, None], 1)
                }
            return self._places[citation]

        text = min(
            (text for text in texts if entry in places(text)),
            key=lambda text: len(places(text)),
            default="",
        )
        return f"{text}#{places(text)[entry]}" if text else texts[0]


def _arabic(key: Key) -> Key:
    """With a first number that is Roman in digits."""
    values = [value for first, value in values_of(key[0]) if first == "i"] if key else []
    return (str(values[0][0]), *key[1:]) if values else key


def _may_widen(steps: Sequence[Step]) -> bool:
    """As `para 2, Schedule 1` does. `clause 3, paragraph 2` is never clause 2.3."""
    if len(steps) < 2:
        return False
    first, last = steps[0], steps[-1]
    if last.numbers and last.kind in ("paragraph", "item"):
        is_limb = not "".join(first.numbers).isdecimal()
        return is_limb or (first.kind in ("", "paragraph", "item") and last.kind == "paragraph")
    return not last.numbers or last.kind not in ("", first.kind)


def _best(found: list[Found]) -> int:
    return bisect_left(found, True, key=lambda each: each.doubt != found[0].doubt)


def _scopes(entry: Entry, outer: Entry | None, runs_on: bool) -> tuple[bool, bool]:
    """Whether it lies in a further attachment, and in a further part. The main body comes first."""
    kinds, above = set(), entry.parent
    while above and above is not outer:
        if above.is_scope and above.label:
            kinds.add(above.label.kind)
        above = above.parent
    return bool(kinds - {"part"}), "part" in kinds and not runs_on
