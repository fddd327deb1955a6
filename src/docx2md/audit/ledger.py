"""The text ledger: every character in the stories' XML is rendered, or left out for a reason.

The total is counted from a second parse that shares no logic with the reader, and what is rendered
is counted from the finished model. So text that the reader drops shows as unaccounted.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from docx2md.cover.records import Member
from docx2md.model.blocks import Equation, Story, paragraphs, with_attachments
from docx2md.model.references import Import
from docx2md.model.selection import Selection
from docx2md.opc import names
from docx2md.opc.package import DECLINES
from docx2md.profile import SWITCHES
from docx2md.wml.reader import Reader, StoryPart

_NOTE_PARTS = ("footnotes", "endnotes", "comments")
_OTHER_PARTS = ("header", "footer", "glossaryDocument")
_COUNTED = [
    f"{{{base}/{vocabulary}/{year}{name}}}{tag}"
    for base, year in (
        ("http://schemas.openxmlformats.org", "2006/"),
        ("http://purl.oclc.org/ooxml", ""),
    )
    for vocabulary, name, tags in (
        ("wordprocessingml", "main", ("t", "delText", "instrText", "delInstrText")),
        ("officeDocument", "math", ("t",)),
    )
    for tag in tags
]


@dataclass(frozen=True, slots=True)
class Ledger:
    total: int
    rendered: int
    left_out: dict[str, int]
    unaccounted: int


def ledger(reader: Reader, stories: list[Story], selection: Selection) -> Ledger:
    """`stories` are all that `reader` has at the top; `selection` is what its profile shows."""
    total, rendered, left_out = 0, 0, Counter[str]()
    read: dict[Import | None, list[Member]] = {}
    for part in reader.package.log.all(StoryPart):
        left_out["outside_stories"] += part.outside_stories
        read.setdefault(part.within, []).append(part.member)
    for document in reader.documents():
        own = read.get(document.package.within, [])
        for kind, member in _story_parts(document, own):
            try:
                root = document.package.parse(member)
            except DECLINES:
                continue  # It has no characters to count, and is a finding of its own.
            count = sum(len(element.text or "") for element in root.iter(_COUNTED))
            total += count
            if kind in ("header", "footer") and member not in own:
                left_out["unused"] += count

    shown = {id(story.annotations) for story in selection.stories}
    for top in stories:
        for story in with_attachments(top):
            left_out.update(story.annotations.left_out)
            if id(story.annotations) in shown:
                rendered += _characters(story)
                continue
            kind = story.kind if id(top.annotations) in shown else top.kind
            switch = SWITCHES.get(kind, kind)
            # A story whose switch is on is left out only because nothing calls for it.
            left_out["unused" if getattr(reader.profile, switch, False) else switch] += _characters(
                story
            )
    reasons = {reason: count for reason, count in sorted(left_out.items()) if count}
    return Ledger(total, rendered, reasons, total - rendered - sum(reasons.values()))


def _story_parts(document: Reader, read: list[Member]) -> Iterator[tuple[str, Member]]:
    """An imported document brings its body and notes, but not its headers or glossary."""
    package, main = document.package, document.main_part
    kinds = _NOTE_PARTS if package.within else (*_NOTE_PARTS, *_OTHER_PARTS)
    found, faults = {main: "main"}, package.faults()
    for relationship in package.relationships(main.name).values():
        if relationship.kind in kinds and not relationship.external:
            for member in package.namesakes(names.resolve(main.name, relationship.target))[:1]:
                if member.name not in faults or package.salvage:
                    found.setdefault(member, relationship.kind)
    for member in read:  # Whatever the relationship's type, it was read as one.
        found.setdefault(member, "story")
    return ((kind, member) for member, kind in found.items())


def _characters(story: Story) -> int:
    return sum(
        run.item.characters if isinstance(run.item, Equation) else len(run.text) * run.literal
        for paragraph in paragraphs(story.blocks)
        for run in paragraph.runs
    )
