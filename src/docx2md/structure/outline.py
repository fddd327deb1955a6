"""A story's headings and numbered clauses as one tree, with the number that cites each.

Lists nest by what is written straight after what. Citing is more patient: `(b)` still belongs to
clause 4 after a paragraph at the margin, and clause 4 may be a heading.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from docx2md.structure.labels import series
from docx2md.structure.labels.series import depth_of
from docx2md.structure.labels.syntax import Label, typed_label
from docx2md.structure.nodes import (
    Node,
    ParagraphNode,
    Quotation,
    TableNode,
    ancestors,
    descend,
    title,
)
from docx2md.structure.thresholds import NEAR, SENTENCE

_DECIMAL = ("1", "[1]")
_ASIDE = 8  # Blocks. A clause goes on past a subheading or table that takes no more.


@dataclass(slots=True, eq=False)
class Entry:
    """A heading, or a numbered clause."""

    node: ParagraphNode
    label: Label | None
    parent: "Entry | None"
    flow: int
    """0 for the story's own. Each table and quotation is numbered apart."""
    start: int
    end: int
    """It holds `Outline.nodes[start:end]`."""
    path: str = ""
    under_heading: str = ""
    """As much of the path as comes after the number of its heading."""
    holds_prose: bool = False
    interrupts: bool = False
    """Its number falls in the middle of a longer series, as a quoted one does."""

    @property
    def text(self) -> str:
        """Without a typed label, unless that is all that it has."""
        whole, is_taken = self.node.text, self.node.item is not self.node.block.numbering
        rest = whole[self.label.length :].strip() if self.label and not is_taken else ""
        return rest or whole.strip()

    @property
    def level(self) -> int:
        """A heading's own; for a clause, one more than the clauses that it lies in."""
        is_inside = self.parent and not self.parent.node.level
        return self.node.level or (self.parent.level + 1 if self.parent and is_inside else 1)


@dataclass(slots=True)
class Outline:
    nodes: list[Node] = field(default_factory=list)
    """The story's own, each table before those in its cells."""
    entries: list[Entry] = field(default_factory=list)
    holders: dict[str, Entry] = field(default_factory=dict)
    """For a block's id, the innermost entry that holds it, which may be itself."""

    def entry(self, node: Node) -> Entry | None:
        holder = self.holders.get(node.block.id)
        return holder if holder and holder.node is node else None

    def path(self, block: str) -> str | None:
        """That of the nearest numbered entry around a block. A quoted number cites nothing."""
        entry = self.holders.get(block)
        while entry and (not entry.path or _quotation(entry.node)):
            entry = entry.parent
        return entry.path if entry else None

    def heading(self, block: str) -> str | None:
        """The title of the nearest heading around a block."""
        entry = self.holders.get(block)
        while entry and not entry.node.level:
            entry = entry.parent
        return title(entry.node) if entry else None


def outline(nodes: Sequence[Node]) -> Outline:
    reader = _Reader(list(descend(nodes, attached=False)))
    reader.read([node for node in nodes if node.anchor is None], None, None)
    found = reader.outline
    _cite(found.entries, _cited_parents(found))
    _mark_interruptions(found.entries)
    return found


def _quotation(node: Node) -> Quotation | None:
    around = ancestors(node) if node.parent else ()
    return next((each for each in around if isinstance(each, Quotation)), None)


def _labels(nodes: Sequence[Node]) -> Iterator[Label | None]:
    """Those that number something. An entry of a contents list only repeats its heading's."""
    for label in series.linked([*map(_label, nodes)]):
        yield label if label and not label.is_bullet and any(map(str.isalnum, label.text)) else None


def _label(node: Node) -> Label | None:
    if isinstance(node, TableNode) or node.is_entry or (node.code and not node.item):
        return None
    block, text = node.block, node.block.text
    if node.line and node.line.label:
        label: Label | None = replace(node.line.label, before=None, after=None, is_sure=True)
    elif node.level or not node.line:  # Its series may run through the other cells of a table.
        label = typed_label(block, text, bool(node.level))
    else:
        return None
    if label and label.item and label.is_bullet:  # A `1.2.1` that is typed after it is cited.
        typed = typed_label(block, text)
        label = typed if typed and len(typed.numbers) > 1 else label
    return label


class _Reader:
    def __init__(self, nodes: list[Node]) -> None:
        self.outline = Outline(nodes)
        self._places = {node: index for index, node in enumerate(nodes)}
        self._labelled: dict[Label, Entry] = {}

    def read(self, nodes: Sequence[Node], outer: Entry | None, within: Node | None) -> None:
        """One flow: the story, or the table or quotation that starts at `within`."""
        flow = self._places[within] + 1 if within else 0
        is_quoted = isinstance(within, ParagraphNode)
        quotations = [None if is_quoted else _quotation(node) for node in nodes]
        labels = _labels([node for node, q in zip(nodes, quotations, strict=True) if not q])
        headings: dict[ParagraphNode | None, Entry] = {}
        opened: list[Entry] = []
        section = nodes[0].section if nodes else None
        for quotation, pairs in groupby(zip(nodes, quotations, strict=True), lambda pair: pair[1]):
            group = [node for node, _ in pairs]
            if quotation:
                self.read(group, opened[-1] if opened else headings.get(section, outer), group[0])
                continue
            for node, label in zip(group, labels, strict=False):
                if node.section is not section:
                    section, opened = node.section, []
                above = headings.get(section, outer)
                if isinstance(node, ParagraphNode) and node.level:
                    headings[node], opened = self._add(node, label, above, flow), []
                elif isinstance(node, ParagraphNode) and label:
                    self._close(opened, label, self._places[node])
                    opened.append(self._add(node, label, opened[-1] if opened else above, flow))
                else:
                    self._hold(node, self._holder(node, opened) or above)

    def _close(self, opened: list[Entry], label: Label, place: int) -> None:
        """Leave open only the clauses that `label` lies in."""
        del opened[depth_of(label, [each.label for each in opened if each.label]) :]
        # After a list has ended, as that of the parties on a cover does, `1.` starts afresh.
        while opened and (last := opened[-1].label) and "1" in label.shape and not last.after:
            is_apart = any(
                map(is_seen, self.outline.nodes[max(opened[-1].end, place - 50) : place])
            )
            if last.is_named or len(label.numbers) > 1 or not is_apart:
                break
            opened.pop()

    def _add(self, node: ParagraphNode, label: Label | None, up: Entry | None, flow: int) -> Entry:
        entry = Entry(node, label, up, flow, self._places[node], self._places[node] + 1)
        self.outline.entries.append(entry)
        self._reach(up, node)
        self.outline.holders[node.block.id] = entry
        if label:
            self._labelled[label] = entry
        return entry

    def _hold(self, node: Node, holder: Entry | None) -> None:
        if holder:
            self.outline.holders[node.block.id] = holder
            if is_seen(node):
                self._reach(holder, node)
        if isinstance(node, TableNode):
            cells = (each for row in node.rows for cell in row for each in cell.nodes)
            self.read([each for each in cells if each.anchor is None], holder, node)

    def _reach(self, entry: Entry | None, node: Node) -> None:
        while entry:
            entry.end, entry = self._places[node] + 1, entry.parent

    def _holder(self, node: Node, opened: list[Entry]) -> Entry | None:
        """The clause that a block with no number is indented to, or whose series goes on."""
        left = node.block.layout.left if isinstance(node, ParagraphNode) else 0
        text = node.block.text.strip() if isinstance(node, ParagraphNode) else ""
        for entry in reversed(opened):
            assert entry.label
            label = entry.label
            before = label.before and self._labelled.get(label.before)
            is_next = entry.end == self._places[node]
            if label.after or label.is_named or (before and before.holds_prose):
                entry.holds_prose |= not left and len(text) > SENTENCE
                return entry
            if left > 0 and left + NEAR >= label.indent:
                return entry
            if is_next and not text and entry.node.block.text.rstrip().endswith(":"):
                return entry
        return None


def is_seen(node: Node) -> bool:
    if isinstance(node, TableNode) or node.label or node.block.attachments:
        return True
    return any(run.item or run.text.strip() for run in node.runs)


def _numbered_parent(entry: Entry) -> Entry | None:
    parent = entry.parent
    while parent and parent.flow == entry.flow and not parent.label:
        parent = parent.parent
    return parent if parent and parent.flow == entry.flow else None


def _cited_parents(found: Outline) -> dict[Label, Entry | None]:
    """The entry whose number comes before each label's, though a heading or table parts them."""
    parents: dict[Label, Entry | None] = {}
    latest: dict[tuple[str, tuple[int, ...]], Entry] = {}
    for entry in found.entries:
        if not (label := entry.label):
            continue
        parent = nearest = _numbered_parent(entry)
        if item := label.item:
            above = latest.get((item.list_id, item.counts[:-1]))
            is_near = above and entry.start - above.end < _ASIDE and not _quotation(entry.node)
            if above and is_near and (not parent or parent.start < above.start):
                parent = above
            latest[item.list_id, item.counts] = entry
        if label.before and label.shape not in _DECIMAL and _strays(label, parent, parents):
            parent = parents[label.before]
        parents[label] = parent
        while parent and parent is not nearest and not parent.node.level:
            parent.end = max(parent.end, entry.end * (entry.start - parent.end < _ASIDE))
            parent = parents[parent.label] if parent.label else None
    return parents


def _strays(label: Label, parent: Entry | None, parents: dict[Label, Entry | None]) -> bool:
    """Whether `(b)` belongs with its `(a)`, because `parent` is no later clause."""
    own = parents.get(label.before) if label.before else None
    if not (parent and parent.label):
        return label.before in parents
    if not own or parent is own:
        return parent.label.shape == label.shape and not own
    is_alone = not (parent.label.before or parent.label.after or parent.label.is_named)
    is_sibling = parent.label.shape == label.shape and parents[parent.label] is own
    return parent.start < own.start or is_sibling or (is_alone and parent.label.shape in _DECIMAL)


def _cite(entries: list[Entry], parents: dict[Label, Entry | None]) -> None:
    """Give each its path. Numbers that run on from one parent to the next are cited alone."""
    firsts: dict[Label, Label] = {}
    running: set[Label] = set()
    for each, parent in parents.items():
        first = firsts[each] = firsts.get(each.before, each) if each.before else each
        if parent is not parents[first]:
            running.add(first)
    for entry in entries:
        if not (label := entry.label):
            continue
        own, parent, first = _bare(label.text), parents[label], firsts[label]
        is_decimal = label.shape in _DECIMAL
        entry.path = entry.under_heading = own
        if not (parent and parent.label) or label.is_named or len(label.numbers) > 1:
            continue
        item, above = label.item, parent.label.item
        is_one_list = bool(item and above and item.list_id == above.list_id)
        if is_decimal:
            is_apart = parent.node.level and not (parent.label.is_named or is_one_list)
            if first in running or first.numbers != (1,) or is_apart:
                continue
        is_bracketed = own[-1] in ")）]" or (is_decimal and not is_one_list)
        step = f"({own.strip('()（）[]')})" if is_bracketed else f".{own}"
        entry.path = parent.path + step
        if not parent.node.level:
            entry.under_heading = parent.under_heading + step


def _mark_interruptions(entries: list[Entry]) -> None:
    series: dict[Label, list[Entry]] = {}
    for entry in entries:
        if (label := entry.label) and entry.path.isdecimal() and not entry.flow:
            series[label] = series.pop(label.before, []) if label.before else []
            series[label].append(entry)
    around: list[list[Entry]] = []
    for own in sorted(series.values(), key=lambda members: members[0].start):
        while around and around[-1][-1].start < own[0].start:
            around.pop()
        if around and len(around[-1]) > len(own):
            for entry in own:
                entry.interrupts = True
        else:
            around.append(own)


def _bare(label: str) -> str:
    """`4.` is cited as `4`, and `b)` as `(b)`."""
    text = " ".join(label.split()).rstrip(".:、．-–— ")
    if text.endswith(")") and "(" not in text:
        return f"({text}"
    return text or label
