"""Opaque shapes and pictures that lie in front of text or of a picture.

Whether they hide anything is for a person to say. Arrows, callouts and lines point at things, and
so do the shapes of a group, unless they are plain boxes on a picture.
"""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from docx2md.hiding.edits import text_in
from docx2md.model.blocks import Link, Paragraph, Picture
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element, local_name
from docx2md.wml import colours
from docx2md.wml.concealment import masks
from docx2md.wml.drawing.anchors import EMU_PER_POINT, Anchor, vml_points, vml_style
from docx2md.wml.vocabulary import PIC, WP, A, R, V, W, child, integer, value

_POINTS = re.compile(r"(?i)arrow|callout|connector|brac|line|arc|frame|donut|chevron")
_VML_BOXES = (None, *(f"#_x0000_t{n}" for n in (1, 2, 3, 109, 116, 176, 202)))  # And flow charts'.
_LEAST = 6  # Points, each way.
_SOLID = 90_000  # Of an alpha of 100,000.
_NEAR = 30  # Floating drawings, before and after.


class _Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def share_under(self, other: "_Box") -> float:
        wide = min(self.left + self.width, other.left + other.width) - max(self.left, other.left)
        high = min(self.top + self.height, other.top + other.height) - max(self.top, other.top)
        return wide * high / (self.width * self.height) if wide > 0 and high > 0 else 0


class Covering:
    def __init__(self, part_of: Callable[[Element], Part | None]) -> None:
        self._part_of = part_of
        self._floating: dict[Element, Anchor] = {}

    def cover(self, shape: Element, anchor: Anchor) -> Anchor | None:
        """Where it lies, if it could hide the text."""
        self._floating[shape] = anchor
        if shape.tag == V + "line":
            anchor = _of_line(shape, anchor)
        if thick := _thickness(shape):
            start = anchor.down.start and anchor.down.start - thick / 2
            anchor = anchor._replace(down=anchor.down._replace(start=start, length=thick))
        is_large = min(anchor.across.length, anchor.down.length) >= _LEAST
        is_in_front = not (anchor.is_behind or anchor.wraps)
        return anchor if is_in_front and is_large and (thick or self._is_opaque(shape)) else None

    def found(self, covers: dict[Element, list[Paragraph] | None]) -> Iterator[tuple[Element, str]]:
        """`covers` has the paragraphs under each shape, where that can be told."""
        floating = [*self._floating]
        for at, shape in enumerate(floating):
            under = covers.get(shape, [])
            near = floating[max(at - _NEAR, 0) : at + _NEAR]
            if under is None and _is_bar(shape):
                yield shape, "a black shape, which may lie over text"
            elif under and any(each.text.strip() for each in under):
                yield shape, "a shape or picture over text"
            elif (
                (under and (_masks(shape) or _fills(self._floating[shape], under)))
                or (shape in covers and _masks(shape) and _has_chart_beside(shape))
                or any(self._hides(shape, other) for other in near)
            ):
                yield shape, "a shape over a picture or a box"

    def _hides(self, shape: Element, other: Element) -> bool:
        """Whether it lies over another floating drawing, which is a picture or has words."""
        own, its = self._floating[shape], self._floating[other]
        if _rank(shape, own) <= _rank(other, its) or not (_masks(shape) and _holds(other)):
            return False
        boxes = [_box(own), _box(its)]
        is_beside = next(shape.iterancestors(W + "p"), None) is next(
            other.iterancestors(W + "p"), None
        )
        is_alike = (own.across.origin, own.down.origin) == (its.across.origin, its.down.origin)
        is_picture = _blip(other) is not None
        if not (is_beside and is_alike and boxes[0] and boxes[1]):
            return _is_bar(shape) and (is_picture or is_beside)  # Their places cannot be compared.
        # A logo may stand on a photograph, and the shapes of a diagram touch.
        least = 0.9 if _blip(shape) is not None else 0 if is_picture or _is_bar(shape) else 0.5
        return boxes[1].share_under(boxes[0]) > least and self._is_opaque(shape)

    def _is_opaque(self, shape: Element) -> bool:
        if members := _members(shape):
            return all(
                _blip(e) is None and _is_filled(e) and not text_in([e]).strip() for e in members
            )
        if (blip := _blip(shape)) is None:
            return _is_filled(next(shape.iter("{*}wsp"), shape))
        from docx2md.pictures.examining import examine

        part = self._part_of(shape)
        link = part and part.links.get(blip.get(R + "embed") or blip.get(R + "id") or "")
        facts = link and link.part and examine(link.part.data)
        return bool(facts and facts.is_opaque) and child(blip, A + "clrChange") is None


def in_group(group: Element) -> bool:
    """Whether a plain box lies on an earlier picture of this group or canvas, or a bar on words."""
    pictures: list[_Box] = []
    labels: list[_Box] = []
    for member in group:
        if (box := _box_in_group(member)) is None:
            continue
        if _blip(member) is not None:
            pictures.append(box)
        elif (
            _is_filled(member)
            and _masks(member)
            and any(p.share_under(box) for p in pictures[-_NEAR:])
        ):
            return True
        elif _holds(member):
            labels.append(box)
        elif (
            colours.is_black(member)
            and _is_filled(member)
            and any(each.share_under(box) > 0.1 for each in labels[-_NEAR:])
        ):
            return True
    return False


def _holds(shape: Element) -> bool:
    return _blip(shape) is not None or bool(text_in([shape]).strip())


def _fills(anchor: Anchor, under: list[Paragraph]) -> bool:
    """Whether it is half as large as a picture under it, and so no mere label."""
    items = (run.item for each in under for run in each.runs)
    sizes = (each.size_emu for each in items if isinstance(each, Picture) and each.size_emu)
    area = anchor.across.length * anchor.down.length * EMU_PER_POINT**2
    return any(2 * area >= across * down for across, down in sizes)


def _has_chart_beside(shape: Element) -> bool:
    """Or a diagram. Neither has a place among the lines."""
    lines = (
        each for p in islice(shape.iterancestors(W + "p"), 1) for each in p.iter(WP + "inline")
    )
    return any(next(each.iter("{*}chart", "{*}relIds"), None) is not None for each in lines)


def _of_line(line: Element, anchor: Anchor) -> Anchor:
    """A VML line has ends, in place of a size."""
    (left, top), (right, _) = (
        [vml_points(each) for each in f"{line.get(end, '')},".split(",")[:2]]
        for end in ("from", "to")
    )
    across = anchor.across._replace(start=min(left, right), length=abs(right - left))
    return anchor._replace(across=across, down=anchor.down._replace(start=top))


def _box(anchor: Anchor) -> _Box | None:
    left, top = anchor.across.start, anchor.down.start
    return (
        None
        if left is None or top is None
        else _Box(left, top, anchor.across.length, anchor.down.length)
    )


def _box_in_group(member: Element) -> _Box | None:
    if str(member.tag).startswith(V):
        given: list[str | None] = [vml_style(member).get(n, "0") for n in _Box._fields]
    elif (form := next(member.iter(A + "xfrm"), None)) is not None:
        corner, size = child(form, A + "off"), child(form, A + "ext")
        given = [value(corner, "x"), value(corner, "y"), value(size, "cx"), value(size, "cy")]
    else:
        return None
    return _Box(*(integer(each) or 0 for each in given))


def _members(shape: Element) -> list[Element]:
    if shape.tag == V + "group":
        return [*shape.iter(V + "rect", V + "shape", V + "line", V + "oval")]
    is_group = next(shape.iter("{*}wgp", "{*}wpc"), None) is not None
    return [*shape.iter("{*}wsp", PIC + "pic")] if is_group else []


def _blip(shape: Element) -> Element | None:
    found = (each for each in shape.iter(A + "blip", V + "imagedata"))
    return next((each for each in found if each.get(R + "embed") or each.get(R + "id")), None)


def _rank(shape: Element, anchor: Anchor) -> tuple[bool, int]:
    height = shape.get("relativeHeight") or vml_style(shape).get("z-index")
    return not anchor.is_behind, integer(height) or 0


def _is_bar(shape: Element) -> bool:
    return colours.is_black_rectangle(shape) and _masks(shape, is_black=False)


def _masks(shape: Element, is_black: bool = True) -> bool:
    """Whether it is no label: it has no words, or only such as `[REDACTED]`, or it `is_black`."""
    text = text_in([shape]).strip()
    is_mask = not text or masks.is_masked(text, Link("", False))
    return is_mask or (is_black and colours.is_black_rectangle(shape))


def _is_filled(shape: Element) -> bool:
    if str(shape.tag).startswith(V):
        fill = child(shape, V + "fill")
        is_clear = value(fill, "on") in ("f", "false") or value(fill, "opacity") not in (None, "1")
        is_plain = local_name(shape) != "shape" or shape.get("type") in _VML_BOXES
        is_off = shape.get("filled") in ("f", "false") or local_name(shape) in ("line", "polyline")
        return is_plain and not (is_clear or is_off)
    parts = {local_name(each): each for each in shape}
    settings = parts.get("spPr")
    if settings is None or _POINTS.search(value(child(settings, A + "prstGeom"), "prst") or ""):
        return False
    fill = next((each for each in settings if local_name(each).endswith("Fill")), None)
    if fill is None:
        return value(child(parts.get("style"), A + "fillRef"), "idx") not in (None, "0")
    is_clear = any((integer(each.get("val")) or 0) < _SOLID for each in fill.iter(A + "alpha"))
    return fill.tag != A + "noFill" and not is_clear


def _thickness(shape: Element) -> float:
    """That of a level line which is thick enough to strike words out; otherwise 0."""
    form, line = next(shape.iter(A + "prstGeom"), None), next(shape.iter(A + "ln"), None)
    points = (integer(value(line, "w")) or 0) / EMU_PER_POINT or vml_points(
        shape.get("strokeweight")
    )
    is_drawn = shape.tag == V + "line" or next(shape.iter(A + "custGeom"), None) is not None
    is_line = (is_drawn or value(form, "prst") in ("line", "straightConnector1")) and not _members(
        shape
    )
    return points if is_line and points >= _LEAST else 0
