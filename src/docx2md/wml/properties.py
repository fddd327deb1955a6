"""The run and paragraph properties that a reader can see, from one `rPr` or `pPr`."""

from functools import lru_cache
from typing import TypeAlias

from docx2md.opc.xml import Element
from docx2md.wml.vocabulary import VAL, W, child, integer, is_on

RunProperties: TypeAlias = tuple[tuple[str, str | None], ...]
"""(name, value) pairs. A document has few distinct ones, so they serve as a memo's key."""

_RUN = {
    W + name: name
    for name in (
        *("rStyle", "rFonts", "b", "bCs", "i", "iCs", "strike", "dstrike", "u", "vertAlign"),
        *("vanish", "rtl", "cs", "rPrChange"),
    )
}
_PARAGRAPH = {
    W + name: name
    for name in ("pStyle", "numPr", "outlineLvl", "ind", "rPr", "sectPr", "pPrChange", "framePr")
}
_TWIPS = {"pt": 20, "in": 1440, "cm": 567, "mm": 56.7, "pc": 240, "pi": 240}


def run_properties(element: Element | None) -> RunProperties:
    found: RunProperties = ()
    for setting in () if element is None else element[:]:
        if name := _RUN.get(setting.tag):  # type: ignore[arg-type]
            if name != "rFonts":
                found += ((name, setting.get(VAL)),)
            elif font := _font(tuple(setting.items())):
                found += ((name, font),)
            if len(found) > 64:  # Repeats would make this loop quadratic.
                found = tuple(dict(found).items())
    return found


@lru_cache(256)
def _font(attributes: tuple[tuple[str, str], ...]) -> str | None:
    fonts = dict(attributes)
    return fonts.get(W + "asciiTheme") or fonts.get(W + "ascii") or fonts.get(W + "hAnsi")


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
    for setting in () if numbering is None else numbering:
        if setting.tag == W + "numId":
            num_id = integer(setting.get(VAL))
        elif setting.tag == W + "ilvl":
            level = integer(setting.get(VAL))
    return num_id, level


def outline_level(element: Element | None) -> int | None:
    """From 0; 9 is body text, which stops inheritance (§17.3.1.20)."""
    level = None if element is None else integer(element.get(VAL))
    return level if level is not None and 0 <= level <= 9 else None


def left_indent(element: Element | None) -> int | None:
    return None if element is None else twips(element.get(W + "left") or element.get(W + "start"))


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
