"""Fields, which nest and cross paragraphs: begin, code, an optional separator, result, end.

Runs enter their paragraph as they come. Only when a field's code or result has ended are they
emptied or linked, so a field that is left open swallows nothing and links nothing.
"""

from dataclasses import dataclass
from typing import NamedTuple

from docx2md.model.annotations import Field
from docx2md.model.blocks import Equation, Marks, Run, Unread
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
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
    form: Element | None
    marks: Marks
    hidden: bool
    code: str | None = None


class _Piece(NamedTuple):
    """A run of a field's code, as it was before it was emptied."""

    text: str
    marks: Marks
    literal: bool


class Fields:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._open: list[_Open] = []
        self._runs: list[Run] = []
        self._instructions: dict[int, Run] = {}
        """By identity, the runs that are in no paragraph."""

    def begin(self, form: Element | None, marks: Marks, *, hidden: bool) -> None:
        if len(self._open) == _DEEPEST:
            self._abandon(self._open.pop(0))
        number = len(self._open) + len(self._draft.annotations.fields)
        self._open.append(_Open(number, self._draft.block, len(self._runs), form, marks, hidden))
        self._draft.in_fields = self._runs

    def instruction(self, text: str, *, literal: bool = True) -> None:
        if literal:
            self._draft.leave_out("field_code", len(text))
        if self._open:
            run = Run(text, self._draft.tracked, literal=literal)
            self._runs.append(run)
            self._instructions[id(run)] = run

    def separate(self) -> None:
        if not self._open or (field := self._open[-1]).code is not None:
            return
        pieces = [_Piece(r.text, r.marks, r.literal) for r in self._runs[field.start :] if r.text]
        current = [piece for piece in pieces if "deleted" not in piece.marks]
        field.code = "".join(piece.text for piece in current or pieces)
        self._empty(field.start, "field_code")
        if self._draft.profile.fields != "result" and not field.hidden:
            self._draft.add(Run("{", field.marks))
            for piece in pieces:
                literal = len(piece.text) * piece.literal
                self._draft.leave_out("field_code", -literal)
                text = piece.text.replace("\n", " ").replace("\r", " ")
                self._draft.add(Run(text, field.marks | piece.marks, literal=piece.literal))
            self._draft.add(Run("}", field.marks))
            field.start = len(self._runs)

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
                shown.marks, result = field.marks, shown.text
                draft.add(shown)
                if result == values.PENDING:
                    annotations = draft.annotations
                    draft.references.append((shown, annotations, len(annotations.fields)))
        draft.annotations.fields.append(
            Field(field.number, field.block, name, code.strip(), result, True)
        )
        if draft.profile.fields == "code":
            self._empty(field.start, "field_result")
        elif link := field_codes.link(name, code):
            for run in self._runs[field.start :]:
                run.link = run.link or link
        self._open.pop()
        if not self._open:
            self.finish()

    def finish(self) -> None:
        """The story, or its last open field, has ended."""
        for field in self._open:
            self._abandon(field)
        self._open.clear()
        self._runs.clear()
        self._instructions.clear()
        self._draft.in_fields = None

    def _abandon(self, field: _Open) -> None:
        code = (field.code or "").strip()
        name = field_codes.field_name(code)
        self._draft.annotations.fields.append(
            Field(field.number, field.block, name, code, "", False)
        )
        self._draft.scope.report("unclosed_field", name or "with no separator")

    def _empty(self, start: int, reason: str) -> None:
        for run in self._runs[start:]:
            if self._instructions.pop(id(run), None) is None:
                characters = run.item.characters if isinstance(run.item, Equation) else 0
                self._draft.leave_out(reason, len(run.text) if run.literal else characters)
                run.text, run.item = "", None
        del self._runs[start:]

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

    def character(self, element: Element, marks: Marks, *, hidden: bool) -> None:
        """One `fldChar`."""
        kind = element.get(W + "fldCharType")
        if kind == "begin":
            self.begin(child(element, W + "ffData"), marks, hidden=hidden)
        elif kind == "separate":
            self.separate()
        elif kind == "end":
            self.end()
