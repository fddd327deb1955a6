"""The record of a tracked change, with as much of its text as a reader could see."""

from collections.abc import Iterator

from docx2md.model.annotations import Revision
from docx2md.opc.xml import Element
from docx2md.wml import colours, properties
from docx2md.wml.concealment import looks
from docx2md.wml.concealment.withholding import REDACTED
from docx2md.wml.draft import Draft
from docx2md.wml.vocabulary import MC, M, W, child, value

_TEXTS = (W + "t", W + "delText", M + "t")
_DRAWINGS = (W + "drawing", W + "pict", W + "object", MC + "Fallback")


def record(draft: Draft, kind: str, target: str, change: Element, content: Element | None) -> None:
    text = ""
    if content is not None and (draft.profile.concealed or not draft.is_flat):
        # A drawing that stays is a story with changes of its own, and may not be on the page.
        skipped = _DRAWINGS[-1:] if kind == "deletion" else _DRAWINGS
        for piece in _pieces(draft, content, skipped):
            text += "" if piece == REDACTED and text.endswith(piece) else piece
    author, date = change.get(W + "author"), change.get(W + "date")
    found = Revision(draft.block, kind, target, author, date, text.removeprefix("\n"))
    draft.annotations.revisions.append(found)


def _pieces(draft: Draft, content: Element, skipped: tuple[str, ...]) -> Iterator[str]:
    waiting = [content]
    while waiting:
        element = waiting.pop()
        if element.tag in _TEXTS:
            yield _seen(draft, element)
        elif element.tag not in skipped:
            if element.tag == W + "p":  # A row's or cell's paragraphs must not run together.
                yield "\n"
            waiting += element[::-1]


def _seen(draft: Draft, text: Element) -> str:
    """The run may be one that is never read, so its look is worked out from the XML around it."""
    settings = child(next(text.iterancestors(W + "p"), None), W + "pPr")
    paragraph = draft.scope.document.formats[value(child(settings, W + "pStyle")), ()]
    look = paragraph[properties.run_properties(child(text.getparent(), W + "rPr"))]
    if look.hidden and not draft.profile.hidden:
        return ""
    if draft.profile.concealed or not (look.font.colour or look.is_unusual):
        return text.text or ""
    holder = next(text.iterancestors(W + "tc", W + "txbxContent"), None)
    shading = paragraph.definition.shading
    if (own := child(settings, W + "shd")) is not None:
        shading = colours.shading(own)
    if not shading and holder is not None:
        own = child(child(holder, W + "tcPr"), W + "shd")
        shading = colours.box_fill(holder) if holder.tag != W + "tc" else colours.CLEAR
        shading = shading if own is None else colours.shading(own)
    found = looks.reason_here(draft, look.font, shading or draft.shading)
    return (text.text or "") if found is None else REDACTED if found == looks.BLACKED_OUT else ""
