"""What a story holds besides its blocks, and what reading it left out."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from docx2md.model.references import PartName

Position: TypeAlias = tuple[int, int]
"""A block's id as a number, and how many of its runs come before. Ids rise in reading order."""


@dataclass(slots=True)
class Range:
    """The stretch that a bookmark or comment covers. It has no `end` if none was found."""

    name: str
    start: Position
    end: Position | None = None


class Field(NamedTuple):
    number: int
    """Its place in the order that fields begin; they are listed as they end."""
    block: int
    name: str
    code: str
    result: str
    closed: bool
    runs: range = range(0)
    """Those of its result, if that lies within `block`."""
    is_locked: bool = False


class Revision(NamedTuple):
    block: int
    kind: str
    target: str
    author: str | None
    date: str | None
    text: str


class Use(NamedTuple):
    """One place where a resource is shown. It lies in `part`, or outside the file at `url`."""

    block: int
    kind: Literal["image", "chart", "diagram", "object"]
    part: PartName | None
    url: str | None
    alt: str
    cropped: float = 0
    """The share of a picture that is stored but not shown."""


class Section(NamedTuple):
    last_block: int
    parts: dict[tuple[str, str], str]
    """The part for each (header or footer, default, first or even), inherited ones included."""
    title_page: bool
    start: str
    page_twips: tuple[int | None, int | None]
    orientation: str
    columns: int
    margin_twips: tuple[int, int, int] | None = None
    """Left, top and right."""


class Comment(NamedTuple):
    author: str | None
    initials: str | None
    date: str | None
    parent: str | None
    """The story of the comment that this one replies to."""
    done: bool


class Concealed(NamedTuple):
    """Something of one block that a reader cannot see, for one reason. A picture has no text."""

    block: int
    reason: str
    text: str


class Diagnostic(NamedTuple):
    """Something that stays in the bytes but was not read, or was read with a fault."""

    reason: str
    part: str
    detail: str

    def __str__(self) -> str:
        return f"{self.part}: {self.reason.replace('_', ' ')}: {self.detail}"


@dataclass(slots=True)
class Annotations:
    bookmarks: list[Range] = field(default_factory=list)
    comment_ranges: dict[str, Range] = field(default_factory=dict)
    fields: list[Field] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    comment: Comment | None = None
    """Set if the story is itself a comment."""
    imported_addresses: list[str] = field(default_factory=list)
    """Those in imported HTML, which no relationship lists."""
    cites: bool = False
    """Whether any run marks a note or comment. Most stories have none to look for."""
    hidden: int = 0
    """Characters of hidden text, whether or not the profile shows them."""
    concealed: list[Concealed] = field(default_factory=list)
    """Whether or not the profile shows them."""
    backdrops: list[tuple[int, bool]] = field(default_factory=list)
    """Each block that holds a drawing behind the text, and whether that may be tall."""
    page_colour: str = ""
    """Set for the main story."""
    left_out: dict[str, int] = field(default_factory=dict)
    """Characters that are in no run, by reason."""
    beside: int = 0
    """How many of those lie beside the story's text: in an attribute, a workbook or an import."""
    note_numbers: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Of the main story: for each footnote and endnote, its number and how that is printed."""
