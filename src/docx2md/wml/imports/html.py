"""Imported HTML to the model: its text and structure, and the few styles that are marks."""

import email.message
import re
from typing import NamedTuple

from docx2md.cover.records import Member
from docx2md.model.annotations import Range, Use
from docx2md.model.blocks import (
    PLAIN,
    Block,
    Cell,
    Font,
    Link,
    ListItem,
    Marks,
    Paragraph,
    Picture,
    Row,
    Run,
    Style,
    Table,
    Trace,
    Unread,
)
from docx2md.model.references import PartName
from docx2md.opc import xml
from docx2md.opc.xml import Element, tag_of
from docx2md.wml import numerals
from docx2md.wml.colours import CLEAR, UNKNOWN
from docx2md.wml.concealment import looks, masks
from docx2md.wml.draft import Draft
from docx2md.wml.fields import field_codes
from docx2md.wml.imports import css, page_pictures
from docx2md.wml.tables import WIDEST
from docx2md.wml.vocabulary import integer

_MARKS = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "italic"),
    **dict.fromkeys(("s", "strike", "del"), "strike"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "code"),
    "sup": "superscript",
    "sub": "subscript",
}
_CSS_MARKS = {
    "bold": ("font-weight", "bold|[6-9]00"),
    "italic": ("font-style", "italic|oblique"),
    "underline": ("text-decoration", "underline"),
    "strike": ("text-decoration", "line-through"),
    "superscript": ("vertical-align", "super"),
    "subscript": ("vertical-align", "sub"),
}
_STYLES = {
    **{f"h{level}": Style(f"heading {level}", level, "name") for level in range(1, 7)},
    "blockquote": Style(role="quote"),
    "pre": Style(role="code"),
}
_BLOCKS = {
    *("p", "div", "ul", "ol", "li", "dl", "dt", "dd", "hr", "center", "address", "caption"),
    *("section", "article", "header", "footer", "nav", "aside", "main", "figure", "figcaption"),
    *("form", "fieldset", "details", "summary", "tr", "td", "th", *_STYLES),
}
_UNSEEN = {"head", "title", "style", "script", "template", "xml"}
_FOREIGN = {"svg", "object", "embed", "iframe", "canvas", "video", "audio", "select"}
_LIST_TYPES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}


class _List:
    def __init__(self, element: Element, level: int) -> None:
        self.level = level
        self.format = _LIST_TYPES.get(element.get("type", ""), "decimal")
        start = integer(element.get("start", "1"))
        self.number = (1 if start is None else start) if element.tag == "ol" else None

    def item(self, element: Element) -> ListItem:
        if self.number is None:
            return ListItem("•", True, "html", self.level)
        number = integer(element.get("value")) or self.number
        self.number = number + 1
        return ListItem(numerals.numeral(number, self.format) + ".", False, "html", self.level)


class _Context(NamedTuple):
    blocks: list[Block]
    marks: Marks = PLAIN
    link: Link | None = None
    style: Style = Style()
    list: _List | None = None
    font: Font = Font()
    is_invisible: bool = False


def read_html(
    draft: Draft,
    text: str,
    member: Member,
    archive: list[email.message.Message],
    blocks: list[Block],
) -> None:
    # The parser would drop what follows these, as when two pages are joined.
    root = xml.parse_html(re.sub(r"(?i)</(html|body)\s*>", "<p></p>", text), member.name)
    if root is not None:
        addresses = (each.get("src", "").strip() for each in root.iter("img"))
        names, packed = page_pictures.bundle(addresses, archive)
        within = draft.scope.document.hold(member, packed) if names else None
        pictures = {address: PartName(name, within) for address, name in names.items()}
        sheets = css.Sheets(root)
        font = Font(shading=UNKNOWN if sheets.is_partial else CLEAR)
        reader, context = (
            _Reader(draft, pictures, sheets),
            _Context(blocks, draft.tracked, font=font),
        )
        reader.element(root, context)
        reader.close(context)


class _Reader:
    def __init__(self, draft: Draft, pictures: dict[str, PartName], sheets: css.Sheets) -> None:
        self._draft, self._pictures, self._sheets = draft, pictures, sheets
        self._fonts: dict[int, Font] = {}
        """By a run's identity. It has none of its own, which inference would take for Word's."""
        self._span = draft.span_override() if draft.span_override else None
        self._runs: list[Run] = []
        self._traces: list[Trace] = []
        self._item: ListItem | None = None

    def element(self, element: Element, outer: _Context) -> None:
        tag = tag_of(element)
        if tag in _UNSEEN:
            return
        style = self._sheets.of(element)
        if not self._is_shown(element, style, outer.is_invisible):
            return
        if tag in _FOREIGN:
            self._traces.append(Trace(tag))
            self._draft.scope.report("unread_object", tag)
            self._runs += [Run("", item=Unread(tag))] if self._draft.rules.objects else []
            return
        if tag in _BLOCKS or tag == "table":
            self.close(outer)
        continued = self._item if self._item and not self._item.label else None
        context = self._enter(element, tag, style, outer)
        if tag == "table":
            self._table(element, context)
            return
        start = len(self._runs)
        self._text((element.text or "").removeprefix("\n" if tag == "pre" else ""), context)
        for inner in element:
            self.element(inner, context)
            self._text(inner.tail, context)
        if tag == "a":
            masks.check_link(self._draft, context.link, self._runs[start:])
        if tag in _BLOCKS:
            self.close(context)
            self._item = continued if tag == "li" else self._item

    def _is_shown(self, element: Element, style: dict[str, str], in_invisible: bool) -> bool:
        """Whether any of it is."""
        is_hidden = css.is_hidden(style) or element.get("hidden") is not None
        if not is_hidden and css.is_invisible(style, in_invisible):
            inner = map(self._sheets.of, element.iterdescendants())
            is_hidden = all(css.is_invisible(each, True) for each in inner)
        return not is_hidden or self._shows_hidden("".join(element.itertext()))

    def _shows_hidden(self, text: str) -> bool:
        draft, characters = self._draft, len(text.strip())
        draft.annotations.hidden += characters
        if not draft.profile.hidden:
            draft.withhold("hidden", characters)
        return draft.profile.hidden

    def _enter(
        self, element: Element, tag: str, style: dict[str, str], context: _Context
    ) -> _Context:
        marks = {
            mark
            for mark, (name, wanted) in _CSS_MARKS.items()
            if style and re.search(wanted, style.get(name) or style.get(name + "-line", ""))
        }
        marks |= {_MARKS[tag]} if tag in _MARKS else set()
        context = context._replace(
            marks=context.marks | marks,
            style=_STYLES.get(tag, context.style),
            font=css.font_of(style, context.font) if style else context.font,
            is_invisible=css.is_invisible(style, context.is_invisible),
        )
        if name := element.get("id") or (element.get("name") if tag == "a" else None):
            # Pages give ids to everything; like Word's own, these are written only if linked to.
            self._draft.bookmarks.append("_" + name)
            self._draft.annotations.bookmarks.append(Range("_" + name, self._draft.position))
        address = element.get("href" if tag == "a" else "src", "").strip()
        if address.lower().startswith(("http:", "https:", "ftp:", "file:", "mailto:", "//")):
            self._draft.annotations.imported_addresses.append(address)
        if tag == "a" and (link := field_codes.link_to(element.get("href"), None)):
            return context._replace(link=Link("_" + link.target, True) if link.internal else link)
        if tag in ("ul", "ol"):
            return context._replace(
                list=_List(element, context.list.level + 1 if context.list else 0)
            )
        if tag == "li":
            self._item = (context.list or _List(element, 0)).item(element)
        self._void(element, tag, address, context)
        return context

    def _void(self, element: Element, tag: str, address: str, context: _Context) -> None:
        """The elements that have no content, and show something all the same."""
        if tag == "br":
            self._runs.append(Run("\n", context.marks, context.link))
        elif tag == "input" and (kind := element.get("type", "").lower()) in ("checkbox", "radio"):
            self._runs.append(Run("☐" if element.get("checked") is None else "☒"))
        elif tag == "input" and kind not in ("hidden", "password"):
            self._text(element.get("value"), context)
        elif tag == "img":
            part, alt = self._pictures.get(address), " ".join(element.get("alt", "").split())
            alt = masks.without_paths(self._draft, alt)
            url = address if address.startswith(("http:", "https:")) and not part else None
            picture = Picture(part, url, alt)
            if part:
                self._draft.annotations.uses.append(
                    Use(self._draft.block, "image", part, None, alt)
                )
            elif address and not url:
                self._draft.scope.report("missing_part", address)
            self._traces.append(Trace("drawing", picture if part or url else None))
            self._runs.append(Run("", link=context.link, item=picture))

    def _text(self, text: str | None, context: _Context) -> None:
        if text and (not context.is_invisible or self._shows_hidden(text)):
            text = re.sub("[\0-\x08\x0b\x0e-\x1f]", "\ufffd", text)  # From character references.
            spaces = "\r\n?|\f" if context.style.role == "code" else "[ \t\r\n\f]+"
            text = re.sub(spaces, "\n" if context.style.role == "code" else " ", text)
            self._runs.append(run := Run(text, context.marks, context.link))
            self._fonts[id(run)] = context.font

    def close(self, context: _Context) -> None:
        runs, self._runs, draft = self._runs, [], self._draft
        fonts, self._fonts = self._fonts, {}
        if not (self._traces or any(run.text.strip() for run in runs)):
            return
        if runs and context.style.role != "code":
            runs[0].text = runs[0].text.lstrip(" ")
            runs[-1].text = runs[-1].text.rstrip(" ")
        looks.suspect(draft, [(run, fonts.get(id(run))) for run in runs])
        item = self._item
        paragraph = Paragraph(draft.take_id(), runs, context.style, item, xml_span=self._span)
        paragraph.bookmarks, paragraph.traces = draft.bookmarks, self._traces
        context.blocks.append(paragraph)
        draft.bookmarks, self._traces = [], []
        self._item = item and item._replace(label="")  # Further paragraphs continue the item.

    def _table(self, element: Element, context: _Context) -> None:
        rows: list[tuple[Element, Font]] = []
        groups = [(each, context.font) for each in element[::-1]]
        while groups:
            group, font = groups.pop()
            if group.tag not in ("thead", "tbody", "tfoot", "form", "tr"):
                self.element(group, context)
            elif self._is_shown(group, style := self._sheets.of(group), context.is_invisible):
                font = css.font_of(style, font)
                if group.tag == "tr":
                    rows.append((group, font))
                else:
                    groups += ((each, font) for each in group[::-1])
            self._text(group.tail, context)
        self.close(context)
        table = Table(self._draft.take_id(), [], 0, None, self._span)
        item, self._item = self._item, None
        above: list[tuple[Cell, int]] = []
        for row, font in rows:
            before = len(table.rows) * table.columns
            above = self._row(table, row, above, context._replace(font=font))
            positions = len(table.rows) * table.columns - before
            self._draft.scope.document.package.log.spend("grid_positions", positions, "the tables")
        self._item = item
        if table.rows:
            context.blocks.append(table)

    def _row(
        self, table: Table, row: Element, above: list[tuple[Cell, int]], context: _Context
    ) -> list[tuple[Cell, int]]:
        """Add a row. `above` and the result hold the cells that reach down, and how far."""
        cells: list[Cell] = []
        below, waiting, column = [], above[::-1], 0
        for source in [*row, None]:
            while waiting and (source is None or waiting[-1][0].column <= column):
                top, left = waiting.pop()
                if top.column >= column:
                    top.row_span += 1
                    cells.append(Cell([], top.column, top.column_span, covered="above"))
                    below += [(top, left - 1)] if left > 1 else []
                    column = top.column + top.column_span
            if source is not None:
                cell = Cell([], column, max(1, min(integer(source.get("colspan")) or 1, WIDEST)))
                inside = context._replace(blocks=cell.blocks, style=Style(), list=None)
                self.element(source, inside)
                self.close(inside)
                cells.append(cell)
                column += cell.column_span
                if (height := integer(source.get("rowspan")) or 1) > 1:
                    below.append((cell, height - 1))
        if cells:
            table.rows.append(Row(cells))
            table.columns = max(table.columns, column)
        return below
