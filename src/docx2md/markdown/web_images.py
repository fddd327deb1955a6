"""Pictures that a browser cannot show, as PNG. It needs the `images` extra."""

import gzip
import importlib.util
import io
import warnings

from docx2md.errors import UnsupportedFeature

EXTENSIONS = ("emf", "wmf", "emz", "wmz", "tiff")
LARGEST = 128 << 20
"""Bytes of one picture."""

_DOTS_PER_INCH = 144  # Sharp on a dense screen, and not huge on another.


def require_support() -> None:
    if not importlib.util.find_spec("metafile_render"):
        raise UnsupportedFeature("--web-images needs the images extra: pip install '.[images]'")


def as_png(data: bytes, extension: str) -> bytes:
    """Raises `UnsupportedFeature`, with the cause, if the picture cannot be drawn."""
    from metafile_render import render_metafile
    from PIL import Image

    try:
        if extension != "tiff":
            if extension.endswith("z"):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST)
            png: bytes = render_metafile(data, output_format="png", dpi=_DOTS_PER_INCH).data
            return png
        written = io.BytesIO()
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=["TIFF"]) as image,
        ):
            is_kept = image.mode in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
            (image if is_kept else image.convert("RGB")).save(written, "PNG")
        return written.getvalue()
    except Exception as fault:  # Decoders fail in many ways, and one picture must cost no more.
        raise UnsupportedFeature(str(fault) or type(fault).__name__) from fault
