"""Where a floating text box is drawn, from its DrawingML anchor (§20.4.2) or its VML style."""

import re

from docx2md.model.blocks import Offset
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import WP, A, V, child, integer, value

_EMU_PER_POINT = 12700
_POINTS = {"pt": 1, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "px": 0.75, "": 0.75}
_LENGTH = re.compile(r"(-?[0-9]{0,9}\.?[0-9]{1,9})(pt|in|cm|mm|pc|px|)")


def offset_of(content: Element) -> Offset | None:
    """Given a box's `txbxContent`. None if it stands in the line, or is aligned and not placed."""
    top = left = 0.0  # Within its group, if it has one.
    for outer in content.iterancestors():
        if outer.tag == WP + "anchor":
            across, down = child(outer, WP + "positionH"), child(outer, WP + "positionV")
            if (y := _emu(down)) is None:
                return None
            from_text = value(down, "relativeFrom") in ("paragraph", "line")
            return Offset(top + y, left + (_emu(across) or 0), from_text)
        if local_name(outer) == "wsp":
            place = next(outer.iter(A + "off"), None)
            top, left = ((integer(value(place, axis)) or 0) / _EMU_PER_POINT for axis in "yx")
        elif str(outer.tag).startswith(V) and outer.tag != V + "textbox":
            pairs = (each.partition(":") for each in outer.get("style", "").split(";"))
            style = {name.strip(): setting.strip() for name, _, setting in pairs}
            top += _points(style.get("margin-top")) + _points(style.get("top"))
            left += _points(style.get("margin-left")) + _points(style.get("left"))
            if value(outer.getparent(), "coordsize") is None:
                relative = style.get("mso-position-vertical-relative", "text")
                is_placed = style.get("position") == "absolute"
                return Offset(top, left, relative in ("text", "line")) if is_placed else None
        elif outer.tag == WP + "inline":
            break
    return None


def _emu(position: Element | None) -> float | None:
    offset = child(position, WP + "posOffset")
    amount = None if offset is None else integer(offset.text)
    return None if amount is None else amount / _EMU_PER_POINT


def _points(length: str | None) -> float:
    match = _LENGTH.fullmatch(length or "")
    return float(match[1]) * _POINTS[match[2]] if match else 0.0
