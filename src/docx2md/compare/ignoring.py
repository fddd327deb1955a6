"""Differences that the user has asked to pass over."""

import re
from collections.abc import Callable, Iterable

from docx2md.compare import words
from docx2md.compare.words import Words
from docx2md.errors import Usage

_STRAIGHT = str.maketrans("‘’‚‛‹›′“”„‟«»″", 7 * "'" + 7 * '"')
_FOLDS: dict[str, Callable[[str], str]] = {
    "space": lambda text: re.sub(r"\s+", " ", text),
    "quotes": lambda text: text.translate(_STRAIGHT),
    "case": str.casefold,
    "formatting": str,
}
KINDS = tuple(_FOLDS)


class Ignoring:
    def __init__(self, kinds: str | Iterable[str]) -> None:
        named = kinds.split(",") if isinstance(kinds, str) else kinds
        self.kinds = [*dict.fromkeys(filter(None, map(str.strip, named)))]
        for kind in set(self.kinds).difference(KINDS):
            raise Usage(f"a diff cannot ignore {kind!r}; choose from {', '.join(KINDS)}")

    def folded(self, text: str, is_row: bool = False) -> str:
        """What is left to compare. A row's tabs stay, since they part its cells."""
        if is_row:
            return "\t".join(map(self.folded, text.split("\t")))
        for kind in self.kinds:
            text = _FOLDS[kind](text)
        return text.strip() if "space" in self.kinds else text

    def unmarked(self, found: Words) -> Words:
        """With what differs only in these ways as `same`, in its later spelling."""
        kept: Words = []
        for kind, text in found:
            gone = kept[-1][1] if kept and kept[-1][0] == "deleted" else None
            if kind == "inserted" and gone and self.folded(gone) == self.folded(text):
                kept[-1] = "same", text
            else:
                kept.append((kind, text))
        return words.joined(kept)
