"""A citation as people type it, read as steps from the outside in.

`paragraph 2.3(a) of Part B` is the steps `part: b` and `paragraph: 2 3 a`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from docx2md.structure.labels import languages
from docx2md.structure.labels.syntax import HAN, han_value, values_of

_EASTERN = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LONG_WORDS = "|".join(
    w for w in (*languages.KINDS, *languages.IDLE) if re.fullmatch(f"[{_EASTERN}]{{2,}}", w)
)
_TOKEN = re.compile(rf"\d+|[{HAN}]+|{_LONG_WORDS}|[{_EASTERN}§]|[^\W\d_{_EASTERN}]+")
_OF = re.compile(rf"(?i)\s(?:{'|'.join(languages.OF)})\s")
_BETWEEN = re.compile(r"[,，]|\s[-–—]\s")
_TO = re.compile(rf"(?i)\s(?:{'|'.join(languages.TO)})\s|[-–—‑~〜]|至|から|부터")
_CAPTION = re.compile(r"\s*[(（]([^()（）]*[^\W\d_][^()（）]*)[)）]\s*$")
_THIS = re.compile(r"(?i)\s*((this|these)\s|the (agreement|contract|deed|order|by-?laws)\s*$)")
_ATTACHED_TO = re.compile(rf"(?i)\sto\s(?=(?:{'|'.join(languages.ATTACHMENTS)})\b)")


class Step(NamedTuple):
    kind: str
    """That of its word, if it has one."""
    numbers: tuple[str, ...]
    title: str = ""
    """All its words, for a step that may name a heading or the document itself."""


class Citation(NamedTuple):
    steps: tuple[Step, ...]
    is_ordered: bool
    """Whether a word such as `of` tells which step is the outer."""
    spelling: str
    """Its numbers as they were typed, which tell `4A` from `4(a)`."""


def folded(text: str) -> str:
    """Only its words and numbers, in lower case."""
    return " ".join(_TOKEN.findall(unicodedata.normalize("NFKC", text).casefold()))


def spelling(text: str) -> str:
    found = re.sub(r"^.*[^\W\d_]{3}\.?\s|\s|\.$", "", unicodedata.normalize("NFKC", text))
    return found.casefold() if found.casefold() in languages.NUMBERS else found


@lru_cache(maxsize=4096)
def parse(text: str) -> Citation:
    is_attached = len({*re.findall(r"[a-z]{4,}", text.lower())} & {*languages.SCOPES}) > 1
    inner_first = _OF.split(_ATTACHED_TO.sub(" of ", text) if is_attached else text)
    pieces = (piece for wider in reversed(inner_first) for piece in _BETWEEN.split(wider))
    steps = tuple(step for piece in pieces if not _THIS.match(piece) for step in _steps(piece))
    return Citation(steps, len(inner_first) > 1, spelling(_BETWEEN.split(inner_first[0])[-1]))


def _steps(piece: str) -> Iterator[Step]:
    text = unicodedata.normalize("NFKC", re.sub(r"[ºª°№]|(?<=\d)er\b|\b[lL]['’]", "", piece))
    text = languages.joined(text).casefold()
    tokens = list(_TOKEN.finditer(text))
    title = " ".join(each[0] for each in tokens).removeprefix("the ")
    found: list[tuple[str, list[str]]] = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        word, last = token[0], before[0] if before else ""
        kind = _kind(token, after)
        if kind and found and not found[-1][1] and (word == "nr" or word == last):
            continue  # As in `Anlage Nr. 1` and `§§ 2`.
        if kind:
            # The number comes first in `第2条` and `First Schedule`.
            is_last = (
                found and not found[-1][0] and (word[0] >= "\u3040" or last in languages.NUMBERS)
            )
            found.append((kind, found.pop()[1] if is_last else []))
        elif values_of(word) or (word in languages.INSERTED and not after):
            if not found or last in ("第", "제"):
                found.append(("", []))
            found[-1][1].append(_number(word))
        elif word not in languages.IDLE:
            if found or not (after and values_of(after[0])):
                yield Step("", (), title)
                return
            found.append((word, []))
    yield from (Step(kind, tuple(numbers), "" if found[1:] else title) for kind, numbers in found)


def _kind(token: re.Match[str], after: re.Match[str] | None) -> str | None:
    """`s` and `cl` are words in `s. 4` and `cl 4`, and numbers in `4(s)` and `Part S`."""
    if not values_of(token[0]):
        return languages.kind_of(token[0])
    is_enclosed = token.string[: token.start()].endswith(("(", "«", '"', "“"))
    is_apart = token.start() == 0 or token.string[token.start() - 1].isspace()
    return languages.KINDS.get(token[0]) if after and is_apart and not is_enclosed else None


def _number(token: str) -> str:
    if token.isdecimal():
        return str(int(token[:20]))
    return str(han_value(token) if token[0] in HAN else languages.NUMBERS.get(token, token))


def without_caption(text: str) -> tuple[str, str]:
    """`Section 6.3 (Governing Law)` as its two halves."""
    match = _CAPTION.search(text)
    if (
        not match
        or not text[: match.start()].strip()
        or all(map(values_of, folded(match[1]).split()))
    ):
        return text, ""
    return text[: match.start()], match[1]


def ranges(text: str) -> Iterator[tuple[Citation, Step]]:
    """Each way to read it as a range: the citation of the first clause, and the last's number."""
    for match in _TO.finditer(text):
        last, *scopes = _OF.split(text[match.end() :])
        ends = parse(last).steps
        if ends and ends[-1].numbers:
            yield parse(" of ".join([text[: match.start()], *scopes])), ends[-1]
