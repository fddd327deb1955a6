"""A Word package's stories. Each part is read once, when a view first asks for it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple, TypeVar

from docx2md import style_map
from docx2md.cover.records import Member
from docx2md.errors import InvalidPackageStructure
from docx2md.lazy import lazy
from docx2md.log import Abandoned
from docx2md.model.annotations import Annotations, Diagnostic
from docx2md.model.blocks import NoteMark, Story, XmlSpan
from docx2md.model.references import Import
from docx2md.opc import names, xml
from docx2md.opc.package import DECLINES, Package
from docx2md.opc.xml import Element, tag_of
from docx2md.profile import Profile, rules_of
from docx2md.wml import colours, main_part, notes
from docx2md.wml.cascade import Formats
from docx2md.wml.containers import inner_package
from docx2md.wml.draft import Draft, Scope, Tally, Watcher
from docx2md.wml.numbering import Numbering
from docx2md.wml.paragraphs import BlockReader, read_story
from docx2md.wml.runs import InlineReader
from docx2md.wml.styles import Styles
from docx2md.wml.vocabulary import (
    STRICT,
    W,
    child,
    count_text,
    from_strict,
    switched_on,
    transitional,
    transitional_name,
)

_T = TypeVar("_T")

# A tree takes about ten times its XML, so a larger main part is read and dropped block by block.
_WHOLE = 1 << 17


class StoryPart(NamedTuple):
    """A log's entry for a part that stories were read from."""

    within: Import | None
    member: Member
    outside_stories: int
    """Its characters that belong to no story, such as a note separator's."""


class Reader:
    """One document under one profile, as one view or one piece of work reads it.

    With `locate`, each block knows its place in its part. `glossary` is the part whose styles and
    numbering apply, if not the main part's.
    """

    def __init__(
        self, package: Package, profile: Profile, locate: bool, glossary: str | None = None
    ) -> None:
        self.package, self.profile, self.rules = package, profile, rules_of(profile)
        self.main_part = package.once("main part", main_part.find_main_part)
        self.spans: dict[Element, XmlSpan] | None = {} if locate else None
        self._home = glossary or self.main_part.name
        self.tally = Tally()
        self.page_colour = colours.UNKNOWN
        self.body = Annotations()
        """Those of the main story whose pages this is shown on, unless it is that story."""
        self._imported: set[str] = set()
        self.watcher: Watcher | None = None
        self.inline_reader: Any = InlineReader

    def _like_this(self, package: Package) -> "Reader":
        return Reader(package, self.profile, self.spans is not None, self._home)

    def _once(self, key: Hashable, work: Callable[["Reader"], _T]) -> _T:
        locate = self.spans is not None

        def afresh(package: Package) -> _T:
            own = self._like_this(package)
            if package.within:
                own.body = self.body
            return work(own)

        return self.package.once((key, self.profile, locate, self._home), afresh)

    @lazy
    def styles(self) -> Styles:
        return self._once("styles", Reader._read_styles)

    def _read_styles(self) -> Styles:
        found = Styles(self.optional("styles"), style_map.roles(vars(self.profile)["style_map"]))
        for said in () if self.package.within else found.mistakes():
            self.package.log.add(Diagnostic("style_map", self.main_part.name, said))
        return found

    @lazy
    def formats(self) -> Formats:
        return self._once("formats", lambda own: Formats(own.styles, own.profile))

    @lazy
    def numbering(self) -> Numbering:
        return self._once("lists", lambda own: Numbering(own.optional("numbering"), own.styles))

    @lazy
    def settings(self) -> Element | None:
        root = self._once("settings", lambda own: own.optional("settings"))
        return None if root is None else transitional(root)

    @lazy
    def even_pages_differ(self) -> bool:
        return switched_on(child(self.settings, W + "evenAndOddHeaders"))

    @property
    def kind(self) -> str:
        return main_part.KINDS.get(self.package.media_type(self.main_part.name).lower(), "docx")

    def conformance(self) -> Literal["strict", "transitional"]:
        """It checks the main part's root, without parsing the body."""
        opening = next(self.package.content(self.main_part), b"")
        tag = xml.root_tag(opening, self.main_part.name)
        main_part.check_root(tag, self.main_part)
        return "strict" if tag.startswith(STRICT) else "transitional"

    def related(self, kind: str) -> str | None:
        package = self.package
        name = package.related(self._home, kind)
        if name is None and package.salvage:
            listings = {"_rels/.rels", names.relationships_name(self._home)}
            if package.contents.damage or listings & package.faults().keys():
                return f"word/{kind}.xml"  # The relationships may be what was lost.
        return name

    def optional(self, kind: str) -> Element | None:
        name = self.related(kind)
        if name and not self.package.namesakes(name):
            Scope(self, self._home).report("missing_part", name)
        return self.package.optional(name) if name else None

    def parse(self, member: Member) -> Element:
        root = self.package.parse(member)
        if self.spans is not None and member.name not in self.package.faults():
            from docx2md.opc.spans import element_spans

            self.spans.update(element_spans(self.package.read(member), root, member.name))
        return transitional(root)

    def import_body(self, member: Member, into: str) -> tuple[Scope, Iterator[Element]]:
        """The body of the document that `member` holds, which the part `into` imports."""
        log, host = self.package.log, self.package.within
        via = "" if into == self.main_part.name else f"{into}!"
        first = prefix = f"{self.package.named(via + member.name)}!"
        if prefix in self._imported:  # Imported again, it has notes of its own and costs as much.
            prefix += f"{len(self._imported)}!"
        self._imported.add(prefix)
        inner = self._inner(where := Import(prefix, member.ordinal, host))
        if prefix != first:
            size = sum(each.size for each in inner.package.members)
            log.spend("repeated_bytes", size, "parts that are shown again")
        inner.conformance()  # It declines what is no Word document.
        log.add(where)
        return Scope(inner, inner.main_part.name), inner._body(streamed=False)

    def _inner(self, where: Import) -> "Reader":
        package = inner_package(self.package, where)
        try:
            return Reader(package, self.profile, locate=False)
        except InvalidPackageStructure as fault:  # In salvage, it is the damage that lost the part.
            raise package.contents.damage or fault from None

    def _place(self, member: Member) -> Import:
        return Import(f"{self.package.named(member.name)}!", member.ordinal, self.package.within)

    def embedded(self, member: Member) -> Package:
        """The package that `member` holds."""
        return inner_package(self.package, self._place(member))

    def check_embedded(self, member: Member) -> None:
        """Raise unless `member` holds a Word document."""
        self._inner(self._place(member)).conformance()

    def hold(self, member: Member, packed: bytes) -> Import:
        """Let the ZIP `packed` stand for what `member` holds, and give the place of its parts."""
        inner_package(self.package, self._place(member), packed)
        return self._place(member)

    def document(self, within: Import | None) -> "Reader":
        """Of the outermost reader: itself, or an import at any depth."""
        if within is None:
            return self
        inner = self.document(within.host)._inner(within)
        inner.body = self.main.annotations
        return inner

    def documents(self) -> list["Reader"]:
        """Of the outermost reader: itself, and all that the stories read so far import."""
        return [self, *map(self.document, self.package.log.all(Import))]

    @lazy
    def main(self) -> Story:
        return self._once("main", Reader._main)

    def _main(self) -> Story:
        """A long body with a black shape is read twice, since what it covers may be dropped."""
        if self.main_part.size > _WHOLE and self.spans is None:
            with suppress(Abandoned):
                return self._once("streamed main", lambda own: own._read_main(streamed=True))
        return self._read_main(streamed=False)

    def _read_main(self, *, streamed: bool) -> Story:
        scope = Scope(self, self.main_part.name)
        draft = Draft(Story("main", scope.name), scope)
        BlockReader(draft).read_all(self._body(streamed=streamed))
        if streamed and draft.covers:
            raise Abandoned
        draft.annotations.page_colour = self.page_colour
        return draft.story

    def _body(self, *, streamed: bool) -> Iterator[Element]:
        member, outside = self.main_part, 0
        if streamed:
            for root in self.package.grow(member):
                self._begin(root)
                last = root[-1] if len(root) else root
                if len(root) < 3 and transitional_name(tag_of(last)) == W + "body":
                    rename = from_strict if tag_of(root).startswith(STRICT) else transitional
                    yield from map(rename, last[:-1])
                    del last[:-1]
            transitional(root)
        else:
            root = self.parse(member)
            self._begin(root)
        for element in root:
            if element.tag == W + "body":
                yield from map(transitional, element[:])
            elif element.tag == W + "background":
                outside += count_text(element)
            else:
                yield element
        self.package.log.add(StoryPart(self.package.within, member, outside))
        # The pull parser is in a cycle, and would hold the tree until a collection. The last block
        # stays, since lxml takes quadratic time to detach an element that is still referred to.
        was_pulled = streamed or self.package.salvage
        for element in root if was_pulled and self.spans is None else ():
            del element[:-1]

    def _begin(self, root: Element) -> None:
        main_part.check_root(tag_of(root), self.main_part)
        has_own = len(root) and transitional_name(tag_of(root[0])) == W + "background"
        if self.package.within:  # It is shown on its host's pages.
            return
        if not has_own:
            self.page_colour = colours.WHITE
        elif len(root) > 1:
            shown = switched_on(child(self.settings, W + "displayBackgroundShape"))
            self.page_colour = colours.page(transitional(root[0])) if shown else colours.WHITE

    def _from_part(
        self, name: str | None, read: Callable[[Scope, Element], tuple[_T, int]]
    ) -> _T | None:
        """Read a part whose text was asked for, so that a fault in it is an error.

        `read` gives its stories, and the number of characters that are in none of them.
        """
        package, member, root = self.package, None, None
        with package.tolerating(name or "", needed=True):
            if name and (member := package.part(name)):
                root = self.parse(member)
            elif name:
                Scope(self, self.main_part.name).report("missing_part", name)
        if member is None or root is None:
            return None
        found, outside = read(Scope(self, member.name), root)
        package.log.add(StoryPart(package.within, member, outside))
        return found

    def notes(self, kind: str) -> dict[str, Story]:
        """By id, this document's own footnotes, endnotes or comments."""

        def work(own: Reader) -> dict[str, Story]:
            def read(scope: Scope, root: Element) -> tuple[dict[str, Story], int]:
                own._take_pages()
                threads = own.optional("commentsExtended") if kind == "comment" else None
                return notes.read_notes(scope, root, kind, threads)

            return own._from_part(own.related(kind + "s"), read) or {}

        return self._once(kind, work)

    def note(self, mark: NoteMark) -> Story | None:
        story = self.document(mark.within).notes(mark.kind).get(mark.story)
        if story is None:
            Scope(self, self.main_part.name).report("missing_note", mark.story)
        return story

    def header_or_footer(self, part: str) -> Story | None:
        """The header or footer in one part, however many sections share it."""

        def work(own: Reader) -> Story | None:
            own._take_pages()
            return own._from_part(part, _read_header_or_footer)

        return self._once(("header_or_footer", names.part_key(part)), work)

    def _take_pages(self) -> None:
        if not self.package.within:
            self.body = self.main.annotations
        self.page_colour = self.body.page_colour

    @lazy
    def has_backdrop_in_margins(self) -> bool:
        """Whether a header or footer has a drawing that may reach behind the body's text.

        They were not asked for, so their faults and costs go unsaid.
        """
        package = Package(self.package.contents, self.package.log.apart(), False, None)
        reader, main = Reader(package, self.profile, False), self.main_part.name
        for each in package.relationships(main).values():
            if each.kind in ("header", "footer") and not each.external:
                with suppress(*DECLINES):
                    story = reader._from_part(
                        names.resolve(main, each.target), _read_header_or_footer
                    )
                    if story and any(is_tall for _, is_tall in story.annotations.backdrops):
                        return True
        return False

    def glossary(self) -> Story | None:
        """Building blocks and prompts. They have styles and numbering of their own."""

        def read(scope: Scope, root: Element) -> tuple[Story, int]:
            bodies = root.findall(f"{W}docParts/{W}docPart/{W}docPartBody")
            story = read_story("glossary", scope, (block for body in bodies for block in body))
            return story, count_text(root) - sum(map(count_text, bodies))

        name = self.related("glossaryDocument")
        own = Reader(self.package, self.profile, self.spans is not None, name)
        return own._once("glossary", lambda own: own._from_part(name, read))


def _read_header_or_footer(scope: Scope, root: Element) -> tuple[Story, int]:
    return read_story("footer" if root.tag == W + "ftr" else "header", scope, root), 0
