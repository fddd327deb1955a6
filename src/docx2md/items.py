"""The items that selectors give. Their fields are the JSON's fields.

Text is plain. Positions in a table count from 1, ordinals and offsets from 0, ends are exclusive.
"""

from dataclasses import dataclass
from typing import Literal

from docx2md.wml.metadata import Value


@dataclass(frozen=True, slots=True)
class Origin:
    part: str
    ordinal: int
    header_offset: int
    raw_span: tuple[int, int]
    """The member's compressed bytes in the file."""
    xml_span: tuple[int, int] | None = None
    """The block's element in the decoded part. Present only with `locate`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Item:
    story: str | None
    origin: Origin | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Metadata(Item):
    kind: str
    conformance: Literal["strict", "transitional"]
    core: dict[str, str]
    app: dict[str, Value]
    custom: dict[str, Value]


@dataclass(frozen=True, slots=True, kw_only=True)
class Text(Item):
    block: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Heading(Item):
    block: str
    level: int
    label: str | None
    text: str
    basis: Literal["outline", "name"] | None


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    marks: list[str]
    link: str | None
    """An address, or `#` and a bookmark's name."""
    kind: Literal["text", "equation", "picture", "note"]
    reference: str | None
    """A picture's part or address, or a note's story."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Block(Item):
    block: str
    kind: Literal["paragraph", "heading", "listItem", "table"]
    style: str | None
    level: int | None
    label: str | None
    depth: int | None
    """How many list items enclose this one."""
    text: str
    runs: list[Run]


@dataclass(frozen=True, kw_only=True)  # No slots, so that `Cell` can have two bases.
class TableCell:
    text: str
    row: int
    column: int
    row_span: int
    column_span: int
    physical_row: int
    physical_cell: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Table(Item):
    block: str
    number: int
    header_rows: int
    rows: list[list[str | None]]
    cells: list[TableCell]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell(TableCell, Item):
    block: str
    table: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Link(Item):
    block: str
    text: str
    target: str
    kind: Literal["internal", "external"]
    resolved: bool


@dataclass(frozen=True, slots=True)
class Place:
    story: str
    block: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Resource(Item):
    number: int
    kind: Literal["image", "chart", "diagram", "object"]
    part: str | None
    url: str | None
    media_type: str | None
    size: int | None
    sha256: str | None
    alt: str
    used: list[Place]


@dataclass(frozen=True, slots=True, kw_only=True)
class Match(Item):
    block: str
    text: str
    start: int
    end: int
    context: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Story(Item):
    kind: str
    blocks: int
    characters: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Section(Item):
    number: int
    first_block: str | None
    last_block: str | None
    start: str
    orientation: str
    width_twips: int | None
    height_twips: int | None
    columns: int
    title_page: bool
    headers: dict[str, str]
    footers: dict[str, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Bookmark(Item):
    block: str | None
    name: str
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Field(Item):
    block: str | None
    name: str
    code: str
    result: str
    closed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Reply(Item):
    author: str | None
    initials: str | None
    date: str | None
    done: bool
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Comment(Reply):
    anchor: Place | None
    anchored_text: str
    replies: list[Reply]


@dataclass(frozen=True, slots=True, kw_only=True)
class Revision(Item):
    block: str | None
    kind: str
    target: str
    author: str | None
    date: str | None
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Part(Item):
    name: str
    content_type: str | None
    size: int
    status: Literal["interpreted", "resource", "opaque"]
    reason: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Relationship(Item):
    source: str
    id: str
    type: str
    target: str
    external: bool
    part: str | None
    """The member that the target names, if there is one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Member(Item):
    ordinal: int
    name: str
    method: int
    compressed_size: int
    size: int
    crc: int
    header_offset: int
    header_span: tuple[int, int]
    raw_span: tuple[int, int]
    descriptor_span: tuple[int, int] | None
    raw_sha256: str
    sha256: str | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Span(Item):
    kind: str
    start: int
    end: int
    ordinal: int | None
    reason: str | None
    """For an opaque span, the error class that the file is declined with."""
