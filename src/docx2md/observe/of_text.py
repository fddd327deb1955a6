"""Selectors over a story's paragraphs: text, headings, blocks, links and matches."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from docx2md import items
from docx2md.errors import NotFound, Usage
from docx2md.markdown.anchors import bookmark_key, link_keys
from docx2md.model import blocks as model
from docx2md.model.nesting import Nesting
from docx2md.observe.query import Query

_CONTEXT = 40


def text(query: Query) -> list[items.Text]:
    return [
        items.Text(**query.cite(story, paragraph), block=paragraph.id, text=paragraph.text)
        for story, paragraph in query.paragraphs()
    ]


def heading(query: Query) -> Sequence[items.Heading]:
    if query.level is not None and not 1 <= query.level <= 9:
        raise Usage(f"--level is from 1 to 9, not {query.level}")
    found = [
        items.Heading(
            **query.cite(story, paragraph),
            block=paragraph.id,
            level=level,
            label=_label(paragraph),
            text=paragraph.text.strip(),
            basis=paragraph.style.basis,
        )
        for story, paragraph in query.paragraphs()
        if (level := paragraph.style.heading)
        and query.level in (None, level)
        and paragraph.text.strip()
    ]
    return query.nth(found)


def _label(paragraph: model.Paragraph) -> str | None:
    return paragraph.numbering.label or None if paragraph.numbering else None


def block(query: Query) -> list[items.Block]:
    found = [
        _block(query, story, each, depth)
        for story in query.stories
        for each, depth in _with_depths(story.blocks)
        if query.argument in (None, each.id)
    ]
    if not found and query.argument is not None:
        raise NotFound(f"no block {query.argument} in {query.story or 'main'} under this profile")
    return found


def _with_depths(blocks: list[model.Block]) -> Iterator[tuple[model.Block, int | None]]:
    nesting = Nesting()
    for each in blocks:
        if isinstance(each, model.Table):
            nesting.open.clear()
            yield each, None
            for row in each.rows:
                for cell in row.cells:
                    yield from _with_depths(cell.blocks)
        elif each.numbering and each.numbering.label and not each.style.heading:
            yield each, nesting.place(each.numbering)
        else:
            if each.text.strip() and (each.style.heading or not each.numbering):
                nesting.open.clear()
            yield each, None


def _block(query: Query, story: model.Story, each: model.Block, depth: int | None) -> items.Block:
    kind: Literal["paragraph", "heading", "listItem", "table"]
    if isinstance(each, model.Table):
        kind, style, level, label, runs = "table", each.style, None, None, []
        shown = "\n".join("\t".join(cell.text for cell in row.cells) for row in each.rows)
    else:
        style, level, label, shown = each.style.name, each.style.heading, _label(each), each.text
        kind = "heading" if level else "paragraph" if depth is None else "listItem"
        runs = _runs(each)
    return items.Block(
        **query.cite(story, each),
        block=each.id,
        kind=kind,
        style=style,
        level=level,
        label=label,
        depth=depth,
        text=shown,
        runs=runs,
    )


def _runs(paragraph: model.Paragraph) -> list[items.Run]:
    """Word splits runs where nothing changes, so equal neighbours are joined."""
    found = []
    shown = (run for run in paragraph.runs if run.text or run.item)
    for _, group in groupby(shown, lambda run: (run.marks, run.link, run.item and id(run))):
        runs = list(group)
        link, item = runs[0].link, runs[0].item
        kind: Literal["text", "equation", "picture", "note"] = "equation" if item else "text"
        reference = None
        if isinstance(item, model.Picture):
            kind, reference = "picture", item.part or item.url
        elif isinstance(item, model.NoteMark):
            kind, reference = "note", item.story
        target = "#" * link.internal + link.target if link and link.target else None
        joined = "".join(run.text for run in runs)
        found.append(items.Run(joined, sorted(runs[0].marks), target, kind, reference))
    return found


def link(query: Query) -> list[items.Link]:
    bookmarks = {
        bookmark_key(covered.name)
        for top in (query.reader.main, *query.stories)
        for story in model.with_attachments(top)
        for covered in story.annotations.bookmarks
    }
    found = []
    for story, paragraph in query.paragraphs():
        shown = (r for r in paragraph.runs if r.text or isinstance(r.item, model.Picture))
        for to, runs in groupby(shown, lambda run: run.link):
            if to is not None:
                resolved = not bookmarks.isdisjoint(link_keys(to)) if to.internal else to.target
                found.append(
                    items.Link(
                        **query.cite(story, paragraph),
                        block=paragraph.id,
                        text="".join(run.text for run in runs),
                        target=to.target,
                        kind="internal" if to.internal else "external",
                        resolved=bool(resolved),
                    )
                )
    return found


def find(query: Query) -> list[items.Match]:
    if not query.argument:
        raise Usage("find needs the text to look for")
    try:
        pattern = re.compile(
            query.argument if query.regex else re.escape(query.argument),
            re.IGNORECASE if query.ignore_case else re.NOFLAG,
        )
    except (re.error, OverflowError) as error:
        raise Usage(f"{query.argument!r} is no regular expression: {error}") from error
    return [
        items.Match(
            **query.cite(story, paragraph),
            block=paragraph.id,
            text=match[0],
            start=match.start(),
            end=match.end(),
            context=match.string[max(0, match.start() - _CONTEXT) : match.end() + _CONTEXT],
        )
        for story, paragraph in query.paragraphs()
        for match in pattern.finditer(paragraph.text)
        if match[0]
    ]


def story(query: Query) -> list[items.Story]:
    return [
        items.Story(
            **query.cite(each),
            kind=each.kind,
            blocks=len(each.blocks),
            characters=sum(len(paragraph.text) for paragraph in model.paragraphs(each.blocks)),
        )
        for each in query.stories
    ]
