"""What a log says that its store holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from docx2md.archive.results import Entry, Event

Versions: TypeAlias = dict[tuple[str, str], set[int]]
"""By path and SHA-256. A file that is changed back is more than one version."""

_VERSION = re.compile(r".* as version (\d{1,18})(;[^/]*)?")


class History:
    def __init__(self, events: Iterable[Event]) -> None:
        self.held: Versions = {}
        self.owed: Versions = {}
        """Those added since the last gap in the log, in which a removal may have been lost."""
        self.has_gap = False
        self.given: dict[str, set[int]] = {}
        """By path, every number that a version has had. None is given twice."""
        self._removed: set[tuple[str, str]] = set()
        for event in events:
            if event.kind == "ingest" and event.path and event.sha256:
                self.given.setdefault(event.path, set()).add(version_of(event))
            elif event.kind == "removal" and event.path and event.version is not None:
                self.given.setdefault(event.path, set()).add(event.version)
            if event.kind == "loss":
                self.has_gap, self.owed = True, {}
            elif event.path and event.sha256:
                self._replay(event, (event.path, event.sha256))

    def _replay(self, event: Event, pair: tuple[str, str]) -> None:
        for versions in (self.held, self.owed):
            if event.kind == "ingest":
                versions.setdefault(pair, set()).add(version_of(event))
            elif event.kind == "removal":
                self._removed.add(pair)
                own = versions.get(pair, set())
                own -= {*own} if event.version is None else {event.version}

    def holds(self, entry: Entry) -> bool:
        return entry.version in self.held.get((entry.path, entry.sha256), ())

    def has_removed_bytes(self, entry: Entry) -> bool:
        """Whether any version of its path with its bytes was ever removed."""
        return (entry.path, entry.sha256) in self._removed

    def has_removed(self, entry: Entry) -> bool:
        return (entry.path, entry.sha256) in self._removed and not self.holds(entry)


def version_of(ingest: Event) -> int:
    """The first release gave it only in words."""
    if ingest.version is not None:
        return ingest.version
    match = _VERSION.fullmatch(ingest.detail)
    return int(match[1]) if match else 0


def unlisted(versions: Versions, entries: Iterable[Entry]) -> Iterator[tuple[str, str, int]]:
    """Those that no entry stands for. One that was recovered may do so under another number."""
    listed: Versions = {}
    for entry in entries:
        listed.setdefault((entry.path, entry.sha256), set()).add(entry.version)
    for pair, wanted in sorted(versions.items()):
        present = listed.get(pair, set())
        for version in sorted(wanted - present)[len(present - wanted) :]:
            yield *pair, version


def unknown_to(known: Iterable[Event], events: Iterable[Event]) -> list[Event]:
    """Those of `events` that another log lacks. The same thing can happen twice in a second."""
    left, found = Counter(known), []
    for event in events:
        left[event] -= 1
        if left[event] < 0:
            found.append(event)
    return found
