"""Limbs that stand inside a paragraph: `the Buyer may (a) pay, or (b) leave.`"""

import re

from docx2md.structure.labels import languages
from docx2md.structure.labels.syntax import values_of

_LIMB = re.compile(r"(?<![\w)\]])\((\w{1,5})\)\s*")
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bNo)(?<!\b(?:etc|e\.g|i\.e|Inc|Ltd))\.[”\"’)\]]*(?=\s+[\[A-Z“\"]|\s*$)"
)
_MOST = 200  # Brackets in one paragraph.


def limb(text: str, number: str) -> tuple[str, str] | None:
    """The label and words of the limb with that number, if it is one of a series."""
    marks = [each for each in _LIMB.finditer(text) if not _is_reference(text, each)][:_MOST]
    for at, mark in enumerate(marks):
        if mark[1].casefold() != number:
            continue
        for first, (value, *_) in values_of(mark[1]):
            before = [m for m in marks[:at] if (first, (value - 1,)) in values_of(m[1])]
            after = [m for m in marks[at + 1 :] if (first, (value + 1,)) in values_of(m[1])]
            if after and (before or value == 1 or number == "x"):
                return mark[0].strip(), text[mark.end() : after[0].start()].strip()
            if before:
                end = _SENTENCE_END.search(text, mark.end())
                return mark[0].strip(), text[mark.end() : end.end() if end else None].strip()
    return None


def _is_reference(text: str, mark: re.Match[str]) -> bool:
    """As in `clause (a) above`, or `thirty (30) days`."""
    words = text[max(mark.start() - 20, 0) : mark.start()].casefold().split()
    word = words[-1] if words else ""
    is_repeated = mark[1].isdecimal() and word in languages.NUMBERS
    return is_repeated or (len(word) > 3 and languages.kind_of(word) is not None)
