"""A file as the rows of the table search it, and what they find there."""

from collections.abc import Iterator

from docx2md.errors import Error, ResourceLimit
from docx2md.hiding.properties import Property, properties
from docx2md.hiding.steps import swept
from docx2md.hiding.sweep import Sighting, Sweep
from docx2md.lazy import lazy
from docx2md.model.blocks import Story, with_attachments
from docx2md.opc.package import DECLINES, Package
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import Reading


class Subject:
    def __init__(self, reading: Reading, inventory: Inventory | None) -> None:
        """Without an `inventory`, it is no package, and only its bytes can be searched."""
        self.reading, self.inventory = reading, inventory
        self.reader = inventory.reader if inventory else None
        self.whole = reading.afresh()
        """It has a log of its own, since looking into a part here does not interpret it."""
        self.tops = list(inventory.stories) if inventory else []
        if any(each.annotations.revisions or each.annotations.concealed for each in self.every()):
            # What this profile removed may hold fields, hidden text or further changes.
            self.whole = reading.afresh(Profile(tracked="all", concealed=True))
            self.tops = list(Inventory(self.whole).stories) or self.tops

    def every(self) -> Iterator[Story]:
        return (story for top in self.tops for story in with_attachments(top))

    @lazy
    def packages(self) -> list[Package]:
        """Its own, and those of the documents that it imports."""
        inner = self.reader.documents()[1:] if self.reader else []
        return [self.inventory.package, *(e.package for e in inner)] if self.inventory else []

    @lazy
    def stories(self) -> list[Story]:
        """Each once, under the id that `observe` gives it."""
        try:
            return list(stories.each_once(self.whole.reader, [])) if self.reader else []
        except DECLINES:  # Something that is deleted is faulty.
            self.whole = self.reading.afresh()
            return list(stories.each_once(self.whole.reader, []))

    @lazy
    def sweep(self) -> Sweep | None:
        """It keeps changes and comments, so that what they hold is found too."""
        if self.reader is None:
            return None
        reading = (
            self.whole
            if self.whole.profile.tracked == "all"
            else self.reading.afresh(Profile(tracked="all"))
        )
        try:
            return swept(reading, frozenset({"tracked_changes", "comments"}), makes_copy=False)
        except (*DECLINES, RecursionError) as error:
            fault = error if isinstance(error, Error) else ResourceLimit("it nests too deeply")
            if not self.reading.package.faults():  # Else the audit has that to say already.
                self.whole.package.do_without(self.reader.main_part.name, fault)
            return None

    def swept(self, kind: str) -> list[Sighting]:
        sweep = self.sweep
        return [*sweep.found.get(kind, ()), *sweep.undecided.get(kind, ())] if sweep else []

    @lazy
    def properties(self) -> list[Property]:
        found = self.stories
        return properties(self.whole.reader, found) if self.reader else []
