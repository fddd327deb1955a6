"""Stories, their blocks, and the flat runs of a paragraph."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from docx2md.model.annotations import Annotations, Revision
from docx2md.model.references import Import, PartName
from docx2md.style_map import Mapped

Marks: TypeAlias = frozenset[str]
"""Any of bold, italic, strike, underline, superscript, subscript, code, inserted and deleted."""

PLAIN: Marks = frozenset()

SMALLEST = 4
"""In half points, the smallest text that can be read."""

XmlSpan: TypeAlias = tuple[int, int]


class Link(NamedTuple):
    """An address, or the name of a bookmark in this document."""

    target: str
    internal: bool


class Framing(NamedTuple):
    """How a picture is shown: first cut, then flipped, then turned."""

    crop: tuple[float, float, float, float] = (0, 0, 0, 0)
    """The share that is cut off at its left, top, right and bottom."""
    quarter_turns: int = 0
    """Clockwise."""
    flips_across: bool = False
    flips_down: bool = False
    aspect: float = 0
    """Of one that is cut, its width over its height before it is turned, if that is known."""

    @property
    def cropped(self) -> float:
        """The share that is stored but not shown."""
        left, top, right, bottom = self.crop
        return 1 - max(1 - left - right, 0) * max(1 - top - bottom, 0)


class Picture(NamedTuple):
    """`part` holds the image, or `url` links to it. With neither, only the alt text is left."""

    part: PartName | None
    url: str | None
    alt: str
    size_emu: tuple[int, int] | None = None
    framing: Framing | None = None
    width: int = 0
    """As it is shown, in pixels of a 96th of an inch; 0 if that is not known."""


class NoteMark(NamedTuple):
    """The place that a footnote, endnote or comment belongs to."""

    story: str
    within: Import | None = None

    @property
    def kind(self) -> str:
        return self.story.partition(":")[0]


class Equation(NamedTuple):
    """The run's text is LaTeX, made from `characters` characters of the document."""

    display: bool
    characters: int


class Unread(NamedTuple):
    """The place of something that a reader sees but that could not be read."""

    name: str
    part: PartName | None = None


class Font(NamedTuple):
    """How a run looks beyond its marks. Runs that look alike share one."""

    name: str | None = None
    half_points: int = 20
    capitals: bool = False
    raised: int = 0
    """Half points above the line; negative if below."""
    colour: str = ""
    """This and the next two are in hexadecimal; empty if automatic or clear, `?` if mixed."""
    shading: str = ""
    highlight: str = ""


@dataclass(slots=True)
class Run:
    """Text with one set of marks. A tab is `\\t` and a break `\\n`."""

    text: str
    marks: Marks = PLAIN
    link: Link | None = None
    item: Picture | NoteMark | Equation | Unread | None = None
    literal: bool = False
    """The text stands in the story's XML as characters, so the text ledger counts it."""
    font: Font | None = None
    """None where the text comes from no run of Word's, as in an equation or an import."""
    changes: tuple[Revision, ...] = ()
    """The tracked changes that its marks `inserted` and `deleted` come from."""

    @property
    def counted(self) -> int:
        """How many characters of the story's XML it stands for."""
        if isinstance(self.item, Equation):
            return self.item.characters
        return len(self.text) if self.literal else 0


def words_of(run: Run) -> str:
    """Its text, or what stands for its picture or object."""
    item = run.item
    return item.alt if type(item) is Picture else item.name if type(item) is Unread else run.text


class Trace(NamedTuple):
    """Marks something whose form is not reproduced."""

    name: str
    picture: Picture | None = None


class Style(NamedTuple):
    """What a paragraph's style and direct properties come to."""

    name: str | None = None
    heading: int | None = None
    basis: Literal["outline", "name", "style_map"] | None = None
    role: Literal["quote", "code"] | None = None
    marks: Marks = PLAIN
    """The marks that the style gives to all its text."""
    mapped: Mapped | None = None
    """Its role in the style map, which `heading` and `role` follow, and no inference changes."""


class ListItem(NamedTuple):
    """A paragraph's numbering. `label` is as Word shows it, and may be empty."""

    label: str
    bullet: bool
    list_id: str
    level: int
    indent: int = 0
    counts: tuple[int, ...] = ()
    """The counter of each level down to its own."""
    path: str = ""
    """The number that one would cite, with those of the levels above it: `4(b)(ii)`."""


class Offset(NamedTuple):
    """Where a floating text box is drawn, in points."""

    top: float
    left: float
    from_text: bool
    """`top` is measured from the paragraph that holds it, and not from the page or margin."""


class TabStop(NamedTuple):
    position: int
    alignment: str
    leader: str
    """What fills the space before it, such as `dot`; or nothing."""


class Frame(NamedTuple):
    """Where a paragraph is placed on its page, in twips (§17.3.1.11)."""

    top: int
    left: int
    width: int


class Layout(NamedTuple):
    """Where a paragraph stands, in twips. Paragraphs that stand alike share one."""

    left: int = 0
    right: int = 0
    first_line: int = 0
    """From `left`; negative if it hangs."""
    alignment: str = "left"
    tabs: tuple[TabStop, ...] = ()
    """This and the rest are read only for a profile that infers."""
    has_space_before: bool = True
    has_space_after: bool = True
    frame: Frame | None = None


@dataclass(slots=True)
class Paragraph:
    id: str
    runs: list[Run]
    style: Style = Style()  # noqa: RUF009 - a tuple
    numbering: ListItem | None = None
    bookmarks: Sequence[str] = ()
    traces: Sequence[Trace] = ()
    attachments: Sequence["Story"] = ()
    """The text boxes and drawings that are anchored here."""
    xml_span: XmlSpan | None = None
    layout: Layout = Layout()  # noqa: RUF009

    @property
    def text(self) -> str:
        return "".join([run.text for run in self.runs])


@dataclass(slots=True)
class Cell:
    """A physical cell, which starts at grid column `column` (from 0)."""

    blocks: list["Block"]
    column: int
    column_span: int = 1
    row_span: int = 1
    covered: Literal["above", "left"] | None = None
    """Where the cell is that this one is merged into."""

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in paragraphs(self.blocks))


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    header: bool = False


@dataclass(slots=True)
class Table:
    id: str
    rows: list[Row]
    columns: int
    style: str | None = None
    xml_span: XmlSpan | None = None


Block: TypeAlias = Paragraph | Table


@dataclass(slots=True, eq=False)
class Story:
    """A flow of blocks. Its `id` starts with its kind, as in `footnote:2`."""

    id: str
    part: PartName
    blocks: list[Block] = field(default_factory=list)
    annotations: Annotations = field(default_factory=Annotations, repr=False)
    attachments: list["Story"] = field(default_factory=list, repr=False)
    offset: Offset | None = field(default=None, repr=False)

    @property
    def kind(self) -> str:
        return self.id.partition(":")[0]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, a table before the blocks in its cells."""
    for block in blocks:
        yield block
        if isinstance(block, Table):
            yield from walk(b for row in block.rows for cell in row.cells for b in cell.blocks)


def paragraphs(blocks: Iterable[Block]) -> list[Paragraph]:
    found = []
    for block in blocks:
        if isinstance(block, Paragraph):
            found.append(block)
        else:
            found += paragraphs([b for row in block.rows for c in row.cells for b in c.blocks])
    return found


def attached_too(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """The paragraphs, each followed by those of the text boxes and drawings anchored in it."""
    for paragraph in paragraphs(blocks):
        yield paragraph
        for story in paragraph.attachments:
            yield from attached_too(story.blocks)


def with_attachments(story: Story) -> Iterator[Story]:
    """A story, then the text boxes and drawings in it at any depth."""
    yield story
    for attachment in story.attachments:
        yield from with_attachments(attachment)


def copied(story: Story) -> Story:
    """A story that shares nothing changeable with this one. Tables nest too deep for `deepcopy`."""
    attached = {each: copied(each) for each in story.attachments}

    def block(old: Block) -> Block:
        if isinstance(old, Table):
            return replace(old, rows=[Row([*map(cell, r.cells)], r.header) for r in old.rows])
        new = replace(old, runs=[*map(copy, old.runs)], bookmarks=copy(old.bookmarks))
        new.traces = copy(old.traces)
        new.attachments = old.attachments and [attached[each] for each in old.attachments]
        return new

    def cell(old: Cell) -> Cell:
        return replace(old, blocks=[*map(block, old.blocks)])

    blocks = [*map(block, story.blocks)]
    notes, attachments = deepcopy(story.annotations), [*attached.values()]
    return replace(story, blocks=blocks, annotations=notes, attachments=attachments)
