"""Keeping text from becoming markup, with no more backslashes than that takes."""

import re
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from docx2md.lazy import pattern
from docx2md.model.blocks import Equation, words_of
from docx2md.structure.nodes import ParagraphNode

CONTROLS = "\x7f-\x9f\ufeff"
"""A terminal may obey these and a parser may drop them, so they are written as references."""

CONTROL = pattern(f"[{CONTROLS}]")

_SPECIAL = pattern(rf"[\\*_`~$<&\[\]{CONTROLS}]")

_HAZARDS = pattern(
    rf"""\\(?=[!-/:-@\[-`{{-~\n{CONTROLS}]|\Z)
    | (?<![ ])\* | \*(?![ ]) | [~`$\[\]{CONTROLS}]
    | (?<!\w)_++(?![ ])
    | <(?![ ]) | &(?=[\#\w]\w{{1,32}};) | (?<=\])\(""",
    re.VERBOSE,
)
_BALANCED = pattern(r"(?:[^][]++|\[[^][]*+\])*+")
_BLOCK_START = pattern(
    r"""\#{1,6}(?:[ ]|$) | > | [-+*](?:[ ]|$) | ``` | ~~~
    | [-=_*][-=_* ]*$                                # a rule, or a heading's underline
    | [|:-][|: -]*$                                  # the delimiter row of a table
    | \[[ xX]\](?:[ ]|$) | \[(?:[^][\\]|\\.)*+\]:    # a task, or a link's definition
    | (?P<number>[0-9]{1,9})[.)](?:[ ]|$)""",
    re.VERBOSE,
)
_AUTOLINK = pattern(r"(?i:(?:(?<=http)|(?<=https)|(?<=ftp))://|www\.)[^ <]*")
_AFTER_AUTOLINK = pattern(r"[*~]*[.,]?(?:[ <]|$)")

_PLAIN_ADDRESS = pattern(r"https?://[A-Za-z0-9/.:?=#%+,@~_&-]+")
_SCHEME = pattern(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_SCRIPT_SCHEMES = ("javascript", "vbscript", "livescript", "data")
# Four times what Word allows. An address is repeated for each use, so it needs a bound.
LONGEST_ADDRESS = 8192


_ALTERED_MATH = pattern(r"\\[^A-Za-z ]|[*~`]|(?<![A-Za-z0-9])_|\]\(|\[\^|&#?\w+;|<\S|://|www\.")


class Escapes(NamedTuple):
    """One family of renderers' needs. This module has GitHub's, and `portable.py` the other."""

    special: re.Pattern[str]
    """Text in which it finds nothing needs no escape, except at the start of a line."""
    partners: Callable[[Iterable[ParagraphNode]], set[str]]
    text: Callable[[str, Container[str], bool], str]
    guard_start: Callable[[str], str]
    guard_heading: Callable[[str], str]
    destination: Callable[[str], str | None]
    math: Callable[[str], str]
    math_survives: Callable[[str], bool]
    punctuation: Callable[[str], str]
    """Any one mark of punctuation, as text."""


def math(latex: str) -> str:
    return CONTROL.sub("", latex)


def math_survives(latex: str) -> bool:
    """Whether a Markdown parser would leave `latex` as it is between plain dollars."""
    return not _ALTERED_MATH.search(latex)


def partners(paragraphs: Iterable[ParagraphNode]) -> set[str]:
    """The characters that could pair up into markup, were these paragraphs on one line."""
    texts, found = [], set[str]()
    for paragraph in paragraphs:
        texts.append(paragraph.item.label if paragraph.item else "")
        found.update("`" if paragraph.code else "")
        for run in paragraph.runs:
            texts.append(words_of(run))
            found.update("$_`*~" if isinstance(run.item, Equation) else "")
            for mark in run.marks:
                found.update({"bold": "*", "italic": "*", "strike": "~", "code": "`"}.get(mark, ""))
    # Spaces at the edge of a run or beside a break may be moved or trimmed, so they shield nothing.
    line = "\0".join(piece.strip() for text in texts for piece in text.split("\n"))
    for mark in "*~_":
        if mark in line and (opener := re.compile(f"[{mark}][^ {mark}]").search(line)):
            unless_in_word = r"++(?![^\W_])" if mark == "_" else ""
            if re.compile(f"[^ {mark}][{mark}]{unless_in_word}").search(line, opener.end() - 1):
                found.add(mark)
    found.update(mark for mark in "$`" if line.count(mark) > 1)
    found.update("<" if "@" in line else "")  # An address in angle brackets.
    return found


def escape(text: str, paired: Container[str], in_link: bool) -> str:
    brackets = in_link and ("[^" in text or not _BALANCED.fullmatch(text))

    def replacement(match: re.Match[str]) -> str:
        found, following = match[0], text[match.end() : match.end() + 1]
        if found == "<":
            tag = following.isascii() and (following.isalpha() or following in ("/", "!", "?"))
            return "&lt;" if tag or found in paired else found
        if found in "[]":
            return "\\" + found if brackets or found + following == "[^" else found
        if found[0] in "*_~`$":
            return ("\\" + found[0]) * len(found) if found[0] in paired else found
        return "\\" + found if found in "\\&(" else f"&#x{ord(found):X};"

    escaped = _HAZARDS.sub(replacement, text)
    return "\\" + escaped if in_link and escaped.startswith("^") else escaped


def unlink(escaped: str, following: str, punctuation: Callable[[str], str]) -> str:
    """GitHub links a bare address as it stands, escapes and all. Stop it where that would show."""

    def replacement(match: re.Match[str]) -> str:
        address = match[0]
        swallows = match.end() == len(escaped) and not _AFTER_AUTOLINK.match(following)
        if swallows or "\\" in address or re.search("&(?:lt;|amp;|#)", address):
            return re.sub(r"(?i):(?=//)|(?<=www)\.", lambda mark: punctuation(mark[0]), address)
        return address

    return _AUTOLINK.sub(replacement, escaped)


def guard_start(line: str) -> str:
    """`line`, whose first character is text, kept from opening a block."""
    match = None if line[:1].isalpha() else _BLOCK_START.match(line)
    if match is None:
        return line
    at = len(match["number"] or "")
    return f"{line[:at]}\\{line[at:]}"


def guard_heading(line: str) -> str:
    """Hashes that end a heading after a space would be dropped."""
    text = line.rstrip("#")
    return f"{text}\\{line[len(text) :]}" if text != line and text[-1:] in ("", " ") else line


def code_span(text: str) -> str:
    fence = fence_for(text, 1)
    pad = " " if text[0] == "`" or text[-1] == "`" else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def fence_for(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def destination(address: str) -> str | None:
    """An address as it stands between a link's parentheses, or None if it must not be a link."""
    if not address or len(address) > LONGEST_ADDRESS:
        return None
    if _PLAIN_ADDRESS.fullmatch(address):
        return address
    address = _as_url(address)
    # Browsers skip controls and spaces when they look for the scheme.
    scheme = _SCHEME.match(re.sub(r"[\x00-\x20\s]", "", unquote(address)))
    if scheme and scheme[1].lower() in _SCRIPT_SCHEMES:
        return None
    balanced = re.fullmatch(r"(?:[^()]++|\([^()]*+\))*+", address)
    unsafe = rf"""[\s\x00-\x1f<>"`\\{CONTROLS}{"" if balanced else "()"}]"""
    address = re.sub(unsafe, lambda match: quote(match[0]), address)
    return re.sub(r"&(?=#?\w{1,32};)", "&amp;", address)


def _as_url(address: str) -> str:
    """Word keeps a link to a file as Windows spells it, which no browser follows."""
    path, rest = re.split(r"(?=[?#]|\Z)", address, maxsplit=1)
    if re.match(r"(?i)(?!file:|https?:)[a-z][a-z0-9+.-]+:", path):
        return address
    if not path.lower().startswith("http"):
        path = re.sub(r"(?i)%5C", r"\\", path)
        path = re.sub(r"(?i)\A(?:file:/*)?\\\\", "file://", path)
        path = re.sub(r"(?i)\A(?:file:/*)?(?=[a-z]:[\\/])", "file:///", path)
    return path.replace("\\", "/") + rest


def comment(text: str) -> str:
    """`text` made harmless inside an HTML comment, on one line."""
    text = re.sub(rf"[\s\x00-\x1f{CONTROLS}]", " ", text).replace(">", "&gt;").replace("<", "&lt;")
    return re.sub("-(?=-)", "- ", text)


GITHUB = Escapes(
    _SPECIAL,
    partners,
    escape,
    guard_start,
    guard_heading,
    destination,
    math,
    math_survives,
    "\\{}".format,
)
