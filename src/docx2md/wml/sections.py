"""Section properties (§17.6), and which header and footer each section has (§17.10)."""

from docx2md.model.annotations import Section
from docx2md.opc import names
from docx2md.opc.xml import Element
from docx2md.wml import revisions
from docx2md.wml.draft import Draft
from docx2md.wml.numerals import numeral
from docx2md.wml.properties import twips
from docx2md.wml.vocabulary import R, W, child, children, integer, switched_on, value

PAGE_KINDS = ("default", "first", "even")
_NOTE_FORMATS = {"footnote": "decimal", "endnote": "lowerRoman"}
_REFERENCES = {W + "headerReference": "header", W + "footerReference": "footer"}


def read_section(draft: Draft, element: Element | None) -> None:
    """End a section at the last block. It inherits each header and footer that it lacks."""
    scope, sections = draft.scope, draft.annotations.sections
    if draft.story.id != "main" or scope.name.within:
        return
    settings = children(element)
    if (change := settings.get(W + "sectPrChange")) is not None:
        revisions.record(draft, "format", "section", change, None)
        if draft.profile.tracked == "original":
            settings = children(children(change).get(W + "sectPr"))
    parts = dict(sections[-1].parts) if sections else {}
    for reference in () if element is None else element.iterchildren(*_REFERENCES):
        page = reference.get(W + "type", "default")
        relationship = scope.relationship(reference.get(R + "id"))
        if relationship is None or relationship.external:
            scope.report("missing_relationship", reference.get(R + "id", "no id"))
        else:
            key = _REFERENCES[str(reference.tag)], page if page in PAGE_KINDS else "default"
            parts[key] = names.resolve(scope.part, relationship.target)
    size, margins = settings.get(W + "pgSz"), settings.get(W + "pgMar")
    left, top, right = (abs(twips(value(margins, W + e)) or 0) for e in ("left", "top", "right"))
    left += twips(value(margins, W + "gutter")) or 0
    _number_notes(draft, settings)
    sections.append(
        Section(
            last_block=draft.block - 1,
            parts=parts,
            title_page=switched_on(settings.get(W + "titlePg")),
            start=value(settings.get(W + "type")) or "nextPage",
            page_twips=(twips(value(size, W + "w")), twips(value(size, W + "h"))),
            orientation=value(size, W + "orient") or "portrait",
            columns=integer(value(settings.get(W + "cols"), W + "num")) or 1,
            margin_twips=None if margins is None else (left, top, right),
        )
    )


def end_last_section(draft: Draft) -> None:
    sections = draft.annotations.sections
    if not sections or sections[-1].last_block < draft.block - 1:
        read_section(draft, None)


def _number_notes(draft: Draft, section: dict[str, Element]) -> None:
    """§17.11. There are no pages to restart on, so such a count runs on."""
    numbers, notes, draft.notes = draft.annotations.note_numbers, draft.notes, []
    for kind, usual in _NOTE_FORMATS.items():
        own = [note for note in dict.fromkeys(notes) if note.startswith(kind)]
        if not (own := [note for note in own if note not in numbers]):
            continue
        tag = f"{W}{kind}Pr"
        given = children(section.get(tag)) or children(child(draft.home.settings, tag))
        start = max(integer(value(given.get(W + "numStart"))) or 1, 1)
        if value(given.get(W + "numRestart")) != "eachSect":
            start += draft.home.tally.notes[kind]
        draft.home.tally.notes[kind] += len(own)
        for number, note in enumerate(own, start):
            numbers[note] = number, numeral(number, value(given.get(W + "numFmt")) or usual)
