"""What a label looks like, and which numbers it may stand for."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TypeAlias

from docx2md.lazy import pattern
from docx2md.model.blocks import ListItem, Paragraph
from docx2md.structure import thresholds as t
from docx2md.structure.labels import languages

Count: TypeAlias = tuple[str, tuple[int, ...]]
"""A label's shape and its numbers: `(b)` is `("(a)", (2,))`, and `4.2` is `("1.1", (4, 2))`."""

HAN = "〇零一二三四五六七八九十百千两"
_HAN_VALUES = dict(zip(HAN, (0, 0, *range(1, 11), 100, 1000, 2), strict=True))
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ALPHABETS = (
    "abcdefghijklmnopqrstuvwxyz",
    "абвгдежзиклмнопрстуфхцчшщ",
    "αβγδεζηθικλμ",
    "أبجدهوزحطي",
    "가나다라마바사아자차카타파하",
    "アイウエオカキクケコ",
    "甲乙丙丁戊己庚辛壬癸",
)
_LETTER = f"[A-Za-zА-Яа-яΑ-Ωα-ω{''.join(_ALPHABETS[3:])}]"
_NUMBER = (
    rf"\d{{1,3}}[A-Z]{{0,2}}|[ivxl]{{1,7}}|[IVXL]{{1,7}}|[{HAN}]{{1,3}}|{_LETTER}"
    r"|(?:aa|bb|cc|dd|ee|ff|gg|hh|jj|kk|mm|nn)"
)
_DOTTED = r"\d{1,3}[A-Z]?(?:\.\d{1,3}(?:[A-Z]{1,2}\b)?){1,8}"
_WORD_GOES_ON = r"[\d,%)a-z]|[A-Z](?![a-z]{2}|\s)"  # As in `2.5kg`, but not `2.5The`.
_WORD = r"(?:§\s?|[^\W\d_]{2,14}+\.?\s(?:(?:No\.|Nr\.?|nr|№|n\.?º)\s?)?)"
_NAME = rf"{_DOTTED}|[A-Z\d]{{1,3}}[-.]\d{{1,2}}|[A-Z]\d{{1,2}}|\d{{1,3}}(?:\.?[ºª°]|er|[A-Za-z])?"
_NAME += rf"(?:-[A-Z]\b| (?:{'|'.join(languages.INSERTED)})\b)?"
_ENDS_NAME = r"(?:\s?[.:](?!\w)|[.:]|(?=\s*(?:$|[-–—(\[\t\n]|\s[^\Wa-z\d])))"
_ATTACHMENT = "|".join(w for w, kind in languages.KINDS.items() if kind in languages.ATTACHMENTS)
_FORMS = {
    "bullet": r"[•◦▪▫■●○‣⁃⦁·・➢➤►✓✔❖◆]|[-–—*](?=\s)|o(?=\t)",
    "dotted": rf"{_DOTTED}\.?+(?!{_WORD_GOES_ON})",
    "hyphened": r"\d{1,2}(?:-\d{1,2}){1,2}[.．](?!\d)",
    "bracketed": rf"[(（\[](?:{_NUMBER})[)）\]]|[①-⑳]",
    "stopped": rf"(?:{_NUMBER})(?:[.)](?=\s|$|[—–])|[、．）])|\d{{1,3}}[.)](?=[^\W\d])"
    rf"|\d{{1,2}}°(?=\s)|(?:\d{{1,2}}|[IVX]{{1,5}}|[{_ALPHABETS[3]}])\s?[-–](?=\s[^\W\d])",
    "bare": rf"\d{{1,3}}(?=[ ]*\t|\u3000)|[{HAN}]{{1,3}}(?=\u3000)",
    # These have a word, and so are named.
    "eastern": rf"[第제]\s?[{HAN}\d]{{1,7}}\s?(?:部分|\w)(?:[の之의][{HAN}\d]{{1,2}}(?=[\s(（]))?",
    "named": rf"{_WORD}(?:{_NAME}|[IVXL]{{1,7}}|[A-Z]|[a-z](?=\s*$)|\(\d{{1,3}}\)|[“\"][A-Z][”\"])"
    rf"(?:\([A-Za-z]\))?(?!\w|[.,]\w){_ENDS_NAME}",
    "attached": rf"\[?(?:附件|附录|附表|別紙|別表|별표|별지)\s?[{HAN}\d]{{1,3}}\]?"
    rf"|\[?(?i:{_ATTACHMENT})\s(?:№\s?)?(?:[A-Z](?:-\d)?|\d{{1,2}})(?:\]|(?=\s(?:to|к|zum?|au?o?)\s))",
}
_NAMED = ("eastern", "named", "attached", "spelled")
_SPELLED = pattern(
    rf"\s*+(?P<spelled>(?:(?i:the)\s)?([^\W\d_]{{3,24}}+)(?:\s([^\W\d_]{{3,24}}+))?{_ENDS_NAME})\s*"
)
_FIRST_WORDS = re.compile(r"\s*(\w*)\W*(\w*)\W*(\w*)")
_IN_A_HEADING = rf"\s*+(?:(?P<bare>\d{{1,3}})|(?P<named>{_WORD}(?:{_NAME}|[IVXL]{{1,7}})))\s+(?=\D)"
_PARTS = (
    rf"(.*?)({_DOTTED}|\d+(?:-\d+)+|(?<![^\W\d_])[A-Z][-.]?\d+|\d{{1,9}}[A-Za-z]{{0,2}}|[{HAN}]+"
    rf"|\b(?![第제附別별])[^\W\d_]{{1,24}})(\W*|(?<=[{HAN}\d])\s?(?:部分|\w)(?:[の之의]\w+)?)"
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
    kind: str = ""
    """That of its word, such as `schedule`, or the word itself if it is not known."""
    before: "Label | None" = None
    after: "Label | None" = None

    @property
    def shape(self) -> str:
        return self.counts[0][0]

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.counts[0][1]


@cache
def _typed() -> re.Pattern[str]:
    forms = "|".join(f"(?P<{name}>{form})" for name, form in _FORMS.items())
    return re.compile(rf"\s*+(?:{forms})\s*")


def _spelled(text: str) -> re.Match[str] | None:
    """`Article Fourth`, `First Schedule`, `FOURTH:`, or `THE SCHEDULE` alone on its line."""
    start = text[:60]
    words = _FIRST_WORDS.match(start.casefold())
    if words and not languages.NUMBERS.keys().isdisjoint(words.groups()):
        start = languages.joined(start)
    elif start != text:  # As most prose does, it has no number, and is not alone.
        return None
    if not (match := _SPELLED.match(start)):
        return None
    first, second = match[2].casefold(), (match[3] or "").casefold()
    if second:
        pairs = (first, second), (second, first)
        return (
            match
            if any(a in languages.NUMBERS and b in languages.KINDS for a, b in pairs)
            else None
        )
    is_alone = languages.KINDS.get(first) in languages.ATTACHMENTS and match.end() == len(text)
    is_counting = first in languages.NUMBERS and match[2].isupper() and match[1][-1] in ".:"
    return match if is_alone or is_counting else None


def typed_label(paragraph: Paragraph, text: str, is_heading: bool = False) -> Label | None:
    """What starts like a label, in a series or not."""
    is_heading = is_heading or bool(paragraph.style.heading)
    match = _typed().match(text) or _spelled(text)
    if not match and is_heading:  # There, nothing need set the number off from the words.
        match = re.match(_IN_A_HEADING, text)
        match = match if match and (match["bare"] or _kind(match[0]) in languages.KINDS) else None
    if not match:
        return None
    shown, is_bullet, is_named = (
        text[: match.end()].strip(),
        match.lastgroup == "bullet",
        match.lastgroup in _NAMED,
    )
    is_lone_bullet = is_bullet and (match.end() == len(text) or text[match.end()] == shown)
    if is_lone_bullet or (is_named and shown[0].islower()):
        return None
    counts = ((shown, ()),) if is_bullet else _counts(shown)
    layout = paragraph.layout
    indent = layout.left + max(layout.first_line, 0) + t.TAB * text[: text.index(shown)].count("\t")
    is_wide = match.lastgroup == "bare" and "\u3000" in match[0].lstrip()
    is_clear = is_named or (shown[0].isdigit() and "." in shown)
    is_sure = "\t" in match[0].lstrip() or is_wide or (is_heading and is_clear)
    kind = _kind(shown) if is_named else ""
    return Label(shown, counts, indent, None, match.end(), is_bullet, is_named, is_sure, kind)


def label_of(paragraph: Paragraph, text: str) -> Label | None:
    if (item := paragraph.numbering) and item.label:
        counts = ((item.label, ()),) if item.bullet else _counts(item.label)
        kind = "" if item.bullet else _kind(item.label)
        return Label(item.label, counts, item.indent, item, 0, item.bullet, bool(kind), kind=kind)
    return typed_label(paragraph, text) if text else None


@lru_cache(maxsize=4096)
def _kind(label: str) -> str:
    words = re.findall(
        rf"§|部分|附.|別.|별.|[^\W\d_{HAN}第제의\u3040-\ud7af]{{2,}}|[\u4e00-\ud7af]",
        languages.joined(label).casefold(),
    )
    if known := next(filter(None, map(languages.KINDS.get, words)), None):
        return known
    word = words[0] if words and label.casefold().startswith(words[0][:3]) else ""
    return "article" if word in languages.NUMBERS else word if " " in label.strip() else ""


def han_value(number: str) -> int:
    """`一百零一` is 101, and so is `一〇一`."""
    total = digits = 0
    for value in map(_HAN_VALUES.__getitem__, number):
        total, digits = (
            (total + (digits or 1) * value, 0) if value > 9 else (total, 10 * digits + value)
        )
    return total + digits


def values_of(number: str) -> list[Count]:
    """What a number without its punctuation may be, each with the first of its series."""
    lower = number.casefold()
    if digits := re.findall(r"\d{1,9}", number):
        letter = number[0] if number[0].isalpha() else ""
        return [(letter + ".".join("1" * len(digits)), tuple(map(int, digits)))]
    if number[0] in HAN:
        return [("一", (han_value(number),))] if not number.strip(HAN) else []
    if lower in languages.NUMBERS:
        return [("one", (languages.NUMBERS[lower],))]
    found: list[Count] = []
    if not lower.strip("ivxlc"):
        values = [_ROMAN[letter] for letter in lower]
        signed = (-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
        found.append(("i", (sum(signed),)))
    for alphabet in _ALPHABETS:
        if lower[0] in alphabet and len(set(lower)) == 1:
            place = alphabet.index(lower[0]) + 1 + len(alphabet) * (len(lower) - 1)
            found.insert(lower[0] in "ivx", (alphabet[0], (place,)))
    return [(first.upper() if number.isupper() else first, value) for first, value in found]


@lru_cache(maxsize=4096)
def _counts(label: str) -> tuple[Count, ...]:
    circled = "○" if "①" <= label[0] <= "⑳" else ""
    label = unicodedata.normalize(
        "NFKC", re.sub(r"\.?[ºª°]|(?<=\d)er\b|[“”\"]", "", languages.joined(label))
    )
    label = label.strip("[]") if " " in label else label
    if len(words := label.rstrip(".: ").split()) == 2 and words[0].casefold() in languages.NUMBERS:
        label = " ".join(reversed(words))
    if not (match := re.fullmatch(_PARTS, label[-60:])):
        return ((label, ()),)
    prefix, number, suffix = match.groups()
    before, after = "".join(prefix.lower().split()), re.sub(r"[の之의]\w+|[.: —–]", "", suffix)
    values = values_of(number.upper() if before[1:] else number) or [("word", ())]
    return tuple((circled + before + first + after, value) for first, value in values)
