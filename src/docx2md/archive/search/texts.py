"""All that can be searched in one stored file, and why the rest cannot."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from docx2md.archive import contents
from docx2md.archive.database import Database
from docx2md.document import Document, viewed
from docx2md.errors import (
    Encrypted,
    Error,
    InvalidPackageStructure,
    InvalidZipStructure,
    Io,
    UnsupportedFeature,
)
from docx2md.hiding.properties import properties
from docx2md.model.blocks import Picture, Story, paragraphs, with_attachments
from docx2md.opc.package import DECLINES
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.layers import Reading

TEXT = "text"
UNSEEN = ("concealed", "hidden", "unused")
"""Where words are that Word does not show. A hit there quotes no more than was asked for."""

_SHOWN = Profile(headers=True, comments=True)
# With deletions shown too, a replaced word would run into its replacement, and neither be found.
_ALL, _BEFORE = Profile("full", tracked="final"), replace(_SHOWN, tracked="original")
# These are the file's own doing. Any other failure may be that of the machine, such as its memory.
_LASTING = (Encrypted, InvalidPackageStructure, InvalidZipStructure, UnsupportedFeature)
_LOSSES = ("faulty_part", "unread_object", "unsupported_import", "unsupported_text")


class Block(NamedTuple):
    sha256: str
    where: str
    story: str
    id: str
    text: str
    path: str = ""


class Shortfall(NamedTuple):
    error: str
    """The class of the error that left the file unread, or nothing if it was read in part."""
    message: str


class Text(NamedTuple):
    blocks: list[Block]
    shortfall: Shortfall | None
    is_lasting: bool
    """Whether another attempt would give the same."""


def read(store: Database, sha256: str) -> Text:
    try:
        with Document(contents.Stored([store], sha256), profile=_SHOWN) as document:
            faults: list[Error] = []
            blocks = viewed(document, lambda reading: list(_blocks(reading, faults)))
    except Io:
        raise
    except Error as error:
        is_lasting = isinstance(error, _LASTING) and not contents.fault(store, sha256)
        return Text([], Shortfall(type(error).__name__, error.message), is_lasting)
    lost = [warning for warning in document.warnings if warning.reason in _LOSSES]
    said = [*(fault.message for fault in faults), *map(str, lost)]
    is_lasting = not faults and all(warning.reason != "faulty_part" for warning in lost)
    return Text(blocks, Shortfall("", said[0]) if said else None, is_lasting)


def _blocks(reading: Reading, faults: list[Error]) -> Iterator[Block]:
    sha256 = reading.source.sha256
    found, known = list(stories.each_once(reading.reader, faults)), set[str]()
    unused = _unused(reading, found)
    for story in found:
        for where, id, text in _in_story(story):
            if text.strip():
                known.add(text)
                path = reading.path(story, id) or ""
                yield Block(
                    sha256, "unused" if story in unused else where, story.id, id, text, path
                )
    for where, story, id, text in chain(_unseen(reading, found), _deleted(reading, found)):
        if text.strip() and text not in known:
            known.add(text)
            yield Block(sha256, where, story.id, id, text)
    for kind, name, value in properties(reading.reader, found):
        yield Block(sha256, kind, "", name, value)


def _unused(reading: Reading, found: list[Story]) -> set[Story]:
    """Left-over headers, notes that nothing cites, and building blocks."""
    try:
        shown = {id(story.annotations) for story in reading.selection.stories}
    except DECLINES:  # A faulty part has been reported, and only the body is sure to be shown.
        shown = {id(story.annotations) for story in with_attachments(reading.reader.main)}
    return {story for story in found if id(story.annotations) not in shown}


def _unseen(reading: Reading, found: list[Story]) -> Iterator[tuple[str, Story, str, str]]:
    """Each paragraph again, whole, so that a query may have both seen and unseen words."""
    about = (story.annotations for story in found)
    if not any(each.concealed or each.hidden or "placeholder" in each.left_out for each in about):
        return
    for top in stories.each_once(reading.afresh(_ALL).reader, []):
        concealed = {str(each.block) for each in top.annotations.concealed}
        yield from (("concealed", top, str(c.block), c.text) for c in top.annotations.concealed)
        for each in paragraphs(top.blocks):
            yield "concealed" if each.id in concealed else "hidden", top, each.id, each.text


def _deleted(reading: Reading, found: list[Story]) -> Iterator[tuple[str, Story, str, str]]:
    if not any(story.annotations.revisions for story in found):
        return
    for story in stories.each_once(reading.afresh(_BEFORE).reader, []):
        yield from (("deleted", story, each.id, each.text) for each in paragraphs(story.blocks))
        # What one author inserted and another deleted is in neither reading.
        yield from (("deleted", story, str(r.block), r.text) for r in story.annotations.revisions)
        yield from (("concealed", story, str(c.block), c.text) for c in story.annotations.concealed)


def _in_story(story: Story) -> Iterator[tuple[str, str, str]]:
    for paragraph in paragraphs(story.blocks):
        yield TEXT, paragraph.id, paragraph.text
        targets = (run.link.target for run in paragraph.runs if run.link and not run.link.internal)
        yield "links", paragraph.id, " ".join(target[:2000] for target in dict.fromkeys(targets))
        pictures = (run.item for run in paragraph.runs if isinstance(run.item, Picture))
        yield "alt_text", paragraph.id, " ".join(picture.alt for picture in pictures)
