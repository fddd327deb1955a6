"""From a query to hits. Unless it is a pattern, a query is text: nothing in it is an operator."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from docx2md import errors
from docx2md.archive import catalogue, contents, fixity
from docx2md.archive.database import Database
from docx2md.archive.results import Entry, Hit, Hits, Outcome, declined, succeeded
from docx2md.archive.search import index, words
from docx2md.archive.search.texts import TEXT, UNSEEN, Block, Shortfall
from docx2md.errors import Usage


class _Query(NamedTuple):
    terms: list[str]
    """Those for the index to look up. With none, every block is a candidate."""
    is_in: Callable[[str], object]
    is_as_typed: Callable[[str], object]
    snippet: Callable[[str], str]
    typed: str


def _words(query: str) -> _Query:
    typed = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in query).split()
    if not (terms := [term for term in map(words.fold, typed) if term]):
        raise Usage("the query is empty")

    def is_as_typed(text: str) -> bool:
        folded = words.fold(text)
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
    *,
    everywhere: bool,
    regex: bool,
    files: bool,
    keep_index: bool,
) -> Hits:
    asked = _pattern(query) if regex else _words(query)

    def is_wanted(block: Block) -> bool:
        return (everywhere or block.where in (TEXT, *UNSEEN)) and bool(asked.is_in(block.text))

    blocks, shortfalls = index.find(store, asked.terms, is_wanted, keep_index)
    entries = catalogue.read(store).entries
    holding = defaultdict[str, list[Entry]](list)
    for entry in entries:
        holding[entry.sha256].append(entry)
    found = [(entry, block) for block in blocks for entry in holding[block.sha256]]
    for entry in entries if everywhere else ():
        paths = (Block(entry.sha256, "path", "", "", p) for p in (entry.path, entry.origin))
        found += ((entry, b) for b in paths if is_wanted(b) and words.has_all(b.text, asked.terms))
    # The index knows only words. Where the punctuation is there as typed, it counts too.
    found = [pair for pair in found if asked.is_as_typed(pair[1].text)] or found
    found.sort(key=lambda pair: pair[1].where != TEXT)
    first: dict[object, tuple[Entry, Block]] = {}
    for entry, block in found:
        place = (block.story, block.id) if block.story else (block.where, block.id)
        text = block.text if block.where in ("people", "properties") else ""
        first.setdefault(entry if files else (entry, place, text), (entry, block))
    hits = Hits(
        Hit(entry, block.story, block.id, _quoted(asked, block), block.where)
        for entry, block in list(first.values())[:most]
    )
    hits.unread = list(_unread(store, entries, shortfalls))
    hits.searched = len(entries) + sum(each.length is None for each in hits.unread)
    return hits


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
    if survey := fixity.doubts(store):
        yield from survey.losses(store, survey.find(store, ()))
