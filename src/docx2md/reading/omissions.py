"""The text that a document has but its profile leaves out, and the flag that would show it."""

from contextlib import suppress
from itertools import accumulate
from typing import NamedTuple

from docx2md.model.blocks import NoteMark, Paragraph, Picture, Story, paragraphs
from docx2md.opc.package import DECLINES
from docx2md.profile import is_shown
from docx2md.reading import stories
from docx2md.reading.layers import Reading

_FLAGS = {
    "comment": ("comments", "--comments"),
    "hidden": ("hidden text", "--hidden"),
    "concealed": ("concealed text", "--concealed"),
    "placeholder": ("form prompts", "--hidden"),
    "deleted": ("tracked deletions", "--tracked all"),
    "inserted": ("tracked insertions", "--tracked all"),
    "header": ("headers and footers", "--headers"),
    "footnote": ("notes", "--notes"),
    "endnote": ("notes", "--notes"),
    "textbox": ("text boxes", "--text-boxes"),
    "style_map": ("styles that the map omits", "--style-map"),
    "field_result": ("field results", "--fields both"),
}


_LONG = 8000  # Characters: three or four pages.


class Notices(NamedTuple):
    left_out: dict[str, str]
    pictures: int
    """How many the Markdown would link to, if it had an assets folder."""
    concealed: int
    """Characters that are in the Markdown although a reader of the page cannot make them out."""
    lacks_headings: bool
    """It is long and declares none, and the profile infers none."""
    diagrams: int = 0
    """How many are made of shapes, of which only the labels are written."""


def notices(reading: Reading, has_pictures: bool) -> Notices:
    found = (each for story in reading.selection.stories for each in story.annotations.concealed)
    concealed = sum(len(each.text) for each in found) * reading.profile.concealed
    pictures = 0 if has_pictures else _pictures(reading)
    nodes = reading.structure(reading.selection.main) if reading.profile.infer else ()
    diagrams = sum(getattr(node, "is_diagram", 0) for node in nodes)
    return Notices(omissions(reading), pictures, concealed, _lacks_headings(reading), diagrams)


def _lacks_headings(reading: Reading) -> bool:
    main = reading.selection.main
    if reading.profile.infer or any(getattr(n, "level", 0) for n in reading.structure(main)):
        return False
    lengths = accumulate(len(each.text) for each in main.blocks if isinstance(each, Paragraph))
    return any(length > _LONG for length in lengths)


def omissions(reading: Reading) -> dict[str, str]:
    profile, reasons = reading.profile, set[str]()
    for story in reading.selection.stories:
        reasons.update(reason for reason, count in story.annotations.left_out.items() if count)
        if story.annotations.hidden and not profile.hidden:
            reasons.add("hidden")
        if story.annotations.concealed and not profile.concealed:
            reasons.add("concealed")
        if not profile.text_boxes and any(map(_has_text, story.attachments)):
            reasons.update(attached.kind for attached in story.attachments)
        citing = paragraphs(story.blocks) if story.annotations.cites else ()
        for run in (run for paragraph in citing for run in paragraph.runs):
            if isinstance(run.item, NoteMark) and not is_shown(profile, run.item.kind):
                reasons.add(run.item.kind)
    if not profile.headers:
        with suppress(*DECLINES):  # They were not asked for, so a fault in them costs nothing.
            if _has_headers(reading.afresh()):
                reasons.add("header")
    return dict(named for reason, named in _FLAGS.items() if reason in reasons)


def withheld(reading: Reading, name: str) -> dict[str, str]:
    """As `omissions`, but only concealed text, and in the stories that `name` selects."""
    chosen = () if reading.profile.concealed else stories.select(reading.reader, name)
    return dict([_FLAGS["concealed"]]) if any(s.annotations.concealed for s in chosen) else {}


def _pictures(reading: Reading) -> int:
    showing = (story for story in reading.selection.stories if story.annotations.uses)
    shown = (p for story in showing for p in paragraphs(story.blocks) if p.traces)
    return sum(isinstance(r.item, Picture) and bool(r.item.part) for p in shown for r in p.runs)


def _has_headers(reading: Reading) -> bool:
    uses = (stories.of_sections(reading.reader, kind, in_use=True) for kind in ("header", "footer"))
    seen: set[Story] = set()
    for story in (story for use in uses for _, story in use if story not in seen):
        if _has_text(story):
            return True
        seen.add(story)
    return False


def _has_text(story: Story) -> bool:
    own = any(paragraph.text.strip() for paragraph in paragraphs(story.blocks))
    return own or any(map(_has_text, story.attachments))
