"""Choosing between `**` and `<strong>`.

CommonMark reads a delimiter by its neighbours: in `a**(b)**c` the stars are only stars. A line is
therefore laid out as tokens first, and each pair that would not parse becomes its HTML tag.
"""

import string
import unicodedata
from typing import NamedTuple

DELIMITERS = {"bold": "**", "italic": "*", "strike": "~~"}
TAGS = {
    "deleted": ('<del class="tracked">', "</del>"),
    "inserted": ('<ins class="tracked">', "</ins>"),
    "bold": ("<strong>", "</strong>"),
    "italic": ("<em>", "</em>"),
    "strike": ("<del>", "</del>"),
    "underline": ("<ins>", "</ins>"),
    "superscript": ("<sup>", "</sup>"),
    "subscript": ("<sub>", "</sub>"),
}
"""Outermost first."""


def closing(tag: str) -> str:
    return f"</{tag[1:-1].partition(' ')[0]}>"


class Pair(NamedTuple):
    mark: str
    opener: int
    closer: int


def settle(tokens: list[str], pairs: list[Pair]) -> None:
    """Replace the delimiters in `tokens` that would not parse. One change can spoil another."""
    while pairs:
        failed = [
            pair
            for pair in pairs
            if not (_flanks(tokens, pair.opener, 1) and _flanks(tokens, pair.closer, -1))
        ]
        if not failed:
            return
        for mark, opener, closer in failed:
            tokens[opener], tokens[closer] = TAGS[mark]
        pairs = [pair for pair in pairs if tokens[pair.opener] in DELIMITERS.values()]


def _flanks(tokens: list[str], index: int, inwards: int) -> bool:
    own = tokens[index][0]
    # cmark-gfm looks past tildes for a delimiter's neighbours, and other parsers do not.
    for skipped in (own, own + "~"):
        inside = _neighbour(tokens, index, inwards, skipped)
        if inside.isalnum():
            continue
        outside = _neighbour(tokens, index, -inwards, skipped)
        if inside.isspace() or (_maybe_punctuation(inside) and not _surely_boundary(outside)):
            return False
    return True


def _neighbour(tokens: list[str], index: int, step: int, skipped: str) -> str:
    while 0 <= (index := index + step) < len(tokens):
        rest = tokens[index].lstrip(skipped) if step > 0 else tokens[index].rstrip(skipped)
        if rest:
            return rest[0 if step > 0 else -1]
    return " "


def _maybe_punctuation(character: str) -> bool:
    """Parsers disagree on symbols such as €, and their Unicode tables differ in age."""
    categories = unicodedata.category(character), unicodedata.ucd_3_2_0.category(character)
    return categories[0] == "Cn" or any(category[0] in "PS" for category in categories)


def _surely_boundary(character: str) -> bool:
    categories = unicodedata.category(character), unicodedata.ucd_3_2_0.category(character)
    return character in string.punctuation or all(c[0] == "P" or c == "Zs" for c in categories)
