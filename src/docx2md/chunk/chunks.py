"""Chunks for retrieval, each saying where it came from."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from docx2md import serialize
from docx2md.chunk.cutter import cut
from docx2md.chunk.sizes import Limit
from docx2md.profile import canonical_hash
from docx2md.reading.layers import Reading


@dataclass(frozen=True, slots=True)
class Chunk(serialize.Record):
    SCHEMA = "docx2md.chunk/1"

    id: str
    """The same for the same bytes, profile and text, wherever the file lies."""
    text: str
    """Markdown that stands alone."""
    headings: list[str]
    """Those above it, outermost first."""
    story: str
    blocks: list[str]
    source: dict[str, Any]
    profile: dict[str, Any]
    salvaged: bool
    path: str | None = None
    """The number that one would cite its first clause by, such as `4.2(b)`."""
    embed_text: str = ""
    """Its headings and its words, with no markup, and nothing that depends on where it stands."""


def chunks(reading: Reading, limit: Limit) -> list[Chunk]:
    pieces = cut(reading, limit)
    source, profile = reading.source.to_dict(), reading.profile.to_dict()
    salvaged = reading.salvaged
    seen: Counter[str] = Counter()
    found = []
    for text, words, headings, story, blocks, path in pieces:
        seen[text] += 1
        name = canonical_hash([source["sha256"], profile["hash"], text, seen[text]])[:32]
        about = source, profile, salvaged, path, words
        found.append(Chunk(name, text, [*headings], story, [*blocks], *about))
    return found
