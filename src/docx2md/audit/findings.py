"""What a file holds that a reader would not see. Nothing is fetched or run to find it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from docx2md.cover.records import ENCRYPTED, Cover
from docx2md.errors import Encrypted, Error, IntegrityMismatch
from docx2md.model.blocks import with_attachments
from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.profile import Profile
from docx2md.reading.inventory import OBJECT_KINDS, Inventory, listings, relationship_kinds
from docx2md.reading.layers import Reading
from docx2md.wml.fields import field_codes
from docx2md.wml.vocabulary import W, child, is_on

KINDS = (
    *("tracked_changes", "comments", "hidden_text", "macros", "embedded_objects"),
    *("external_references", "signatures", "protection", "encryption", "duplicate_names"),
    *("crc_faults", "bytes_outside_members", "faulty_parts", "not_read"),
)
OUTSIDE = ("prefix", "gap", "trailing")

_Sighting: TypeAlias = tuple[str, int, str]
"""A kind, how many, and where."""

_MOST_PLACES = 100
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
    """Characters for hidden text, bytes for those outside members, and otherwise occurrences."""
    where: list[str]
    """The first hundred places."""


def findings(reading: Reading, inventory: Inventory | None) -> list[Finding]:
    sightings = [*_in_cover(reading.cover)]
    if inventory:
        sightings += [
            *_in_package(inventory.package, inventory.damage),
            *_protection(inventory),
        ]
        for inner in inventory.reader.documents()[1:] if inventory.reader else ():
            sightings += _in_package(inner.package, {})
        in_stories = list(_in_stories(inventory))
        if any(kind == "tracked_changes" and count for kind, count, _ in in_stories):
            # What this profile removed may hold fields, hidden text or further changes.
            whole = reading.afresh(Profile(tracked="all"))
            in_stories = list(_in_stories(Inventory(whole))) or in_stories
        sightings += in_stories
        for diagnostic, count in reading.diagnostics().items():
            faulty = diagnostic.reason in ("faulty_part", "missing_part", "ambiguous_part")
            sightings.append(("faulty_parts" if faulty else "not_read", count, str(diagnostic)))
    counts, places = Counter[str](), dict[str, dict[str, None]]()
    for kind, count, where in sightings:
        if count:
            counts[kind] += count
            places.setdefault(kind, {})[where] = None
    return [Finding(k, counts[k], list(places[k])[:_MOST_PLACES]) for k in KINDS if k in counts]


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
