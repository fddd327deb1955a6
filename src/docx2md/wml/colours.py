"""The colours of text and of what lies behind it, as far as the file tells them for certain."""

import re
from functools import lru_cache
from typing import TypeAlias

from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import VAL, A, V, W, child, value

Colour: TypeAlias = str
"""Six hexadecimal digits, or one of the next two."""
CLEAR, UNKNOWN = "", "?"
WHITE, BLACK = "FFFFFF", "000000"

_NAMED = {
    "black": BLACK,
    "blue": "0000FF",
    "cyan": "00FFFF",
    "green": "00FF00",
    "red": "FF0000",
    "magenta": "FF00FF",
    "yellow": "FFFF00",
    "white": WHITE,
    "darkBlue": "000080",
    "darkCyan": "008080",
    "darkGreen": "008000",
    "darkMagenta": "800080",
    "darkRed": "800000",
    "darkYellow": "808000",
    "darkGray": "808080",
    "lightGray": "C0C0C0",
}
"""Those of a highlight (§17.18.40). Generators write them for other colours too."""
_HEX = re.compile("#?([0-9A-Fa-f]{6})")
_ALIKE = 24  # Of 255, in each channel.


@lru_cache(maxsize=256)
def colour(given: str | None) -> Colour:
    if given in (None, "auto", "none"):
        return CLEAR
    return match[1].upper() if (match := _HEX.fullmatch(given)) else _NAMED.get(given, UNKNOWN)


def shading(element: Element) -> Colour:
    """That of a `shd` (§17.3.5). Any pattern but a solid one mixes two colours."""
    pattern = element.get(VAL, "clear")
    if pattern == "solid":
        return colour(element.get(W + "color")) or BLACK
    return colour(element.get(W + "fill")) if pattern == "clear" else UNKNOWN * (pattern != "nil")


@lru_cache(maxsize=256)
def are_alike(one: Colour, other: Colour) -> bool:
    if len(one) != 6 or len(other) != 6:
        return False
    pairs = zip(bytes.fromhex(one), bytes.fromhex(other), strict=True)
    return all(abs(a - b) <= _ALIKE for a, b in pairs)


def page(background: Element) -> Colour:
    """That of a document's `background`, which may hold a gradient or a picture."""
    return UNKNOWN if len(background) else colour(background.get(W + "color")) or WHITE


def box_fill(content: Element) -> Colour:
    """Given a text box's `txbxContent`. Anything may lie behind a box with no fill."""
    holder = content.getparent()
    shape = None if holder is None else holder.getparent()
    if shape is None:
        return UNKNOWN
    if str(shape.tag).startswith(V):
        is_plain = shape.get("filled", "t") in ("t", "true") and child(shape, V + "fill") is None
        return colour(shape.get("fillcolor", "white").partition(" ")[0]) if is_plain else UNKNOWN
    fill = child(next((e for e in shape if local_name(e) == "spPr"), None), A + "solidFill")
    if (
        fill is None or len(fill) != 1 or len(fill[0])
    ):  # A child lightens it, or lets light through.
        return UNKNOWN
    given = value(fill[0], "val")
    return WHITE if given in ("bg1", "lt1") else colour(given) or UNKNOWN
