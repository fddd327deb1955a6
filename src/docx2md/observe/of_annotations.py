"""Selectors over what a story holds besides its text: ranges, fields, changes and sections."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from docx2md import items
from docx2md.model import blocks as model
from docx2md.model.annotations import Use
from docx2md.model.positions import Positions
from docx2md.observe.query import Query
from docx2md.opc.package import PART_FAULTS
from docx2md.reading import stories


def _indexed(query: Query) -> list[tuple[model.Story, Positions]]:
    return [(story, Positions(story)) for story in query.stories]


def _at(query: Query, story: model.Story, index: Positions, number: int) -> dict[str, Any]:
    place = query.place(story, index.id(number))
    return {**query.cite(story, index.block(number)), "block": place.block, "path": place.path}


def _fields(record: NamedTuple, *but: str) -> dict[str, Any]:
    """The fields that an item has under the same names as the model."""
    return {name: value for name, value in record._asdict().items() if name not in but}


def bookmark(query: Query) -> list[items.Bookmark]:
    return [
        items.Bookmark(
            **_at(query, story, index, each.start[0]), name=each.name, text=index.quote(each)
        )
        for story, index in _indexed(query)
        for each in story.annotations.bookmarks
    ]


def field(query: Query) -> list[items.Field]:
    return [
        items.Field(
            **_at(query, story, index, each.block),
            **_fields(each, "number", "block", "runs", "is_locked"),
        )
        for story, index in _indexed(query)
        for each in sorted(story.annotations.fields)
    ]


def revision(query: Query) -> list[items.Revision]:
    return [
        items.Revision(**_at(query, story, index, each.block), **_fields(each, "block"))
        for story, index in _indexed(query)
        for each in story.annotations.revisions
    ]


def comment(query: Query) -> list[items.Comment]:
    """The threads that start in the stories asked for, or that are anchored in them."""
    asked = {story.id for story in query.stories}
    comments = {story.id: story for story in stories.select(query.reader, "comment")}
    anchors: dict[str, tuple[items.Place, str]] = {}
    for story in stories.select(query.reader, "all") if comments else ():
        if story.annotations.comment_ranges:
            index = Positions(story)
            for name, covered in story.annotations.comment_ranges.items():
                place = query.place(story, index.id(covered.start[0]))
                anchors.setdefault(name, (place, index.quote(covered)))
    found = []
    for top, replies in _threads(comments).items():
        anchor, quoted = anchors.get(top, (None, ""))
        if not asked.isdisjoint([top, *replies]) or (anchor and anchor.story in asked):
            answers = [items.Reply(**_said(query, comments[reply])) for reply in replies]
            said = _said(query, comments[top])
            found.append(
                items.Comment(
                    **said,
                    anchor=anchor,
                    path=anchor.path if anchor else None,
                    anchored_text=quoted,
                    replies=answers,
                )
            )
    return found


def _threads(comments: dict[str, model.Story]) -> dict[str, list[str]]:
    """A reply follows what it answers; a comment that claims otherwise starts its own thread."""
    tops: dict[str | None, str] = {}
    threads: dict[str, list[str]] = {}
    parents = {
        name: (c := story.annotations.comment) and c.parent for name, story in comments.items()
    }
    for name in sorted(comments, key=lambda name: parents[name] is not None):
        top = tops[name] = tops.get(parents[name], name)
        threads.setdefault(top, []).extend([name] if top != name else [])
    return threads


def _said(query: Query, story: model.Story) -> dict[str, Any]:
    about = story.annotations.comment
    assert about is not None
    text = "\n".join(paragraph.text for paragraph in model.paragraphs(story.blocks))
    first = story.blocks[0] if story.blocks else None
    return {**query.cite(story, first), **_fields(about, "parent"), "text": text}


def section(query: Query) -> list[items.Section]:
    main = query.reader.main
    ids = [int(block.id) for block in main.blocks]
    found, start = [], 0
    for number, each in enumerate(main.annotations.sections, 1):
        end = bisect_right(ids, each.last_block)
        inside, start = main.blocks[start:end], end
        stories_of = {
            kind: {page: f"{kind}:{number}:{page}" for of, page in sorted(each.parts) if of == kind}
            for kind in ("header", "footer")
        }
        found.append(
            items.Section(
                **query.cite(main, inside[-1] if inside else None),
                number=number,
                first_block=inside[0].id if inside else None,
                last_block=inside[-1].id if inside else None,
                **_fields(each, "last_block", "parts", "page_twips", "margin_twips"),
                width_twips=each.page_twips[0],
                height_twips=each.page_twips[1],
                headers=stories_of["header"],
                footers=stories_of["footer"],
            )
        )
    return found


def resource(query: Query) -> list[items.Resource]:
    uses: dict[str | None, list[tuple[model.Story, Use]]] = {}
    for story in query.stories:
        for use in story.annotations.uses:
            uses.setdefault(use.part or use.url, []).append((story, use))
    chosen = query.nth(list(enumerate(uses.values(), 1)))
    return [_resource(query, number, places) for number, places in chosen]


def _resource(
    query: Query, number: int, places: Sequence[tuple[model.Story, Use]]
) -> items.Resource:
    story, use = places[0]
    media_type = size = sha256 = name = None
    if use.part:
        package, member = query.reading.resource(use.part)
        media_type, size = package.media_type(member.name), member.size
        with suppress(*PART_FAULTS):
            sha256 = package.sha256(member)
            if use.kind == "object" and size <= package.log.limits.part_bytes:
                from docx2md.wml.objects.compound import packaged_name

                name = packaged_name(package.read(member)) or member.name.rpartition("/")[2]
    return items.Resource(
        story=story.id,
        origin=query.origin(use.part or story.part),
        number=number,
        kind=use.kind,
        part=use.part and str(use.part),
        url=use.url,
        media_type=media_type,
        size=size,
        sha256=sha256,
        name=name,
        alt=next((each.alt for _, each in places if each.alt), ""),
        used=[query.place(where, str(each.block)) for where, each in places],
    )
