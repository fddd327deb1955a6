"""What lies in the text. Styles decide much of it, so these rows ask the reader."""

from collections.abc import Iterator

from docx2md.hiding.steps.links import WEB
from docx2md.hiding.steps.text import ELSEWHERE
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting, place
from docx2md.model.blocks import paragraphs
from docx2md.wml.fields import field_codes

_FETCHING_FIELDS = ("INCLUDETEXT", "INCLUDEPICTURE", "LINK", "DDE", "DDEAUTO", "IMPORT", "DATABASE")


def withheld(kind: str, subject: Subject) -> Iterator[Sighting]:
    """What the sweep found, or else what the reader withholds. Each is a check on the other."""
    if found := subject.swept(kind):
        yield from found
        return
    for story in subject.stories:
        for block, reason, text in story.annotations.concealed:
            if ELSEWHERE.get(reason, "concealed_text") == kind:
                amount = len(text) if kind == "concealed_text" else 1
                yield Sighting(f"{place(subject.whole, story, block)}, {reason}", text, amount or 1)


def hidden_text(subject: Subject) -> Iterator[Sighting]:
    found = subject.swept("hidden_text")
    yield from found
    counts = (
        s.annotations.hidden + s.annotations.left_out.get("merged_cell", 0) for s in subject.every()
    )
    # What the sweep does not read, such as an import or an unused header.
    yield Sighting("elsewhere", amount=max(sum(counts) - sum(each.amount for each in found), 0))


def tracked_changes(subject: Subject) -> Iterator[Sighting]:
    for story in subject.stories:
        for change in story.annotations.revisions:
            said = f"{change.kind.replace('_', ' ')} by {change.author or 'no name'}"
            yield Sighting(
                place(subject.whole, story, change.block),
                f"{said}: {change.text}" if change.text else said,
            )
    yield from subject.swept("tracked_changes")


def comments(subject: Subject) -> Iterator[Sighting]:
    for story in (each for each in subject.stories if each.annotations.comment):
        text = " ".join(each.text for each in paragraphs(story.blocks))
        path = subject.whole.path(story, None)
        yield Sighting(story.id + (f" ({path})" if path else ""), text)


def cropped_pictures(subject: Subject) -> Iterator[Sighting]:
    for story in subject.stories:
        for use in (use for use in story.annotations.uses if use.cropped and use.part):
            said = f"{max(use.cropped, 0.01):.0%} of {use.part} is cut off"
            yield Sighting(place(subject.whole, story, use.block), said)


def addresses(subject: Subject) -> Iterator[Sighting]:
    for story in subject.every():
        yield from (Sighting("import", each) for each in story.annotations.imported_addresses)
        for field in story.annotations.fields:
            link = field_codes.link(field.name, field.code)
            if field.name in _FETCHING_FIELDS or (link and not link.internal):
                yield Sighting(
                    "field", field.code, is_ordinary=bool(link and WEB.match(link.target))
                )
