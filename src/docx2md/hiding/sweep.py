"""A working copy of a package, from which steps take out what no reader sees.

Each step notes what it takes. So `audit` is a sweep whose copy is thrown away, and the two
agree. What programs write for themselves, such as ids and print settings, goes without a note.
"""

from collections.abc import Iterator
from typing import NamedTuple

from docx2md.errors import InvalidPackageStructure
from docx2md.hiding.covering import Covering
from docx2md.hiding.tracing import Trace, TracingReader
from docx2md.hiding.words import Vocabulary
from docx2md.model.blocks import Story
from docx2md.opc import editing
from docx2md.opc.editing import Link, Part
from docx2md.opc.package import Package
from docx2md.opc.xml import Element
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.layers import Reading
from docx2md.wml.vocabulary import W

_QUOTED = 300  # Characters.
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml".format
_DRAWING = "application/vnd.openxmlformats-officedocument.drawingml.{}+xml".format
STORIES = ("officeDocument", "header", "footer", "footnotes", "endnotes", "comments")
XML_KINDS = {
    "officeDocument": _WORD("document.main"),
    **{kind: _WORD(kind) for kind in (*STORIES[1:], "styles", "numbering", "commentsExtended")},
    **{kind: _WORD(kind) for kind in ("settings", "webSettings", "fontTable")},
    **{kind: _DRAWING(kind) for kind in ("chart", "diagramData", "diagramLayout", "diagramColors")},
    "diagramQuickStyle": _DRAWING("diagramStyle"),
    "chartUserShapes": _DRAWING("chartshapes"),
    "theme": "application/vnd.openxmlformats-officedocument.theme+xml",
    "themeOverride": "application/vnd.openxmlformats-officedocument.themeOverride+xml",
    "diagramDrawing": "application/vnd.ms-office.drawingml.diagramDrawing+xml",
    "chartEx": "application/vnd.ms-office.chartex+xml",
    "chartStyle": "application/vnd.ms-office.chartstyle+xml",
    "chartColorStyle": "application/vnd.ms-office.chartcolorstyle+xml",
}
"""The parts that are edited, by their relationship's kind, each with its content type."""


class Sighting(NamedTuple):
    place: str
    words: str = ""
    """What was found there."""
    amount: int = 1
    is_ordinary: bool = False
    """Such as a link to the web, which is listed but is no cause for concern."""

    def __str__(self) -> str:
        words = " ".join(self.words.split())
        words = words if len(words) <= _QUOTED else words[:_QUOTED] + "…"
        return ": ".join(filter(None, [self.place, words]))


def place(reading: Reading, story: Story, block: int | str) -> str:
    path = reading.path(story, str(block))
    return f"{story.id} block {block}" + (f" ({path})" if path else "")


class Sweep:
    def __init__(self, reading: Reading, keep: frozenset[str], *, makes_copy: bool) -> None:
        """The profile of `reading` says which side of the tracked changes stays."""
        self.keep, self.tracked, self._reading = keep, reading.profile.tracked, reading
        self.makes_copy = makes_copy
        """If not, no picture needs to be encoded again."""
        self.found: dict[str, list[Sighting]] = {}
        self.undecided: dict[str, list[Sighting]] = {}
        """What only a person can judge. A copy needs each of these kinds to be kept."""
        own = reading.package
        self.package = Package(own.contents, own.log.apart(), False, None)
        self.top = editing.opened(self.package)
        main = self.top.related("officeDocument")
        if main is None:  # It was salvaged, and found by its name.
            raise InvalidPackageStructure("no relationship leads to the main part")
        self.main = main
        self.withheld: set[Element] = set()
        """What was concealed. A field whose result was must not work it out again."""
        self.kept: set[Link] = set()
        """Relationships that nothing uses, and that stay all the same."""
        self._aliases: dict[str, str] = {}
        self._read()

    def _read(self) -> None:
        trees = {part.name: part for part in self.main.reached() if part.kind in STORIES}
        self.covering = Covering(self.part_of)
        self.trace = Trace(self.covering.cover)
        shown = {"headers": True, "hidden": True, "concealed": True}
        profile = Profile(tracked=self.tracked, comments="comments" in self.keep, **shown)  # type: ignore[arg-type]
        self.reader = TracingReader(
            self.package,
            profile,
            self.trace,
            lambda member: trees[member.name].root if member.name in trees else None,
        )
        self._parts: dict[Element, Part] = {}
        self.selection = stories.selection(self.reader)
        concealed = ("".join(run.text for run in each.runs) for each, _ in self.trace.concealments)
        self.words = Vocabulary(self.trace.shown(self.selection.stories), concealed)

    def parts(self, *kinds: str) -> Iterator[Part]:
        """Those that are edited and still in the copy; or of those, the ones of these kinds."""
        waiting, seen = [self.main], {self.main}
        for part in waiting:
            if part.kind in (kinds or XML_KINDS):
                yield part
            linked = dict.fromkeys(link.part for link in part.links.values())
            waiting += (new := [p for p in linked if p and p.kind in XML_KINDS and p not in seen])
            seen.update(new)

    def elements(self, *tags: str, kinds: tuple[str, ...] = ()) -> list[Element]:
        return [each for part in self.parts(*kinds) for each in part.root.iter(*tags)]

    def part_of(self, element: Element) -> Part | None:
        """None for an element of an imported document."""
        root = element.getroottree().getroot()
        if root not in self._parts:
            self._parts = {p.root: p for p in self.main.reached() if "root" in vars(p)}
        return self._parts.get(root)

    def takes(self, kind: str, at: Element | str, words: str = "", amount: int = 1) -> bool:
        """Note a finding. True unless its kind is to be kept."""
        self.found.setdefault(kind, []).append(Sighting(self._place(at), words, amount))
        return kind not in self.keep

    def refers(self, kind: str, at: Element | str, what: str, words: str = "") -> None:
        """Leave something to a person. Only `words` may quote the document."""
        self.undecided.setdefault(kind, []).append(Sighting(f"{self._place(at)}; {what}", words))

    def alias(self, name: str) -> str:
        """What stands for a name wherever it is used."""
        return self._aliases.setdefault(
            name, f"Name_{len(self._aliases) // 1000}_{len(self._aliases) % 1000}"
        )

    def has_alias(self, name: str) -> bool:
        return name in self._aliases

    def _place(self, at: Element | str) -> str:
        if isinstance(at, str):
            return at
        outermost = reversed([at, *at.iterancestors(W + "p")])
        story, block = next(filter(None, map(self.trace.places.get, outermost)), (None, 0))
        if story and story.kind == "main":
            return place(self._reading, self._reading.reader.main, block)
        if story and story.kind in ("footnote", "endnote", "comment"):
            return place(self._reading, story, block)
        return part.name if (part := self.part_of(at)) else "an imported document"
