"""The terms that one paragraph defines, and how often each is used."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import Literal, NamedTuple, TypeAlias

from docx2md.model.blocks import Paragraph
from docx2md.structure.labels.languages import CALLED, MEANS

Form: TypeAlias = Literal["listed", "stated", "named", "derived"]
"""It starts its paragraph or row; stands in a sentence with `means`; follows its meaning, as in
brackets; or is to be `construed accordingly`."""

_LONGEST = 90  # Characters of a term.
_QUOTED = re.compile(
    rf"""(?<![A-Za-z\d])["“„«”]\s?([^"“”„«»\n\t]{{1,{_LONGEST}}})["”“»](?![A-Za-z\d])"""
    rf"|(?<!\w)[‘']((?:[^‘’'\n\t]|[’'](?=\w)){{1,{_LONGEST}}})[’'](?!\w)"
    rf"|[「『]([^「」『』\n]{{1,{_LONGEST}}})[」』]"
)
_JOINS = re.compile(r"(?i)[\s,/]*(and/or|and|or)?,?\s*(the |an? )?")
_OPENS = re.compile(r"(?i)[\s\[]*(the (terms?|expressions?|words?) |the |an? )?")
# A few words may qualify it first: `“Affiliate” of a Person means`.
_MEANS = re.compile(rf"(?i)[\s,:\]]*(?:\([^()]{{1,60}}\)|[^.;:\"“”()]{{1,60}}?\b)?\s*(?:{MEANS})")
_MEANS_AT_ONCE = re.compile(rf"(?i)[\s,:\]]*(?:{MEANS})")
_IS = re.compile(r"\s*(is|are|(shall )?includes?|shall be)\b")
_SET_OFF = re.compile(r"\s*(:|[-–—]\s|\t)")
_DERIVED = re.compile(r"accordingly|correlative|corresponding")
_CALLED = re.compile(rf"(?i)(?:{CALLED})[^.;()（）]{{0,25}}$")
_LEADS_IN = re.compile(
    r"(?i)(^|,|\b(the|an?|each|this|these|its|as|collectively|together|individually))[\s\[]*$"
)
_LEADS_OUT = re.compile(r"\]?\s*([),;）]|(and|or|which|with)\b)")
_MENTIONED = re.compile(
    r"(?i)\b(references?( \w+){0,3} to|definitions? of|meaning of|marked|see|e\.g\.|i\.e\.|such as"
    r"|includ\w+|for example|same meaning as)[\s,]*(the |an? |this )?(terms? )?$"
)
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W\u3040-\u9fff\uac00-\ud7af]+")
_NEAR = 60  # Characters on either side that are looked at.


class Group(NamedTuple):
    """Terms that stand together, as `“Net Income” and “Net Loss”` do."""

    terms: list[str]
    start: int
    end: int
    is_quoted: bool


def groups(paragraph: Paragraph) -> list[Group]:
    """Those in quotation marks, and those in bold outside them."""
    text, found = paragraph.text, list[Group]()
    quoted = [Group([m[m.lastindex or 0]], *m.span(), True) for m in _QUOTED.finditer(text)]
    for each in sorted([*quoted, *_bold(paragraph)], key=lambda group: group.start):
        each.terms[0] = " ".join(each.terms[0].split()).strip(" ,.:;[]")
        if not any(map(str.isalpha, each.terms[0])) or (found and each.start < found[-1].end):
            continue
        if found and _JOINS.fullmatch(text, found[-1].end, each.start):
            found[-1].terms.extend(each.terms)
            found[-1] = found[-1]._replace(end=each.end)
        else:
            found.append(each)
    return found


def _bold(paragraph: Paragraph) -> Iterator[Group]:
    stretches = groupby((r for r in paragraph.runs if r.text), lambda run: "bold" in run.marks)
    texts = [(is_bold, "".join(run.text for run in runs)) for is_bold, runs in stretches]
    starts = accumulate((len(text) for _, text in texts), initial=0)
    for (is_bold, text), start in zip(texts, starts, strict=False):
        term = text.rstrip(" :\t),-–—").lstrip(" \t(")
        if is_bold and len(term) < _LONGEST and not re.search(r"[\"“”„«»‘「.\t]|^'", term):
            start += text.find(term)
            yield Group([term], start, start + len(term), False)


def opening(text: str, start: int, found: list[Group]) -> Group | None:
    """The terms that it starts with, after any typed label, which ends at `start`."""
    first = next((each for each in found if each.end > start), None)
    if first and _OPENS.fullmatch(text, start, max(first.start, start)):
        return first
    bare = re.match(r"\s*([A-Z][\w-]*(?: [A-Z][\w-]*){0,4}) (?:shall )?means?\b", text[start:])
    is_term = bare and bare[1].split()[0] not in ("This", "That", "It", "The", "Which", "These")
    return Group([bare[1]], start, start + bare.end(1), False) if bare and is_term else None


def means(text: str) -> bool:
    return bool(_MEANS_AT_ONCE.match(text))


def is_defined(text: str, first: Group, is_in_a_list: bool) -> bool:
    """Whether the terms that start a paragraph are defined by it. A list needs no verb."""
    if not first.is_quoted:
        is_set_off = is_in_a_list and _SET_OFF.match(text, first.end)
        return bool(is_set_off or _MEANS_AT_ONCE.match(text, first.end))
    has_verb = _MEANS.match(text, first.end) or (
        first.terms[0][0].isupper() and _IS.match(text, first.end)
    )
    return bool(has_verb or is_in_a_list)


def form_of(text: str, group: Group) -> Form | None:
    """For terms in the midst of a paragraph."""
    before = text[max(group.start - _NEAR, 0) : group.start]
    if _MENTIONED.search(before):
        return None
    is_proper = not group.terms[0][0].islower()
    if group.is_quoted and (verb := _MEANS.match(text, group.end)):
        if _DERIVED.search(verb[0]):
            return "derived"
        if _MEANS_AT_ONCE.match(text, group.end):
            return "stated"
    if group.is_quoted and is_proper and _CALLED.search(before):
        return "named"
    inside = re.sub(r"\([^()]*\)", "", text[max(group.start - 5 * _NEAR, 0) : group.start])
    _, bracket, lead = inside.replace("（", "(").rpartition("(")
    if not bracket or "）" in lead or not _LEADS_OUT.match(text, group.end):
        return None
    if not lead.strip() and (group.terms[1:] or group.start < 2):  # Examples, or a subtitle.
        return None
    is_clear = lead.strip().lower() in ("", "the") and text[group.end :].startswith(")")
    is_named = _LEADS_IN.search(lead) and (is_proper or (is_clear and group.is_quoted))
    return "named" if is_named else None


def stem(term: str) -> tuple[str, ...]:
    """Its words but those in brackets. The plural and the singular are alike."""
    words = _WORD.findall(re.sub(r"(?i)^the\s|(?<=\s)\([^()]*\)(?=\s)", "", term.strip()))
    return tuple(map(_singular, words))


def _singular(word: str) -> str:
    """No real word: `bonus` and `bonuses` meet at `bonu`, and `cause` and `causes` at `cau`."""
    if word[-1] not in "se" or len(word) < 3:
        return word
    return re.sub(r"s{1,2}(?:es?|is)?$|(?<=ch|sh|.x)es?$", "", re.sub("ies$", "y", word))


def uses(terms: Iterable[str], texts: Iterable[str]) -> Counter[tuple[str, ...]]:
    """How often each stem stands in the texts, in its own case and not within a longer term."""
    stems, found = {stem(term) for term in terms}, Counter[tuple[str, ...]]()
    lengths: dict[str, set[int]] = {}
    for each in filter(None, stems):
        lengths.setdefault(each[0], set()).add(len(each))
    for text in texts:
        words, end = tuple(map(_singular, _WORD.findall(text))), 0
        for at, word in enumerate(words):
            if word in lengths and at >= end:
                alike = [words[at : at + n] for n in lengths[word] if words[at : at + n] in stems]
                longest = max(alike, key=len, default=())
                found[longest], end = found[longest] + 1, at + len(longest)
    return found
