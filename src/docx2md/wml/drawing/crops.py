"""How much of a picture is cut off. Word hides that part, and keeps it in the file."""

import re
from collections.abc import Iterable

from docx2md.opc.xml import Element
from docx2md.wml.vocabulary import A

_AMOUNT = re.compile(r"\s*(\d{0,9}\.?\d{1,9})([f%]?)\s*")


def of_blip(blip: Element) -> float:
    edges = next(blip.itersiblings(A + "srcRect"), None)
    return 0 if edges is None else _share((edges.get(edge) for edge in "lrtb"), 100_000)


def of_image_data(image: Element) -> float:
    return _share((image.get("crop" + edge) for edge in ("left", "right", "top", "bottom")), 1)


def _share(edges: Iterable[str | None], whole: int) -> float:
    """A negative amount pads the picture, and so does not match."""
    units = {"": whole, "%": 100, "f": 1 << 16}
    matches = (_AMOUNT.fullmatch(edge or "") for edge in edges)
    left, right, top, bottom = (float(m[1]) / units[m[2]] if m else 0 for m in matches)
    return 1 - max(1 - left - right, 0) * max(1 - top - bottom, 0)
