"""Everything in a package that can be read, and what each member therefore is.

Unlike a view of the text, this goes on past a faulty part.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Literal, NamedTuple

from docx2md.cover.records import Member
from docx2md.errors import Error, ResourceLimit
from docx2md.lazy import lazy
from docx2md.model.blocks import Story
from docx2md.opc import names
from docx2md.opc.package import DECLINES, PART_FAULTS, Interpreted, Package, Relationship
from docx2md.reading.layers import Reading
from docx2md.wml import metadata
from docx2md.wml.reader import Reader

OBJECT_KINDS = ("oleObject", "package", "control", "activeXControlBinary")
_RESOURCE_KINDS = ("image", "hdphoto", "thumbnail", "audio", "video", "media", *OBJECT_KINDS)
_LISTING = re.compile(r"(.*/)?_rels/([^/]*)\.rels", re.IGNORECASE | re.DOTALL)
_FAULT_REASONS = {
    "Encrypted": "encrypted",
    "IntegrityMismatch": "damaged",
    "InvalidPackageStructure": "duplicate_name",
    "InvalidXmlStructure": "malformed_xml",
    "ResourceLimit": "past_limit",
    "UnsupportedFeature": "unsupported_encoding",
}

_MOST_PAST_LIMITS = 8  # Each attempt may cost all that the limits allow.


class Status(NamedTuple):
    status: Literal["interpreted", "resource", "opaque"]
    reason: str | None = None


class Listing(NamedTuple):
    member: Member
    source: str
    relationships: list[Relationship]


def listings(package: Package) -> list[Listing]:
    """Every valid relationships part, whether or not anything leads to its source."""
    found = []
    for member in package.members:
        match = _LISTING.fullmatch(member.name.replace("\\", "/"))
        if match and package.namesakes(member.name)[0] is member:
            source = (match[1] or "") + match[2]
            try:
                found.append(Listing(member, source, package.listing(source)))
            except DECLINES as fault:
                package.do_without(member.name, fault)
    return found


def relationship_kinds(listed: list[Listing]) -> dict[bytes, str]:
    """By part key, the kind of a relationship that leads there."""
    return {
        names.part_key(names.resolve(listing.source, relationship.target)): relationship.kind
        for listing in listed
        for relationship in listing.relationships
        if not relationship.external
    }


class Inventory:
    def __init__(self, reading: Reading) -> None:
        self.package = reading.package
        self.declined: Error | None = None
        """Why the document's Markdown cannot be had under this profile."""
        self.reader: Reader | None = None
        self.stories: dict[Story, None] = {}
        """Those at the top, each once; text boxes and drawings hang from them."""
        self._limits: list[str] = []
        self.damage: dict[int, type[Error]] = {}
        try:
            reading.selection  # noqa: B018 - fails as converting would
        except DECLINES as fault:
            self.declined = fault
        else:
            self.reader = reading.reader
            self._read_the_rest(reading.reader)
        self._kinds = relationship_kinds(listings(self.package))

    def _read_the_rest(self, reader: Reader) -> None:
        self.stories[reader.main] = None
        sections = reader.main.annotations.sections
        for part in dict.fromkeys(part for each in sections for part in each.parts.values()):
            self._attempt(reader, part, partial(reader.header_or_footer, part))
        self._attempt(reader, reader.related("glossaryDocument"), reader.glossary)
        done = 0
        while documents := reader.documents()[done:]:  # A note can import a document.
            done += len(documents)
            for each, kind in product(documents, ("footnote", "endnote", "comment")):
                self._attempt(each, each.related(kind + "s"), partial(each.notes, kind))
        for kind in ("styles", "numbering", "settings"):
            self._attempt(reader, reader.related(kind), partial(getattr, reader, kind))
        for read in (metadata.core_properties, metadata.app_properties, metadata.custom_properties):
            self._attempt(reader, None, partial(read, self.package))

    def _attempt(self, reader: Reader, part: str | None, read: Callable[[], object]) -> None:
        try:
            if len(self._limits) > _MOST_PAST_LIMITS:
                raise ResourceLimit(self._limits[-1])
            found = read()
        except DECLINES as fault:
            self._limits += [fault.message] if isinstance(fault, ResourceLimit) else []
            reader.package.do_without(part or "docProps", fault)
            return
        results = found.values() if isinstance(found, dict) else [found]
        self.stories |= dict.fromkeys(each for each in results if isinstance(each, Story))

    def check_members(self) -> None:
        """Inflate every member, to find those whose size or CRC is wrong."""
        try:
            self.package.charge(self.package.members)
        except ResourceLimit as limit:
            self.declined = self.declined or limit
            return
        for member in self.package.members:
            try:
                for _ in self.package.pieces(member):
                    pass
            except PART_FAULTS as fault:
                self.damage[member.ordinal] = type(fault)

    @lazy
    def _faults(self) -> dict[bytes, type[Error]]:
        return {names.part_key(name): fault.error for name, fault in self.package.faults().items()}

    @lazy
    def _interpreted(self) -> set[Interpreted]:
        return set(self.package.log.all(Interpreted))

    def status(self, member: Member) -> Status:
        if member.name.endswith("/"):
            return Status("opaque", "directory")
        key, namesakes = names.part_key(member.name), self.package.namesakes(member.name)
        if fault := self.damage.get(member.ordinal) or self._faults.get(key):
            return Status("opaque", _FAULT_REASONS.get(fault.__name__, "damaged"))
        if namesakes[0] is not member or (len(namesakes) > 1 and not self._unambiguous(member)):
            return Status("opaque", "duplicate_name")
        if self.reader is None:
            return Status("opaque", "declined")
        if (None, member.ordinal) in self._interpreted:
            return Status("interpreted")
        if key not in self._kinds:
            return Status("opaque", "unreferenced")
        if self._kinds[key] in _RESOURCE_KINDS:
            return Status("resource")
        return Status("opaque", "outside_subset")

    def _unambiguous(self, member: Member) -> bool:
        try:
            return self.package.part(member.name) is not None
        except DECLINES:
            return False
