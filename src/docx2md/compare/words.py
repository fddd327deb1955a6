"""The words that differ between two texts."""

import re
from itertools import groupby
from typing import Literal, TypeAlias

from docx2md.compare import sequences

Words: TypeAlias = list[tuple[Literal["same", "deleted", "inserted"], str]]

# Thai and Lao, Myanmar, Khmer, kana and Han have no spaces, so each character is a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_SIGNS = (
    r"!-/:-@\[-`{-~\u00a1-\u00a9\u00ab-\u00b1\u00bb\u00bf\u2010-\u205e\u20a0-\u20cf"
    r"\u3001-\u303f\uff01-\uff0f\uff1a-\uff20"
)
_VOWELS = (  # Marks that belong to the character before.
    "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd\u102b-\u103e\u17b6-\u17d3"
    "\u3099\u309a"
)
_LETTERS = rf"[^\s{_SIGNS}{_UNSPACED}]+"
# `1,000.50` and `don't` are one word each.
_WORD = re.compile(rf"({_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*|\S[{_VOWELS}]*)")
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_AMID = 4  # Words. One that survives between changes this large does so by chance.


def roughly(text: str) -> list[str]:
    """Its words, well enough to judge likeness by."""
    is_spaced = text.isascii() or not _HAS_UNSPACED.search(text)
    return text.lower().split() if is_spaced else _WORD.findall(text)


def compare(before: str, after: str) -> Words:
    """Less what is `inserted` they join to `before`, and less what is `deleted`, to `after`."""
    old, new = _WORD.split(before), _WORD.split(after)  # Spaces and words in turn.
    pairs = [(-1, -1), *sequences.common(old[1::2], new[1::2]), (len(old) // 2, len(new) // 2)]
    found: Words = []
    same: list[str] = []
    i = j = -1
    for at, (next_i, next_j) in enumerate(pairs[1:], 1):
        is_amid = next_i + next_j - i - j - 2 >= _AMID and at + 1 < len(pairs)
        if is_amid and sum(pairs[at + 1]) - next_i - next_j - 2 >= _AMID:
            continue
        gone = "".join(old[2 * i + 2 : 2 * next_i + 1])
        come = "".join(new[2 * j + 2 : 2 * next_j + 1])
        if gone == come:
            same.append(gone)
        elif "\n" in gone + come and "".join(gone.split()) == "".join(come.split()):
            found += (("same", "".join(same)), *_breaks(gone, come))
            same = []
        else:
            head, gone, come, tail = _without_shared_spaces(gone, come)
            found += (("same", "".join(same) + head), ("deleted", gone), ("inserted", come))
            same = [tail]
        same += old[2 * next_i + 1 : 2 * next_i + 2]
        i, j = next_i, next_j
    found.append(("same", "".join(same)))
    return joined(found)


def by_cell(before: str, after: str) -> Words:
    """As `compare`, for rows. A value that changes its column is not the same value."""
    old, new = before.split("\t"), after.split("\t")
    if len(old) != len(new):
        return compare(before, after)
    found: Words = []
    for was, now in zip(old, new, strict=True):
        found += [("same", "\t"), *compare(was, now)]
    return joined(found[1:])


def joined(found: Words) -> Words:
    groups = groupby((each for each in found if each[1]), lambda each: each[0])
    return [(kind, "".join(text for _, text in own)) for kind, own in groups]


def _breaks(gone: str, come: str) -> Words:
    """The same letters, broken elsewhere. A break within a word does not make it another."""
    old, new = re.split(r"(\S)", gone), re.split(r"(\S)", come)
    found: Words = []
    for was, now in zip(old, new, strict=True):
        found += [("same", was)] if was == now else [("deleted", was), ("inserted", now)]
    return found


def _without_shared_spaces(gone: str, come: str) -> tuple[str, str, str, str]:
    head = tail = ""
    if gone[:1] == come[:1] and gone[:1].isspace():
        head, gone, come = gone[0], gone[1:], come[1:]
    if gone[-1:] == come[-1:] and gone[-1:].isspace():
        tail, gone, come = gone[-1], gone[:-1], come[:-1]
    return head, gone, come, tail
