"""What a label looks like, and which numbers it may stand for."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from docx2md.model.blocks import ListItem, Paragraph
from docx2md.structure import thresholds as t

Count: TypeAlias = tuple[str, tuple[int, ...]]
"""A label's shape and its numbers: `(b)` is `("(a)", (2,))`, and `4.2` is `("1.1", (4, 2))`."""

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
_TYPED = rf"""(?x)\s*+(?:
      (?P<bullet> [•◦▪▫■●○‣⁃⦁·・➢➤►✓✔❖◆] | [-–—*](?=\s) | o(?=\t) )
    | (?P<number> {_DOTTED}\.?+(?!{_WORD_GOES_ON}) | [(（\[](?:{_NUMBER})[)）\]]
        | (?:{_NUMBER})(?:[.)](?=\s|$)|[、．）]) | \d{{1,3}}(?:[.)](?=[^\W\d])|(?=[ ]*\t)) | [①-⑳] )
    | (?P<named> 第[{_HAN}十百\d]{{1,5}}\w
        | (?:§\s?|[^\W\d_]{{2,14}}+\.?\s)
          (?:{_DOTTED}|\d{{1,3}}[A-Za-z]?|[IVXL]{{1,7}}|[A-Z])\b(?![.,]\w)
          (?:[.:]|(?=\s*(?:$|[-–—(\[\t\n]|\s[^\Wa-z\d]))) )
    )\s*"""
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
    is_sure: bool = True
    """It needs no series: Word counts it, a tab follows it, or it starts a heading."""
    before: "Label | None" = None
    after: "Label | None" = None

    @property
    def shape(self) -> str:
        return self.counts[0][0]

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.counts[0][1]


def typed_label(paragraph: Paragraph, text: str, is_heading: bool = False) -> Label | None:
    """What starts like a label, in a series or not."""
    is_heading = is_heading or bool(paragraph.style.heading)
    match = re.match(_TYPED, text) or (is_heading and _HEADING_NUMBER.match(text))
    if not match or (match["named"] and match["named"][0].islower()):
        return None
    shown, is_bullet = match[0].strip(), bool(match["bullet"])
    if is_bullet and (match.end() == len(text) or text[match.end()] == shown):
        return None
    counts = ((shown, ()),) if is_bullet else _counts(shown)
    layout = paragraph.layout
    indent = layout.left + max(layout.first_line, 0) + t.TAB * text[: text.index(shown)].count("\t")
    is_named = bool(match["named"])
    is_clear = is_named or (shown[0].isdigit() and "." in shown)
    is_sure = "\t" in match[0].lstrip() or (is_heading and is_clear)
    return Label(shown, counts, indent, None, match.end(), is_bullet, is_named, is_sure)


def label_of(paragraph: Paragraph, text: str) -> Label | None:
    if (item := paragraph.numbering) and item.label:
        counts = ((item.label, ()),) if item.bullet else _counts(item.label)
        is_named = not item.bullet and len(counts[0][0]) > 3 and item.label[:3].isalpha()
        return Label(item.label, counts, item.indent, item, 0, item.bullet, is_named)
    return typed_label(paragraph, text) if text else None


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
