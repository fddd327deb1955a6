"""List definitions (§17.9)."""

from typing import NamedTuple

from docx2md.lazy import lazy
from docx2md.opc.xml import Element, tag_of
from docx2md.wml import properties, symbols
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
_MOST_LINKS = 8  # Word writes one. More may be a cycle.


class Level(NamedTuple):
    start: int = 0
    format: str = "decimal"
    text: str = ""
    legal: bool = False
    restart_after: int = LEVELS
    """It restarts after the levels shallower than this one-based number; 0 is never."""
    bullet: bool = False
    placement: properties.Placement = ()
    language: str | None = None


class Instance:
    """A `num`: an `abstractNum`, whose counters it shares, with its own overrides."""

    def __init__(
        self,
        list_id: str,
        elements: dict[int, Element],
        starts: dict[int, int],
        levels: dict[int, Level] | None = None,
    ) -> None:
        self.list_id = list_id
        self.starts = starts
        self._elements = elements
        self._levels = levels or {}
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
        self._levels: dict[int, dict[int, Element]] = {}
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

    def named(self, name: str) -> Instance | None:
        """The first list whose definition has this name, in lower case."""
        return self.instance(self._names[name]) if name in self._names else None

    @lazy
    def _names(self) -> dict[str, int]:
        found = {}
        for num_id in reversed(self._nums):
            if num_id and (abstract := self._abstracts.get(self._abstract_id(num_id))) is not None:
                found[(value(child(transitional(abstract), W + "name")) or "").lower()] = num_id
        return found

    def _levels_of(self, key: int | None) -> dict[int, Element]:
        """Those of the definition that `numStyleLink`s lead to (§17.9.21)."""
        found: dict[int, Element] = {}
        for _ in range(_MOST_LINKS):
            if key is None or key not in self._abstracts:
                break
            abstract = transitional(self._abstracts[key])
            if key not in self._levels:
                self._levels[key] = _by_level(abstract, W + "lvl")
            found, link = self._levels[key] or found, value(child(abstract, W + "numStyleLink"))
            key = self._abstract_id(self._styles.get(link, "numbering").num_id) if link else None
        return found

    def _instance(self, num_id: int) -> Instance | None:
        key = self._abstract_id(num_id)
        if key is None or key not in self._abstracts:
            return None
        levels, starts = dict(self._levels_of(key)), {}
        for index, override in _by_level(self._nums[num_id], W + "lvlOverride").items():
            if (level := child(override, W + "lvl")) is not None:
                levels[index] = level
            if (start := integer(value(child(override, W + "startOverride")))) is not None:
                starts[index] = start
        # Two definitions that link to one style take its levels, but count apart.
        return Instance(str(key), levels, starts)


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
    if text is None or (bullet and W + "lvlPicBulletId" in settings):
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
        language=properties.language(settings.get(W + "rPr")),
        placement=properties.placement(properties.paragraph_properties(settings.get(W + "pPr"))),
        bullet=bullet and not (len(text) == 1 and text.isalnum()),
    )
