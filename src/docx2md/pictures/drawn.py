"""EMF and WMF pictures, which a browser cannot show, drawn as PNG. It needs the `images` extra."""

import gzip
import io

from PIL import Image

from docx2md import extras
from docx2md.errors import UnsupportedFeature

_LARGEST = 128 << 20  # Bytes, once inflated.
_DOTS_PER_INCH = 144  # Sharp on a dense screen, and not huge on another.


def require_support() -> None:
    extras.require("images", "--web-images")


def as_png(data: bytes) -> bytes:
    """Raises `UnsupportedFeature`, with the cause, if the picture cannot be drawn."""
    from metafile_render import render_metafile

    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_LARGEST)
        png: bytes = render_metafile(data, output_format="png", dpi=_DOTS_PER_INCH).data
        image = Image.open(io.BytesIO(png)).convert("RGBA")
    except Exception as fault:  # Decoders fail in many ways, and one picture must cost no more.
        raise UnsupportedFeature(str(fault) or type(fault).__name__) from fault
    # The renderer passes over the commands that it does not know, which may be all of them.
    on_paper = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    if on_paper.getcolors(1):
        raise UnsupportedFeature("it came out blank")
    return png
