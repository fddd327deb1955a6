"""What counts as the same word, for documents and queries alike.

FTS5's own tokenizers either miss words in scripts written without spaces or, as trigrams, miss all
words of two characters. So each such character is made a token, and a word is found as a phrase.
"""

import re
import unicodedata
from bisect import bisect_left

# Thai and Lao, Myanmar, Khmer, kana, Han, Hangul (whose particles join the word before).
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]"
)
# Accents, Hebrew and Arabic vowels, and what has no width. Not the voicing marks of kana.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u0655\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]"
)
# Letters whose accent is part of the shape, and the marks that Word curls as they are typed.
_PLAIN = str.maketrans("ٱىøłđħı‘’“”‐–—", "ايoldhi''\"\"---")
_ARABIC_ARTICLE = re.compile(r"\b[وف]?(?:[بك]?ال|لل)(?=\w\w)")  # With a particle that joins it.
_CONTEXT = 60

_SIGN = re.compile(r"[^\w\x00-\x7f]")
_ASCII_SIGNS = re.compile(r"[\x00-/:-@\[-`{-\x7f]+")

TOKENIZER = "ascii"
"""It cuts only at ASCII signs. SQLite's Unicode tables are of 2012, so `tokens` does the rest."""


def fold(text: str) -> str:
    """`text` without its case, accents and differences of width."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def tokens(text: str) -> str:
    """`text` as the tokenizer is to see it."""
    if text.isascii():
        return text.lower()
    # "№" folds to letters, which must not join the word beside it. "™" is no word at all.
    spaced = _SIGN.sub(lambda sign: _apart(sign[0], f" {sign[0]} "), re.sub("[™℠]", " ", text))
    bare = _ARABIC_ARTICLE.sub("", fold(spaced))
    return _UNSPACED.sub(r" \g<0> ", _SIGN.sub(lambda sign: _apart(sign[0], " "), bare))


def _apart(character: str, otherwise: str) -> str:
    is_in_word = unicodedata.category(character) in ("Mn", "Mc", "Me", "Co")
    return character if is_in_word or _IGNORED.match(character) else otherwise


def _phrases(terms: list[str]) -> list[str]:
    found = (_ASCII_SIGNS.sub(" ", tokens(term)).strip() for term in terms)
    return [phrase for phrase in found if phrase]


def has_all(text: str, terms: list[str]) -> bool:
    """What the index would answer, for a text that is not in it."""
    spaced = f" {' '.join(_phrases([text]))} "
    return all(f" {phrase} " in spaced for phrase in _phrases(terms))


def expression(terms: list[str]) -> str:
    """An FTS5 query for all of `terms`. Each is quoted, so nothing in it is syntax."""
    return " ".join(f'"{phrase}"' for phrase in _phrases(terms))


def snippet(text: str, terms: list[str]) -> str:
    """The part of `text` around its first match."""
    folded = fold(text)
    parts = (part for term in terms for part in (re.escape(term), *re.findall(r"\w+", term)))
    patterns = [rf"{edge}{part}{edge}" for part in parts for edge in (r"\b", "")]
    match = next(filter(None, (re.search(pattern, folded) for pattern in patterns)), None)
    # Folding changes lengths, so find the place in `text` whose beginning folds to as much.
    first, last = (
        bisect_left(range(len(text)), offset, key=lambda index: len(fold(text[:index])))
        for offset in (match.span() if match else (0, 0))
    )
    return around(text, first, last)


def around(text: str, first: int, last: int) -> str:
    start, end = max(0, first - _CONTEXT), last + _CONTEXT
    before, after = "…" if start > 0 else "", "…" if end < len(text) else ""
    return before + " ".join(text[start:end].split()) + after
