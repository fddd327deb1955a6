"""What a paragraph holds: runs, links, fields, marks of ranges, equations and drawings."""

from collections.abc import Callable, Iterable

from docx2md.model.blocks import Equation, Link, NoteMark, Run, Trace
from docx2md.opc.xml import Element, local_name, tag_of
from docx2md.wml import revisions, symbols, wrappers
from docx2md.wml.cascade import RunFormat
from docx2md.wml.concealment import masks
from docx2md.wml.draft import Draft
from docx2md.wml.drawing.shapes import TextBoxReader, read_drawing
from docx2md.wml.fields import field_codes
from docx2md.wml.fields.open_fields import Fields
from docx2md.wml.properties import RunProperties, before_change, run_properties
from docx2md.wml.vocabulary import CX, W14, M, R, W, child, integer, is_on
from docx2md.wml.wrappers import IGNORED, WRAPPERS

_RUN, _TEXT, _RUN_PROPERTIES = W + "r", W + "t", W + "rPr"
_CHARACTERS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "br": "\n",
    W + "cr": "\n",
    W + "noBreakHyphen": "\u2011",
    W + "softHyphen": "",  # It shows only where a line ends, and would defeat a search.
}
_UNREAD = {W + "subDoc": "subdocument", W + "contentPart": "ink", W14 + "contentPart": "ink"}


class InlineReader:
    def __init__(self, draft: Draft, read_text_box: TextBoxReader) -> None:
        self.draft = draft
        self.fields = Fields(draft)
        self.format = draft.scope.document.formats[None, ()]
        self.unformatted = self.format.plain
        self.mark_properties: RunProperties = ()
        """What the paragraph mark gives every run, under the rule `mark_formats_runs`."""
        self._read_text_box = read_text_box
        self._marked_comments: set[str] = set()

    def read(self, elements: Iterable[Element]) -> None:
        for element in elements:
            tag: str = element.tag  # type: ignore[assignment]
            if tag == _RUN:
                self._run(element[:], self.unformatted)
            elif tag in IGNORED:
                pass
            elif handler := _HANDLERS.get(tag):
                handler(self, element)
            elif wrapper := WRAPPERS.get(tag):
                self.read(wrapper(self.draft, element))
            else:  # Generators leave a run's content outside any run, and Word shows it.
                self._run([element], self.unformatted)

    def _run(self, content: Iterable[Element], look: RunFormat) -> None:
        draft = self.draft
        for element in content:
            tag: str = element.tag  # type: ignore[assignment]
            if tag == _TEXT:
                self._text(element, look)
            elif tag == _RUN_PROPERTIES:
                look = self.format[run_properties(element, self.mark_properties)]
                if look.is_unusual:
                    look = self._unusual(element, look)
            elif tag in IGNORED:
                pass
            elif handler := _EVEN_IF_HIDDEN.get(tag):
                handler(self, element, look)
            elif tag in _HANDLERS or tag == _RUN:
                self.read([element])
            elif wrapper := WRAPPERS.get(tag):
                self._run(wrapper(draft, element), look)
            else:
                self._content(element, tag, look)

    def _content(self, element: Element, tag: str, look: RunFormat) -> None:
        if reason := self._unseen(look):
            self.draft.omit(reason, element)
        elif text := _CHARACTERS.get(tag):
            self.draft.add(Run(text, look.marks, font=look.font if text.strip() else None))
        elif handler := _SEEN.get(tag):
            handler(self, element, look)
        elif tag not in _CHARACTERS:
            self.draft.unsupported(element)

    def _unseen(self, look: RunFormat) -> str | None:
        """The reason that content with this look is left out here, if it is."""
        if look.hidden and not self.draft.profile.hidden:
            return "hidden"
        return self.draft.muted or ("style_map" if look.is_omitted else None)

    def _unusual(self, properties: Element, look: RunFormat) -> RunFormat:
        self.draft.is_unusual = True
        if (change := child(properties, W + "rPrChange")) is not None:
            revisions.record(self.draft, "format", "text", change, properties.getparent())
        if self.draft.profile.tracked != "original":
            return look
        return self._look(before_change(properties, "rPr"))

    def _look(self, properties: Element | None) -> RunFormat:
        return self.format[run_properties(properties, self.mark_properties)]

    def _text(self, element: Element, look: RunFormat) -> None:
        text, draft = element.text, self.draft
        if len(element):
            self._strays(element)
        if not text:
            return
        if look.hidden or draft.muted or look.is_omitted:
            draft.annotations.hidden += len(text) * look.hidden
            if reason := self._unseen(look):
                draft.leave_out(reason, len(text))
                if draft.bound and reason == "stale":
                    draft.add(Run(draft.bound.pop(), look.marks, font=look.font))
                return
        if "\n" in text or "\r" in text:  # Word shows these as spaces; only `br` breaks a line.
            text = text.replace("\n", " ").replace("\r", " ")
        if draft.check_box and len(text) == 1 and not text.isspace():
            text = draft.check_box
        elif look.symbol_font:
            text = self._symbols(symbols.translate(text, look.symbol_font), look.symbol_font)
        run = Run(text, look.marks, draft.link, None, True, look.font)
        if draft.tracked or draft.in_fields is not None:
            draft.add(run)
        else:  # The commonest step of all, so it is spared a call.
            draft.runs.append(run)

    def _symbols(self, text: str, font: str | None) -> str:
        if unmapped := symbols.PRIVATE.search(text):
            self.draft.scope.report("unmapped_symbol", f"{font} {ord(unmapped[0]):04X}")
        return text

    def _symbol(self, element: Element, look: RunFormat) -> None:
        code, font = integer(element.get(W + "char"), 16), element.get(W + "font")
        text = "" if code is None else symbols.character(code, font or look.symbol_font)
        if not text:
            self.draft.unsupported(element)
        text = self.draft.check_box or self._symbols(text, font)
        self.draft.add(Run(text, look.marks, font=look.font))

    def _ruby(self, element: Element, look: RunFormat) -> None:
        readings = []
        for piece in element:
            if piece.tag == W + "rubyBase":
                self.read(piece)
            elif piece.tag == W + "rt":
                readings.append(piece)
            else:
                self.draft.omit("unsupported", piece)
        for reading in readings:
            self.draft.add(opening := Run("(", look.marks, font=look.font))
            self.read(reading)
            if self.draft.runs[-1] is opening:
                opening.text = ""
            else:
                self.draft.add(Run(")", look.marks, font=look.font))

    def _drawing(self, element: Element, _: RunFormat) -> None:
        read_drawing(self.draft, element, self._read_text_box)

    def _note_reference(self, element: Element, _: RunFormat) -> None:
        kind = local_name(element).removesuffix("Reference")
        story = self.draft.scope.note_id(kind, element.get(W + "id"))
        if not is_on(element.get(W + "customMarkFollows", "0")):  # §17.11.14
            self.draft.notes.append(story)
        self._cite(story)

    def _cite(self, story: str) -> None:
        self.draft.annotations.cites = True
        self.draft.add(Run("", item=NoteMark(story, self.draft.scope.name.within)))

    def _field_character(self, element: Element, look: RunFormat) -> None:
        self.fields.character(element, look, hidden=bool(self._unseen(look)))

    def _instruction(self, element: Element, look: RunFormat) -> None:
        self.fields.instruction(element.text or "", look)
        self._strays(element)

    def _strays(self, text: Element) -> None:
        for stray in text[:]:
            self.draft.unsupported(stray)

    def _simple_field(self, element: Element) -> None:
        look = self._look(child(child(element, _RUN), _RUN_PROPERTIES))
        self.draft.is_unusual |= look.is_unusual
        self.fields.begin(element, look, hidden=bool(self._unseen(look)))
        self.fields.instruction(element.get(W + "instr", ""), look, literal=False)
        self.fields.separate()
        self.read(element)
        self.fields.end()

    def _hyperlink(self, element: Element) -> None:
        draft, id = self.draft, element.get(R + "id")
        relationship = draft.scope.relationship(id) if id else None
        link = field_codes.link_to(relationship and relationship.target, element.get(W + "anchor"))
        if link is None and id:
            link = Link("", False)  # Broken, which the `link` selector shows.
        outer, draft.link, start = draft.link, link or draft.link, len(draft.runs)
        self.read(element[:])
        draft.link = outer
        masks.check_link(draft, link, draft.runs[start:])

    def _bookmark_start(self, element: Element) -> None:
        wrappers.bookmark_start(self.draft, element)

    def _bookmark_end(self, element: Element) -> None:
        if covered := self.draft.open_bookmarks.pop(element.get(W + "id"), None):
            covered.end = self.draft.position

    def _comment_start(self, element: Element) -> None:
        wrappers.comment_start(self.draft, element)

    def _comment_end(self, element: Element) -> None:
        story = wrappers.comment_end(self.draft, element).name
        # A range that ends between blocks gets its mark where its reference stands.
        placed = self.draft.runs or element.tag == W + "commentReference"
        if placed and story not in self._marked_comments:
            self._marked_comments.add(story)
            self._cite(story)

    def _equation(self, element: Element) -> None:
        from docx2md.wml.math.office_math import Translator

        if reason := self.draft.muted or (self.unformatted.is_omitted and "style_map"):
            self.draft.omit(reason, element)
            return
        translator = Translator(self.draft, self._look)
        latex = translator.latex(element)
        parent = element.getparent()
        display = parent is not None and parent.tag == M + "oMathPara"
        if translator.is_blank:
            self.draft.leave_out("concealed", translator.characters)
        elif latex:
            self.draft.add(Run(latex, item=Equation(display, translator.characters)))
        else:
            self.draft.leave_out("unsupported", translator.characters)
        self.read(translator.others)

    def _equations(self, element: Element) -> None:
        for piece in element:
            if piece.tag != M + "oMathParaPr":
                if piece.tag == M + "oMath" and self.draft.runs and self.draft.runs[-1].item:
                    self.draft.add(Run("\n"))
                self.read([piece])

    def _block(self, element: Element) -> None:
        """Generators put these inside a paragraph, which is invalid, and Word shows them."""
        self.draft.displaced.append((len(self.draft.runs), element, None))

    def _unread(self, element: Element, _: RunFormat) -> None:
        self.draft.traces.append(Trace(local_name(element)))
        self.draft.omit("unsupported", element)
        self.draft.unread(_UNREAD[tag_of(element)], "", self.draft.scope.member_of(element))

    def _chart(self, element: Element, _: RunFormat) -> None:
        read_drawing(self.draft, [element], self._read_text_box)

    def _stray_paragraph(self, element: Element) -> None:
        """A paragraph inside a paragraph is invalid, but it is text that someone meant to show."""
        self.draft.add(Run("\n"))
        self.read(element)
        self.draft.add(Run("\n"))


_HANDLERS: dict[str, Callable[[InlineReader, Element], None]] = {
    W + "hyperlink": InlineReader._hyperlink,
    W + "fldSimple": InlineReader._simple_field,
    W + "bookmarkStart": InlineReader._bookmark_start,
    W + "bookmarkEnd": InlineReader._bookmark_end,
    W + "commentRangeStart": InlineReader._comment_start,
    W + "commentRangeEnd": InlineReader._comment_end,
    W + "commentReference": InlineReader._comment_end,
    W + "p": InlineReader._stray_paragraph,
    W + "tbl": InlineReader._block,
    W + "altChunk": InlineReader._block,
    M + "oMath": InlineReader._equation,
    M + "oMathPara": InlineReader._equations,
}
# Run content that is read even in hidden text, since a field may begin there and end outside.
_EVEN_IF_HIDDEN: dict[str, Callable[[InlineReader, Element, RunFormat], None]] = {
    W + "delText": InlineReader._text,
    W + "fldChar": InlineReader._field_character,
    W + "instrText": InlineReader._instruction,
    W + "delInstrText": InlineReader._instruction,
}
_SEEN: dict[str, Callable[[InlineReader, Element, RunFormat], None]] = {
    W + "sym": InlineReader._symbol,
    W + "ruby": InlineReader._ruby,
    W + "drawing": InlineReader._drawing,
    W + "pict": InlineReader._drawing,
    W + "object": InlineReader._drawing,
    CX + "chart": InlineReader._chart,
    **dict.fromkeys(_UNREAD, InlineReader._unread),
    W + "footnoteReference": InlineReader._note_reference,
    W + "endnoteReference": InlineReader._note_reference,
}
