"""SmartArt (§21.4): the text of its nodes, as the outline that its author typed."""

from docx2md.model.blocks import ListItem
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.drawing.shape_text import shape_paragraph
from docx2md.wml.vocabulary import DGM, A, integer


def read_diagram(draft: Draft, root: Element) -> None:
    points = {point.get("modelId"): point for point in root.iter(DGM + "pt")}
    links = [link for link in root.iter(DGM + "cxn") if link.get("type", "parOf") == "parOf"]
    below: dict[str | None, list[str | None]] = {}
    for link in sorted(links, key=lambda link: integer(link.get("srcOrd")) or 0):
        # A label on the arrow to a node comes before it, and one on the arrow from it after.
        labels = (link.get("parTransId"), link.get("destId"), link.get("sibTransId"))
        below.setdefault(link.get("srcId"), []).extend(filter(None, labels))

    tops = sorted(points, key=lambda key: points[key].get("type") != "doc")
    waiting = [(key, 0) for key in reversed(tops)]
    while waiting:
        key, level = waiting.pop()
        point = points.pop(key, None)
        if point is None or point.get("type") == "pres":  # Those only lay the nodes out.
            continue
        shown = False
        for element in point.iter(A + "p"):
            paragraph = shape_paragraph(draft, element)
            if paragraph.text.strip():
                paragraph.numbering = ListItem("•", True, "diagram", level)
                draft.story.blocks.append(paragraph)
                shown = True
        waiting += [(inner, level + shown) for inner in reversed(below.get(key, []))]
