"""A Word package's stories, each read when it is first asked for."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from docx2md.cover.records import Member
from docx2md.cover.scan import scan
from docx2md.errors import InvalidPackageStructure
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Story, XmlSpan
from docx2md.opc import xml
from docx2md.opc.package import PART_FAULTS, Package
from docx2md.opc.xml import Element, tag_of
from docx2md.profile import Profile
from docx2md.storage.sources import BytesSource
from docx2md.wml import main_part, notes
from docx2md.wml.cascade import Formats
from docx2md.wml.draft import Draft, Scope
from docx2md.wml.numbering import Numbering
from docx2md.wml.paragraphs import BlockReader, read_story
from docx2md.wml.sections import read_section
from docx2md.wml.styles import Styles
from docx2md.wml.vocabulary import (
    W,
    child,
    count_text,
    switched_on,
    transitional,
    transitional_name,
)

_T = TypeVar("_T")

# A tree takes about ten times its XML, so a larger main part is read and dropped block by block.
_WHOLE = 1 << 20


class Reader:
    """One document, for one profile. With `locate`, each block knows its place in its part."""

    def __init__(
        self, package: Package, profile: Profile, *, locate: bool = False, prefix: str = ""
    ) -> None:
        self.package = package
        self.profile = profile
        self.prefix = prefix
        self.main_part = main_part.find_main_part(package)
        self.spans: dict[Element, XmlSpan] | None = {} if locate else None
        self.diagnostics: Counter[Diagnostic] = Counter()
        self.imports: dict[str, Reader] = {}
        """By prefix, the documents imported at any depth so far."""
        self.story_parts: list[Member] = []
        """The parts that stories have been read from."""
        self.outside_stories = 0
        """Characters in those parts that belong to no story, such as a note separator's."""
        self.host_part: Member | None = None
        """If this document is imported, the member of the outermost package that holds it."""
        self._depth = 0
        self._shown: set[int] = set()
        self._notes: dict[str, dict[str, Story]] = {}
        self._furniture: dict[str, Story | None] = {}

    @cached_property
    def styles(self) -> Styles:
        # The list of styles that Word could offer is half of the part's parsing time.
        return Styles(self.optional("styles", skipping=b"w:latentStyles"))

    @cached_property
    def formats(self) -> Formats:
        return Formats(self.styles, miku=self.profile.name == "miku")

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering(self.optional("numbering"), self.styles)

    @cached_property
    def root_tag(self) -> str:
        """The main part's root, checked without parsing the body."""
        opening = next(self.package.content(self.main_part), b"")
        tag = xml.root_tag(opening, self.main_part.name)
        main_part.check_root(tag, self.main_part)
        return tag

    def related(self, kind: str) -> str | None:
        name = self.package.related(self.main_part.name, kind)
        if name is None and self.package.salvage and self.package.faults:
            return f"word/{kind}.xml"  # The relationships may be what was lost.
        return name

    def optional(self, kind: str, skipping: bytes = b"") -> Element | None:
        name = self.related(kind)
        if name and not self.package.namesakes(name):
            self._missing(name)
        return self.package.optional(name, skipping) if name else None

    def _missing(self, name: str) -> None:
        Scope(self, self.main_part.name).report("missing_part", name)

    def parse(self, member: Member) -> Element:
        if self.spans is None:
            return transitional(self.package.parse(member))
        from docx2md.opc.spans import element_spans

        root = self.package.parse(member)
        if member.name not in self.package.faults:
            self.spans.update(element_spans(self.package.read(member), root, member.name))
        return transitional(root)

    def charge_repeat(self, member: Member) -> None:
        if member.ordinal in self._shown:
            self.package.budget.spend("repeated_bytes", member.size, "parts that are shown again")
        self._shown.add(member.ordinal)

    def imported(self, member: Member, data: bytes) -> tuple[Scope, Iterator[Element]]:
        """The body of the document that an `altChunk` holds."""
        budget, source = self.package.budget, BytesSource(data)
        budget.limits.check("embedding_depth", self._depth + 1, "documents inside documents")
        cover = scan(source, budget.limits)
        package = main_part.open_package(source, cover, budget, salvage=self.package.salvage)
        prefix = f"{self.prefix}{member.name}!"
        if prefix in self.imports:  # Imported again, it has notes of its own and costs as much.
            size = sum(inner.size for inner in cover.members)
            budget.spend("repeated_bytes", size, "parts that are shown again")
            prefix += f"{len(self.imports)}!"
        try:
            inner = Reader(package, self.profile, prefix=prefix)
        except InvalidPackageStructure as fault:  # In salvage, it is the damage that lost the part.
            raise cover.reason or fault from None
        inner.root_tag  # noqa: B018 - declines what is no Word document
        inner.diagnostics, inner.imports = self.diagnostics, self.imports
        inner.host_part, inner._depth = self.host_part or member, self._depth + 1
        self.imports[prefix] = inner
        return Scope(inner, inner.main_part.name), inner._body()

    def owner(self, name: str) -> "Reader":
        """The document that a part's name or a note's id belongs to."""
        return self.imports.get(name[: name.rfind("!") + 1], self)

    @cached_property
    def main(self) -> Story:
        draft = Draft(Story("main", self.main_part.name), Scope(self, self.main_part.name))
        BlockReader(draft).read_all(self._body())
        sections = draft.annotations.sections
        if not sections or sections[-1].last_block < draft.block - 1:
            read_section(draft, None)
        return draft.story

    def _body(self) -> Iterator[Element]:
        member = self.main_part
        self.story_parts.append(member)
        if member.size <= _WHOLE or self.spans is not None:
            root = self.parse(member)
            main_part.check_root(tag_of(root), member)
        else:
            for root in self.package.grow(member):
                main_part.check_root(tag_of(root), member)
                last = root[-1] if len(root) else root
                if len(root) < 3 and transitional_name(tag_of(last)) == W + "body":
                    finished = len(last) - 1
                    yield from map(transitional, last[:finished])
                    del last[:finished]
            transitional(root)
        for element in root:
            if element.tag == W + "body":
                yield from element[:]
            elif element.tag == W + "background":
                self.outside_stories += count_text(element)
            else:
                yield element

    def _from_part(self, name: str | None, read: Callable[[Scope, Element], _T]) -> _T | None:
        """Read a part whose text was asked for, so that a fault in it is an error."""
        try:
            member = self.package.part(name) if name else None
            if member is None:
                if name:
                    self._missing(name)
                return None
            root = self.parse(member)
        except PART_FAULTS as fault:
            if not (self.package.salvage and name):
                raise
            self.package.faults.setdefault(name, fault)
            return None
        self.story_parts.append(member)
        return read(Scope(self, member.name), root)

    def notes(self, kind: str) -> dict[str, Story]:
        """By id, this document's own footnotes, endnotes or comments."""
        if kind not in self._notes:

            def read(scope: Scope, root: Element) -> dict[str, Story]:
                threads = self.optional("commentsExtended") if kind == "comment" else None
                stories, skipped = notes.read_notes(scope, root, kind, threads)
                self.outside_stories += skipped
                return stories

            self._notes[kind] = self._from_part(self.related(kind + "s"), read) or {}
        return self._notes[kind]

    def note(self, story_id: str) -> Story | None:
        kind, _, name = story_id.partition(":")
        story = self.owner(name).notes(kind).get(story_id)
        if story is None:
            Scope(self, self.main_part.name).report("missing_note", story_id)
        return story

    def furniture(self, kind: str, part: str) -> Story | None:
        """The header or footer in one part, however many sections share it."""
        if part not in self._furniture:
            self._furniture[part] = self._from_part(
                part, lambda scope, root: read_story(kind, scope, root)
            )
        return self._furniture[part]

    @cached_property
    def settings(self) -> Element | None:
        root = self.optional("settings")
        return None if root is None else transitional(root)

    @cached_property
    def even_pages_differ(self) -> bool:
        return switched_on(child(self.settings, W + "evenAndOddHeaders"))

    @cached_property
    def glossary(self) -> Story | None:
        """Building blocks and prompts. They have styles and numbering of their own."""

        def read(scope: Scope, root: Element) -> Story:
            own = Reader(self.package, self.profile, prefix=self.prefix)
            own.main_part = self.story_parts[-1]
            own.spans, own.diagnostics, own.imports = self.spans, self.diagnostics, self.imports
            bodies = root.findall(f"{W}docParts/{W}docPart/{W}docPartBody")
            self.outside_stories += count_text(root) - sum(map(count_text, bodies))
            blocks = (block for body in bodies for block in body)
            return read_story("glossary", Scope(own, scope.part), blocks)

        return self._from_part(self.related("glossaryDocument"), read)
