"""The style of an imported page's elements, from its style sheets and their own attributes.

Word's import knows selectors of one element, such as `p`, `.note`, `td.sum` and `#total`. So do we,
which also keeps the cost linear.
"""

import re
from collections.abc import Iterator

import tinycss2
from tinycss2.color3 import parse_color

from docx2md.model.blocks import Font
from docx2md.opc.xml import Element, tag_of
from docx2md.wml.colours import CLEAR, TRANSPARENT, UNKNOWN, Colour

_SIMPLE = re.compile(r"(\*|[a-z][\w:]*)?([.#][\w-]+)?")
_SIZE = re.compile(r"([0-9]{0,6}\.?[0-9]{1,6})(pt|px|em|rem|%|)")
_POINTS = {"pt": 1, "px": 0.75, "": 0.75, "rem": 12}
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
}
_MOST_CLASSES = 32
_READ = re.compile(
    r"display|visibility|mso-hide|opacity|color|background|font-|text-decoration|vertical-align"
)


class Sheets:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, dict[str, tuple[int, str]]] = {}
        """By selector and property, a declaration's place in the sheets and its value."""
        links = (each.get("rel", "").lower() for each in root.iter("link"))
        self.is_partial = "stylesheet" in links
        """Whether a rule that is not applied here might set a background."""
        sheets = (each.text or "" for each in root.iter("style"))
        rules = (r for text in sheets for r in tinycss2.parse_stylesheet(text, True, True))
        for place, rule in enumerate(rules):
            if rule.type == "qualified-rule":
                self._add(place, tinycss2.serialize(rule.prelude), dict(_declared(rule.content)))
            elif rule.type == "at-rule":
                self.is_partial |= "background" in tinycss2.serialize(rule.content or ())

    def _add(self, place: int, selectors: str, declared: dict[str, str]) -> None:
        for selector in (each.strip().lower() for each in selectors.split(",")):
            if _SIMPLE.fullmatch(selector):
                own = self._rules.setdefault(selector.removeprefix("*"), {})
                own |= {name: (place, text) for name, text in declared.items()}
            else:
                self.is_partial |= any(name.startswith("background") for name in declared)

    def of(self, element: Element) -> dict[str, str]:
        """Its own declarations, each value in lower case."""
        tag = tag_of(element)
        found = {
            name: element.get(a, "").lower() for a, name in _ATTRIBUTES.items() if element.get(a)
        }
        classes = ["." + each for each in element.get("class", "").lower().split()[:_MOST_CLASSES]]
        own_id = "#" + element.get("id", "").lower()
        by_specificity = (
            [""],
            [tag],
            classes,
            [tag + each for each in classes],
            [own_id, tag + own_id],
        )
        for selectors in by_specificity if self._rules else ():
            declared = (pair for each in selectors for pair in self._rules.get(each, {}).items())
            found |= {name: text for name, (_, text) in sorted(declared, key=lambda pair: pair[1])}
        return found | dict(_declared(own)) if (own := element.get("style")) else found


def _declared(content: object) -> Iterator[tuple[str, str]]:
    for each in tinycss2.parse_blocks_contents(content, True, True):
        if each.type == "declaration" and _READ.match(each.lower_name):
            name = each.lower_name.replace("background-color", "background")
            yield name, tinycss2.serialize(each.value).strip().lower()[:200]


def is_hidden(style: dict[str, str]) -> bool:
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or style.get("visibility") in ("hidden", "collapse")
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
    return Font(half_points=size, colour=ink, shading=behind)


def _colour(text: str) -> Colour:
    text = {"windowtext": "black", "window": "white", "none": "transparent"}.get(text, text)
    parsed = parse_color(text) or parse_color("#" + text)
    if parsed is None or isinstance(parsed, str) or 0 < parsed.alpha < 1:
        return UNKNOWN
    channels = (round(255 * min(max(each, 0), 1)) for each in parsed[:3])
    return bytes(channels).hex().upper() if parsed.alpha else CLEAR
