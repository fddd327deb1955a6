"""A store, or part of one, as a BagIt bag with its log as PREMIS."""

import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

from docx2md import terminal
from docx2md.archive import catalogue, events, fixity, ids, restore
from docx2md.archive.contents import Stored
from docx2md.archive.database import Database, damaged
from docx2md.archive.handover import excerpt, premis
from docx2md.archive.paths import native
from docx2md.archive.results import Entry, Event, Outcome, succeeded
from docx2md.document import Document, viewed
from docx2md.errors import IntegrityMismatch, Io, Usage, io_error
from docx2md.profile import canonical_hash
from docx2md.reading.formats import Format, identify
from docx2md.storage import files, owned, places, urls
from docx2md.storage.names import usable
from docx2md.version import VERSION

# Not 1.0, which wants "%" in a manifest as "%25": the Library of Congress's validator, which most
# receivers run, would then miss every file with "%" in its name.
_DECLARATION = "BagIt-Version: 0.97\nTag-File-Character-Encoding: UTF-8\n"
_UNFINISHED = "unfinished.txt"
_LABEL = re.compile(r"[!-9;-~]([ -9;-~]*[!-9;-~])?")
_EARLIER, _LOG = "earlier-versions", "metadata/premis.xml"
# What a validator would trim, decode or take for a separator, in an otherwise printable name.
_MISREAD = re.compile(r"\\|%(?=0[AaDd])|\s$|^\.{1,2}$|^$")


def export(
    store: Database, folder: str, given: Sequence[str], info: Sequence[tuple[str, str]]
) -> list[Outcome]:
    for label, _ in info:
        if not _LABEL.fullmatch(label) or label.lower() == "payload-oxum":
            raise Usage(f"{label!r} cannot be a name in bag-info.txt")
    survey = fixity.survey(store)
    named = survey.find(store, given)
    folder = urls.plain(folder)
    place = urls.without_secrets(folder) if places.is_remote(folder) else os.path.abspath(folder)
    done = [
        events.new(store, "export", f"exported to the bag {place}; files: {len(entries)}", subject)
        for subject, entries in ids.subjects(named).items()
    ]
    try:
        for loss in survey.losses(store, named):
            raise loss.error or fixity.incomplete(store)
        if not survey.log.is_whole:
            raise damaged("its log is not whole", store.path)
        names = _payload_names(ids.entries_of(named))
        log = excerpt.of(survey.log.events, named) | dict(
            enumerate(done, len(survey.log.events) + 1)
        )
        fill = partial(_fill, store, names, log, info)
        if places.is_remote(folder):
            _upload_bag(folder, fill, canonical_hash([*names.values()]).encode())
        else:
            _write_bag(folder, fill)
    except (Io, IntegrityMismatch) as error:
        said = f"the export to {place} failed: {error}"
        if store.writable and store.is_valid():
            done = [events.new(store, "export", said, failed=True)]
            events.log_if_possible(store, done, "this failure")
        raise
    events.log_if_possible(store, done, "this export")
    return [succeeded(entry, _note(entry, name)) for entry, name in names.items()]


def _write_bag(folder: str, fill: Callable[[str], None]) -> None:
    """The bag appears whole or not at all: one that silently lacked a document would validate."""
    target = os.path.realpath(folder)
    scratch = f"{target}.partial-{os.urandom(4).hex()}"
    try:
        if os.path.exists(target) and os.listdir(target):
            raise Usage("this folder is not empty; a bag needs one of its own", folder)
        os.makedirs(os.path.join(scratch, "data"))
        fill(scratch)
        if os.path.exists(target):  # Filled, not replaced: it may be a mount point or the cwd.
            for name in sorted(os.listdir(scratch), key=lambda name: name == "bagit.txt"):
                shutil.move(os.path.join(scratch, name), target)
        else:
            os.rename(scratch, target)
        files.sync_folder(target)
        files.sync_folder(os.path.dirname(target))
    except OSError as error:
        raise io_error("write the bag", error, folder) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _upload_bag(folder: str, fill: Callable[[str], None], plan: bytes) -> None:
    """An object store cannot rename a folder. Until `bagit.txt` is there, it holds no bag."""
    mark = places.join(folder, _UNFINISHED)
    if urls.is_folder(folder) and any(urls.listing(folder)) and owned.content(mark) != plan:
        raise Usage(
            "this folder is not empty; a bag needs one of its own", urls.without_secrets(folder)
        )
    with files.whole_file(mark) as file:  # So that the same export can be run again.
        file.write(plan)
    fill(folder)
    with suppress(Io):  # The right to write need not bring the right to delete.
        places.remove(mark)


def _note(entry: Entry, name: str) -> str:
    return "exported" if name == f"data/{entry.path}" else f"exported as {name}"


def _payload_names(entries: list[Entry]) -> dict[Entry, str]:
    """A name for each entry that every file system and manifest can tell from all the others."""
    latest = catalogue.latest(entries)
    wishes = {entry: entry.path for entry in latest}
    wishes |= {e: f"{_EARLIER}/{e.version}/{e.path}" for e in entries if e not in wishes}
    taken: dict[str, str | None] = {}  # A folder's spelling, or None for a file.
    names = {}
    for entry, wish in wishes.items():
        name, steps = "data", wish.split("/")
        for depth, step in enumerate(steps, 1):
            name = _claim(f"{name}/{_portable(step)}", taken, is_folder=depth < len(steps))
        names[entry] = name
    return names


def _claim(wish: str, taken: dict[str, str | None], *, is_folder: bool) -> str:
    stem, extension = os.path.splitext(wish)
    name, attempt = wish, 1
    while (key := unicodedata.normalize("NFC", name).casefold()) in taken and not (
        is_folder and taken[key] == name
    ):
        attempt += 1
        name = f"{stem}~{attempt}{extension}"
    taken[key] = name if is_folder else None
    return name


def _portable(name: str) -> str:
    portable = usable(_MISREAD.sub("_", terminal.one_line(name)))
    # Spelling out can outgrow the 255 bytes that a name may have.
    return portable.encode()[-240:].decode(errors="ignore") if portable != name else name


def _fill(
    store: Database,
    names: dict[Entry, str],
    log: dict[int, Event],
    given: Sequence[tuple[str, str]],
    bag: str,
) -> None:
    for entry, name in names.items():
        restore.write(store, entry, places.join(bag, native(name)))
    own = {
        "Bag-Software-Agent": f"docx2md {VERSION}",
        "Bagging-Date": events.now()[:10],
        "Payload-Oxum": f"{sum(entry.length for entry in names)}.{len(names)}",
    }
    labels = {label.lower() for label, _ in given}
    info = [*(pair for pair in own.items() if pair[0].lower() not in labels), *given]
    tags: dict[str, Iterable[str]] = {
        "bag-info.txt": (f"{label}: {terminal.one_line(value)}\n" for label, value in info),
        "manifest-sha256.txt": (f"{entry.sha256}  {name}\n" for entry, name in names.items()),
    }
    for name, lines in tags.items():
        _write(bag, name, lines)
    mode = files.no_more_open(os.stat(store.path).st_mode)
    with files.whole_file(places.join(bag, _LOG), durable=True, mode=mode) as file:
        premis.write(file, names, log, lambda entry: _format(store, entry))
    hashes = {"bagit.txt": hashlib.sha256(_DECLARATION.encode()).hexdigest()}
    hashes |= {name: owned.sha256(places.join(bag, name)) or "" for name in (*tags, _LOG)}
    _write(
        bag, "tagmanifest-sha256.txt", (f"{sha256}  {name}\n" for name, sha256 in hashes.items())
    )
    _write(bag, "bagit.txt", [_DECLARATION])


def _format(store: Database, entry: Entry) -> Format:
    with Document(Stored([store], entry.sha256, entry.path)) as document:
        return viewed(document, identify)


def _write(bag: str, name: str, lines: Iterable[str]) -> None:
    with files.whole_file(places.join(bag, name), durable=True) as file:
        file.writelines(line.encode() for line in lines)
