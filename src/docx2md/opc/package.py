"""Members as parts: found by name, typed, related, and read within the limits."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from docx2md.cover import inflate
from docx2md.cover.records import DEFLATE, ENCRYPTED, STORED, Member
from docx2md.errors import (
    Encrypted,
    Error,
    IntegrityMismatch,
    InvalidPackageStructure,
    InvalidXmlStructure,
    ResourceLimit,
    UnsupportedFeature,
)
from docx2md.limits import Limits
from docx2md.opc import names, xml
from docx2md.storage.sources import Source

CONTENT_TYPES = "[Content_Types].xml"

PART_FAULTS = (
    Encrypted,
    IntegrityMismatch,
    InvalidPackageStructure,
    InvalidXmlStructure,
    UnsupportedFeature,
)
"""What can be wrong with one part alone. A limit or a failed read is never shrugged off."""

DECLINES = (*PART_FAULTS, ResourceLimit)
"""Every reason for which a part goes unread although the file's bytes can be had."""

# Relationship types of Transitional, Strict and Microsoft's extensions end in the same word.
_RELATIONSHIP_FAMILIES = (
    "http://schemas.openxmlformats.org/",
    "http://purl.oclc.org/ooxml/",
    "http://schemas.microsoft.com/office/",
)


class Relationship(NamedTuple):
    id: str
    type: str
    target: str
    external: bool

    @property
    def kind(self) -> str:
        """The type's last word, such as `styles`; the whole type if it is a stranger's."""
        known = self.type.startswith(_RELATIONSHIP_FAMILIES)
        return self.type.rpartition("/")[2] if known else self.type


class Budget:
    """What has been spent of the limits. A document shares it with those embedded in it."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._spent: dict[str, int] = {}

    def spend(self, limit: str, amount: int, subject: str) -> None:
        total = self._spent.get(limit, 0) + amount
        self.limits.check(limit, total, subject)
        self._spent[limit] = total


class Package:
    def __init__(
        self, source: Source, members: list[Member], budget: Budget, *, salvage: bool = False
    ) -> None:
        self.source = source
        self.members = members
        self.budget = budget
        self.salvage = salvage
        self.faults: dict[str, Error] = {}
        """Parts that were faulty and were done without, or read only in part."""
        self.interpreted: set[int] = set()
        """The ordinals of the members that were read for their meaning."""
        self._charged: set[int] = set()
        self._relationships: dict[str, dict[str, Relationship]] = {}
        self._conflicts: dict[bytes, bool] = {}
        self._by_key: dict[bytes, list[Member]] = {}
        for member in members:
            if not member.name.endswith("/"):
                self._by_key.setdefault(names.part_key(member.name), []).append(member)

    def namesakes(self, name: str) -> list[Member]:
        return self._by_key.get(names.part_key(name), [])

    def part(self, name: str) -> Member | None:
        """The member that a part name means, or None if there is none."""
        key = names.part_key(name)
        members = self._by_key.get(key)
        if not members:
            return None
        if len(members) > 1:
            if key not in self._conflicts:
                self._conflicts[key] = not all(self._same(members[0], m) for m in members[1:])
            if self._conflicts[key]:
                raise InvalidPackageStructure(
                    f"{len(members)} members that differ share the name {members[0].name}"
                )
        return members[0]

    def _same(self, first: Member, second: Member) -> bool:
        if (first.size, first.crc) != (second.size, second.crc):
            return False
        pairs = zip_longest(*(_even(self.pieces(member)) for member in (first, second)))
        return all(a == b for a, b in pairs)

    def charge(self, members: Iterable[Member]) -> None:
        """Count what these members declare towards the total, each once, before any is inflated."""
        new = {m.ordinal: m.size for m in members if m.ordinal not in self._charged}
        self.budget.spend("total_bytes", sum(new.values()), "the decoded members")
        self._charged.update(new)

    def pieces(self, member: Member) -> Iterator[bytes]:
        """A member's decoded bytes."""
        if member.ordinal not in self._charged:
            self.charge([member])
        return inflate.decoded(self.source, member)

    def _admit(self, member: Member) -> None:
        self.budget.limits.check("part_bytes", member.size, member.name)
        self.interpreted.add(member.ordinal)

    def content(self, member: Member) -> Iterator[bytes]:
        """A part that is to be interpreted. In salvage, a damaged one gives its sound beginning."""
        self._admit(member)
        if self.salvage and member.method in (STORED, DEFLATE) and not member.flags & ENCRYPTED:
            try:
                for _ in self.pieces(member):
                    pass
            except IntegrityMismatch as fault:
                from docx2md.cover.salvage import sound_beginning

                self.faults.setdefault(member.name, fault)
                return _even(sound_beginning(self.source, member))
        return _even(self.pieces(member))

    def read(self, member: Member) -> bytes:
        return b"".join(self.content(member))

    def parse(self, member: Member, skipping: bytes = b"") -> xml.Element:
        if self.salvage:
            return [*self.grow(member)][-1]
        self._admit(member)
        data = b"".join(self.pieces(member))
        return xml.parse(xml.without(data, skipping) if skipping else data, member.name)

    def grow(self, member: Member) -> Iterator[xml.Element]:
        """As `xml.grow`. In salvage, a fault after the root's start tag only ends the part."""
        started, content = False, self.content(member)
        try:
            for root in xml.grow(content, member.name):
                started = True
                yield root
        except InvalidXmlStructure as fault:
            for _ in content:  # Damage explains bad XML, so it is the fault to name.
                pass
            if not (self.salvage and started):
                raise
            self.faults.setdefault(member.name, fault)

    def optional(self, name: str, skipping: bytes = b"") -> xml.Element | None:
        """The root of a part that the text can do without. A fault in it is only recorded."""
        try:
            member = self.part(name)
            return self.parse(member, skipping) if member else None
        except PART_FAULTS as fault:
            self.faults.setdefault(name, fault)
            return None

    def relationships(self, source: str) -> dict[str, Relationship]:
        """By id, those of the part `source`, or of the package if that is empty."""
        if source not in self._relationships:
            self._relationships[source] = {r.id: r for r in reversed(self.listing(source))}
        return self._relationships[source]

    def listing(self, source: str) -> list[Relationship]:
        """The relationships of `source` as they are listed, repeated ids included."""
        name = names.relationships_name(source)
        if self.salvage:
            root = self.optional(name)
        else:
            member = self.part(name)
            root = self.parse(member) if member else None
        return [
            Relationship(
                element.get("Id", ""),
                element.get("Type", ""),
                element.get("Target", ""),
                element.get("TargetMode") == "External",
            )
            for element in (() if root is None else root.iterchildren("{*}Relationship"))
        ]

    def related(self, source: str, kind: str) -> str | None:
        """The name of the first part that `source` relates to as `kind`."""
        for relationship in reversed(self.relationships(source).values()):
            if relationship.type.endswith(kind) and relationship.kind == kind:
                return None if relationship.external else names.resolve(source, relationship.target)
        return None

    def content_type(self, name: str) -> str | None:
        """The Override, else the Default (§7.2.3.5)."""
        overrides, defaults = self._content_types
        return overrides.get(names.part_key(name)) or defaults.get(names.extension(name))

    def media_type(self, name: str) -> str:
        """The content type, or what the extension says where that tells more."""
        declared = (self.content_type(name) or "").partition(";")[0].strip()
        if declared.lower() in ("", "application/octet-stream", "image/unknown"):
            return names.MEDIA_TYPES.get(names.extension(name), "application/octet-stream")
        return declared

    @cached_property
    def _content_types(self) -> tuple[dict[bytes, str], dict[str, str]]:
        overrides, defaults = {}, {}
        root = self.optional(CONTENT_TYPES)
        for element in () if root is None else root:
            if name := element.get("PartName"):
                overrides[names.part_key(name)] = element.get("ContentType", "")
            elif suffix := element.get("Extension"):
                defaults[suffix.lower()] = element.get("ContentType", "")
        return overrides, defaults

    def sha256(self, member: Member) -> str:
        """The hash of the decoded bytes."""
        import hashlib

        digest = hashlib.sha256()
        for piece in self.pieces(member):
            digest.update(piece)
        return digest.hexdigest()


def _even(pieces: Iterator[bytes], size: int = 1 << 18) -> Iterator[bytes]:
    """The same bytes in pieces of one size, so that the first holds the whole prolog."""
    rest = b""
    for piece in pieces:
        rest += piece
        whole = len(rest) - len(rest) % size
        for start in range(0, whole, size):
            yield rest[start : start + size]
        rest = rest[whole:]
    if rest:
        yield rest
