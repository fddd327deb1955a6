"""From bytes to a cover. Any bytes have one: what is not a valid ZIP becomes one opaque span.

Where a file can be read in two ways (two archives in a row, members that overlap, headers that
disagree), other readers pick one and do not say so. We call it broken.
"""

import struct
from itertools import islice

from docx2md.cover import sniff
from docx2md.cover.end import End, candidates
from docx2md.cover.records import (
    CENTRAL,
    CENTRAL_SIGNATURE,
    DESCRIPTOR_SIGNATURE,
    END,
    HAS_DESCRIPTOR,
    IN_ZIP64,
    LOCAL,
    LOCAL_SIGNATURE,
    Cover,
    Directory,
    Member,
    decode_name,
    widen,
)
from docx2md.errors import Error, InvalidZipStructure, ResourceLimit, UnsupportedFeature
from docx2md.limits import Limits
from docx2md.storage.sources import PIECE, Source

# Each walk may cover the whole directory, so their number is bounded to keep the cost linear.
_MOST_WALKS = 4


def scan(source: Source, limits: Limits) -> Cover:
    """The cover of `source`. Only a failure to read the bytes raises."""
    if compound := sniff.compound_file(source):  # First, since a .doc can hold a theme ZIP.
        return Cover(source.length, [], compound)
    faults: list[Error] = []
    for end in islice(candidates(source), _MOST_WALKS):
        try:
            members, directory = _walk(source, end, limits)
            _refuse_other_archives(source, members, directory, in_comment=bool(faults))
            return Cover(source.length, members, directory)
        except ResourceLimit as limit:
            return Cover(source.length, [], limit)
        except (InvalidZipStructure, UnsupportedFeature) as fault:
            faults.append(fault)
    reason = sniff.other_format(source) or (faults[0] if faults else sniff.no_end_record(source))
    return Cover(source.length, [], reason)


def _walk(source: Source, end: End, limits: Limits) -> tuple[list[Member], Directory]:
    if end.split:
        raise UnsupportedFeature("this is one segment of a split ZIP; join the segments first")
    limits.check("members", end.entries, "the ZIP's members")
    records = _central_records(source, end, limits)
    # Tools without ZIP64 let the 16-bit count wrap.
    if len(records) != end.entries and len(records) & 0xFFFF != end.entries:
        raise InvalidZipStructure(
            f"the end record counts {end.entries} members but the directory has {len(records)}"
        )
    offsets = [_header_offset(record) + end.shift for record in records]
    members: list[Member] = []
    stop = end.directory_start
    for ordinal in sorted(range(len(records)), key=offsets.__getitem__, reverse=True):
        members.append(_member(source, ordinal, records[ordinal], offsets[ordinal], stop))
        stop = offsets[ordinal]
    members.sort()
    return members, Directory(end.directory_start, records, end.closing)


def _central_records(source: Source, end: End, limits: Limits) -> list[bytes]:
    records: list[bytes] = []
    pieces = source.pieces(end.directory_start, end.directory_start + end.directory_size)
    rest = b""
    for piece in pieces:
        rest, position = rest + piece, 0
        while position + CENTRAL.size <= len(rest):
            signature, _, _, _, _, _, name, extra, comment, _ = CENTRAL.unpack_from(rest, position)
            if signature != CENTRAL_SIGNATURE:
                raise InvalidZipStructure(f"directory record {len(records)} has no signature")
            stop = position + CENTRAL.size + name + extra + comment
            if stop > len(rest):
                break
            records.append(rest[position:stop])
            position = stop
        rest = rest[position:]
        limits.check("members", len(records), "the ZIP's members")
    if rest:
        raise InvalidZipStructure(f"the directory ends inside record {len(records)}")
    return records


def _header_offset(record: bytes) -> int:
    _, _, _, _, compressed, size, name, extra, _, offset = CENTRAL.unpack_from(record)
    if offset == IN_ZIP64:
        start = CENTRAL.size + name
        return widen(record[start : start + extra], size, compressed, offset)[2]
    return int(offset)


def _member(source: Source, ordinal: int, record: bytes, offset: int, stop: int) -> Member:
    """The member at `offset`, which must agree with its directory record and end by `stop`."""
    _, flags, method, crc, compressed, size, name_length, extra, _, _ = CENTRAL.unpack_from(record)
    name_end = CENTRAL.size + name_length
    name = record[CENTRAL.size : name_end]
    if IN_ZIP64 in (size, compressed):
        size, compressed = widen(record[name_end : name_end + extra], size, compressed)

    fixed = source.read(offset, LOCAL.size) if 0 <= offset <= stop - LOCAL.size else b""
    if fixed[:4] != LOCAL_SIGNATURE:
        raise _broken(name, f"has no local header of its own at offset {offset}")
    _, local_flags, local_method, _, local_compressed, local_size, name_length, extra = (
        LOCAL.unpack(fixed)
    )
    name_end = LOCAL.size + name_length
    header = source.read(offset, name_end + extra)
    data_end = offset + name_end + extra + compressed
    if data_end > stop:
        raise _broken(name, f"ends at offset {data_end}, inside the record that starts at {stop}")

    local_name = header[LOCAL.size : name_end]
    if local_name != name and _fold(local_name) != _fold(name):
        raise _broken(name, f"is named {decode_name(local_name)!r} in its local header")
    if local_method != method:
        raise _broken(name, f"has method {method}, but {local_method} in its local header")
    descriptor = b""
    if (flags | local_flags) & HAS_DESCRIPTOR:
        after = source.read(data_end, min(24, stop - data_end))
        descriptor = _data_descriptor(after, crc, compressed, size)
    elif local_compressed != compressed:
        local_compressed = widen(header[name_end:], local_size, local_compressed)[1]
        if local_compressed not in (0, compressed):
            raise _broken(name, f"has {compressed} bytes, but {local_compressed} by its header")
    return Member(
        ordinal, offset, decode_name(name), flags, method, crc, compressed, size, header, descriptor
    )


def _data_descriptor(after: bytes, crc: int, compressed: int, size: int) -> bytes:
    """Match the four forms against the directory's values: the signature is optional (§4.3.9)."""
    bodies = [struct.pack("<LQQ", crc, compressed, size)]
    if max(compressed, size) <= IN_ZIP64:
        bodies.append(struct.pack("<LLL", crc, compressed, size))
    forms = (signature + body for body in bodies for signature in (DESCRIPTOR_SIGNATURE, b""))
    return next((form for form in forms if after.startswith(form)), b"")


def _refuse_other_archives(
    source: Source, members: list[Member], directory: Directory, *, in_comment: bool
) -> None:
    """A file cut off just after an embedded document would otherwise read as that document."""
    first = min((member.header_offset for member in members), default=directory.start)
    end = directory.closing[-1]
    last = end.start + END.size if in_comment else end.end
    for start, stop in ((0, first), (last, source.length)):
        for offset in range(start, stop, PIECE):
            found = source.read(offset, min(PIECE + 3, stop - offset)).find(LOCAL_SIGNATURE)
            if found >= 0:
                raise InvalidZipStructure(
                    f"the member at offset {offset + found} lies outside the ZIP: the file is "
                    "cut short, or is two archives in a row"
                )


def _fold(name: bytes) -> bytes:
    return name.lower().replace(b"\\", b"/")


def _broken(name: bytes, fault: str) -> InvalidZipStructure:
    return InvalidZipStructure(f"the member {decode_name(name)!r} {fault}")
