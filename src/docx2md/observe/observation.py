"""An answer: its items, and the source, profile and selector that they hold for."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from docx2md import serialize
from docx2md.errors import Usage
from docx2md.observe import formats, selectors
from docx2md.observe.query import Query
from docx2md.profile import canonical_hash

SCHEMA = "docx2md.observation/1"

if TYPE_CHECKING:
    import typing_extensions

    T = typing_extensions.TypeVar("T", default=Any)  # So that a bare `Observation` is a type.
else:
    T = TypeVar("T")


@dataclass(frozen=True)
class Tie:
    """An observation's way back to its open document. A copy keeps it, and a pickle cannot."""

    render: Callable[[list[Any], str], Iterator[bytes]] | None = None

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Tie, ()


@dataclass(frozen=True)
class Observation(Generic[T]):
    """Iterate over it, or index it, for the items. Their attributes are the JSON's fields."""

    source: dict[str, Any]
    profile: dict[str, Any]
    selector: dict[str, Any]
    items: list[T]
    salvaged: bool
    _tie: Tie = field(default=Tie(), repr=False, compare=False)

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> T:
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
        """What `docx2md observe --format` prints, in pieces.

        For `markdown`, `raw`, `decoded` and `file`, the document must still be open.
        """
        selectors.check_format(self.selector["kind"], format)
        if format == "json":
            return iter([self.to_json().encode()])
        if format not in ("markdown", "raw", "decoded", "file"):
            tables = self.profile["options"]["tables"]
            return formats.from_items(self.selector["kind"], self.items, format, tables)
        if self._tie.render is None:
            raise Usage(f"the format {format} needs the document, which a pickle does not hold")
        return self._tie.render(self.items, format)


def observe(query: Query, tie: Tie) -> Observation[Any]:
    reading, items = query.reading, list(selectors.SELECTORS[query.selector].answer(query))
    asked = {"kind": query.selector, "argument": query.argument, "story": query.story}
    canonical = {**asked, **query.options}
    selector = canonical | {"id": canonical_hash([canonical, reading.profile.hash])}
    source, profile = reading.source.to_dict(), reading.profile.to_dict()
    return Observation(source, profile, selector, items, reading.salvaged, tie)
