"""Where each term is defined, and how far its definition runs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from docx2md.structure import thresholds as t
from docx2md.structure.citing import terms
from docx2md.structure.citing.terms import Form, Group
from docx2md.structure.inference import wording
from docx2md.structure.nodes import CellNode, Node, ParagraphNode, TableNode, descend, is_seen
from docx2md.structure.outline import Outline

_GLOSSARY = re.compile(r"(?i)defin|interpret|glossar|meaning|begriff|определени|定义|定義|정의")
_SAYS_MORE = re.compile(
    r"\s*(It|They|Th(is|e) (term|definition|expression)|However|But|Provided)\b"
)
_COLUMN = re.compile(r"(?i)\W*(defined )?(terms?|expressions?|words?|definitions?)\b.{0,20}")


class Definition(NamedTuple):
    term: str
    form: Form
    nodes: list[ParagraphNode]


def definitions(outline: Outline) -> list[Definition]:
    """In the order of the document."""
    return sorted(_Finder(outline).all(), key=lambda each: int(each.nodes[0].block.id))


def _worded(nodes: Sequence[Node]) -> list[ParagraphNode]:
    inner = descend(nodes, attached=False)
    return [node for node in inner if isinstance(node, ParagraphNode) and is_seen(node)]


class _Finder:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._own = [n for n in outline.nodes if isinstance(n, ParagraphNode) and is_seen(n)]
        self._groups = {node: terms.groups(node.block) for node in self._own if not node.is_entry}
        self._openings = {
            node: first
            for node, found in self._groups.items()
            if (first := terms.opening(node.block.text, self._label_length(node), found))
        }

    def _label_length(self, node: ParagraphNode) -> int:
        entry = self._outline.entry(node)
        return entry.label.length if entry and entry.label else 0

    def all(self) -> Iterator[Definition]:
        tables = (node for node in self._outline.nodes if isinstance(node, TableNode))
        rows = [each for table in tables for each in self._in_rows(table)]
        yield from rows
        taken = {each.nodes[0] for each in rows}
        listed = {
            node for at, node in enumerate(self._own) if node not in taken and self._is_listed(at)
        }
        for at, node in enumerate(self._own):
            if node in listed:
                held = self._extent(at, listed, taken)
                yield from (Definition(term, "listed", held) for term in self._openings[node].terms)
            for group in self._groups.get(node, ()):
                is_done = group is self._openings.get(node) and (node in listed or node in taken)
                if not is_done and (form := terms.form_of(node.block.text, group)):
                    has_limbs = wording.introduces(node.text.rstrip())
                    held = self._extent(at, listed, taken, is_listed=False) if has_limbs else [node]
                    yield from (Definition(term, form, held) for term in group.terms)

    def _is_listed(self, at: int) -> bool:
        node = self._own[at]
        if not (first := self._openings.get(node)) or node in self._outline.quoted:
            return False
        near = (n for n in self._own[max(at - 3, 0) : at + 4] if n is not node)
        has_company = any(n in self._openings for n in near)
        is_in_a_list = has_company and self._is_in_a_glossary(node)
        return terms.is_defined(node.block.text, first, is_in_a_list)

    def _is_in_a_glossary(self, node: Node) -> bool:
        entry = self._outline.holders.get(node.block.id)
        while entry and (entry.node is node or not _GLOSSARY.search(entry.text[: t.PARAGRAPH])):
            entry = entry.parent
        return entry is not None

    def _extent(
        self, at: int, listed: set[ParagraphNode], rows: set[ParagraphNode], is_listed: bool = True
    ) -> list[ParagraphNode]:
        """To the next term of its list, or for the last, to the end of its sentence."""
        node, outline = self._own[at], self._outline
        holder = outline.holders.get(node.block.id)
        while holder and holder.node is node and holder.parent and holder.parent.node is node:
            holder = holder.parent
        last = int(outline.nodes[holder.end - 1 if holder else -1].block.id)
        found = [node]
        for each in (self._own[n] for n in range(at + 1, len(self._own))):
            if (
                int(each.block.id) > last
                or each.level
                or each in rows
                or self._is_outer(each, node)
            ):
                break
            if each in listed and not (outline.entry(each) and not outline.entry(node)):
                if is_listed:
                    return found
                break
            found.append(each)
        if outline.entry(node):
            return found
        return [
            node,
            *(after for _, after in takewhile(lambda pair: _goes_on(*pair), pairwise(found))),
        ]

    def _is_outer(self, node: ParagraphNode, first: ParagraphNode) -> bool:
        """Whether it is a clause, where a limb would be part of the definition."""
        entry = self._outline.entry(node)
        label = entry.label if entry and not self._outline.entry(first) else None
        return bool(entry and label and (label.is_named or (label.numbers[1:] and not entry.above)))

    def _in_rows(self, table: TableNode) -> Iterator[Definition]:
        rows = [self._unnumbered(row) for row in table.rows]
        names = [_worded(row[0].nodes) if row[1:] else [] for row in rows]
        quoted = [self._quoted(name) for name in names]
        texts = [" ".join(" ".join(node.text for node in name).split()) for name in names]
        has_headings = bool(texts and _COLUMN.fullmatch(texts[0]) and not quoted[0])
        means = [row[1:] and terms.means(row[1].cell.text) for row in rows]
        sure = sum(bool(a or b) for a, b in zip(quoted, means, strict=True))
        is_plain = len(rows[0]) == 2 and (has_headings or self._is_in_a_glossary(table))
        if not (is_plain or 2 * sure > sum(map(bool, texts))):
            return
        held: list[ParagraphNode] = []
        for row, found, text in list(zip(rows, quoted, texts, strict=True))[has_headings:]:
            rest = _worded([node for cell in row for node in cell.nodes])
            if row[1:] and not text:  # It goes on from the row above.
                held += rest
            elif row[1:] and row[1].cell.text.strip() and (found or len(text) < t.PLAIN_TITLE):
                held = rest
                yield from (Definition(e, "listed", held) for e in found or _bare(text))

    def _unnumbered(self, row: list[CellNode]) -> list[CellNode]:
        """Without a first cell that only counts the rows."""
        cells = [cell for cell in row if not cell.cell.covered or cell is row[0]]
        return cells[1:] if cells[2:] and not any(map(str.isalpha, cells[0].cell.text)) else cells

    def _quoted(self, name: list[ParagraphNode]) -> list[str]:
        found: list[Group] = [each for node in name for each in self._groups.get(node, ())]
        is_first = bool(name) and name[0] in self._openings
        return [term for each in found if each.is_quoted and is_first for term in each.terms]


def _bare(text: str) -> list[str]:
    return re.split(r"\W*\sor\s\W*", text.strip(':"“” '))


def _goes_on(before: ParagraphNode, after: ParagraphNode) -> bool:
    said = before.text.rstrip().rstrip("]")
    if wording.introduces(said) or not wording.ends_sentence(said):
        return True
    return bool((before.item and after.item and before.parent) or _SAYS_MORE.match(after.text))
