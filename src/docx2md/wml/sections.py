"""Section properties (§17.6), and which header and footer each section has (§17.10)."""

from docx2md.model.annotations import Section
from docx2md.opc import names
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.properties import twips
from docx2md.wml.vocabulary import R, W, children, integer, switched_on, value

PAGE_KINDS = ("default", "first", "even")
_REFERENCES = {W + "headerReference": "header", W + "footerReference": "footer"}


def read_section(draft: Draft, element: Element | None) -> None:
    """End a section at the last block. It inherits each header and footer that it lacks."""
    scope, sections = draft.scope, draft.annotations.sections
    if draft.story.id != "main" or scope.name.within:
        return
    settings = children(element)
    if (change := settings.get(W + "sectPrChange")) is not None:
        draft.revision("format", "section", change, None)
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
    size = settings.get(W + "pgSz")
    sections.append(
        Section(
            last_block=draft.block - 1,
            parts=parts,
            title_page=switched_on(settings.get(W + "titlePg")),
            start=value(settings.get(W + "type")) or "nextPage",
            page_twips=(twips(value(size, W + "w")), twips(value(size, W + "h"))),
            orientation=value(size, W + "orient") or "portrait",
            columns=integer(value(settings.get(W + "cols"), W + "num")) or 1,
        )
    )
