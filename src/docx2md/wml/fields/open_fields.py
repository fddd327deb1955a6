"""Fields, which nest and cross paragraphs: begin, code, an optional separator, result, end.

Runs enter their paragraph as they come. Only when a field's code or result has ended are they
emptied or linked, so a field that is left open swallows nothing and links nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from docx2md.model.annotations import Field, Position
from docx2md.model.blocks import Equation, Font, Marks, Run, Unread
from docx2md.opc.xml import Element
from docx2md.wml.cascade import RunFormat
from docx2md.wml.concealment import looks, masks, withholding
from docx2md.wml.draft import PENDING, Draft
from docx2md.wml.fields import field_codes, list_numbers, values
from docx2md.wml.vocabulary import W, child, children, integer, switched_on, value

# Word nests 20 deep. Past this the outermost counts as left open, which keeps the cost linear.
_DEEPEST = 32


@dataclass(slots=True)
class _Open:
    number: int
    block: int
    start: int
    """Where its code, and then its result, begins in `draft.in_fields`."""
    attached: int
    """Likewise in the story's attachments."""
    position: Position
    form: Element | None
    look: RunFormat
    hidden: bool
    is_locked: bool
    code: str | None = None
    pieces: "Sequence[_Piece]" = ()
    """Those that make its `code`."""


class _Piece(NamedTuple):
    """A run of a field's code, as it was before it was emptied."""

    text: str
    marks: Marks
    literal: bool
    font: Font | None


class Fields:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._open: list[_Open] = []
        self._runs: list[Run] = []
        self._instructions: dict[int, Run] = {}
        """By identity, the runs that are in no paragraph."""
        self._hidden: dict[int, Run] = {}
        """Those of them that are hidden."""

    def begin(self, mark: Element, look: RunFormat, *, hidden: bool) -> None:
        """`mark` is a `fldChar` or a `fldSimple`."""
        if len(self._open) == _DEEPEST:
            self._abandon(self._open.pop(0))
        draft = self._draft
        number = len(self._open) + len(draft.annotations.fields)
        starts = len(self._runs), len(draft.story.attachments), draft.position
        form, is_locked = child(mark, W + "ffData"), mark.get(W + "fldLock") in ("1", "true", "on")
        self._open.append(_Open(number, draft.block, *starts, form, look, hidden, is_locked))
        draft.in_fields = self._runs

    def instruction(self, text: str, look: RunFormat, *, literal: bool = True) -> None:
        if literal:
            self._draft.leave_out("field_code", len(text))
        if self._open:
            run = Run(text, self._draft.tracked, literal=literal, font=look.font)
            self._runs.append(run)
            self._instructions[id(run)] = run
            if look.hidden and not self._draft.profile.hidden:
                self._hidden[id(run)] = run

    def separate(self) -> None:
        if not self._open or (field := self._open[-1]).code is not None:
            return
        runs = self._runs[field.start :]
        start = values.drawn_from("".join([run.text for run in runs]))
        if start:
            self._cut_hidden(runs, start)
        pieces = [_Piece(r.text, r.marks, r.literal, r.font) for r in runs if r.text]
        field.pieces = [piece for piece in pieces if "deleted" not in piece.marks] or pieces
        field.code = "".join([piece.text for piece in field.pieces])
        self._empty(field, "field_code")
        if self._draft.profile.fields != "result" and not field.hidden:
            marks, font = field.look.marks, field.look.font
            self._draft.add(Run("{", marks, font=font))
            for piece in pieces:
                literal = len(piece.text) * piece.literal
                self._draft.leave_out("field_code", -literal)
                text = piece.text.replace("\n", " ").replace("\r", " ")
                own = piece.font if start else font
                self._draft.add(Run(text, marks | piece.marks, literal=piece.literal, font=own))
            self._draft.add(Run("}", marks, font=font))
            field.start = len(self._runs)
        field.position = self._draft.position

    def _cut_hidden(self, runs: list[Run], start: int) -> None:
        """From a code that the page shows after its first `start` characters."""
        for run in runs:
            kept, start = max(start, 0), start - len(run.text)
            if id(run) in self._hidden and run.text[kept:].strip():
                self._draft.withhold("hidden", len(run.text) - kept)
                run.text = run.text[:kept]

    def end(self) -> None:
        if not self._open:
            return
        self.separate()
        field, draft = self._open[-1], self._draft
        code = field.code or ""
        name = field_codes.field_name(code)
        result = "".join([run.text for run in self._runs[field.start :]])
        is_blank = not (result.strip() or any(run.item for run in self._runs[field.start :]))
        if (is_blank and not field.hidden) or name in values.COUNTING:
            shown = self._shown(field, name, code, result)
            if shown and is_blank and not field.hidden:
                shown.marks, shown.font, result = field.look.marks, field.look.font, shown.text
                for run in self._with_its_looks(field, name, shown):
                    draft.add(run)
                if result == PENDING:
                    annotations = draft.annotations
                    draft.references.append((shown, annotations, len(annotations.fields)))
        self._record(field, name, code.strip(), result)
        self._open.pop()
        if not self._open:
            self.finish()

    def _with_its_looks(self, field: _Open, name: str, value: Run) -> list[Run]:
        """A value that is taken from a concealed code is concealed too."""
        start = values.drawn_from(field.code or "")
        pieces = [*_after(field.pieces, start)]
        worded = [each for each in pieces if each.text.strip()]
        veiled = [each for each in worded if looks.reason_here(self._draft, each.font)]
        self._draft.is_unusual |= bool(veiled)
        if veiled and start and name != "EQ":  # Each of a button's words has its own look.
            return [
                Run(each.text.replace("\n", " "), value.marks, font=each.font) for each in pieces
            ]
        if veiled and (start or veiled == worded):
            value.font = veiled[0].font
        return [value]

    def _record(self, field: _Open, name: str, code: str, result: str) -> None:
        draft, runs = self._draft, self._runs[field.start :]
        fields = draft.annotations.fields
        if draft.profile.fields == "code":
            if not draft.profile.concealed:  # Its runs will be gone before they are judged.
                result = "".join(r.text for r in runs if not looks.reason_here(draft, r.font))
            self._empty(field, "field_result")
        elif runs:
            draft.results[len(fields)] = runs, len(result)
            # A page number in a table of contents lies in a link already.
            may_link = name == "HYPERLINK" or not all(run.link for run in runs)
            if may_link and (link := field_codes.link(name, code)):
                for run in runs:
                    run.link = run.link or link
                masks.check_link(draft, link, runs)
                code = code if any(run.link for run in runs) else name
        block, start = field.position
        own = range(start, len(draft.runs)) if block == field.block == draft.block else range(0)
        fields.append(
            Field(field.number, field.block, name, code, result, True, own, field.is_locked)
        )

    def finish(self) -> None:
        """The story, or its last open field, has ended."""
        for field in self._open:
            self._abandon(field)
        self._open.clear()
        self._runs.clear()
        self._instructions.clear()
        self._hidden.clear()
        self._draft.in_fields = None

    def _abandon(self, field: _Open) -> None:
        code = (field.code or "").strip()
        name = field_codes.field_name(code)
        self._draft.annotations.fields.append(
            Field(field.number, field.block, name, code, "", False)
        )
        self._draft.scope.report("unclosed_field", name or "with no separator")

    def _empty(self, field: _Open, reason: str) -> None:
        """All that has come since the field's code, or its result, began."""
        draft, runs = self._draft, self._runs[field.start :]
        shown = [run for run in runs if self._instructions.pop(id(run), None) is None]
        if shown or len(draft.story.attachments) > field.attached:
            withholding.remove(draft, reason, shown, draft.story.attachments[field.attached :])
        del self._runs[field.start :]

    def _shown(self, field: _Open, name: str, code: str, stored: str) -> Run | None:
        """What a field shows when it stores no result."""
        draft, is_latex = self._draft, False
        text: str | None
        if name == "EQ":
            from docx2md.wml.math.eq_field import translate

            text, is_latex = translate(code) or (None, False)
        elif name in values.KNOWN:
            text = values.shown(draft, code, stored)
            text = text and " ".join(text.split())
        else:
            text = None if name in values.NEED_A_RESULT else self._answer(field)
        if text is None and not (stored.strip() or field.hidden):
            draft.scope.report("unsupported_field", code.strip())
            if name == "EQ" or name in list_numbers.NAMES:  # Word never leaves these blank.
                return Run("", item=Unread(name))
        if text and name not in ("EQ", *values.COUNTING):
            draft.scope.document.package.log.spend(
                "repeated_bytes", len(text), "the fields' values"
            )
        return Run(text, item=Equation(False, 0) if is_latex else None) if text else None

    def _answer(self, field: _Open) -> str:
        """That of a form's field."""
        form = children(field.form)
        if (box := form.get(W + "checkBox")) is not None:
            settings = children(box)
            state = settings.get(W + "checked", settings.get(W + "default"))
            return "☒" if switched_on(state) else "☐"
        if (choices := form.get(W + "ddList")) is not None:
            settings = children(choices)
            index = integer(value(settings.get(W + "result", settings.get(W + "default")))) or 0
            entries = [value(entry) or "" for entry in choices.iterchildren(W + "listEntry")]
            return " ".join(entries[index].split()) if 0 <= index < len(entries) else ""
        return ""

    def character(self, element: Element, look: RunFormat, *, hidden: bool) -> None:
        """One `fldChar`."""
        kind = element.get(W + "fldCharType")
        if kind == "begin":
            self.begin(element, look, hidden=hidden)
        elif kind == "separate":
            self.separate()
        elif kind == "end":
            self.end()


def _after(pieces: Sequence[_Piece], start: int) -> Iterator[_Piece]:
    for piece in pieces:
        if text := piece.text[max(start, 0) :]:
            yield piece._replace(text=text)
        start -= len(piece.text)
