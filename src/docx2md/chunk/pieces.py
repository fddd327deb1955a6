"""Nodes written as one piece, in Markdown and in plain words, with the notes that they cite."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from docx2md.chunk.sizes import Limit
from docx2md.markdown.plain import PlainWriter
from docx2md.markdown.writer import Writer
from docx2md.reading.layers import Reading
from docx2md.structure import nodes as structure
from docx2md.structure.nodes import Node, ParagraphNode, paragraphs_in

_FOR_HEADINGS = 0.4  # The most of a piece's tokens that its headings may take.


class Piece(NamedTuple):
    text: str
    embed_text: str
    headings: tuple[str, ...]
    story: str
    blocks: tuple[str, ...]
    path: str | None = None


class Scribe:
    def __init__(self, reading: Reading, limit: Limit) -> None:
        self.writer, self.limit = Writer(reading, is_excerpt=True), limit
        self._plain = PlainWriter(reading, is_excerpt=True)
        self._definitions: dict[str, tuple[str, str, list[str]]] = {}
        self._openings: dict[tuple[str, ...], list[str]] = {}
        self.detached: dict[str, bool] = {}
        """Notes that cannot travel with their reference, and whether each has been written."""

    def share(self, nodes: Sequence[Node], headings: tuple[str, ...]) -> float:
        """How much of a piece they would fill."""
        return self.limit.share(lambda: self.text(nodes), lambda: self.words(nodes, headings))

    def fits(self, piece: Piece) -> bool:
        return self.limit.share(lambda: piece.text, lambda: piece.embed_text) <= 1

    def text(self, nodes: Sequence[Node]) -> str:
        notes = (self._definitions[n][0] for n in self.cited(nodes) if n not in self.detached)
        return "\n\n".join([self.writer.write(nodes), *notes])

    def words(self, nodes: Sequence[Node], headings: tuple[str, ...]) -> str:
        """A heading that the piece starts with is not said twice."""
        opening = self._opening(headings)

        def is_said(node: Node) -> bool:
            if not isinstance(node, ParagraphNode) or any(run.item for run in node.runs):
                return False
            title = structure.title(node)
            return not title or (node.level > 0 and title in opening)

        notes = (self._definitions[n][1] for n in self.cited(nodes) if n not in self.detached)
        own = self._plain.write(dropwhile(is_said, nodes))
        return "\n".join(filter(None, [*opening, own, *notes]))

    def _opening(self, headings: tuple[str, ...]) -> list[str]:
        """Where they leave too little room, the outermost go first."""
        if headings not in self._openings:
            kept = [*headings]
            while kept and self.limit.share(str, lambda: "\n".join(kept)) > _FOR_HEADINGS:
                del kept[0]
            self._openings[headings] = kept
        return self._openings[headings]

    def cited(self, nodes: Sequence[Node]) -> list[str]:
        """The notes of these nodes, and those of the notes that travel with them."""
        inline = self.writer.inline
        cited = inline.cited(paragraphs_in(nodes)) if inline.labels else []
        seen = set(cited)
        for note in cited:
            if note not in self._definitions:
                self._define(note)
            if note not in self.detached:
                further = self._definitions[note][2]
                cited += [each for each in further if each not in seen]
                seen.update(further)
        return cited

    def _define(self, note: str) -> None:
        story = self.writer.selection.notes[note]
        text, words = self.writer.definition(story), self._plain.definition(story)
        inner = self.writer.inline.cited(paragraphs_in(self.writer.note_nodes(story)))
        self._definitions[note] = text, words, inner
        if self.limit.share(lambda: text, lambda: words) >= 1:
            self.detached[note] = False

    def forced(self, piece: Piece) -> Iterator[Piece]:
        """In halves until each fits. Only a label, or one character with its markup, needs this."""
        text, words = piece.text, piece.embed_text
        if self.fits(piece) or max(len(text), len(words)) < 2:
            yield from [piece] if text.strip() or (words.strip() and self.limit.tokens) else ()
            return
        at, word = len(text) // 2, len(words) // 2
        yield from self.forced(piece._replace(text=text[:at], embed_text=words[:word]))
        yield from self.forced(piece._replace(text=text[at:], embed_text=words[word:]))
