"""The one XML parser: no DTD, no entities, no network, and only UTF-8 or UTF-16."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeAlias

from lxml import etree

from docx2md.errors import Error, InvalidXmlStructure, ResourceLimit, UnsupportedFeature
from docx2md.limits import FIXED

Element: TypeAlias = etree._Element

# A comment or processing instruction would cut an element's `.text` short, so both are removed.
_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
    "collect_ids": False,
}
# The root follows the declaration at once, so there is no room for a DTD. Nearly every part does.
_PLAIN_PROLOG = re.compile(
    rb"""(\xef\xbb\xbf)?(<\?xml version=["']1\.0["']( encoding=["'](UTF|utf)-8["'])?"""
    rb"""( standalone=["'](yes|no)["'])? ?\?>)?\s*<[A-Za-z][^\0]"""
)
_DECLARED = re.compile(r"""\ufeff?<\?xml\s[^>]*?encoding\s*=\s*["']([^"']*)""")
_OPENINGS = (
    (b"\xff\xfe\0\0", "utf-32"),
    (b"\0\0", "utf-32"),
    (b"<\0\0\0", "utf-32"),
    (b"\x4c\x6f\xa7\x94", "ebcdic"),
    (codecs.BOM_UTF16_LE, "utf-16le"),
    (b"<\0", "utf-16le"),
    (codecs.BOM_UTF16_BE, "utf-16be"),
    (b"\0<", "utf-16be"),
)
_SIP = 1 << 15  # So little that its tree is still in the processor's cache when it is read.
_OVER_LIMIT = ("excessive depth", "huge text", "too long", "limit exceeded", "huge input")


def parse(data: bytes, name: str, *, long_texts: bool = False) -> Element:
    """The root of the part `name`. `long_texts` lifts the fixed limits, for a file of parts."""
    options: dict[str, Any] = _OPTIONS | {"huge_tree": long_texts}
    parser = etree.XMLParser(encoding=admit(data, name), **options)
    try:
        root: Element = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise _refusal(error, name) from error
    return root


def grow(pieces: Iterable[bytes], name: str) -> Iterator[Element]:
    """The root of a part after each piece of it, for a caller that drops what it has read.

    Only an element's last child can be unfinished. After a fault, the root is yielded once more
    with what came before the fault.
    """
    pieces = iter(pieces)
    first = next(pieces, b"")
    encoding = admit(first, name)
    tag = root_tag(first, name)
    parser = etree.XMLPullParser(["start"], tag=tag, encoding=encoding, **_OPTIONS)
    root = None
    sips = ([p[at : at + _SIP] for at in range(0, len(p), _SIP)] for p in chain([first], pieces))
    for piece in chain(chain.from_iterable(sips), [None]):
        fault = None
        try:
            parser.close() if piece is None else parser.feed(piece)
        except etree.XMLSyntaxError as error:
            fault = _refusal(error, name)
        # At an undefined entity lxml raises nothing, and takes the next piece for a new document.
        if not fault and (log := parser.feed_error_log) and (fatal := [*log.filter_from_fatals()]):
            cause = f"{fatal[0].message}, line {fatal[0].line}, column {fatal[0].column}"
            fault = InvalidXmlStructure(f"{name} is not well-formed XML: {cause}")
        for _, element in parser.read_events():
            root = element if root is None else root
        if root is not None:
            yield root
        if fault:
            raise fault


def root_tag(opening: bytes, name: str) -> str:
    """The root's tag, from the first bytes of a part and without parsing any further."""
    parser = etree.XMLPullParser(["start"], encoding=admit(opening, name), **_OPTIONS)
    for start in range(0, len(opening), 512):
        fault = None
        try:
            parser.feed(opening[start : start + 512])
        except etree.XMLSyntaxError as error:
            fault = _refusal(error, name)
        for _, element in parser.read_events():
            return str(element.tag)
        if fault:
            raise fault
    raise InvalidXmlStructure(f"{name} is not well-formed XML: it has no root element")


def parse_html(text: str, name: str) -> Element | None:
    """The root of an imported page. This parser repairs bad markup, and knows no DTD's entities."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True
    )
    root: Element | None = etree.fromstring(text.encode() or b" ", parser)
    for entry in parser.error_log:
        # At a limit the parser stops and gives what it has, which would lose the rest unsaid.
        if limit := _limit(entry.message, name):
            raise limit
    return root


def local_name(element: Element) -> str:
    return tag_of(element).rpartition("}")[2]


def tag_of(element: Element) -> str:
    """With comments and instructions removed, every tag is a string."""
    return element.tag  # type: ignore[return-value]


def admit(opening: bytes, name: str) -> str:
    """The part's encoding, once it is known to be allowed and to have no DTD."""
    if _PLAIN_PROLOG.match(opening):
        return "utf-8"
    encoding = next((e for mark, e in _OPENINGS if opening.startswith(mark)), "utf-8")
    named = encoding
    if encoding.startswith(("utf-8", "utf-16")):
        declared = _DECLARED.match(opening[:1024].decode(encoding, "replace"))
        named = declared[1] if declared else encoding
    # Writers often declare the one and store the other; the first bytes leave no doubt which.
    if not re.fullmatch("utf-?(8|16([lb]e)?)|(us-)?ascii", named, re.IGNORECASE):
        raise UnsupportedFeature(f"{name} is encoded as {named}; a part must be UTF-8 or UTF-16")
    _refuse_dtd(opening, encoding, name)
    return encoding


class _RootReached(Exception):
    pass


class _Prolog:
    def start(self, *_: object) -> None:
        raise _RootReached


def _refuse_dtd(opening: bytes, encoding: str, name: str) -> None:
    """lxml has no switch that refuses a DOCTYPE, and expands its entities in attributes."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, ParseError

    gate = DefusedXMLParser(target=_Prolog(), encoding=encoding, forbid_dtd=True)
    try:
        gate.feed(opening[: 1 << 20])
    except _RootReached:
        return
    except DefusedXmlException as error:
        raise InvalidXmlStructure(f"{name} has a DTD, which a package may not") from error
    except ParseError as error:
        raise InvalidXmlStructure(f"{name} is not well-formed XML: {error}") from error
    raise InvalidXmlStructure(f"{name} is not well-formed XML: it has no root element")


def _limit(said: str, name: str) -> ResourceLimit | None:
    if not any(sign in said.lower() for sign in _OVER_LIMIT):
        return None
    limit = "xml_depth" if "depth" in said else "xml_text_bytes"
    return ResourceLimit(f"{name} is past the fixed limit {limit} of {FIXED[limit]}")


def _refusal(error: etree.XMLSyntaxError, name: str) -> Error:
    said = " ".join(str(error.msg).split())
    if limit := _limit(said, name):  # First, since libxml2 2.12 calls that a lack of memory.
        return limit
    if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
        return ResourceLimit(f"there is not enough memory to parse {name}")
    return InvalidXmlStructure(f"{name} is not well-formed XML: {said}")
