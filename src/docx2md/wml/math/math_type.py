"""The records of an Equation Editor or MathType equation as LaTeX."""

import unicodedata
from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import NamedTuple, TypeAlias

from docx2md.errors import UnsupportedFeature
from docx2md.wml import symbols
from docx2md.wml.math import latex, mtef

_TEXT, _FUNCTION, _VECTOR, _FAR_EASTERN_TEXT = 1, 2, 7, 12
_SYMBOL_FACES = (4, 5, 6)
"""Greek and symbols, which Equation Editor draws from the Symbol font."""

# MTCode's own characters: spaces and marks that only lay out, and a few signs.
_PRIVATE = {
    **dict.fromkeys((0xEB00, 0xEB01, 0xEB08, 0xEF00, 0xEF01, 0xEF06, 0xEF07, 0xEF08), ""),
    **dict.fromkeys((0xEB02, 0xEB03, 0xEB04, 0xEB05, 0xEF02, 0xEF03, 0xEF04, 0xEF05), "\xa0"),
    0xE98F: "⋅",
    0xEC07: "|",
    0xEC08: "|",
    0xEC09: "‖",
    0xEC0A: "‖",
    0x2329: "⟨",
    0x232A: "⟩",
}
_ALPHABETS = {0xF000: "fraktur", 0xF080: "double-struck", 0xF100: "script"}
"""Where MTCode has A to Z and then a to z, in each of these."""

_PRIMES = {5: "'", 6: "''", 18: "'''"}
_EMBELLISHMENTS = {
    2: "dot",
    3: "ddot",
    4: "dddot",
    8: "tilde",
    9: "hat",
    11: "vec",
    14: "vec",
    17: "bar",
    12: "overleftarrow",
    15: "overleftarrow",
    13: "overleftrightarrow",
    29: "underline",
    10: "cancel",
    16: "cancel",
    21: "xcancel",
    22: "cancel",
    23: "bcancel",
    19: r"overset{\frown}",
    20: r"overset{\smile}",
    24: r"overset{\ldots.}",
    25: r"underset{\cdot}",
    30: r"underset{\sim}",
    33: "underrightarrow",
    34: "underleftarrow",
}


def translate(native: bytes) -> str:
    """Raises `UnsupportedFeature` rather than give an equation that lacks something."""
    version, records = mtef.parse(native)
    return latex.finished(_Translator(version).line(records))


class _Slots(NamedTuple):
    """A template, translated."""

    lines: list[str]
    signs: str
    """The characters that it draws."""
    variation: int

    def __call__(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""


class _Translator:
    def __init__(self, version: int) -> None:
        self._version = version

    def line(self, records: list[mtef.Record]) -> str:
        atoms: list[str] = []
        for face, group in groupby(records, _word_face):
            if face:
                word = "".join(self._character(c) for c in group if isinstance(c, mtef.Character))
                atoms.append(
                    latex.symbols(word, style="p") if face == _FUNCTION else latex.words(word)
                )
                continue
            for record in group:
                is_script = isinstance(record, mtef.Template) and self._is_script(record)
                written = self._record(record)
                if is_script and atoms and not atoms[-1].isspace():
                    written = latex.grouped(atoms.pop()) + written.removeprefix("{}")
                atoms += [written] if written else []
        return latex.joined(atoms)

    def _is_script(self, template: mtef.Template) -> bool:
        """Whether it is a script after its base, which is the atom before it."""
        if self._version == 3:
            return template.selector == 15
        return 27 <= template.selector <= 29 and not template.variation & 1

    def _record(self, record: mtef.Record) -> str:
        if isinstance(record, mtef.Character):
            return self._embellished(record)
        if isinstance(record, mtef.Line):
            return self.line(record.records)
        lines = [self._record(r) for r in record.records if not isinstance(r, mtef.Character)]
        if isinstance(record, mtef.Grid):
            if record.columns is None:
                return latex.environment("gathered", lines) if len(lines) > 1 else "".join(lines)
            return latex.matrix(lines, record.columns)
        template = (_VERSION_3 if self._version == 3 else _VERSION_5).get(record.selector)
        if template is None:
            raise UnsupportedFeature(f"its MTEF has the unknown template {record.selector}")
        drawn = (each for each in record.records if isinstance(each, mtef.Character))
        signs = "".join(_PRIVATE.get(each.code, chr(each.code)) for each in drawn)
        return template(_Slots(lines, signs, record.variation))

    def _character(self, character: mtef.Character) -> str:
        code = character.code
        if code in _PRIVATE:
            return _PRIVATE[code]
        if self._version == 3 and character.typeface in _SYMBOL_FACES and chr(code).isalpha():
            code = ord(symbols.translate(chr(code), "symbol")) if code < 0x80 else code
        if unicodedata.category(chr(code)) in ("Co", "Cs", "Cc", "Cn") and code != 9:
            raise UnsupportedFeature(f"its MTEF has the private character {code:04X}")
        return chr(code)

    def _embellished(self, character: mtef.Character) -> str:
        first, letter = divmod(character.code, 0x80)
        alphabet = _ALPHABETS.get(first * 0x80) if self._version == 5 and letter < 52 else None
        text = chr(65 + letter + 6 * (letter > 25)) if alphabet else self._character(character)
        written = latex.symbols(text, alphabet, "b" if character.typeface == _VECTOR else None)
        for kind in character.embellishments:
            if kind in _EMBELLISHMENTS:
                written = rf"\{_EMBELLISHMENTS[kind]}{{{written}}}"
            elif kind not in _PRIMES:
                raise UnsupportedFeature(f"its MTEF has the unknown embellishment {kind}")
        return written + "".join(_PRIMES.get(kind, "") for kind in character.embellishments)


def _word_face(record: mtef.Record) -> int | None:
    """Characters of text, and the letters of a function's name, are written together."""
    if not isinstance(record, mtef.Character) or record.embellishments:
        return None
    if record.typeface in (_TEXT, _FAR_EASTERN_TEXT):
        return _TEXT
    return _FUNCTION if record.typeface == _FUNCTION and chr(record.code).isalpha() else None


def _fence(pair: str, slots: _Slots) -> str:
    return latex.delimited(
        pair[0] * (slots.variation & 1), slots(0), pair[1] * (slots.variation >> 1 & 1)
    )


def _old_fence(pair: str, slots: _Slots) -> str:
    """Version 3 counts both, left and right from 0."""
    return _fence(pair, slots._replace(variation=slots.variation or 3))


def _interval(slots: _Slots) -> str:
    sides = "()[]"
    return latex.delimited(sides[slots.variation & 3], slots(0), sides[slots.variation >> 4 & 3])


def _fraction(slots: _Slots) -> str:
    return rf"\frac{{{slots(0)}}}{{{slots(1)}}}"


def _slashed(slots: _Slots) -> str:
    return latex.slashed(slots(0), slots(1))


def _over(command: str, slots: _Slots) -> str:
    return rf"\{command}{{{slots(0)}}}"


def _bar(command: str, slots: _Slots) -> str:
    once = _over(command, slots)
    return rf"\{command}{{{once}}}" if slots.variation & 1 else once


def _scripts(slots: _Slots) -> str:
    return "{}" + latex.scripts(slots(0), slots(1))


def _operator(sign: str, slots: _Slots) -> str:
    """With no `sign`, the fourth slot or the characters hold it."""
    written = (
        latex.symbols(sign) if sign else rf"\mathop{{{slots(3) or latex.symbols(slots.signs)}}}"
    )
    return latex.joined([written + latex.scripts(slots(1), slots(2)), " ", slots(0)])


def _integral(slots: _Slots) -> str:
    signs = "∮∮∯∰" if slots.variation & 0xC else "∫∫∬∭"
    return _operator(signs[slots.variation & 3], slots)


def _old_integral(by_variation: str, slots: _Slots) -> str:
    return _operator(by_variation[min(slots.variation, len(by_variation) - 1)], slots)


def _limit(slots: _Slots) -> str:
    base = slots(0) if slots(0)[1:] in latex.FUNCTIONS else rf"\mathop{{{slots(0)}}}\limits"
    return base + latex.scripts(slots(1), slots(2))


def _brace(is_over: bool, slots: _Slots) -> str:
    below, above = ("", slots(1)) if is_over else (slots(1), "")
    return _over("overbrace" if is_over else "underbrace", slots) + latex.scripts(below, above)


def _arrow(sign: str, above: str, below: str) -> str:
    return rf"\underset{{{below}}}{{\overset{{{above}}}{{{latex.symbols(sign)}}}}}"


def _old_arrow(sign: str, slots: _Slots) -> str:
    return _arrow(sign, *(("", slots(0)) if slots.variation else (slots(0), "")))


def _new_arrow(slots: _Slots) -> str:
    sign = {1: "⇄", 2: "⇌"}.get(slots.variation & 3) or "→←→↔"[slots.variation >> 4 & 3]
    return _arrow(sign, slots(0), slots(1))


def _vector(side: str, direction: int, slots: _Slots) -> str:
    return _over(side + ("right", "left", "right", "leftright")[direction & 3] + "arrow", slots)


def _dirac(has_left: object, has_right: object, slots: _Slots) -> str:
    inside = latex.joined([slots(0), r"\middle|" if has_left and has_right else "", slots(1)])
    return latex.delimited("⟨" if has_left else "|", inside, "⟩" if has_right else "|")


def _long_division(slots: _Slots) -> str:
    return rf"\overset{{{slots(1)}}}{{\overline{{){slots(0)}}}}}"


_Templates: TypeAlias = dict[int, Callable[[_Slots], str]]
_FENCES = ("⟨⟩", "()", "{}", "[]", "||", "‖‖", "⌊⌋", "⌈⌉")
_OPERATORS = "∑∏∐⋃⋂"
_VERSION_5: _Templates = {
    **{n: partial(_fence, pair) for n, pair in enumerate((*_FENCES, "⟦⟧"))},
    9: _interval,
    10: lambda slots: latex.radical(slots(1), slots(0)),
    11: lambda slots: _slashed(slots) if slots.variation & 2 else _fraction(slots),
    12: partial(_bar, "underline"),
    13: partial(_bar, "overline"),
    14: _new_arrow,
    15: _integral,
    **{n: partial(_operator, sign) for n, sign in enumerate((*_OPERATORS, "", ""), 16)},
    23: _limit,
    **dict.fromkeys((24, 25), lambda slots: _brace(bool(slots.variation & 1), slots)),
    26: _long_division,
    **dict.fromkeys((27, 28, 29), _scripts),
    30: lambda slots: _dirac(slots.variation & 1, slots.variation & 2, slots),
    31: lambda slots: _vector("under" if slots.variation & 4 else "over", slots.variation, slots),
    32: partial(_over, "widetilde"),
    33: partial(_over, "widehat"),
    34: partial(_over, r"overset{\frown}"),
    36: partial(_over, "cancel"),
    37: partial(_over, "boxed"),
}
_VERSION_3: _Templates = {
    **{n: partial(_old_fence, p) for n, p in enumerate((*_FENCES, "[[", "]]", "][", "[)", "(]"))},
    13: _VERSION_5[10],
    14: _fraction,
    **dict.fromkeys((15, 44), _scripts),
    16: _VERSION_5[12],
    17: _VERSION_5[13],
    **{n: partial(_old_arrow, sign) for n, sign in enumerate("←→↔", 18)},
    21: partial(_old_integral, "∫∫∫∮∮"),
    22: partial(_old_integral, "∬∬∯∯"),
    23: partial(_old_integral, "∭∭∰∰"),
    24: partial(_old_integral, "∫∫∮"),
    25: partial(_old_integral, "∯∬"),
    26: partial(_old_integral, "∰∭"),
    27: partial(_brace, True),
    28: partial(_brace, False),
    # Each has two numbers: with its limits above and below, and beside it.
    **{n: partial(_operator, _OPERATORS[(n - 29) // 2]) for n in range(29, 39)},
    39: _limit,
    40: _long_division,
    41: _slashed,
    **dict.fromkeys((42, 43), partial(_operator, "")),
    45: lambda slots: _dirac(slots.variation != 2, slots.variation != 1, slots),
    46: lambda slots: _vector("under", slots.variation + 1, slots),
    47: lambda slots: _vector("over", slots.variation + 1, slots),
    48: _VERSION_5[34],
}
