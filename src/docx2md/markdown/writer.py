"""Blocks as Markdown: paragraphs, headings, lists, quotes, code, and the notes after them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from docx2md.markdown import escape, lists, traces
from docx2md.markdown.inline import InlineWriter, clean_math
from docx2md.markdown.line import math_survives
from docx2md.markdown.pipe_tables import TableWriter
from docx2md.model.blocks import (
    Block,
    Equation,
    ListItem,
    NoteMark,
    Paragraph,
    Run,
    Story,
    Table,
    Trace,
)
from docx2md.model.selection import Selection
from docx2md.profile import Profile

_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)
_ANCHOR = re.compile(r'<a id="[^"]*"></a>\n?')


class Writer:
    """Writes a whole selection, or any of its blocks as a piece of Markdown that stands alone."""

    def __init__(
        self,
        selection: Selection,
        profile: Profile,
        *,
        images: Mapping[str, str] | None = None,
        debug: bool = False,
    ) -> None:
        self.selection = selection
        self.miku = profile.name == "miku"
        self.debug = debug
        self.inline = InlineWriter(selection, images, miku=self.miku)
        self.attached = partial(_attached, profile.text_boxes)
        self.tables = TableWriter(self.inline, self.attached, miku=self.miku)

    def body_stories(self) -> list[Story]:
        """Headers, the main story and footers. Parts that read the same count as one."""
        selection = self.selection
        return [
            *self._distinct(selection.headers),
            selection.main,
            *self._distinct(selection.footers),
        ]

    def _distinct(self, stories: list[Story]) -> list[Story]:
        if len(stories) < 2:
            return stories
        links = self.inline.links.copy()
        by_text: dict[str, Story] = {}
        for story in stories:
            by_text.setdefault(_ANCHOR.sub("", self.blocks(story.blocks)).strip(), story)
        self.inline.links = links
        return list(by_text.values())

    def document(self) -> str:
        flow = _Flow(self)
        for story in self.body_stories():
            flow.splice(story.blocks)
        sections = [flow.finish(), *map(self.definition, self.selection.notes.values())]
        text = "\n\n".join(filter(None, sections))
        return text + "\n" if text else ""

    def blocks(self, blocks: Iterable[Block]) -> str:
        flow = _Flow(self)
        flow.add(blocks)
        return flow.finish()

    def definition(self, note: Story) -> str:
        text = _indented(self.blocks(note_blocks(note)), "    ").lstrip()
        return f"{self.inline.labels[note.id]}: {text}".rstrip()


def _attached(text_boxes: bool, paragraph: Paragraph) -> list[Story]:
    return [story for story in paragraph.attachments if text_boxes or story.kind != "textbox"]


def note_blocks(note: Story) -> list[Block]:
    """A note's blocks; a comment's start with its author."""
    comment = note.annotations.comment
    author = " ".join((comment.author or "").split()) if comment else ""
    if not author:
        return note.blocks
    runs = [Run(author, frozenset({"bold"})), Run(": ")]
    first = note.blocks[0] if note.blocks else None
    if isinstance(first, Paragraph) and not (
        first.numbering or first.style.heading or _role(first)
    ):
        return [replace(first, runs=runs + first.runs), *note.blocks[1:]]
    return [Paragraph(first.id if first else "1", runs), *note.blocks]


def _role(block: Block) -> str | None:
    if isinstance(block, Table) or block.style.role is None or block.style.heading:
        return None
    if block.style.role == "code":  # A fence holds only text; anything more is inline code.
        numbered = block.numbering and block.numbering.label
        more = (
            run.link
            or run.item
            or run.marks & {"inserted", "deleted"}
            or escape.CONTROL.search(run.text)
            for run in block.runs
            if not (isinstance(run.item, NoteMark) and run.item.story.startswith("comment"))
        )
        return None if numbered or block.attachments or any(more) else "code"
    return block.style.role


def _indented(text: str, indent: str) -> str:
    return _LINE_START.sub(indent, text) if indent else text


class _Flow:
    """One sequence of blocks, and the lists that are open in it."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._inline = writer.inline
        self.lists = lists.Lists(miku=writer.miku)
        self._written: list[str] = []
        self._after_item = False
        self._empty_item: ListItem | None = None
        """It vanishes, unless an item follows that needs it as a parent."""
        self._anchors = ""
        """Those of empty paragraphs, which wait for the next block that shows."""

    def finish(self) -> str:
        if self._anchors:
            self._put(self._take_anchors())
        return "".join(self._written[1:])

    def splice(self, blocks: Iterable[Block]) -> None:
        """Add another story's blocks. Its lists do not nest in this one's."""
        self.lists.nesting.open.clear()
        self.add(blocks)
        self.lists.nesting.open.clear()

    def add(self, blocks: Iterable[Block]) -> None:
        for role, group in groupby(blocks, _role):
            if role == "code":
                self._code([block for block in group if isinstance(block, Paragraph)])
            elif role == "quote":
                inner = _Flow(self._writer)
                inner._anchors = self._take_anchors()
                inner._each(group)
                self._anchors = inner._take_anchors()
                if text := inner.finish():
                    self._block(
                        "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))
                    )
            else:
                self._each(group)

    def _each(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self._paragraph(block)
                continue
            if text := self._writer.tables.write(block):
                self._block(text)
            if self._writer.debug:
                self._traces(list(traces.within(block)))

    def _put(self, text: str, separator: str = "\n\n") -> None:
        self._written += (separator, text)
        self._after_item, self._empty_item = False, None

    def _take_anchors(self) -> str:
        anchors, self._anchors = self._anchors, ""
        return anchors

    def _block(self, text: str) -> None:
        """A block that an anchor on the line before would run into."""
        if self._anchors:
            self._put(self._take_anchors())
        self._put(text)
        self.lists.end()

    def _traces(self, found: Sequence[Trace]) -> None:
        if found and self._writer.debug:
            self._put("\n".join(map(traces.comment, found)))
            self.lists.end()

    def _paragraph(self, paragraph: Paragraph) -> None:
        if paragraph.bookmarks:
            self._anchors += self._inline.anchors.tags(paragraph)
        item, level = paragraph.numbering, paragraph.style.heading
        if paragraph.runs:
            self._inline.begin((paragraph,))
            if level:
                self._heading(paragraph, level)
            elif not (item and item.label):
                self._plain(paragraph)
            elif self._item(paragraph, item):
                return
        if item and item.label and not level:
            self._empty_item = item
        if paragraph.traces:
            self._traces(paragraph.traces)
            for story in self._writer.attached(paragraph):
                self.splice(story.blocks)

    def _heading(self, paragraph: Paragraph, level: int) -> None:
        item = paragraph.numbering
        label = item.label if item and not (item.bullet or self._writer.miku) else ""
        if line := self._inline.line(paragraph, label, guard=False):
            self._put(self._anchored(f"{'#' * min(level, 6)} {escape.guard_heading(line)}"))
            self.lists.end()

    def _anchored(self, line: str) -> str:
        return f"{self._take_anchors()}\n{line}" if self._anchors else line

    def _plain(self, paragraph: Paragraph) -> None:
        if (paragraph.runs[0].item or paragraph.runs[-1].item) and (
            formulas := _displayed(paragraph)
        ):
            for latex in formulas:
                self._block(f"$${latex}$$" if math_survives(latex) else f"```math\n{latex}\n```")
        elif line := self._inline.line(paragraph, guard=True):
            if paragraph.numbering:
                indent = self.lists.continuation(paragraph.numbering)
                self._put(_indented(self._anchored(line), indent))
            else:
                self._put(self._anchored(line))
                self.lists.end()

    def _item(self, paragraph: Paragraph, item: ListItem) -> bool:
        number, label = lists.number_and_label(item, miku=self._writer.miku)
        line = self._inline.line(paragraph, label, guard=True)
        if not line:
            return False
        parent = self._empty_item
        if parent and parent.list_id == item.list_id and parent.level < item.level:
            own_number, own_label = lists.number_and_label(parent, miku=self._writer.miku)
            alone = self._inline.line(Paragraph("", [Run(own_label)]), guard=True)
            self._put_item(parent, own_number, alone or "&nbsp;")
        if self._writer.debug:  # On a line of its own, a comment would split the list.
            line = " ".join([line, *map(traces.comment, paragraph.traces)])
        self._put_item(item, number, self._take_anchors() + line)
        if paragraph.attachments:
            inner = _Flow(self._writer)
            for story in self._writer.attached(paragraph):
                inner.splice(story.blocks)
            if text := inner.finish():
                self._put(_indented(text, self.lists.indent(len(self.lists.nesting.open))))
                self.lists.follow(inner.lists)
        return True

    def _put_item(self, item: ListItem, number: int | None, line: str) -> None:
        marker, tight = self.lists.marker(item, number)
        self._put(marker + line, "\n" if tight and self._after_item else "\n\n")
        self._after_item = True

    def _code(self, group: list[Paragraph]) -> None:
        self._anchors += "".join(map(self._inline.anchors.tags, group))
        lines = "\n".join(paragraph.text for paragraph in group).split("\n")
        shown = [index for index, line in enumerate(lines) if line.strip()]
        if shown:
            text = "\n".join(lines[shown[0] : shown[-1] + 1])
            fence = escape.fence_for(text, 3)
            self._block(f"{fence}\n{text}\n{fence}")
        comments = [run for paragraph in group for run in paragraph.runs if run.item]
        if comments:  # Their marks cannot stand inside the fence.
            self._paragraph(Paragraph(group[-1].id, comments))
        self._traces([trace for paragraph in group for trace in paragraph.traces])


def _displayed(paragraph: Paragraph) -> list[str]:
    """The LaTeX of a paragraph that holds displayed equations and nothing else."""
    runs = [run for run in paragraph.runs if run.item or run.text.strip()]
    alone = (
        isinstance(r.item, Equation) and r.item.display and not (r.marks or r.link) for r in runs
    )
    return [clean_math(run.text) for run in runs] if all(alone) else []
