"""What a file holds that a reader would not see. Nothing is fetched or run to find it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from docx2md.cover.records import ENCRYPTED, Cover
from docx2md.errors import Encrypted, Error, IntegrityMismatch
from docx2md.model.blocks import with_attachments
from docx2md.opc import names
from docx2md.opc.package import DECLINES, Package
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.inventory import OBJECT_KINDS, Inventory, listings, relationship_kinds
from docx2md.reading.layers import Reading
from docx2md.reading.particulars import particulars
from docx2md.wml.fields import field_codes
from docx2md.wml.vocabulary import W, child, is_on

# In the order of the CSV's columns, which must not move.
KINDS = (
    *("tracked_changes", "comments", "hidden_text", "macros", "embedded_objects"),
    *("external_references", "signatures", "protection", "encryption", "duplicate_names"),
    *("crc_faults", "bytes_outside_members", "faulty_parts", "not_read"),
    *("concealed_text", "people", "document_variables", "custom_properties", "custom_xml"),
    *("sensitivity_labels", "cropped_pictures"),
)
OUTSIDE = ("prefix", "gap", "trailing")

_Sighting: TypeAlias = tuple[str, int, str]
"""A kind, how many, and where."""

_MOST_PLACES = 100
_QUOTED = 300  # Characters.
_HYPERLINK = re.compile(
    r'(?i)(hyperlink: |field: HYPERLINK\s+"?)\s*(https?:|mailto:|tel:|ftp:|www\.)'
)
_BY_RELATIONSHIP = {
    "vbaProject": "macros",
    "signature": "signatures",
    **dict.fromkeys(OBJECT_KINDS, "embedded_objects"),
}
_BY_NAME = {
    b"vbaproject.bin": "macros",
    b"/embeddings/": "embedded_objects",
    b"_xmlsignatures/sig": "signatures",
}
_FETCHING_FIELDS = ("INCLUDETEXT", "INCLUDEPICTURE", "LINK", "DDE", "DDEAUTO", "IMPORT", "DATABASE")


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    count: int
    """Characters of hidden or concealed text, bytes outside members, or else occurrences."""
    where: list[str]
    """The first hundred places, some with what was found there."""


def findings(reading: Reading, inventory: Inventory | None) -> list[Finding]:
    sightings = [*_in_cover(reading.cover)]
    if inventory:
        sightings += [
            *_in_package(inventory.package, inventory.damage),
            *_protection(inventory),
        ]
        for inner in inventory.reader.documents()[1:] if inventory.reader else ():
            sightings += _in_package(inner.package, {})
        in_stories, whole = list(_in_stories(inventory)), reading.afresh()
        every = (story for top in inventory.stories for story in with_attachments(top))
        if any(story.annotations.revisions or story.annotations.concealed for story in every):
            # What this profile removed may hold fields, hidden text or further changes.
            whole = reading.afresh(Profile(tracked="all", concealed=True))
            in_stories = list(_in_stories(Inventory(whole))) or in_stories
        sightings += in_stories
        sightings += _unseen(whole, reading) if inventory.reader else ()
        for diagnostic, count in reading.diagnostics().items():
            faulty = diagnostic.reason in ("faulty_part", "missing_part", "ambiguous_part")
            sightings.append(("faulty_parts" if faulty else "not_read", count, str(diagnostic)))
    counts, places = Counter[str](), dict[str, dict[str, None]]()
    for kind, count, where in sightings:
        if count:
            counts[kind] += count
            places.setdefault(kind, {})[where] = None
    return [
        Finding(kind, counts[kind], sorted(places[kind], key=is_hyperlink)[:_MOST_PLACES])
        for kind in KINDS
        if kind in counts
    ]


def is_hyperlink(place: str) -> bool:
    """Whether an external reference is an ordinary link to the web, which fetches nothing."""
    return bool(_HYPERLINK.match(place))


def _unseen(whole: Reading, reading: Reading) -> Iterator[_Sighting]:
    """`whole` has a log of its own, since looking into a part here does not interpret it."""
    try:
        found = list(stories.each_once(whole.reader, []))
    except DECLINES:  # Something that is deleted is faulty.
        whole = reading.afresh()
        found = list(stories.each_once(whole.reader, []))
    for story in found:
        for block, reason, text in story.annotations.concealed:
            yield (
                "concealed_text",
                len(text) or 1,
                f"{story.id} block {block}, {reason}: {_quoted(text)}",
            )
        for use in (use for use in story.annotations.uses if use.cropped and use.part):
            said = f"{max(use.cropped, 0.01):.0%} of {use.part} is cut off"
            yield "cropped_pictures", 1, f"{story.id} block {use.block}: {said}"
    roles: dict[str, list[str]] = {}
    before = whole.diagnostics()
    for kind, name, value in particulars(whole.reader, found):
        if kind == "people":
            roles.setdefault(value, []).append(name)
        elif kind in KINDS:
            yield kind, 1, f"{name}: {_quoted(value)}"
    yield from (("people", 1, f"{_quoted(who)} ({', '.join(own)})") for who, own in roles.items())
    for fault in sorted(whole.diagnostics().keys() - before.keys() - reading.diagnostics().keys()):
        yield "faulty_parts", 1, str(fault)


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text[:_QUOTED] + "…" * (len(text) > _QUOTED)


def _in_cover(cover: Cover) -> Iterator[_Sighting]:
    if isinstance(cover.reason, Encrypted):
        yield "encryption", 1, "the whole file"
    for span in cover.spans:
        start = span.start + 22 * (span.kind == "end_record")  # Its comment follows the fixed part.
        if span.kind in OUTSIDE or span.kind == "end_record":
            name = "ZIP comment" if span.kind == "end_record" else span.kind
            yield "bytes_outside_members", span.end - start, f"{name} at {start}-{span.end}"


def _in_package(package: Package, damage: dict[int, type[Error]]) -> Iterator[_Sighting]:
    listed = listings(package)
    kinds = relationship_kinds(listed)
    for member in package.members:
        name, key = str(package.named(member.name)), names.part_key(member.name)
        if name.endswith("/"):
            continue
        yield "encryption", member.flags & ENCRYPTED, name
        yield "duplicate_names", package.namesakes(member.name)[0] is not member, name
        yield "crc_faults", damage.get(member.ordinal) is IntegrityMismatch, name
        by_name = (k for mark, k in _BY_NAME.items() if mark in key and not key.endswith(b".rels"))
        if kind := _BY_RELATIONSHIP.get(kinds.get(key, "")) or next(by_name, None):
            yield kind, 1, name
    for listing in listed:
        for each in listing.relationships:
            outside = each.external and not each.target.startswith("#")
            yield "external_references", outside, f"{each.kind}: {each.target}"


def _in_stories(inventory: Inventory) -> Iterator[_Sighting]:
    for top in inventory.stories:
        yield "comments", top.kind == "comment", str(top.part)
        for story in with_attachments(top):
            yield "tracked_changes", len(story.annotations.revisions), str(story.part)
            yield "hidden_text", story.annotations.hidden, str(story.part)
            yield "hidden_text", story.annotations.left_out.get("merged_cell", 0), "a covered cell"
            for address in story.annotations.imported_addresses:
                yield "external_references", 1, f"import: {address[:500]}"
            for field in story.annotations.fields:
                link = field_codes.link(field.name, field.code)
                outside = field.name in _FETCHING_FIELDS or bool(link and not link.internal)
                yield "external_references", outside, f"field: {field.code[:500]}"


def _protection(inventory: Inventory) -> Iterator[_Sighting]:
    reader = inventory.reader
    if reader is None or reader.related("settings") in inventory.package.faults():
        return
    editing = child(reader.settings, W + "documentProtection")
    if editing is not None and is_on(editing.get(W + "enforcement", "0")):
        yield "protection", 1, f"editing is restricted: {editing.get(W + 'edit', 'formatting')}"
    if child(reader.settings, W + "writeProtection") is not None:
        yield "protection", 1, "the document asks to be opened read-only"
