"""The state of one walk: where it is reading from, and the story that it is building."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from docx2md.cover.records import Member
from docx2md.errors import InvalidPackageStructure
from docx2md.lazy import lazy
from docx2md.model.annotations import Annotations, Diagnostic, Position, Range, Revision
from docx2md.model.blocks import (
    PLAIN,
    Block,
    Link,
    ListItem,
    Marks,
    Paragraph,
    Run,
    Story,
    Trace,
    Unread,
    XmlSpan,
)
from docx2md.model.references import Import, PartName
from docx2md.opc import names
from docx2md.opc.package import Package, Relationship
from docx2md.opc.xml import Element, local_name
from docx2md.profile import Profile, Rules
from docx2md.wml.cascade import Formats, ParagraphFormat
from docx2md.wml.counters import Counters
from docx2md.wml.drawing.anchors import Anchor
from docx2md.wml.numbering import Instance, Numbering
from docx2md.wml.styles import Styles
from docx2md.wml.vocabulary import R, count_text, identifier, xml_safe

PENDING = "\ufffc"
"""Holds the place of a REF until the story has ended, since its bookmark may come after it."""


@dataclass(slots=True)
class Suspect:
    """Runs and attached stories of one block, which a reader may be unable to see."""

    block: int
    reason: str
    runs: list[Run]
    stories: Sequence[Story] = ()
    holds: Callable[[], bool] | None = None
    """What can be asked only when the story has ended."""
    is_bar: bool = False
    """A reader sees a black bar in its place."""
    has_label: bool = False
    """The paragraph's number is concealed in the same way."""
    is_whole: bool = False


class Placed(NamedTuple):
    """A paragraph that has ended, with what it takes to estimate its size."""

    paragraph: Paragraph
    element: Element
    look: ParagraphFormat
    blocks: list[Block]


class Cover(NamedTuple):
    """A black rectangle in front of the text, and the paragraphs around its own."""

    anchor: Anchor
    block: int
    around: list[Placed]
    shape: Element | None = None
    """If it is followed only for a watcher, and conceals nothing."""


class Watcher(Protocol):
    """What is told, as a story is read, of all that its reader may not see."""

    def concealed(self, suspect: Suspect) -> None: ...

    def cover(self, shape: Element, anchor: Anchor) -> Anchor | None:
        """Where a floating shape lies, if it wants to be told what is under that."""

    def covered(self, shape: Element, under: list[Paragraph] | None) -> None:
        """None, if its place among the lines cannot be told."""


@dataclass
class Tally:
    """What fields count through a story and its text boxes alike."""

    headings: list[int] = field(default_factory=lambda: [0] * 9)
    """For each level, how many headings of any level there had been at the latest of that one."""
    sequences: dict[str, tuple[int, tuple[int, ...]]] = field(default_factory=dict)
    """For each name in a SEQ, its number, and `headings` as they then were."""
    automatic: tuple[Story | None, int, str] = (None, 0, "")
    """The story, block and label of the latest AUTONUM."""
    automatic_level: int = 0
    """That of the latest heading with one."""
    notes: Counter[str] = field(default_factory=Counter)
    """How many footnotes and endnotes the sections so far have numbered."""


class Definitions(Protocol):
    """What a walk needs from the document around it."""

    package: Package
    profile: Profile
    rules: Rules
    main_part: Member
    tally: Tally
    body: Annotations
    page_colour: str
    spans: dict[Element, XmlSpan] | None
    watcher: Watcher | None
    inline_reader: Any
    """`InlineReader`, or a class that is derived from it."""

    @property
    def styles(self) -> Styles: ...

    @property
    def formats(self) -> Formats: ...

    @property
    def numbering(self) -> Numbering: ...

    @property
    def settings(self) -> Element | None: ...

    @property
    def main(self) -> Story: ...

    @property
    def has_backdrop_in_margins(self) -> bool: ...

    def embedded(self, member: Member) -> Package: ...

    def hold(self, member: Member, packed: bytes) -> Import: ...

    def check_embedded(self, member: Member) -> None: ...

    def parse(self, member: Member) -> Element: ...

    def import_body(self, member: Member, into: str) -> tuple["Scope", Iterator[Element]]: ...


class Scope:
    """One part. Its relationships are its own, and its lists count apart from other parts'."""

    def __init__(self, document: Definitions, part: str) -> None:
        self.document = document
        self.part = part
        self.name: PartName = document.package.named(part)
        self.counters = Counters()
        self._text_boxes: Scope | None = None

    def text_boxes(self) -> "Scope":
        """The scope of this part's text boxes, which count on from each other but not from it."""
        self._text_boxes = self._text_boxes or Scope(self.document, self.part)
        return self._text_boxes

    def report(self, reason: str, detail: str) -> None:
        self.document.package.log.add(Diagnostic(reason, str(self.name), detail[:200]))

    def count(
        self,
        instance: Instance,
        level: int,
        indent: int,
        language: Callable[[], str | None] = lambda: None,
        start: int | None = None,
    ) -> ListItem | None:
        item = self.counters.count(instance, level, indent, language, start)
        while self.counters.in_decimal:
            self.report("unknown_number_format", self.counters.in_decimal.pop())
        return item

    def note_id(self, kind: str, number: str | None) -> str:
        """The id of a note's or comment's story, from its `w:id`."""
        within = self.name.within
        return f"{kind}:{within.prefix if within else ''}{identifier(number)}"

    def relationship(self, relationship_id: str | None) -> Relationship | None:
        return self._relationships.get(relationship_id or "")

    @lazy
    def _relationships(self) -> dict[str, Relationship]:
        return self.document.package.relationships(self.part)

    def member_of(self, element: Element) -> Member | None:
        """What its `r:id` leads to, if anything."""
        id = element.get(R + "id")
        return self.target(id)[0] if self.relationship(id) else None

    def target(self, relationship_id: str | None) -> tuple[Member | None, str | None]:
        """The member or the outside address that an `r:id` leads to. Reports if there is none."""
        relationship = self.relationship(relationship_id)
        if relationship is None:
            self.report("missing_relationship", relationship_id or "no id")
            return None, None
        if relationship.external:
            return None, relationship.target
        name = names.resolve(self.part, relationship.target)
        try:
            member = self.document.package.part(name)
        except InvalidPackageStructure:
            if relationship.kind in ("aFChunk", "chart", "diagramData"):
                raise  # Its text was asked for.
            self.report("ambiguous_part", name)
            return None, None
        if member is None:
            self.report("missing_part", name)
        return member, None


@dataclass(slots=True, eq=False, repr=False)
class Draft:
    """A story so far, and the paragraph that is open in it."""

    story: Story
    scope: Scope
    annotations: Annotations = field(init=False)
    home: Definitions = field(init=False)
    """The document whose pages it is on. `scope` changes while an import is read."""
    profile: Profile = field(init=False)
    rules: Rules = field(init=False)
    locating: bool = field(init=False)

    block: int = 1
    """The id of the open paragraph, or of the next block if none is open."""
    runs: list[Run] = field(default_factory=list)
    bookmarks: list[str] = field(default_factory=list)
    open_bookmarks: dict[str | None, Range] = field(default_factory=dict)
    traces: list[Trace] = field(default_factory=list)
    attachments: list[Story] = field(default_factory=list)
    displaced: list[tuple[int, Element, Member | None]] = field(default_factory=list)
    """Tables and documents that stand inside it, each after so many runs."""
    is_unusual: bool = False
    """Whether any of its runs may be raised, lowered or concealed."""
    own_shading: str = ""
    heading: int | None = None
    numbered_block: int = 0
    """The latest block that has a number."""
    references: list[tuple[Run, Annotations, int]] = field(default_factory=list)
    """Each REF that stores no result: its run, and where its field is listed."""
    notes: list[str] = field(default_factory=list)
    """The section's footnotes and endnotes so far that take a number."""

    # What concealment is judged by.
    suspects: list[Suspect] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    floating: set[int] = field(default_factory=set)
    """The identities of the runs and stories that floating drawings gave."""
    results: dict[int, tuple[list[Run], int]] = field(default_factory=dict)
    """By its place in the list of fields, the runs of a result and their length."""

    # What the elements around this point do to its text.
    link: Link | None = None
    tracked: Marks = PLAIN
    changes: tuple[Revision, ...] = ()
    muted: str | None = None
    """The reason that text here is left out."""
    shading: str = ""
    """The colour of the cell or text box."""
    is_flat: bool = False
    """The row is held to a height that shows none of its text."""
    check_box: str | None = None
    bound: list[str] = field(default_factory=list)
    """A control's data, until it has taken the place of the first of its stale text."""
    in_fields: list[Run] | None = None
    """The runs since the outermost open field began."""
    span_override: Callable[[], XmlSpan | None] | None = None

    def __post_init__(self) -> None:
        self.annotations, self.home = self.story.annotations, self.scope.document
        self.profile, self.rules = self.home.profile, self.home.rules
        self.locating = self.home.spans is not None

    @property
    def position(self) -> Position:
        return self.block, len(self.runs)

    @property
    def behind(self) -> str:
        """The colour behind the open paragraph, or nothing if that is the page."""
        return self.own_shading or self.shading

    def take_id(self) -> str:
        self.block += 1
        return str(self.block - 1)

    def span(self, element: Element) -> XmlSpan | None:
        if self.span_override:
            return self.span_override()
        spans = self.scope.document.spans
        return None if spans is None else spans.get(element)

    def add(self, run: Run) -> None:
        run.link = run.link or self.link
        if self.tracked:
            run.marks, run.changes = run.marks | self.tracked, self.changes
        self.runs.append(run)
        if self.in_fields is not None:
            self.in_fields.append(run)

    def attach(self, story: Story) -> None:
        self.attachments.append(story)
        self.story.attachments.append(story)

    def leave_out(self, reason: str, characters: int) -> None:
        if characters:
            left_out = self.annotations.left_out
            left_out[reason] = left_out.get(reason, 0) + characters

    def withhold(self, reason: str, characters: int) -> None:
        """As `leave_out`, for characters that lie beside the story's own text."""
        self.leave_out(reason, characters)
        self.annotations.beside += characters

    def omit(self, reason: str, element: Element) -> None:
        self.leave_out(reason, count_text(element))

    def unsupported(self, element: Element) -> None:
        name, characters = local_name(element), count_text(element)
        self.traces.append(Trace(name))
        self.leave_out("unsupported", characters)
        self.scope.report("unsupported_text" if characters else "unsupported_element", name)
        if characters:
            self.mark_unread(name)

    def mark_unread(self, name: str, member: Member | None = None) -> None:
        if self.rules.objects:
            part = self.scope.document.package.named(member.name) if member else None
            self.add(Run("", item=Unread(" ".join(xml_safe(name).split())[:200], part)))

    def unread(self, name: str, reason: str, member: Member | None = None) -> None:
        """Leave the name of an object in its place, and warn."""
        self.scope.report("unread_object", xml_safe(f"{name}: {reason}" if reason else name))
        self.mark_unread(name, member)

    @contextmanager
    def setting(self, **state: object) -> Iterator[None]:
        """Change attributes for as long as one element is being read."""
        before = {name: getattr(self, name) for name in state}
        for name, value in state.items():
            setattr(self, name, value)
        try:
            yield
        finally:
            for name, value in before.items():
                setattr(self, name, value)
