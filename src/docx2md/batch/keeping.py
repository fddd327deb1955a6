"""Adding to an archive. Each worker reads and hashes its own file, then takes its turn to write."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from docx2md.archive import events, ingest
from docx2md.archive.database import Actor, Database
from docx2md.archive.notices import LOGGER
from docx2md.archive.paths import Arrival
from docx2md.archive.results import Outcome
from docx2md.batch.work import Item, Result, Step, Task
from docx2md.errors import Error
from docx2md.storage import places


@dataclass(frozen=True)
class Keeping(Task):
    store: str
    new_version: bool
    actor: Actor
    log_level: int = field(default_factory=LOGGER.getEffectiveLevel)
    """A worker is as quiet as its parent."""

    def run(self, item: Item) -> Result[Any]:
        found: Arrival = item.detail
        if LOGGER.getEffectiveLevel() != self.log_level:
            LOGGER.setLevel(self.log_level)
        here = found._replace(file=item.place)
        outcome = ingest.add_file(self.store, here, self.actor, self.new_version)
        if outcome.error:
            outcome.error.path = found.file
        return result(outcome)

    def tidy(self, item: Item) -> None:
        """Opening undoes a cut-off transaction, and changing mode drops a journal barely begun."""
        with suppress(Error), Database(self.store, self.actor) as store:
            store.run("PRAGMA journal_mode = TRUNCATE")
            store.run("PRAGMA journal_mode = DELETE")
            with store.writing():
                events.log(store, "ingest", "its worker was stopped", item.path, failed=True)


def steps(
    files: Iterable[Arrival], settled: list[Outcome], *, may_repeat: bool
) -> Iterator[Step | None]:
    """A path that comes again waits, so that versions are numbered in order and not by a race."""
    yield from map(result, settled)
    seen: set[str] = set()
    for found in files:
        if found.path in seen:
            yield None  # A pause.
            seen.clear()
        if may_repeat:
            seen.add(found.path)
        yield Item(found.path, places.absolute(found.file), detail=found)


def result(outcome: Outcome) -> Result[None]:
    return Result(
        outcome.status,
        outcome.path or "",
        outcome.sha256,
        outcome.length,
        error=outcome.error,
        note=outcome.note or None,
        warnings=outcome.warnings,
    )
