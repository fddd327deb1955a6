"""How the archive's results are printed. Paths and text are users', so all of it is made safe."""

import logging
from collections import Counter
from typing import Self, TypeAlias

from docx2md import serialize, terminal
from docx2md.archive import Damage, Entry, Event, Hit, Hits, Outcome
from docx2md.archive.notices import LOGGER
from docx2md.archive.results import outcome_record
from docx2md.batch import Result
from docx2md.cli import console

Record: TypeAlias = Damage | Entry | Event | Hit | Outcome | Result[None]

_SHORT = 12
_WHY = {
    "Encrypted": "encrypted",
    "ResourceLimit": "past a limit of size or memory",
    "UnsupportedFeature": "in another format",
    "InvalidPackageStructure": "in another format or damaged",
    "InvalidZipStructure": "in another format or damaged",
}


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        console.message(f"note: {record.getMessage()}")


class Printer:
    """Records on standard output, as they come. `json` is an array, closed even after an error."""

    def __init__(self, format: str, quiet: bool) -> None:
        self._format = format
        self._quiet = quiet
        self._array = serialize.JsonArray()
        LOGGER.handlers, LOGGER.propagate = [_Messages()], False
        LOGGER.setLevel(logging.ERROR if quiet else logging.WARNING)

    def record(self, record: Record, *, briefly: bool = False) -> None:
        if self._format == "text":
            columns = _columns(record)
            if briefly and isinstance(record, Hit):
                *about, path = _columns(record.entry)
                columns = *about, None if record.is_latest else "(superseded)", path
            console.write(terminal.one_line("  ".join(filter(None, columns))) + "\n")
            return
        values = outcome_record(record) if isinstance(record, Result) else record.to_dict()
        as_text = serialize.json_line if self._format == "jsonl" else self._array.add
        console.write(as_text(values))

    def outcome(self, outcome: Outcome) -> None:
        if outcome.error:
            console.error(outcome.error)
        self.acknowledge(outcome)

    def outcomes(self, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            self.outcome(outcome)

    def acknowledge(self, outcome: Outcome | Result[None]) -> None:
        """Sent at once: the line is the acknowledgement that the file is safe."""
        if self._format != "text" or not (outcome.error or self._quiet):
            self.record(outcome)
            console.flush()

    def message(self, text: str) -> None:
        if not self._quiet:
            console.flush()
            console.message(text)

    def coverage(self, hits: Hits, in_full: bool) -> None:
        """Say what a search could not look at."""
        errors = [outcome.error for outcome in hits.unread if outcome.error]
        kinds = Counter(_WHY.get(type(e).__name__, "damaged") for e in errors).most_common()
        said = f"{console.counted(hits.searched, 'file')} searched; {len(errors)} could not be"
        said += f" ({', '.join(f'{count} {why}' for why, count in kinds)})" if kinds else ""
        if in_part := len(hits.unread) - len(errors):
            said += f"; {in_part} read in part"
        for each in hits.unread if in_full else ():
            if each.error:
                console.error(each.error)
            else:
                console.message(f"{each.path}: {each.note}")
        self.message(said + ("; --unread names them" if hits.unread and not in_full else ""))

    def conclude(self, outcomes: list[Outcome], verb: str) -> int:
        """Sum up a run over many files, and return its exit code."""
        tally = Counter[str](outcome.status for outcome in outcomes)
        if not self._quiet:
            console.conclude(tally, verb)
        return 1 if tally["declined"] else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._format == "json" and (self._array.is_open or not failure):
            console.write(self._array.end())


def _columns(record: Record) -> tuple[str | None, ...]:
    match record:
        case Entry():
            modified = record.modified or f"{'time unknown':<20}"
            size, version = f"{record.length:>10}", f"v{record.version}"
            return record.sha256[:_SHORT], size, modified, version, record.path
        case Hit(entry=entry):
            where = f"[{record.where}]" if record.where != "text" else ""
            place = record.story, record.block, record.path and f"({record.path})", where
            version = f"v{entry.version} ({'latest' if record.is_latest else 'superseded'})"
            return entry.sha256[:_SHORT], entry.path, version, *place, record.snippet
        case Event():
            who = ": ".join(filter(None, [record.operator, record.note]))
            where = f"[in {record.copied_from}]" if record.copied_from else ""
            said = record.path, record.detail, who and f"({who})", where
            return record.time, f"{record.kind:<7}", record.outcome, *said
        case Damage():
            return record.sha256, record.path, record.reason
        case Outcome() | Result():
            return record.sha256, record.path, record.note
