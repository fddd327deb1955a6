"""Members as parts: found by name, typed, related, and read within the limits."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple, TypeVar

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
from docx2md.log import Log
from docx2md.model.references import Import, PartName
from docx2md.opc import names, xml
from docx2md.storage.sources import Source, hashed

_T = TypeVar("_T")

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


class Fault(NamedTuple):
    """A log's entry for a part that was done without, or read only in part."""

    part: PartName
    error: type[Error]
    message: str


class Interpreted(NamedTuple):
    """A log's entry for a member that was read for its meaning."""

    within: Import | None
    ordinal: int


class Contents:
    """A ZIP's members by part name. `damage` is why they had to be found by salvage, if so."""

    def __init__(
        self,
        source: Source,
        members: list[Member],
        damage: Error | None = None,
        in_the_file: bool = True,
    ) -> None:
        self.source, self.members, self.damage = source, members, damage
        self.in_the_file = in_the_file
        """False if the ZIP was decrypted or made from Flat OPC, and so its offsets are void."""
        self.by_key: dict[bytes, list[Member]] = {}
        for member in members:
            if not member.name.endswith("/"):
                self.by_key.setdefault(names.part_key(member.name), []).append(member)


class Package:
    """Reads `contents`, and writes what it meets in `log`. It keeps nothing of its own."""

    def __init__(self, contents: Contents, log: Log, salvage: bool, within: Import | None) -> None:
        self.contents, self.source, self.members = contents, contents.source, contents.members
        self.log, self.salvage, self.within = log, salvage, within

    def once(self, key: Hashable, work: Callable[["Package"], _T]) -> _T:
        """As `Log.once`."""
        return self.log.once(
            (self.within, key),
            lambda log: work(Package(self.contents, log, self.salvage, self.within)),
        )

    def named(self, name: str) -> PartName:
        return PartName(name, self.within)

    def do_without(self, name: str, error: Error) -> None:
        self.log.add(Fault(self.named(name), type(error), error.message))

    @contextmanager
    def tolerating(self, name: str, *, needed: bool = False) -> Iterator[None]:
        """A fault in the part only ends the block, unless it is `needed` and this is no salvage."""
        try:
            yield
        except PART_FAULTS as fault:
            if needed and not self.salvage:
                raise
            self.do_without(name, fault)

    def faults(self) -> dict[str, Fault]:
        """By name, the first fault in each part of this package so far."""
        found = reversed(self.log.all(Fault))
        return {fault.part.name: fault for fault in found if fault.part.within == self.within}

    def namesakes(self, name: str) -> list[Member]:
        return self.contents.by_key.get(names.part_key(name), [])

    def part(self, name: str) -> Member | None:
        """The member that a part name means, or None if there is none."""
        members = self.namesakes(name)
        if len(members) > 1 and not self.once(
            ("alike", members[0].ordinal),
            lambda package: all(package._same(members[0], other) for other in members[1:]),
        ):
            raise InvalidPackageStructure(
                f"{len(members)} members that differ share the name {members[0].name}"
            )
        return members[0] if members else None

    def _same(self, first: Member, second: Member) -> bool:
        if (first.size, first.crc) != (second.size, second.crc):
            return False
        pairs = zip_longest(*(_even(self.pieces(member)) for member in (first, second)))
        return all(a == b for a, b in pairs)

    def charge(self, members: Iterable[Member]) -> None:
        """Count what these members declare towards the total, each once, before any is inflated."""
        for member in members:
            key = self.within, member.ordinal
            self.log.spend("total_bytes", member.size, "the decoded members", key)

    def pieces(self, member: Member) -> Iterator[bytes]:
        """A member's decoded bytes."""
        self.charge([member])
        return inflate.decoded(self.source, member)

    def show(self, member: Member) -> None:
        """Count one more use of a part's content, as where a chart is shown again."""
        key = self.within, member.ordinal
        self.log.spend("repeated_bytes", member.size, "parts that are shown again", key)

    def interpret(self, member: Member) -> None:
        self.log.limits.check("part_bytes", member.size, member.name)
        self.log.add(Interpreted(self.within, member.ordinal))

    def content(self, member: Member) -> Iterator[bytes]:
        """A part's bytes. In salvage, a damaged one gives its intact beginning."""
        self.log.limits.check("part_bytes", member.size, member.name)
        if self.salvage and member.method in (STORED, DEFLATE) and not member.flags & ENCRYPTED:
            try:
                for _ in self.pieces(member):
                    pass
            except IntegrityMismatch as fault:
                from docx2md.cover.salvage import intact_beginning

                self.do_without(member.name, fault)
                return _even(intact_beginning(self.source, member))
        return _even(self.pieces(member))

    def read(self, member: Member) -> bytes:
        return b"".join(self.content(member))

    def parse(self, member: Member) -> xml.Element:
        if self.salvage:
            return [*self.grow(member)][-1]
        self.interpret(member)
        data = b"".join(self.pieces(member))
        return xml.parse(data, member.name)

    def grow(self, member: Member) -> Iterator[xml.Element]:
        """As `xml.grow`. In salvage, a fault after the root's start tag only ends the part."""
        self.interpret(member)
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
            self.do_without(member.name, fault)

    def optional(self, name: str) -> xml.Element | None:
        """The root of a part that the text can do without. A fault in it is only recorded."""
        with self.tolerating(name):
            if member := self.part(name):
                return self.parse(member)
        return None

    def relationships(self, source: str) -> dict[str, Relationship]:
        """By id, those of the part `source`, or of the package if that is empty."""
        return self.once(
            ("relationships", source), lambda own: {r.id: r for r in reversed(own.listing(source))}
        )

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
        overrides, defaults = self.once("content types", Package._content_types)
        return overrides.get(names.part_key(name)) or defaults.get(names.extension(name))

    def media_type(self, name: str) -> str:
        """The content type, or what the extension says where that tells more."""
        declared = (self.content_type(name) or "").partition(";")[0].strip()
        if declared.lower() in ("", "application/octet-stream", "image/unknown"):
            return names.MEDIA_TYPES.get(names.extension(name), "application/octet-stream")
        return declared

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
        return hashed(self.pieces(member))


def open_package(contents: Contents, log: Log, salvage: bool, within: Import | None) -> Package:
    package = Package(contents, log, salvage, within)
    if contents.damage:
        package.do_without("ZIP", contents.damage)
    return package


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
