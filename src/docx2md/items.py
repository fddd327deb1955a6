"""The items that selectors give. Their fields are the JSON's fields.

Text is plain. Positions in a table count from 1, ordinals and offsets from 0, ends are exclusive.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, dataclass_transform

Value: TypeAlias = str | int | float | bool | None
LabelBasis: TypeAlias = Literal["numbering", "typed", "inline"]


@dataclass(frozen=True, slots=True)
class Origin:
    part: str
    ordinal: int
    header_offset: int | None
    raw_span: tuple[int, int] | None
    """The member's compressed bytes in the file. Encrypted and Flat OPC files have none."""
    xml_span: tuple[int, int] | None = None
    """The block's element in the decoded part. Present only with `locate`."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Value:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)


class Item(_Value):
    story: str | None
    origin: Origin | None


class _InFile(Item):
    origin: Origin


class _InStory(_InFile):
    story: str


class _InBlock(_InStory):
    block: str
    path: str | None
    """The shortest citation of the clause that it is in, such as `1(c)(ii)` or `Part B, 2.3`."""


class _NearBlock(_InStory):
    block: str | None
    """None if it lies between blocks."""
    path: str | None


class Metadata(_InFile):
    kind: str
    conformance: Literal["strict", "transitional"]
    core: dict[str, str]
    app: dict[str, Value]
    custom: dict[str, Value]


class Text(_InBlock):
    label: str | None
    """The number or bullet that Word shows before the text."""
    text: str


class Heading(_InBlock):
    level: int
    label: str | None
    text: str
    basis: Literal["outline", "name", "style_map", "inferred"] | None


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    marks: list[str]
    link: str | None
    """An address, or `#` and a bookmark's name."""
    kind: Literal["text", "equation", "picture", "note", "object"]
    reference: str | None
    """A picture's part or address, a note's story, or an unread object's name."""


class Block(_InBlock):
    kind: Literal["paragraph", "heading", "listItem", "table"]
    style: str | None
    level: int | None
    label: str | None
    depth: int | None
    """How many list items enclose this one."""
    text: str
    runs: list[Run]


class OutlineEntry(_InBlock):
    kind: Literal["heading", "clause"]
    level: int
    """A heading's own; for a clause, one more than the clauses that it lies in."""
    label: str | None
    basis: LabelBasis | None
    text: str
    parent: str | None
    """The block of the entry that it lies under."""
    last_block: str


class Excerpt(_InBlock):
    """One block of a clause or passage."""

    match: int
    """Which of the clauses or passages that match it belongs to, from 1."""
    kind: Literal["paragraph", "heading", "listItem", "table"]
    label: str | None
    basis: LabelBasis | None
    headings: list[str]
    text: str


class TableCell(_Value):
    text: str
    row: int
    column: int
    row_span: int
    column_span: int
    physical_row: int
    physical_cell: int


class Table(_InBlock):
    number: int
    header_rows: int
    rows: list[list[str | None]]
    cells: list[TableCell]


class Cell(TableCell, _InBlock):
    table: int


class Link(_InBlock):
    text: str
    target: str
    kind: Literal["internal", "external"]
    resolved: bool


@dataclass(frozen=True, slots=True)
class Place:
    story: str
    block: str | None
    path: str | None


class Resource(_InStory):
    number: int
    kind: Literal["image", "chart", "diagram", "object"]
    part: str | None
    url: str | None
    media_type: str | None
    size: int | None
    sha256: str | None
    alt: str
    used: list[Place]
    name: str | None
    """That of an attached file."""


class Match(_InBlock):
    text: str
    start: int
    end: int
    context: str


class Story(_InStory):
    kind: str
    blocks: int
    characters: int


class Section(_InStory):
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


class Bookmark(_NearBlock):
    name: str
    text: str


class Field(_NearBlock):
    name: str
    code: str
    result: str
    closed: bool


class Reply(_InStory):
    author: str | None
    initials: str | None
    date: str | None
    done: bool
    text: str


class Comment(Reply):
    anchor: Place | None
    path: str | None
    anchored_text: str
    replies: list[Reply]


class Revision(_NearBlock):
    kind: str
    target: str
    author: str | None
    date: str | None
    text: str


class Definition(_InBlock):
    term: str
    text: str
    """A line for each paragraph, with its label."""
    last_block: str
    uses: int
    """How often the term stands elsewhere, in its own case, in the singular or the plural."""


class Reference(_InBlock):
    text: str
    target: str | None
    """The path of what it leads to now."""
    basis: Literal["field", "typed"]
    status: Literal["ok", "stale", "dead", "external", "unknown"]
    context: str


class Edit(_NearBlock):
    kind: Literal["inserted", "deleted", "replaced", "moved", "formatted", "comment"]
    author: str | None
    date: str | None
    before: str
    after: str
    context: str
    moved_from: Place | None
    replies: list[Reply]
    resolved: bool


@dataclass(slots=True)
class TreeNode:
    kind: Literal[
        "section",
        "paragraph",
        "list",
        "item",
        "table",
        "row",
        "cell",
        "figure",
        "quotation",
        "code",
        "note",
    ]
    text: str
    """Its own words, without those of its children."""
    children: "list[TreeNode]"
    block: str | None = None
    path: str | None = None
    level: int | None = None
    label: str | None = None
    """The number of a section, item or note; an admonition's kind; or the language of code."""
    caption: str | None = None
    column: int | None = None
    column_span: int | None = None
    row_span: int | None = None

    ONLY_IF_KNOWN = (
        "block",
        "path",
        "level",
        "label",
        "caption",
        "column",
        "column_span",
        "row_span",
    )


class Tree(_InStory):
    kind: Literal["document"]
    text: str
    children: list[TreeNode]


class Part(_InFile):
    name: str
    content_type: str | None
    size: int
    status: Literal["interpreted", "resource", "opaque"]
    reason: str | None


class Relationship(_InFile):
    source: str
    id: str
    type: str
    target: str
    external: bool
    part: str | None
    """The member that the target names, if there is one."""


class Member(_InFile):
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


class Span(Item):
    kind: str
    start: int
    end: int
    ordinal: int | None
    reason: str | None
    """For an opaque span, the error class that the file is declined with."""


if TYPE_CHECKING:
    # fmt: off
    class AnyItem(
        Metadata, Text, Heading, Block, Table, Cell, Link, Resource, Match, Story, Section,
        Bookmark, Field, Comment, Revision, Part, Relationship, Member, Span, OutlineEntry, Excerpt,
        Definition, Reference, Edit, Tree,
    ):
        """To a type checker, the item of a selector that it cannot tell: it has every field."""
        block: Any; kind: Any; level: Any; ordinal: Any; origin: Any; size: Any  # noqa: E702
        start: Any; story: Any; basis: Any; status: Any; target: Any  # noqa: E702
    # fmt: on
