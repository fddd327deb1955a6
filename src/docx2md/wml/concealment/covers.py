"""Paragraphs under a black rectangle, which is how many people believe that they redact.

The lines around the rectangle's own paragraph are laid out roughly, from their fonts, spacing and
cells. A paragraph with a line that it overlaps is concealed whole.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from docx2md.model.blocks import Block, Cell, Paragraph, Picture, Table, paragraphs
from docx2md.opc.xml import Element
from docx2md.wml import colours, properties
from docx2md.wml.concealment.places import section_of
from docx2md.wml.concealment.withholding import whole
from docx2md.wml.draft import Cover, Draft, Placed
from docx2md.wml.drawing.anchors import EMU_PER_POINT, Anchor, Axis
from docx2md.wml.vocabulary import W, child, integer, value

UNDER_A_SHAPE = "under a black shape"
_REACH = 30  # How many paragraphs above and below its own a black rectangle is followed over.

# All lengths are in points.
_THINNEST = 6  # Anything thinner is a rule, and the letters show above and below it.
_NARROWEST = 18  # Anything narrower is a bullet, a check box or an upright rule.
_LINE, _LETTER = 1.2, 0.5  # The usual height of a line and width of a letter, by the font's size.
_WIDE_LETTERS = 1.15  # How much more than the usual width a line may take.
_COVERED = 0.6  # Of the font's size. Text that is overlapped by less can still be read.
_MARGIN, _TEXT_WIDTH, _TAB, _CELL_MARGIN = 72.0, 468.0, 36, 5.4  # Where the file does not say.
_DEEPEST = 250  # Below the top of the page. Further down, the estimate is a line out.
_SHARE_BEFORE = {"left": 0, "inside": 0, "center": 0.5, "right": 1, "end": 1, "outside": 1}
"""By alignment, how much of the spare room comes first."""


class _Text(NamedTuple):
    """A stretch of a paragraph's text, and the rectangle that it fills."""

    paragraph: Paragraph
    size: float
    left: float
    right: float
    top: float
    bottom: float


def note_shape(draft: Draft, shape: Element, anchor: Anchor) -> None:
    """Keep a drawing of the open paragraph, if it could cover text."""
    is_in_front = not (anchor.is_behind or anchor.wraps or anchor.is_turned)
    is_large = anchor.down.length >= _THINNEST and anchor.across.length >= _NARROWEST
    if is_in_front and is_large and colours.is_black_rectangle(shape):
        draft.covers.append(Cover(anchor, draft.block, []))
    if draft.home.watcher and (watched := draft.home.watcher.cover(shape, anchor)):
        draft.covers.append(Cover(watched, draft.block, [], shape))


def follow(draft: Draft, placed: Placed) -> None:
    """Called as each paragraph ends, once the story has a cover."""
    before = None
    for cover in reversed(draft.covers):
        if draft.block - cover.block > _REACH:
            break
        if not cover.around:
            cover.around.extend(before := before or _before(draft, placed))
        cover.around.append(placed)


def _before(draft: Draft, own: Placed) -> list[Placed]:
    """They are found again now, since holding every paragraph's element slows reading by half."""
    siblings = own.element.itersiblings(preceding=True)
    elements = (each for sibling in siblings for each in reversed([*sibling.iter(W + "p")]))
    unboxed = (each for each in elements if _box_of(each) is _box_of(own.element))
    earlier = reversed(paragraphs(own.blocks[-_REACH:-1])[-_REACH:])
    found = []
    for paragraph, element in zip(earlier, unboxed, strict=False):
        style = value(child(child(element, W + "pPr"), W + "pStyle"))
        found.append(
            Placed(paragraph, element, draft.scope.document.formats[style, ()], own.blocks)
        )
    return found


def _box_of(paragraph: Element) -> Element | None:
    return next(paragraph.iterancestors(W + "txbxContent"), None)


def suspect(draft: Draft) -> None:
    """Called at the story's end, when the page's width is known."""
    covered: dict[str, Paragraph] = {}
    for _, group in groupby(draft.covers, lambda cover: cover.block):
        own = list(group)
        page = _Page(draft, own[0])
        for anchor in dict.fromkeys(cover.anchor for cover in own if cover.shape is None):
            covered |= {each.id: each for each in page.under(anchor) or ()}
        for cover in own:
            if cover.shape is not None and draft.home.watcher:
                draft.home.watcher.covered(cover.shape, page.under(cover.anchor))
    # A watcher leaves these to a person, and has to see what else is concealed in them.
    for paragraph in () if draft.home.watcher else covered.values():
        whole(draft, paragraph, UNDER_A_SHAPE, is_bar=True)


class _Page:
    """The text around a cover's paragraph, measured from the top left of that paragraph."""

    def __init__(self, draft: Draft, cover: Cover) -> None:
        self._draft, self._texts = draft, list[_Text]()
        self._placed = {each.paragraph.id: each for each in cover.around}
        self._margin, self._top_margin, self._width = _MARGIN, _MARGIN, _TEXT_WIDTH
        section = section_of(draft, cover.block)
        if section and section.margin_twips and (page := section.page_twips[0]):
            self._margin, self._top_margin, right = (twips / 20 for twips in section.margin_twips)
            self._width = max(page / 20 - right - self._margin, 72) / max(section.columns, 1)
        self._page_top: float | None = None
        if own := self._placed.get(str(cover.block)):
            self._lay_out(own)

    def under(self, anchor: Anchor) -> list[Paragraph] | None:
        """None, if its place among the lines cannot be told."""
        left, top = self._left(anchor.across), self._top(anchor.down)
        if left is None or top is None:
            return None
        found = []
        for text in self._texts:
            high = min(text.bottom, top + anchor.down.length) - max(text.top, top)
            wide = min(text.right, left + anchor.across.length) - max(text.left, left)
            if high >= _COVERED * text.size and wide >= _LETTER * text.size:
                found.append(text.paragraph)
        return found

    def _left(self, across: Axis) -> float | None:
        outside = 0 if across.origin in ("column", "margin", "character") else self._margin
        if across.start is not None:
            return across.start - outside
        if across.alignment not in _SHARE_BEFORE or across.origin not in (
            "column",
            "margin",
            "page",
        ):
            return None
        spare = self._width + 2 * outside - across.length
        return spare * _SHARE_BEFORE[across.alignment] - outside

    def _top(self, down: Axis) -> float | None:
        start = 0 if down.alignment == "top" else down.start
        if start is None or down.origin in ("paragraph", "line"):
            return start
        below = {"margin": start, "page": start - self._top_margin}.get(down.origin, math.inf)
        return None if self._page_top is None or below > _DEEPEST else self._page_top + below

    def _lay_out(self, own: Placed) -> None:
        """It, and the blocks that adjoin it on its page."""
        blocks = own.blocks
        at = bisect_left(blocks, int(own.paragraph.id), key=lambda block: int(block.id))
        self._width = _cell_width(own.element) or self._width
        above, below = 0.0, self._stack([own.paragraph], 0, self._width, 0)
        # Word measures from the first line or from the space before it, by what precedes it.
        self._texts = [t._replace(top=0) if t.top <= self._texts[0].top else t for t in self._texts]
        for index in range(at + 1, len(blocks)):
            if not self._adjoin(blocks[index - 1], blocks[index]):
                break
            below = self._stack([blocks[index]], 0, self._width, below)
        while 0 < at < len(blocks) and self._adjoin(blocks[at - 1], blocks[at]):
            at, count = at - 1, len(self._texts)
            height = self._stack([blocks[at]], 0, self._width, 0)
            del self._texts[count:]
            self._stack([blocks[at]], 0, self._width, above := above - height)
        is_body = blocks is self._draft.story.blocks and self._draft.story.kind == "main"
        if is_body and at < len(blocks) and (not at or self._is_cut(blocks[at - 1], blocks[at])):
            self._page_top = above

    def _adjoin(self, one: Block, other: Block) -> bool:
        return bool(self._edge(one, -1) and self._edge(other, 0)) and not self._is_cut(one, other)

    def _edge(self, block: Block, end: int) -> Placed | None:
        own = paragraphs([block])
        return self._placed.get(own[end].id) if own else None

    def _is_cut(self, one: Block, other: Block) -> bool:
        """Whether a page ends between two blocks."""
        last, first = self._edge(one, -1), self._edge(other, 0)
        if not (last and first):
            return False
        breaks = (
            each.get(W + "type") in ("page", "column") for each in last.element.iter(W + "br")
        )
        starts = first.element.iter(W + "pageBreakBefore", W + "lastRenderedPageBreak")
        return any(breaks) or any(True for _ in (*starts, *last.element.iter(W + "sectPr")))

    def _stack(self, blocks: Iterable[Block], left: float, width: float, top: float) -> float:
        """Place the blocks one under another, and give where they end."""
        for block in blocks:
            if isinstance(block, Table):
                for row in block.rows:
                    top = self._row(row.cells, left, width / block.columns, top)
            elif placed := self._placed.get(block.id):
                top = self._paragraph(placed, left, width, top)
        return top

    def _row(self, cells: list[Cell], left: float, column: float, top: float) -> float:
        bottom = top
        for cell in cells:
            first = self._placed.get(cell.blocks[0].id) if cell.blocks else None
            width = (first and _cell_width(first.element)) or column * cell.column_span
            bottom = max(bottom, self._stack(cell.blocks, left, width, top))
            left += width + 2 * _CELL_MARGIN
        return bottom

    def _paragraph(self, placed: Placed, left: float, width: float, top: float) -> float:
        paragraph, element, look, _ = placed
        spacing = self._draft.scope.document.styles.spacing | look.definition.spacing
        spacing |= properties.spacing(child(child(element, W + "pPr"), W + "spacing"))
        before, after = ((properties.twips(spacing.get(s)) or 0) / 20 for s in ("before", "after"))
        fonts = [run.font for run in paragraph.runs if run.font] or [look.plain.font]
        size = max(font.half_points for font in fonts) / 2
        pictures = [
            [emu / EMU_PER_POINT for emu in run.item.size_emu]
            for run in paragraph.runs
            if isinstance(run.item, Picture) and run.item.size_emu
            if id(run) not in self._draft.floating
        ]
        height = max([_line_height(spacing, size), *(down for _, down in pictures)])
        top += before
        for count, stretches in _lines(placed, width, size, sum(wide for wide, _ in pictures)):
            self._texts += (
                _Text(paragraph, size, left + start, left + end, top, top + count * height)
                for start, end in stretches
            )
            top += count * height
        return top + after


def _cell_width(paragraph: Element) -> float | None:
    """The room for its text, if it is in a cell that says."""
    width = child(child(next(paragraph.iterancestors(W + "tc"), None), W + "tcPr"), W + "tcW")
    twips = properties.twips(value(width, W + "w")) if value(width, W + "type") == "dxa" else None
    return max(twips / 20 - 2 * _CELL_MARGIN, _CELL_MARGIN) if twips else None


def _lines(
    placed: Placed, width: float, size: float, pictures: float
) -> Iterator[tuple[int, list[tuple[float, float]]]]:
    """Lines that are alike: how many, and where each stretch of their text starts and ends."""
    paragraph, layout = placed.paragraph, placed.paragraph.layout
    left = layout.left / 20
    room = max(width - layout.right / 20 - left, size)
    start, extra = layout.first_line / 20, pictures + (2 * size if paragraph.numbering else 0)
    for line in paragraph.text.rstrip().split("\n"):
        full, rest = divmod(max(start + extra + _LETTER * size * len(line), 0), room)
        if "\t" in line and not full:
            yield 1, list(_tabbed(placed.element, line, left + start, size))
        else:
            yield int(full), [(left, left + room)]
            rest = min(_WIDE_LETTERS * rest, room)
            spare = (room - rest) * _SHARE_BEFORE.get(layout.alignment, 0)
            yield 1, [(left + spare + (0 if full else start), left + spare + rest)]
        start = extra = 0


def _tabbed(element: Element, line: str, at: float, size: float) -> Iterator[tuple[float, float]]:
    tabs = child(child(element, W + "pPr"), W + "tabs")
    stops = sorted(
        ((properties.twips(value(tab, W + "pos")) or 0) / 20, value(tab) or "")
        for tab in (() if tabs is None else tabs[:64])  # Word has no more.
    )
    for index, piece in enumerate(line.split("\t")):
        length = _LETTER * size * len(piece)
        if index:
            usual = (at // _TAB + 1) * _TAB, "left"
            stop, kind = next((each for each in stops if each[0] > at), usual)
            at = max(at, stop - length * _SHARE_BEFORE.get(kind, 0))
        yield at, at + _WIDE_LETTERS * length
        at += length


def _line_height(spacing: dict[str, str], size: float) -> float:
    """§17.3.1.33. Under the rule `auto`, `line` is in 240ths of a line."""
    rule = spacing.get("lineRule", "auto")
    if rule == "auto":
        return _LINE * size * (integer(spacing.get("line")) or 240) / 240
    given = (properties.twips(spacing.get("line")) or 0) / 20
    return given if rule == "exact" else max(given, _LINE * size)
