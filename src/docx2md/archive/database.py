"""One connection to a store: opening, transactions, and SQLite's failures as our errors.

The store uses a rollback journal and not a write-ahead log, so that at rest it is one file, which
can be read where nothing can be written. Readers hold the lock for a statement at a time.
"""

import getpass
import os
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar
from urllib.parse import quote

from docx2md.archive import migration, privacy, schema
from docx2md.archive.notices import Wait, say
from docx2md.errors import (
    Error,
    IntegrityMismatch,
    InvalidContainer,
    Io,
    UnsupportedVersion,
    Usage,
    io_error,
)
from docx2md.lazy import lazy
from docx2md.storage import files, places, urls

Row: TypeAlias = tuple[Any, ...]
T = TypeVar("T")

# A damaged schema is quoted in SQLite's message, and a damaged size is allocated.
SQLITE_FAILURES = (sqlite3.Error, UnicodeDecodeError, MemoryError)
LEFTOVER = r"\.(partial|damaged)-[0-9a-f]{8}"
_PATIENCE_SECONDS = 3600  # Another writer holds the lock for as long as its largest file takes.
_IO_ADVICE = {
    sqlite3.SQLITE_BUSY: "another program has kept it locked for an hour",
    sqlite3.SQLITE_CANTOPEN: "check that it and its folder can be read and written",
    sqlite3.SQLITE_FULL: "free some space and run the command again",
    sqlite3.SQLITE_IOERR: "the disk may be full or failing",
    sqlite3.SQLITE_NOLFS: "the file system cannot hold a file this large",
    sqlite3.SQLITE_PERM: "check its permissions",
    sqlite3.SQLITE_READONLY: "copy it, with its -journal file if any, to where it can be written",
}


class Actor(NamedTuple):
    """Who works on a store and why, for its log."""

    operator: str | None = None
    note: str | None = None


NO_ONE = Actor()


class Database:
    """An open store. A file that is no store of a known version is refused before any write."""

    def __init__(self, path: str, actor: Actor = NO_ONE) -> None:
        self.path, self.actor = (path := local(path)), actor
        self.cut_short = False
        self._known_valid = False
        _refuse_at_a_glance(path)
        self.writable = is_writable(path)
        with translated(path):
            self.connection = connect(path, "mode=rw" if self.writable else "mode=ro")
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def _prepare(self) -> None:
        try:
            try:
                self.value("PRAGMA application_id")
            except IntegrityMismatch:
                # Only in this mode will SQLite read a file that is shorter than its header says.
                self.run("PRAGMA writable_schema = ON")
                self.cut_short = True
            with self.reading():  # Another process may be migrating it.
                self.version = _check_identity(self.value, self.path)
                listed = self.rows("SELECT type, sql FROM sqlite_master")
            for setting in ("synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON"):
                self.run(f"PRAGMA {setting}")
        except IntegrityMismatch as fault:
            raise _not_a_store(str(fault.__cause__), self.path) from fault
        # A view or trigger would let the file choose what our statements do.
        has_code = any(kind not in ("table", "index") for kind, _ in listed)
        if has_code or not {sql for _, sql in listed}.issuperset(schema.STATEMENTS[self.version]):
            raise _not_a_store("its tables are not an archive's", self.path)

    @lazy
    def operator(self) -> str | None:
        with suppress(KeyError, OSError):  # A container may run under an id that has no name.
            return self.actor.operator or getpass.getuser()
        return None

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except SQLITE_FAILURES as failure:
            if result_code(failure) != sqlite3.SQLITE_BUSY:
                raise _translate(failure, self.path) from failure
        return self.patiently(lambda: self.connection.execute(sql, parameters).fetchall())

    def value(self, sql: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        found = self.rows(sql, *parameters)
        return found[0][0] if found else None

    def run(self, sql: str, *parameters: object) -> None:
        self.rows(sql, *parameters)

    def insert(self, table: str, *values: object) -> None:
        try:
            self.rows(f"INSERT INTO {table} VALUES (?{', ?' * (len(values) - 1)})", *values)
        except UnicodeEncodeError:
            marks, encoded = schema.bound(values)
            self.rows(f"INSERT INTO {table} VALUES ({marks})", *encoded)

    def patiently(self, action: Callable[[], T]) -> T:
        """Wait for the lock here and not inside SQLite, where Ctrl-C would go unheard."""
        wait = Wait(self.path, _PATIENCE_SECONDS)
        while True:
            try:
                return action()
            except SQLITE_FAILURES as failure:
                if result_code(failure) != sqlite3.SQLITE_BUSY or not wait.goes_on():
                    raise _translate(failure, self.path) from failure

    def scan(self, table: str, columns: str = "*") -> Iterator[Row | None]:
        """Each row that can be read, after its rowid; and None wherever damage gets in the way."""
        select = f"SELECT rowid, {columns} FROM {table} NOT INDEXED"
        seen: set[int] = set()
        for order in ("ASC", "DESC"):  # A bad page stops a walk, so approach it from both ends.
            try:
                for row in self._stream(f"{select} ORDER BY rowid {order}"):
                    if row[0] not in seen:
                        seen.add(row[0])
                        yield row
                return
            except IntegrityMismatch:
                yield None
        with suppress(IntegrityMismatch):  # An index may know of rows between two bad pages.
            for (rowid,) in self._stream(f"SELECT rowid FROM {table}"):
                if rowid not in seen:
                    seen.add(rowid)
                    with suppress(IntegrityMismatch):
                        yield from self.rows(f"{select} WHERE rowid = ?", rowid)

    def _stream(self, sql: str) -> Iterator[Row]:
        cursor = self.patiently(lambda: self.connection.execute(sql))
        with translated(self.path):
            yield from cursor

    def structural_fault(self) -> str | None:
        """SQLite's own check, which reads the whole file but sees only its trees."""
        if self.cut_short:
            return "the file is cut short"
        try:
            verdict = str(self.value("PRAGMA integrity_check(1)"))
        except IntegrityMismatch as fault:
            return str(fault.__cause__)
        return None if verdict == "ok" else verdict.rpartition("\n")[2]

    def accepts_writes(self) -> bool:
        """One bad bit in the header can tell SQLite that the file is for reading only."""
        try:
            with self._transaction():
                self.run("DELETE FROM sqlite_sequence WHERE 0")
            return True
        except Io as error:
            if error.__cause__ and result_code(error.__cause__) == sqlite3.SQLITE_READONLY:
                return False
            raise

    def is_valid(self) -> bool:
        """Whether SQLite finds nothing wrong with the file, and would write to it."""
        return not self.structural_fault() and self.accepts_writes()

    def require_valid(self) -> None:
        """Call before deleting rows: in a broken tree, that can free the pages of others."""
        if not self._known_valid and (fault := self.structural_fault()):
            raise damaged(fault, self.path)
        self._known_valid = True

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Several statements that see one state of the store."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN")
        try:
            yield
        finally:
            self._roll_back()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All of the block is on the disk when it ends, or none of it ever is."""
        if self.version < schema.VERSION:
            self._migrate()
        with self._transaction():
            yield

    def _migrate(self) -> None:
        """Only a store that is about to be written, so that reading one never changes it."""
        with self._transaction(), translated(self.path):
            if (version := _check_identity(self.value, self.path)) < schema.VERSION:
                self.require_valid()
                migration.migrate(self.connection, version)
        self.version = schema.VERSION
        if version < schema.VERSION:
            say(self.path, f"now in format {schema.VERSION}, which earlier releases cannot open")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self.require_writable()
        if self.cut_short:
            self.require_valid()
        self.run("BEGIN IMMEDIATE")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._roll_back()

    def require_writable(self) -> None:
        if not self.writable:
            raise Io("cannot write: the store or its folder is read-only", self.path)

    def _roll_back(self) -> None:
        with suppress(sqlite3.Error):  # Then the journal stays, and the next to open rolls back.
            self.connection.rollback()

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def local(path: str) -> str:
    """A store's path. SQLite needs a disk with locks, and would take a URL for a folder's name."""
    if places.is_remote(path):
        raise Usage(
            "a store has to be a local file; to keep a copy at a URL, see "
            '"A replica in an object store" in docs/archive.md',
            urls.without_secrets(path),
        )
    return urls.plain(path)


def is_blank(path: str) -> bool:
    """An empty file may be a name that was reserved, or all that is left of a store."""
    return os.path.isfile(path) and not os.path.getsize(path)


def create(path: str, like: Sequence[str] = ()) -> None:
    """Make a store at `path`, unless something is there. No one ever sees half of it.

    It is as private as the stores `like`, from which it will be filled.
    """
    path = local(path)
    try:
        with translated(path):
            if os.path.exists(path):
                if is_blank(path):
                    privacy.restrict(path, like)
                    schema.initialise(path, was_blank=True)
                return
            target = os.path.realpath(path)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with scratch_beside(target, like) as partial:
                schema.initialise(partial)
                try:
                    os.link(partial, target)  # Unlike a rename, this cannot replace a rival's.
                except FileExistsError:
                    pass
                except OSError:  # FAT has no links.
                    schema.initialise(target)
            files.sync_folder(os.path.dirname(target))
    except OSError as error:
        raise io_error("create the store", error, path) from error


@contextmanager
def scratch_beside(path: str, like: Sequence[str]) -> Iterator[str]:
    """An empty file on the same disk. Whatever has that name afterwards is deleted."""
    scratch = f"{os.path.realpath(path)}.partial-{os.urandom(4).hex()}"
    try:
        privacy.reserve(scratch, like)
        yield scratch
    finally:
        for name in (scratch, f"{scratch}-journal"):
            with suppress(OSError):
                os.unlink(name)


def leftovers(path: str) -> list[str]:
    """The copies that repairs left beside a store."""
    folder, own = os.path.split(os.path.realpath(path))
    leftover = re.compile(re.escape(own) + LEFTOVER + "(-journal)?")
    try:
        return sorted(os.path.join(folder, n) for n in os.listdir(folder) if leftover.fullmatch(n))
    except OSError as error:
        raise io_error("look for leftover copies", error, folder) from error


def connect(path: str, options: str) -> sqlite3.Connection:
    name = os.path.realpath(path).replace(os.sep, "/")
    uri = f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}"
    # A short timeout, retried, polls often enough to get a turn between another's transactions.
    connection = sqlite3.connect(
        f"{uri}?{options}", uri=True, isolation_level=None, timeout=0.02, check_same_thread=False
    )
    connection.text_factory = schema.to_text
    return connection


def is_writable(path: str) -> bool:
    """Root may write anything, but a file that is marked read-only is meant to stay as it is."""
    target = os.path.realpath(path)
    return all(
        os.access(name, os.W_OK) and os.stat(name).st_mode & 0o222
        for name in (os.path.dirname(target), target)
        if os.path.exists(name)
    )


def damaged(fault: str, path: str) -> IntegrityMismatch:
    return IntegrityMismatch(f"the store is damaged ({fault}); run `archive repair`", path)


def result_code(failure: BaseException) -> int:
    return getattr(failure, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def translated(path: str) -> Iterator[None]:
    try:
        yield
    except SQLITE_FAILURES as failure:
        raise _translate(failure, path) from failure


def _translate(failure: BaseException, path: str) -> Error:
    if advice := _IO_ADVICE.get(result_code(failure)):
        return Io(f"cannot use the store: {failure}; {advice}", path)
    return damaged(str(failure) or "a row has an impossible size", path)


def _refuse_at_a_glance(path: str) -> None:
    """Look without locks or recovery, which would change another program's database.

    SQLite does the looking because closing a file of our own would drop this process's locks on it.
    """
    try:
        size = os.stat(path).st_size
    except OSError as error:
        raise io_error("read the store", error, path) from error
    except ValueError as error:  # A NUL in the name.
        raise Io(f"cannot read the store: {error}", path) from error
    if not os.path.isfile(path):
        raise Io(
            "cannot read the store: this is not a file; a store is one, and comes first",
            path,
        )
    if not size:
        raise InvalidContainer("this is not a docx2md archive: the file is empty", path)
    # A writer at work can make this fail, so only a clear answer counts.
    with suppress(*SQLITE_FAILURES), closing(connect(path, "mode=ro&immutable=1")) as connection:
        _check_identity(lambda sql: connection.execute(sql).fetchone()[0], path)


def _check_identity(ask: Callable[[str], int], path: str) -> int:
    """Gives the format's version."""
    version = ask("PRAGMA user_version")
    if ask("PRAGMA application_id") != schema.APPLICATION_ID or version < 1:
        raise _not_a_store("it is marked as another program's database", path)
    if version > schema.VERSION:
        raise UnsupportedVersion(
            f"the store has format version {version}, and this docx2md reads up to "
            f"{schema.VERSION}; use a newer docx2md",
            path,
        )
    return version


def _not_a_store(fault: str, path: str) -> InvalidContainer:
    return InvalidContainer(
        f"this is not a valid docx2md archive: {fault}; the first argument names the store, "
        "and a damaged one may need `archive repair` or another copy",
        path,
    )
