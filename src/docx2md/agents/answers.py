"""What each tool says of a document."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from docx2md import items
from docx2md.agents.pages import SIZE, Pages
from docx2md.compare import diff
from docx2md.document import Document, notices_of, under, viewed
from docx2md.errors import NotFound
from docx2md.observe.formats import marked
from docx2md.observe.observation import Observation
from docx2md.reading import stories

_OPENING = 100  # Characters of a clause in the outline.
_MOST_CITED = 5
_REVIEWED = ("comments", "tracked deletions", "tracked insertions", "headers and footers")
_NOT_OF_THE_FILE = {"unsupported_element", "other_caption", "no_such_author"}


def outline(file: str, document: Document, headings_only: bool) -> Pages:
    depths: dict[str | None, int] = {}
    lines = []
    for entry in document.observe("outline"):
        depth = depths[entry.block] = depths.get(entry.parent, -1) + 1
        if entry.kind == "heading" or not headings_only:
            text = _line(entry.text)
            is_cut = entry.kind == "clause" and len(text) > _OPENING
            said = text[:_OPENING] + "…" if is_cut else text
            place = cited(entry.path, entry.block)
            lines.append(f"{'  ' * depth}{'# ' * (entry.kind == 'heading')}{said} [{place}]")
    return _answer(file, document, f"outline; tables: {len(document.observe('table'))}", lines)


def table(file: str, document: Document, number: int, repeats_headings: bool) -> Pages:
    found = document.observe("table", number)
    about = f"table {number}, block {found[0].block}, {len(found[0].rows)} rows"
    if repeats_headings:
        about += f"; its first: {' | '.join(filter(None, found[0].rows[0]))}"
    return _answer(file, document, about, _markdown(found))


def block(file: str, document: Document, id: str, story: str) -> Pages:
    if story != "main" and story not in _on_the_page(document):
        raise NotFound(f"no story {story} is shown; find_text gives the story of each match")
    found = document.observe("block", id, story=story)
    return _answer(file, document, _place(found[0]), _markdown(found))


def whole(file: str, document: Document) -> Pages:
    lines = (
        f"[{'from ' * bool(each.path)}{cited(each.path, _span(each.blocks), each.story)}]"
        f"\n{each.text}\n"
        for each in document.chunks(SIZE // 4)
    )
    return _answer(file, document, "all of it", lines)


def matches(file: str, document: Document, text: str) -> Pages:
    asked, shown = (
        document.observe("find", text, story="all", ignore_case=True),
        _on_the_page(document),
    )
    lines = [f"[{_place(each)}] {_line(each.context)}" for each in asked if each.story in shown]
    return _answer(file, document, f"matches: {len(lines)}", lines)


def definitions(file: str, document: Document, term: str) -> Pages:
    found = document.observe("definition", term or None)
    lines = (
        f"{each.term} [{_place(each)}; uses: {each.uses}]" + (f"\n{each.text}\n" if term else "")
        for each in found
    )
    return _answer(file, document, f"definitions: {len(found)}", lines)


def references(file: str, document: Document, every: bool, to: str) -> Pages:
    found = document.observe("reference").items
    counts = ", ".join(f"{n} {status}" for status, n in Counter(e.status for e in found).items())
    if to:
        paths = {each.path for each in document.observe("clause", to)}
        found = [
            e for e in found if e.target and {e.target, re.sub(r"\(\w+\)$", "", e.target)} & paths
        ]
    elif not every:
        found = [each for each in found if each.status in ("stale", "dead")]
    lines = (
        f"[{_place(e)}] “{e.text}” {e.status}{f', leads to {e.target}' * bool(e.target)}: "
        + _line(e.context)
        for e in found
    )
    return _answer(file, document, f"references: {counts or 0}; listed: {len(found)}", lines)


def review(file: str, document: Document, author: str) -> Pages:
    everyone = document.observe("review")
    found = document.observe("review", author=author) if author else everyone
    counts = Counter(each.author or "no name" for each in everyone)
    about = f"edits and comments: {len(found)}"
    about += "".join(f"; {name} has {count}" for name, count in counts.items())
    return Pages(f"{_source(file, document, shows_all=True)}\n{about}", map(_edit, found))


def _edit(edit: items.Edit) -> str:
    said = marked(edit)
    if edit.kind in ("comment", "formatted", "moved"):
        said = f"“{edit.before}”" + (f": {edit.after}" if edit.kind == "comment" else "")
    said += f" from {_place(edit.moved_from)}" if edit.moved_from else ""
    by = ", ".join(filter(None, [edit.author, edit.date]))
    kind = "resolved comment" if edit.resolved else edit.kind
    lines = [f"[{_place(edit)}] {kind} by {by or 'no name'}: {said}"]
    lines += (f"  reply by {each.author}: {each.text}" for each in edit.replies)
    is_more = edit.context not in ("", edit.before, edit.after)
    return "\n".join(lines + ([f"  in: {_line(edit.context)}"] if is_more else []))


def changes(
    before: str, old: Document, after: str, new: Document, ignore: str, untracked_only: bool
) -> Pages:
    if untracked_only:
        old, new = (under(each, replace(each.profile, tracked="original")) for each in (old, new))
    found = diff(old, new, ignore=ignore, comments=not untracked_only)
    *lines, summary = found.render().splitlines()[2 * bool(found.changes) :]
    summary = re.sub(r" \(--[^)]*\)", "", summary)  # An agent has no flags.
    return Pages(f"Before: {_source(before, old)}\nAfter: {_source(after, new)}\n{summary}", lines)


def _line(text: str) -> str:
    return " ".join(text.split())


def _place(item: Any) -> str:
    return cited(item.path, item.block, item.story)


def _on_the_page(document: Document) -> set[str]:
    """The ids of the stories that Word shows, which leave out unused headers and notes."""
    profile = replace(document.profile, headers=True, comments=True)
    shown = viewed(document, lambda reading: stories.select(reading.reader, "shown"), profile)
    return {story.id for story in shown}


def cited(path: str | None, block: str | None, story: str = "main") -> str:
    places = [
        f"{'clause ' * (path[0] in '(0123456789')}{path}" if path else "",
        story * (story != "main"),
        f"block {block}" if block else "",
    ]
    return ", ".join(filter(None, places))


def _span(blocks: Iterable[str]) -> str:
    found = list(blocks)
    return "–".join(dict.fromkeys(found[:1] + found[-1:]))


def _markdown(found: Observation[Any]) -> list[str]:
    return b"".join(found.render("markdown")).decode().split("\n")


def excerpt(file: str, document: Document, selector: str, argument: str) -> Pages:
    found = document.observe(selector, argument)
    matches = [list(own) for _, own in groupby(found, lambda item: item.match)]
    places = [
        cited(own[0].path, _span(item.block for item in own))
        + (f", under {' > '.join(own[0].headings)[:200]}" if own[0].headings else "")
        for own in matches[:_MOST_CITED]
    ]
    about = (f"{len(matches)} matches, in turn: " if len(matches) > 1 else "") + "; ".join(places)
    own = (w.detail for w in document.warnings if w.reason == "other_caption")
    about += "".join(f"; {each}" for each in own if each.rpartition("“")[2][:-1] in argument)
    return _answer(file, document, about, _markdown(found))


def _source(file: str, document: Document, *, shows_all: bool = False) -> str:
    """With what an agent must know before it trusts the text."""
    notices = notices_of(document, has_pictures=False)
    remarks = [f"SHA-256 {document.sha256[:12]}"]
    if left_out := [each for each in notices.left_out if not (shows_all and each in _REVIEWED)]:
        remarks.append(f"not shown: {', '.join(left_out)}")
    if unread := {each.reason for each in document.warnings} - _NOT_OF_THE_FILE:
        remarks.append(f"warnings: {', '.join(sorted(unread))}")
    return f"{file} ({'; '.join(remarks)})"


def _answer(file: str, document: Document, about: str, lines: Iterable[str]) -> Pages:
    return Pages(f"{_source(file, document)}\n{about}", lines)
