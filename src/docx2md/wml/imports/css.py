"""The style of an imported page's elements, from its style sheets and their own attributes.

A selector may have names, classes and ids, and ancestors that have them.
"""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import tinycss2
from tinycss2.color3 import parse_color

from docx2md.model.blocks import Font
from docx2md.opc.xml import Element, tag_of
from docx2md.wml.colours import CLEAR, TRANSPARENT, UNKNOWN, Colour

_COMPOUND = re.compile(r"(\*|[a-z]\w*)?([.#][\w-]+)*")
_MEDIA = ("", "all", "print, screen", "screen, print")
_SIZE = re.compile(r"([0-9]{0,6}\.?[0-9]{1,6})(pt|px|em|rem|%|)")
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "rem": 12}
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
}
_MOST_CLASSES = 32
_MOST_STEPS = (
    2_000_000  # Of matching. Then only `style` attributes are read, so the cost is bounded.
)
_READ = re.compile(
    r"display|visibility|mso-hi|opacity|color|background|font|text-decoration|vertical-align"
)


class _Rule(NamedTuple):
    precedence: tuple[int, ...]
    """Its ids, classes and names, and then its place in the sheets."""
    compounds: list[frozenset[str]]
    """What the element must have, and then its ancestors, from the nearest."""
    declared: list[tuple[str, str, bool]]


class Sheets:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[_Rule]] = {}
        """By one thing that the element itself must have."""
        self._count = self._steps = 0
        self.is_partial = any(
            each.get("rel", "").lower() == "stylesheet" for each in root.iter("link")
        )
        """Whether a rule that is not applied here might set a colour or a background."""
        for sheet in root.iter("style"):
            self._read(tinycss2.parse_stylesheet(sheet.text or "", True, True), is_nested=False)

    def _read(self, rules: Iterable[Any], *, is_nested: bool) -> None:
        for rule in (each for each in rules if each.type in ("qualified-rule", "at-rule")):
            prelude = tinycss2.serialize(rule.prelude).strip().lower()
            if rule.type == "qualified-rule":
                self._add(prelude, list(_declared(rule.content)))
            elif rule.lower_at_keyword == "media" and prelude in _MEDIA and not is_nested:
                self._read(tinycss2.parse_rule_list(rule.content or (), True, True), is_nested=True)
            else:
                self.is_partial |= "background" in tinycss2.serialize(rule.content or ())

    def _add(self, selectors: str, declared: list[tuple[str, str, bool]]) -> None:
        self._count += 1
        for selector in selectors.split(",") if declared else ():
            parts = selector.replace(">", " ").split()
            if not (parts and all(map(_COMPOUND.fullmatch, parts))):
                self.is_partial |= any(n.startswith(("background", "color")) for n, *_ in declared)
                continue
            compounds = [frozenset(re.findall(r"[.#]?[\w-]+", part)) for part in reversed(parts)]
            names = sum(len(each) for each in compounds)
            precedence = selector.count("#"), selector.count("."), names, self._count
            rule = _Rule(precedence, compounds, declared)
            self._rules.setdefault(min(compounds[0], default="*"), []).append(rule)

    def of(self, element: Element) -> dict[str, str]:
        """Its own declarations, each value in lower case."""
        found = {"color": "blue"} if element.tag == "a" and element.get("href") else {}
        found |= {
            name: element.get(a, "").lower() for a, name in _ATTRIBUTES.items() if element.get(a)
        }
        keys = _keys(element) if self._rules and self._steps < _MOST_STEPS else ()
        rules = (rule for key in keys for rule in self._rules.get(key, ()))
        matching = sorted(
            (r for r in rules if self._matches(r, element)), key=lambda r: r.precedence
        )
        declared = [each for rule in matching for each in rule.declared]
        declared += _declared(own) if (own := element.get("style")) else ()
        return found | {name: text for name, text, _ in sorted(declared, key=lambda each: each[2])}

    def _matches(self, rule: _Rule, element: Element) -> bool:
        own, *outer = rule.compounds
        self._steps += len(rule.declared)
        if self._steps >= _MOST_STEPS or not own <= _keys(element):
            return False
        for ancestor in element.iterancestors() if outer else ():
            self._steps += 1
            outer = outer[1:] if outer and outer[0] <= _keys(ancestor) else outer
        return not outer


def _keys(element: Element) -> set[str]:
    classes = element.get("class", "").lower().split()[:_MOST_CLASSES]
    return {"*", tag_of(element), "#" + element.get("id", "").lower(), *("." + c for c in classes)}


def _declared(content: object) -> Iterator[tuple[str, str, bool]]:
    """Each property, its value, and whether that is `!important`."""
    for each in tinycss2.parse_blocks_contents(content, True, True):
        if each.type == "declaration" and _READ.match(each.lower_name):
            name = each.lower_name.replace("background-color", "background")
            text = tinycss2.serialize(each.value).strip().lower()[:200]
            if name == "font":
                size = re.search(r"[\d.]+(pt|px|r?em|%)|\b0\b", text)
                name, text = "font-size", size[0] if size else ""
            yield name, text, each.important


def is_hidden(style: dict[str, str]) -> bool:
    return style.get("display") == "none" or style.get("mso-hide") == "all"


def is_invisible(style: dict[str, str], outer: bool) -> bool:
    """Unlike being hidden, this can be undone inside."""
    return {"hidden": True, "collapse": True, "visible": False}.get(
        style.get("visibility", ""), outer
    )


def font_of(style: dict[str, str], outer: Font) -> Font:
    """As much of an element's look as can conceal its text."""
    ink, behind, size = outer.colour, outer.shading, outer.half_points
    if "color" in style:
        ink = _colour(style["color"]) or TRANSPARENT
    if re.fullmatch(r"0*\.?0+%?", style.get("opacity", "1")):
        ink = TRANSPARENT
    behind = _colour(style.get("background", "none")) or behind
    if style.get("background-image", "none") != "none":
        behind = UNKNOWN
    if "font-size" in style:
        size = 20
        if match := _SIZE.fullmatch(style["font-size"]):
            unit = {"em": outer.half_points / 2, "%": outer.half_points / 200, **_POINTS}[match[2]]
            size = min(max(round(2 * float(match[1]) * unit), 1), 10_000)
    highlight = _colour(style.get("mso-highlight", "none")) or outer.highlight
    return Font(half_points=size, colour=ink, shading=behind, highlight=highlight)


def _colour(text: str) -> Colour:
    text = {"windowtext": "black", "window": "white", "none": "transparent"}.get(text, text)
    parsed = parse_color(text) or parse_color("#" + text)
    if (
        parsed is None
        or isinstance(parsed, str)
        or 0 < parsed.alpha < 1
        or any(map(math.isnan, parsed))
    ):
        return UNKNOWN
    channels = (round(255 * min(max(each, 0), 1)) for each in parsed[:3])
    return bytes(channels).hex().upper() if parsed.alpha else CLEAR
