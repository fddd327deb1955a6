"""MTEF, the binary format of Equation Editor 3 (version 3) and MathType (version 5), as records.

An equation is a line, or a pile of lines. A line holds characters, templates, piles and matrices,
and the last three hold lines again. Sizes, colours and fonts are read only to get past them.
The format is described by its maker, as "MathType MTEF v.5" and "MathType MTEF v.3".
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from docx2md.errors import UnsupportedFeature

_END, _LINE, _CHAR, _TEMPLATE, _PILE, _MATRIX, _EMBELLISHMENT, _RULER, _FONT, _SIZE = range(10)
_FUTURE = 100
_NUDGED = 8
_DEEPEST = 60


class Line(NamedTuple):
    records: list["Record"]


class Character(NamedTuple):
    code: int
    """In MTCode, which is Unicode with some private characters."""
    typeface: int
    embellishments: list[int]


class Template(NamedTuple):
    selector: int
    variation: int
    records: list["Record"]
    """Its slots as lines, then any characters that it draws, such as brackets."""


class Grid(NamedTuple):
    """A matrix, or a pile of lines, which has no `columns`."""

    columns: int | None
    records: list["Record"]


Record: TypeAlias = Line | Character | Template | Grid


def parse(native: bytes) -> tuple[int, list[Record]]:
    """The version and records of an OLE object's stream "Equation Native"."""
    stream = _Stream(native[int.from_bytes(native[:2], "little") :])  # After OLE's own header.
    records = stream.records(0)
    # An equation is one line or pile. Any more means that a list was taken to end too soon.
    if len(records) > 1:
        raise UnsupportedFeature("its MTEF goes on past its end")
    return stream.version, records


class _Stream:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0
        self.version = self._take(5)[0]
        if self.version == 5:
            self._text()  # The application's key,
            self._take(1)  # and whether the equation is inline.
        elif self.version != 3:
            raise UnsupportedFeature(f"it is MTEF version {self.version}")

    def _take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._data):
            raise UnsupportedFeature("its MTEF is cut short")
        return self._data[self._at - size : self._at]

    def _number(self, size: int = 1) -> int:
        return int.from_bytes(self._take(size), "little")

    def _unsigned(self) -> int:
        return first if (first := self._number()) < 255 else self._number(2)

    def _text(self) -> None:
        while self._number():
            pass

    def records(self, depth: int) -> list[Record]:
        """Up to an end record, which the outermost list may lack."""
        if depth > _DEEPEST:
            raise UnsupportedFeature("its MTEF nests too deeply")
        found = []
        while depth or self._at < len(self._data):
            kind, options = self._start()
            if kind == _END:
                break
            if read := _OBJECTS.get(kind):
                found.append(read(self, options, depth + 1))
            else:
                self._skip(kind)
        return found

    def _start(self) -> tuple[int, int]:
        """A record's kind and options, which version 3 packs into one byte."""
        kind = self._number()
        if self.version == 3:
            kind, options = kind & 15, kind >> 4
        else:
            options = self._number() if _LINE <= kind <= _EMBELLISHMENT else 0
        if options & _NUDGED and _LINE <= kind <= _EMBELLISHMENT and self._take(2) == b"\x80\x80":
            self._take(4)
        return kind, options

    def _line(self, options: int, depth: int) -> Line:
        self._take(2 if options & 4 else 0)  # Its spacing.
        self._ruler(options)
        return Line([] if options & 1 else self.records(depth))

    def _ruler(self, options: int) -> None:
        if options & 2:
            stops = self._number()
            if stops == _RULER:  # The record's own tag, which MathType sometimes leaves out.
                stops = self._number()
            self._take(3 * stops)

    def _character(self, options: int, _: int) -> Character:
        typeface = self._number() - 128
        if self.version == 3:
            code, is_embellished = self._number(2), options & 2
        else:
            typeface = self._number(2) - 32768 if typeface == 127 else typeface
            code, is_embellished = 0 if options & 0x20 else self._number(2), options & 1
            in_font = self._number(1 if options & 4 else 2 if options & 0x10 else 0)
            code = code or 0xF000 + in_font % 256
        embellishments: list[int] = []
        while is_embellished and (kind := self._start()[0]) != _END:
            if kind == _EMBELLISHMENT and self.version == 3:  # One record lists them, up to a 0.
                embellishments += iter(self._number, 0)
            elif kind == _EMBELLISHMENT:
                embellishments.append(self._number())
            else:
                self._skip(kind)
        return Character(code, typeface, embellishments)

    def _template(self, _: int, depth: int) -> Template:
        selector, variation = self._take(2)
        if self.version == 5 and variation & 0x80:
            variation = variation & 0x7F | self._number() << 8
        self._take(1)  # How its brackets align.
        return Template(selector, variation, self.records(depth))

    def _pile(self, options: int, depth: int) -> Grid:
        self._take(2)  # How it aligns.
        self._ruler(options)
        return Grid(None, self.records(depth))

    def _matrix(self, _: int, depth: int) -> Grid:
        *_alignment, rows, columns = self._take(5)
        self._take((rows + 4) // 4 + (columns + 4) // 4)  # Two bits for each dividing line.
        return Grid(max(columns, 1), self.records(depth))

    def _skip(self, kind: int) -> None:
        if kind == _RULER:
            self._take(3 * self._number())
        elif kind == _FONT and self.version == 3:
            self._take(2)
            self._text()
        elif kind == _FONT:
            self._unsigned()
            self._take(1)
        elif kind == _SIZE:
            self._take({100: 3, 101: 2}.get(self._number(), 1))
        elif kind >= _FUTURE:
            self._take(self._unsigned())
        elif self.version == 5 and kind in _DEFINITIONS:
            _DEFINITIONS[kind](self)
        elif not 10 <= kind <= 14:  # The usual sizes, which are a tag alone.
            raise UnsupportedFeature(f"its MTEF has a record of the unknown kind {kind}")

    def _colour(self) -> None:
        options = self._number()
        self._take(8 if options & 1 else 6)
        if options & 4:
            self._text()

    def _font(self) -> None:
        self._unsigned()
        self._text()

    def _preferences(self) -> None:
        self._take(1)
        for _sizes_then_spaces in range(2):
            left = self._number()
            while left > 0:  # Each is written in half bytes, and ends with an F.
                left -= self._take(1).hex().count("f")
        for _style in range(self._number()):
            self._take(1 if self._unsigned() else 0)


_OBJECTS: dict[int, Callable[[_Stream, int, int], Record]] = {
    _LINE: _Stream._line,
    _CHAR: _Stream._character,
    _TEMPLATE: _Stream._template,
    _PILE: _Stream._pile,
    _MATRIX: _Stream._matrix,
}
_DEFINITIONS: dict[int, Callable[[_Stream], object]] = {
    15: _Stream._unsigned,  # A change of colour.
    16: _Stream._colour,
    17: _Stream._font,
    18: _Stream._preferences,
    19: _Stream._text,  # An encoding's name.
}
