"""Finding the records that end a ZIP, and through them its central directory."""

from collections.abc import Iterator
from typing import NamedTuple

from docx2md.cover.records import (
    CENTRAL_SIGNATURE,
    END,
    END_SIGNATURE,
    ZIP64_END,
    ZIP64_END_SIGNATURE,
    ZIP64_LOCATOR,
    ZIP64_LOCATOR_SIGNATURE,
    Span,
)
from docx2md.storage.sources import PIECE, Source

# A comment has room for 16,383 signatures. This many is no accident, and each costs reads.
_MOST_SIGNATURES = 500_000


class End(NamedTuple):
    """What one end record claims."""

    split: bool
    entries: int
    directory_start: int
    directory_size: int
    shift: int
    """What to add to each stored offset, where the offsets ignore a prefix."""
    closing: list[Span]


def candidates(source: Source) -> Iterator[End]:
    """The end records that lead to something like a directory, last first.

    A signature and eighteen zeros make an empty ZIP, so that is believed only if nothing else is.
    """
    empty = None
    for _, position in zip(range(_MOST_SIGNATURES), _signatures(source), strict=False):
        if (end := _read_end(source, position)) and end.directory_size:
            yield end
        else:
            empty = empty or end
    if empty:
        yield empty


def _signatures(source: Source) -> Iterator[int]:
    stop, size = source.length, 1024  # Nearly always the record is the last 22 bytes.
    while stop > 0:
        start = max(0, stop - size)
        window = source.read(start, stop - start + len(END_SIGNATURE) - 1)
        found = len(window)
        while (found := window.rfind(END_SIGNATURE, 0, found)) >= 0:
            yield start + found
        stop, size = start, PIECE


def _read_end(source: Source, position: int) -> End | None:
    record = source.read(position, END.size)
    if len(record) < END.size:
        return None
    disk, directory_disk, entries, size, offset, comment = END.unpack(record)
    closing = _zip64_records(source, position)
    if closing:
        _, disk, directory_disk, entries, size, offset = ZIP64_END.unpack_from(
            closing[0].data or b""
        )
    directory_end = closing[0].start if closing else position
    # The directory touches the end records, unless unlisted bytes lie between them.
    for start in (directory_end - size, offset):
        if not 0 <= start <= directory_end - size:
            continue
        if source.read(start, 4) == CENTRAL_SIGNATURE if size else not (entries or offset > start):
            record = source.read(position, END.size + comment)
            closing.append(Span("end_record", position, position + len(record), record))
            return End(bool(disk or directory_disk), entries, start, size, start - offset, closing)
    return None


def _zip64_records(source: Source, end: int) -> list[Span]:
    at = end - ZIP64_LOCATOR.size
    if at < ZIP64_END.size:
        return []
    locator = source.read(at, ZIP64_LOCATOR.size)
    if not locator.startswith(ZIP64_LOCATOR_SIGNATURE):
        return []
    # The locator's offset may ignore a prefix, so look just before the locator as well.
    for start in (at - ZIP64_END.size, *ZIP64_LOCATOR.unpack(locator)):
        record = source.read(start, ZIP64_END.size) if start <= at - ZIP64_END.size else b""
        if record.startswith(ZIP64_END_SIGNATURE):
            size = 12 + ZIP64_END.unpack(record)[0]
            if ZIP64_END.size <= size <= min(at - start, PIECE):
                return [
                    Span("zip64_end_record", start, start + size, source.read(start, size)),
                    Span("zip64_locator", at, end, locator),
                ]
    return []
