"""The colours of text and of what lies behind it, as far as the file tells them for certain."""

import re
from functools import lru_cache
from typing import TypeAlias

from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import VAL, W14, A, V, W, child, integer, value

Colour: TypeAlias = str
"""Six hexadecimal digits, or one of the words below."""
CLEAR, UNKNOWN = "", "?"
WHITE, BLACK = "FFFFFF", "000000"
TRANSPARENT = "-"
"""That of letters with no fill."""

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
_OF_THEME = {"bg1": WHITE, "lt1": WHITE, "window": WHITE, "tx1": BLACK, "dk1": BLACK}
_RECTANGLES = ("rect", "roundRect", "flowChartProcess", "flowChartAlternateProcess")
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
    return (
        colour(element.get(W + "fill"))
        if pattern == "clear"
        else CLEAR
        if pattern == "nil"
        else UNKNOWN
    )


@lru_cache(maxsize=256)
def are_alike(one: Colour, other: Colour) -> bool:
    if len(one) != 6 or len(other) != 6:
        return False
    pairs = zip(bytes.fromhex(one), bytes.fromhex(other), strict=True)
    return all(abs(a - b) <= _ALIKE for a, b in pairs)


def page(background: Element) -> Colour:
    """That of a document's `background`, which may hold a gradient or a picture."""
    return UNKNOWN if len(background) else colour(background.get(W + "color")) or WHITE


def text_fill(fill: Element) -> Colour:
    """That of Word 2010's `textFill`, which outranks `color`. Its `alpha` is transparency."""
    if child(fill, W14 + "noFill") is not None:
        return TRANSPARENT
    given = child(child(fill, W14 + "solidFill"), W14 + "srgbClr")
    given = child(child(fill, W14 + "solidFill"), W14 + "schemeClr") if given is None else given
    if (integer(value(child(given, W14 + "alpha"), W14 + "val")) or 0) >= 98_000:
        return TRANSPARENT
    return UNKNOWN if given is None or len(given) else _named(given.get(W14 + "val"))


def _named(given: str | None) -> Colour:
    return _OF_THEME.get(given or "") or colour(given) or UNKNOWN


def box_fill(content: Element) -> Colour:
    """Given a text box's `txbxContent`."""
    holder = content.getparent()
    shape = None if holder is None else holder.getparent()
    return UNKNOWN if shape is None else _fill(shape)


def _fill(shape: Element) -> Colour:
    """Anything may lie behind a shape with no fill."""
    if str(shape.tag).startswith(V):
        fill = child(shape, V + "fill")
        is_plain = fill is None or (
            fill.get("type", "solid") == "solid"
            and {"opacity", "on", "color"}.isdisjoint(fill.keys())
        )
        if not (is_plain and shape.get("filled", "t") in ("t", "true")):
            return UNKNOWN
        given = shape.get("fillcolor", "white").partition(" ")[0]
        short = re.fullmatch(r"#(\w)(\w)(\w)", given)
        return colour(
            short.expand(r"\1\1\2\2\3\3") if short else given.replace("windowText", "black")
        )
    parts = {local_name(each): each for each in shape}
    fills = (each for each in parts.get("spPr", ()) if local_name(each).endswith("Fill"))
    fill = next(fills, child(parts.get("style"), A + "fillRef"))
    is_solid = fill is not None and (fill.tag == A + "solidFill" or fill.get("idx") == "1")
    if fill is None or not is_solid or len(fill) != 1:
        return UNKNOWN
    found = _named(fill[0].get("lastClr") or fill[0].get("val"))
    # A child lightens the colour, or lets light through. Word's darkest grey is black lit by 5%.
    changes = {local_name(each): integer(each.get("val")) for each in fill[0]}
    changes = {name: by for name, by in changes.items() if (name, by) != ("alpha", 100_000)}
    is_still_black = found == BLACK and changes == {"lumMod": 95_000, "lumOff": 5_000}
    return found if not changes or is_still_black else UNKNOWN


def is_black(shape: Element) -> bool:
    return are_alike(_fill(shape), BLACK)


def is_black_rectangle(drawing: Element) -> bool:
    """Given an anchor or a VML shape. A shape in a group or on a canvas is part of a diagram."""
    if str(drawing.tag).startswith(V):
        is_box = (
            local_name(drawing) in ("rect", "roundrect") or drawing.get("type") == "#_x0000_t202"
        )
        return is_box and is_black(drawing)
    data = child(child(drawing, A + "graphic"), A + "graphicData")
    if data is None or len(data) != 1 or local_name(data[0]) != "wsp":
        return False
    form = value(next(data.iter(A + "prstGeom"), None), "prst")
    return form in _RECTANGLES and is_black(data[0])
