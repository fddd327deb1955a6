"""Selectors below the stories: properties, parts, relationships, members and the cover."""

from contextlib import suppress

from docx2md import items
from docx2md.cover.records import Member
from docx2md.errors import NotFound, UnsupportedFeature
from docx2md.observe.query import Query, whole_number
from docx2md.opc import names
from docx2md.opc.package import PART_FAULTS, Package
from docx2md.reading.inventory import Inventory, listings
from docx2md.storage.sources import hashed
from docx2md.wml import metadata as properties


def metadata(query: Query) -> list[items.Metadata]:
    reader = query.reader
    return [
        items.Metadata(
            story=None,
            origin=query.origin_of(reader.main_part),
            conformance=reader.conformance(),
            kind=reader.kind,
            core=properties.core_properties(reader.package),
            app=properties.app_properties(reader.package),
            custom=properties.custom_properties(reader.package),
        )
    ]


def _named(package: Package, name: str) -> Member:
    found = package.part(name)
    if found is None:
        raise NotFound(f"no part {name}; `observe FILE part` lists them")
    return found


def part(query: Query) -> list[items.Part]:
    package = query.reader.package
    members = package.members if query.argument is None else [_named(package, query.argument)]
    inventory = Inventory(query.reading)
    return [
        items.Part(
            story=None,
            origin=query.origin_of(each),
            name=each.name,
            content_type=package.content_type(each.name),
            size=each.size,
            **inventory.status(each)._asdict(),
        )
        for each in members
        if not each.name.endswith("/")
    ]


def relationship(query: Query) -> list[items.Relationship]:
    package, source = query.reader.package, query.argument
    if source is not None:
        source = "" if source in ("", "/") else _named(package, source).name
        package.listing(source)  # A fault in what was asked for is an error.
    found = []
    for listing in listings(package):
        if source is None or names.part_key(source) == names.part_key(listing.source):
            for each in listing.relationships:
                target = package.namesakes(names.resolve(listing.source, each.target))
                found.append(
                    items.Relationship(
                        story=None,
                        origin=query.origin_of(listing.member),
                        source=listing.source or "/",
                        part=target[0].name if target and not each.external else None,
                        **each._asdict(),
                    )
                )
    return found


def _origin(found: Member) -> items.Origin:
    return items.Origin(found.name, found.ordinal, found.header_offset, found.raw_span)


def member(query: Query) -> list[items.Member]:
    package = query.reading.package
    if not package.contents.in_the_file:
        raise UnsupportedFeature("this file is no ZIP, so it has no members; ask for `part`")
    members = package.members
    if query.argument is not None:
        ordinal = whole_number(query.argument, "member takes an ordinal from 0", least=0)
        if ordinal >= len(members):
            raise NotFound(f"no member {ordinal}; the ZIP has {len(members)}, counted from 0")
        members = [members[ordinal]]
    package.charge(members)
    return [_member(package, each) for each in members]


def _member(package: Package, found: Member) -> items.Member:
    start, end = found.raw_span
    decoded = None
    with suppress(*PART_FAULTS):
        decoded = package.sha256(found)
    return items.Member(
        story=None,
        origin=_origin(found),
        ordinal=found.ordinal,
        name=found.name,
        method=found.method,
        compressed_size=found.compressed_size,
        size=found.size,
        crc=found.crc,
        header_offset=found.header_offset,
        header_span=(found.header_offset, start),
        raw_span=(start, end),
        descriptor_span=(end, end + len(found.data_descriptor)) if found.data_descriptor else None,
        raw_sha256=hashed(package.source.pieces(start, end)),
        sha256=decoded,
    )


def cover(query: Query) -> list[items.Span]:
    found = query.reading.cover
    return [
        items.Span(
            story=None,
            origin=None if span.ordinal is None else _origin(found.members[span.ordinal]),
            kind=span.kind,
            start=span.start,
            end=span.end,
            ordinal=span.ordinal,
            reason=type(found.reason).__name__ if found.reason else None,
        )
        for span in found.spans
    ]
