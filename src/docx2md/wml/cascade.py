"""How a run looks, once defaults, table, paragraph and character styles and its `rPr` are applied.

A long document has thousands of runs but few distinct looks, so each is worked out once.
"""

from functools import cache
from typing import Literal, NamedTuple

from docx2md.model.blocks import PLAIN, SMALLEST, Font, Layout, Marks, Run, Style
from docx2md.opc.xml import Element
from docx2md.profile import Profile, rules_of
from docx2md.wml import properties, symbols
from docx2md.wml.colours import CLEAR, TRANSPARENT, UNKNOWN, WHITE, are_alike, colour
from docx2md.wml.properties import Placement, RunProperties, flag, half_points, layout
from docx2md.wml.styles import NO_STYLE, Definition, Styles
from docx2md.wml.vocabulary import integer

_MAPPED_ROLES: dict[str, Literal["quote", "code"]] = {
    "quotation": "quote",
    "admonition": "quote",
    "code": "code",
}
_SCRIPTS = {"superscript", "subscript"}
# They show whatever the colour is.
_EDGES = ("outline", "shadow", "emboss", "imprint", "textOutline", "glow", "blur")
_SQUASHED = 10  # Per cent of their width, at which letters are as unreadable as tiny ones.
_HAIR = 40  # Twips. A converter from PDF places its lines with spaces as small as this.
_TOGGLES = ("b", "bCs", "i", "iCs", "strike", "vanish", "caps", "smallCaps")


@cache
def _shared(marks: Marks) -> Marks:
    """One object for each set of marks, so that the writer can compare them by identity."""
    return marks or PLAIN


class RunFormat(NamedTuple):
    marks: Marks
    hidden: bool
    symbol_font: str | None
    is_unusual: bool
    """The `rPr` holds a tracked change, or the text is off the line or may be concealed."""
    font: Font
    is_omitted: bool
    """By the style map."""


class ParagraphFormat(dict[RunProperties, RunFormat]):
    """One paragraph style in one region of a table: maps a run's own properties to its format."""

    def __init__(
        self, styles: Styles, definition: Definition, table: RunProperties, profile: Profile
    ) -> None:
        self.definition = definition
        self._styles = styles
        self._table = dict(table)
        self._rules = rules_of(profile)
        self._mapped = styles.mapped(definition)
        self._infers = profile.infer
        self._detailed: dict[object, Layout] = {}
        self._layouts: dict[Placement, Layout] = {}
        self.plain, self.own_layout = self[()], self.layout(())
        self.style = self.style_with(None)

    def style_with(self, outline: int | None) -> Style:
        """The paragraph's style, given the outline level that it sets itself."""
        definition = self.definition
        if mapped := self._mapped:
            level = int(mapped.detail) if mapped.kind == "heading" else None
            role = _MAPPED_ROLES.get(mapped.kind)
            return Style(definition.name, level, "style_map", role, self.plain.marks, mapped)
        named = definition.named_heading
        if self._rules.style_outranks_outline:
            level = outline if definition.outline is None else definition.outline
            level = None if named else level
        else:
            level = definition.outline if outline is None else outline
        role, marks = (
            (definition.role, self.plain.marks) if self._rules.style_roles else (None, PLAIN)
        )
        if level is None:
            return Style(definition.name, named, "name" if named else None, role, marks)
        if level == 9:
            return Style(definition.name, None, None, role, marks)
        return Style(definition.name, level + 1, "outline", role, marks)

    def layout(self, placed: Placement) -> Layout:
        """Given what the paragraph's list and the paragraph itself add to its style."""
        if (found := self._layouts.get(placed)) is None:
            found = layout(self.definition.placement + placed)
            self._layouts[placed] = found = self.detailed(found) if self._infers else found
        return found

    def detailed(
        self, base: Layout, spacing: Element | None = None, tabs: Element | None = None
    ) -> Layout:
        """With the tab stops and spaces of the style, and any of the paragraph's own."""
        key = (
            base,
            None if spacing is None else tuple(spacing.items()),
            None if tabs is None else tuple([tuple(tab.items()) for tab in tabs[:]]),
        )
        if (found := self._detailed.get(key)) is None:
            around = self._styles.spacing | self.definition.spacing | properties.spacing(spacing)
            found = self._detailed[key] = base._replace(
                tabs=properties.tab_stops(tabs, self.definition.tabs),
                has_space_before=(properties.twips(around.get("before")) or 0) > _HAIR,
                has_space_after=(properties.twips(around.get("after")) or 0) > _HAIR,
            )
        return found

    def __missing__(self, own: RunProperties) -> RunFormat:
        direct = dict(own)
        style_id = direct.get("rStyle")
        character = self._styles.get(style_id, "character") if style_id else NO_STYLE
        defaults = self._styles.run_defaults
        layers = (self._table, self.definition.run, character.run)
        merged = defaults | layers[0] | layers[1] | layers[2]
        if self._rules.toggles_flip:
            for name in _TOGGLES:
                if name in merged:
                    odd = sum(flag(layer, name) for layer in layers) % 2
                    merged[name] = "1" if odd or flag(defaults, name) else "0"
        merged |= direct

        mapped = self._styles.mapped(character)
        script = "Cs" if flag(merged, "rtl") or flag(merged, "cs") else ""
        # East Asian text is stressed with dots where other text is italic (§17.3.2.12).
        has_dots = merged.get("em") not in (None, "none") and not self._rules.marks
        present = {
            "bold": flag(merged, "b" + script),
            "italic": flag(merged, "i" + script) or has_dots,
            "strike": flag(merged, "strike") or flag(merged, "dstrike"),
            "underline": flag(merged, "u") and merged["u"] != "none",
            "superscript": merged.get("vertAlign") == "superscript",
            "subscript": merged.get("vertAlign") == "subscript",
            "code": (mapped.kind if mapped else character.role) == "code",
        }
        marks = frozenset(mark for mark, on in present.items() if on)
        raised = 0 if self._rules.marks else half_points(merged.get("position"))
        ink = merged.get("textFill") or colour(merged.get("color"))
        size = half_points(merged.get("sz" + script) or merged.get("sz")) or 20  # §17.3.2.38
        width = integer((merged.get("w") or "").removesuffix("%")) or 100
        font = Font(
            merged.get("rFonts"),
            1 if width <= _SQUASHED else size,
            flag(merged, "caps") or flag(merged, "smallCaps"),
            raised,
            UNKNOWN if any(flag(merged, name) for name in _EDGES) else ink,
            merged.get("shd") or CLEAR,
            colour(merged.get("highlight")),
        )
        is_faint = font.half_points < SMALLEST or are_alike(ink, WHITE) or ink == TRANSPARENT
        is_faint = is_faint or bool(font.highlight or (font.colour and font.shading))
        self[own] = found = RunFormat(
            _shared(marks & (self._rules.marks or marks)),
            flag(merged, "vanish"),
            symbols.symbol_font(merged.get("rFonts")),
            "rPrChange" in direct or abs(raised) > 1 or is_faint,
            font,
            any(each and each.kind == "omit" for each in (mapped, self._mapped)),
        )
        return found


class Formats(dict[tuple[str | None, RunProperties], ParagraphFormat]):
    """Maps a paragraph style's id, and what a table style gives the cell, to their format."""

    def __init__(self, styles: Styles, profile: Profile) -> None:
        self._styles = styles
        self._profile = profile

    def __missing__(self, key: tuple[str | None, RunProperties]) -> ParagraphFormat:
        definition = self._styles.get(key[0], "paragraph")
        self[key] = found = ParagraphFormat(self._styles, definition, key[1], self._profile)
        return found


def mark_scripts(runs: list[Run]) -> None:
    """Small text that is raised or lowered among larger text on the line is a script: 10⁴."""
    fonts = [(run, run.font) for run in runs if run.font and run.text.strip()]
    size = max((font.half_points for _, font in fonts if abs(font.raised) < 2), default=0)
    for run, font in fonts:
        if abs(font.raised) > 1 and font.half_points <= 0.85 * size and not run.marks & _SCRIPTS:
            run.marks = _shared(run.marks | {"superscript" if font.raised > 0 else "subscript"})
