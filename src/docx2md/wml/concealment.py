"""Text that is on the page but cannot be made out: white on white, blacked out, or tiny.

Nothing is laid out, so a claim is made only where the background is certain. Text on the bare page
may lie over a floating picture or shape, and is let off wherever one of those is near.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from docx2md.model.annotations import Concealed
from docx2md.model.blocks import SMALLEST, Font, Run
from docx2md.opc.xml import Element
from docx2md.wml import colours
from docx2md.wml.colours import BLACK, CLEAR, Colour
from docx2md.wml.draft import Draft
from docx2md.wml.vocabulary import WP, V, child, integer, value

_NEAR = 60  # Blocks, about as many as a page of short lines holds.
_TALL = 1828800  # Two inches in EMU. What is no taller stays within a header or footer.


def _reason(font: Font, behind: Colour) -> str | None:
    if 0 < font.half_points < SMALLEST:
        return "under 2 points"
    behind = font.highlight or font.shading or behind
    # Automatic colour turns white on dark shading, but stays black under a highlight.
    if not colours.are_alike(font.colour or BLACK * bool(font.highlight), behind):
        return None
    return "blacked out" if colours.are_alike(behind, BLACK) else "in its background's colour"


def suspect(draft: Draft, runs: Sequence[Run], block: int, shading: Colour) -> None:
    """Note the runs of a paragraph that cannot be made out on `shading`, or else on the page."""
    behind = shading or draft.scope.document.page_colour
    stretch = 0
    for run in runs:
        if run.font and (reason := _reason(run.font, behind)):
            is_sure = bool(shading) or _reason(run.font, CLEAR) is not None
            draft.suspects.append((run, (block, stretch), reason, is_sure))
        else:
            stretch += bool(run.text.strip())


def note_backdrop(draft: Draft, drawing: Iterable[Element]) -> None:
    """Keep the place of a drawing that text may lie over. A watermark's letters are too faint."""
    for shape in drawing:
        if shape.tag == WP + "anchor" and shape.get("behindDoc") in ("1", "true"):
            height = integer(value(child(shape, WP + "extent"), "cy")) or 0
            draft.annotations.backdrops.append((draft.block, height > _TALL))
        elif "z-index:-" in shape.get("style", "") and child(shape, V + "textpath") is None:
            draft.annotations.backdrops.append((draft.block, True))


def _page_may_be_covered(draft: Draft) -> bool:
    """By a large drawing in a header or footer, or for those and notes, by one in the body."""
    if draft.story.kind in ("header", "footer", "footnote", "endnote"):
        document = draft.scope.document
        return not document.package.within and any(
            tall for _, tall in document.main.annotations.backdrops
        )
    parts = {part for section in draft.annotations.sections for part in section.parts.values()}
    return any(is_tall for part in parts for _, is_tall in draft.scope.document.backdrops_in(part))


def settle(draft: Draft) -> None:
    """At a story's end, record what is concealed, and leave it out if the profile says so."""
    found, places = draft.annotations.concealed, [block for block, _ in draft.annotations.backdrops]
    is_doubted = any(run.text.strip() and not is_sure for run, _, _, is_sure in draft.suspects)
    is_covered = is_doubted and _page_may_be_covered(draft)
    groups: dict[tuple[int, int, str], list[Run]] = {}
    for run, (block, stretch), reason, is_sure in draft.suspects:
        next_place = places[(at := bisect_left(places, block - _NEAR)) : at + 1]
        if is_sure or not (is_covered or any(place <= block + _NEAR for place in next_place)):
            groups.setdefault((block, stretch, reason), []).append(run)
    for (block, _, reason), runs in groups.items():
        # A form's blanks and a rule of dashes are often white, and say nothing.
        if any(map(str.isalnum, text := "".join(run.text for run in runs))):
            found.append(Concealed(block, reason, text))
            for run in () if draft.profile.concealed else runs:
                draft.leave_out("concealed", len(run.text) * run.literal)
                run.text = " " * run.text.isspace()
                run.literal = False
