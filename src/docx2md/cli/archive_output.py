"""How the archive's results are printed. Paths and text are users', so all of it is made safe."""

from collections import Counter
from typing import Self, TypeAlias

from docx2md import terminal
from docx2md.archive import Damage, Entry, Event, Hit, Outcome
from docx2md.archive.results import outcome_record
from docx2md.batch import Result
from docx2md.cli import console, options

Record: TypeAlias = Damage | Entry | Event | Hit | Outcome | Result[None]

_SHORT = 12


class Printer:
    """Records on standard output, as they come. `json` is an array, closed even after an error."""

    def __init__(self, format: str, quiet: bool) -> None:
        self._format = options.choice("--format", format, ("text", "json", "jsonl"))
        self._quiet = quiet
        self._printed = 0

    def record(self, record: Record) -> None:
        if self._format == "text":
            console.write(terminal.one_line("  ".join(filter(None, _columns(record)))) + "\n")
            return
        values = outcome_record(record) if isinstance(record, Result) else record.to_dict()
        if self._format == "jsonl":
            console.write(terminal.json_text(values) + "\n")
        else:
            console.write((",\n" if self._printed else "[\n") + terminal.json_text(values))
        self._printed += 1

    def outcome(self, outcome: Outcome) -> None:
        if outcome.error:
            console.error(outcome.error)
        self.acknowledge(outcome)

    def outcomes(self, outcomes: list[Outcome]) -> list[Outcome]:
        for outcome in outcomes:
            self.outcome(outcome)
        return outcomes

    def acknowledge(self, outcome: Outcome | Result[None]) -> None:
        """Sent at once: the line is the acknowledgement that the file is safe."""
        if self._format != "text" or not (outcome.error or self._quiet):
            self.record(outcome)
            console.flush()

    def message(self, text: str) -> None:
        if not self._quiet:
            console.flush()
            console.message(text)

    def conclude(self, outcomes: list[Outcome], verb: str) -> int:
        """Sum up a run over many files, and return its exit code."""
        tally = Counter[str](outcome.status for outcome in outcomes)
        if not self._quiet:
            console.conclude(tally, verb)
        return 1 if tally["declined"] else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._format == "json" and (self._printed or not failure):
            console.write("\n]\n" if self._printed else "[]\n")


def _columns(record: Record) -> tuple[str | None, ...]:
    match record:
        case Entry():
            modified = record.to_dict()["modified"]
            size, version = f"{record.length:>10}", f"v{record.version}"
            return record.sha256[:_SHORT], size, modified, version, record.path
        case Hit(entry=entry):
            return entry.sha256[:_SHORT], entry.path, record.story, record.block, record.snippet
        case Event():
            return record.time, f"{record.kind:<7}", record.outcome, record.path, record.detail
        case Damage():
            return record.sha256, record.path, record.reason
        case Outcome() | Result():
            return record.sha256, record.path, record.note
