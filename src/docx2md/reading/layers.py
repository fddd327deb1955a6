"""One source's layers, from cover to stories. Each is built when a view first needs it."""

from functools import cached_property

from docx2md.cover.records import Cover, Member
from docx2md.cover.scan import scan
from docx2md.limits import Limits
from docx2md.model.annotations import Diagnostic
from docx2md.model.selection import Selection
from docx2md.opc.package import Budget, Package
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.storage.sources import Source
from docx2md.wml import main_part
from docx2md.wml.reader import Reader


class Reading:
    def __init__(self, source: Source, profile: Profile, limits: Limits, *, salvage: bool) -> None:
        self.source = source
        self.profile = profile
        self.limits = limits
        self.salvage = salvage

    @cached_property
    def cover(self) -> Cover:
        return scan(self.source, self.limits)

    @cached_property
    def package(self) -> Package:
        budget = Budget(self.limits)
        return main_part.open_package(self.source, self.cover, budget, salvage=self.salvage)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.package, self.profile)

    @cached_property
    def locating_reader(self) -> Reader:
        """It keeps whole trees, which the ordinary reader does not."""
        package = Package(
            self.source, self.package.members, Budget(self.limits), salvage=self.salvage
        )
        package.faults = self.package.faults
        return Reader(package, self.profile, locate=True)

    @cached_property
    def selection(self) -> Selection:
        return stories.selection(self.reader)

    @property
    def salvaged(self) -> bool:
        """Whether what has been read so far took salvage."""
        return self.salvage and any(package.faults for package in self._packages())

    def resource(self, part: str, reader: Reader | None = None) -> tuple[Package, Member]:
        """The part that the model names, which may lie in an imported document."""
        owner = (reader or self.reader).owner(part)
        return owner.package, owner.package.namesakes(part.removeprefix(owner.prefix))[0]

    def _readers(self) -> list[Reader]:
        return [vars(self)[name] for name in ("reader", "locating_reader") if name in vars(self)]

    def _packages(self) -> list[Package]:
        imported = [
            inner.package for reader in self._readers() for inner in reader.imports.values()
        ]
        return [self.package, *imported] if "package" in vars(self) else []

    def diagnostics(self) -> dict[Diagnostic, int]:
        """What has been reported so far, and how often."""
        found = {
            Diagnostic("faulty_part", part, f"{type(fault).__name__}: {fault.message}"): 1
            for package in self._packages()
            for part, fault in package.faults.items()
        }
        for reader in self._readers():
            found |= reader.diagnostics
        return found
