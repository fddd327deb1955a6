"""Adding to an archive: workers read, hash and pack, and this process writes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from docx2md.archive import ingest
from docx2md.archive.database import Database
from docx2md.archive.notices import LOGGER
from docx2md.archive.paths import Arrival
from docx2md.archive.planning import Plan, Request
from docx2md.archive.results import Outcome
from docx2md.batch.work import Item, Result, Step, Task
from docx2md.errors import Error
from docx2md.storage import files, places

_WORTH_SENDING = 8 << 10  # A smaller file takes longer to pass to a worker and back than to pack.


@dataclass(frozen=True)
class Keeping(Task):
    """The value is a step for `ingest.write`."""

    request: Request
    log_level: int = field(default_factory=LOGGER.getEffectiveLevel)
    """A worker is as quiet as its parent."""

    bundles_ahead = 2  # Each result holds a file.

    def run(self, item: Item) -> Result[Any]:
        if LOGGER.getEffectiveLevel() != self.log_level:
            LOGGER.setLevel(self.log_level)
        found: Arrival = item.detail
        here = found._replace(file=item.place, called=found.file)
        return Result("ok", item.path, value=ingest.read(self.request, here))

    def tidy(self, item: Item) -> None:
        """Opening undoes a cut-off transaction, and changing mode drops a journal barely begun."""
        with suppress(Error), Database(self.request.store) as store:
            store.run("PRAGMA journal_mode = TRUNCATE")
            store.run("PRAGMA journal_mode = DELETE")


def steps(request: Request, plan: Plan, *, may_read_here: bool) -> Iterator[Step | None]:
    """A path that comes again waits, so that versions are numbered in order and not by a race."""
    seen: set[str] = set()
    for found in plan.steps:
        if isinstance(found, Outcome):
            yield Result("ok", found.path or "", value=found)
            continue
        if found.path in seen:
            yield None  # A pause.
            seen.clear()
        if len(request.roots) > 1:
            seen.add(found.path)
        if may_read_here and 0 < files.size(found.file) <= _WORTH_SENDING:
            yield Result("ok", found.path, value=ingest.read(request, found))
        else:
            yield Item(found.path, places.absolute(found.file), detail=found)


def to_write(results: Iterable[Result[Any] | None]) -> Iterator[ingest.Step]:
    for each in results:
        if each and each.error:  # Its worker died or ran out of time.
            yield ingest.Read(Arrival(each.path, each.path, ""), error=each.error)
        else:
            yield each.value if each else None


def result(outcome: Outcome) -> Result[None]:
    return Result(
        outcome.status,
        outcome.path or "",
        outcome.sha256,
        outcome.length,
        error=outcome.error,
        note=outcome.note or None,
    )
