"""What `add` is to do: the files under some paths, and all that is settled without keeping one."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from docx2md.archive import catalogue, database, events, fixity, manifest, paths, tally
from docx2md.archive.database import Actor, Database
from docx2md.archive.paths import Arrival
from docx2md.archive.results import Entry, Event, Outcome, skipped
from docx2md.archive.spool import Spool
from docx2md.errors import Io, Usage
from docx2md.storage import places, urls
from docx2md.storage.sources import open_source
from docx2md.storage.walk import Found

GONE = "no longer in the folder; it stays in the store"
TRUSTED = "unchanged, by its size and time alone"

_AT_A_TIME = 500  # Files that are looked up under one read lock.


class Request(NamedTuple):
    """The arguments of `Archive.add`."""

    store: str
    roots: Sequence[str]
    actor: Actor
    prefix: str | None = None
    new_version: bool = False
    checksums: str | None = None
    quick: bool = False


class Plan(NamedTuple):
    steps: Iterable[Arrival | Outcome]
    is_lone: bool
    """One file was named, so its failure is the run's."""


def root(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or path == "-":
        raise Usage("a store records where each file came from; save this one and give its path")
    return os.fsdecode(path)


def plan(request: Request) -> Plan:
    """A clash of paths is raised here, so that two folders are not half mixed before it is noticed.

    The store is made last, so that a mistake leaves no empty one.
    """
    places.require(*request.roots)
    tops = [paths.top_of(each, request.prefix) for each in request.roots]
    if not os.path.exists(request.store) and all(_is_missing(top.path) for top in tops):
        for top in tops:
            open_source(top.path).close()  # It raises the cause.
    files, settled = _found(request, tops)
    database.create(request.store)
    with Database(request.store, request.actor) as store:
        store.require_writable()
        steps = Spool[Arrival | Outcome]()
        for _, outcome in settled:
            steps.append(outcome)
        for step in _looked_up(store, files, request):
            steps.append(step)
        for top in (top for top in tops if top.kind == "folder"):
            for outcome in _gone(store, top, files, settled):
                steps.append(outcome)
        if logged := list(_passed_over(store, settled)):
            events.log_if_possible(store, logged, "what was not added")
    return Plan(steps, len(tops) == 1 and tops[0].kind != "folder")


def _is_missing(place: str) -> bool:
    """A web server is not asked, since an address may be good for one request."""
    if not places.is_remote(place):
        return not os.path.lexists(place)
    return not (urls.is_web(place) or places.is_folder(place) or places.is_file(place))


def _found(
    request: Request, tops: list[Found]
) -> tuple[Iterable[Arrival], list[tuple[str | None, Outcome]]]:
    files, settled, has_bag = Spool[Arrival](), list[tuple[str | None, Outcome]](), False
    for each in request.roots:
        for item in paths.files_under(each, request.prefix, request.store):
            if isinstance(item, Arrival):
                files.append(item)
                has_bag |= manifest.is_declaration(item)
            else:
                settled.append((item.path, item))
    if not has_bag and request.checksums is None:
        return files, settled
    deposit = manifest.Deposit(list(files))
    deposit.check_bags()
    if request.checksums is not None:
        deposit.hold_against(request.checksums, tops)
    return deposit.files(), [*settled, *deposit.faults.items()]


def _looked_up(
    store: Database, files: Iterable[Arrival], request: Request
) -> Iterator[Arrival | Outcome]:
    damage = () if tally.agrees(store) else fixity.survey(store).lost
    lost = {each.path: each for each in sorted(damage, key=lambda each: each.version or 0)}
    is_empty = not store.value("SELECT 1 FROM documents_copy LIMIT 1") and not lost
    first: dict[str, Arrival] = {}
    waiting = iter(files)
    while some := list(islice(waiting, _AT_A_TIME)):
        with store.reading():
            histories = [[] if is_empty else catalogue.versions(store, f.path) for f in some]
        for found, history in zip(some, histories, strict=True):
            found = found._replace(lost=lost[found.path]) if found.path in lost else found
            rival = first.setdefault(found.path, found) if len(request.roots) > 1 else found
            if not request.new_version:
                _refuse_a_clash(found, rival, history)
            is_trusted = request.quick and rival is found and _looks_unchanged(found, history)
            yield skipped(history[-1], TRUSTED) if is_trusted else found


def is_from(entry: Entry, found: Arrival) -> bool:
    """An earlier release recorded an address with its credentials."""
    return urls.without_secrets(entry.origin) == found.origin


def _looks_unchanged(found: Arrival, history: list[Entry]) -> bool:
    if not history or found.lost or found.checksums or not is_from(last := history[-1], found):
        return False
    with suppress(Io):  # An unreadable file is reported when its turn comes.
        stamp = places.stamp(found.file)
        return bool(last.modified) and stamp == (*last.stamp, last.mode)
    return False


def _refuse_a_clash(found: Arrival, rival: Arrival, history: list[Entry]) -> None:
    with suppress(Io):  # Likewise.
        if rival.origin != found.origin and _sha256(rival) != _sha256(found):
            raise clash(found, rival.origin)
        if history and not is_from(history[-1], found):
            known = {entry.sha256 for entry in history} | {found.lost and found.lost.sha256}
            if _sha256(found) not in known:
                raise clash(found, history[-1].origin)


def _sha256(found: Arrival) -> str:
    with open_source(found.file) as source:
        return source.sha256


def clash(found: Arrival, origin: str) -> Usage:
    return Usage(
        f"{found.path} already names a different file, from {urls.without_secrets(origin)}; keep "
        "both with --as PREFIX, or pass --new-version if this one succeeds it",
        found.name,
    )


def _gone(
    store: Database, top: Found, files: Iterable[Arrival], settled: list[tuple[str | None, Outcome]]
) -> Iterator[Outcome]:
    """What the store has under a folder and the folder has not. Two may share a prefix."""
    folder = top.relative and top.relative + "/"
    unlisted = tuple(f"{path}/".lstrip("/") for path, outcome in settled if outcome.error)
    is_remote = places.is_remote(top.path)
    listed = {found.path for found in files} if is_remote else set()
    for entry in catalogue.latest_under(store, folder):
        if is_remote:
            is_gone = entry.path not in listed and entry.origin.startswith(
                urls.without_secrets(top.path)
            )
        else:
            here = os.path.join(top.path, paths.native(entry.path.removeprefix(folder)))
            is_gone = not (os.path.lexists(here) or places.is_remote(entry.origin))
            is_gone = is_gone and not os.path.lexists(paths.native(entry.origin))
        if is_gone and not f"{entry.path}/".startswith(unlisted):
            yield skipped(entry, GONE)


def _passed_over(store: Database, settled: list[tuple[str | None, Outcome]]) -> Iterator[Event]:
    """A failure is logged each time, but a link or an empty folder only once."""
    for path, outcome in settled:
        if outcome.error:
            yield events.new(store, "ingest", outcome.error.message, path, failed=True)
        elif outcome.note != paths.OWN:
            known = (event.detail for event in events.of_path(store, path or "") if event)
            if outcome.note not in known:
                yield events.new(store, "ingest", outcome.note, path)
