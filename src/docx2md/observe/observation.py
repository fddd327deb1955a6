"""An answer: its items, and the source, profile and selector that they hold for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from docx2md import serialize
from docx2md.observe import formats
from docx2md.observe.query import Query

SCHEMA = "docx2md.observation/1"


@dataclass(frozen=True)
class Observation:
    """Iterate over it, or index it, for the items. Their attributes are the JSON's fields."""

    source: dict[str, Any]
    profile: dict[str, Any]
    selector: dict[str, Any]
    items: list[Any]
    salvaged: bool
    _query: Query = field(repr=False, compare=False)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Any:
        return self.items[index]

    def to_dict(self) -> dict[str, Any]:
        """The envelope as JSON values."""
        return {
            "schema": SCHEMA,
            "source": self.source,
            "profile": self.profile,
            "selector": self.selector,
            **({"salvaged": True} if self.salvaged else {}),
            "items": serialize.plain(self.items),
        }

    def to_json(self) -> str:
        """What `docx2md observe` prints."""
        return serialize.json_document(self.to_dict())

    def render(self, format: str = "json") -> Iterator[bytes]:
        """What `docx2md observe --format` prints, in pieces. The document must still be open."""
        return (
            iter([self.to_json().encode()])
            if format == "json"
            else formats.render(self._query, self.items, format)
        )
