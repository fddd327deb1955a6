"""The walk over a story: paragraphs, tables, section breaks and imported documents."""

from collections import deque
from collections.abc import Iterable

from docx2md.model.blocks import Block, Layout, ListItem, Paragraph, Story, paragraphs
from docx2md.opc.xml import Element
from docx2md.wml import colours, properties, revisions, wrappers
from docx2md.wml.cascade import ParagraphFormat, mark_scripts
from docx2md.wml.colours import WHITE
from docx2md.wml.concealment import covers, looks, withholding
from docx2md.wml.draft import Draft, Placed, Scope
from docx2md.wml.fields.values import resolve_references
from docx2md.wml.properties import Placement, RunProperties
from docx2md.wml.runs import InlineReader
from docx2md.wml.sections import end_last_section, read_section
from docx2md.wml.tables import TableReader
from docx2md.wml.vocabulary import VAL, W, child, switched_on
from docx2md.wml.wrappers import IGNORED, REMOVED, REVISIONS, WRAPPERS

_PARAGRAPH, _PROPERTIES, _TABLE = W + "p", W + "pPr", W + "tbl"
_DETAILS = frozenset({"tabs", "spacing", "framePr"})
_ON_THE_MARK = frozenset({*REVISIONS, W + "specVanish", W + "rPrChange"})


def read_story(story_id: str, scope: Scope, elements: Iterable[Element]) -> Story:
    story = Story(story_id, scope.name)
    BlockReader(Draft(story, scope)).read_all(elements)
    return story


class BlockReader:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self._inline: InlineReader = draft.home.inline_reader(draft, _read_text_box)
        self._stray: Element | None = None
        """The first of the runs that stand outside any paragraph, and so make one of their own."""
        self._joining: list[tuple[Element, dict[str, Element]]] = []
        """Paragraphs whose mark is gone. They are read with the properties of the one they join."""

    def read_all(self, elements: Iterable[Element]) -> None:
        draft = self.draft
        self.read(elements, draft.story.blocks, ())
        self._inline.fields.finish()
        if draft.bookmarks and (last := deque(paragraphs(draft.story.blocks), maxlen=1)):
            last[0].bookmarks = [*last[0].bookmarks, *draft.bookmarks]
        if draft.story.id == "main":
            end_last_section(draft)
        covers.suspect(draft)
        withholding.settle(draft)  # First, so that no REF repeats what this leaves out.
        if draft.references and draft.story.id != "textbox":
            resolve_references(draft)

    def read(
        self,
        elements: Iterable[Element],
        blocks: list[Block],
        table: RunProperties,
        *,
        last: bool = True,
    ) -> None:
        """Append to `blocks`. `table` is what a table style gives the cell that they are in.

        Unless these elements are the `last`, a paragraph at their end may still join the next.
        """
        draft = self.draft
        for element in elements:
            tag: str = element.tag  # type: ignore[assignment]
            if tag == _PARAGRAPH:
                self._paragraph(element, blocks, table)
            elif tag in IGNORED:
                pass
            elif tag == _TABLE:
                self._settle(blocks, table)
                if found := TableReader(draft, self.read, self._inline.read).read(element):
                    blocks.append(found)
            elif wrappers.is_transparent(element):
                self.read(element, blocks, table, last=False)
            else:
                self._other(element, tag, blocks, table)
            del element  # lxml is slow to drop a block that is still referred to.
        if last and (self._joining or draft.runs or draft.attachments):
            self._settle(blocks, table)

    def _other(self, element: Element, tag: str, blocks: list[Block], table: RunProperties) -> None:
        draft = self.draft
        if wrapper := WRAPPERS.get(tag):
            self._settle(blocks, table)
            for inner in wrapper(draft, element):
                self.read([inner], blocks, table)
        elif tag == W + "sectPr":
            self._settle(blocks, table)
            read_section(draft, element)
        elif tag == W + "altChunk":
            from docx2md.wml.imports.alt_chunk import read_alt_chunk

            self._settle(blocks, table)
            read_alt_chunk(draft, element, blocks, self.read)
        else:
            if not draft.runs:
                self._stray = element
            self._inline.read([element])
            if (draft.traces and not draft.runs) or draft.displaced:
                self._place_displaced(self._close(blocks, element), blocks, table)

    def _paragraph(self, element: Element, blocks: list[Block], table: RunProperties) -> None:
        draft = self.draft
        if draft.runs:
            self._close(blocks, self._stray)
        content, settings = element[:], {}
        for candidate in content:
            if candidate.tag == _PROPERTIES:
                settings = properties.paragraph_properties(candidate)
                content.remove(candidate)
                break
        if (change := settings.get("pPrChange")) is not None:
            revisions.record(draft, "format", "paragraph", change, element)
            if draft.profile.tracked == "original":
                old = properties.paragraph_properties(child(change, _PROPERTIES))
                settings = old | {n: settings[n] for n in ("rPr", "sectPr") if n in settings}
        mark = settings.get("rPr")
        if (mark is not None and self._mark_is_gone(mark, settings, table)) or (
            # A drop cap is stored as a paragraph, but is the first letter of the next.
            "framePr" in settings and settings["framePr"].get(W + "dropCap") in ("drop", "margin")
        ):
            self._joining.append((element, settings))
        else:
            self._finish(element, content, settings, blocks, table)

    def _mark_is_gone(
        self, mark: Element, settings: dict[str, Element], table: RunProperties
    ) -> bool:
        for setting in mark[:]:
            if setting.tag in _ON_THE_MARK:
                break
        else:
            return False
        draft, special = self.draft, [each for each in mark if each.tag in _ON_THE_MARK]
        if (change := child(mark, W + "rPrChange")) is not None:
            revisions.record(draft, "format", "paragraph_mark", change, None)
        if REMOVED[draft.profile.tracked] in wrappers.effects(
            draft, special, "paragraph_mark", None
        ):
            return True
        if not switched_on(child(mark, W + "specVanish")):
            return False
        # A style separator (§17.3.2.36). Markdown has no run-in heading, so a heading stays one.
        style_id = settings["pStyle"].get(VAL) if "pStyle" in settings else None
        style = draft.scope.document.formats[style_id, table]
        numbered = "numPr" in settings or style.definition.num_id
        return not (style.style.heading or numbered or "outlineLvl" in settings)

    def _settle(self, blocks: list[Block], table: RunProperties) -> None:
        """No paragraph follows, so whatever is waiting for one has to stand alone."""
        if self._joining:
            element, settings = self._joining.pop()
            self._finish(element, element[:], settings, blocks, table, unless_empty=True)
        elif self.draft.runs or self.draft.attachments:
            self._close(blocks, self._stray)

    def _finish(
        self,
        element: Element,
        content: list[Element],
        settings: dict[str, Element],
        blocks: list[Block],
        table: RunProperties,
        *,
        unless_empty: bool = False,
    ) -> None:
        draft, inline, document = self.draft, self._inline, self.draft.scope.document
        style_id = settings["pStyle"].get(VAL) if "pStyle" in settings else None
        inline.format = look = document.formats[style_id, table]
        inline.unformatted = look.plain
        if draft.rules.mark_formats_runs:
            inline.mark_properties = properties.run_properties(settings.get("rPr"))
            inline.unformatted = look[inline.mark_properties]
        level = settings.get("outlineLvl")
        style = look.style if level is None else look.style_with(properties.outline_level(level))
        draft.heading = style.heading
        shading = colours.shading(settings["shd"]) if "shd" in settings else look.definition.shading
        draft.own_shading = shading or (colours.UNKNOWN if "framePr" in settings else "")
        if style.heading:
            headings = document.tally.headings
            headings[style.heading - 1] = max(headings) + 1
        placed = properties.placement(settings) if "ind" in settings or "jc" in settings else ()
        item, layout = None, look.layout(placed) if placed else look.own_layout
        section = settings.get("sectPr")
        is_listed = "numPr" in settings or look.definition.num_id
        # Its number comes before any LISTNUM in it, unless it may prove empty and use none.
        if is_listed and section is None and not unless_empty:
            item, layout, is_listed = *self._number(settings, look, placed), False

        if self._joining:
            inline.read(each for joined, _ in self._joining for each in joined)
            self._joining.clear()
        inline.read(content)

        empty = (unless_empty or section is not None) and not (
            draft.traces or draft.displaced or any(run.text or run.item for run in draft.runs)
        )
        if unless_empty and empty:
            draft.runs, draft.own_shading = [], ""
            return
        if is_listed and not empty:
            item, layout = self._number(settings, look, placed)
        item = None if item and self._is_hidden(settings, look) else item
        paragraph = self._close(blocks, element, settings.get("rPr") if item else None)
        is_detailed = draft.profile.infer and not _DETAILS.isdisjoint(settings)
        layout = _in_detail(layout, element, settings, look) if is_detailed else layout
        paragraph.style, paragraph.numbering, paragraph.layout = style, item, layout
        if draft.covers:
            covers.follow(draft, Placed(paragraph, element, look, blocks))
        if draft.displaced:
            self._place_displaced(paragraph, blocks, table)
        if section is not None and not unless_empty:
            read_section(draft, section)

    def _is_hidden(self, settings: dict[str, Element], look: ParagraphFormat) -> bool:
        """Whether the paragraph's mark and all that it holds are, so that it only counts."""
        draft = self.draft
        if look.plain.is_omitted:
            return True
        for run in draft.runs:
            if run.item or run.text.strip():
                return False
        return (
            not draft.profile.hidden and look[properties.run_properties(settings.get("rPr"))].hidden
        )

    def _place_displaced(self, first: Paragraph, blocks: list[Block], table: RunProperties) -> None:
        """Cut the paragraph that has just ended, and read what stood inside it at each cut."""
        from docx2md.wml.imports.alt_chunk import read_embedded_document

        draft, runs = self.draft, first.runs
        displaced, draft.displaced = draft.displaced, []
        cuts = [cut for cut, _, _ in displaced]
        first.runs = runs[: min(cuts, default=None)]
        for (start, element, member), end in zip(displaced, [*cuts[1:], None], strict=False):
            if member:
                read_embedded_document(draft, element, member, blocks, self.read)
            else:
                self.read([element], blocks, table)
            if rest := runs[start:end]:
                blocks.append(
                    Paragraph(draft.take_id(), rest, first.style, xml_span=first.xml_span)
                )

    def _close(
        self, blocks: list[Block], element: Element | None, mark: Element | None = None
    ) -> Paragraph:
        """`mark` has the properties of the paragraph's number, if it has one."""
        draft, look = self.draft, self._inline.format
        paragraph = Paragraph(str(draft.block), draft.runs)
        behind = draft.own_shading or draft.shading or draft.home.page_colour
        is_unusual = draft.is_unusual or look.plain.is_unusual
        for run in draft.runs if is_unusual or behind != WHITE else ():
            # Automatic colour can be read on any shading.
            if (is_unusual or (run.font and run.font.colour)) and looks.reason(run.font, behind):
                for suspect in looks.suspect(draft, [(run, run.font) for run in draft.runs]):
                    number = look[properties.run_properties(mark)].font
                    suspect.has_label = looks.reason(number, behind) == suspect.reason
                break
        draft.runs, draft.block, draft.own_shading = [], draft.block + 1, ""
        if draft.is_unusual:
            draft.is_unusual = False
            mark_scripts(paragraph.runs)
        if draft.bookmarks:
            paragraph.bookmarks, draft.bookmarks = draft.bookmarks, []
        if draft.traces:
            paragraph.traces, draft.traces = draft.traces, []
            paragraph.attachments, draft.attachments = draft.attachments, []
        if element is not None and draft.locating:
            paragraph.xml_span = draft.span(element)
        if draft.is_flat:
            withholding.whole(draft, paragraph, "in a row too low to read")
        blocks.append(paragraph)
        return paragraph

    def _number(
        self, settings: dict[str, Element], look: ParagraphFormat, placed: Placement
    ) -> tuple[ListItem | None, Layout]:
        draft, scope, style = self.draft, self.draft.scope, look.definition
        own = settings.get("numPr")
        if (change := child(own, W + "ins")) is not None:
            revisions.record(draft, "insertion", "numbering", change, None)
            own = None if draft.profile.tracked == "original" else own
        own_id, level = properties.numbering_reference(own)
        num_id = style.num_id if own_id is None else own_id
        if not num_id:  # 0 removes numbering (§17.9.18).
            return None, look.layout(placed)
        instance = scope.document.numbering.instance(num_id)
        index = instance.level_for(style) if instance and level is None else level or 0
        if not (instance and (defined := instance.level(index))):
            scope.report("unresolved_numbering", f"numId {num_id}")
            return None, look.layout(placed)

        def language() -> str | None:
            inherited = style.language or scope.document.styles.language
            return properties.language(settings.get("rPr")) or inherited

        layout = look.layout(defined.placement + style.over_list * (own_id is None) + placed)
        if not defined.bullet:
            draft.numbered_block = draft.block
        return scope.count(instance, index, layout.left, language), layout


def _in_detail(
    layout: Layout, element: Element, settings: dict[str, Element], look: ParagraphFormat
) -> Layout:
    """With the paragraph's own tab stops, spacing and frame."""
    layout = look.detailed(layout, settings.get("spacing"), settings.get("tabs"))
    if "framePr" not in settings:
        return layout
    ends_page = any(
        each.tag != W + "br" or each.get(W + "type") == "page"
        for each in element.iter(W + "br", W + "sectPr", W + "pageBreakBefore")
    )
    return layout if ends_page else layout._replace(frame=properties.frame(settings["framePr"]))


def _read_text_box(host: Draft, content: Element) -> Story:
    draft = Draft(Story("textbox", host.story.part), host.scope.text_boxes())
    draft.tracked, draft.span_override = host.tracked, host.span_override
    draft.changes, draft.references = host.changes, host.references
    draft.shading, draft.home = colours.box_fill(content), host.home
    BlockReader(draft).read_all(content)
    return draft.story
