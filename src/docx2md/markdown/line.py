"""One line as tokens, and the care that it takes where one token meets the next."""

import re
from typing import TypeAlias

from docx2md.markdown import emphasis, escape
from docx2md.markdown.emphasis import DELIMITERS, TAGS, Pair
from docx2md.markdown.escape import Escapes
from docx2md.markdown.portable import bare_math
from docx2md.profile import Dialect

Layers: TypeAlias = tuple[str, ...]
"""Names of marks, after the link if there is one.

A link is its closing token, `](address)`. A change that names its author is its opening tag.
"""


class Line:
    """Tokens, and the layers that are open after them."""

    def __init__(self, escapes: Escapes, dialect: Dialect) -> None:
        self._escapes, self._dialect = escapes, dialect
        self.tokens: list[str] = []
        self.layers: Layers = ()
        self._openers: list[int] = []
        self._pairs: list[Pair] = []
        self._texts: list[int] = []
        self._maths: list[int] = []
        self._closed_at = -1

    def close(self, kept: int) -> None:
        tokens = self.tokens
        for layer in reversed(self.layers[kept:]):
            opener = self._openers.pop()
            if layer[0] == "]":
                tokens.append(layer)
            elif tokens[opener][0] == "<" and not self._is_all_of_bold(layer, opener, kept):
                tokens.append(emphasis.closing(tokens[opener]))
            else:
                tokens[opener] = DELIMITERS[layer]
                self._pairs.append(Pair(layer, opener, len(tokens)))
                tokens.append(DELIMITERS[layer])
                self._closed_at = len(tokens)
        self.layers = self.layers[:kept]

    def _is_all_of_bold(self, layer: str, opener: int, kept: int) -> bool:
        """Whether it is italic that starts and ends with the bold around it: `***both***`."""
        if self._dialect.only_github or layer != "italic" or "bold" not in self.layers[kept:]:
            return False
        return self._openers[-1] == opener - 1 and self.tokens[opener - 1] == "**"

    def open(self, layers: Layers) -> None:
        for layer in layers[len(self.layers) :]:
            self._openers.append(len(self.tokens))
            if layer[0] == "]":
                self.markup("[")
            elif layer in DELIMITERS and not self._ambiguous(layer, layers):
                self.tokens.append(DELIMITERS[layer])
            else:
                self.tokens.append(TAGS[layer][0] if layer in TAGS else layer)
        self.layers = layers

    def _ambiguous(self, layer: str, layers: Layers) -> bool:
        """Whether an opener here would run into a closer, or could be taken for one."""
        tokens = self.tokens
        # Python-Markdown has no `~~`, and does not always find italic within bold.
        is_nested = layer == "italic" and "bold" in layers
        if not self._dialect.only_github and (layer == "strike" or is_nested):
            return True
        if self._closed_at == len(tokens) and tokens[-1][0] == DELIMITERS[layer][0]:
            return True
        if layer == "italic" and "bold" in self.layers and not tokens[-1].endswith(" "):
            return tokens[self._openers[self.layers.index("bold")] + 1] == "*"
        return False

    def text(self, escaped: str) -> None:
        tokens = self.tokens
        # After a note's mark these would make a link, or at a line's start a definition.
        special = "(:" if len(tokens) == 1 else "("
        if tokens and escaped[0] in special and tokens[-1].startswith("[^"):
            escaped = self._escapes.punctuation(escaped[0]) + escaped[1:]
        if not (self.layers and self.layers[0][0] == "]"):
            self._texts.append(len(tokens))
        tokens.append(escaped)

    def markup(self, token: str) -> None:
        if token[0] == "[" and self.tokens and self.tokens[-1].endswith("!"):
            self.tokens[-1] = self.tokens[-1][:-1] + "\\!"
        self.tokens.append(token)

    def math(self, latex: str, *, display: bool) -> None:
        if not self._dialect.quoted_math:
            self.tokens.append(bare_math(latex, display=display))
            return
        self._maths.append(len(self.tokens))
        if not self._escapes.math_survives(latex) or (self.layers and re.search(r"[][]", latex)):
            self.tokens.append(f"$`{latex}`$")
        else:
            self.tokens.append(f"$${latex}$$" if display else f"${latex}$")

    def finish(self) -> tuple[list[str], list[int]]:
        self.close(0)
        tokens = self.tokens
        for index in self._maths:
            # GitHub takes plain dollars for math only after a space or bracket, and before no word.
            before = tokens[index - 1].replace(self._dialect.line_break, " ")[-1] if index else " "
            after = "".join(tokens[index + 1 : index + 2])[:1]
            if tokens[index][1] != "`" and (before not in " (" or re.match(r"[\w$]", after)):
                tokens[index] = f"$`{_between_dollars(tokens[index])}`$"
        emphasis.settle(tokens, self._pairs)
        for index in self._texts:
            if "://" in tokens[index] or "www." in tokens[index]:
                following = "".join(tokens[index + 1 : index + 6])
                tokens[index] = escape.unlink(tokens[index], following, self._escapes.punctuation)
        return tokens, self._texts


def _between_dollars(token: str) -> str:
    return token[2:-2] if token.startswith("$$") else token[1:-1]
