"""Where each element lies in its part's bytes. lxml does not say, so expat counts them again."""

import re
from xml.parsers import expat

from docx2md.errors import InvalidXmlStructure
from docx2md.opc import xml
from docx2md.opc.xml import Element

_TAG = re.compile(r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")


def element_spans(data: bytes, root: Element, name: str) -> dict[Element, tuple[int, int]]:
    """The byte range of each element of `root`, which `xml.parse` has made from `data`."""
    encoding = xml.admit(data, name)
    parser = expat.ParserCreate(encoding)
    elements = root.iter()
    spans: dict[Element, tuple[int, int]] = {}
    opened: list[tuple[Element | None, int]] = []

    def tag_at(start: int) -> str:
        size = 64
        while not (tag := _TAG.match(data[start : start + size].decode(encoding, "ignore"))):
            size *= 4
        return tag[0]

    def leave(_: str) -> None:
        element, start = opened.pop()
        last, tag = start, tag_at(start)
        if not tag.endswith("/>"):
            last, tag = parser.CurrentByteIndex, tag_at(parser.CurrentByteIndex)
        if element is not None:
            spans[element] = start, last + len(tag.encode(encoding))

    parser.StartElementHandler = lambda *_: opened.append(
        (next(elements, None), parser.CurrentByteIndex)
    )
    parser.EndElementHandler = leave
    try:
        parser.Parse(data, False)  # Not final: a salvaged part stops short.
    except expat.ExpatError as error:
        raise InvalidXmlStructure(f"{name} cannot be located: {error}") from error
    return spans
