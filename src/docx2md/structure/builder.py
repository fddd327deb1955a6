"""From a story's lines to its nodes, in one pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from docx2md.lazy import pattern
from docx2md.model.blocks import Block, Cell, ListItem, Paragraph, Run, Story, Table
from docx2md.profile import Profile, is_shown, rules_of
from docx2md.structure import declared, figures, nesting
from docx2md.structure.contents import entry_level
from docx2md.structure.inference import frames
from docx2md.structure.labels.syntax import Label
from docx2md.structure.lines import CLOSES_CODE, OPENS_CODE, Body, Line, at_first_break, with_spans
from docx2md.structure.nodes import (
    CellNode,
    Node,
    ParagraphNode,
    Parent,
    TableNode,
    has_words,
    of_runs,
    shows,
)
from docx2md.structure.thresholds import DIAGRAM

_SUSPENDS = pattern(r"(and|or|to|und|oder|en|of)\s")  # As in `short- and long-term`.
_EMPHASES = frozenset({"bold", "italic", "underline"})
_NOT_IN_A_LABEL = frozenset({"inserted", "deleted", "strike", "superscript"})
"""A list's marker could not show these."""


def build(story: Story, profile: Profile, body: Body | None = None) -> list[Node]:
    """With the `body` that lines are weighed against, structure is inferred too.

    Text boxes and drawings that the profile shows follow the paragraph that holds them.
    """
    builder = _Builder(profile, body)
    builder.add(story.blocks, None, None, is_main=story.kind == "main")
    if body and len(story.attachments) >= DIAGRAM:
        figures.gather_diagrams(builder.nodes)
    return builder.nodes


class _Builder:
    def __init__(self, profile: Profile, body: Body | None) -> None:
        self.nodes: list[Node] = []
        self._section: ParagraphNode | None = None
        self._worded: ParagraphNode | None = None
        self._profile, self._body = profile, body
        self._by_indent = rules_of(profile).indents_nest

    def add(
        self,
        blocks: Sequence[Block],
        outer: Parent,
        anchor: Paragraph | None,
        is_main: bool = False,
    ) -> None:
        policy: nesting.ByLook | nesting.ByLevel
        lines: Iterable[Line]
        inferred: Sequence[Line] = ()
        if self._body:
            from docx2md.structure.inference import rules  # Slow to import, and seldom needed.

            lines = inferred = rules.read(blocks, self._body, is_main)
            policy = nesting.ByLook(inferred, outer)
        else:
            policy = nesting.ByLevel(blocks, outer, self._by_indent)
            lines = self._declared(blocks, policy, outer, anchor)
        boxes: Sequence[Story] = ()
        for after, line in enumerate(lines, 1):
            node = self._node(line, anchor)
            policy.place(line, node)
            self.nodes.append(node)
            if line.role.is_first_line and isinstance(node, ParagraphNode):
                node.runs, rest = at_first_break(node.runs)
                node.implied |= {"bold"}
                self.nodes.append(replace(of_runs(rest, node.block.id), section=node))
            if isinstance(node, TableNode) or not (boxes := boxes or node.block.attachments):
                continue
            if after < len(inferred) and frames.stands_beside(node.block, inferred[after].block):
                continue
            if self._attach(node, boxes):
                policy.end(node)
            boxes = ()

    def _declared(
        self,
        blocks: Sequence[Block],
        policy: nesting.ByLevel,
        outer: Parent,
        anchor: Paragraph | None,
    ) -> Iterator[Line]:
        """Most paragraphs are plain and in no list. They become nodes here, which is quicker."""
        for block in blocks:
            may_run_in = self.nodes and self.nodes[-1] is self._section
            if type(block) is Paragraph and _is_plain(block) and not (may_run_in or policy.is_open):
                self.nodes.append(
                    ParagraphNode(block, block.runs, "paragraph", outer, self._section, anchor)
                )
            else:
                yield Line(block, declared.role_of(block))

    def _attach(self, node: ParagraphNode, stories: Sequence[Story]) -> bool:
        """Gives whether that ends the list. A heading in a box heads only the rest of the box."""
        section, worded, ends_list = self._section, self._worded, False
        for story in frames.by_rows(stories) if self._body else stories:
            if is_shown(self._profile, story.kind):
                is_inside = node.kind == "listItem" and shows(node.runs)
                self.add(
                    story.blocks, node if is_inside else node.parent, node.anchor or node.block
                )
                self._section, self._worded = section, worded
                ends_list |= not is_inside and any(map(has_words, story.blocks))
        return ends_list

    def _node(self, line: Line, anchor: Paragraph | None) -> Node:
        block, role = line.block, line.role
        if isinstance(block, Table):
            rows = [[self._cell(cell) for cell in row.cells] for row in block.rows]
            return TableNode(block, rows, None, self._section, anchor)
        node = ParagraphNode(block, block.runs, "paragraph", None, self._section, anchor)
        node.item, node.code = block.numbering, role.kind == "code"
        if self._body:
            self._as_inferred(line, node)
        if self._section and self.nodes and self.nodes[-1] is self._section and self._by_indent:
            _run_in(self._section, node)
        if role.kind == "heading":
            self._as_heading(node, role.level)
        elif node.item and node.item.label:
            node.kind, node.label = "listItem", node.item.label
        return node

    def _as_heading(self, node: ParagraphNode, level: int) -> None:
        item = node.item
        node.label = item.label if item and not item.bullet else ""
        if node.text.strip() or (node.label and shows(node.runs)):  # Else only its number shows.
            node.kind, node.level = "heading", level
            node.implied |= node.block.style.marks
            while node.section and node.section.level >= level:
                node.section = node.section.section
            self._section = node

    def _as_inferred(self, line: Line, node: ParagraphNode) -> None:
        node.line, role, label = line, line.role, line.label
        if OPENS_CODE in line.text or CLOSES_CODE in line.text:
            _drop_code_marks(node)
        if node.code:
            node.runs = [Run(" " * role.level), *node.runs] if role.level else node.runs
        elif self._body and not self._body.is_fixed_width:
            node.runs = with_spans(node.runs)
        if role.kind == "continuation" and (first := self._worded):
            if first.runs is first.block.runs:
                first.runs = [*first.runs]
            last = first.runs[-1]
            is_hyphenated = last.text[-2:-1].isalpha() and last.text[-1] == "-"
            is_hyphenated &= not _SUSPENDS.match(line.text)
            first.runs += [Run("" if is_hyphenated else " ", last.marks), *node.runs]
            node.runs = [Run("")]
            return
        self._worded = node if line.text else self._worded
        if role.kind == "heading":
            node.implied = line.look.marks if line.text else node.implied
        elif (label and label.item) or (node.block.style.mapped and role.kind == "prose"):
            pass
        elif role.is_entry and (level := entry_level(node.block)) is not None:
            node.item = ListItem("•", True, "contents", level)
        elif label and line.words and not (label.is_named or node.code or node.typed):
            _take_label(node, label)

    def _cell(self, cell: Cell) -> CellNode:
        """A heading in a cell heads the rest of that cell, and nothing after it."""
        only = cell.blocks[0] if len(cell.blocks) == 1 else None
        if type(only) is Paragraph and _is_plain(only):  # Most are, and take a shorter way.
            has_spans = self._body and not self._body.is_fixed_width
            runs = with_spans(only.runs) if has_spans else only.runs
            return CellNode(cell, [ParagraphNode(only, runs, "paragraph", None, self._section)])
        nodes, section, self.nodes = self.nodes, self._section, []
        self.add(cell.blocks, None, None)
        found, self.nodes, self._section = CellNode(cell, self.nodes), nodes, section
        return found


def _run_in(heading: ParagraphNode, node: ParagraphNode) -> None:
    """After a style separator, the stop that ends a caption starts the next paragraph."""
    first = next((run for run in node.runs if run.text or run.item), None)
    if first and not first.item and first.text[0] in ".:" and not node.text[1:2].strip():
        at = node.runs.index(first)
        heading.runs = [
            *heading.runs,
            replace(first, text=first.text[0], marks=first.marks - _EMPHASES | heading.implied),
        ]
        node.runs = [*node.runs[:at], replace(first, text=first.text[1:]), *node.runs[at + 1 :]]


def _drop_code_marks(node: ParagraphNode) -> None:
    """The fence takes their place."""
    before = sum(run.counted for run in node.runs)
    marks = dict.fromkeys(map(ord, OPENS_CODE + CLOSES_CODE))
    node.runs = [replace(run, text=run.text.translate(marks)) for run in node.runs]
    node.typed += before - sum(run.counted for run in node.runs)


def _is_plain(block: Paragraph) -> bool:
    return not (block.numbering or block.attachments or block.style.heading or block.style.role)


def _take_label(node: ParagraphNode, label: Label) -> None:
    """Make a typed label the item's, and no part of its text."""
    runs, left, counted = list(node.runs), label.length, 0
    while left:
        run = runs.pop(0)
        if run.item or run.link or not run.marks.isdisjoint(_NOT_IN_A_LABEL):
            return
        if len(run.text) > left:
            runs.insert(0, replace(run, text=run.text[left:]))
        taken = min(left, len(run.text))
        left, counted = left - taken, counted + (taken if run.literal else 0)
    node.runs, node.typed = runs, counted
    node.item = ListItem(label.text, label.is_bullet, "typed", 0, label.indent)
