"""Entries and events in PREMIS 3, the Library of Congress's vocabulary for preservation."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import IO, TypeAlias

from lxml import etree
from lxml.builder import ElementMaker

from docx2md import terminal
from docx2md.archive.handover import excerpt
from docx2md.archive.results import Entry, Event
from docx2md.opc.xml import Element
from docx2md.reading.formats import Format
from docx2md.storage import urls

_PREMIS, _XSI = "http://www.loc.gov/premis/v3", "http://www.w3.org/2001/XMLSchema-instance"
_PREFIXES = {"premis": _PREMIS, "xsi": _XSI}
_element = ElementMaker(namespace=_PREMIS, nsmap=_PREFIXES)
_Identify: TypeAlias = Callable[[Entry], Format]
_IDENTIFYING = {
    "Entry": ("path", "version", "sha256", "length", "modified_ns", "added", "origin"),
    "Event": ("time", "kind", "outcome", "path", "sha256", "detail", "agent"),
}
_EVENT_TYPES = {
    "ingest": "ingestion",
    "verify": "fixity check",
    "repair": "recovery",
    "removal": "deletion",
    "loss": "metadata modification",
    "export": "dissemination",
    "replication": "replication",
}


def write(
    file: IO[bytes], names: dict[Entry, str], events: dict[int, Event], identify: _Identify
) -> None:
    """`names` has each entry's place in the bag."""
    with etree.xmlfile(file, encoding="UTF-8") as out:
        out.write_declaration()
        with out.element(f"{{{_PREMIS}}}premis", {"version": "3.0"}, _PREFIXES):
            for element in _elements(names, events, identify):
                out.write(element, pretty_print=True)


def _elements(
    names: dict[Entry, str], events: dict[int, Event], identify: _Identify
) -> Iterator[Element]:
    objects = defaultdict(list)
    for entry in names:
        objects[entry.path, entry.sha256].append(_uuid(entry))
    linked = defaultdict(list)
    for number, event in events.items():
        linked[event.path, event.sha256].append(_uuid(number, event))

    # The store itself is an object too: the subject of events that concern no one file.
    store = _uuid(*list(events.values())[:1])
    yield _object("intellectualEntity", _identifier("object", "UUID", store))
    for entry, name in names.items():
        yield _file(entry, name, identify(entry), linked[entry.path, entry.sha256])
    for number, event in events.items():
        yield _event(number, event, objects.get((event.path or "", event.sha256 or ""), [store]))
    for kind, agent in sorted({each for event in events.values() for each in _agents(event)}):
        described = _leaf("agentName", agent), _leaf("agentType", kind)
        yield _element("agent", _identifier("agent", kind, agent), *described)


def _agents(event: Event) -> list[tuple[str, str]]:
    return [("software", event.agent), *([("person", event.operator)] if event.operator else [])]


def _file(entry: Entry, name: str, format: Format, event_ids: list[str]) -> Element:
    facts = {
        "recorded path": entry.path,
        "version": str(entry.version),
        "modified": entry.modified,
        "origin": urls.without_secrets(entry.origin) if urls.is_url(entry.origin) else None,
        "mode": None if entry.mode is None else f"{entry.mode:03o}",
    }
    properties = (
        _element(
            "significantProperties",
            _leaf("significantPropertiesType", kind),
            _leaf("significantPropertiesValue", value),
        )
        for kind, value in facts.items()
        if value
    )
    digest = _leaf("messageDigestAlgorithm", "SHA-256"), _leaf("messageDigest", entry.sha256)
    characteristics = _element(
        "objectCharacteristics",
        _element("fixity", *digest),
        _leaf("size", str(entry.length)),
        _format(format),
    )
    return _object(
        "file",
        _identifier("object", "UUID", _uuid(entry)),
        *properties,
        characteristics,
        _leaf("originalName", name),
        *(_identifier("linkingEvent", "UUID", id) for id in event_ids),
    )


def _format(format: Format) -> Element:
    found = _element("format", _element("formatDesignation", _leaf("formatName", format.name)))
    if format.pronom:
        key = _leaf("formatRegistryName", "PRONOM"), _leaf("formatRegistryKey", format.pronom)
        found.append(_element("formatRegistry", *key))
    return found


def _event(number: int, event: Event, object_ids: list[str]) -> Element:
    subject = " ".join(filter(None, [event.path, event.sha256 and f"(SHA-256 {event.sha256})"]))
    detail = excerpt.without_places(event)
    details = [
        f"{subject}: {detail}" if subject else detail,
        *filter(None, [event.note]),
    ]
    return _element(
        "event",
        _identifier("event", "UUID", _uuid(number, event)),
        _leaf("eventType", _EVENT_TYPES[event.kind]),
        _leaf("eventDateTime", event.time),
        *(_element("eventDetailInformation", _leaf("eventDetail", each)) for each in details),
        _element("eventOutcomeInformation", _leaf("eventOutcome", event.outcome)),
        *(_identifier("linkingAgent", *agent) for agent in _agents(event)),
        *(_identifier("linkingObject", "UUID", id) for id in object_ids),
    )


def _uuid(*facts: Entry | Event | int) -> str:
    """Derived and not random, so that exports of any release give one thing one name.

    The text is spelled as a tuple, and must never change.
    """
    spelled = [str(fact) if isinstance(fact, int) else _spelled(fact) for fact in facts]
    text = f"({spelled[0]},)" if len(spelled) == 1 else f"({', '.join(spelled)})"
    return str(uuid.uuid5(uuid.NAMESPACE_OID, text))


def _spelled(fact: Entry | Event) -> str:
    kind = "Entry" if isinstance(fact, Entry) else "Event"
    return f"{kind}({', '.join(f'{name}={getattr(fact, name)!a}' for name in _IDENTIFYING[kind])})"


def _object(kind: str, *children: Element) -> Element:
    return _element("object", {f"{{{_XSI}}}type": f"premis:{kind}"}, *children)


def _identifier(of: str, kind: str, value: str) -> Element:
    name = f"{of}Identifier"
    return _element(name, _leaf(f"{name}Type", kind), _leaf(f"{name}Value", value))


def _leaf(name: str, text: str) -> Element:
    """XML cannot hold a control character or U+FFFE, even as a reference."""
    return _element(name, re.sub("[\ufffe\uffff]", "\ufffd", terminal.one_line(text)))
