"""Text that its own look conceals: white on white, blacked out, or tiny.

Text on the bare page may lie over a floating picture or shape, so it counts as visible wherever
one of those is near.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import groupby

from docx2md.model.annotations import Concealed
from docx2md.model.blocks import SMALLEST, Font, Run
from docx2md.opc.xml import Element
from docx2md.wml import colours
from docx2md.wml.colours import BLACK, CLEAR, Colour
from docx2md.wml.draft import PENDING, Draft, Suspect
from docx2md.wml.vocabulary import WP, V, child, integer, value

BLACKED_OUT = "blacked out"

_NEAR = 60  # Blocks, about as many as a page of short lines holds.
_TALL = 1828800  # Two inches in EMU. What is no taller stays within a header or footer.
_SHORTEST_BAR = 3  # Characters. One or two black spaces are left over from formatting.


@lru_cache(256)
def reason(font: Font | None, behind: Colour) -> str | None:
    """Why text in this font cannot be made out on that colour, if it cannot."""
    if font is None:
        return None
    behind = font.highlight or font.shading or behind
    # Automatic colour turns white on dark shading, but stays black under a highlight.
    ink = font.colour or (BLACK if font.highlight else CLEAR)
    if ink == colours.TRANSPARENT or colours.are_alike(ink, behind):
        return BLACKED_OUT if colours.are_alike(behind, BLACK) else "in its background's colour"
    return "under 2 points" if 0 < font.half_points < SMALLEST else None


def reason_here(draft: Draft, font: Font | None, shading: Colour | None = None) -> str | None:
    """For text that cannot wait for the story's end, and so is judged by the drawings so far."""
    shading = draft.behind if shading is None else shading
    found = reason(font, shading or draft.home.page_colour)
    is_sure = not found or shading or reason(font, CLEAR)
    return found if is_sure or _is_page_bare(draft, draft.block) else None


def withholds(draft: Draft, font: Font, text: str) -> str | None:
    """As `reason_here`, but it records the text, and gives a reason only if it is left out."""
    found = reason_here(draft, font) if text.strip() else None
    if found:
        draft.annotations.concealed.append(Concealed(draft.block, found, text))
    return None if draft.profile.concealed else found


def suspect(draft: Draft, runs: Iterable[tuple[Run, Font | None]]) -> list[Suspect]:
    """Each stretch of the open paragraph that cannot be made out on what lies behind it."""
    shading, found = draft.behind, list[Suspect]()
    behind = shading or draft.home.page_colour

    def verdict(pair: tuple[Run, Font | None]) -> tuple[str | None, bool]:
        return reason(pair[1], behind), reason(pair[1], CLEAR) is not None

    last, between = None, list[Run]()
    for key, group in groupby((pair for pair in runs if pair[0].text or pair[0].item), verdict):
        own = [run for run, _ in group]
        if key[0] is None:
            between = own
        elif key == last and not any(run.item or run.text.strip(" ") for run in between):
            found[-1].runs += between + own  # The gaps in a bar would tell how many words it has.
            between = []
        else:
            holds = None if shading or key[1] else partial(_is_page_bare, draft, draft.block)
            found.append(
                Suspect(draft.block, key[0], own, holds=holds, is_bar=key[0] == BLACKED_OUT)
            )
            last, between = key, []
    found = [each for each in found if _says_something(each.runs, is_bar=each.is_bar)]
    draft.suspects += found
    return found


def _says_something(runs: Sequence[Run], *, is_bar: bool) -> bool:
    """A form's blanks and a rule of dashes are often white. Black ones are a bar on the page."""
    text = "".join(run.text for run in runs)
    if is_bar and len(text) >= _SHORTEST_BAR and reason(runs[0].font, CLEAR):
        return True
    has_address = any(run.link and not run.link.internal for run in runs)
    return has_address or PENDING in text or any(map(str.isalnum, text))


def note_backdrop(draft: Draft, drawing: Iterable[Element]) -> None:
    """Keep the place of a drawing that text may lie over. A watermark's letters are too faint."""
    for shape in drawing:
        if shape.tag == WP + "anchor" and shape.get("behindDoc") in ("1", "true"):
            height = integer(value(child(shape, WP + "extent"), "cy")) or 0
            draft.annotations.backdrops.append((draft.block, height > _TALL))
        elif "z-index:-" in shape.get("style", "") and child(shape, V + "textpath") is None:
            draft.annotations.backdrops.append((draft.block, True))


def _is_page_bare(draft: Draft, block: int) -> bool:
    backdrops = draft.annotations.backdrops
    at = bisect_left(backdrops, (block - _NEAR,))
    if at < len(backdrops) and backdrops[at][0] <= block + _NEAR:
        return False
    if draft.story.kind == "main":
        return not draft.home.has_backdrop_in_margins
    return not any(is_tall for _, is_tall in draft.home.body.backdrops)
