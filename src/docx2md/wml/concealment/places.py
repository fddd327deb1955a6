"""Drawings that are switched off, or that lie wholly off the page."""

import math
from bisect import bisect_left

from docx2md.model.annotations import Section
from docx2md.opc.xml import Element, local_name
from docx2md.wml.draft import Draft
from docx2md.wml.drawing.anchors import Anchor, Axis, vml_style
from docx2md.wml.vocabulary import WP, V, child, value

_LARGEST_PAGE = 31680  # Twips: Word's bound of 22 inches.
_FROM_THE_EDGE = ("page", "leftMargin", "topMargin", "left-margin-area", "top-margin-area")


def is_switched_off(shape: Element) -> bool:
    """As Word's selection pane leaves a drawing, or one shape or picture of a group."""
    if str(shape.tag).startswith(V):
        return vml_style(shape).get("visibility") == "hidden"
    about = child(shape, WP + "docPr")
    if about is None and len(shape):
        first = shape[0]
        about = first[0] if local_name(first).startswith("nv") and len(first) else first
    return value(about, "hidden") in ("1", "true")


def section_of(draft: Draft, block: int) -> Section | None:
    """That of a block of the body. For any other story, the section with the largest page."""
    if draft.story.kind != "main":
        return max(draft.home.body.sections, key=lambda s: s.page_twips[0] or 0, default=None)
    sections = draft.annotations.sections
    at = bisect_left(sections, block, key=lambda each: each.last_block)
    return sections[at] if at < len(sections) else None


def is_off_the_page(draft: Draft, block: int, anchor: Anchor, *, in_cell: bool) -> bool:
    """Word moves a shape that text wraps around back onto the page, so that one never is."""
    if anchor.wraps:
        return False
    section = section_of(draft, block)
    page = section.page_twips if section else (None, None)
    if section and draft.story.kind != "main":
        page = page[0], max(each.page_twips[1] or 0 for each in draft.home.body.sections)
    width, height = ((twips or _LARGEST_PAGE) / 20 for twips in page)
    left, top, right = (twips / 20 for twips in (section and section.margin_twips) or (0, 0, 0))
    has_margins = bool(section and section.margin_twips) and not in_cell
    is_one_column = has_margins and section is not None and section.columns == 1
    # Where each origin can lie. On facing pages, the left and right margins change places.
    sides = min(left, right), max(left, right)
    across = dict.fromkeys(() if in_cell else _FROM_THE_EDGE, (0.0, 0.0))
    down = dict(across)
    if has_margins:
        across |= {"margin": sides, "column": sides if is_one_column else (sides[0], width)}
        down |= {"margin": (top, top)}
    slack = math.hypot(anchor.across.length, anchor.down.length) / 2 if anchor.is_turned else 0
    return _is_beyond(anchor.across, across, width, slack) or _is_beyond(
        anchor.down, down, height, slack
    )


def _is_beyond(
    axis: Axis, origins: dict[str, tuple[float, float]], page: float, slack: float
) -> bool:
    if axis.start is None or not axis.length:
        return False
    least, most = origins.get(axis.origin, (0, page))
    return least + axis.start - slack >= page or most + axis.start + axis.length + slack <= 0
