"""The numbers and bullets of paragraphs, whether Word counts them or an author typed them.

Text that merely starts like a label, as "A. Smith" does, is told from one by its series: a typed
label needs a neighbour of its own shape with the number before or after, or else a tab.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

from docx2md.model.blocks import Block, ListItem, Paragraph, Table

Count: TypeAlias = tuple[str, tuple[int, ...]]
"""A label's shape and its numbers: `(b)` is `("(a)", (2,))`, and `4.2` is `("1.1", (4, 2))`."""

NEAR = 150
"""Indents that differ by no more than this many twips look the same."""

TYPED = "typed"
"""The `list_id` of an item whose label was typed, once inference has taken that from its text."""

_DEEPEST = 18  # As in `lists.py`.
_HAN = "〇一二三四五六七八九"
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ALPHABETS = {
    "a": "abcdefghijklmnopqrstuvwxyz",
    "а": "абвгдежзиклмнопрстуфхцчшщ",
    "α": "αβγδεζηθικλμ",
}
_NUMBER = (
    rf"\d{{1,3}}[A-Z]{{0,2}}|[ivxl]{{1,7}}|[IVXL]{{1,7}}|[{_HAN}十]{{1,3}}|[^\W\d_]|(?:aa|bb|cc)"
)
_DOTTED = r"\d{1,3}[A-Z]?(?:\.\d{1,3}(?:[A-Z]{1,2}\b)?){1,8}"
_WORD_GOES_ON = r"[\d,%)a-z]|[A-Z](?![a-z]{2}|\s)"  # As in `2.5kg`, but not `2.5The`.
_TYPED = re.compile(
    rf"""\s*+(?:
      (?P<bullet> [•◦▪▫■●○‣⁃⦁·・➢➤►✓✔❖◆] | [-–—*](?=\s) | o(?=\t) )
    | (?P<number> {_DOTTED}\.?+(?!{_WORD_GOES_ON}) | [(（\[](?:{_NUMBER})[)）\]]
        | (?:{_NUMBER})(?:[.)](?=\s|$)|[、．）]) | \d{{1,3}}(?:[.)](?=[^\W\d])|(?=[ ]*\t)) | [①-⑳] )
    | (?P<named> 第[{_HAN}十百\d]{{1,5}}\w
        | (?:§\s?|[^\W\d_]{{2,14}}+\.?\s)
          (?:{_DOTTED}|\d{{1,3}}[A-Za-z]?|[IVXL]{{1,7}}|[A-Z])\b(?![.,]\w)
          (?:[.:]|(?=\s*(?:$|[-–—(\[\t\n]|\s[^\Wa-z\d]))) )
    )\s*""",
    re.VERBOSE,
)
_HEADING_NUMBER = re.compile(r"\s*+(?P<number>\d{1,3})\s+(?=\D)(?P<bullet>)(?P<named>)")
_PARTS = re.compile(
    rf"(.*?)({_DOTTED}|\d{{1,9}}[A-Za-z]{{0,2}}|[{_HAN}十]+|\b[^\W\d_]{{1,7}})(\W*|(?<=[{_HAN}十\d])\w)"
)


@dataclass(slots=True, eq=False)
class Label:
    text: str
    counts: tuple[Count, ...]
    """What it may be: `(i)` is a numeral or a letter, until its series tells."""
    indent: int
    """That of its paragraph's text."""
    item: ListItem | None = None
    """None if it was typed."""
    length: int = 0
    """If it was typed, how much of the text it takes, with the spaces around it."""
    is_bullet: bool = False
    is_named: bool = False
    """It starts with a word, as `Article 5` does."""
    before: "Label | None" = None
    after: "Label | None" = None

    @property
    def shape(self) -> str:
        return self.counts[0][0]

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.counts[0][1]


def labels_of(blocks: Sequence[Block], texts: Sequence[str]) -> list[Label | None]:
    """Each block's label, joined to those before and after it. `texts` are the blocks' own."""
    found = [_block_label(blocks, index, text) for index, text in enumerate(texts)]
    for one, following in pairwise(filter(None, found)):
        # After `(h)`, an `(i)` is a letter, unless `(ii)` comes next.
        shape, numbers = following.counts[0]
        if len(one.counts) > 1 and numbers == (2,) and (shape, (1,)) in one.counts:
            one.counts = ((shape, (1,)),)
    latest: dict[Count, Label] = {}
    doubtful = []
    for index, (block, text, label) in enumerate(zip(blocks, texts, found, strict=True)):
        if label:
            is_sure = _join(label, latest) or "\t" in text[: label.length].lstrip()
            if not (is_sure or _needs_no_series(block, label)):
                doubtful.append(index)
    for index in doubtful:
        if (label := found[index]) and not label.after:
            found[index] = None
    for index, label in enumerate(found):
        # A dash also starts a line of speech or a signature, so it takes two in a row.
        if label and label.is_bullet and not label.item and label.text in "-–—*":
            near = (
                found[n]
                for n in (index - 2, index - 1, index + 1, index + 2)
                if 0 <= n < len(found)
            )
            if not any(other and other.text == label.text for other in near):
                found[index] = None
    return found


def _block_label(blocks: Sequence[Block], index: int, text: str) -> Label | None:
    block = blocks[index]
    label = None if isinstance(block, Table) else _label(block, text)
    return None if label and label.is_named and _is_caption(blocks, index) else label


def _needs_no_series(block: Block, label: Label) -> bool:
    """Word's own labels need none, nor do `4.` and `Schedule 2` at the start of a heading."""
    is_heading = isinstance(block, Paragraph) and block.style.heading
    is_clear = label.is_named or (label.text[0].isdigit() and "." in label.text)
    return not label.length or bool(is_heading and is_clear)


def typed_label(paragraph: Paragraph, text: str) -> Label | None:
    """What starts like a label, in a series or not."""
    match = _TYPED.match(text) or (paragraph.style.heading and _HEADING_NUMBER.match(text))
    if not match or (match["named"] and match["named"][0].islower()):
        return None
    shown, is_bullet = match[0].strip(), bool(match["bullet"])
    if is_bullet and (match.end() == len(text) or text[match.end()] == shown):
        return None
    counts = ((shown, ()),) if is_bullet else _counts(shown)
    layout = paragraph.layout
    indent = layout.left + max(layout.first_line, 0) + 720 * text[: text.index(shown)].count("\t")
    return Label(shown, counts, indent, None, match.end(), is_bullet, bool(match["named"]))


def _label(paragraph: Paragraph, text: str) -> Label | None:
    if (item := paragraph.numbering) and item.label:
        counts = ((item.label, ()),) if item.bullet else _counts(item.label)
        is_named = not item.bullet and len(counts[0][0]) > 3 and item.label[:3].isalpha()
        own = None if item.list_id == TYPED else item
        return Label(item.label, counts, item.indent, own, 0, item.bullet, is_named)
    return typed_label(paragraph, text) if text and paragraph.style.role != "code" else None


def _is_caption(blocks: Sequence[Block], index: int) -> bool:
    """`Table 1` and `Figure 2` are in series too, but number no clause."""
    block = blocks[index]
    if not isinstance(block, Paragraph) or block.numbering or block.style.heading:
        return False
    beside = blocks[max(index - 1, 0) : index + 2]
    return "caption" in (block.style.name or "").lower() or any(
        isinstance(other, Table) or (other.traces and not other.text.strip()) for other in beside
    )


@lru_cache(maxsize=4096)
def _counts(label: str) -> tuple[Count, ...]:
    label = unicodedata.normalize("NFKC", label)
    if not (match := _PARTS.fullmatch(label[-60:])):
        return ((label, ()),)
    prefix, number, suffix = match.groups()
    values: list[tuple[str, tuple[int, ...]]] = []
    lower = number.lower()
    if number[0].isdecimal():
        numbers = tuple(map(int, re.findall(r"\d+", number)))
        values.append((".".join("1" * len(numbers)), numbers))
    elif number[0] in _HAN + "十":
        tens, ten, units = number.rpartition("十")
        values.append(("一", (10 * max(_HAN.find(tens), 1) * bool(ten) + _HAN.find(units),)))
    else:
        if not lower.strip("ivxlc"):
            digits = [_ROMAN[letter] for letter in lower]
            signed = (-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))
            values.append(("i", (sum(signed),)))
        for first, alphabet in _ALPHABETS.items():
            if lower[0] in alphabet and len(set(lower)) == 1:
                place = alphabet.index(lower[0]) + 1 + len(alphabet) * (len(lower) - 1)
                values.insert(lower[0] in "ivx", (first, (place,)))
        values = [(kind.upper() if number.isupper() else kind, n) for kind, n in values]
    before, after = " ".join(prefix.lower().split()), suffix.strip(".: ")
    return tuple((before + kind + after, n) for kind, n in values or [("word", ())])


def _join(label: Label, latest: dict[Count, Label]) -> bool:
    """Link it to the label that it follows, if any. Gives whether it is in a series so far."""
    for count in label.counts:
        shape, numbers = count
        # An inserted `4A` follows 4, and a bullet follows its like.
        steps = (0, 1) if label.text.rstrip(".)")[-1:].isalpha() and shape[-1:] == "1" else (1,)
        for step in steps:
            wanted = shape, (*numbers[:-1], numbers[-1] - step) if numbers else ()
            if (before := latest.pop(wanted, None)) and wanted in before.counts:
                before.counts, label.counts = (wanted,), (count,)
                before.after, label.before, latest[count] = label, before, label
                return True
    latest.update(dict.fromkeys(label.counts, label))
    above = label.numbers[:-1]
    return label.is_bullet or (label.numbers[-1:] == (1,) and (label.shape[:-2], above) in latest)


def depth_of(label: Label, opened: Sequence[Label]) -> int:
    """How many of the `opened` labels, outermost first, this one lies under."""
    return min(_depth_of(label, opened), _DEEPEST - 1)


def _depth_of(label: Label, opened: Sequence[Label]) -> int:
    if item := label.item:  # Within one list, Word's levels decide.
        own = [
            (n, o.item) for n, o in enumerate(opened) if o.item and o.item.list_id == item.list_id
        ]
        if own:
            return next((n for n, other in own if other.level >= item.level), own[-1][0] + 1)
    if label.before in opened and not label.is_bullet:
        return opened.index(label.before)
    if len(label.numbers) > 1:  # `4.2.1` lies under `4.2` and beside `4.1.3`.
        for depth in reversed(range(len(opened))):
            above = opened[depth].numbers
            if above and label.numbers[: len(above)] == above != label.numbers:
                return depth + 1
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
