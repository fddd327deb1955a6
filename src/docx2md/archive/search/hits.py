"""From a query to hits. A query is text: no character in it is an operator."""

import unicodedata

from docx2md.archive import catalogue
from docx2md.archive.database import Database
from docx2md.archive.results import Hit
from docx2md.archive.search import index, words
from docx2md.errors import Usage


def search(store: Database, query: str, most: int | None) -> list[Hit]:
    """The paragraphs that have every word of `query`, best first."""
    typed = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in query).split()
    if not (terms := [term for term in map(words.fold, typed) if term]):
        raise Usage("the query is empty")
    if expression := words.expression(typed):
        blocks = index.find(store, expression, lambda _: True)
        # The index knows only words. Where the punctuation is there as typed, it counts too.
        blocks = [block for block in blocks if _has_all(block.text, terms)] or blocks
    else:  # Nothing but signs, such as "§".
        blocks = index.find(store, None, lambda text: _has_all(text, terms))
    entries = {sha256: catalogue.holding(store, sha256) for sha256 in {b.sha256 for b in blocks}}
    found = [(entry, block) for block in blocks for entry in entries[block.sha256]]
    return [
        Hit(entry, block.story, block.id, words.snippet(block.text, terms))
        for entry, block in found[:most]
    ]


def _has_all(text: str, terms: list[str]) -> bool:
    folded = words.fold(text)
    return all(term in folded for term in terms)
