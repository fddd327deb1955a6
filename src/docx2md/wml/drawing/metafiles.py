"""The words in an EMF or WMF picture ([MS-EMF], [MS-EMFPLUS], [MS-WMF]).

A metafile is a list of drawing commands, and text is drawn a few letters at a time. The pieces are
taken in the order that they are drawn, and their places tell where words and lines end.
"""

import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docx2md.wml import symbols

LARGEST = 32 << 20
"""Bytes. A larger metafile is a wrapped bitmap."""

_PLACEABLE = b"\xd7\xcd\xc6\x9a"
_GLYPH_INDEX, _HAS_RECTANGLE, _NO_RECTANGLE, _SMALL_CHARS, _HAS_DY = 0x10, 0x6, 0x100, 0x200, 0x2000
CODE_PAGES = {
    128: "cp932",
    129: "cp949",
    134: "cp936",
    136: "cp950",
    161: "cp1253",
    162: "cp1254",
    163: "cp1258",
    177: "cp1255",
    178: "cp1256",
    186: "cp1257",
    204: "cp1251",
    222: "cp874",
    238: "cp1250",
}
"""By a font's character set."""
_EMF_MAPPING = {9: "window", 10: "window origin", 11: "viewport", 12: "viewport origin"}
_WMF_OBJECTS = (0xF7, 0x142, 0x1F9, 0x2FA, 0x2FC, 0x6FF)  # Each takes a place, as a font does.
_NOT_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Words(NamedTuple):
    lines: list[str]
    fault: str | None
    """Why some of its text could not be read."""
    cut_off: str = ""
    """The words that lie in the part that is cropped away."""


class _Font(NamedTuple):
    height: float = 12
    name: str = ""
    character_set: int = 0

    def decoded(self, data: bytes) -> str:
        if font := symbols.symbol_font(self.name):
            return symbols.translate(data.decode("latin-1"), font)
        return data.decode(CODE_PAGES.get(self.character_set, "cp1252"), "replace")


class _Piece(NamedTuple):
    text: str
    x: float
    y: float
    width: float
    height: float
    place: tuple[float, float] | None = None
    """Where its middle is, as shares of the picture's width and height, if that is known."""


def read_words(data: bytes, crop: tuple[float, ...] = (0, 0, 0, 0)) -> Words:
    reader, pieces = _Reader(), list[_Piece]()
    try:
        if data[:2] == b"\x1f\x8b":
            data = zlib.decompressobj(31).decompress(data, LARGEST)
        if data[40:44] == b" EMF":
            pieces.extend(reader.enhanced(data))
        elif (start := 22 * data.startswith(_PLACEABLE)) or data[1:4] == b"\0\x09\0":
            pieces.extend(reader.windows(data, start + 18))
    except (struct.error, zlib.error):
        reader.fault = "the picture is damaged"
    # A picture with both kinds of record draws its text twice.
    pieces = pieces or reader.plus
    places = [piece.place for piece in pieces if piece.place]
    # Only the commonest ways to map a page are followed. One that went astray shows like this.
    if not any(crop) or not all(-0.1 < share < 1.1 for place in places for share in place):
        return Words(_lines(pieces), reader.fault)
    shown = _lines(piece for piece in pieces if _is_within(piece.place, crop))
    cut_off = _lines(piece for piece in pieces if not _is_within(piece.place, crop))
    return Words(shown, reader.fault, " ".join(cut_off))


def _is_within(place: tuple[float, float] | None, crop: tuple[float, ...]) -> bool:
    sides = zip(place or (), crop[:2], crop[2:], strict=False)
    return not any(0 < start > share or 0 < end > 1 - share for share, start, end in sides)


def _lines(pieces: Iterable[_Piece]) -> list[str]:
    lines: list[list[str]] = []
    last = None
    for piece in pieces:
        height = max(piece.height, last.height) if last else 0
        if (
            last
            and piece.text == last.text
            and abs(piece.x - last.x) + abs(piece.y - last.y) < height / 8
        ):
            continue  # A shadow, or bold by overstriking.
        if not last or abs(piece.y - last.y) > 0.6 * height or piece.x < last.x - height:
            lines.append([])
        elif piece.x - last.x - last.width > 0.18 * height:
            lines[-1].append(" ")
        lines[-1].append(piece.text)
        last = piece
    texts = (" ".join(_NOT_TEXT.sub(" ", "".join(line)).split()) for line in lines)
    return [text for text in texts if text]


class _Reader:
    """The little of a drawing's state that text depends on."""

    def __init__(self) -> None:
        self.fault: str | None = None
        self.plus: list[_Piece] = []
        self._objects: dict[int, _Font | None] = {}
        self._font = _Font()
        self._pen: tuple[float, float] = 0, 0
        self._follows_pen = False
        self._shift: tuple[float, float] = 0, 0
        self._scale = 1.0
        self._frame: tuple[float, ...] = ()
        """An EMF's left, top, right and bottom on the device. A WMF's window is its frame."""
        self._mapping: dict[str, tuple[float, ...]] = {}
        """The origins and extents of the window and the viewport, as they are set."""

    def _piece(self, text: str, x: float, y: float, width: float | None) -> _Piece:
        height = self._font.height
        width = 0.5 * height * len(text) if width is None else width
        if self._follows_pen:
            x, y = self._pen
            self._pen = x + width, y
        x, y = x + self._shift[0], y + self._shift[1]
        across, down = self._share(x + width / 2, 0), self._share(y, 1)
        place = None if across is None or down is None else (across, down)
        return _Piece(text, x, y, width, height, place)

    def _share(self, at: float, axis: int) -> float | None:
        window, start, viewport, shift = (
            self._mapping.get(name, (0, 0))[axis] for name in _EMF_MAPPING.values()
        )
        at = at * self._scale - start
        if not self._frame:
            return at / window if window else None
        low, high = self._frame[axis::2]
        at = (at * viewport / window if window and viewport else at) + shift
        return (at - low) / (high - low) if high != low else None

    def _select(self, handle: int) -> None:
        self._font = self._objects.get(handle) or self._font

    def enhanced(self, data: bytes) -> Iterator[_Piece]:
        at = 0
        while True:
            kind, size = struct.unpack_from("<II", data, at)
            if kind == 14:
                return
            if size < 8:
                raise struct.error
            record, at = data[at : at + size], at + size
            match kind:
                case 70 if record[12:16] == b"EMF+":
                    self.plus += self._plus(record[16:])
                case 83 | 84:  # EXTTEXTOUTA, EXTTEXTOUTW
                    x, y, count, start, options = struct.unpack_from("<iiIII", record, 36)
                    (table,) = struct.unpack_from(
                        "<I", record, 56 if options & _NO_RECTANGLE else 72
                    )
                    step = 2 if options & _HAS_DY else 1
                    widths = struct.unpack_from(f"<{count * step}i", record, table) if table else ()
                    text = self._text(record[start:], count, kind == 84, options)
                    yield self._piece(text, x, y, sum(widths[::step]) or None)
                case 108:  # SMALLTEXTOUT
                    x, y, count, options = struct.unpack_from("<iiII", record, 8)
                    start = 36 if options & _NO_RECTANGLE else 52
                    text = self._text(record[start:], count, not options & _SMALL_CHARS, options)
                    yield self._piece(text, x, y, None)
                case _:
                    self._set_enhanced(kind, record)

    def _set_enhanced(self, kind: int, record: bytes) -> None:
        match kind:
            case 1:  # HEADER. The frame is in hundredths of a millimetre.
                *frame, across, down, wide, high = struct.unpack_from("<4i32x4i", record, 24)
                dots = (across / (100 * wide or 1), down / (100 * high or 1)) * 2
                self._frame = tuple(a * b for a, b in zip(frame, dots, strict=True))
            case _ if kind in _EMF_MAPPING:
                self._mapping[_EMF_MAPPING[kind]] = struct.unpack_from("<ii", record, 8)
            case 22:  # SETTEXTALIGN
                self._follows_pen = bool(struct.unpack_from("<I", record, 8)[0] & 1)
            case 27:  # MOVETOEX
                self._pen = struct.unpack_from("<ii", record, 8)
            case 35 | 36:  # SETWORLDTRANSFORM, MODIFYWORLDTRANSFORM
                a, b, c, d, x, y = struct.unpack_from("<6f", record, 8)
                self._scale = scale = abs(a * d - b * c) ** 0.5 or 1
                self._shift = x / scale, y / scale
            case 37:  # SELECTOBJECT
                self._select(struct.unpack_from("<I", record, 8)[0])
            case 40:  # DELETEOBJECT
                self._objects.pop(struct.unpack_from("<I", record, 8)[0], None)
            case 82:  # EXTCREATEFONTINDIRECTW
                handle, height, character_set = struct.unpack_from("<Ii19xB", record, 8)
                name = record[40:104].decode("utf-16-le", "replace").partition("\0")[0]
                self._objects[handle] = _Font(abs(height) or 12, name, character_set)

    def _text(self, data: bytes, count: int, is_wide: bool, options: int) -> str:
        if options & _GLYPH_INDEX:
            self.fault = "some text is stored as a font's glyph numbers"
            return ""
        if not is_wide:
            return self._font.decoded(data[:count])
        text = data[: 2 * count].decode("utf-16-le", "replace")
        font = symbols.symbol_font(self._font.name)
        return symbols.translate(text, font) if font else text

    def _plus(self, data: bytes) -> Iterator[_Piece]:
        at = 0
        while at + 12 <= len(data):
            kind, size = struct.unpack_from("<H2xI", data, at)
            record, at = data[at + 12 : at + size], at + max(size, 12)
            if kind == 0x401C:  # DrawString
                count, x, y, width, height = struct.unpack_from("<8xI4f", record)
                text = record[28 : 28 + 2 * count].decode("utf-16-le", "replace")
                yield _Piece(text + " ", x, y, width, min(height, 12) or 12)
            elif kind == 0x4036:  # DrawDriverString
                options, count = struct.unpack_from("<4xI4xI", record)
                text = self._text(record[16:], count, True, 0 if options & 1 else _GLYPH_INDEX)
                x, y = struct.unpack_from("<2f", record, 16 + 2 * count) if count else (0, 0)
                yield _Piece(text + " ", x, y, 0, 12)

    def windows(self, data: bytes, at: int) -> Iterator[_Piece]:
        while True:
            words, kind = struct.unpack_from("<IH", data, at)
            if not kind:
                return
            if words < 3:
                raise struct.error
            record, at = data[at + 6 : at + 2 * words], at + 2 * words
            match kind:
                case 0x521:  # TEXTOUT
                    (count,) = struct.unpack_from("<H", record)
                    y, x = struct.unpack_from("<hh", record, 2 + count + count % 2)
                    yield self._piece(self._text(record[2:], count, False, 0), x, y, None)
                case 0xA32:  # EXTTEXTOUT
                    y, x, count, options = struct.unpack_from("<hhHH", record)
                    rest = record[16 if options & _HAS_RECTANGLE else 8 :]
                    table = rest[count + count % 2 :][: 2 * count]
                    width = sum(each for (each,) in struct.iter_unpack("<h", table))
                    yield self._piece(self._text(rest, count, False, options), x, y, width or None)
                case _:
                    self._set_windows(kind, record)

    def _set_windows(self, kind: int, record: bytes) -> None:
        match kind:
            case 0x12D:  # SELECTOBJECT
                self._select(struct.unpack_from("<H", record)[0])
            case 0x12E:  # SETTEXTALIGN
                self._follows_pen = bool(struct.unpack_from("<H", record)[0] & 1)
            case 0x1F0:  # DELETEOBJECT
                self._objects.pop(struct.unpack_from("<H", record)[0], None)
            case 0x20B | 0x20C:  # SETWINDOWORG, SETWINDOWEXT
                name = "window origin" if kind == 0x20B else "window"
                self._mapping[name] = struct.unpack_from("<hh", record)[::-1]
            case 0x214:  # MOVETO
                y, x = struct.unpack_from("<hh", record)
                self._pen = x, y
            case 0x2FB:  # CREATEFONTINDIRECT
                height, character_set = struct.unpack_from("<h11xB", record)
                name = record[18:50].partition(b"\0")[0].decode("latin-1")
                self._create(_Font(abs(height) or 12, name, character_set))
            case _ if kind in _WMF_OBJECTS:
                self._create(None)

    def _create(self, font: _Font | None) -> None:
        """It takes the lowest free place. No real picture keeps more than a few hundred."""
        self._objects[next((n for n in range(256) if n not in self._objects), 256)] = font
