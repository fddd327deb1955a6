"""One view's way into a file, from its cover up to the structure of its stories."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from docx2md.cover.records import Cover, Member
from docx2md.cover.scan import scan
from docx2md.lazy import lazy
from docx2md.limits import Limits
from docx2md.log import Log, Memo
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import NoteMark, Story, paragraphs, with_attachments
from docx2md.model.references import PartName
from docx2md.model.selection import Selection
from docx2md.opc.encryption import Password
from docx2md.opc.package import Fault, Package, open_package
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.storage.sources import Source
from docx2md.structure.builder import build
from docx2md.structure.lines import body_of
from docx2md.structure.nodes import Node
from docx2md.wml.containers import contents_of, package_at
from docx2md.wml.reader import Reader

if TYPE_CHECKING:
    from docx2md.structure.outline import Outline


class File(NamedTuple):
    """What all the views of one document share."""

    source: Source
    limits: Limits
    salvage: bool
    password: Password | None
    memo: Memo


class Reading:
    """Each layer is read when the view needs it, or taken from the memo if another view did."""

    def __init__(self, file: File, profile: Profile, locate: bool = False) -> None:
        self.source, self.profile, self.salvage = file.source, profile, file.salvage
        self.log = Log(file.limits, file.memo)
        self._file, self._locate = file, locate

    def afresh(self, profile: Profile | None = None, *, locate: bool = False) -> "Reading":
        """Another reading of the same file, with an empty log."""
        return Reading(self._file, profile or self.profile, locate)

    @lazy
    def cover(self) -> Cover:
        return self.log.once("cover", lambda log: scan(self.source, log.limits))

    @lazy
    def package(self) -> Package:
        how = self.log.limits, self.salvage, self._file.password
        contents = self.log.once("contents", lambda _: contents_of(self.source, self.cover, *how))
        return open_package(contents, self.log, self.salvage, None)

    @lazy
    def reader(self) -> Reader:
        return Reader(self.package, self.profile, self._locate)

    @lazy
    def selection(self) -> Selection:
        return stories.selection(self.reader)

    def structure(self, story: Story, *, infer: bool = False) -> list[Node]:
        """As the profile has it, or with `infer` inferred whatever the profile says."""
        infer = infer or self.profile.infer
        key = "structure", id(story.blocks), infer  # The memo keeps every story's blocks alive.
        return self.log.once(key, lambda _: self.build(story, infer=infer))

    def build(self, story: Story, *, infer: bool = False) -> list[Node]:
        """Its structure afresh, which no other view shares."""
        if not (infer or self.profile.infer):
            return build(story, self.profile)
        main = self.reader.main.blocks
        body = self.log.once(("body", id(main)), lambda _: body_of(main))
        return build(story, self.profile, body)

    def outline(self, story: Story) -> "Outline":
        """What a number means does not depend on how the Markdown is written."""
        if story not in self._outlines:  # It is asked for at every block that is cited.
            from docx2md.structure.outline import Outline

            nodes = self.structure(story, infer=True)
            self._outlines[story] = self.log.once(("outline", id(nodes)), lambda _: Outline(nodes))
        return self._outlines[story]

    @lazy
    def _outlines(self) -> "dict[Story, Outline]":
        return {}

    def path(self, story: Story, block: str | None) -> str | None:
        """What cites a block. One in a note, comment or text box is cited by what holds that."""
        if block and (own := self.outline(story).path(block)):
            return own
        if story.kind == "main":
            return None
        main = self.reader.main
        if printed := main.annotations.note_numbers.get(story.id):
            return f"{story.kind} {printed[1]}"
        host = self._hosts.get(story.id) or self._hosts.get(id(story.annotations))
        return host and self.outline(main).path(host)

    @lazy
    def _hosts(self) -> dict[object, str]:
        """The body's blocks, by the id of a comment or the annotations of a box that they hold."""
        main = self.reader.main
        found: dict[object, str] = {
            n: str(r.start[0]) for n, r in main.annotations.comment_ranges.items()
        }
        for host in paragraphs(main.blocks):
            found |= {
                id(s.annotations): host.id for a in host.attachments for s in with_attachments(a)
            }
            for run in host.runs:
                if isinstance(run.item, NoteMark):
                    found.setdefault(run.item.story, host.id)
        return found

    def resource(self, part: PartName) -> tuple[Package, Member]:
        """The part that the model names, which may lie in an imported document."""
        package = package_at(self.package, part.within)
        return package, package.namesakes(part.name)[0]

    @property
    def salvaged(self) -> bool:
        """Whether what this view has read was recovered from a damaged file."""
        return self.salvage and bool(self.log.all(Fault))

    def diagnostics(self) -> Counter[Diagnostic]:
        """What this view could not read, and how often."""
        first: dict[str, Diagnostic] = {}
        for part, error, message in self.log.all(Fault):
            said = f"{error.__name__}: {message}"
            first.setdefault(part, Diagnostic("faulty_part", str(part), said))
        return Counter([*first.values(), *self.log.all(Diagnostic)])
