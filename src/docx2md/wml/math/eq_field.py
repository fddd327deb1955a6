"""The EQ field, Word's equations from before Office Math: `EQ x = \\f(1,\\r(2))`.

A switch takes options, as in `\\a\\co3`, and then arguments in parentheses. East Asian Word also
uses the field for a reading above a word or a digit in a circle; those are text, not equations.
"""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from docx2md.wml.math import latex

_Options: TypeAlias = dict[str, str]

_FORMATTING = re.compile(r'\\\*\s*("[^"]*"|\S+)')
_RUBY = re.compile(r"\\o(?:\\a\w)?\(\\s\\(?:up|do) ?\d+\(([^()]*)\)[,;]([^()]*)\)", re.IGNORECASE)
_ENCLOSED = re.compile(r"\\o\\ac\(([○□△◇])[,;]([^()\\]*)\)", re.IGNORECASE)
_ENCLOSING = {"○": "\u20dd", "□": "\u20de", "△": "\u20e4", "◇": "\u20df"}
_TOKEN = re.compile(r"\\[a-z](?: ?\\(?:[lrbfv]c\\?.|[a-z]{2} ?-?\d*))* ?\(|\\?.", re.I | re.DOTALL)
_OPTION = re.compile(r"\\([lrbfv]c)\\?(.)|\\([a-z]{2}) ?(-?\d*)", re.IGNORECASE)
_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_DEEPEST = 32


class _NotUnderstood(Exception):
    pass


def translate(code: str) -> tuple[str, bool] | None:
    """What the field shows and whether that is LaTeX, or None if it cannot be told."""
    body = " ".join(_FORMATTING.sub("", code.strip()[2:]).split())
    if ruby := _RUBY.fullmatch(body):
        return f"{ruby[2]}({ruby[1]})", False
    if enclosed := _ENCLOSED.fullmatch(body):
        return enclosed[2] + _ENCLOSING[enclosed[1]], False
    if "\\" not in body:
        return body, False
    try:
        return latex.finished(_arguments(iter(_TOKEN.findall(body)), 0)[0]), True
    except _NotUnderstood:
        return None


def _arguments(tokens: Iterator[str], depth: int) -> list[str]:
    """Up to the parenthesis that closes them; at depth 0, everything as one."""
    arguments: list[list[str]] = [[]]
    plain_parentheses = 0
    for token in tokens:
        if depth and not plain_parentheses and token in ",;)":
            if token == ")":
                break
            arguments.append([])
        elif len(token) > 2:
            if depth == _DEEPEST or token[1].lower() not in _SWITCHES:
                raise _NotUnderstood
            options = {(a or b).lower(): c or d for a, c, b, d in _OPTION.findall(token[2:-1])}
            arguments[-1].append(
                _SWITCHES[token[1].lower()](options, _arguments(tokens, depth + 1))
            )
        elif len(token) == 2 and token[1].isalpha():
            raise _NotUnderstood
        else:
            plain_parentheses += {"(": 1, ")": -1}.get(token, 0)
            arguments[-1].append(latex.symbols(token[-1]))
    return [latex.joined(pieces) for pieces in arguments]


def _array(options: _Options, cells: list[str]) -> str:
    width = max(1, int(options["co"][:4])) if options.get("co", "").isdecimal() else 1
    return latex.matrix(cells, width)


def _brackets(options: _Options, arguments: list[str]) -> str:
    both = options.get("bc", "" if options.keys() & {"lc", "rc"} else "(")
    opening, closing = options.get("lc", both), options.get("rc", _CLOSING.get(both, both))
    return latex.delimited(opening, ",".join(arguments), closing)


def _integral(options: _Options, arguments: list[str]) -> str:
    lower, upper, *term = [*arguments, "", ""]
    sign = "∑" if "su" in options else "∏" if "pr" in options else "∫"
    sign = options.get("fc") or options.get("vc") or sign
    return f"{latex.symbols(sign)}_{{{lower}}}^{{{upper}}} {''.join(term)}"


def _script(options: _Options, arguments: list[str]) -> str:
    if len(arguments) > 1:
        return f"{{}}^{{{arguments[0]}}}_{{{','.join(arguments[1:])}}}"
    return f"{{}}{'_' if 'do' in options else '^'}{{{arguments[0]}}}"


def _radical(_: _Options, arguments: list[str]) -> str:
    degree = ",".join(arguments[:-1])
    return latex.radical(degree, arguments[-1])


def _box(options: _Options, arguments: list[str]) -> str:
    command = {"to": "overline", "bo": "underline"}.get("".join(options), "boxed")
    return rf"\{command}{{{','.join(arguments)}}}"


_SWITCHES: dict[str, Callable[[_Options, list[str]], str]] = {
    "a": _array,
    "b": _brackets,
    "d": lambda _, arguments: ",".join(arguments),  # It only moves what follows.
    "f": lambda _, arguments: rf"\frac{{{arguments[0]}}}{{{','.join(arguments[1:])}}}",
    "i": _integral,
    "l": lambda _, arguments: ",".join(arguments),
    "o": lambda _, arguments: "".join(rf"\rlap{{{a}}}" for a in arguments[:-1]) + arguments[-1],
    "r": _radical,
    "s": _script,
    "x": _box,
}
