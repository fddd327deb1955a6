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
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff]"
)
# Letters whose accent is part of the shape, and the marks that Word curls as they are typed.
_PLAIN = str.maketrans("øłđħı‘’“”‐–—", "oldhi''\"\"---")
_CONTEXT = 60

TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* M* Co'"


def fold(text: str) -> str:
    """`text` without its case, accents and differences of width."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def tokens(text: str) -> str:
    """`text` as the tokenizer is to see it."""
    # "™" would fold to letters, and join the word before it.
    spaced = text if text.isascii() else re.sub("[™℠]", " ", text)
    return _UNSPACED.sub(r" \g<0> ", fold(spaced))


def expression(terms: list[str]) -> str:
    """An FTS5 query for all of `terms`. Each is quoted, so nothing in it is syntax."""
    quoted = (tokens(term).replace('"', " ") for term in terms if any(map(str.isalnum, term)))
    return " ".join(f'"{term}"' for term in quoted)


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
    start, end = max(0, first - _CONTEXT), last + _CONTEXT
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
