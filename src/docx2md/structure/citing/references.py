"""A document's references to its own clauses, and whether each still leads where it says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from docx2md.lazy import lazy
from docx2md.model.blocks import Paragraph
from docx2md.structure.citing import limbs, mentions, parsing, resolving
from docx2md.structure.citing.mentions import Mention
from docx2md.structure.clauses import Entry
from docx2md.structure.labels.languages import ATTACHMENTS, SCOPES
from docx2md.structure.nodes import text_of, title
from docx2md.structure.outline import Outline

Status: TypeAlias = Literal["ok", "stale", "dead", "external", "unknown"]

_HITS_PER_MISS = 2
"""A word that misses more often than this may stand for the clauses of another document."""


class Verdict(NamedTuple):
    status: Status
    target: str | None = None
    """Its path."""
    block: str | None = None


def _numbers(text: str) -> tuple[str, ...]:
    """Those of a label or a path, without its words."""
    return tuple(number for step in parsing.parse(text).steps for number in step.numbers)


def by_number(shown: str, block: Paragraph, outline: Outline) -> Status:
    """For a field that shows the number of a paragraph, in full or in part."""
    said, item = _numbers(re.sub(r"\s(above|below)$", "", shown)), block.numbering
    if not (item and item.label and not item.bullet):  # Word would now show a 0.
        return "dead" if said == ("0",) else "stale" if said else "unknown"
    own, entry = _numbers(item.label), outline.holders.get(block.id)
    if not (said and own):
        return "stale" if shown.startswith("Error!") else "unknown"
    wholes = [_numbers(item.path), outline.index.keys.get(entry, ()) if entry else ()]
    if any(whole[-len(said) :] == said for whole in wholes):
        return "ok"
    is_alike = any(len(whole) >= len(said) for whole in wholes)
    return "stale" if is_alike or said[-len(own) :] != own else "unknown"


def by_text(shown: str, marked: str) -> Status:
    """For a field that shows its bookmark's text, such as `Table 3`."""
    if parsing.folded(shown) == parsing.folded(marked):
        return "ok"
    was, now = (re.findall(r"\d+", text) for text in (shown, marked))
    return "stale" if was and now and was != now else "unknown"


class Typed:
    """Judges a document's typed references together, since they show what its words stand for."""

    def __init__(self, outline: Outline, found: Sequence[tuple[Mention, Entry | None]]) -> None:
        self._outline, self._index = outline, outline.index
        own = [(m, holder) for m, holder in found if not (m.is_external or m.is_relative)]
        # A schedule has paragraphs. Where it says `clause`, it means the agreement's.
        in_body = Counter(m.kind for m, holder in own if not _attachment(holder))
        self._is_schedule = in_body["paragraph"] > in_body["clause"]
        self._has_paragraphs = any(m.kind == "paragraph" and _attachment(h) for m, h in own)
        self._own_words = {mention.kind for mention, _ in own if mention.is_own}
        self._own_words |= (
            {kind for kind in self._index.kinds.values() if kind} if self._own_words else set()
        )
        distinct = {(m.citation(), m.is_external, _attachment(h)): (m, h) for m, h in found}
        self._tally = Counter(
            (m.design, not (m.is_external or m.is_qualified) and bool(self._find(m, holder)))
            for m, holder in distinct.values()
            if not (m.is_relative or (m.kind in SCOPES and m.is_external))
        )
        """For each design, how many citations lead to a clause here, and how many do not."""

    def _is_trusted(self, mention: Mention, hits_per_miss: int) -> bool:
        """A judgment's `section 3` is seldom its own paragraph 3."""
        if self._own_words and mention.kind not in self._own_words and "." not in mention.number:
            return False
        hits, missed = (self._tally[mention.design, is_here] for is_here in (True, False))
        return hits >= hits_per_miss * missed

    def judge(self, mention: Mention, holder: Entry | None) -> Verdict:
        if mention.is_external:
            return Verdict("external")
        if mention.is_relative:
            return self._nearby(mention, holder)
        if mention.kind == "clause" and self._is_schedule and not mention.within:
            return Verdict("unknown")
        if not (found := self._find(mention, holder)):
            return self._missing(mention, holder)
        is_named = mention.is_own or self._index.kinds.get(found[0], mention.kind) == mention.kind
        if mention.is_qualified or not (
            is_named or mention.caption or self._is_trusted(mention, 1)
        ):
            return Verdict("unknown")
        captioned = self._captioned(mention.caption, found)
        if mention.caption and not captioned:
            return self._of_another_caption(mention, found[0])
        found = captioned or found
        return Verdict("unknown") if found[1:] else self._verdict("ok", found[0])

    def _verdict(self, status: Status, entry: Entry, limb: str = "") -> Verdict:
        path = self._index.path(entry) if entry.label else title(entry.node)
        return Verdict(status, path + limb, entry.node.block.id)

    def _find(self, mention: Mention, holder: Entry | None, number: str = "") -> list[Entry]:
        """In the nearest scope that has it."""
        citation = parsing.parse(mention.citation(number))
        is_body = mention.kind in ("clause", "section", "article") and self._has_paragraphs
        around = [e for e in _around(holder) if e.is_scope or (e.label and e.label.is_named)]
        scopes: list[Entry | None] = [None, *around] if is_body else [*around, None]
        for scope in scopes:
            found = self._index.find(citation, within=scope)
            if not (mention.within or mention.kind in SCOPES):
                found = [e for e in found if _attachment(e) in (None, *around)]
            if found:
                return found
        return []

    def _captioned(self, caption: str, found: Sequence[Entry]) -> list[Entry]:
        """A limb is often cited with the caption of the clause that it lies in."""
        wanted = parsing.folded(caption)
        return [
            entry
            for entry in (found if wanted else ())
            if any(wanted in parsing.folded(e.text[:300]) for e in _around(entry))
        ]

    def _of_another_caption(self, mention: Mention, found: Entry) -> Verdict:
        others = self._by_caption.get(parsing.folded(mention.caption), [])
        alike = [e for e in others if _attachment(e) is _attachment(found)]
        is_sure = len(alike) == 1 and alike[0].level == found.level
        return self._verdict("stale", alike[0]) if is_sure else self._verdict("unknown", found)

    @lazy
    def _by_caption(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self._index.keys:
            found.setdefault(parsing.folded(resolving.caption_of(entry)), []).append(entry)
        return found

    def _missing(self, mention: Mention, holder: Entry | None) -> Verdict:
        if mention.names_a_title:
            return Verdict("external")
        number, inner = mention.number, ""
        while (last := re.search(r"\(\w+\)$", number)) and last.start():
            number, inner = number[: last.start()], last[0] + inner
            if found := self._find(mention, holder, number):
                if mention.is_qualified or found[1:]:
                    return Verdict("unknown")
                if verdict := self._inline(found[0], inner):
                    return (
                        verdict
                        if mention.is_own or self._is_trusted(mention, 0)
                        else Verdict("unknown")
                    )
                break
        is_trusted = mention.is_own or self._is_trusted(mention, _HITS_PER_MISS)
        is_sure = is_trusted and not mention.is_qualified and self._has_neighbour(mention, holder)
        return Verdict("dead" if is_sure else "unknown")

    def _has_neighbour(self, mention: Mention, holder: Entry | None) -> bool:
        """Whether the number is of this document's design: one just before it is here."""
        return any(self._find(mention, holder, each) for each in mentions.before(mention.number))

    def _inline(self, entry: Entry, labels: str) -> Verdict | None:
        """For limbs that are no paragraphs of their own. None if the clause has no such text."""
        texts = [text_of(node) for node in self._outline.nodes[entry.start : entry.end]]
        first = labels[1:].partition(")")[0]
        if not any(re.search(rf"(?<![\w(])\(?{first}\)", text) for text in texts):
            return None
        is_limb = any(limbs.limb(text, first.casefold()) for text in texts)
        return self._verdict("ok", entry, labels) if is_limb else Verdict("unknown")

    def _nearby(self, mention: Mention, holder: Entry | None) -> Verdict:
        """`paragraph (b)` is a limb of the nearest clause that has one."""
        numbers = _numbers(mention.number)
        for entry in () if mention.is_qualified or mention.within else _around(holder):
            if entry.label and not entry.is_scope:
                if (inline := self._inline_here(entry, holder, mention)) is not None:
                    return inline
                found = self._index.within(entry, self._index.keys[entry] + numbers)
                if found:
                    return Verdict("unknown") if found[1:] else self._verdict("ok", found[0][0])
        return Verdict("unknown")

    def _inline_here(self, entry: Entry, holder: Entry | None, mention: Mention) -> Verdict | None:
        first = mention.number[1:].partition(")")[0].casefold()
        is_here = entry is holder and limbs.limb(entry.node.text, first)
        return self._verdict("ok", entry, mention.number) if is_here else None


def _around(entry: Entry | None) -> Iterator[Entry]:
    while entry:
        yield entry
        entry = entry.parent


def _attachment(entry: Entry | None) -> Entry | None:
    return next((e for e in _around(entry) if e.label and e.label.kind in ATTACHMENTS), None)
