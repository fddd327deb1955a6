"""The cross-references in some stories, fields and typed ones alike. All lead into the body."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from docx2md.model.annotations import Field
from docx2md.model.blocks import NoteMark, Paragraph, Story, paragraphs, with_attachments
from docx2md.model.positions import Positions
from docx2md.reading.layers import Reading
from docx2md.structure import thresholds as t
from docx2md.structure.citing import references as judging
from docx2md.structure.citing.mentions import Mention, mentions
from docx2md.structure.citing.references import Verdict
from docx2md.structure.clauses import Entry
from docx2md.structure.nodes import ParagraphNode
from docx2md.wml.fields import field_codes

_FIELDS = ("REF", "NOTEREF")


class Reference(NamedTuple):
    story: Story
    block: Paragraph
    start: int
    text: str
    basis: Literal["field", "typed"]
    verdict: Verdict

    @property
    def is_broken(self) -> bool:
        return self.verdict.status in ("stale", "dead")


def references(reading: Reading, stories: Sequence[Story]) -> list[Reference]:
    if not any(map(_may_cite, stories)):  # Most documents then need no outline.
        return []
    outline, bookmarks = reading.outline(reading.reader.main), _Bookmarks(reading, stories)
    prose = [
        (story, block, [*mentions(block.text, start)])
        for story in stories
        for block, start in _prose(reading, story)
    ]

    def holder(story: Story, block: Paragraph) -> Entry | None:
        return outline.holders.get(block.id) if story.kind == "main" else None

    typed = judging.Typed(outline, [(m, holder(s, b)) for s, b, own in prose for m in own])
    fields = defaultdict[tuple[Story, str], list[Field]](list)
    for story in stories:
        for field in story.annotations.fields:
            fields[story, str(field.block)].append(field)
    found = []
    for story, block, own in prose:
        judged = {each: typed.judge(each, holder(story, block)) for each in own}
        shown = [(f, verdict) for f in fields[story, block.id] if (verdict := bookmarks.judge(f))]
        cited = sorted(_of_paragraph(story, block, judged, shown), key=lambda each: each.start)
        if any("deleted" in run.marks for run in block.runs):  # An old number runs into its new.
            cited = [e._replace(verdict=Verdict("unknown")) if e.is_broken else e for e in cited]
        found += cited
    return found


def _may_cite(story: Story) -> bool:
    has_fields = any(field.name in _FIELDS for field in story.annotations.fields)
    return has_fields or any(any(mentions(each.text)) for each in paragraphs(story.blocks))


def _of_paragraph(
    story: Story,
    block: Paragraph,
    typed: dict[Mention, Verdict],
    fields: list[tuple[Field, Verdict]],
) -> Iterator[Reference]:
    """A field takes the place of the citation that it is part of."""
    offsets = [*accumulate((len(run.text) for run in block.runs), initial=0)]
    at = {place: each for each in typed for place in range(each.start, each.end)}
    for field, verdict in fields:
        start, end = offsets[field.runs.start], offsets[field.runs.stop]
        around = {typed.pop(at[place], None) for place in range(start, end) if place in at}
        # Its bookmark stayed in the document that these words were copied from.
        if verdict.status == "dead" and Verdict("external") in around:
            verdict = Verdict("external")
        yield Reference(story, block, start, field.result.strip("\u200e "), "field", verdict)
    for each, verdict in typed.items():
        text = " ".join(block.text[each.start : each.end].split())
        yield Reference(story, block, each.start, text, "typed", verdict)


def _prose(reading: Reading, story: Story) -> Iterator[tuple[Paragraph, int]]:
    """Each paragraph, with where its words start. A label is no reference, nor are the contents."""
    outline = reading.outline(story)
    for node in outline.nodes:
        if isinstance(node, ParagraphNode) and not (node.is_entry or node.code):
            entry, text = outline.entry(node), node.block.text
            start = entry.label.length if entry and entry.label else 0
            is_title = len(text) < t.PROSE and not text.rstrip().endswith((".", ";", ","))
            indent = len(text) - len(text.lstrip())
            yield node.block, len(text) if is_title and node.level else start or indent + is_title


class _Bookmarks:
    def __init__(self, reading: Reading, stories: Sequence[Story]) -> None:
        self._reading, self._positions = reading, dict[Story, Positions]()
        every = dict.fromkeys([*stories, *with_attachments(reading.reader.main)])
        self._named = {
            each.name.casefold(): (story, each)
            for story in reversed(every)
            for each in story.annotations.bookmarks
        }

    def judge(self, field: Field) -> Verdict | None:
        """None for a field that repeats some words, and so cites nothing."""
        if field.name not in _FIELDS or not field.result.strip():
            return None
        _, arguments, switches, _ = field_codes.parse(field.code)
        is_number = not switches.keys().isdisjoint("nrw")
        name = "".join(arguments[:1]).casefold()
        if not (is_number or "h" in switches or name.startswith("_ref")):
            return None
        if name not in self._named:
            return Verdict("dead")
        story, covered = self._named[name]
        if story not in self._positions:
            self._positions[story] = Positions(story)
        at = self._positions[story]
        if not isinstance(block := at.block(covered.start[0]), Paragraph):
            return Verdict("unknown")
        path = self._reading.path(story, block.id)
        if field.name == "NOTEREF":
            marks = (r.item for r in block.runs[covered.start[1] :] if isinstance(r.item, NoteMark))
            note = next((mark.story for mark in marks if mark.kind != "comment"), "")
            _, label = self._reading.reader.main.annotations.note_numbers.get(note, (0, ""))
            path = f"{note.partition(':')[0]} {label}" if label else None
            return Verdict(judging.by_text(field.result, label), path, block.id)
        if is_number:
            status = judging.by_number(field.result, block, self._reading.outline(story))
        else:
            status = "ok" if "p" in switches else judging.by_text(field.result, at.quote(covered))
        return Verdict(status, path, block.id)
