"""A document as Markdown: its stories in order, and the notes after them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from docx2md.markdown.flow import Flow
from docx2md.markdown.inline import InlineWriter
from docx2md.model.blocks import Paragraph, Run, Story
from docx2md.model.selection import Selection
from docx2md.profile import dialect_of
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import Node, ParagraphNode

_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)
_ANCHOR = re.compile(r'<a id="[^"]*"></a>\n?')


class Writer:
    """Writes a whole selection, or any of its nodes as a piece of Markdown that stands alone."""

    def __init__(
        self,
        reading: Reading,
        selection: Selection | None = None,
        *,
        images: Mapping[str, str] | None = None,
        debug: bool = False,
        structure: Callable[[Story], list[Node]] | None = None,
    ) -> None:
        self.selection = selection or reading.selection
        self.inline = InlineWriter(self.selection, images, dialect_of(reading.profile))
        self._structure = structure or reading.structure
        self._debug = debug

    def body_stories(self) -> list[Story]:
        """Headers, the main story and footers. Parts that read the same count as one."""
        chosen = self.selection
        return [*self._distinct(chosen.headers), chosen.main, *self._distinct(chosen.footers)]

    def _distinct(self, stories: list[Story]) -> list[Story]:
        by_text: dict[str, Story] = {}
        for story in stories:
            by_text.setdefault(_ANCHOR.sub("", self.write(self._structure(story))).strip(), story)
        return list(by_text.values())

    def document(self, nodes: Iterable[Node] | None = None) -> str:
        """The whole body, or only `nodes`, and then the selection's notes."""
        if nodes is None:
            nodes = (node for story in self.body_stories() for node in self._structure(story))
        sections = [self.write(nodes), *map(self.definition, self.selection.notes.values())]
        text = "\n\n".join(filter(None, sections))
        return text + "\n" if text else ""

    def write(self, nodes: Iterable[Node]) -> str:
        return Flow(self.inline, self._debug).write(nodes)

    def definition(self, note: Story) -> str:
        text = _LINE_START.sub("    ", self.write(self.note_nodes(note))).lstrip()
        return f"{self.inline.labels[note.id]}: {text}".rstrip()

    def note_nodes(self, note: Story) -> list[Node]:
        """A note's nodes; a comment's start with its author."""
        nodes, comment = self._structure(note), note.annotations.comment
        author = " ".join((comment.author or "").split()) if comment else ""
        if not author:
            return nodes
        runs = [Run(author, frozenset({"bold"})), Run(": ")]
        match nodes[:1]:
            case [ParagraphNode(block, "paragraph", None, code=False) as first]:
                return [replace(first, block=replace(block, runs=runs + block.runs)), *nodes[1:]]
        own = Paragraph(nodes[0].block.id if nodes else "1", runs)
        return [ParagraphNode(own, "paragraph"), *nodes]
