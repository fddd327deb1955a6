"""Where a repair finds what was lost: in the store itself, a replica, or a folder of originals."""

from contextlib import suppress

from docx2md.archive import contents, events, fixity
from docx2md.archive.database import Database
from docx2md.archive.paths import Arrival, files_under
from docx2md.archive.results import Entry
from docx2md.errors import Io
from docx2md.storage import places
from docx2md.storage.sources import Source, open_source


class Donor:
    """Gives nothing, which leaves the store to its own second copies."""

    name = "the store's own copies"

    def log(self, survey: fixity.Survey) -> events.Log | None:
        return None

    def open(self, store: Database, sha256: str) -> Source:
        return contents.Stored([store], sha256)

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        """Entries to stand in for those that `survey` finds lost."""
        return []

    def vouches(self, survey: fixity.Survey) -> bool:
        """Whether a store that has all that this has may be taken for whole."""
        return False


class Replica(Donor):
    def __init__(self, replica: Database) -> None:
        self._replica, self._survey = replica, fixity.survey(replica)
        self.name = replica.path

    def log(self, survey: fixity.Survey) -> events.Log | None:
        return self._survey.log if self._is_related(survey) else None

    def open(self, store: Database, sha256: str) -> Source:
        return contents.Stored([store, self._replica], sha256)  # Each may lack a different piece.

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        takes_all = bool(survey.untraced) and self._is_related(survey)
        ours = set(survey.catalogue.entries)
        lost = {(damage.path, damage.sha256, damage.version) for damage in survey.lost}
        listed = {(entry.path, entry.sha256) for entry in ours}
        pairs = {(path, sha256) for path, sha256, _ in lost} - listed
        return [
            entry
            for entry in self._survey.catalogue.entries
            if (entry.path, entry.sha256, entry.version) in lost
            or (
                entry not in ours
                and not survey.history.has_removed(entry)
                and not self._survey.history.has_removed(entry)
                and (
                    takes_all
                    or (None, entry.sha256) in pairs
                    # A store that was merged into this one numbers its versions apart.
                    or (entry.path, entry.sha256) in pairs
                )
            )
        ]

    def vouches(self, survey: fixity.Survey) -> bool:
        found = self._survey
        is_whole = not (found.lost or found.is_uncertain or found.history.has_gap)
        is_ahead = not {*survey.catalogue.entries} <= {*found.catalogue.entries}
        return (
            is_whole and bool(found.catalogue.entries) and self._is_related(survey) and not is_ahead
        )

    def _is_related(self, survey: fixity.Survey) -> bool:
        """Whether it has any file that the store is known to have held, if any is."""
        known = {e.sha256 for e in survey.catalogue.entries} | {d.sha256 for d in survey.lost}
        return not known or any(entry.sha256 in known for entry in self._survey.catalogue.entries)


class Originals(Donor):
    """Files are known by their bytes, so they may have been moved or renamed."""

    def __init__(self, folder: str, store: Database) -> None:
        self.name = folder
        self._unread = (
            item for item in files_under(folder, None, store.path) if isinstance(item, Arrival)
        )
        self._found: dict[str, Arrival] = {}

    def _find(self, sha256: str) -> Arrival | None:
        while sha256 not in self._found and (found := next(self._unread, None)):
            with suppress(Io), open_source(found.file) as source:
                self._found.setdefault(source.sha256, found)
        return self._found.get(sha256)

    def open(self, store: Database, sha256: str) -> Source:
        found = self._find(sha256)
        return open_source(found.file) if found else super().open(store, sha256)

    def entries(self, survey: fixity.Survey) -> list[Entry]:
        entries = []
        for damage in survey.lost:
            if damage.sha256 and (found := self._find(damage.sha256)):
                length, modified_ns, mode = places.stamp(found.file)
                facts = damage.sha256, length, modified_ns, events.now(), found.origin
                version = 1 if damage.version is None else damage.version
                entries.append(Entry(damage.path or found.path, version, *facts, mode))
        return entries
