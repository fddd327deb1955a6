"""What lies in the text. Styles decide much of it, so these rows ask the reader."""

import re
from collections.abc import Iterator

from docx2md.hiding.subject import Sighting, Subject
from docx2md.wml.fields import field_codes

WEB = re.compile(r"(?i)\s*(https?:|mailto:|tel:|ftp:|www\.)")
_FETCHING_FIELDS = ("INCLUDETEXT", "INCLUDEPICTURE", "LINK", "DDE", "DDEAUTO", "IMPORT", "DATABASE")


def concealed_text(subject: Subject) -> Iterator[Sighting]:
    for story in subject.stories:
        for block, reason, text in story.annotations.concealed:
            yield Sighting(f"{story.id} block {block}, {reason}", text, len(text) or 1)


def hidden_text(subject: Subject) -> Iterator[Sighting]:
    for story in subject.every():
        yield Sighting(str(story.part), amount=story.annotations.hidden)
        yield Sighting("a covered cell", amount=story.annotations.left_out.get("merged_cell", 0))


def tracked_changes(subject: Subject) -> Iterator[Sighting]:
    return (Sighting(str(s.part), amount=len(s.annotations.revisions)) for s in subject.every())


def comments(subject: Subject) -> Iterator[Sighting]:
    return (Sighting(str(top.part)) for top in subject.tops if top.kind == "comment")


def cropped_pictures(subject: Subject) -> Iterator[Sighting]:
    for story in subject.stories:
        for use in (use for use in story.annotations.uses if use.cropped and use.part):
            said = f"{max(use.cropped, 0.01):.0%} of {use.part} is cut off"
            yield Sighting(f"{story.id} block {use.block}", said)


def addresses(subject: Subject) -> Iterator[Sighting]:
    for story in subject.every():
        yield from (Sighting("import", each) for each in story.annotations.imported_addresses)
        for field in story.annotations.fields:
            link = field_codes.link(field.name, field.code)
            if field.name in _FETCHING_FIELDS or (link and not link.internal):
                yield Sighting(
                    "field", field.code, is_ordinary=bool(link and WEB.match(link.target))
                )
