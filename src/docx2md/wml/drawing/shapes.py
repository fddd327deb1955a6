"""What a `drawing`, `pict` or `object` shows: pictures, text boxes, charts, diagrams and words.

DrawingML and VML nest groups and canvases freely, so one search serves them all. Their geometry is
not written; the trace says that it was there.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, TypeAlias

from docx2md.cover.records import Member
from docx2md.model.annotations import Use
from docx2md.model.blocks import Block, Framing, Paragraph, Picture, Run, Story, Trace
from docx2md.model.references import PartName
from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.opc.xml import Element, local_name
from docx2md.wml.concealment import covers, looks, masks, places
from docx2md.wml.draft import Draft, Scope, Suspect
from docx2md.wml.drawing import alt_text, framing
from docx2md.wml.drawing.anchors import anchor_of, offset_of, vml_size
from docx2md.wml.drawing.shape_text import shape_paragraph
from docx2md.wml.fields import field_codes
from docx2md.wml.vocabulary import (
    CX,
    DGM,
    MC,
    OFFICE,
    PIC,
    SVG,
    TEXT_TAGS,
    W14,
    WNE,
    WP,
    A,
    C,
    R,
    V,
    W,
    child,
    integer,
    value,
)
from docx2md.wml.wrappers import WRAPPERS

TextBoxReader: TypeAlias = Callable[[Draft, Element], Story]

# They hold most of a shape's elements, and nothing that is shown as text or a picture.
_GEOMETRY = frozenset(
    (A + "xfrm", A + "custGeom", A + "prstGeom", A + "ln", A + "gradFill", V + "formulas")
)

# Graphics that may be only lines and colours. Any other kind that gives nothing was not understood.
_SHAPES = (
    "",
    "picture",
    "lockedCanvas",
    "wordprocessingShape",
    "wordprocessingGroup",
    "wordprocessingCanvas",
)
_EMU_PER_PIXEL = 9525
_NO_SHAPES = ("shapetype", "OLEObject", "objectEmbed", "objectLink", "control")
# In DrawingML, what the selection pane can switch off.
_SWITCHED = ("anchor", "inline", "wsp", "pic", "wgp", "grpSp", "graphicFrame", "sp")


def read_drawing(draft: Draft, element: Iterable[Element], read_text_box: TextBoxReader) -> None:
    looks.note_backdrop(draft, element)
    runs, stories = len(draft.runs), len(draft.story.attachments)
    _Drawing(draft, read_text_box).read(element)
    shapes = [each for each in element if local_name(each) not in _NO_SHAPES]
    if len(shapes) != 1 or (anchor := anchor_of(shapes[0])) is None:
        return
    own = Suspect(draft.block, "off the page", draft.runs[runs:], draft.story.attachments[stories:])
    draft.floating.update(map(id, (*own.runs, *own.stories)))
    if places.is_switched_off(shapes[0]):
        return
    covers.note_shape(draft, shapes[0], anchor)
    if own.runs or own.stories:
        in_cell = next(shapes[0].iterancestors(W + "tc"), None) is not None
        own.holds = partial(places.is_off_the_page, draft, draft.block, anchor, in_cell=in_cell)
        draft.suspects.append(own)


class _Drawing:
    def __init__(self, draft: Draft, read_text_box: TextBoxReader) -> None:
        self._draft = draft
        self._read_text_box = read_text_box
        self._alt = ""
        """The description of the whole, which the first picture takes."""
        self._size: tuple[int, int] | None = None
        self._address: str | None = None
        self._words: Draft | None = None
        self._pictures: list[Run] = []
        self._metafiles: list[tuple[Run, Member]] = []
        self._hidden: set[str | None] = set()
        """The ids of the VML shapes that are switched off."""
        self._is_hidden = False

    def read(self, element: Iterable[Element]) -> None:
        draft = self._draft
        traces = len(draft.traces)
        self._search(element)
        for run, member in self._metafiles:
            if isinstance(run.item, Picture):  # Else it stood for an object that has been read.
                self._picture_text(member, (run.item.framing or Framing()).crop)
        if len(draft.traces) == traces:
            draft.traces.append(Trace("drawing"))
            if self._alt and self._words is None:  # All that can be told of a bare shape.
                self._add_description()

    def _add_description(self) -> None:
        if alt := masks.without_paths(self._draft, self._alt):
            self._draft.add(Run("", item=Picture(None, None, alt)))

    def _switched_off(self, element: Element) -> None:
        """It is read as a drawing of its own, and all that comes of that is suspected."""
        draft, inner = self._draft, _Drawing(self._draft, self._read_text_box)
        runs, stories = len(draft.runs), len(draft.story.attachments)
        inner._is_hidden = True
        inner.read([element])
        self._hidden.add(element.get("id", ""))
        own = draft.runs[runs:], draft.story.attachments[stories:]
        draft.suspects.append(Suspect(draft.block, "in a hidden shape", *own))
        if not draft.profile.concealed:
            draft.displaced[:] = [each for each in draft.displaced if each[1] is not element]

    def _is_switched_off(self, element: Element, tag: str) -> bool:
        if tag.startswith(V) or tag.rpartition("}")[2] in _SWITCHED:
            return places.is_switched_off(element)
        return tag == OFFICE + "OLEObject" and element.get("ShapeID") in self._hidden

    def _search(self, elements: Iterable[Element]) -> None:
        for element in elements:
            tag: str = element.tag  # type: ignore[assignment]
            if not self._is_hidden and self._is_switched_off(element, tag):
                self._switched_off(element)
                continue
            if handler := _HANDLERS.get(tag):
                handler(self, element)
                continue
            if not self._alt and tag.startswith(V):
                self._alt = self._one_line(element.get("alt"))
            if len(element) and tag not in _GEOMETRY:
                self._search(element[:])

    def _alternate(self, element: Element) -> None:
        self._search(WRAPPERS[MC + "AlternateContent"](self._draft, element))

    def _extent(self, element: Element) -> None:
        width, height = integer(element.get("cx")), integer(element.get("cy"))
        self._size = None if width is None or height is None else (width, height)

    def _properties(self, element: Element) -> None:
        self._alt = self._description(element)
        click = self._draft.scope.relationship(value(child(element, A + "hlinkClick"), R + "id"))
        self._address = click.target if click else None

    def _blip(self, element: Element) -> None:
        owner = next(element.iterancestors(PIC + "pic"), None)
        own = self._description(child(child(owner, PIC + "nvPicPr"), PIC + "cNvPr"))
        # In a group each picture has its own description; a lone one's is a stale copy.
        holder = None if owner is None else owner.getparent()
        alone = holder is None or holder.tag == A + "graphicData"
        alt = (self._alt or own) if alone else (own or self._alt)
        # An SVG stands beside a bitmap of it, or in some writers' files, alone.
        sources = (
            b.get(R + a)
            for b in (element, *element.iter(SVG + "svgBlip"))
            for a in ("embed", "link")
        )
        self._picture(
            next(filter(None, sources), None),
            alt,
            framing.of_blip(element),
            (self._size or (0, 0)) if alone else (0, 0),
        )

    def _image_data(self, element: Element) -> None:
        shape = element.getparent()
        titles = (value(shape, "alt"), value(shape, "title"), element.get(OFFICE + "title"))
        self._address = value(shape, "href") or self._address
        found = element.get(R + "id") or element.get(OFFICE + "relid") or element.get(R + "href")
        if found:  # Word also writes an empty one into shapes that hold no picture.
            alt = next(filter(None, map(self._one_line, titles)), "")
            self._picture(found, alt, framing.of_image_data(element), vml_size(shape))

    def _picture(
        self,
        relationship_id: str | None,
        alt: str,
        shown: Framing | None,
        size: tuple[float, float],
    ) -> None:
        """`size` is its own, in EMUs, before it is turned."""
        self._alt = "" if alt == self._alt else self._alt
        alt = masks.without_paths(self._draft, alt)
        member, part, url = self._use("image", relationship_id, alt, shown.cropped if shown else 0)
        width = max(round(size[shown.quarter_turns % 2 if shown else 0] / _EMU_PER_PIXEL), 0)
        address = masks.without_folders(self._draft, url)
        picture = Picture(part, address, alt, self._size, shown, width)
        self._draft.traces.append(Trace("drawing", picture if part or url else None))
        self._pictures.append(Run("", link=field_codes.link_to(self._address, None), item=picture))
        self._draft.add(self._pictures[-1])
        if member and self._draft.profile.picture_text:
            media_type = self._draft.scope.document.package.media_type(member.name)
            if names.EXTENSIONS.get(media_type.lower()) in ("emf", "wmf", "emz", "wmz"):
                self._metafiles.append((self._pictures[-1], member))

    def _picture_text(self, member: Member, crop: tuple[float, ...]) -> None:
        from docx2md.wml.drawing import metafiles

        def read(package: Package) -> metafiles.Words:
            with package.tolerating(member.name):
                if member.size <= metafiles.LARGEST:
                    return metafiles.read_words(package.read(member), crop)
            return metafiles.Words([], "the picture is too large or is damaged")

        host, package = self._draft, self._draft.scope.document.package
        lines, fault, cut_off = package.once(("picture text", member.ordinal, crop), read)
        if cut_off:
            masks.record(host, host.block, "cropped off a picture", cut_off)
            lines = [*lines, cut_off] if host.profile.concealed else lines
        if fault:
            host.scope.report("unread_picture_text", f"{member.name}: {fault}")
        if lines:
            size, key = sum(map(len, lines)), (package.within, member.ordinal)
            package.log.spend("repeated_bytes", size, "parts that are shown again", key)
            blocks: list[Block] = [Paragraph("1", [Run("\n".join(lines))])]
            host.attach(Story("drawing", package.named(member.name), blocks))

    def _object(self, element: Element) -> None:
        from docx2md.wml.objects.embedded import read_object

        member, _, _ = self._use("object", element.get(R + "id"), element.get("ProgID", ""))
        if self._draft.rules.objects and read_object(self._draft, element, member, self._alt):
            self._alt = ""
            for preview in self._pictures:
                preview.item = None

    def _graphic(self, element: Element) -> None:
        kind = element.get("uri", "").rpartition("/")[2]
        before = len(self._draft.traces), self._words
        self._search(element[:])
        if before == (len(self._draft.traces), self._words) and kind not in _SHAPES:
            self._draft.unread(kind, "")

    def _ink(self, element: Element) -> None:
        self._draft.traces.append(Trace("drawing"))
        self._draft.unread("ink", "", self._draft.scope.member_of(element))

    def _use(
        self,
        kind: Literal["image", "object"],
        relationship_id: str | None,
        alt: str,
        cropped: float = 0,
    ) -> tuple[Member | None, PartName | None, str | None]:
        scope = self._draft.scope
        member, url = scope.target(relationship_id)
        part = scope.document.package.named(member.name) if member else None
        if part or url:
            self._draft.annotations.uses.append(
                Use(self._draft.block, kind, part, url, alt, cropped)
            )
        return member, part, url

    def _text_box(self, element: Element) -> None:
        self._draft.traces.append(Trace("textbox"))
        story = self._read_text_box(self._draft, element)
        if self._draft.profile.infer:  # Nothing else asks, and it takes time.
            story.offset = offset_of(element)
        self._draft.attach(story)

    def _chart(self, element: Element) -> None:
        from docx2md.wml.drawing.charts import read_chart

        self._draft.traces.append(Trace("chart"))
        self._figure("chart", element.get(R + "id"), read_chart)

    def _diagram(self, element: Element) -> None:
        from docx2md.wml.drawing.diagrams import read_diagram

        self._draft.traces.append(Trace("drawing"))
        self._figure("diagram", element.get(R + "dm"), read_diagram)

    def _figure(
        self,
        kind: Literal["chart", "diagram"],
        relationship_id: str | None,
        read: Callable[[Draft, Element], None],
    ) -> None:
        host, document = self._draft, self._draft.scope.document
        member, _ = host.scope.target(relationship_id)
        root = self._parse(member) if member else None
        alt = masks.without_paths(host, self._alt)
        if member and root is not None:
            part = document.package.named(member.name)
            host.annotations.uses.append(Use(host.block, kind, part, None, alt))
            draft = Draft(Story("drawing", part), Scope(document, member.name))
            read(draft, root)
            host.attach(draft.story)
        else:
            host.mark_unread(kind)
        if alt:
            host.add(Run("", item=Picture(None, None, alt)))

    def _parse(self, member: Member) -> Element | None:
        document = self._draft.scope.document
        document.package.show(member)
        with document.package.tolerating(member.name, needed=True):
            return document.parse(member)
        return None

    def _shape_text(self, element: Element) -> None:
        self._stray_text(element)
        self._add_words(lambda words: shape_paragraph(words, element))

    def _text_path(self, element: Element) -> None:
        text = element.get("string", "").replace("\r\n", "\n").replace("\r", "\n")
        span = self._draft.span(element)
        self._add_words(lambda words: Paragraph(words.take_id(), [Run(text)], xml_span=span))

    def _add_words(self, make: Callable[[Draft], Paragraph]) -> None:
        host = self._draft
        words = self._words or Draft(Story("drawing", host.story.part), host.scope)
        words.span_override = host.span_override
        paragraph = make(words)
        if paragraph.text.strip():
            words.story.blocks.append(paragraph)
            if self._words is None:
                self._words = words
                host.attach(words.story)

    def _stray_text(self, element: Element) -> None:
        self._draft.omit("unsupported", element)

    def _description(self, element: Element | None) -> str:
        return self._one_line(value(element, "descr")) or self._one_line(value(element, "title"))

    def _one_line(self, alt: str | None) -> str:
        if alt and self._draft.profile.infer:
            alt = alt_text.without_notice(alt)
        return " ".join((alt or "").split())


_HANDLERS: dict[str, Callable[[_Drawing, Element], None]] = {
    MC + "AlternateContent": _Drawing._alternate,
    WP + "extent": _Drawing._extent,
    WP + "docPr": _Drawing._properties,
    A + "blip": _Drawing._blip,
    V + "imagedata": _Drawing._image_data,
    OFFICE + "OLEObject": _Drawing._object,
    W + "objectEmbed": _Drawing._object,
    W + "objectLink": _Drawing._object,
    W + "control": _Drawing._object,
    W + "txbxContent": _Drawing._text_box,
    WP + "txbxContent": _Drawing._text_box,  # Its name in Strict,
    WNE + "txbxContent": _Drawing._text_box,  # and what Word 2013 writes there instead.
    C + "chart": _Drawing._chart,
    CX + "chart": _Drawing._chart,
    A + "graphicData": _Drawing._graphic,
    W14 + "contentPart": _Drawing._ink,
    DGM + "relIds": _Drawing._diagram,
    A + "p": _Drawing._shape_text,
    V + "textpath": _Drawing._text_path,
    **dict.fromkeys(TEXT_TAGS, _Drawing._stray_text),
}
