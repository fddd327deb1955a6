"""What lies beside the text: in other parts, in settings and properties, and between members."""

import re
from collections.abc import Iterator

from docx2md.cover.records import ENCRYPTED
from docx2md.errors import Encrypted
from docx2md.hiding import in_stories
from docx2md.hiding.steps.links import WEB
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting
from docx2md.opc import names
from docx2md.reading.inventory import OBJECT_KINDS, listings, relationship_kinds
from docx2md.wml.vocabulary import W, child, is_on

OUTSIDE = ("prefix", "gap", "trailing")
_END_RECORD = 22  # Bytes. The ZIP's comment follows them.


def parts(kinds: tuple[str, ...], mark: bytes, subject: Subject) -> Iterator[Sighting]:
    """Those that a relationship of one of these kinds leads to, or whose name has the `mark`."""
    for package in subject.packages:
        related = relationship_kinds(listings(package))
        for member in package.members:
            key = names.part_key(member.name)
            if related.get(key) in kinds or (mark in key and not key.endswith((b".rels", b"/"))):
                yield Sighting(str(package.named(member.name)))


def external_references(subject: Subject) -> Iterator[Sighting]:
    for listing in (each for package in subject.packages for each in listings(package)):
        for each in listing.relationships:
            if each.external and not each.target.startswith("#"):
                is_link = each.kind == "hyperlink" and bool(WEB.match(each.target))
                yield Sighting(each.kind, each.target, is_ordinary=is_link)
    yield from in_stories.addresses(subject)


def outside_members(subject: Subject) -> Iterator[Sighting]:
    for span in subject.reading.cover.spans:
        if span.kind in OUTSIDE:
            yield Sighting(f"{span.kind} at {span.start}-{span.end}", amount=span.end - span.start)
        elif span.kind == "end_record":
            start = span.start + _END_RECORD
            yield Sighting(f"ZIP comment at {start}-{span.end}", amount=span.end - start)


def duplicate_names(subject: Subject) -> Iterator[Sighting]:
    for package in subject.packages:
        for member in (each for each in package.members if not each.name.endswith("/")):
            if package.namesakes(member.name)[0] is not member:
                yield Sighting(str(package.named(member.name)))


def encryption(subject: Subject) -> Iterator[Sighting]:
    if isinstance(subject.reading.cover.reason, Encrypted):
        yield Sighting("the whole file")
    for package in subject.packages:
        locked = (each for each in package.members if each.flags & ENCRYPTED)
        yield from (Sighting(str(package.named(each.name))) for each in locked)


def named(kind: str, subject: Subject) -> Iterator[Sighting]:
    return (Sighting(each.name, each.value) for each in subject.properties if each.kind == kind)


def people(subject: Subject) -> Iterator[Sighting]:
    roles: dict[str, list[str]] = {}
    for role, who, *_ in named("people", subject):
        roles.setdefault(who, []).append(role)
    yield from (Sighting("", f"{who} ({', '.join(own)})") for who, own in roles.items())
    yield from subject.swept("people")


def embedded_objects(subject: Subject) -> Iterator[Sighting]:
    """Also whatever else is shown, and cannot be examined or may hold more than it shows."""
    yield from parts(OBJECT_KINDS, b"/embeddings/", subject)
    yield from (
        each
        for each in subject.swept("embedded_objects")
        if not re.search("; an (attached|object)", each.place)  # Those are among the parts.
    )


def protection(subject: Subject) -> Iterator[Sighting]:
    reader = subject.reader
    if reader is None or reader.related("settings") in reader.package.faults():
        return
    editing = child(reader.settings, W + "documentProtection")
    if editing is not None and is_on(editing.get(W + "enforcement", "0")):
        yield Sighting("editing is restricted", editing.get(W + "edit", "formatting"))
    if child(reader.settings, W + "writeProtection") is not None:
        yield Sighting("the document asks to be opened read-only")
