"""Stories by id. Text boxes and drawings are numbered by their place in one fixed order."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from docx2md.errors import Error, NotFound, Usage
from docx2md.model.blocks import NoteMark, Story, paragraphs, with_attachments
from docx2md.model.selection import Selection
from docx2md.opc.package import DECLINES
from docx2md.profile import Profile, is_shown
from docx2md.wml.reader import Reader
from docx2md.wml.sections import PAGE_KINDS

_TOP = ("main", "header", "footer", "footnote", "endnote", "comment", "glossary")
_ATTACHED = ("textbox", "drawing")
KINDS = (*_TOP, *_ATTACHED)

_PARAGRAPH_BYTES = 16  # So that empty paragraphs count too.


def select(reader: Reader, name: str) -> list[Story]:
    """One story by its id, those of a bare kind, `all`, or those that the profile has `shown`."""
    kind = name.partition(":")[0]
    if name == "all":
        return list(_all(reader))
    if name == "shown":
        return _shown(reader)
    if kind not in KINDS:
        raise Usage(f"no story kind {kind!r}; choose from {', '.join(KINDS)}, shown and all")
    stories = _all(reader) if kind in _ATTACHED else _of_kind(reader, kind)
    if name == kind:
        return [story for story in stories if story.kind == kind]
    if found := next((story for story in stories if story.id == name), None):
        return [found]
    raise NotFound(f"no story {name}; `observe FILE story` lists them")


def _shown(reader: Reader) -> list[Story]:
    """Text boxes and drawings come last. Only as many parts are read as their ids depend on."""
    chosen = selection(reader).stories
    found = [story for story in chosen if story.kind not in _ATTACHED]
    wanted = {id(story.annotations) for story in chosen if story.kind in _ATTACHED}
    attached = (story for story in each_once(reader, []) if id(story.annotations) in wanted)
    return [*found, *islice(attached, len(wanted))]


def of_sections(reader: Reader, kind: str, *, in_use: bool = False) -> Iterator[tuple[str, Story]]:
    """The id and story of each section's headers or footers; sections may share a story."""
    for number, section in enumerate(reader.main.annotations.sections, 1):
        for page in ("first", "default", "even") if in_use else PAGE_KINDS:
            part = section.parts.get((kind, page))
            if not part or (in_use and page == "first" and not section.title_page):
                continue
            if in_use and page == "even" and not reader.even_pages_differ:
                continue
            if story := reader.header_or_footer(part):
                yield f"{kind}:{number}:{page}", story


def _of_kind(reader: Reader, kind: str) -> Iterator[Story]:
    if kind == "main":
        yield reader.main
    elif kind in ("header", "footer"):
        sizes, repeated = dict[Story, int](), 0
        for story_id, story in of_sections(reader, kind):
            repeated += sizes.get(story, 0)
            reader.package.log.limits.check("repeated_bytes", repeated, f"{kind}s shown again")
            if story not in sizes:
                sizes[story] = sum(_PARAGRAPH_BYTES + len(p.text) for p in paragraphs(story.blocks))
            yield replace(story, id=story_id)
    elif kind == "glossary":
        yield from filter(None, [reader.glossary()])
    else:
        reader.main  # noqa: B018 - finds the imported documents, which have notes too
        for document in reader.documents():
            yield from document.notes(kind).values()


def each_once(reader: Reader, faults: list[Error]) -> Iterator[Story]:
    """Like `all`, but a shared header comes once, and a fault costs only its kind of story."""

    def of_kind(reader: Reader, kind: str) -> Iterator[Story]:
        try:
            is_of_sections = kind in ("header", "footer")
            yield from (
                _first_uses(of_sections(reader, kind)) if is_of_sections else _of_kind(reader, kind)
            )
        except DECLINES as fault:
            faults.append(fault)

    reader.main  # noqa: B018 - without it there is nothing
    return _all(reader, of_kind)


def _first_uses(uses: Iterable[tuple[str, Story]]) -> list[Story]:
    first: dict[Story, str] = {}
    for story_id, story in uses:
        first.setdefault(story, story_id)
    return [replace(story, id=story_id) for story, story_id in first.items()]


def _all(
    reader: Reader, of_kind: Callable[[Reader, str], Iterator[Story]] = _of_kind
) -> Iterator[Story]:
    numbers: Counter[str] = Counter()
    seen: set[Story] = set()
    for kind in _TOP:
        for top in of_kind(reader, kind):
            yield top
            for story in with_attachments(top):
                if story is not top and story not in seen:
                    seen.add(story)
                    numbers[story.kind] += 1
                    yield replace(story, id=f"{story.kind}:{numbers[story.kind]}")


def selection(reader: Reader) -> Selection:
    """What the reader's profile shows. Only those parts are read."""
    chosen = Selection([], reader.main, [], {}, {}, [])
    if reader.profile.headers:
        for kind, found in (("header", chosen.headers), ("footer", chosen.footers)):
            found += _first_uses(of_sections(reader, kind, in_use=True))
    return with_notes(reader, chosen)


def with_notes(reader: Reader, chosen: Selection) -> Selection:
    """`chosen`, with the stories that hang from its headers, main story and footers."""
    waiting = [*chosen.headers, chosen.main, *chosen.footers]
    for story in waiting:  # It grows, since a note can cite another.
        for mark in _take(reader.profile, story, chosen):
            if mark.story not in chosen.notes and (note := reader.note(mark)):
                chosen.notes[mark.story] = note
                waiting.append(note)
        if story is waiting[-1] and reader.profile.comments:
            waiting += _take_replies(reader, chosen)
    return chosen


def _take(profile: Profile, story: Story, chosen: Selection) -> Iterator[NoteMark]:
    """Add `story` and what is attached to it, and give the notes that they cite."""
    chosen.stories.append(story)
    if not (story.annotations.cites or story.attachments):
        return
    for paragraph in paragraphs(story.blocks):
        for run in paragraph.runs:
            if type(run.item) is NoteMark and is_shown(profile, run.item.kind):
                yield run.item
        for attachment in paragraph.attachments:
            if is_shown(profile, attachment.kind):
                yield from _take(profile, attachment, chosen)


def _take_replies(reader: Reader, chosen: Selection) -> list[Story]:
    uncited: dict[str | None, list[Story]] = {}
    for story in _of_kind(reader, "comment"):
        if story.id not in chosen.notes and story.annotations.comment:
            uncited.setdefault(story.annotations.comment.parent, []).append(story)
    taken = []
    for top in list(chosen.notes):
        thread = uncited.pop(top, [])
        for reply in thread:
            thread += uncited.pop(reply.id, [])
            chosen.notes[reply.id] = reply
            chosen.replies.setdefault(top, []).append(reply.id)
        taken += thread
    return taken
