"""Where a story is best cut, and how each piece is cited.

Without inference, it is cut at every heading and otherwise as late as possible. With it, a heading
or a scrap joins what follows, and a cut goes before a clause rather than into one.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from docx2md.model.blocks import Story
from docx2md.reading.layers import Reading
from docx2md.structure import nodes
from docx2md.structure.nodes import Node, ParagraphNode, heading_of, is_seen

_SCRAP = 120  # Characters. Less than this says too little to be found by a search.
_SHORT_TITLE = 120


def _size(some: Iterable[Node]) -> int:
    """A slice of a table still has the whole table's block, so it is measured by its own cells."""
    return sum(
        _size(each for row in node.rows for cell in row for each in cell.nodes)
        if isinstance(node, nodes.TableNode)
        else len(node.text.strip())
        for node in some
    )


def _is_heading(node: Node) -> bool:
    return heading_of(node) is node


def _largest_share(some: Sequence[Node]) -> list[Node]:
    """Those under the one heading that has most of their text."""
    shares = Counter[ParagraphNode | None]()
    for node in some:
        shares[heading_of(node)] += 0 if _is_heading(node) else _size([node])
    section = max(reversed(shares), key=shares.__getitem__)
    return [node for node in some if heading_of(node) is section]


class Sections:
    def __init__(self, reading: Reading, story: Story, max_chars: int) -> None:
        self.is_joining = reading.profile.infer
        self._nodes, self._outline = reading.structure(story), reading.outline(story)
        self._scrap = min(_SCRAP, max_chars // 4) if self.is_joining else 0

    def __iter__(self) -> Iterator[list[Node]]:
        found: list[list[Node]] = []
        for _, section in groupby(self._nodes, heading_of):
            if found and self.is_joining and self._is_slight(found[-1]):
                found[-1] += section
            else:
                found.append([*section])
        if len(found) > 1 and self.is_joining and self._is_slight(found[-1]):
            found[-2:] = [found[-2] + found[-1]]
        return iter(found)

    def is_scrap(self, some: Iterable[Node]) -> bool:
        return _size(some) < self._scrap

    def _is_slight(self, some: Sequence[Node]) -> bool:
        """Whether it is a scrap, or ends with a heading that has nothing under it yet."""
        last = next(filter(is_seen, reversed(some)), None)
        return last is None or _is_heading(last) or self.is_scrap(some)

    def leads(self, taken: Sequence[Node], blocks: Sequence[str]) -> bool:
        """Whether these nodes should share a piece with the start of what follows them."""
        if self.is_joining:
            return self._is_slight(taken)
        return len(blocks) == 1 and _is_heading(taken[0])

    def best_cut(self, groups: Sequence[list[Node]], start: int, most: int) -> int:
        """How many of the `most` groups that fit from `start` to take."""
        if not self.is_joining or start + most == len(groups):
            return most
        sizes = [_size(group) for group in groups[start : start + most]]
        rest = sum(map(_size, groups[start + most : start + most + 50]))
        costs, whole, taken, last = {}, sum(sizes), 0, None
        if whole < self._scrap:
            return most
        for count, size in enumerate(sizes, 1):
            taken += size
            last = next(filter(is_seen, reversed(groups[start + count - 1])), last)
            is_stranded = last is None or _is_heading(last)
            is_small = min(taken, rest + whole - taken) < self._scrap, 3 * taken < whole
            costs[count] = is_stranded, *is_small, self._depth(groups[start + count][0]), -count
        return min(costs, key=costs.__getitem__)

    def _depth(self, node: Node) -> int:
        """How many clauses and lists a cut before this node goes through."""
        holder = self._outline.holders.get(node.block.id) if node.anchor is None else None
        if not holder or holder.node.level:
            return len(nodes.ancestors(node))
        return holder.level - (holder.node.block is node.block)

    def headings(self, some: Sequence[Node]) -> tuple[str, ...]:
        """Those of the section that has most of their text."""
        return tuple(map(self._short, nodes.headings(_largest_share(some)[0])))

    def place(self, some: Sequence[Node]) -> tuple[tuple[str, ...], str | None]:
        """Their headings, and their first path under those."""
        own = filter(is_seen, _largest_share(some))
        paths = (self._outline.path((node.anchor or node.block).id) for node in own)
        return self.headings(some), next(filter(None, paths), None)

    def _short(self, title: str) -> str:
        is_cut = self.is_joining and len(title) > _SHORT_TITLE
        return title[: _SHORT_TITLE - 1].rstrip() + "…" if is_cut else title
