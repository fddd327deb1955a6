"""The run and paragraph properties that a reader can see, from one `rPr` or `pPr`."""

from collections.abc import Callable
from typing import Any, TypeAlias

from docx2md.model.blocks import Frame, Layout, TabStop
from docx2md.opc.xml import Element
from docx2md.wml.colours import shading, text_fill
from docx2md.wml.vocabulary import VAL, W14, W, child, integer, is_on, value

RunProperties: TypeAlias = tuple[tuple[str, str | None], ...]
"""(name, value) pairs. A document has few distinct ones, so they serve as a memo's key."""
Placement: TypeAlias = tuple[tuple[str, str], ...]
"""The attributes of `ind` and `jc`, likewise. Of two for one measure, the later counts."""

_RUN = {
    W + name: name
    for name in (
        *("rStyle", "rFonts", "b", "bCs", "i", "iCs", "strike", "dstrike", "u", "vertAlign"),
        *("vanish", "rtl", "cs", "rPrChange", "sz", "szCs", "caps", "smallCaps", "position"),
        *("color", "highlight", "shd", "outline", "shadow", "emboss", "imprint", "em", "w"),
    )
} | {W14 + "textFill": "textFill", W14 + "textOutline": "textOutline"}
_RUN |= {W14 + "glow": "glow", W14 + "shadow": "blur"}
_WORKED_OUT: dict[str, Callable[[Element], str]] = {
    "shd": shading,
    "textFill": text_fill,
    "textOutline": lambda line: "1" if child(line, W14 + "noFill") is None else "0",
    "glow": lambda glow: glow.get(W14 + "rad", "0"),
    "blur": lambda blur: max(blur.get(W14 + "blurRad", "0"), blur.get(W14 + "dist", "0")),
}
_MANY_VALUED = frozenset({"rFonts", "u", "rPrChange", "color", *_WORKED_OUT})
_NO_VALUE = (None,)
_ASCII = W + "ascii"
_THEME_FONTS = frozenset(
    rank + script
    for rank in ("major", "minor")
    for script in ("Ascii", "HAnsi", "EastAsia", "Bidi")
)
_PARAGRAPH = {
    W + name: name
    for name in (
        *("pStyle", "numPr", "outlineLvl", "ind", "jc", "rPr", "sectPr", "pPrChange", "framePr"),
        *("shd", "tabs", "spacing"),
    )
}
_MEASURES = {
    **dict.fromkeys((W + "left", W + "start"), ("left", 1)),
    **dict.fromkeys((W + "right", W + "end"), ("right", 1)),
    W + "firstLine": ("first_line", 1),
    W + "hanging": ("first_line", -1),
}
_ALIGNMENTS = {"center": "center", "right": "right", "end": "right", "both": "justified"}
_MOST_TABS = 64  # Word has no more.
_TWIPS = {"pt": 20, "in": 1440, "cm": 567, "mm": 56.7, "pc": 240, "pi": 240}


def run_properties(element: Element | None, found: RunProperties = ()) -> RunProperties:
    """Those of an `rPr`, after any that were `found` before it."""
    settings = () if element is None else element[:]
    is_long = len(settings) > 64  # Repeats would make this loop quadratic.
    for setting in settings:
        if name := _RUN.get(setting.tag):  # type: ignore[arg-type]
            if name not in _MANY_VALUED:  # `values` takes less than half the time of `get`.
                found += ((name, (setting.values() or _NO_VALUE)[0]),)
            elif name in _WORKED_OUT:
                found += ((name, _WORKED_OUT[name](setting)),)
            elif name != "rFonts":  # With only a colour, `u` leaves the underline as it was.
                if (given := setting.get(VAL)) or name != "u" or not setting.keys():
                    found += ((name, given),)
            elif font := _font(setting):
                found += ((name, font),)
            if is_long:
                found = tuple(dict(found).items())
    return found


def _font(fonts: Element) -> str | None:
    """The font of Latin text. A theme's outranks a name, and only its values look like these."""
    values = fonts.values()
    if not _THEME_FONTS.isdisjoint(values) and (theme := fonts.get(W + "asciiTheme")):
        return theme
    return fonts.get(_ASCII) or fonts.get(W + "hAnsi")


def paragraph_properties(element: Element | None) -> dict[str, Element]:
    found = {}
    for setting in () if element is None else element[:]:
        if name := _PARAGRAPH.get(setting.tag):  # type: ignore[arg-type]
            found[name] = setting
    return found


def before_change(properties: Element, name: str) -> Element | None:
    """The properties as they were before a tracked change; `name` is their own, such as `rPr`."""
    change = child(properties, f"{W}{name}Change")
    return properties if change is None else child(change, W + name)


def numbering_reference(numbering: Element | None) -> tuple[int | None, int | None]:
    """The `numId` and `ilvl` of a `numPr`. They are inherited apart from each other."""
    num_id = level = None
    for setting in () if numbering is None else numbering[:]:
        if setting.tag == W + "numId":
            num_id = integer(setting.get(VAL))
        elif setting.tag == W + "ilvl":
            level = integer(setting.get(VAL))
    return num_id, level


def outline_level(element: Element | None) -> int | None:
    """From 0; 9 is body text, which stops inheritance (§17.3.1.20)."""
    level = None if element is None else integer(element.get(VAL))
    return level if level is not None and 0 <= level <= 9 else None


def placement(settings: dict[str, Element]) -> Placement:
    found = tuple(settings["ind"].items()) if "ind" in settings else ()
    return (*found, (VAL, "".join(settings["jc"].values()))) if "jc" in settings else found


def spacing(element: Element | None) -> dict[str, str]:
    """The attributes of a paragraph's `spacing`, by their local names."""
    given = () if element is None else element.items()
    return {name.rpartition("}")[2]: text for name, text in given}


def layout(placed: Placement) -> Layout:
    measures, alignment = dict[str, Any](), "left"
    for name, text in placed:
        if name == VAL:
            alignment = _ALIGNMENTS.get(text, "left")
        elif name in _MEASURES and (amount := twips(text)) is not None:
            measure, sign = _MEASURES[name]
            measures[measure] = sign * amount
    return Layout(**measures, alignment=alignment)


def tab_stops(tabs: Element | None, inherited: tuple[TabStop, ...]) -> tuple[TabStop, ...]:
    """They add up along the styles, and `clear` takes one away (§17.3.1.37)."""
    if tabs is None:
        return inherited
    stops = {stop.position: stop for stop in inherited}
    for tab in tabs[:_MOST_TABS]:
        position, leader = twips(tab.get(W + "pos")) or 0, tab.get(W + "leader", "none")
        stops[position] = TabStop(position, value(tab) or "left", leader.replace("none", ""))
    kept = (stop for stop in stops.values() if stop.alignment not in ("clear", "bar", "num"))
    return tuple(sorted(kept)[:_MOST_TABS])


def frame(element: Element | None) -> Frame | None:
    """Given a `framePr`. None unless it has a place of its own on the page."""
    if element is None or element.get(W + "vAnchor") not in ("page", "margin"):
        return None
    top, left, width = (twips(element.get(W + name)) for name in "yxw")
    return None if top is None or element.get(W + "yAlign") else Frame(top, left or 0, width or 0)


def half_points(measure: str | None) -> int:
    return integer(measure) or (twips(measure) or 0) // 10


def language(run: Element | None) -> str | None:
    return value(child(run, W + "lang"))


def twips(measure: str | None) -> int | None:
    """Strict writes measures with a unit, such as `36pt`."""
    if measure is None or measure[-2:] not in _TWIPS:
        return integer(measure)
    try:
        return round(float(measure[:-2]) * _TWIPS[measure[-2:]])
    except (ValueError, OverflowError):
        return None


def flag(properties: dict[str, str | None], name: str) -> bool:
    return name in properties and is_on(properties[name])
