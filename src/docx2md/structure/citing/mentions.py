"""Citations in running text, such as `clauses 4.1 and 4.3 of Part B`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docx2md.structure.labels import languages
from docx2md.structure.labels.syntax import HAN, values_of

_LONG = (w for w in languages.KINDS if len(w) > 3 and w not in ("item", "point", "title", "note"))
_SHORT = ("art", "cl", "para", "sec", "s", "ss", "abs", "ст", "п", "пп", "ust")
_WORD = rf"(?:§§?\s?|\b(?i:(?:sub-?)?(?:{'|'.join(_LONG)})(?:e?s)?\s+|(?:{'|'.join(_SHORT)})\.\s?))"
_LIMBS = r"(?:\s?\((?:\d{1,2}[A-Z]?|[a-z]{1,2}|[ivxl]{3,6}|[A-Z]|[IVX]{2,4})\))"
_NUMBER = (
    rf"(?:(?:(?!(?:19|20)\d\d\b)\d+[A-Z]{{0,2}}(?:[.]\d+[A-Z]?)*|[A-Z](?:[-.]?\d+)+|[IVXL]+|[A-Z])(?!\w){_LIMBS}*"
    rf"|{_LIMBS}+)"
)
_CAPTION = r"(?:\s\((?P<caption>[^\W\d_](?:[^()]|\([^()]*\)){3,100})\))?"
_FIRST = re.compile(
    rf"(?P<word>{_WORD})(?P<number>{_NUMBER}){_CAPTION}"
    rf"|(?P<eastern>(?:[第제]\s?[{HAN}\d]+\s?[条條章节節项項款号조항호장])+)"
)
_NEXT = re.compile(
    rf"(?:\s?[-–]\s?|(?:,|,?\s(?:and/or|and|or|und|et|y|и|{'|'.join(languages.TO)}))\s)"
    rf"(?P<word>{_WORD})?(?P<number>{_NUMBER}){_CAPTION}"
)
_OF = rf"(?:\s\(inclusive\))?,?\s(?i:{'|'.join(languages.OF)}|to|under)\s"
_WIDER = re.compile(
    rf"(?:{_OF}(?i:this\s)?|,\s(?=Part|Annex))(?P<wider>{_WORD}{_NUMBER}){_CAPTION}"
)
_OWN = re.compile(rf"{_OF}(?i:this|these)\s|\s(?:above|below|here(?:of|to|in))\b")
_TITLE = re.compile(
    r"\s(?:of|(?P<to>to|under)|de|du|del|des|der|do|da)\s(?:(?:the|la|le|that|such|said)\s|l['’])?\[?"
    r"(?P<title>[A-Z\d][\w&’'-]*(?:\s[A-Z][\w&’'-]*)*)"
)
_IDIOMS = r"(?:the\s|any\s|each\s)?(?:event|case|respect|accordance|relation|writing|full|order)\b"
_QUALIFIED = re.compile(
    rf"\s(?:of|in(?!\s{_IDIOMS})|de|du|del|des|der)\s|\s?[-/]\w|,\d|\.\w|\s?%"
    # The name that ends a list of several kinds may be meant for them all.
    rf"|(?:,?\s(?:and\s|or\s)?{_WORD}{_NUMBER}{_CAPTION.replace('?P<caption>', '?:')}){{1,5}}"
    r"\s(?:of|to)\sthe\s[A-Z]"
)
_POSSESSED = re.compile(r"(?:\b(?:its|their|whose)|['’]s)\s$")
_ENDS_SENTENCE = re.compile(r"(?<!\bReg)(?<!\bRegs)(?<=[a-z]{2})\.\s$")
_ACRONYM = re.compile(r",?\s[A-ZА-Я][a-z]*[A-ZА-Я]+\b")
_ELSEWHERE = re.compile(r",?\s(?:thereof|thereto|et seq|of that\s)")
_NAMED_BEFORE = re.compile(
    r"(?:[\w,;)]\s\(?(?!This|THIS)[A-Z][\w.-]*[\w.]|(?:U\.?S\.?C|C\.?F\.?R|Code|Act|Regs?)\.?,?|\],)\s$"
    r"|[法令》」』법]\s?$"
)
_NUMERAL = re.compile(r"[\d(第제A-Z](?:(?<![A-Z])|(?![a-z]))")
"""A digit, a bracket or a capital that starts no word. Each citation has one, and a pattern that
opens with one class is found many times faster than the words are."""
_LONGEST_WORD = 60  # Characters, with the spaces after it.
_STEPS_BACK = 3


class Mention(NamedTuple):
    start: int
    end: int
    """It is `text[start:end]`, with its word if that is next to it."""
    word: str
    number: str
    caption: str = ""
    within: str = ""
    """What it is said to be part of, with `of` before each."""
    is_external: bool = False
    names_a_title: bool = False
    """`within` ends in a name, which is another document's unless this one has it."""
    is_own: bool = False
    """It is said to be this document's, as by `above` or `of this Agreement`."""
    is_qualified: bool = False
    """Words follow that may place it elsewhere, as in `of the definition`."""

    @property
    def kind(self) -> str:
        return languages.kind_of(re.sub(r"^sub-?|[.\s]", "", self.word.casefold())) or ""

    @property
    def is_relative(self) -> bool:
        return self.number.startswith("(")

    @property
    def design(self) -> tuple[str, int]:
        """In a contract, `Section 4.2` is its own and `Section 754` is a law's."""
        return self.kind, self.number.count(".")

    def citation(self, number: str = "") -> str:
        return f"{self.word}{number or self.number}{self.within}"


def mentions(text: str, start: int = 0) -> Iterator[Mention]:
    """One for each member of a list, and each end of a range."""
    while (number := _NUMERAL.search(text, start)) and (
        first := _FIRST.search(text, max(start, number.start() - _LONGEST_WORD))
    ):
        found = [_mention(first, first["word"] or "")]
        start = first.end()
        while first["word"] and (more := _NEXT.match(text, start)) and _belongs(more, found[-1]):
            found.append(_mention(more, found[-1].word, found[-1].number))
            start = more.end()
        within = ""
        while wider := _WIDER.match(text, start):
            within, start = f"{within} of {wider['wider']}", wider.end()
        is_own, before = _OWN.match(text, start), text[max(first.start() - 40, 0) : first.start()]
        title = None if is_own else _TITLE.match(text, start)
        if title and title["to"] and found[-1].kind not in languages.SCOPES and not within:
            title = None  # A schedule is one `to the Lease`, but a sum is due `to the Buyer`.
        is_shouted = text[first.start() : start + 12].isupper()
        is_named = _NAMED_BEFORE.search(before) and not (
            first[0][0].isupper() and _ENDS_SENTENCE.search(before)
        )
        is_law = found[-1].kind != "clause" and _ACRONYM.match(text, start)
        is_external = not (is_own or is_shouted) and bool(
            is_named or is_law or _ELSEWHERE.match(text, start)
        )
        is_qualified = not (is_own or title) and bool(
            _QUALIFIED.match(text, start) or _POSSESSED.search(before)
        )
        within += f" of the {title['title']}" if title else ""
        yield from (
            Mention(*each[:5], within, is_external, bool(title), bool(is_own), is_qualified)
            for each in found
        )


def _mention(match: re.Match[str], word: str, previous: str = "") -> Mention:
    if not match["number"]:
        return Mention(*match.span(), "", match[0])
    number = "".join(match["number"].split())
    if number[0] == "(" and not match["word"]:  # `4(a) and (b)`
        number = re.sub(rf"(\(\w+\)){{1,{number.count('(')}}}$", "", previous) + number
    start = match.start("word" if match["word"] else "number")
    return Mention(
        start, match.end("number"), match["word"] or word, number, match["caption"] or ""
    )


def _belongs(more: re.Match[str], last: Mention) -> bool:
    """In `clause 4.1, 30 days after` and `clause 4 or (b) if`, what follows is no clause."""
    number = more["number"].strip()
    if more["word"]:
        return _mention(more, "").kind == last.kind
    if number[0] == "(":
        own = re.findall(r"\((\w+)\)", last.number)[-number.count("(") :]
        return bool(own) and _is_later(own[0], number[1:].partition(")")[0])
    is_plural = last.word.rstrip(". ").lower().endswith(("s", "§§"))
    is_alike = number[0].isdigit() == last.number[0].isdigit()
    is_clear = ("." in number and "." in last.number) or more.string.startswith(" of ", more.end())
    return is_alike and (is_plural or is_clear or "(" in number)


def _is_later(one: str, other: str) -> bool:
    return any(a == b and x < y for a, x in values_of(one) for b, y in values_of(other))


def before(number: str) -> Iterator[str]:
    """The numbers just before it in its series."""
    *_, last = re.finditer(r"\d{1,9}|[^\W\d]+", number)
    for step in range(1, _STEPS_BACK + 1):
        if last[0].isdecimal():
            earlier = str(int(last[0]) - step)
        elif len(last[0]) == 1:
            earlier = chr(ord(last[0]) - step)
        else:
            earlier = "I" if last[0].isupper() else "i"
        yield number[: last.start()] + earlier + number[last.end() :]
