"""The `review` selector: tracked changes as the edits that their authors made, and the comments."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from docx2md import items
from docx2md.model.annotations import Diagnostic, Position, Revision
from docx2md.model.blocks import Paragraph, Picture, Run, Story, paragraphs, words_of
from docx2md.observe import of_annotations
from docx2md.observe.query import Query

_CONTEXT = 150  # Characters on each side.
_ADDING = ("insertion", "move_to")


@dataclass(slots=True)
class _Edit:
    story: Story
    first: Revision
    at: Position
    before: str = ""
    after: str = ""

    @property
    def group(self) -> str:
        """Only changes of one group make one edit."""
        return "text" if self.first.kind in ("insertion", "deletion") else self.first.kind

    @property
    def kind(self) -> str:
        if self.group == "format":
            return "formatted"
        if self.before and self.after:
            return "replaced"
        return "inserted" if self.first.kind in _ADDING else "deleted"


def review(query: Query) -> list[items.Edit]:
    """It is read with both sides of each change, and cited as the user's profile has it."""
    wide = replace(query.reading.profile, headers=True, comments=False)
    own, both = (
        replace(query, reading=query.reading.afresh(profile))
        for profile in (wide, replace(wide, tracked="all"))
    )
    order = {story.id: n for n, story in enumerate(both.stories)}
    found = sorted(
        [*_edits(own, both), *_threads(own, both)],
        key=lambda e: (order.get(e[0], len(order)), e[1]),
    )
    for diagnostic in own.reading.diagnostics():
        query.reading.log.add(diagnostic)
    return _by_author(query, [item for *_, item in found])


def _by_author(query: Query, found: list[items.Edit]) -> list[items.Edit]:
    if (author := query.options.get("author")) is None:
        return found
    wanted = str(author).casefold()
    chosen = [e for e in found if wanted in _authors(e)]
    if found and not chosen:
        others = ", ".join(dict.fromkeys(each.author or "no name" for each in found))
        said = f"{author} is not among {others}"
        query.reading.log.add(Diagnostic("no_such_author", str(query.reader.main.part), said))
    return chosen


def _authors(edit: items.Edit) -> set[str]:
    return {(name or "").casefold() for name in (edit.author, *(r.author for r in edit.replies))}


def _edits(own: Query, both: Query) -> Iterator[tuple[str, Position, items.Edit]]:
    places = _Places(own, both)
    every = [edit for story in both.stories for edit in _of_story(story)]
    sources: defaultdict[object, deque[_Edit]] = defaultdict(deque)
    for edit in (each for each in every if each.group == "move_from"):
        sources[edit.first.author, edit.before.strip()].append(edit)
    moves = {
        id(edit): alike.popleft()
        for edit in every
        if edit.group == "move_to" and (alike := sources[edit.first.author, edit.after.strip()])
    }
    gone = set(map(id, moves.values()))
    for edit in (each for each in every if id(each) not in gone):
        source = moves.get(id(edit))
        kind: Any = "moved" if source else edit.kind
        place, texts = places.of(edit), ((source or edit).before, edit.after)
        before, after = (text.strip("\n") or "¶" * len(text) for text in texts)
        yield (
            edit.story.id,
            edit.at,
            items.Edit(
                story=place.story,
                origin=both.origin(edit.story.part),
                block=place.block,
                path=place.path,
                kind=kind,
                author=edit.first.author,
                date=edit.first.date,
                before=before,
                after=after,
                context=places.context(edit.story.id, edit.at),
                moved_from=places.of(source) if source else None,
                replies=[],
                resolved=False,
            ),
        )


def _of_story(story: Story) -> list[_Edit]:
    found: list[_Edit] = []
    going: dict[object, _Edit] = {}
    for at, text, changes in _stretches(story):
        going, before = {}, going
        for change in changes:
            new = _Edit(story, change, at)
            key = change.author, new.group
            edit = going[key] = before.get(key) or going.get(key) or new
            found += [new] if edit is new else []
            edit.after += text * (change.kind in _ADDING)
            edit.before += text * (change.kind not in _ADDING)
    formats: dict[object, _Edit] = {}
    texts = defaultdict(str, {int(each.id): each.text for each in paragraphs(story.blocks)})
    for change in story.annotations.revisions:
        if change.kind == "format" or change.target == "numbering":
            new = _Edit(story, change, (change.block, 0))
            edit = formats.setdefault((change.block, change.author), new)
            if change.text not in edit.after:
                kept = edit.after if change.target == "text" else ""
                is_apart = (
                    kept and kept.rpartition(" … ")[2] + change.text not in texts[change.block]
                )
                edit.before = edit.after = f"{kept}{' … ' if is_apart else ''}{change.text}"
    return found + list(formats.values())


def _stretches(story: Story) -> Iterator[tuple[Position, str, list[Revision]]]:
    """Each run and paragraph mark, with its changes. A row's reach the marks within it."""
    marks = defaultdict[int, list[Revision]](list)
    for change in story.annotations.revisions:
        if change.target == "paragraph_mark" and change.kind != "format":
            marks[change.block].append(change)
    for paragraph in paragraphs(story.blocks):
        number, last = int(paragraph.id), list[Revision]()
        for index, run in enumerate(paragraph.runs):
            if text := _words(run):
                last = list({(c.kind, c.author): c for c in run.changes}.values())
                yield (number, index), text, last
        wider = [change for change in last if change.target != "text"]
        yield (number, len(paragraph.runs)), "\n", marks[number] or wider


def _words(run: Run) -> str:
    return (
        f"[Picture {run.item.alt}".strip() + "]" if isinstance(run.item, Picture) else words_of(run)
    )


class _Places:
    """Block ids and numbers depend on which changes are shown, so each is looked up again."""

    def __init__(self, own: Query, both: Query) -> None:
        self._own = own
        self._blocks = {(s.id, int(p.id)): p for s, p in both.paragraphs()}
        self._places: dict[int, tuple[Story, int]] = {}
        seen: defaultdict[object, deque[tuple[Story, int]]] = defaultdict(deque)
        for story in own.stories:
            for change in story.annotations.revisions:
                seen[story.part, *change[1:]].append((story, change.block))
        last = own.reader.main, 0
        for story in both.stories:
            for change in story.annotations.revisions:
                alike = seen[story.part, *change[1:]]
                last = self._places[id(change)] = alike.popleft() if alike else last
        self._ids = {(story.id, each.id) for story, each in own.paragraphs()}

    def of(self, edit: _Edit) -> items.Place:
        story, block = self._places[id(edit.first)]
        if story.kind != edit.story.kind or (story.kind != "textbox" and story.id != edit.story.id):
            return items.Place(edit.story.id, None, None)  # A deleted note has no number.
        return self._own.place(story, str(block) if (story.id, str(block)) in self._ids else None)

    def context(self, story: str, at: Position) -> str:
        block = self._blocks.get((story, at[0]))
        return _context(block, at[1]) if block else ""


def _context(block: Paragraph, index: int) -> str:
    """Its paragraph with the changes accepted, or if nothing is left of that, as it was."""
    is_left = any(run.text.strip() and "deleted" not in run.marks for run in block.runs)
    texts = [run.text * ("deleted" not in run.marks or not is_left) for run in block.runs]
    before, after = "".join(texts[:index]), "".join(texts[index:])
    head = "…" + before[-_CONTEXT:].partition(" ")[2] if len(before) > _CONTEXT else before
    tail = after[: 2 * _CONTEXT].rpartition(" ")[0] + "…" if len(after) > 2 * _CONTEXT else after
    return (head + tail).strip()


def _threads(own: Query, both: Query) -> Iterator[tuple[str, Position, items.Edit]]:
    ranges = {
        n: (s, r.start) for s in both.stories for n, r in s.annotations.comment_ranges.items()
    }
    blocks = {(story.id, int(each.id)): each for story, each in both.paragraphs()}
    asked = "all" if own.story == "shown" else own.story
    whole = {each.story: each for each in of_annotations.comment(replace(both, story=asked))}
    for thread in of_annotations.comment(replace(own, story=asked)):
        story, at = ranges.get(thread.story, (None, (0, 0)))
        block = blocks.get((story.id, at[0])) if story else None
        place = thread.anchor or items.Place(thread.story, None, None)
        yield (
            story.id if story else "",
            at,
            items.Edit(
                story=place.story,
                origin=thread.origin,
                block=place.block,
                path=place.path,
                kind="comment",
                author=thread.author,
                date=thread.date,
                before=thread.anchored_text or whole.get(thread.story, thread).anchored_text,
                after=thread.text,
                context=_context(block, at[1]) if block else "",
                moved_from=None,
                replies=thread.replies,
                resolved=thread.done,
            ),
        )
