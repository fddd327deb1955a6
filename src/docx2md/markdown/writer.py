"""A document as Markdown: its stories in order, and the notes after them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from docx2md.lazy import lazy
from docx2md.markdown import grids, html_tables, pipe_tables, portable, review
from docx2md.markdown.anchors import Anchors
from docx2md.markdown.flow import Flow
from docx2md.markdown.inline import InlineWriter, Shown
from docx2md.model.blocks import Story
from docx2md.model.selection import Selection
from docx2md.profile import dialect_of
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import Node, ParagraphNode, TableNode, of_runs, paragraphs_in
from docx2md.structure.tables import with_tabbed

_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)
_ANCHOR = re.compile(r'<a id="[^"]*"></a>\n?')


class Writer:
    """Writes a whole selection, or any of its nodes as a piece of Markdown that stands alone."""

    def __init__(
        self,
        reading: Reading,
        selection: Selection | None = None,
        *,
        images: Mapping[Shown, str] | None = None,
        debug: bool = False,
        is_excerpt: bool = False,
        structure: Callable[[Story], list[Node]] | None = None,
    ) -> None:
        self.selection = selection or reading.selection
        dialect = dialect_of(reading.profile)
        anchors = Anchors(reading, self.selection, is_excerpt=is_excerpt)
        self.inline = InlineWriter(self.selection, images, dialect, anchors)
        self.tables = reading.profile.tables
        self._limits, self._repeated = reading.log.limits, 0
        self.structure = structure or reading.structure
        self._debug, self._infers = debug, reading.profile.infer

    def body_stories(self) -> list[Story]:
        """Headers, the main story and footers. Parts that read the same count as one."""
        chosen = self.selection
        return [*self._distinct(chosen.headers), chosen.main, *self._distinct(chosen.footers)]

    def _distinct(self, stories: list[Story]) -> list[Story]:
        by_text: dict[str, Story] = {}
        for story in stories:
            by_text.setdefault(_ANCHOR.sub("", self.write(self.structure(story))).strip(), story)
        return list(by_text.values())

    def body(self) -> list[Node]:
        return [node for story in self.body_stories() for node in self.structure(story)]

    def document(
        self, nodes: Iterable[Node] | None = None, cited: Iterable[str] | None = None
    ) -> str:
        """The whole body, or only `nodes`; and then the selection's notes, or those `cited`."""
        nodes = self.body() if nodes is None else nodes
        notes = map(
            self.selection.notes.__getitem__, self.inline.labels if cited is None else cited
        )
        text = "\n\n".join(filter(None, [self.write(nodes), *map(self.definition, notes)]))
        if not self.inline.dialect.only_github:
            text = portable.guard_document(text)
        return text + "\n" if text else ""

    def write(self, nodes: Iterable[Node]) -> str:
        self._repeated = 0
        return Flow(self.inline, self._table, self._debug).write(
            with_tabbed(nodes) if self._infers else nodes
        )

    def _table(self, table: TableNode) -> str:
        if self.tables == "marks":
            return pipe_tables.write(self.inline, table, None)
        table = grids.simplified(table)
        if self.tables == "html" and not grids.fits_pipes(table):
            return html_tables.write(self.inline, table)
        return pipe_tables.write(self.inline, table, self.repeat)

    def repeat(self, text: str) -> str:
        """What a position holds that a merged cell covers. An anchor may stand only once."""
        self._repeated += len(text)
        self._limits.check("repeated_bytes", self._repeated, "merged cells shown again")
        return _ANCHOR.sub("", text)

    def definition(self, note: Story) -> str:
        parts = [self.write(self._signed(note))]
        for reply in self.inline.threads.get(note.id, ()):
            parts.append(
                re.sub("(?m)^", "> ", self.write(self._signed(reply))).replace("> \n", ">\n")
            )
        text = _LINE_START.sub("    ", "\n\n".join(parts)).lstrip()
        return f"{self.inline.labels[note.id]}: {text}".rstrip()

    def notes_of(self, nodes: Iterable[Node]) -> list[str]:
        """The notes that these nodes cite, and those that the notes cite in their turn."""
        found = self.inline.cited(paragraphs_in(nodes))
        seen = set(found)
        for note in found:
            inner = self.inline.cited(paragraphs_in(self.note_nodes(self.selection.notes[note])))
            found += [each for each in inner if each not in seen]
            seen.update(inner)
        return found

    def note_nodes(self, note: Story) -> list[Node]:
        """A note's nodes, and those of the replies that are written inside it."""
        thread = note, *self.inline.threads.get(note.id, ())
        return [node for story in thread for node in self._signed(story)]

    def _signed(self, note: Story) -> list[Node]:
        """A note's nodes; a comment's start with its author."""
        nodes, quote = self.structure(note), None
        if note.annotations.comment and self.inline.dialect.review_details:
            quote = self._quotes.get(note.id, "") * (note.id in self.inline.labels)
        if not (runs := review.byline(note, quote)):
            return nodes
        match nodes[:1]:
            case [ParagraphNode(kind="paragraph", parent=None, code=False) as first]:
                return [replace(first, runs=runs + first.runs), *nodes[1:]]
        return [of_runs(runs, nodes[0].block.id if nodes else "1"), *nodes]

    @lazy
    def _quotes(self) -> dict[str, str]:
        return review.quoted_ranges(self.selection)
