"""Namespaces, and tolerant readers of attribute values: an odd value is no value.

The reader knows only Transitional names. A Strict tree is renamed before it is read. Hot loops go
over `element[:]`, since lxml makes a short list in half the time that it sets up an iterator.
"""

import re
from functools import lru_cache

from docx2md.opc.xml import Element, tag_of

_OOXML = "{http://schemas.openxmlformats.org/"
_MICROSOFT = "{http://schemas.microsoft.com/office/"
W = _OOXML + "wordprocessingml/2006/main}"
R = _OOXML + "officeDocument/2006/relationships}"
M = _OOXML + "officeDocument/2006/math}"
A = _OOXML + "drawingml/2006/main}"
C = _OOXML + "drawingml/2006/chart}"
CX = _MICROSOFT + "drawing/2014/chartex}"
S = _OOXML + "spreadsheetml/2006/main}"
SVG = _MICROSOFT + "drawing/2016/SVG/main}"
DGM = _OOXML + "drawingml/2006/diagram}"
PIC = _OOXML + "drawingml/2006/picture}"
WP = _OOXML + "drawingml/2006/wordprocessingDrawing}"
MC = _OOXML + "markup-compatibility/2006}"
W14 = _MICROSOFT + "word/2010/wordml}"
W15 = _MICROSOFT + "word/2012/wordml}"
WNE = _MICROSOFT + "word/2006/wordml}"
V = "{urn:schemas-microsoft-com:vml}"
OFFICE = "{urn:schemas-microsoft-com:office:office}"

STRICT = "{http://purl.oclc.org/ooxml/"
VAL = W + "val"
OFF = ("0", "false", "off")

TEXT_TAGS = (W + "t", W + "delText", W + "instrText", W + "delInstrText", M + "t")
"""The elements whose characters the text ledger counts."""

_UNDERSTOOD = {W, R, M, A, C, DGM, PIC, WP, W14, W15, V, OFFICE} | {
    _MICROSOFT + "word/2010/wordprocessingShape}",
    _MICROSOFT + "word/2010/wordprocessingGroup}",
    _MICROSOFT + "word/2010/wordprocessingCanvas}",
    _MICROSOFT + "word/2010/wordprocessingDrawing}",
    _MICROSOFT + "drawing/2010/main}",
}


@lru_cache(1024)
def transitional_name(name: str) -> str:
    if not name.startswith(STRICT):
        return name
    return _OOXML + name[len(STRICT) :].replace("/", "/2006/", 1)


def transitional(top: Element) -> Element:
    """`top`, with every Strict name in it renamed if it is Strict itself."""
    return from_strict(top) if str(top.tag).startswith(STRICT) else top


def from_strict(top: Element) -> Element:
    for element in top.iter():
        if (tag := tag_of(element)).startswith(STRICT):
            element.tag = transitional_name(tag)
        for name, value in element.items():
            if name.startswith(STRICT):
                element.set(transitional_name(name), value)
    return top


def chosen_branch(alternate: Element) -> Element | None:
    """The first Choice whose namespaces we all understand, else the Fallback (Part 3)."""
    for branch in alternate:
        if branch.tag == MC + "Fallback":
            return branch
        if branch.tag == MC + "Choice":
            known = branch.nsmap
            required = (known.get(prefix) for prefix in branch.get("Requires", "").split())
            if all(transitional_name(f"{{{uri}}}") in _UNDERSTOOD for uri in required):
                return branch
    return None


def children(element: Element | None) -> dict[str, Element]:
    """The direct children by tag. Changes hold stale properties, so descendants never count."""
    found: dict[str, Element] = {}
    for each in () if element is None else element[:]:
        found[each.tag] = each  # type: ignore[index]
    return found


def child(element: Element | None, tag: str) -> Element | None:
    """The first child with `tag`. For an early child, this is several times faster than `find`."""
    if element is None or not (count := len(element)):
        return None
    if (first := element[0]).tag == tag:
        return first
    for candidate in element[1:] if count < 8 else element:  # A list, while that is short.
        if candidate.tag == tag:
            return candidate
    return None


def value(element: Element | None, name: str = VAL) -> str | None:
    return None if element is None else element.get(name)


def is_on(setting: str | None) -> bool:
    """An on/off property that is present without a value is on."""
    return setting is None or setting.strip().lower() not in OFF


def switched_on(element: Element | None, name: str = VAL) -> bool:
    return element is not None and is_on(element.get(name))


def integer(text: str | None, base: int = 10) -> int | None:
    if text is None or len(text) > 20:
        return None
    try:
        return int(text.strip().removesuffix(".0"), base)
    except ValueError:
        return None


def identifier(text: str | None) -> str:
    """An id in one spelling: `01` and `1` are the same number."""
    number = integer(text)
    return (text or "") if number is None else str(number)


def count_text(element: Element) -> int:
    return sum(len(text.text or "") for text in element.iter(TEXT_TAGS))


def xml_safe(text: str) -> str:
    """Text from another format, with only what XML can hold: nothing above expects more."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
