"""The style definitions, each resolved along its `basedOn` chain when it is first used."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from docx2md import style_map
from docx2md.model.blocks import TabStop
from docx2md.opc.xml import Element, tag_of
from docx2md.wml import colours, properties
from docx2md.wml.vocabulary import OFF, W, child, children, integer, transitional, value

_HEADING = re.compile(r"(?:heading|見出し) ?([1-9１-９])")
_QUOTE = ("quote", "intensequote", "blocktext", "blockquote", "blockquotation", "quotations")
_CODE = (
    *("code", "sourcecode", "codeblock", "htmlpreformatted", "preformattedtext", "macro"),
    *("verbatimchar", "verbatim", "inlinecode", "codechar", "sourcetext", "macrotext"),
    *("htmlcode", "htmltypewriter", "htmlkeyboard", "htmlsample"),
)
_ROLES: dict[str, Literal["quote", "code"]] = {}
_ROLES |= dict.fromkeys(_QUOTE, "quote")
_ROLES |= dict.fromkeys(_CODE, "code")
_ON_RUNS = {("character", kind) for kind in ("code", "omit", "paragraph")}
_LONGEST_NAME = 255  # Word's own bound. Each block repeats its style's name.
_MOST_PLACED = 64  # A long chain of styles would otherwise cost its square.

FILL = "fill"
TABLE_REGIONS = (
    *("wholeTable", "band1Vert", "band2Vert", "band1Horz", "band2Horz"),
    *("firstCol", "lastCol", "firstRow", "lastRow", "nwCell", "neCell", "swCell", "seCell"),
)
"""The regions of a table style, each overriding those before it.

§17.7.6 puts columns after rows, but on the page a header row wins its first cell.
"""


class Definition(NamedTuple):
    """A style with all that it inherits. Within one chain, the nearest value wins (§17.7.3)."""

    id: str | None = None
    name: str | None = None
    run: dict[str, str | None] = {}  # noqa: RUF012 - never changed in place
    outline: int | None = None
    named_heading: int | None = None
    role: Literal["quote", "code"] | None = None
    num_id: int | None = None
    num_level: int | None = None
    num_style: str | None = None
    """The style in the chain that set `num_id`, which a level's `pStyle` may name."""
    placement: properties.Placement = ()
    over_list: properties.Placement = ()
    """As much of that as was set with or after `num_id`, and so outranks the list's own."""
    language: str | None = None
    shading: colours.Colour = colours.CLEAR
    """A paragraph style's own."""
    spacing: dict[str, str] = {}  # noqa: RUF012
    tabs: tuple[TabStop, ...] = ()
    regions: dict[str, dict[str, str | None]] = {}  # noqa: RUF012
    bands: tuple[int, int] = (1, 1)


NO_STYLE = Definition()


class Styles:
    def __init__(self, root: Element | None, mapped: Mapping[str, style_map.Mapped]) -> None:
        self._mapped = mapped
        self._elements: dict[str, Element] = {}
        self._resolved: dict[str, Definition] = {}
        self._default_ids: dict[str, str] = {}
        self.run_defaults: dict[str, str | None] = {}
        self.language: str | None = None
        self.spacing: dict[str, str] = {}
        if root is None:
            return
        # Most styles go unused, so a Strict one is renamed only when it is resolved.
        namespace = tag_of(root).removesuffix("styles")
        style_id, default = namespace + "styleId", namespace + "default"
        for element in root.iterchildren(f"{namespace}style") if namespace[-1:] == "}" else ():
            key = element.get(style_id, "")
            self._elements.setdefault(key, element)
            if element.get(default, "0") not in OFF:
                self._default_ids[element.get(namespace + "type", "paragraph")] = key
        if (defaults := child(root, namespace + "docDefaults")) is not None:
            run = child(child(transitional(defaults), W + "rPrDefault"), W + "rPr")
            self.run_defaults = dict(properties.run_properties(run))
            self.language = properties.language(run)
            paragraph = child(child(defaults, W + "pPrDefault"), W + "pPr")
            self.spacing = properties.spacing(child(paragraph, W + "spacing"))

    def get(self, style_id: str | None, kind: str) -> Definition:
        """A style, or the default of its `kind` if there is none of that id (§17.7.4.17)."""
        if style_id in self._elements:
            return self._resolved.get(style_id) or self._resolve(style_id)
        default = self._default_ids.get(kind)
        found = NO_STYLE if default is None else self.get(default, kind)
        # Generators often name Word's built-in styles without defining them.
        return found if style_id is None else _named(found, style_id)

    def mapped(self, style: Definition) -> style_map.Mapped | None:
        """It is not inherited: to omit one style must not omit those that are based on it."""
        names = _aliases(style.name or "") if self._mapped else ()
        return next(filter(None, map(self._mapped.get, names)), None)

    def mistakes(self) -> Iterator[str]:
        """What the style map says that has no effect on this document."""
        kinds, spelled = dict[str, str](), []
        for key, element in self._elements.items() if self._mapped else ():
            spelled.append(name := self.get(key, "paragraph").name or key)
            kinds |= dict.fromkeys(_aliases(name), element.get(W + "type", "paragraph"))
        for name, role in self._mapped.items():
            if name not in kinds:
                near = style_map.nearest(name, spelled)
                yield f"there is no style {name!r}" + (f"; the nearest is {near!r}" if near else "")
            elif kinds[name] != "paragraph" and (kinds[name], role.kind) not in _ON_RUNS:
                yield f"{name!r} is a {kinds[name]} style, so it cannot be given {role.kind!r}"

    def _resolve(self, style_id: str) -> Definition:
        chain: dict[str, dict[str, Element]] = {}
        key: str | None = style_id
        while key in self._elements and key not in chain and key not in self._resolved:
            chain[key] = children(transitional(self._elements[key]))
            key = value(chain[key].get(W + "basedOn"))
        definition = NO_STYLE if key is None else self._resolved.get(key, NO_STYLE)
        if key in chain:  # Twice round a cycle, so that it is the same wherever it is entered.
            for inner in reversed([*chain][[*chain].index(key) :]):
                definition = _derive(definition, inner, chain[inner])
        for key, settings in reversed(chain.items()):
            definition = self._resolved[key] = _derive(definition, key, settings)
        return definition


def _aliases(name: str) -> list[str]:
    return [style_map.folded(each) for each in (name, *name.split(","))]


def _named(base: Definition, name: str) -> Definition:
    folded = name.partition(",")[0].strip().lower()  # Aliases follow a comma.
    heading = _HEADING.fullmatch(folded)
    return base._replace(
        name=name[:_LONGEST_NAME],
        named_heading=int(heading[1]) if heading else base.named_heading,
        role=_ROLES.get(folded.replace(" ", ""), base.role),
    )


def _derive(base: Definition, style_id: str, settings: dict[str, Element]) -> Definition:
    paragraph = properties.paragraph_properties(settings.get(W + "pPr"))
    run = settings.get(W + "rPr")
    outline = properties.outline_level(paragraph.get("outlineLvl"))
    num_id, num_level = properties.numbering_reference(paragraph.get("numPr"))
    placed = properties.placement(paragraph)
    style = _named(base, value(settings.get(W + "name")) or style_id)._replace(
        id=style_id,
        language=properties.language(run) or base.language,
        run=base.run | dict(properties.run_properties(run)) | _fill(settings),
        shading=colours.shading(paragraph["shd"]) if "shd" in paragraph else base.shading,
        spacing=base.spacing | properties.spacing(paragraph.get("spacing")),
        tabs=properties.tab_stops(paragraph.get("tabs"), base.tabs),
        outline=base.outline if outline is None else outline,
        num_id=base.num_id if num_id is None else num_id,
        num_level=base.num_level if num_level is None else num_level,
        num_style=base.num_style if num_id is None else style_id,
        placement=(base.placement + placed)[-_MOST_PLACED:],
        over_list=(base.over_list * (num_id is None) + placed)[-_MOST_PLACED:],
    )
    return _table_style(style, settings) if W + "tblStylePr" in settings else style


def _fill(settings: dict[str, Element]) -> dict[str, str | None]:
    """A table style's shading. It travels with the run properties, which cascade as it does."""
    for name in ("tcPr", "tblPr"):
        if (found := child(settings.get(W + name), W + "shd")) is not None:
            return {FILL: colours.shading(found)}
    return {}


def _table_style(style: Definition, settings: dict[str, Element]) -> Definition:
    regions = dict(style.regions)
    last = settings[W + "tblStylePr"]
    for region in (last, *last.itersiblings(W + "tblStylePr", preceding=True)):
        name = region.get(W + "type", "")
        run = dict(properties.run_properties(child(region, W + "rPr"))) | _fill(children(region))
        if run and name in TABLE_REGIONS:
            regions[name] = regions.get(name, {}) | run
    table = children(settings.get(W + "tblPr"))
    rows = integer(value(table.get(W + "tblStyleRowBandSize"))) or style.bands[0]
    columns = integer(value(table.get(W + "tblStyleColBandSize"))) or style.bands[1]
    return style._replace(regions=regions, bands=(rows, columns))
