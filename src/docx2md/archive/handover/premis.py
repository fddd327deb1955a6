"""Entries and events in PREMIS 3, the Library of Congress's vocabulary for preservation."""

import html
import re
import uuid
from collections import defaultdict
from collections.abc import Iterator

from docx2md import terminal
from docx2md.archive.results import Entry, Event, iso_time

_ROOT = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<premis:premis xmlns:premis="http://www.loc.gov/premis/v3" '
    'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" version="3.0">\n'
)
_EVENT_TYPES = {
    "ingest": "ingestion",
    "verify": "fixity check",
    "repair": "recovery",
    "removal": "deletion",
    "loss": "metadata modification",
}


def document(names: dict[Entry, str], events: dict[int, Event]) -> Iterator[str]:
    """The XML in pieces. `names` has each entry's place in the bag."""
    yield _ROOT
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
        yield _file(entry, name, linked[entry.path, entry.sha256])
    for number, event in events.items():
        yield _event(number, event, objects.get((event.path or "", event.sha256 or ""), [store]))
    for agent in sorted({event.agent for event in events.values()}):
        described = _leaf("agentName", agent), _leaf("agentType", "software")
        yield _node("agent", _identifier("agent", "software", agent), *described) + "\n"
    yield "</premis:premis>\n"


def _file(entry: Entry, name: str, event_ids: list[str]) -> str:
    facts = {
        "recorded path": entry.path,
        "version": str(entry.version),
        "modified": iso_time(entry.modified_ns),
        "origin": entry.origin,
    }
    properties = (
        _node(
            "significantProperties",
            _leaf("significantPropertiesType", kind),
            _leaf("significantPropertiesValue", value),
        )
        for kind, value in facts.items()
    )
    digest = _leaf("messageDigestAlgorithm", "SHA-256"), _leaf("messageDigest", entry.sha256)
    characteristics = _node(
        "objectCharacteristics",
        _node("fixity", *digest),
        _leaf("size", str(entry.length)),
        _node("format", _node("formatDesignation", _leaf("formatName", "unknown"))),
    )
    return _object(
        "file",
        _identifier("object", "UUID", _uuid(entry)),
        *properties,
        characteristics,
        _leaf("originalName", name),
        *(_identifier("linkingEvent", "UUID", id) for id in event_ids),
    )


def _event(number: int, event: Event, object_ids: list[str]) -> str:
    subject = f"{event.path or ''} (SHA-256 {event.sha256}): " if event.sha256 else ""
    element = _node(
        "event",
        _identifier("event", "UUID", _uuid(number, event)),
        _leaf("eventType", _EVENT_TYPES[event.kind]),
        _leaf("eventDateTime", event.time),
        _node("eventDetailInformation", _leaf("eventDetail", subject + event.detail)),
        _node("eventOutcomeInformation", _leaf("eventOutcome", event.outcome)),
        _identifier("linkingAgent", "software", event.agent),
        *(_identifier("linkingObject", "UUID", id) for id in object_ids),
    )
    return element + "\n"


def _uuid(*facts: object) -> str:
    """Derived and not random, so that two exports call the same thing by the same name."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(facts)))


def _object(kind: str, *children: str) -> str:
    return f'<premis:object xsi:type="premis:{kind}">{"".join(children)}</premis:object>\n'


def _identifier(of: str, kind: str, value: str) -> str:
    name = f"{of}Identifier"
    return _node(name, _leaf(f"{name}Type", kind), _leaf(f"{name}Value", value))


def _node(name: str, *children: str) -> str:
    return f"<premis:{name}>{''.join(children)}</premis:{name}>"


def _leaf(name: str, text: str) -> str:
    """XML cannot hold a control character or U+FFFE, even as a reference."""
    return _node(name, html.escape(re.sub("[\ufffe\uffff]", "\ufffd", terminal.one_line(text))))
