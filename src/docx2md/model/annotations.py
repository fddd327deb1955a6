"""What a story holds besides its blocks, and what reading it left out."""

from typing import Literal, NamedTuple, TypeAlias

Position: TypeAlias = tuple[int, int]
"""A block's id as a number, and how many of its runs come before. Ids rise in reading order."""


class Range:
    """The stretch that a bookmark or comment covers. It has no `end` if none was found."""

    __slots__ = ("end", "name", "start")

    def __init__(self, name: str, start: Position) -> None:
        self.name = name
        self.start = start
        self.end: Position | None = None


class Field(NamedTuple):
    number: int
    """Its place in the order that fields begin; they are listed as they end."""
    block: int
    name: str
    code: str
    result: str
    closed: bool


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
    part: str | None
    url: str | None
    alt: str


class Section(NamedTuple):
    last_block: int
    parts: dict[tuple[str, str], str]
    """The part for each (header or footer, default, first or even), inherited ones included."""
    title_page: bool
    start: str
    page_twips: tuple[int | None, int | None]
    orientation: str
    columns: int


class Comment(NamedTuple):
    author: str | None
    initials: str | None
    date: str | None
    parent: str | None
    """The story of the comment that this one replies to."""
    done: bool


class Diagnostic(NamedTuple):
    """Something that stays in the bytes but was not read, or was read with a fault."""

    reason: str
    part: str
    detail: str

    def __str__(self) -> str:
        return f"{self.part}: {self.reason.replace('_', ' ')}: {self.detail}"


class Annotations:
    __slots__ = (
        "bookmarks",
        "cites",
        "comment",
        "comment_ranges",
        "fields",
        "hidden",
        "imported_addresses",
        "left_out",
        "revisions",
        "sections",
        "uses",
    )

    def __init__(self) -> None:
        self.bookmarks: list[Range] = []
        self.comment_ranges: dict[str, Range] = {}
        self.fields: list[Field] = []
        self.revisions: list[Revision] = []
        self.uses: list[Use] = []
        self.sections: list[Section] = []
        self.comment: Comment | None = None
        """Set if the story is itself a comment."""
        self.imported_addresses: list[str] = []
        """Those in imported HTML, which no relationship lists."""
        self.cites = False
        """Whether any run marks a note or comment. Most stories have none to look for."""
        self.hidden = 0
        """Characters of hidden text, whether or not the profile shows them."""
        self.left_out: dict[str, int] = {}
        """Characters of the story's XML that are in no run, by reason."""
