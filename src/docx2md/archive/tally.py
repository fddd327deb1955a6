"""How many entries the catalogue should have.

Damage that takes a document's entries, its cover and its events leaves no other sign. The number
stands in `sqlite_sequence`, near the start of the file, where a cut seldom reaches.
"""

from contextlib import suppress
from typing import Final, Literal

from docx2md.archive.database import Database
from docx2md.errors import IntegrityMismatch

UNKNOWN: Final = "unknown"
"""The number was lost together with part of the catalogue."""

_BY_THE_LOG = (
    "SELECT total((kind = 'ingest') - (kind = 'removal')) FROM events WHERE sha256 IS NOT NULL"
)


def read(store: Database) -> int | Literal["unknown"] | None:
    """None if the store has never had one, or it cannot be read."""
    with suppress(IntegrityMismatch):
        found = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'")
        return found if isinstance(found, int) else UNKNOWN if found == UNKNOWN else None
    return None


def write(store: Database, number: int | str) -> None:
    store.run("DELETE FROM sqlite_sequence WHERE name = 'documents'")
    store.insert("sqlite_sequence", "documents", number)


def change(store: Database, by: int) -> None:
    """Call before the catalogue itself changes."""
    number = read(store)
    if number is None:
        number = store.value("SELECT count(*) FROM documents")
    if isinstance(number, int):
        write(store, min(max(number + by, 0), 1 << 62))


def agrees(store: Database) -> bool:
    """A quick look. If it does not, only a survey can tell what is lost."""
    with suppress(IntegrityMismatch), store.reading():
        number = read(store)
        number = store.value(_BY_THE_LOG) if number is None else number
        return not store.cut_short and number == store.value("SELECT count(*) FROM documents")
    return False
