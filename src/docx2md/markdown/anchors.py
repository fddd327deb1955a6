"""Bookmarks as anchors: what each is called, which paragraph owns it, and where links lead."""

import re
import unicodedata
from collections import Counter
from urllib.parse import unquote

from docx2md.markdown.portable import escapes_of
from docx2md.model.blocks import Link, Paragraph, paragraphs
from docx2md.model.selection import Selection
from docx2md.profile import Dialect

_LONGEST = 200  # Word allows 40. Every link repeats the name, so it needs a bound.


def anchor_name(bookmark: str) -> str:
    kept = (
        c if c in "_.:" or unicodedata.category(c)[0] in "LMN" else "-"
        for c in bookmark.strip().lower()[:_LONGEST]
    )
    return re.sub("-+", "-", "".join(kept)).strip("-")


def bookmark_key(name: str) -> str:
    """Word matches a bookmark's name in any case."""
    return name.strip().lower()


class Anchors:
    def __init__(self, selection: Selection, dialect: Dialect, *, is_excerpt: bool) -> None:
        """An excerpt lacks the other end of most links, and so of what makes an anchor needed."""
        for_all, self._destination = dialect.all_anchors, escapes_of(dialect).destination
        self._names: dict[str, str] = {}
        self._owned: dict[int, list[str]] = {}
        self._destinations: dict[Link, str | None] = {}
        has_any = any(story.annotations.bookmarks for story in selection.stories)
        if not has_any or (is_excerpt and not dialect.unlinked_anchors):
            return
        # The body first: a header that repeats another's text is not written.
        stories = sorted(selection.stories, key=lambda story: story.kind in ("header", "footer"))
        found = [each for story in stories for each in paragraphs(story.blocks)]
        links = {run.link for each in found for run in each.runs if run.link} if for_all else ()
        linked = {key for link in links if link.internal for key in link_keys(link)}
        if not for_all:
            found = [block for block in selection.main.blocks if isinstance(block, Paragraph)]
        taken: Counter[str] = Counter()
        for paragraph in (each for each in found if each.bookmarks):
            for key in map(bookmark_key, paragraph.bookmarks):
                needs_link = key.startswith("_") or not dialect.unlinked_anchors
                if key in self._names or (needs_link and key not in linked):
                    continue
                name = base = anchor_name(key) or "bookmark"
                while taken[name] and for_all:  # Two bookmarks that differ only in punctuation.
                    taken[base] += 1
                    name = f"{base}-{taken[base]}"
                if not taken[name]:
                    self._owned.setdefault(id(paragraph.bookmarks), []).append(name)
                taken[name] += 1
                self._names[key] = name

    def tags(self, paragraph: Paragraph) -> str:
        """Keyed by the list of bookmarks, so that a copy of a paragraph has the same anchors."""
        names = self._owned.get(id(paragraph.bookmarks), ())
        return "".join(f'<a id="{name}"></a>' for name in names)

    def destination(self, link: Link) -> str | None:
        """What stands between the parentheses, or None for a dead or script link."""
        if link not in self._destinations:
            if link.internal:
                name = next(filter(None, map(self._names.get, link_keys(link))), None)
                self._destinations[link] = name and "#" + name
            else:
                self._destinations[link] = self._destination(link.target)
        return self._destinations[link]


def link_keys(link: Link) -> tuple[str, str]:
    """A fragment in a relationship may be percent-encoded."""
    return bookmark_key(link.target), bookmark_key(unquote(link.target))
