"""Cutting and turning a picture. Its pixels are decoded only if they have to change."""

import io
import warnings
from typing import Any

from PIL import (
    ExifTags,
    Image,
    ImageSequence,
    JpegImagePlugin,
    PngImagePlugin,
    UnidentifiedImageError,
)

from docx2md.errors import UnsupportedFeature
from docx2md.model.blocks import Framing
from docx2md.pictures import metadata

FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")
_Move = Image.Transpose
_UPRIGHT = {
    2: _Move.FLIP_LEFT_RIGHT,
    3: _Move.ROTATE_180,
    4: _Move.FLIP_TOP_BOTTOM,
    5: _Move.TRANSPOSE,
    6: _Move.ROTATE_270,
    7: _Move.TRANSVERSE,
    8: _Move.ROTATE_90,
}
"""By Exif's orientation."""
_TURNS = {1: _Move.ROTATE_270, 2: _Move.ROTATE_180, 3: _Move.ROTATE_90}
_METADATA = ("exif", "xmp", "comment", "photoshop")
# How the pixels are stored and what their colours mean. Any other tag of a TIFF describes it.
_TIFF_STRUCTURE = {*range(254, 267), 273, 274, *range(277, 285), 292, 293, 296, 297, 301}
_TIFF_STRUCTURE |= {*range(317, 326), 332, 338, 339, 347, *range(529, 533), 34675}
SLIVER = 0.005  # Of a side. Word leaves such crops as a picture is resized, and they hide nothing.
_SAME_ASPECT = 0.03


def as_shown(
    data: bytes,
    framing: Framing,
    name: str,
    *,
    as_png: bool = False,
    is_svg: bool = False,
    in_place: bool = False,
) -> bytes:
    """Raises `UnsupportedFeature`, with the cause, if it is cropped and cannot be cut.

    A picture that stays `in_place` is not flipped or turned, since its document still does that.
    """
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=FORMATS) as image,
        ):
            if changed := _changed(image, data, framing, as_png, in_place):
                data = changed
    except Exception as fault:  # Decoders fail in many ways, and one picture must cost no more.
        is_other = isinstance(fault, UnidentifiedImageError)
        cause = "it is no bitmap that can be decoded" if is_other else str(fault)
        # These two formats cannot lose their metadata without being decoded.
        has_tags = not is_other and data.startswith((b"II*", b"MM\0*", b"RIFF"))
        has_tags |= data[4:8] == b"ftyp" and (b"Exif" in data or b"rdf+xml" in data)  # AVIF, HEIC.
        if as_png or has_tags or max(framing.crop) > SLIVER:
            raise UnsupportedFeature(cause or type(fault).__name__) from fault
    if data.startswith(metadata.JPEG):
        return metadata.of_jpeg(data)
    if data.startswith(metadata.PNG):
        return metadata.of_png(data)
    return metadata.of_svg(data, name) if is_svg else data


def _changed(
    image: Image.Image, data: bytes, framing: Framing, as_png: bool, in_place: bool
) -> bytes | None:
    has_exif = image.format != "PNG" or b"eXIf" in data  # Else Pillow decodes it all to look.
    orientation = image.getexif().get(ExifTags.Base.Orientation) if has_exif else None
    before, after = _moves(image, framing, None if image.format == "TIFF" else orientation)
    if in_place:
        own = framing.flips_across + framing.flips_down + bool(framing.quarter_turns)
        after = after[: len(after) - own]
    is_cut = _box(image.size, framing) != (0, 0, *image.size)
    # Only a JPEG or a PNG can be rid of what follows its end without being decoded.
    is_cut |= in_place and image.format not in ("JPEG", "MPO", "PNG")
    if not (as_png or is_cut or before or after or _has_metadata(image, data)):
        return None

    def framed(frame: Image.Image) -> Image.Image:
        frame = frame.copy()
        for move in before:
            frame = frame.transpose(move)
        frame = frame.crop(_box(frame.size, framing))
        for move in after:
            frame = frame.transpose(move)
        frame.info = {k: v for k, v in frame.info.items() if k not in (*_METADATA, "extension")}
        return frame

    kind = "PNG" if as_png else "JPEG" if image.format == "MPO" else image.format
    options = _options(image, data, kind)
    first, *rest = map(framed, ImageSequence.Iterator(image) if kind == "GIF" else [image])
    if kind == "PNG" and first.mode not in ("1", "L", "LA", "P", "RGB", "RGBA", "I;16"):
        first, options["icc_profile"] = first.convert("RGB"), None
    options |= {"save_all": True, "append_images": rest} if rest else {}
    first.save(written := io.BytesIO(), kind, **options)
    return written.getvalue()


def _moves(
    image: Image.Image, framing: Framing, orientation: Any
) -> tuple[list[Image.Transpose], list[Image.Transpose]]:
    """Those before it is cut, and those after.

    Word cuts the pixels as they are stored, and copies a camera's orientation into its own turn.
    Other writers leave that to the viewer, and then the shape of the frame tells which was meant.
    """
    own = [_Move.FLIP_LEFT_RIGHT] if framing.flips_across else []
    own += [_Move.FLIP_TOP_BOTTOM] if framing.flips_down else []
    own += [_TURNS[framing.quarter_turns]] if framing.quarter_turns else []
    if framing.quarter_turns or orientation not in _UPRIGHT:
        return [], own
    left, top, right, bottom = _box(image.size, framing)
    is_as_stored = abs(framing.aspect * (bottom - top) / (right - left) - 1) < _SAME_ASPECT
    if orientation >= 5 and is_as_stored:
        return [], [_UPRIGHT[orientation], *own]
    return [_UPRIGHT[orientation]], own


def _box(size: tuple[int, int], framing: Framing) -> tuple[int, int, int, int]:
    (width, height), (left, top, right, bottom) = size, framing.crop
    if left + right >= 1 or top + bottom >= 1:
        raise UnsupportedFeature("all of it is cut off")
    x, y = min(round(left * width), width - 1), min(round(top * height), height - 1)
    return x, y, max(round((1 - right) * width), x + 1), max(round((1 - bottom) * height), y + 1)


def _has_metadata(image: Image.Image, data: bytes) -> bool:
    """Of a kind that only encoding it afresh removes. A TIFF's later pages are never shown."""
    if image.format == "TIFF":
        return getattr(image, "is_animated", False) or not {*image.getexif()} <= _TIFF_STRUCTURE
    has_any = any(map(image.info.get, _METADATA)) or b"XMP DataXMP" in data
    return image.format in ("GIF", "WEBP") and has_any


def _options(image: Image.Image, data: bytes, kind: str | None) -> dict[str, Any]:
    options = {key: image.info[key] for key in ("icc_profile", "dpi") if image.info.get(key)}
    if kind == "JPEG" and isinstance(image, JpegImagePlugin.JpegImageFile):
        # With the same tables, it loses little more than it had.
        options |= {
            "qtables": image.quantization,
            "subsampling": JpegImagePlugin.get_sampling(image),
        }
    elif kind == image.format == "PNG":
        options["pnginfo"] = colours = PngImagePlugin.PngInfo()
        for chunk, whole in metadata.png_chunks(data):
            if chunk in metadata.COLOUR_CHUNKS:
                colours.add(chunk, whole[8:-4])
    elif kind == "TIFF":
        options["compression"] = "tiff_lzw"
    return options | ({"lossless": True} if kind == "WEBP" else {})
