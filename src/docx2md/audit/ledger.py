"""The text ledger: every character in the stories' XML is rendered, or left out for a reason.

The total is counted from a second parse that shares no logic with the reader, and what is rendered
is counted in the Markdown. So text that the reader or the writer drops shows as unaccounted.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from docx2md.cover.records import Member
from docx2md.markdown.writer import Writer
from docx2md.model.blocks import Story, copied, paragraphs, with_attachments
from docx2md.model.references import Import
from docx2md.opc import names
from docx2md.opc.package import DECLINES
from docx2md.profile import SWITCHES
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import ParagraphNode, descend, shows
from docx2md.wml.reader import Reader, StoryPart

_TRACER = "\ud800"  # No XML can hold it.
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


def ledger(reading: Reading, stories: list[Story]) -> Ledger:
    """`stories` are all that the document has at the top, whether or not they are shown."""
    reader, selection, total, left_out = reading.reader, reading.selection, 0, Counter[str]()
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

    rendered, dropped, written = _written(reading)
    left_out.update(dropped)
    shown = {id(story.annotations) for story in selection.stories}
    for top in stories:
        for story in with_attachments(top):
            left_out.update(story.annotations.left_out)
            total += story.annotations.beside
            if id(story.annotations) in shown:
                # Two headers that read the same are written once.
                left_out["repeated"] += _characters(story) * (id(top.annotations) not in written)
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
    return sum(run.counted for paragraph in paragraphs(story.blocks) for run in paragraph.runs)


def _written(reading: Reading) -> tuple[int, Counter[str], set[int]]:
    """How many counted characters the Markdown has, how many the dialect leaves out on purpose,
    and the identities of its stories' annotations.

    Markup has letters too. So the real writer writes a copy in which each counted character is a
    tracer, and the tracers are counted in what it gives.
    """
    selection, body = reading.selection, Writer(reading).body_stories()
    copies = {story: copied(story) for story in (*body, *selection.notes.values())}
    structures = {copy: reading.build(copy) for copy in copies.values()}
    notes = {id: copies[note] for id, note in selection.notes.items()}
    writer = _Tracing(reading, selection._replace(notes=notes), structure=structures.__getitem__)
    untraced, dropped = 0, Counter[str]()
    for node in descend(node for nodes in structures.values() for node in nodes):
        if isinstance(node, ParagraphNode):
            kept, whole = writer.inline.kept(node), sum(run.counted for run in node.runs)
            dropped["page_numbers"] += whole - sum(run.counted for run in kept)
            untraced += node.typed  # It is the label now, which a list's marker may stand for.
            if not shows(node.runs):  # Markdown has no paragraph of spaces alone.
                untraced += whole
                continue
            node.runs = [replace(run, text=_TRACER * run.counted or run.text) for run in kept]
    markdown = writer.document(node for story in body for node in structures[copies[story]])
    return markdown.count(_TRACER) + untraced, dropped, {id(s.annotations) for s in copies}


class _Tracing(Writer):
    def repeat(self, text: str) -> str:
        """A merged cell's text counts once, however many positions it fills."""
        return ""
