"""What a scrub did. It may travel with the copy, so it never quotes what was removed."""

from dataclasses import dataclass
from typing import Any

from docx2md import serialize


@dataclass(frozen=True, slots=True)
class Tally:
    kind: str
    count: int
    where: list[str]
    """The first hundred places."""


@dataclass(frozen=True, slots=True)
class Receipt(serialize.Record):
    SCHEMA = "docx2md.scrub/1"

    source: dict[str, Any]
    copy: dict[str, Any]
    removed: list[Tally]
    kept: list[Tally]
