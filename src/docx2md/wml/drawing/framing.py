"""How a picture is cut and turned. Word hides what is cut off, and keeps it in the file."""

import re

from docx2md.model.blocks import Framing
from docx2md.opc.xml import Element
from docx2md.wml.drawing.anchors import vml_style
from docx2md.wml.vocabulary import PIC, A, child, integer, value

_AMOUNT = re.compile(r"\s*(-?\d{0,9}\.?\d{1,9})([f%]?)\s*")
_QUARTER = 5_400_000  # In 60,000ths of a degree.


def of_blip(blip: Element) -> Framing | None:
    fill = blip.getparent()
    cut = [_amount(value(child(fill, A + "srcRect"), edge), 100_000) for edge in "ltrb"]
    stretched = child(child(fill, A + "stretch"), A + "fillRect")
    inset = [_amount(value(stretched, edge), 100_000) for edge in "ltrb"]
    # A picture that fills a shape is cut by stretching it past the shape's edges (§20.1.8.30).
    for edge, opposite in ((0, 2), (1, 3), (2, 0), (3, 1)):
        if inset[edge] < 0 and (length := 1 - inset[edge] - inset[opposite]) > 0:
            cut[edge] -= inset[edge] / length
    owner = None if fill is None else fill.getparent()
    form = child(child(owner, PIC + "spPr"), A + "xfrm")
    width, height = (integer(value(child(form, A + "ext"), side)) for side in ("cx", "cy"))
    flips = [value(form, name) in ("1", "true") for name in ("flipH", "flipV")]
    turns = (integer(value(form, "rot")) or 0) / _QUARTER
    return _framing(cut, turns, flips, width / height if width and height else 0)


def of_image_data(image: Element) -> Framing | None:
    cut = [_amount(image.get("crop" + edge), 1) for edge in ("left", "top", "right", "bottom")]
    shape = image.getparent()
    style = {} if shape is None else vml_style(shape)
    flips = [axis in style.get("flip", "") for axis in "xy"]
    return _framing(cut, _amount(style.get("rotation", "").removesuffix("d"), 1) / 90, flips, 0)


def _amount(text: str | None, whole: int) -> float:
    match = _AMOUNT.fullmatch(text or "")
    return float(match[1]) / {"": whole, "%": 100, "f": 1 << 16}[match[2]] if match else 0


def _framing(cut: list[float], turns: float, flips: list[bool], aspect: float) -> Framing | None:
    """A negative amount pads the picture. One at a slant is given at the nearest right angle."""
    left, top, right, bottom = (max(each, 0) for each in cut)
    found = Framing((left, top, right, bottom), round(turns) % 4, flips[0], flips[1])
    return None if found == Framing() else found._replace(aspect=aspect if found.cropped else 0)
