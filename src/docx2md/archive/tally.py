"""How many entries the catalogue should have, and a sum over which they are.

Damage that takes a document's entries, its cover and its events leaves no other sign. The two
numbers stand in `sqlite_sequence`, near the start of the file, where a cut seldom reaches.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from docx2md.archive import schema
from docx2md.archive.database import Database
from docx2md.archive.results import Damage, Entry
from docx2md.errors import IntegrityMismatch

UNKNOWN = "unknown"
"""In place of a tally that was lost together with part of the catalogue."""

_ROWS = ("documents", "documents_sum")
_MODULUS = 1 << 62
_BY_THE_LOG = (
    "SELECT total((kind = 'ingest') - (kind = 'removal')) FROM events WHERE sha256 IS NOT NULL"
)


class Tally(NamedTuple):
    number: int
    sum: int


def of(documents: Iterable[Entry | Damage]) -> Tally:
    seals = [int.from_bytes(schema.seal([each.path, each.sha256]), "little") for each in documents]
    return Tally(len(seals), sum(seals) % _MODULUS)


def read(store: Database) -> Tally | str | None:
    """`UNKNOWN` or `schema.BLANK` may stand for it. None if there is none that can be read."""
    with suppress(IntegrityMismatch):
        rows = {row[0]: row[1] for row in store.rows("SELECT name, seq FROM sqlite_sequence")}
        number, total = map(rows.get, _ROWS)
        if isinstance(number, int) and isinstance(total, int):
            return Tally(number, total)
        return number if number in (UNKNOWN, schema.BLANK) else None
    return None


def write(store: Database, found: Tally | str) -> None:
    store.run("DELETE FROM sqlite_sequence WHERE name IN (?, ?)", *_ROWS)
    for row in zip(_ROWS, [found] if isinstance(found, str) else found, strict=False):
        store.insert("sqlite_sequence", *row)


def change(store: Database, sign: int, documents: Iterable[Entry | Damage]) -> None:
    """Call before the catalogue itself changes."""
    before, step = read(store), of(documents)
    if before in (None, schema.BLANK):
        listed = store.rows("SELECT path, sha256 FROM documents")
        before = of(Damage("", path, sha256) for path, sha256 in listed)
    if isinstance(before, Tally):
        number, total = (old + sign * new for old, new in zip(before, step, strict=True))
        write(store, Tally(min(max(number, 0), _MODULUS), total % _MODULUS))


def keep_in_doubt(store: Database, entries: list[Entry]) -> None:
    """If the count matches but the sum does not, something was lost. `agrees` only counts."""
    found = read(store)
    if isinstance(found, Tally) and found.number == len(entries) and found != of(entries):
        write(store, found._replace(number=found.number + 1))


def agrees(store: Database) -> bool:
    """A quick look. If it does not, only a survey can tell what is lost."""
    with suppress(IntegrityMismatch), store.reading():
        found = read(store)
        number = found[0] if found else store.value(_BY_THE_LOG)
        is_counted = number == store.value("SELECT count(*) FROM documents")
        return is_counted and not store.cut_short
    return False
