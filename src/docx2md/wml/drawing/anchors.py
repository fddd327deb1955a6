"""Where a floating drawing lies, in points, from its DrawingML anchor (§20.4.2) or VML style."""

import re
from typing import NamedTuple

from docx2md.model.blocks import Offset
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import WP, A, V, child, children, integer, value

EMU_PER_POINT = 12700
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "px": 0.75, "": 0.75}
_LENGTH = re.compile(r"(-?[0-9]{0,9}\.?[0-9]{1,9})(pt|in|cm|mm|pc|px|)")
_WRAPS = {WP + "wrap" + kind for kind in ("Square", "Tight", "Through", "TopAndBottom")}


class Axis(NamedTuple):
    origin: str
    """What `start` is measured from, as `relativeFrom` names it."""
    start: float | None
    """None if the drawing is aligned and not placed."""
    length: float
    alignment: str = ""


class Anchor(NamedTuple):
    across: Axis
    down: Axis
    is_behind: bool
    wraps: bool
    """Text flows around it, and so is not under it."""
    is_turned: bool


def anchor_of(shape: Element) -> Anchor | None:
    """Given a child of `drawing`, `pict` or `object`. None if it stands in the line."""
    if shape.tag == WP + "anchor":
        return _of_anchor(shape)
    style = vml_style(shape) if str(shape.tag).startswith(V) else {}
    if style.get("position") != "absolute":
        return None
    wrap = next(shape.iterchildren("{*}wrap"), None)
    return Anchor(
        _vml_axis(style, "horizontal", "left", "width", {"text": "column", "char": "character"}),
        _vml_axis(style, "vertical", "top", "height", {"text": "paragraph"}),
        is_behind=style.get("z-index", "").startswith("-"),
        wraps=value(wrap, "type") not in (None, "none"),
        is_turned=style.get("rotation", "0") not in ("0", "180"),
    )


def _of_anchor(anchor: Element) -> Anchor:
    parts = children(anchor)

    def axis(position: str, length: str) -> Axis:
        placed = parts.get(WP + position)
        offset = child(placed, WP + "posOffset")
        start = None if offset is None else integer(offset.text)
        return Axis(
            value(placed, "relativeFrom") or "",
            None if start is None else start / EMU_PER_POINT,
            (integer(value(parts.get(WP + "extent"), length)) or 0) / EMU_PER_POINT,
            "" if placed is None else placed.findtext(WP + "align", "").strip(),
        )

    turn = integer(value(next(anchor.iter(A + "xfrm"), None), "rot")) or 0
    return Anchor(
        axis("positionH", "cx"),
        axis("positionV", "cy"),
        is_behind=anchor.get("behindDoc") in ("1", "true"),
        wraps=not _WRAPS.isdisjoint(parts),
        is_turned=turn % 10_800_000 != 0,  # A half turn, in 60,000ths of a degree.
    )


def vml_style(shape: Element) -> dict[str, str]:
    pairs = (each.partition(":") for each in shape.get("style", "").split(";"))
    return {name.strip(): setting.strip() for name, _, setting in pairs}


def vml_size(shape: Element | None) -> tuple[float, float]:
    """In EMUs. Within a group a shape is measured in the group's own units, and this gives 0."""
    is_alone = shape is not None and value(shape.getparent(), "coordsize") is None
    style = vml_style(shape) if shape is not None and is_alone else {}
    return vml_points(style.get("width")) * EMU_PER_POINT, vml_points(
        style.get("height")
    ) * EMU_PER_POINT


def _vml_axis(
    style: dict[str, str], direction: str, edge: str, length: str, origins: dict[str, str]
) -> Axis:
    origin = style.get(f"mso-position-{direction}-relative", "text")
    alignment = style.get(f"mso-position-{direction}", "absolute")
    is_placed = alignment == "absolute"
    start = _start(style, edge) if is_placed and f"mso-{edge}-percent" not in style else None
    return Axis(origins.get(origin, origin), start, vml_points(style.get(length)), alignment)


def _start(style: dict[str, str], edge: str) -> float:
    return vml_points(style.get(f"margin-{edge}")) + vml_points(style.get(edge))


def vml_points(length: str | None) -> float:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS[match[2]] if match else 0.0


def offset_of(content: Element) -> Offset | None:
    """Given a box's `txbxContent`. None if it stands in the line, or is aligned and not placed."""
    top = left = 0.0  # Within its group, if it has one.
    for outer in content.iterancestors():
        is_vml = str(outer.tag).startswith(V) and outer.tag != V + "textbox"
        if local_name(outer) == "wsp":
            place = next(outer.iter(A + "off"), None)
            top, left = ((integer(value(place, axis)) or 0) / EMU_PER_POINT for axis in "yx")
        elif is_vml and value(outer.getparent(), "coordsize") is not None:
            top += _start(vml_style(outer), "top")
            left += _start(vml_style(outer), "left")
        elif is_vml or outer.tag in (WP + "anchor", WP + "inline"):
            anchor = anchor_of(outer)
            if anchor is None or anchor.down.start is None:
                return None
            from_text = anchor.down.origin in ("paragraph", "line")
            return Offset(top + anchor.down.start, left + (anchor.across.start or 0), from_text)
    return None
