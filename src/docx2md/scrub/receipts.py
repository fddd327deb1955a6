"""What a scrub did. It may travel with the copy, so it never quotes what was removed."""

from dataclasses import dataclass
from typing import Any

from docx2md import serialize

SCHEMA = "docx2md.scrub/1"


@dataclass(frozen=True, slots=True)
class Tally:
    kind: str
    count: int
    where: list[str]
    """The first hundred places."""


@dataclass(frozen=True, slots=True)
class Receipt:
    source: dict[str, Any]
    copy: dict[str, Any]
    removed: list[Tally]
    kept: list[Tally]

    def to_dict(self) -> dict[str, Any]:
        """The receipt as JSON values."""
        return {"schema": SCHEMA, **serialize.plain(self)}

    def to_json(self) -> str:
        """The line that `docx2md scrub --format jsonl` prints."""
        return serialize.json_line(self.to_dict())
