"""What the archive answers with. Plain data, which can cross between processes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from docx2md.errors import Error
from docx2md.model.annotations import Diagnostic
from docx2md.serialize import iso_time
from docx2md.storage import urls

_SHA256 = re.compile("[0-9a-f]{64}")

EventKind = Literal["ingest", "verify", "repair", "removal", "loss", "export", "replication"]


@dataclass(frozen=True)
class Entry:
    """One version of one path."""

    path: str
    version: int
    """Counted from 1 for each path. The highest is the latest. Below 1, its place is unknown."""
    sha256: str
    length: int
    modified_ns: int
    """The file's modification time, in nanoseconds since 1970; 0 if a URL gave none."""
    added: str
    """The time of ingest, in ISO 8601."""
    origin: str
    """Where the file was when it was added."""
    # These can change while it stays the same entry.
    mode: int | None = field(default=None, compare=False)
    """Its permission bits, if they were recorded."""
    touched_ns: int | None = field(default=None, compare=False, repr=False)
    """The time that the file had when it was last found unchanged, if that was another."""
    verified: str | None = field(default=None, compare=False)
    """When its bytes were last rebuilt and matched, in ISO 8601."""

    @property
    def stamp(self) -> tuple[int, int]:
        """The size and time that the file was last seen with."""
        return self.length, self.modified_ns if self.touched_ns is None else self.touched_ns

    @property
    def modified(self) -> str | None:
        """In ISO 8601, if it is known."""
        is_unknown = not self.modified_ns and urls.is_url(self.origin)
        return None if is_unknown else iso_time(self.modified_ns)

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": "docx2md.archive.entry/1",
            "source": _source(self),
            "version": self.version,
            "modified": self.modified,
            "modified_ns": self.modified_ns,
            "added": self.added,
            "origin": urls.without_secrets(self.origin),
            "mode": self.mode,
            "verified": self.verified,
        }


@dataclass(frozen=True)
class Outcome:
    """What became of one file in a run over many."""

    status: Literal["ok", "skipped", "declined"]
    path: str | None
    """The recorded path. None where it is lost, or where the store as a whole is meant."""
    sha256: str | None = None
    length: int | None = None
    note: str = ""
    """What was done, or why nothing was."""
    error: Error | None = None
    warnings: tuple[Diagnostic, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return outcome_record(self)


def outcome_record(outcome: Any) -> dict[str, Any]:
    """Of an `Outcome`, or of a batch's `Result`, which has the same attributes."""
    return {
        "schema": "docx2md.archive.outcome/1",
        "source": _source(outcome),
        "status": outcome.status,
        "error": type(outcome.error).__name__ if outcome.error else None,
        "message": outcome.error.message if outcome.error else outcome.note or "",
        "warnings": [warning._asdict() for warning in outcome.warnings],
    }


@dataclass(frozen=True)
class Damage:
    """A document that cannot be given back, or with no `sha256`, a fault that has cost none yet."""

    reason: str
    path: str | None = None
    sha256: str | None = None
    length: int | None = None
    version: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": "docx2md.archive.damage/1",
            "source": _source(self),
            "version": self.version,
            "reason": self.reason,
        }


class Verdict(list[Damage]):
    """The damage that a verification found, and how much it looked at."""

    checked: int = 0
    total: int = 0
    """How many documents were named. With a share, more than were checked."""


@dataclass(frozen=True)
class Hit:
    """A paragraph that matches a query."""

    entry: Entry
    story: str
    block: str
    snippet: str
    where: str = "text"
    """Outside the text, such as `deleted` or `people`, `block` may be a name and `story` empty."""
    is_latest: bool = True
    """Whether no later version of its path is known."""
    path: str | None = None
    """The citation of its clause. The file's path is the entry's."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": "docx2md.archive.hit/1",
            "source": _source(self.entry),
            "version": self.entry.version,
            "story": self.story,
            "block": self.block,
            "path": self.path,
            "snippet": self.snippet,
            "where": self.where,
            "latest": self.is_latest,
        }


class Hits(list[Hit]):
    """A search's hits, and what it could not look at."""

    searched: int = 0
    """How many files, each version counting as one."""
    unread: Sequence[Outcome] = ()
    """Those that are `declined` gave no text, and those that are `ok` only part of it."""


@dataclass(frozen=True)
class Event:
    """A line of the store's log. It has a `path` and `sha256` if it concerns one document."""

    time: str
    kind: EventKind
    outcome: Literal["success", "failure"]
    path: str | None
    sha256: str | None
    detail: str
    agent: str
    operator: str | None = None
    note: str | None = None
    version: int | None = None
    copied_from: str | None = field(default=None, compare=False)
    """In a replica, the store where it happened."""

    def to_dict(self) -> dict[str, Any]:
        return {"schema": "docx2md.archive.event/1", **vars(self)}


def is_sha256(value: object) -> bool:
    return isinstance(value, str) and bool(_SHA256.fullmatch(value))


def succeeded(entry: Entry, note: str) -> Outcome:
    return Outcome("ok", entry.path, entry.sha256, entry.length, note)


def skipped(entry: Entry, note: str) -> Outcome:
    return Outcome("skipped", entry.path, entry.sha256, entry.length, note)


def declined(subject: Entry | Damage, error: Error) -> Outcome:
    return Outcome("declined", subject.path, subject.sha256, subject.length, error=error)


def _source(subject: Entry | Outcome | Damage) -> dict[str, Any]:
    return {"path": subject.path, "sha256": subject.sha256, "length": subject.length}
