"""One question to a document, and what every selector needs in order to answer it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar

from docx2md.cover.records import Member
from docx2md.errors import NotFound, Usage
from docx2md.items import Origin, Place
from docx2md.lazy import lazy
from docx2md.model.blocks import Block, Paragraph, Story, XmlSpan, paragraphs
from docx2md.model.references import PartName
from docx2md.reading import stories
from docx2md.reading.layers import Reading
from docx2md.structure.nodes import Node, descend
from docx2md.wml.reader import Reader

_T = TypeVar("_T")


class Cited(TypedDict):
    story: str
    origin: Origin


class At(Cited):
    block: str
    path: str | None


@dataclass
class Query:
    reading: Reading
    selector: str
    argument: str | None
    story: str | None
    options: dict[str, Any]
    """Those of `level`, `regex`, `ignore_case` and `author` that were given."""

    @property
    def reader(self) -> Reader:
        return self.reading.reader

    @lazy
    def stories(self) -> list[Story]:
        return stories.select(self.reader, self.story or "main")

    def paragraphs(self) -> Iterator[tuple[Story, Paragraph]]:
        return ((story, each) for story in self.stories for each in paragraphs(story.blocks))

    def nodes(self) -> Iterator[tuple[Story, Node]]:
        """Those of each story itself, since its text boxes are stories of their own."""
        for story in self.stories:
            yield from ((story, n) for n in descend(self.reading.structure(story), attached=False))

    def origin_of(self, member: Member, xml_span: XmlSpan | None = None) -> Origin:
        if not self.reading.package.contents.in_the_file:
            return Origin(member.name, member.ordinal, None, None, xml_span)
        return Origin(member.name, member.ordinal, member.header_offset, member.raw_span, xml_span)

    def origin(self, part: PartName, xml_span: XmlSpan | None = None) -> Origin:
        """What lies in an imported document has that document's member as its origin."""
        package, within = self.reading.package, part.within
        while within and within.host:
            within = within.host
        if within:
            return self.origin_of(package.members[within.ordinal])
        return self.origin_of(package.namesakes(part.name)[0], xml_span)

    def cite(self, story: Story, block: Block | None = None) -> Cited:
        span = block.xml_span if block else None
        return {"story": story.id, "origin": self.origin(story.part, span)}

    def at(self, story: Story, block: Block) -> At:
        return {
            **self.cite(story, block),
            "block": block.id,
            "path": self.reading.path(story, block.id),
        }

    def place(self, story: Story, block: str | None) -> Place:
        return Place(story.id, block, self.reading.path(story, block))

    def nth(self, found: Sequence[_T], argument: str | None = None) -> Sequence[_T]:
        """All of `found`, or the one that the argument counts to from 1."""
        argument = self.argument if argument is None else argument
        if argument is None:
            return found
        number = whole_number(argument, f"{self.selector} takes a number from 1", least=1)
        if number > len(found):
            noun = "table" if self.selector == "cell" else self.selector
            raise NotFound(f"no {noun} {number}; {self.story or 'main'} has {len(found)}")
        return found[number - 1 : number]


def whole_number(text: str, usage: str, *, least: int) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 20 and int(text) >= least):
        raise Usage(f"{usage}, not {text!r}")
    return int(text)
