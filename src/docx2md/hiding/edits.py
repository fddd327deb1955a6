"""Small changes to WordprocessingML that leave it valid."""

from collections.abc import Iterable

from docx2md.opc.xml import Element
from docx2md.wml.vocabulary import MC, A, M, W, child, value

TEXTS = (W + "t", W + "delText", M + "t", A + "t")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_NEED_A_PARAGRAPH = ("tc", "txbxContent", "hdr", "ftr", "footnote", "endnote", "comment")


def remove(element: Element) -> None:
    """And the run around it, if nothing else is in that."""
    if (parent := element.getparent()) is None:
        return
    parent.remove(element)
    is_empty = all(each.tag in (W + "rPr", M + "rPr") for each in parent)
    if is_empty and parent.tag in (W + "r", M + "r", W + "drawing", W + "pict"):
        remove(parent)
    elif is_empty and parent.tag == MC + "Choice" and (whole := parent.getparent()) is not None:
        remove(whole)


def remove_all(root: Element, *tags: str) -> None:
    for element in list(root.iter(*tags)):
        remove(element)


def unwrap(element: Element, *but: str) -> None:
    """Put its children in its place."""
    if (parent := element.getparent()) is not None:
        for inner in [each for each in element if each.tag not in but]:
            element.addprevious(inner)
        parent.remove(element)


def is_attached(element: Element) -> bool:
    *_, top = element, *element.iterancestors()
    return top is element.getroottree().getroot()


def is_veiled(settings: Element | None) -> bool:
    """Whether a run's own properties hide it, or put it on black."""
    fills = value(child(settings, W + "highlight")), value(child(settings, W + "shd"), W + "fill")
    is_hidden = (flag := child(settings, W + "vanish")) is not None and value(flag) in (None, "1")
    return is_hidden or not {"black", "000000"}.isdisjoint(fills)


def new(beside: Element, name: str, **attributes: str) -> Element:
    return beside.makeelement(W + name, {W + key: value for key, value in attributes.items()})


def set_text(element: Element, text: str) -> None:
    """Make any content of a run this text."""
    element.clear()
    element.tag = element.tag if element.tag in (*TEXTS, W + "instrText") else W + "t"
    element.text = text
    element.set(_SPACE, "preserve")


def text_in(elements: Iterable[Element]) -> str:
    pieces = (each for element in elements for each in element.iter(W + "p", *TEXTS))
    return "".join(" " if each.tag == W + "p" else each.text or "" for each in pieces)


def repair(root: Element) -> None:
    """After removals: no empty row or table, no cell without a paragraph, no half of a bookmark."""
    for name, needed in (("tr", "tc"), ("tbl", "tr")):
        for each in list(root.iter(W + name)):
            if next(each.iter(W + needed), None) is None:
                remove(each)
    for holder in root.iter(*(W + name for name in _NEED_A_PARAGRAPH)):
        blocks = [each for each in holder if each.tag in (W + "p", W + "tbl", W + "sdt")]
        ends_in_table = holder.tag == W + "tc" and blocks and blocks[-1].tag == W + "tbl"
        if ends_in_table or next(holder.iter(W + "p"), None) is None:
            holder.append(new(holder, "p"))
    starts, ends = (
        {e.get(W + "id"): e for e in root.iter(W + n)} for n in ("bookmarkStart", "bookmarkEnd")
    )
    for id in ends.keys() - starts.keys():
        remove(ends[id])
    for id in starts.keys() - ends.keys():
        starts[id].addnext(new(root, "bookmarkEnd", id=id or ""))
