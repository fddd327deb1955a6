"""List definitions, and the counting that turns them into the labels that Word shows (§17.9)."""

import re
from typing import NamedTuple

from docx2md.model.blocks import ListItem
from docx2md.opc.xml import Element, tag_of
from docx2md.wml import numerals, properties, symbols
from docx2md.wml.styles import Definition, Styles
from docx2md.wml.vocabulary import (
    MC,
    W,
    child,
    children,
    chosen_branch,
    integer,
    switched_on,
    transitional,
    value,
)

LEVELS = 9
_LONGEST_TEXT = 255  # Word's own bound. A longer text would be repeated for every item.
_PLACEHOLDER = re.compile("%([1-9])")


class Level(NamedTuple):
    start: int = 0
    format: str = "decimal"
    text: str = ""
    legal: bool = False
    restart_after: int = LEVELS
    """It restarts after the levels shallower than this one-based number; 0 is never."""
    bullet: bool = False
    placement: properties.Placement = ()


class Instance:
    """A `num`: an `abstractNum`, whose counters it shares, with its own overrides."""

    def __init__(self, list_id: str, elements: dict[int, Element], starts: dict[int, int]) -> None:
        self.list_id = list_id
        self.starts = starts
        self._elements = elements
        self._levels: dict[int, Level] = {}
        self._by_style: dict[str | None, int] | None = None

    def level(self, index: int) -> Level | None:
        if index not in self._levels and index in self._elements:
            self._levels[index] = _level(self._elements[index])
        return self._levels.get(index)

    def level_for(self, style: Definition) -> int:
        """The level whose `pStyle` is this style (§17.9.23), else the style's own `ilvl`."""
        if self._by_style is None:
            levels = reversed(self._elements.items())
            self._by_style = {value(child(lvl, W + "pStyle")): index for index, lvl in levels}
            self._by_style.pop(None, None)
        if style.id in self._by_style:
            return self._by_style[style.id]
        return style.num_level or self._by_style.get(style.num_style, 0)


class Numbering:
    """The definitions, each read when a paragraph first asks for it."""

    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._nums: dict[int | None, Element] = {}
        self._abstracts: dict[int | None, Element] = {}
        self._instances: dict[int, Instance | None] = {}
        self._followed: dict[int | None, tuple[str, dict[int, Element]] | None] = {}
        for element in () if root is None else root:
            namespace, brace, name = tag_of(element).rpartition("}")
            if name in ("num", "abstractNum"):
                found = self._nums if name == "num" else self._abstracts
                found.setdefault(integer(element.get(f"{namespace}{brace}{name}Id")), element)

    def instance(self, num_id: int) -> Instance | None:
        if num_id not in self._instances:
            self._instances[num_id] = self._instance(num_id)
        return self._instances[num_id]

    def _abstract_id(self, num_id: int | None) -> int | None:
        if num_id is None or num_id not in self._nums:
            return None
        return integer(value(child(transitional(self._nums[num_id]), W + "abstractNumId")))

    def _follow(self, key: int | None) -> tuple[str, dict[int, Element]] | None:
        """The id and levels of the definition that `numStyleLink`s lead to (§17.9.21)."""
        chain = []
        while key is not None and key in self._abstracts and key not in self._followed:
            abstract = transitional(self._abstracts[key])
            levels = _by_level(abstract, W + "lvl")
            self._followed[key] = (str(key), levels) if levels else None
            chain.append(key)
            link = value(child(abstract, W + "numStyleLink"))
            if link is not None:
                key = self._abstract_id(self._styles.get(link, "numbering").num_id)
        found = self._followed.get(key)
        for passed in reversed(chain):
            found = self._followed[passed] = found or self._followed[passed]
        return found

    def _instance(self, num_id: int) -> Instance | None:
        key = self._abstract_id(num_id)
        if key is None or key not in self._abstracts:
            return None
        list_id, levels = self._follow(key) or (str(key), {})
        levels, starts = dict(levels), {}
        for index, override in _by_level(self._nums[num_id], W + "lvlOverride").items():
            if (level := child(override, W + "lvl")) is not None:
                levels[index] = level
            if (start := integer(value(child(override, W + "startOverride")))) is not None:
                starts[index] = start
        return Instance(list_id, levels, starts)


class Counters:
    """The running count of every list in one flow of text."""

    def __init__(self) -> None:
        self.unknown_formats: list[str] = []
        """Those that were written in decimal, for the caller to take and report."""
        self._counts: dict[str, dict[int, int]] = {}
        self._overridden: set[tuple[Instance, int]] = set()

    def count(self, instance: Instance, index: int, indent: int) -> ListItem | None:
        """Count one more paragraph at level `index`, or give None if that is not defined."""
        level = instance.level(index)
        if level is None:
            return None
        counts = self._counts.setdefault(instance.list_id, {})
        for shallower in range(index):  # A skipped level counts as used.
            if shallower not in counts:
                counts[shallower] = self._next(instance, shallower, None)
        counts[index] = self._next(instance, index, counts.get(index))
        for deeper in [other for other in counts if other > index]:
            if index < (instance.level(deeper) or Level()).restart_after:
                del counts[deeper]

        def number(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            if shown > index:
                return ""
            number_format = (instance.level(shown) or Level()).format
            if level.legal and number_format not in ("decimalZero", "none"):
                number_format = "decimal"
            if number_format not in numerals.FORMATS:
                self.unknown_formats.append(number_format)
            return numerals.numeral(counts[shown], number_format)

        label = level.text if level.bullet else _PLACEHOLDER.sub(number, level.text)
        path = tuple([counts[each] for each in range(index + 1)])
        return ListItem(label.strip(), level.bullet, instance.list_id, index, indent, path)

    def _next(self, instance: Instance, index: int, count: int | None) -> int:
        # An override resets the shared counter once: when its `num` first uses the level.
        if index in instance.starts and (instance, index) not in self._overridden:
            self._overridden.add((instance, index))
            return instance.starts[index]
        return (instance.level(index) or Level()).start if count is None else count + 1


def _by_level(parent: Element, tag: str) -> dict[int, Element]:
    found: dict[int, Element] = {}
    for element in parent.iterchildren(tag):
        index = integer(element.get(W + "ilvl", "0"))
        if index is not None and 0 <= index < LEVELS:
            found.setdefault(index, element)
    return found


def _level(element: Element) -> Level:
    settings = children(element)
    if (alternate := settings.get(MC + "AlternateContent")) is not None:
        settings |= children(chosen_branch(alternate))
    number_format = value(settings.get(W + "numFmt")) or "decimal"
    if number_format == "custom":
        number_format = value(settings[W + "numFmt"], W + "format") or number_format
    run = dict(properties.run_properties(settings.get(W + "rPr")))
    text = value(settings.get(W + "lvlText"))
    bullet = number_format == "bullet"
    if text is None:
        text = "•" if bullet else ""
    text = text[:_LONGEST_TEXT].replace("\n", " ").replace("\r", " ")
    if bullet:
        text = symbols.bullet(text, run.get("rFonts"))
        bullet = len(text.strip()) < 2 or not any(map(str.isalnum, text))  # Else it is a word.
    restart_after = integer(value(settings.get(W + "lvlRestart")))
    return Level(
        start=integer(value(settings.get(W + "start"))) or 0,
        format=number_format,
        text="" if properties.flag(run, "vanish") else text,
        legal=switched_on(settings.get(W + "isLgl")),
        restart_after=LEVELS if restart_after is None else restart_after,
        placement=properties.placement(properties.paragraph_properties(settings.get(W + "pPr"))),
        bullet=bullet and not (len(text) == 1 and text.isalnum()),
    )
