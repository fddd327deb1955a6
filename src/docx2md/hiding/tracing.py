"""Reading a package's editable trees, and noting what became of each element.

Styles decide what is hidden or concealed, so only the reader can tell. And text that the reader
never came to is on no page.
"""

from collections.abc import Callable, Iterable, Iterator

from docx2md.cover.records import Member
from docx2md.model.blocks import Paragraph, Run, Story, paragraphs, with_attachments
from docx2md.opc.package import Package
from docx2md.opc.xml import Element
from docx2md.profile import Profile
from docx2md.wml.cascade import RunFormat
from docx2md.wml.concealment import looks
from docx2md.wml.draft import Draft, Suspect
from docx2md.wml.drawing.anchors import Anchor
from docx2md.wml.drawing.shapes import TextBoxReader
from docx2md.wml.reader import Reader
from docx2md.wml.runs import InlineReader
from docx2md.wml.vocabulary import M, W


class Trace:
    def __init__(self, cover: Callable[[Element, Anchor], Anchor | None]) -> None:
        self.cover = cover
        self.read: set[Element] = set()
        self.hidden: dict[Element, None] = {}
        self.stale: dict[Element, None] = {}
        """The text that a bound control stores, where its data says otherwise."""
        self.concealments: list[tuple[Suspect, list[Element]]] = []
        self.opaque_objects: list[Element] = []
        """Those that hold concealed text, which their pictures may hold too."""
        self.covers: dict[Element, list[Paragraph] | None] = {}
        self.places: dict[Element, tuple[Story, int]] = {}
        """For each paragraph, its story and block."""
        self.runs: dict[Element, list[Run]] = {}
        self._sources: dict[int, tuple[Element, Run | Story]] = {}
        self._unseen: set[int] = set()

    def gave(self, element: Element, made: Iterable[Run | Story]) -> None:
        """The innermost element is the first to say so."""
        for each in made:
            if self._sources.setdefault(id(each), (element, each))[0] is element:
                if isinstance(each, Run):
                    self.runs.setdefault(element, []).append(each)
                if element in self.hidden:
                    self._unseen.add(id(each))

    def concealed(self, suspect: Suspect) -> None:
        made = [id(each) for each in (*suspect.runs, *suspect.stories)]
        self._unseen.update(made)
        sources = (self._sources[each][0] for each in made if each in self._sources)
        self.concealments.append((suspect, [*dict.fromkeys(sources)]))

    def covered(self, shape: Element, under: list[Paragraph] | None) -> None:
        self.covers[shape] = under

    def shown(self, stories: Iterable[Story]) -> Iterator[str]:
        """The text of each paragraph as a reader sees it, with the changes accepted."""
        stories = list(stories)
        unseen = {s for top in stories if id(top) in self._unseen for s in with_attachments(top)}
        for story in (each for each in stories if each not in unseen and each.kind != "comment"):
            for each in paragraphs(story.blocks):
                runs = (
                    r for r in each.runs if id(r) not in self._unseen and "deleted" not in r.marks
                )
                yield each.numbering.label if each.numbering else ""
                yield "".join(run.text for run in runs)


class TracingReader(Reader):
    def __init__(
        self,
        package: Package,
        profile: Profile,
        trace: Trace,
        trees: Callable[[Member], Element | None],
    ) -> None:
        super().__init__(package, profile, locate=True)
        self.watcher, self.inline_reader = trace, _TracingInline
        self._trace, self._trees = trace, trees

    def _like_this(self, package: Package) -> Reader:
        return TracingReader(package, self.profile, self._trace, self._trees)

    def parse(self, member: Member) -> Element:
        root = self._trees(member)
        return super().parse(member) if root is None else root


class _TracingInline(InlineReader):
    def __init__(self, draft: Draft, read_text_box: TextBoxReader) -> None:
        super().__init__(draft, read_text_box)
        assert isinstance(draft.home.watcher, Trace)
        self._trace = draft.home.watcher
        self._open: list[Element] = []

    def read(self, elements: Iterable[Element]) -> None:
        super().read(self._traced(elements))

    def _run(self, content: Iterable[Element], look: RunFormat) -> None:
        super()._run(self._traced(content), look)

    def _unseen(self, look: RunFormat) -> str | None:
        if look.hidden:
            self._trace.hidden[self._open[-1]] = None
        return super()._unseen(look)

    def _traced(self, elements: Iterable[Element]) -> Iterator[Element]:
        draft, trace = self.draft, self._trace
        for element in elements:
            tag, runs, stories = element.tag, len(draft.runs), len(draft.attachments)
            concealed = len(draft.annotations.concealed)
            trace.read.add(element)
            if not self._open and (parent := element.getparent()) is not None:
                trace.places.setdefault(parent, (draft.story, draft.block))
            if tag == W + "t" and draft.muted == "stale":
                trace.stale[element] = None
            elif tag == M + "oMath":
                self._trace_equation(element)
            self._open.append(element)
            yield element
            self._open.pop()
            if len(draft.runs) > runs or len(draft.attachments) > stories:
                trace.gave(element, (*draft.runs[runs:], *draft.attachments[stories:]))
            if tag == W + "object" and draft.annotations.concealed[concealed:]:
                reasons = {each.reason for each in draft.annotations.concealed[concealed:]}
                trace.opaque_objects += [element] if reasons - {"a path in alt text"} else []

    def _trace_equation(self, equation: Element) -> None:
        draft, trace = self.draft, self._trace
        for run in equation.iter(M + "r", W + "r"):
            texts = [*run.iter(M + "t", W + "t", W + "delText")]
            trace.read.update([run, *run, *texts])
            look = self._look(next(run.iter(W + "rPr"), None))
            has_words = any((each.text or "").strip() for each in texts)
            if look.hidden:
                trace.hidden |= dict.fromkeys(texts)
            elif has_words and (reason := looks.reason_here(draft, look.font)):
                suspect = Suspect(draft.block, reason, [], is_bar=reason == looks.BLACKED_OUT)
                trace.concealments.append((suspect, texts))
