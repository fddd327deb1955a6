"""DrawingML's own paragraphs (§21.1.2), as charts, diagrams and canvases hold them."""

from docx2md.model.blocks import Paragraph, Run
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.vocabulary import A, child, integer, value


def shape_paragraph(draft: Draft, element: Element) -> Paragraph:
    runs = []
    for piece in element:
        if piece.tag == A + "br":
            runs.append(Run("\n"))
        elif (text := child(piece, A + "t")) is not None:
            look = child(piece, A + "rPr")
            baseline = integer((value(look, "baseline") or "").removesuffix("%")) or 0
            present = {
                "bold": value(look, "b") in ("1", "true"),
                "italic": value(look, "i") in ("1", "true"),
                "superscript": baseline > 0,
                "subscript": baseline < 0,
            }
            marks = frozenset(mark for mark, on in present.items() if on)
            runs.append(Run((text.text or "").replace("\r", " "), marks))
    return Paragraph(draft.take_id(), runs, xml_span=draft.span(element))
