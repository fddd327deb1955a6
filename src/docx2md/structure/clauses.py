"""Which numbered clause each block lies in, from the numbers first and the headings second.

Lists nest by what is written straight after what. Citing is more patient: `(b)` still belongs to
clause 4 after a paragraph at the margin or a subheading, and clause 4 may be a heading.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from docx2md.structure import thresholds as t
from docx2md.structure.citing.parsing import parse
from docx2md.structure.inference import wording
from docx2md.structure.labels import series
from docx2md.structure.labels.languages import ATTACHMENTS, CLOSES, INSERTED, KINDS, RANKS, SCOPES
from docx2md.structure.labels.syntax import Label, typed_label
from docx2md.structure.nodes import Node, ParagraphNode, TableNode, is_seen, text_of

_LESSER = ("annex", "appendix")  # These may belong to a part. Other attachments hold parts.
_FRONT = ("(A)", "(1)", "A")  # Those of parties and recitals, after which the clauses begin.
_ASIDES = ("footnote", "endnote", "example", "figure", "table")  # Numbered, but hold no clause.
_CLOSING = re.compile(rf"(?i)\W*(?:{CLOSES})")
_CAPTION = re.compile(r"[^.:]{3,80}[.:]\s+(?=\()|[(（][^()（）]{1,40}[)）]\s*(?=①)")
_INSERTED = re.compile(rf"(-\w| {'| '.join(INSERTED)})\W*$")
_ABOVE = re.compile(r"\s*[(（][^()（）。]{1,30}[)）]\s*")  # The caption over a Japanese article.


@dataclass(slots=True, eq=False)
class Entry:
    """A heading, or a numbered clause."""

    node: ParagraphNode
    label: Label | None
    flow: int
    """0 for the story's own. Each table and quotation is numbered apart."""
    start: int
    end: int
    """It holds `Outline.nodes[start:end]`."""
    above: "Entry | None" = None
    """The numbered entry that it lies in."""
    parent: "Entry | None" = None
    """The entry that it lies in, numbered or not."""
    is_scope: bool = False
    """It is an attachment or a part, with numbering of its own."""
    is_asleep: bool = False
    """Something that is not its own has come, so only its own numbers can go on with it."""
    holds_prose: bool = False

    @property
    def text(self) -> str:
        """Without a typed label, unless that is all that it has."""
        whole = self.node.text
        taken = max(len(self.node.block.text) - len(whole), 0) if self.node.line else 0
        rest = whole[max(self.label.length - taken, 0) :].strip() if self.label else ""
        return rest or whole.strip()

    @property
    def rank(self) -> int:
        """Its level if it is a heading. One with no number is, whatever its look."""
        return self.node.level or int(not self.label)

    @property
    def level(self) -> int:
        """A heading's own; for a clause, one more than the clauses that it lies in."""
        is_inside = self.parent and not self.parent.rank
        return self.rank or (self.parent.level + 1 if self.parent and is_inside else 1)


def labels_of(nodes: Sequence[Node]) -> list[list[Label]]:
    """For each, the labels that number it: mostly none or one, but two for `9.—(1)`."""
    own = [_labels(node) for node in nodes]
    for at in list(_listed(nodes, own)):
        own[at] = []
    every = [label for labels in own for label in labels or [None]]
    kept = set(series.linked(every))
    # An article may have one section where the others have several.
    shapes = {label.shape for label in kept if label and (label.kind or label.numbers[1:])}
    kept |= {e for e in every if e and e.shape in shapes and e.numbers[-1:] == (1,)}
    return [
        [
            label
            for label in labels
            if label and label in kept and (labels[1:] or not _is_stray(label))
        ]
        for labels in own
    ]


def _listed(nodes: Sequence[Node], own: Sequence[Sequence[Label | None]]) -> Iterator[int]:
    """The places of attachments that are only named, one after another, as in a list of them."""
    seen = [(at, own[at][0] if own[at] else None) for at, node in enumerate(nodes) if is_seen(node)]
    last = {label.counts[0]: at for at, label in seen if label}
    for (at, one), (following, other) in pairwise(seen):
        if one and other and one.kind in ATTACHMENTS and other.kind in ATTACHMENTS:
            is_again = last[one.counts[0]] > at
            if is_again or not (getattr(nodes[at], "level", 0) or one.item):
                yield from (
                    (at, following) if last[other.counts[0]] > following or not is_again else (at,)
                )


def _is_stray(label: Label) -> bool:
    """As in `Part 20 Claimant`."""
    is_first = any(numbers == (1,) for _, numbers in label.counts)
    return label.kind == "part" and not (label.before or label.after or is_first or label.item)


def _labels(node: Node) -> Sequence[Label | None]:
    if isinstance(node, TableNode) or node.is_entry or (node.code and not node.item):
        return []
    if not (first := _first_label(node)) or not any(map(str.isalnum, first.text)):
        return []
    is_citable = (
        first.kind in KINDS or not first.kind or any(s.numbers for s in parse(first.text).steps)
    )
    if first.kind in _ASIDES or not is_citable:
        return []
    text = node.block.text
    rest = text[first.length :].lstrip("—–-:, \t\n")
    if caption := _CAPTION.match(rest):  # As in `2.1 Payment. (a) The Buyer`.
        rest = rest[caption.end() :]
    second = typed_label(node.block, rest)
    if second and first.kind in SCOPES:
        second.is_sure = is_inner = (
            not caption and second.kind in SCOPES and second.kind != first.kind
        )
    elif second:
        is_inner = second.text[0] in "(①" and any(numbers == (1,) for _, numbers in second.counts)
        second.is_sure = text[first.length :].lstrip().startswith("—") or first.text.endswith("—")
    if not (second and is_inner):
        return [first]
    second.length += len(text) - len(rest)
    return [first, second]


def _first_label(node: ParagraphNode) -> Label | None:
    line, text = node.line, node.block.text
    known = line.label if line else None
    if known and not known.is_bullet:
        label: Label | None = replace(known, before=None, after=None, is_sure=True)
    else:
        stop = int(text.startswith(". "))  # It ends the caption before a style separator.
        if (label := typed_label(node.block, text[stop:], bool(node.level))) and stop:
            label.length += stop
            return label
    if not label or label.is_bullet:
        return None
    if label.kind in SCOPES and not label.item:  # A sentence may start with one too.
        label.is_sure = True
        is_marked = (
            node.level
            or known
            or not line
            or any(line.look[1:])
            or not text[label.length :]
            or text[0] == "["
            or "№" in label.text
        )
        is_title = len(text) < t.PROSE and not text.rstrip().endswith((".", ";", ","))
        return label if node.level or (is_marked and is_title) else None
    if known and known.is_bullet:  # A `1.2.1` that is typed after Word's bullet is cited.
        return label if label.numbers[1:] else None
    if label.kind in KINDS:  # These need no series: an article's only section, and `Article 2 bis`.
        is_only = label.numbers[1:] == (1,) and not text[label.length :].startswith("(")
        label.is_sure |= is_only or bool(_INSERTED.search(label.text))
    # Whether it is in a series is judged afresh, across cells and without the quotations.
    return (
        label if known or node.level or not line or not label.kind or label.kind in KINDS else None
    )


class Clauses:
    """The clauses that are open at one point in a flow, outermost first."""

    def __init__(self) -> None:
        self._open: list[Entry] = []
        self._entries: dict[Label, Entry] = {}
        self._last: Node | None = None

    def add(self, entry: Entry) -> bool:
        """False if it only repeats the name of a scope that is open."""
        label, opened = entry.label, self._open
        assert label
        scopes = [each.label for each in opened if each.is_scope and each.label]
        for depth, each in enumerate(scopes, 1):
            if (each.kind, each.numbers) == (
                label.kind,
                label.numbers,
            ) and each.shape == label.shape:
                del opened[depth:]
                self._last = entry.node
                return False
        # Some authors put parts in their sections.
        is_below = any(
            0 < e.node.level < entry.node.level
            for e in opened[len(scopes) :]
            if e.label and e.label.kind
        )
        entry.is_scope = (
            label.kind in SCOPES and not entry.flow and not (is_below and label.kind == "part")
        )
        if self._last is not entry.node:
            depth = (
                _of_scope(label, scopes)
                if entry.is_scope
                else self._depth(entry, label, len(scopes))
            )
            del opened[min(depth, t.DEEPEST) :]
        entry.above = opened[-1] if opened else None
        for outer in opened:
            outer.is_asleep = False
        opened.append(entry)
        self._entries[label], self._last = entry, entry.node
        return True

    def _depth(self, entry: Entry, label: Label, floor: int) -> int:
        opened = self._open
        if (
            depth := series.by_number(label, [e.label for e in opened[floor:] if e.label])
        ) is not None:
            return floor + depth
        if label.kind or entry.node.level:
            return self._of_heading(entry, label, floor)
        # What is under a heading stays there, and nothing lies in what has gone to sleep.
        awake = next(
            (n for n, each in enumerate(opened) if each.is_asleep and n >= floor), len(opened)
        )
        top = opened[floor].label if awake > floor else None
        if top and top.shape == "one" and not top.after and self._began_outside(label):
            return floor  # The articles were set out within a series that now goes on.
        is_over = (
            top and top.shape in _FRONT and not top.after and label.indent <= top.indent + t.NEAR
        )
        if is_over and label.shape == "1" and not opened[floor].node.level:
            return floor
        floor = max(
            [floor, *(n + 1 for n, each in enumerate(opened[:awake]) if _heads(each, label))]
        )
        return floor + series.depth_of(label, [e.label for e in opened[floor:awake] if e.label])

    def _began_outside(self, label: Label) -> bool:
        before = self._entries.get(label.before) if label.before else None
        return bool(before and not before.above)

    def _of_heading(self, entry: Entry, label: Label, floor: int) -> int:
        """A heading lies in higher headings, and `Section 2` in `Article IV`."""
        level, inner = entry.node.level, list(enumerate(self._open))[floor:]
        for depth, each in reversed(inner):
            if label.kind and each.label and each.label.kind == label.kind:
                return depth
        for depth, each in inner:
            assert each.label
            if label.kind in RANKS and each.label.kind in RANKS:
                is_above = RANKS[each.label.kind] < RANKS[label.kind] or label.numbers == (1,)
                # In a code, sections hold articles.
                is_above |= each.label.kind == "section" and self._last is each.node
            else:
                is_higher = each.node.level and (not level or each.node.level < level)
                is_above = bool(is_higher or (each.label.kind and not label.kind))
            if each.is_asleep or not is_above:
                return depth
        return len(self._open)

    def interrupt(self, level: int, heading: Node) -> Entry | None:
        """A heading with no number has come. Gives the entry that it lies in for certain."""
        holder, is_inside = None, not text_of(heading).lower().startswith("explanatory note")
        for each in self._open:
            assert each.label
            is_name = bool(each.label.kind) and self._last is each.node and "。" not in each.text
            # An attachment's headings may have the style of its own title.
            goes_on = each.label.after or not each.node.level or each.label.kind in ATTACHMENTS
            is_inside = is_inside and not each.is_asleep
            is_inside &= 0 < each.node.level < level or is_name or bool(each.is_scope and goes_on)
            each.is_asleep, holder = not is_inside, each if is_inside else holder
        self._last = heading
        return holder

    def is_cross_heading(self, node: Node, following: list[Label]) -> bool:
        """A plain title between the end of one clause and the number of the next."""
        if isinstance(node, ParagraphNode) and following and _ABOVE.fullmatch(node.text):
            return following[0].kind == "article"
        if not (
            isinstance(node, ParagraphNode) and node.line and following and following[0].before
        ):
            return False
        said = self._last.text.rstrip() if isinstance(self._last, ParagraphNode) else ""
        is_title = wording.may_be_title(node.line) and wording.is_plain_title(node.line)
        return is_title and said.endswith(".") and node.line.text[-1].isalpha() and not node.item

    def holder(self, node: Node) -> Entry | None:
        """The clause that a block with no number belongs to. Those within that have ended."""
        awake = [each for each in self._open if not each.is_asleep]
        if not is_seen(node):
            return awake[-1] if awake else None
        is_last = not any(each.label and each.label.after for each in awake)
        is_end = is_last and isinstance(node, ParagraphNode) and _CLOSING.match(node.text)
        while awake and not (awake[-1].is_scope or (not is_end and self._holds(awake, node))):
            awake.pop().is_asleep = True
        if awake and not awake[-1].is_scope:
            del self._open[len(awake) :]
        self._last = node
        return awake[-1] if awake else None

    def _holds(self, awake: list[Entry], node: Node) -> bool:
        entry, label = awake[-1], awake[-1].label
        assert label
        said = self._last.text.rstrip() if isinstance(self._last, ParagraphNode) else ""
        is_next = self._last is entry.node
        is_caption = is_next and len(said) < t.HALF_LINE and not label.shape.endswith(")")
        entry.holds_prose |= is_caption and not said.endswith((".", ";"))
        if is_next and wording.introduces(said):
            entry.holds_prose |= not label.shape.endswith(")")
            return True
        if entry.node.level or label.is_named:
            return True
        if isinstance(node, TableNode) or not (text := node.text.strip()):
            return bool(label.after) or entry.holds_prose or wording.introduces(said)
        left, above = node.block.layout.left, awake[-2].label if awake[1:] else None
        if label.after or node.item:
            entry.holds_prose |= not left and len(text) > t.SENTENCE
            return True
        # Closing words go on with the sentence that the limbs are part of.
        if (
            above
            and text[0].islower()
            and said.endswith((",", ";"))
            and left <= label.indent + t.NEAR
        ):
            return False
        if left > 0:
            return left + t.NEAR >= label.indent or (
                not above and (entry.holds_prose or text[0].islower())
            )
        before = label.before and self._entries.get(label.before)
        return bool(
            entry.holds_prose
            or (before and before.holds_prose)
            or (not above and text[0].islower())
            or (above and is_next and said.endswith(".") and _is_whole(entry) and text[0].isupper())
        )


def _is_whole(entry: Entry) -> bool:
    """A sub-clause of its own sentences, and no limb of its parent's."""
    is_counted = bool(entry.label and entry.label.shape.rstrip(")")[-1:] == "1")
    return (
        is_counted
        and entry.text[:1].isupper()
        and bool(entry.above and entry.above.label and entry.above.label.after)
    )


def _heads(entry: Entry, label: Label) -> bool:
    assert entry.label
    return bool(entry.node.level or entry.label.is_named) and entry.label.shape != label.shape


def _of_scope(label: Label, opened: list[Label]) -> int:
    for depth, each in reversed(list(enumerate(opened))):
        if each is label.before:
            return depth
    for depth, each in reversed(list(enumerate(opened))):
        if each.kind == label.kind:
            # `Annex D2` is a part of `Annex D`, but `Exhibit A-1` stands beside `Exhibit A`.
            is_inner = label.shape[:-1].upper().endswith(each.text[-1:].upper())
            return depth + (is_inner and each.shape != label.shape and "-" not in label.text)
    if label.kind == "part":
        return len(opened)
    if label.kind not in _LESSER:
        return 0
    # After the last part, an annex is the whole's, unless it is numbered after that part.
    last = opened[-1] if opened else None
    is_last_part = (
        last and last.kind == "part" and not last.after and not label.shape[-2:-1].isupper()
    )
    return len(opened) - bool(is_last_part)
