"""Paragraphs under a black rectangle, which is how many people believe that they redact.

The rectangle's place is given from its own paragraph. The size of that paragraph and of its
neighbours is estimated from their fonts and spacing, and one that it overlaps is concealed whole.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from docx2md.model.blocks import Paragraph, Picture
from docx2md.opc.xml import Element
from docx2md.wml import colours, properties
from docx2md.wml.concealment.places import section_of
from docx2md.wml.concealment.withholding import whole
from docx2md.wml.draft import COVER_REACH, Cover, Draft, Placed
from docx2md.wml.drawing.anchors import EMU_PER_POINT, Anchor
from docx2md.wml.vocabulary import W, child, integer

_THINNEST = 6  # Points. Anything thinner is a rule, and the letters show above and below it.
_NARROWEST = 18  # Points. Anything narrower is a bullet, a check box or an upright rule.
_LINE, _LETTER = 1.2, 0.5  # The usual height of a line and width of a letter, by the font's size.
_COVERED = 0.6  # Of the font's size. Text that is overlapped by less can still be read.
_TEXT_WIDTH = 468  # Points, where the section does not say.
_PAGE_BREAKS = (W + "pageBreakBefore", W + "lastRenderedPageBreak", W + "sectPr")


class _Box(NamedTuple):
    """A paragraph's estimated size in points. Its text lies between `left` and `right`."""

    before: float
    height: float
    after: float
    left: float
    right: float
    size: float


def note_shape(draft: Draft, shape: Element, anchor: Anchor) -> None:
    """Keep a drawing of the open paragraph, if it could cover text."""
    across, down = anchor.across, anchor.down
    is_in_front = not (anchor.is_behind or anchor.wraps or anchor.is_turned)
    is_placed = down.start is not None and down.origin in ("paragraph", "line")
    is_large = down.length >= _THINNEST and across.length >= _NARROWEST
    if is_in_front and is_placed and is_large and colours.is_black_rectangle(shape):
        draft.covers.append(Cover(anchor, draft.block, [*draft.recent]))


def follow(draft: Draft) -> None:
    """Called as each paragraph ends, once the story has a cover."""
    for cover in reversed(draft.covers):
        if draft.block - cover.block > COVER_REACH:
            break
        cover.around.append(draft.recent[-1])


def suspect(draft: Draft) -> None:
    """Called at the story's end, when the page's width is known."""
    covered = {each.id: each for cover in draft.covers for each in _under(draft, cover)}
    for paragraph in covered.values():
        whole(draft, paragraph, "under a black shape", is_bar=True)


def _under(draft: Draft, cover: Cover) -> Iterator[Paragraph]:
    section, (across, down, *_) = section_of(draft, cover.block), cover.anchor
    margin, width = 72.0, float(_TEXT_WIDTH)
    if section and section.margin_twips and (page := section.page_twips[0]):
        margin = section.margin_twips[0] / 20
        width = max((page - section.margin_twips[2]) / 20 - margin, 72) / max(section.columns, 1)
    if across.start is None:  # It is aligned. Only a wide one is sure to meet the text.
        left = 0.0 if across.length > 0.8 * width else math.inf
    else:
        left = across.start - (0 if across.origin in ("column", "margin", "character") else margin)
    assert down.start is not None
    for paragraph, top, box in _stacked(draft, cover, width):
        high = min(top + box.before + box.height, down.start + down.length) - max(
            top + (0 if paragraph.id == str(cover.block) else box.before), down.start
        )
        wide = min(box.right, left + across.length) - max(box.left, left)
        if high >= _COVERED * box.size and wide >= _LETTER * box.size:
            yield paragraph


def _stacked(draft: Draft, cover: Cover, width: float) -> Iterator[tuple[Paragraph, float, _Box]]:
    """The cover's paragraph and those that adjoin it on its page, each with its top."""
    by_id = {int(each.paragraph.id): each for each in cover.around}
    if (own := by_id.get(cover.block)) is None:
        return
    first = _box(draft, own, width)
    yield own.paragraph, 0, first
    for step in (1, -1):
        number, edge = cover.block, sum(first[:3]) if step > 0 else 0
        while (each := by_id.get(number + step)) and each.blocks is own.blocks:
            if _breaks_the_page(by_id[number].element) or _breaks_the_page(each.element):
                break
            box = _box(draft, each, width)
            beyond = edge + step * sum(box[:3])
            yield each.paragraph, min(edge, beyond), box
            number, edge = number + step, beyond


def _breaks_the_page(element: Element) -> bool:
    breaks = (each.get(W + "type") in ("page", "column") for each in element.iter(W + "br"))
    return any(breaks) or next(element.iter(*_PAGE_BREAKS), None) is not None


def _box(draft: Draft, placed: Placed, width: float) -> _Box:
    paragraph, element, look, _ = placed
    own = child(child(element, W + "pPr"), W + "spacing")
    spacing = draft.scope.document.styles.spacing | look.definition.spacing
    spacing |= properties.spacing(own)
    fonts = [run.font for run in paragraph.runs if run.font] or [look.plain.font]
    size = max(font.half_points for font in fonts) / 2
    layout = paragraph.layout
    left, right = layout.left / 20, width - layout.right / 20
    pictures = [
        [emu / EMU_PER_POINT for emu in run.item.size_emu]
        for run in paragraph.runs
        if isinstance(run.item, Picture) and run.item.size_emu and id(run) not in draft.floating
    ]
    lengths = [_LETTER * size * len(line) for line in paragraph.text.rstrip().split("\n")]
    lengths[0] += sum(across for across, _ in pictures)
    lines = sum(math.ceil(length / max(right - left, size)) or 1 for length in lengths)
    height = max([lines * _line_height(spacing, size), *(down for _, down in pictures)])
    if layout.alignment in ("left", "justified") and "\t" not in paragraph.text.rstrip():
        start = left + max(layout.first_line, 0) / 20
        # The widest letters take more than the usual width.
        right = min(right, start + 1.15 * max(lengths) + (2 * size if paragraph.numbering else 0))
    elif layout.alignment == "center" and max(lengths) < right - left and not draft.shading:
        left, right = ((left + right + side * 1.15 * max(lengths)) / 2 for side in (-1, 1))
    before, after = (
        (properties.twips(spacing.get(side)) or 0) / 20 for side in ("before", "after")
    )
    return _Box(before, height, after, left + min(layout.first_line, 0) / 20, right, size)


def _line_height(spacing: dict[str, str], size: float) -> float:
    """§17.3.1.33. Under the rule `auto`, `line` is in 240ths of a line."""
    rule = spacing.get("lineRule", "auto")
    if rule == "auto":
        return _LINE * size * (integer(spacing.get("line")) or 240) / 240
    given = (properties.twips(spacing.get("line")) or 0) / 20
    return given if rule == "exact" else max(given, _LINE * size)
