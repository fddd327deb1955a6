"""Bookmarks as anchors: what each is called, which paragraph owns it, and where links lead."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from urllib.parse import unquote

from docx2md.lazy import pattern
from docx2md.markdown.portable import escapes_of
from docx2md.model.blocks import Link, Paragraph, paragraphs
from docx2md.model.selection import Selection
from docx2md.profile import Dialect, dialect_of
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import ParagraphNode, paragraphs_in, title

_LONGEST = 200  # Word allows 40. Every link repeats the name, so it needs a bound.
_NO_LETTER = pattern(r"[^\w -]")
_WORDS, _OPENING = 6, 40  # Of a paragraph that is no heading, those that name its anchor.


def anchor_name(bookmark: str) -> str:
    if bookmark.isascii() and bookmark.isidentifier():  # As nearly all are.
        return bookmark.lower()[:_LONGEST]
    kept = (
        c if c in "_.:" or unicodedata.category(c)[0] in "LMN" else "-"
        for c in bookmark.strip().lower()[:_LONGEST]
    )
    return re.sub("-+", "-", "".join(kept)).strip("-")


def bookmark_key(name: str) -> str:
    """Word matches a bookmark's name in any case."""
    return name.strip().lower()


def slug(text: str) -> str:
    """As GitHub names a heading, but bounded, and with no hyphen doubled or at an end."""
    kept = _NO_LETTER.sub(_if_a_mark, text.lower()[:_LONGEST])
    return "-".join(kept.replace("-", " ").split())


def _if_a_mark(character: re.Match[str]) -> str:
    return character[0] if unicodedata.category(character[0])[0] == "M" else ""


class Unique:
    def __init__(self, *taken: str) -> None:
        self._uses = dict.fromkeys(taken, 1)

    def __call__(self, base: str) -> str:
        """`base`, or if that has been given already, the same with a number."""
        name = base
        while name in self._uses:
            self._uses[base] += 1
            name = f"{base}-{self._uses[base]}"
        self._uses[name] = 1
        return name


class Anchors:
    def __init__(self, reading: Reading, selection: Selection, *, is_excerpt: bool) -> None:
        """An excerpt lacks the other end of most links, and so of what makes an anchor needed."""
        dialect = dialect_of(reading.profile)
        self._destination = escapes_of(dialect).destination
        self._names: dict[str, str] = {}
        self._owned: dict[int, list[str]] = {}
        self._destinations: dict[Link, str | None] = {}
        self._pages: Mapping[str, str] = {}
        self._page = ""
        self._tops: set[str] = set()
        self.relink: Callable[[str], str | None] = lambda _: None
        """Gives the address of another document's Markdown, if a link leads to that document."""
        has_any = any(story.annotations.bookmarks for story in selection.stories)
        if not has_any or (is_excerpt and not dialect.unlinked_anchors):
            return
        # The body first: a header that repeats another's text is not written.
        stories = sorted(selection.stories, key=lambda story: story.kind in ("header", "footer"))
        found = [each for story in stories for each in paragraphs(story.blocks)]
        links = {run.link for each in found for run in each.runs if run.link and run.link.internal}
        linked = {key for link in links for key in link_keys(link) if dialect.all_anchors}
        if not dialect.all_anchors:
            found = [block for block in selection.main.blocks if isinstance(block, Paragraph)]
        if dialect.bookmark_names:
            self._name_by_bookmark(found, linked, dialect)
        elif linked:
            tops = (story for story in stories if story.kind not in ("textbox", "drawing"))
            self._name_by_words(
                paragraphs_in(n for s in tops for n in reading.structure(s)), linked
            )

    def _name_by_bookmark(self, found: list[Paragraph], linked: set[str], dialect: Dialect) -> None:
        unique, taken = Unique(), set[str]()
        for paragraph in (each for each in found if each.bookmarks):
            for key in map(bookmark_key, paragraph.bookmarks):
                if key in self._names or (key.startswith("_") and key not in linked):
                    continue
                name = anchor_name(key) or "bookmark"
                # Two bookmarks may differ only in punctuation.
                self._names[key] = name = unique(name) if dialect.all_anchors else name
                if name not in taken:
                    self._owned.setdefault(id(paragraph.bookmarks), []).append(name)
                taken.add(name)

    def _name_by_words(self, nodes: Iterable[ParagraphNode], linked: set[str]) -> None:
        """One anchor for all the bookmarks of a paragraph, and of the empty ones before it."""
        unique, groups = Unique(), list[list[ParagraphNode]]([[]])
        for node in nodes:
            if node.level or node.block.bookmarks or groups[-1]:
                is_rest = node.line and node.line.role.kind == "continuation" and groups[1:]
                groups[-2 if is_rest and groups[-2][-1].level else -1].append(node)
                groups += [[]] if groups[-1] and node.text.strip() else []
        # A renderer names every heading, so each keeps its name whether or not it is linked to.
        names = {n: unique(slug(title(n)) or "section") for g in groups for n in g if n.level}
        for group in groups:
            pairs = ((n, key) for n in group for key in map(bookmark_key, n.block.bookmarks))
            if own := [(n, key) for n, key in pairs if key in linked and key not in self._names]:
                worded = next((node for node in group if node.text.strip()), group[0])
                key, opening = own[0][1], " ".join(title(worded).split()[:_WORDS])[:_OPENING]
                base = slug(opening) if key.startswith("_") else anchor_name(key)
                name = names.get(worded) or unique(base or "bookmark")
                self._owned[id(own[0][0].block.bookmarks)] = [name]
                self._names |= {key: name for _, key in own}

    def owned(self, paragraph: Paragraph) -> Sequence[str]:
        """Keyed by the list of bookmarks, so that a copy of a paragraph has the same anchors."""
        return self._owned.get(id(paragraph.bookmarks), ())

    def tags(self, paragraph: Paragraph) -> str:
        return "".join(f'<a id="{name}"></a>' for name in self.owned(paragraph))

    def give_to_page(self, paragraph: Paragraph) -> None:
        """Its page starts with it, so a link needs no anchor there."""
        self._tops.update(self._owned.pop(id(paragraph.bookmarks), ()))

    def turn_to(self, page: str, pages: Mapping[str, str]) -> None:
        """Write links for `page`. `pages` has the one on which each anchor stands."""
        self._page, self._pages, self._destinations = page, pages, {}

    def destination(self, link: Link) -> str | None:
        """What stands between the parentheses, or None for a dead or script link."""
        if link not in self._destinations:
            if link.internal:
                name = next(filter(None, map(self._names.get, link_keys(link))), None)
                page = self._pages.get(name or "", self._page)
                address = name and f"{'' if page == self._page else page}#{name}"
                self._destinations[link] = page if name in self._tops else address
            else:
                address = self._destination(link.target)
                self._destinations[link] = address and (self.relink(address) or address)
        return self._destinations[link]


def link_keys(link: Link) -> tuple[str, str]:
    """A fragment in a relationship may be percent-encoded."""
    return bookmark_key(link.target), bookmark_key(unquote(link.target))
