"""Adding files: `plan` decides what, and `add_file` does one, in any process."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from docx2md.archive import catalogue, contents, events, manifest
from docx2md.archive.database import Database
from docx2md.archive.paths import Arrival, files_under
from docx2md.archive.results import Entry, Outcome, skipped, succeeded
from docx2md.archive.spool import Spool
from docx2md.errors import IntegrityMismatch, Io, Usage
from docx2md.storage import places
from docx2md.storage.sources import Source, open_source


def root(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or path == "-":
        raise Usage("a store records where each file came from; save this one and give its path")
    return os.fsdecode(path)


def plan(
    store_path: str,
    roots: Sequence[str],
    *,
    prefix: str | None = None,
    new_version: bool = False,
    checksums: str | None = None,
) -> tuple[Iterable[Arrival], list[Outcome]]:
    """The files to add, and the outcomes that are settled already.

    A clash of paths is raised here, so that two folders are not half mixed before it is noticed.
    """
    with Database(store_path) as store:
        store.require_writable()
        files: Spool[Arrival] | list[Arrival] = Spool()
        settled = []
        for item in (item for root in roots for item in files_under(root, prefix, store_path)):
            if isinstance(item, Arrival):
                files.append(item)
            else:
                settled.append(item)
        if checksums is not None:
            files, missing = manifest.attach(checksums, roots, list(files))
            settled += missing
        if not new_version:
            _refuse_clashes(store, files, may_repeat=len(roots) > 1)
    return files, settled


def add_file(store_path: str, found: Arrival, new_version: bool = False) -> Outcome:
    """Keep one file, in one transaction. Raises only if the store cannot be used at all."""
    with Database(store_path) as store:
        try:
            modified_ns = places.modified_ns(found.file)
            with open_source(found.file) as source:
                manifest.check(source, found.digests or ())
                # Hashed before the lock is taken, so that other writers need not wait for it.
                entry = Entry(
                    found.path, 0, source.sha256, source.length, modified_ns, "", found.origin
                )
                if places.modified_ns(found.file) != modified_ns:
                    raise Io("the file changed while it was read; try again", found.file)
                with store.writing():
                    return _ingest(store, source, entry, found, new_version)
        except (Io, IntegrityMismatch, Usage) as error:
            if isinstance(error, Io) and error.path == store_path:
                raise
            return Outcome("declined", found.path, error=type(error)(error.message, found.file))


def _ingest(
    store: Database, source: Source, entry: Entry, found: Arrival, new_version: bool
) -> Outcome:
    history = catalogue.versions(store, found.path)
    same = _already_held(history, found, source.sha256, new_version)
    if mended := contents.keep(store, source):
        events.log(store, "repair", f"mended from {found.origin}", entry)
    if same:
        return succeeded(same, "mended") if mended else skipped(same, "unchanged")
    entry = replace(entry, version=history[-1].version + 1 if history else 1, added=events.now())
    catalogue.record(store, entry)
    checked = "; matched the supplied checksum" if found.digests else ""
    events.log(store, "ingest", f"added as version {entry.version}{checked}", entry)
    note = f"added as version {entry.version}" if history else "added"
    return succeeded(
        entry, f"{note}, though the checksums omit it" if found.digests == () else note
    )


def _already_held(
    history: list[Entry], found: Arrival, sha256: str, new_version: bool
) -> Entry | None:
    """The entry that makes adding needless, if any. Raises if adding would hide a document."""
    if not history:
        return None
    last = history[-1]
    if new_version or last.origin == found.origin:
        return last if last.sha256 == sha256 else None
    for entry in reversed(history):
        if entry.sha256 == sha256:
            return entry
    raise _clash(found, last.origin)


def _refuse_clashes(store: Database, files: Iterable[Arrival], *, may_repeat: bool) -> None:
    first: dict[str, Arrival] = {}
    for found in files:
        with suppress(Io):  # An unreadable file is reported when its turn comes.
            rival = first.setdefault(found.path, found) if may_repeat else found
            if rival.origin != found.origin and _sha256(rival) != _sha256(found):
                raise _clash(found, rival.origin)
            history = catalogue.versions(store, found.path)
            if history and history[-1].origin != found.origin:
                _already_held(history, found, _sha256(found), new_version=False)


def _sha256(found: Arrival) -> str:
    with open_source(found.file) as source:
        return source.sha256


def _clash(found: Arrival, origin: str) -> Usage:
    return Usage(
        f"{found.path} already names a different file, from {origin}; keep both with "
        "--as PREFIX, or pass --new-version if this one succeeds it",
        found.file,
    )
