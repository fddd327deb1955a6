"""A sequence of nodes as Markdown blocks, each indented or quoted as its parents require."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from docx2md.markdown import escape, html_tables, markers, traces
from docx2md.markdown.inline import InlineWriter
from docx2md.markdown.portable import bare_math
from docx2md.model.blocks import Equation, NoteMark, Trace
from docx2md.structure.nodes import (
    Node,
    ParagraphNode,
    Parent,
    Quotation,
    TableNode,
    ancestors,
    of_runs,
    paragraphs_in,
    shows,
)


@dataclass(slots=True)
class _Container:
    """A list item or quotation that is open in the output, or the output itself."""

    owner: Parent
    prefix: str
    last: markers.Marker | None = None
    """That of the block before, if it was a list item."""


class Flow:
    def __init__(
        self, inline: InlineWriter, write_table: Callable[[TableNode], str], debug: bool
    ) -> None:
        self._write_table = write_table
        self._inline, self._dialect, self._debug = inline, inline.dialect, debug
        self._written: list[str] = []
        self._open = [_Container(None, "")]
        self._gap = ""
        """The prefix of the blank line before the next block."""
        self._entered: Node | None = None
        self._last_item: ParagraphNode | None = None
        """The block before, if it was a list item."""
        self._tight_from = 0
        """How many containers were open at the first of the items with no blank line between."""
        self._empty_items: set[ParagraphNode] = set()
        """They vanish, unless something follows that needs one as its parent."""
        self._opening = ""
        """The first line of an admonition that has been entered, and has no text yet."""
        self._anchors = ""
        """Those of empty paragraphs, which wait for the next block that shows."""

    def write(self, nodes: Iterable[Node]) -> str:
        for fence, group in groupby(nodes, lambda node: _fence(node, self._dialect.only_github)):
            if fence:
                self._code([node for node in group if isinstance(node, ParagraphNode)])
                continue
            for node in group:
                if isinstance(node, ParagraphNode):
                    self._paragraph(node)
                else:
                    self._table(node)
        if self._anchors:
            self._put(of_runs([]), self._take_anchors())
        return "".join(self._written[1:])

    def _enter(self, node: Node) -> _Container:
        """Close and open containers until the innermost is the node's parent.

        An item that is not among the nodes, as where a chunk starts inside a list, is passed over.
        """
        opened, depth = self._open, 1
        if node is self._entered:  # Again, it would find open what it has only just opened.
            return opened[-1]
        self._gap = ""
        for parent in ancestors(node) if node.parent else ():
            if depth < len(opened) and opened[depth].owner is parent:
                self._gap = opened[depth].prefix
            elif isinstance(parent, Quotation):
                opened[depth:] = [self._quotation(parent, opened[depth - 1])]
            elif parent in self._empty_items:
                self._empty_items.remove(parent)
                del opened[depth:]
                number, label = self._number_and_label(parent)
                self._put_item(parent, number, self._inline.label(label, guard=True) or "&nbsp;")
                self._gap = opened[depth].prefix
            else:
                continue
            depth += 1
        del opened[depth:]
        if self._opening and not any(isinstance(each.owner, Quotation) for each in opened):
            self._opening = ""
        self._entered = node
        return opened[-1]

    def _quotation(self, quotation: Quotation, outer: _Container) -> _Container:
        outer.last, kind = None, quotation.admonition
        template, prefix = self._dialect.admonition if kind else ("", "> ")
        opening = template.format(upper=kind.upper(), lower=kind, title=kind.title())
        self._opening = "".join(
            f"{outer.prefix}{line}".rstrip() + "\n" for line in opening.splitlines()
        )
        return _Container(quotation, outer.prefix + prefix)

    def _take_opening(self) -> str:
        opening, self._opening = self._opening, ""
        return opening

    def _put(self, node: Node, text: str) -> None:
        container = self._enter(node)
        if prefix := container.prefix:
            lines = (prefix + line if line else prefix.rstrip() for line in text.split("\n"))
            text = "\n".join(lines)
        self._written += (f"\n{self._gap.rstrip()}\n", self._take_opening() + text)
        container.last = self._last_item = self._entered = None

    def _put_item(self, node: ParagraphNode, number: int | None, line: str) -> None:
        """Within the container that has been entered."""
        container, before = self._open[-1], self._last_item
        marker = markers.marker(number, container.last, self._dialect)
        # Only a list that starts at 1 can interrupt its parent's text.
        can_nest = container.last is not None or number in (None, 1)
        is_tight = marker.continues or (isinstance(container.owner, ParagraphNode) and can_nest)
        if not self._dialect.only_github:
            # Python-Markdown runs neighbouring lists together, and cannot go back out of a block.
            if container.last and not marker.continues:
                marker = marker._replace(delimiter=".")
                self._written.append(f"\n{self._gap.rstrip()}\n{container.prefix}<wbr />")
                is_tight = False
            is_tight = is_tight and len(self._open) >= self._tight_from
        if (
            is_tight
            and before
            and not self._opening
            and self._dialect.tight_lists
            and _same_flow(before, node)
        ):
            self._written.append("\n")
        else:
            self._tight_from = len(self._open)
            self._written.append(f"\n{self._gap.rstrip()}\n")
        self._written.append(f"{self._take_opening()}{container.prefix}{marker}{line}")
        container.last, self._last_item, self._entered = marker, node, None
        self._open.append(_Container(node, container.prefix + " " * max(4, len(str(marker)))))

    def _take_anchors(self) -> str:
        anchors, self._anchors = self._anchors, ""
        return anchors

    def _block(self, node: Node, text: str) -> None:
        """A block that an anchor on the line before would run into."""
        if self._anchors:
            self._put(node, self._take_anchors())
        self._put(node, text)

    def _line(self, node: Node, line: str) -> None:
        if self._anchors:
            line = self._take_anchors() + ("\n" if self._dialect.only_github else "") + line
        self._put(node, line)

    def _traces(self, node: Node, found: Sequence[Trace]) -> None:
        if found and self._debug:
            self._put(node, "\n".join(map(traces.comment, found)))

    def _table(self, node: TableNode) -> None:
        if text := self._write_table(node):
            self._block(node, text)
        if self._debug:
            self._traces(
                node, [trace for each in paragraphs_in([node]) for trace in each.block.traces]
            )

    def _paragraph(self, node: ParagraphNode) -> None:
        paragraph, inline = node.block, self._inline
        if paragraph.bookmarks:
            self._anchors += inline.anchors.tags(paragraph)
        inline.begin((node,))
        if node.kind == "listItem":
            if self._item(node):
                return
            self._empty_items.add(node)
        elif node.kind == "heading":
            line = inline.line(node, node.label * self._dialect.labels, guard=False)
            inside = "" if self._dialect.only_github else self._take_anchors()
            line = inside + inline.escapes.guard_heading(line)
            self._line(node, f"{'#' * min(node.level, 6)} {line}")
        elif markers.stands_alone(node, self._dialect):
            line = inline.line(node, node.label, guard=True)
            self._line(node, line or inline.label(node.label, guard=True))
        elif runs := node.runs:
            may_display = (runs[0].item or runs[-1].item) and self._takes_fences(node)
            if may_display and (formulas := _displayed(node)):
                for latex in formulas:
                    self._block(node, self._equation(latex))
            elif line := inline.line(node, guard=True):
                # MDX makes no paragraph of a line that is all tags, so it would join the next.
                is_all_tags = not self._dialect.only_github and line[0] + line[-1] == "<>"
                self._line(node, line + ("&nbsp;" if is_all_tags else ""))
        self._traces(node, paragraph.traces)

    def _equation(self, latex: str) -> str:
        escapes = self._inline.escapes
        latex = escapes.math(latex)
        if not self._dialect.quoted_math:
            return f"$$\n{bare_math(latex)[1:-1]}\n$$"
        return f"$${latex}$$" if escapes.math_survives(latex) else f"```math\n{latex}\n```"

    def _takes_fences(self, node: Node) -> bool:
        return self._dialect.only_github or not node.parent or not self._enter(node).prefix

    def _number_and_label(self, node: ParagraphNode) -> tuple[int | None, str]:
        """Within the container that has been entered."""
        number, label = markers.number_and_label(node, self._dialect)
        if number is None or markers.can_count(number, self._open[-1].last, self._dialect):
            return number, label
        return None, node.label

    def _item(self, node: ParagraphNode) -> bool:
        if not self._dialect.only_github and (
            shows(node.runs) or markers.stands_alone(node, self._dialect)
        ):
            self._enter(node)
        number, label = self._number_and_label(node)
        line = self._inline.line(node, label, guard=True)
        if not line and markers.stands_alone(node, self._dialect):
            line = self._inline.label(label, guard=True) or "&nbsp;"
        if not line:
            return False
        if self._debug:  # On a line of its own, a comment would split the list.
            line = " ".join([line, *map(traces.comment, node.block.traces)])
        is_outermost = not isinstance(self._enter(node).owner, ParagraphNode)
        if label[:1].isdigit() and is_outermost and not self._dialect.only_github:
            self._put(node, self._take_anchors() + line)  # A bullet would only be in its way.
        else:
            self._put_item(node, number, self._take_anchors() + line)
        return True

    def _code(self, group: list[ParagraphNode]) -> None:
        first, paragraphs = group[0], [node.block for node in group]
        self._anchors += "".join(map(self._inline.anchors.tags, paragraphs))
        lines = "\n".join(node.text for node in group).split("\n")
        if shown := [index for index, line in enumerate(lines) if line.strip()]:
            text = "\n".join(lines[shown[0] : shown[-1] + 1])
            fence = escape.fence_for(text, 3)
            if self._takes_fences(first):
                self._block(first, f"{fence}{first.language}\n{text}\n{fence}")
            else:
                self._block(first, html_tables.code_block(text))
        # The marks of comments cannot stand inside the fence.
        if marks := [run for node in group for run in node.runs if run.item]:
            self._paragraph(of_runs(marks, parent=first.parent))
        self._traces(first, [trace for paragraph in paragraphs for trace in paragraph.traces])


def _same_flow(before: ParagraphNode, item: ParagraphNode) -> bool:
    """A list in a text box is set off from the items that the box lies in."""
    return before.anchor is item.anchor or item.parent is before.parent is None


def _fence(node: Node, keeps_references: bool) -> tuple[int, int, str] | None:
    """What the lines of one fence share. A fence holds only text; anything more is inline code.

    A listing that is read matters more than a cross-reference in its comments.
    """
    if isinstance(node, TableNode) or not node.code or node.label or node.block.attachments:
        return None
    more = (
        (run.link and (keeps_references or not run.link.internal))
        or run.item
        or run.marks & {"inserted", "deleted"}
        or escape.CONTROL.search(run.text)
        for run in node.runs
        if not (isinstance(run.item, NoteMark) and run.item.kind == "comment")
    )
    return None if any(more) else (id(node.parent), id(node.anchor), node.language)


def _displayed(paragraph: ParagraphNode) -> list[str]:
    """The LaTeX of a paragraph that holds displayed equations and nothing else."""
    runs = [run for run in paragraph.runs if run.item or run.text.strip()]
    alone = (
        isinstance(r.item, Equation) and r.item.display and not (r.marks or r.link) for r in runs
    )
    return [run.text for run in runs] if all(alone) else []
