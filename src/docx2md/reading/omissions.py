"""The text that a document has but its profile leaves out, and the flag that would show it."""

from contextlib import suppress

from docx2md.model.blocks import NoteMark, Picture, Story, paragraphs
from docx2md.opc.package import DECLINES
from docx2md.profile import is_shown
from docx2md.reading import stories
from docx2md.reading.layers import Reading

_FLAGS = {
    "comment": ("comments", "--comments"),
    "hidden": ("hidden text", "--hidden"),
    "placeholder": ("form prompts", "--hidden"),
    "deleted": ("tracked deletions", "--tracked all"),
    "inserted": ("tracked insertions", "--tracked all"),
    "header": ("headers and footers", "--headers"),
    "footnote": ("notes", "--notes"),
    "endnote": ("notes", "--notes"),
    "textbox": ("text boxes", "--text-boxes"),
    "field_result": ("field results", "--fields both"),
}


def omissions(reading: Reading) -> dict[str, str]:
    profile, reasons = reading.profile, set[str]()
    for story in reading.selection.stories:
        reasons.update(reason for reason, count in story.annotations.left_out.items() if count)
        if story.annotations.hidden and not profile.hidden:
            reasons.add("hidden")
        if not profile.text_boxes and any(map(_has_text, story.attachments)):
            reasons.update(attached.kind for attached in story.attachments)
        citing = paragraphs(story.blocks) if story.annotations.cites else ()
        for run in (run for paragraph in citing for run in paragraph.runs):
            if isinstance(run.item, NoteMark) and not is_shown(profile, run.item.kind):
                reasons.add(run.item.kind)
    if not profile.headers:
        with suppress(*DECLINES):  # They were not asked for, so a fault in them costs nothing.
            if _has_furniture(reading.afresh()):
                reasons.add("header")
    return dict(named for reason, named in _FLAGS.items() if reason in reasons)


def pictures(reading: Reading) -> int:
    showing = (story for story in reading.selection.stories if story.annotations.uses)
    shown = (p for story in showing for p in paragraphs(story.blocks) if p.traces)
    return sum(isinstance(r.item, Picture) and bool(r.item.part) for p in shown for r in p.runs)


def _has_furniture(reading: Reading) -> bool:
    uses = (stories.furniture(reading.reader, kind, in_use=True) for kind in ("header", "footer"))
    return any(map(_has_text, dict.fromkeys(story for use in uses for _, story in use)))


def _has_text(story: Story) -> bool:
    own = any(paragraph.text.strip() for paragraph in paragraphs(story.blocks))
    return own or any(map(_has_text, story.attachments))
