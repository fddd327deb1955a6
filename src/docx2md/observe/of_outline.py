"""Selectors that cite: the outline, a clause by its number, and a passage by its heading."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from docx2md import items
from docx2md.errors import NotFound, Usage
from docx2md.model.blocks import Story
from docx2md.observe.query import Query
from docx2md.structure import nodes
from docx2md.structure.outline import Entry, Outline, is_seen

_Found: TypeAlias = tuple[Story, Entry]
_Key: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(r"\d+|[^\W\d_]+|§")
_QUOTES = str.maketrans("‘’“”–—‑", "''\"\"---")
_NEAREST = 3
_ANY_CLAUSE = re.compile(
    r"(sub)?(para\w*|cl|clause|s|sec|section)|art|art[ií][ck]\w+|§|item|point|rule|reg|regulation"
    r"|recital|no|number|absatz|ziffer|punkt"
)
"""Words that may stand before any bare number. `Schedule 2` is never paragraph 2."""


def _entries(query: Query) -> list[_Found]:
    return [(story, e) for story in query.stories for e in query.reading.outline(story).entries]


def outline(query: Query) -> list[items.OutlineEntry]:
    return [
        items.OutlineEntry(
            **query.at(story, entry.node.block),
            kind="heading" if entry.node.level else "clause",
            level=entry.level,
            label=entry.label.text if entry.label else None,
            path=entry.path or None,
            basis=_basis(entry),
            text=entry.text,
            parent=entry.parent.node.block.id if entry.parent else None,
            last_block=query.reading.outline(story).nodes[entry.end - 1].block.id,
        )
        for story, entry in _entries(query)
    ]


def _basis(entry: Entry | None) -> items.LabelBasis | None:
    if not (entry and entry.label):
        return None
    return "numbering" if entry.label.item else "typed"


def _key(number: str) -> _Key:
    """`4.2 (b)`, `4.2.b` and `4.02(B)` are one number."""
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", number).casefold())
    return tuple(token.lstrip("0") or "0" for token in tokens)


def clause(query: Query) -> list[items.Excerpt]:
    wanted = _key(query.argument or "")
    if not wanted:
        raise Usage("clause needs a number, such as 23 or '4.2(b)'")
    numbered = {(story, e): _key(e.path) for story, e in _entries(query) if e.path}
    # People also write `paragraph 23` where the document has only `23.`.
    has_word = len(wanted) > 1 and (len(wanted[0]) > 2 or _ANY_CLAUSE.fullmatch(wanted[0]))
    found = _numbered(numbered, wanted) or (has_word and _numbered(numbered, wanted[1:], wanted[0]))
    if not found:
        if headed := [each for each in _entries(query) if _code(each[1]) == wanted]:
            return _excerpts(query, headed)
        raise NotFound(f"no clause {query.argument}; {_nearest_numbers(numbered, wanted)}")
    spelled = re.sub(r"\s", "", query.argument or "")
    exact = {each for each in found if numbered[each] in (wanted, wanted[1:])}

    def rank(each: _Found) -> tuple[bool, ...]:
        entry = each[1]  # `(1)` is not `1.`, nor `(a)` `A.`, where a document has both.
        is_unlike = _shape(entry.path) != _shape(spelled)
        return bool(entry.flow), entry.interrupts, each not in exact, is_unlike

    return _excerpts(query, sorted(found, key=rank))


def _code(entry: Entry) -> _Key:
    """A heading's first word, if that is a number of the author's own design, such as `R2.1`."""
    word = "".join(entry.text.split()[:1])
    return _key(word) if entry.node.level and any(map(str.isdecimal, word)) else ()


def _shape(number: str) -> tuple[bool, bool]:
    return number.startswith("("), number.isupper()


def _is_named(entry: Entry) -> bool:
    return bool(re.match(r"§|[^\W\d_]{2,}\.?\s", entry.path))


def _numbered(numbered: dict[_Found, _Key], wanted: _Key, word: str = "") -> list[_Found]:
    """Those with that path, and those that start again with that number under a heading."""
    named = [  # `5` and `art 5` find `Article 5`.
        each
        for each, key in numbered.items()
        if key[1:] == wanted and key[0].startswith(word) and _is_named(each[1])
    ]
    if named and (word or wanted not in numbered.values()):
        return named
    is_own_word = any(key[0].startswith(word) and _is_named(e[1]) for e, key in numbered.items())
    if word and (is_own_word or not _ANY_CLAUSE.fullmatch(word)):
        return []
    return [e for e, key in numbered.items() if wanted in (key, _key(e[1].under_heading))]


def _nearest_numbers(numbered: dict[_Found, _Key], wanted: _Key) -> str:
    def distance(each: _Found) -> tuple[int, int, int]:
        key = numbered[each]
        shared = next(
            (n for n, (a, b) in enumerate(zip(key, wanted, strict=False)) if a != b), None
        )
        if shared is None:
            return -min(len(key), len(wanted)), 1 << 30, len(key)
        a, b = (_ordinal(tokens[shared]) for tokens in (key, wanted))
        return -shared, min(abs(a - b), 1 << 29), len(key)

    nearest = dict.fromkeys(entry.path for _, entry in sorted(numbered, key=distance))
    return _naming([*nearest][:_NEAREST]) if nearest else "the document numbers nothing"


def _ordinal(token: str) -> int:
    return int(token[:9]) if token.isdecimal() else 10**6 + ord(token[0])


def _naming(nearest: Sequence[str]) -> str:
    return f"the nearest {'is' if len(nearest) == 1 else 'are'} {', '.join(nearest)}"


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_QUOTES).casefold().split())


def passage(query: Query) -> list[items.Excerpt]:
    wanted = _folded(query.argument or "")
    if not wanted:
        raise Usage("passage needs a heading's text, or a part of it")
    titles = {each: nodes.title(each[1].node) for each in _entries(query) if each[1].node.level}
    tests: tuple[Callable[[_Found], bool], ...] = (
        lambda each: wanted in (_folded(titles[each]), _folded(each[1].text)),
        lambda each: wanted in _folded(titles[each]),
    )
    for test in tests:
        if found := [*filter(test, titles)]:
            return _excerpts(query, sorted(found, key=lambda each: bool(each[1].flow)))
    by_folded = {_folded(title)[:200]: repr(title[:200]) for title in titles.values()}
    nearest = [
        by_folded[n] for n in difflib.get_close_matches(wanted[:200], by_folded, _NEAREST, 0)
    ]
    said = _naming(nearest) if nearest else "the document has none"
    hint = "" if query.reading.profile.infer else "; --profile readable also infers them"
    raise NotFound(f"no heading {query.argument!r}; {said}{hint}")


def _excerpts(query: Query, found: Sequence[_Found]) -> list[items.Excerpt]:
    excerpts = []
    for match, (story, entry) in enumerate(found, 1):
        whole = query.reading.outline(story)
        for node in _held(whole, entry):
            own = whole.entry(node)
            label = node.label if isinstance(node, nodes.ParagraphNode) else ""
            excerpts.append(
                items.Excerpt(
                    **query.at(story, node.block),
                    match=match,
                    kind=nodes.kind_of(node),
                    label=own.label.text if own and own.label else label or None,
                    path=(own and own.path) or whole.path(node.block.id),
                    basis=_basis(own),
                    headings=nodes.headings(node),
                    text=own.text if own else nodes.text_of(node),
                )
            )
    return excerpts


def _held(whole: Outline, entry: Entry) -> Iterator[nodes.Node]:
    """A table is one block, so the nodes in its cells are passed over."""
    inside: set[nodes.Node] = set()
    for node in whole.nodes[entry.start : entry.end]:
        if node not in inside and is_seen(node):
            inside.update(nodes.descend([node]))
            yield node
