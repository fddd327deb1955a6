"""How large a chunk may be, in characters of its Markdown or in tokens of its words."""

import json
import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Self

from docx2md import extras
from docx2md.errors import Usage
from docx2md.storage.sources import open_source

_USUAL = 2000  # Characters.
_PER_TOKEN = 4  # Characters, roughly. It only steers where a cut is best made.


class Limit(NamedTuple):
    characters: int | None
    tokens: int | None = None
    counter: Callable[[str], int] = len

    @classmethod
    def checked(
        cls, characters: int | None, tokens: int | None, count: Callable[[str], int] | None
    ) -> Self:
        for flag, most in (("--max-chars", characters), ("--max-tokens", tokens)):
            if most is not None and most < 1:
                raise Usage(f"{flag} is at least 1, not {most}")
        if (tokens is None) != (count is None):
            raise Usage("--max-tokens and --tokenizer go together; in Python, max_tokens and count")
        if tokens is None or count is None:
            return cls(characters or _USUAL)
        if (least := count("a")) > tokens:
            raise Usage(f"--max-tokens is at least {least}, which this tokenizer gives one letter")
        return cls(characters, tokens, count)

    def share(self, markdown: Callable[[], str], words: Callable[[], str]) -> float:
        """How much of a chunk a text fills. It is written only in the forms that are bounded."""
        by_characters = len(markdown()) / self.characters if self.characters else 0
        if self.tokens is None or by_characters > 1:
            return by_characters
        return max(by_characters, self.counter(words()) / self.tokens)

    @property
    def roughly(self) -> int:
        """In characters."""
        return min(filter(None, (self.characters, self.tokens and self.tokens * _PER_TOKEN)))


class TokenCounter:
    """Counts a text's tokens as a `tokenizer.json` does, with those that its model adds."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        extras.require("tokenizers", "--tokenizer")
        with open_source(path) as source:
            self._json = source.read(0, source.length)
        try:
            self("a")
        except Exception as error:  # noqa: BLE001 - before 1.0, the package raises no other class
            raise Usage(f"it is no tokenizer.json: {error}", os.fspath(path)) from None

    def __call__(self, text: str) -> int:
        return len(_tokenizer(self._json).encode(text).ids)


@lru_cache(maxsize=2)
def _tokenizer(data: bytes) -> Any:
    from tokenizers import Tokenizer

    # The file may cut or pad every text to its model's length, which is all that we would count.
    found = Tokenizer.from_str(json.dumps(json.loads(data) | {"truncation": None, "padding": None}))
    return found.compile() if hasattr(found, "compile") else found  # From 1.0 on, it must be.
