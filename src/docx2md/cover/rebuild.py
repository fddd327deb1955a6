"""From spans back to the file. The materializer never sees the original, only spans of it."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TypeAlias

from docx2md.cover.records import Span
from docx2md.errors import IntegrityMismatch, io_error
from docx2md.storage.sources import Source

SpanSource: TypeAlias = Callable[[Span], Iterable[bytes]]
"""Gives the bytes of a span in pieces, or raises `KeyError` if it does not have them."""


def rebuild(spans: Iterable[Span], fetch: SpanSource, length: int, sha256: str) -> Iterator[bytes]:
    """The file in pieces. They are right only once the iterator has ended without raising."""
    digest, position = hashlib.sha256(), 0
    for span in spans:
        if span.start != position:
            fault = "overlaps the span before it" if span.start < position else "follows a hole"
            raise IntegrityMismatch(f"the {span.kind} span at {span.start} {fault}")
        for piece in _pieces(span, fetch):
            position += len(piece)
            if position > span.end:
                break
            digest.update(piece)
            yield piece
        if position != span.end:
            raise IntegrityMismatch(
                f"the {span.kind} span at {span.start} does not have {span.end - span.start} bytes"
            )
    if position != length:
        raise IntegrityMismatch(f"rebuilt {position} bytes of a file that has {length}")
    if digest.hexdigest() != sha256:
        raise IntegrityMismatch(f"the rebuilt file has SHA-256 {digest.hexdigest()}, not {sha256}")


def _pieces(span: Span, fetch: SpanSource) -> Iterator[bytes]:
    if span.data is not None:
        yield span.data
    elif span.end > span.start:
        try:
            yield from fetch(span)
        except KeyError:
            raise IntegrityMismatch(f"the {span.kind} span at {span.start} is missing") from None


def round_trip(spans: Iterable[Span], source: Source, out: IO[bytes] | None) -> None:
    """Rebuild `source` from its spans, and compare the result with it byte for byte."""
    position = 0
    pieces = rebuild(
        spans, lambda span: source.pieces(span.start, span.end), source.length, source.sha256
    )
    for piece in pieces:
        if piece != source.read(position, len(piece)):
            raise IntegrityMismatch(f"the rebuilt file differs in the bytes from {position}")
        position += len(piece)
        if out is not None:
            try:
                out.write(piece)
            except BrokenPipeError:
                raise
            except OSError as error:
                raise io_error("write the rebuilt file", error, None) from error
