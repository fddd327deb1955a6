"""A story's headings and numbered clauses as one tree, and which of them holds each block."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from docx2md.lazy import lazy
from docx2md.structure import thresholds as t
from docx2md.structure.citing.index import Index
from docx2md.structure.clauses import Clauses, Entry, labels_of
from docx2md.structure.inference import wording
from docx2md.structure.labels.syntax import Label
from docx2md.structure.nodes import (
    Node,
    ParagraphNode,
    Quotation,
    TableNode,
    ancestors,
    descend,
    is_seen,
    title,
)

_LONGEST_QUOTATION = 100  # Paragraphs.


class Outline:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = list(descend(nodes, attached=False))
        """The story's own, each table before those in its cells."""
        self.entries: list[Entry] = []
        self.holders: dict[str, Entry] = {}
        """For a block's id, the innermost entry that holds it, which may be itself."""
        self.rows: dict[Entry, tuple[TableNode, int]] = {}
        """The entries that are a row of a table, each with that table and its place there."""
        self.quoted: set[Node] = set()
        self._titles: set[Node] = set()
        self._places = {node: index for index, node in enumerate(self.nodes)}
        self._read([node for node in nodes if node.anchor is None], None)
        self._end_headings()
        self._nest()

    @lazy
    def index(self) -> Index:
        return Index(self.entries, self.nodes)

    def entry(self, node: Node) -> Entry | None:
        holder = self.holders.get(node.block.id)
        return holder if holder and holder.node.block is node.block else None

    def path(self, block: str) -> str | None:
        """That of the nearest numbered entry around a block. A quoted number cites nothing."""
        entry = self.holders.get(block)
        while entry and (not entry.label or entry.node in self.quoted):
            entry = entry.parent
        return self.index.path(entry) if entry else None

    def heading(self, block: str) -> str | None:
        """The title of the nearest heading around a block."""
        entry = self.holders.get(block)
        while entry and not entry.node.level:
            entry = entry.parent
        return title(entry.node) if entry else None

    def _read(self, nodes: Sequence[Node], within: Node | None) -> None:
        """One flow: the story, or the table or quotation that starts at `within`."""
        flow, clauses = self._places[within] + 1 if within else 0, Clauses()
        is_quoted = isinstance(within, ParagraphNode)
        quoted = {} if is_quoted else _quoted(nodes)
        own = [node for node in nodes if node not in quoted]
        labels = dict(zip(own, labels_of(own), strict=True))
        self._titles |= set() if flow else _titles(own, labels)
        upcoming = {node: labels[after] for node, after in pairwise(filter(is_seen, own))}
        holder = None
        for first, group in groupby(nodes, quoted.get):
            if first:
                self._read(inner := list(group), first)
                self._reach(holder, inner[-1])
                self.quoted.update(inner)
                continue
            for node in group:
                holder = self._place(node, labels[node], upcoming.get(node, []), clauses, flow)
                if is_seen(node):
                    self._reach(holder, node)
                if isinstance(node, TableNode):
                    self._read_table(node)

    def _place(
        self, node: Node, labels: list[Label], upcoming: list[Label], clauses: Clauses, flow: int
    ) -> Entry | None:
        """Make its entries, and give the innermost clause that holds it."""
        if isinstance(node, TableNode) or not (labels or node.level or node in self._titles):
            is_crossing = clauses.is_cross_heading(node, upcoming)
            return clauses.interrupt(t.DEEPEST, node) if is_crossing else clauses.holder(node)
        start, some = self._places[node], labels or list[Label | None]([None])
        made = [Entry(node, label, flow, start, start + 1) for label in some]
        made = [entry for entry in made if not entry.label or clauses.add(entry)]
        self.entries += made
        return made[-1] if labels and made else clauses.interrupt(node.level or 1, node)

    def _read_table(self, table: TableNode) -> None:
        first = len(self.entries)
        cells = (each for row in table.rows for cell in row for each in cell.nodes)
        self._read([each for each in cells if each.anchor is None], table)
        openers = {
            row[0].nodes[0]: n for n, row in enumerate(table.rows) if row[1:] and row[0].nodes
        }
        for entry in self.entries[first:]:
            if entry.label and entry.node in openers:
                self.rows[entry] = table, (number := openers[entry.node])
                inner = [
                    node for cell in table.rows[number] for node in cell.nodes if not node.anchor
                ]
                self._reach(entry, inner[-1])

    def _reach(self, entry: Entry | None, node: Node) -> None:
        *_, last = descend([node], attached=False)
        while entry:
            entry.end, entry = max(entry.end, self._places[last] + 1), entry.above

    def _end_headings(self) -> None:
        """One with no number runs to the next that is as high, and no further than its clause."""
        seen = [0]  # For each place, the end of the last node before it that shows.
        for place, node in enumerate(self.nodes, 1):
            seen.append(place if is_seen(node) else seen[-1])
        waiting: list[tuple[Entry, int]] = []
        around: list[Entry] = []
        for entry in self.entries:
            while around and around[-1].end <= entry.start:
                around.pop()
            while waiting and self._ends(*waiting[-1], entry):
                heading, limit = waiting.pop()
                heading.end = seen[min(limit, entry.start)]
            if entry.label:
                around.append(entry)
            else:
                limit = around[-1].end if around else len(self.nodes)
                waiting.append((entry, min(limit, self._end_of_cell(entry))))
        for heading, limit in waiting:
            heading.end = seen[limit]

    def _ends(self, heading: Entry, limit: int, entry: Entry) -> bool:
        """A title holds the numbered headings of its series, though they have its style."""
        is_as_high = 0 < entry.rank <= heading.rank and entry.flow == heading.flow
        is_own = heading.node in self._titles and entry.label and not entry.is_scope
        is_attachment = entry.is_scope and entry.label is not None and entry.label.kind != "part"
        return entry.start >= limit or (is_as_high and not is_own) or is_attachment

    def _end_of_cell(self, heading: Entry) -> int:
        end = heading.end if heading.flow else len(self.nodes)
        while end < len(self.nodes) and _is_under(self.nodes[end], heading.node):
            end += 1
        return end

    def _nest(self) -> None:
        starting, opened = groupby(self.entries, lambda entry: entry.start), list[Entry]()
        by_place = {place: list(own) for place, own in starting}
        for place, node in enumerate(self.nodes):
            while opened and opened[-1].end <= place:
                opened.pop()
            for entry in by_place.get(place, ()):
                entry.parent = opened[-1] if opened else None
                opened.append(entry)
            if opened:
                self.holders[node.block.id] = opened[-1]


def _is_under(node: Node, heading: ParagraphNode) -> bool:
    section = node.section
    while section and section is not heading:
        section = section.section
    return section is heading


def _quoted(nodes: Sequence[Node]) -> dict[Node, Node]:
    """For each node of a quotation, its first. An amending law only puts marks around one."""
    firsts: dict[Quotation, Node] = {}
    found = {n: firsts.setdefault(around, n) for n in nodes if (around := _quotation(n))}
    texts = [node.text if isinstance(node, ParagraphNode) else "" for node in nodes]
    for at, (before, text) in enumerate(pairwise(texts), 1):
        if (
            text.lstrip().startswith("“")
            and nodes[at] not in found
            and wording.introduces(before.rstrip())
        ):
            open_marks = accumulate(
                each.count("“") - each.count("”") for each in texts[at : at + _LONGEST_QUOTATION]
            )
            length = next((n for n, count in enumerate(open_marks, 1) if count <= 0), 0)
            if length > 1 and wording.closes_quote(texts[at + length - 1].rstrip()):
                found |= dict.fromkeys(nodes[at : at + length], nodes[at])
    return found


def _titles(nodes: Sequence[Node], labels: dict[Node, list[Label]]) -> set[Node]:
    """Headings, and lines that fell just short of it, after which the numbering starts again."""
    found, has_begun = set[Node](), False
    for node, following in pairwise(filter(is_seen, nodes)):
        has_begun |= bool(labels[node])
        starts = any((label.shape, label.numbers) == ("1", (1,)) for label in labels[following])
        line = node.line if isinstance(node, ParagraphNode) else None
        if (
            has_begun
            and starts
            and line
            and (line.level or line.role.rule in ("lone_look", "recurring"))
            and not labels[node]
        ):
            found.add(node)
    return found


def _quotation(node: Node) -> Quotation | None:
    around = ancestors(node) if node.parent else ()
    return next((each for each in around if isinstance(each, Quotation)), None)
