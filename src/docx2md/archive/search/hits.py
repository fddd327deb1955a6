"""From a query to hits. Unless it is a pattern, a query is words, and phrases in quotes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from docx2md import errors
from docx2md.archive import catalogue, contents, fixity, ids, tally
from docx2md.archive.database import Database
from docx2md.archive.results import Entry, Hit, Hits, Outcome, declined, succeeded
from docx2md.archive.search import index, words
from docx2md.archive.search.texts import TEXT, UNSEEN, Block, Shortfall
from docx2md.errors import Usage

_TERM = re.compile(r"""["“„]\s*([^"“”„\s][^"“”„]*)["”“]|(\S+)""")


class _Query(NamedTuple):
    terms: list[str]
    """Those for the index to look up. With none, every block is a candidate."""
    is_in: Callable[[str], object]
    is_as_typed: Callable[[str], object]
    snippet: Callable[[str], str]
    typed: str


def _words(query: str) -> _Query:
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in query)
    typed = [" ".join((phrase or word).split()) for phrase, word in _TERM.findall(plain)]
    if not (terms := [term for term in map(words.fold, typed) if term]):
        raise Usage("the query is empty")

    def is_as_typed(text: str) -> bool:
        folded = " ".join(words.fold(text).split())
        return all(term in folded for term in terms)

    is_in = bool if words.expression(typed) else is_as_typed  # It may be all signs, such as "§".
    return _Query(
        typed, is_in, is_as_typed, lambda text: words.snippet(text, terms), " ".join(typed)
    )


def _pattern(query: str) -> _Query:
    if not query:
        raise Usage("the query is empty")
    try:
        pattern = re.compile(query, re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise Usage(f"{query!r} is no regular expression: {error}") from error

    def snippet(text: str) -> str:
        return words.around(text, *next(pattern.finditer(text)).span())

    return _Query([], pattern.search, bool, snippet, query)


def search(
    store: Database,
    query: str,
    most: int | None,
    within: Sequence[str],
    *,
    everywhere: bool,
    regex: bool,
    files: bool,
    keep_index: bool,
) -> Hits:
    asked = _pattern(query) if regex else _words(query)

    def is_wanted(block: Block) -> bool:
        return (everywhere or block.where in (TEXT, *UNSEEN)) and bool(asked.is_in(block.text))

    entries, highest, losses = _searched(store, within)
    blocks, shortfalls = index.find(store, asked.terms, is_wanted, keep_index)
    holding = defaultdict[str, list[Entry]](list)
    for entry in entries:
        holding[entry.sha256].append(entry)
    found = [(entry, block) for block in blocks for entry in holding[block.sha256]]
    for entry in entries if everywhere else ():
        paths = (Block(entry.sha256, "path", "", "", p) for p in (entry.path, entry.origin))
        found += ((entry, b) for b in paths if is_wanted(b) and words.has_all(b.text, asked.terms))
    # The index knows only words. Where the punctuation is there as typed, a hit comes first.
    found.sort(key=lambda pair: (pair[1].where != TEXT, not asked.is_as_typed(pair[1].text)))
    first: dict[object, tuple[Entry, Block]] = {}
    for entry, block in found:
        place = (block.story, block.id) if block.story else (block.where, block.id)
        text = block.text if block.where in ("people", "properties") else ""
        first.setdefault(entry if files else (entry, place, text), (entry, block))
    hits = Hits(
        Hit(
            entry,
            block.story,
            block.id,
            _quoted(asked, block),
            block.where,
            entry.version == highest[entry.path],
            block.path or None,
        )
        for entry, block in list(first.values())[:most]
    )
    hits.unread = [*_unread(store, entries, shortfalls), *losses]
    hits.searched = len(entries) + sum(each.length is None for each in hits.unread)
    return hits


def _searched(
    store: Database, within: Sequence[str]
) -> tuple[list[Entry], dict[str | None, int], list[Outcome]]:
    """The entries to search, each path's highest version, lost or not, and what is lost."""
    with store.reading():
        listed = catalogue.read(store).entries
        highest: dict[str | None, int] = {entry.path: entry.version for entry in listed}
        if not within and tally.read(store) == tally.of(listed):
            return listed, highest, []
        survey = fixity.survey(store)
        named = survey.find(store, within)
    for damage in survey.lost:
        highest[damage.path] = max(highest.get(damage.path, 0), damage.version or 0)
    return ids.entries_of(named), highest, survey.losses(store, named)


def _quoted(asked: _Query, block: Block) -> str:
    """Even of a pattern's match nothing is given, since `.+` would then read it all out."""
    return f"…{asked.typed}…" if block.where in UNSEEN else asked.snippet(block.text)


def _unread(
    store: Database, entries: list[Entry], shortfalls: dict[str, Shortfall]
) -> Iterator[Outcome]:
    covered = contents.hashes(store)
    for entry in entries:
        if entry.sha256 not in covered:
            yield declined(entry, errors.IntegrityMismatch("its cover is missing", entry.path))
        elif short := shortfalls.get(entry.sha256):
            if short.error:
                yield declined(entry, getattr(errors, short.error)(short.message, entry.path))
            else:
                yield succeeded(entry, f"read in part: {short.message}")
