"""Adding to an archive. Each worker reads and hashes its own file, then takes its turn to write."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from docx2md.archive import ingest
from docx2md.archive.database import Database
from docx2md.archive.results import Outcome
from docx2md.archive.walk import Found
from docx2md.batch import walk
from docx2md.batch.work import Item, Result, Task
from docx2md.errors import Error


@dataclass(frozen=True)
class Keeping(Task):
    store: str
    new_version: bool

    def run(self, item: Item) -> Result[Any]:
        found: Found = item.detail
        outcome = ingest.add_file(self.store, found._replace(file=item.place), self.new_version)
        if outcome.error:
            outcome = replace(outcome, error=type(outcome.error)(outcome.error.message, found.file))
        return result(outcome)

    def tidy(self, item: Item) -> None:
        """Opening undoes a cut-off transaction, and changing mode drops a journal barely begun."""
        with suppress(Error), Database(self.store) as store:
            store.run("PRAGMA journal_mode = TRUNCATE")
            store.run("PRAGMA journal_mode = DELETE")


def rounds(files: Iterable[Found]) -> Iterator[list[Item]]:
    """No round has a path twice, so versions are numbered in the order given, not by a race."""
    items: dict[str, Item] = {}
    for found in files:
        if found.path in items:
            yield list(items.values())
            items = {}
        items[found.path] = Item(found.path, walk.absolute(found.file), detail=found)
    yield list(items.values())


def result(outcome: Outcome) -> Result[None]:
    return Result(
        outcome.status,
        outcome.path or "",
        outcome.sha256,
        outcome.length,
        error=outcome.error,
        note=outcome.note or None,
    )
