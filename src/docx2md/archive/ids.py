"""From an id to the documents that it names: a hash, a path, `PATH@N`, or a folder."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from docx2md.archive import catalogue
from docx2md.archive.database import Database
from docx2md.archive.history import version_of
from docx2md.archive.results import Damage, Entry, Event
from docx2md.errors import NotFound, Usage

_SHORTEST_HASH = 4
_NUMBERED = re.compile(r"(.+)@(-?[0-9]{1,18})", re.DOTALL)


class Named(NamedTuple):
    by: Literal["hash", "version", "path", "folder"]
    name: str
    """The id, with its path as the store spells it."""
    entries: list[Entry]
    """Every version that it names, by path and then oldest first."""
    lost: list[Damage]

    @property
    def is_exact(self) -> bool:
        """Whether it names its bytes without asking which version is the latest."""
        return self.by in ("hash", "version")


def is_folder(id: str) -> bool:
    return id.endswith(("/", "\\"))


def with_slashes(id: str) -> str:
    """As the store spells a path that Windows, or its shell's completion, wrote."""
    return id.replace("\\", "/").removeprefix("./") if "\\" in id else id


def _by_hash(store: Database, id: str, lost: Sequence[Damage]) -> Named:
    entries = catalogue.holding(store, digits := id.lower())
    if len(hashes := {entry.sha256 for entry in entries}) > 1:
        raise Usage(f"{len(hashes)} documents have a SHA-256 that starts {id}; give more of it")
    return Named("hash", digits, entries, [each for each in lost if each.sha256 == digits])


def _by_path(
    store: Database, path: str, lost: Sequence[Damage], number: int | None = None
) -> Named:
    entries = [each for each in catalogue.versions(store, path) if number in (None, each.version)]
    gone = [each for each in lost if each.path == path and number in (None, each.version)]
    if number is None:
        return Named("path", path, entries, gone)
    return Named("version", f"{path}@{number}", entries, gone)


def _attempts(store: Database, id: str, lost: Sequence[Damage]) -> Iterable[Named]:
    if id.endswith("/"):
        yield _folder(catalogue.read(store).entries, lost, id)
        return
    is_hash, numbered = re.fullmatch("[0-9a-fA-F]{1,64}", id), _NUMBERED.fullmatch(id)
    readings = [(id, None), *([(numbered[1], int(numbered[2]))] if numbered else [])]
    if is_hash and len(id) == 64:
        yield _by_hash(store, id, lost)
    yield from (_by_path(store, path, lost, number) for path, number in readings)
    if not id.isascii():
        paths = _paths(catalogue.read(store).entries, lost)
        yield from (_by_path(store, _spelling(p, paths), lost, number) for p, number in readings)
    if is_hash and not catalogue.has_folder(store, id):
        yield _by_hash(store, id, lost)


def find(store: Database, id: str, lost: Sequence[Damage] = ()) -> Named:
    """`lost` are documents that have no entry any more, and can be named all the same."""
    numbered = _NUMBERED.fullmatch(id)
    with store.reading():
        spellings = dict.fromkeys([id, with_slashes(id)])
        for named in (each for own in spellings for each in _attempts(store, own, lost)):
            if named.entries or named.lost or id == "/":
                return named
        if numbered and (others := catalogue.versions(store, numbered[1])):
            said = f"{numbered[1]} has no version {numbered[2]}; its latest is {others[-1].version}"
            raise NotFound(said, store.path)
        last = with_slashes(id).rstrip("/").rpartition("/")[2]  # `add` records a folder by this.
        if last and catalogue.has_folder(store, last):
            raise NotFound(
                f"no document is called {id!r}; for the folder, write {last}/", store.path
            )
    if is_folder(id):
        raise NotFound(f"no document lies under {id!r}; see `archive list`", store.path)
    advice = "see `archive list`, and end a folder's name with /"
    raise NotFound(f"no document has the path or SHA-256 {id!r}; {advice}", store.path)


def _folder(entries: list[Entry], lost: Sequence[Damage], id: str) -> Named:
    if id == "/":
        return Named("folder", id, entries, [*lost])
    depth = id.count("/")
    paths = _paths(entries, lost)
    folder = _spelling(id, {"/".join(path.split("/")[:depth]) + "/" for path in paths})
    under = [entry for entry in entries if entry.path.startswith(folder)]
    return Named("folder", folder, under, [d for d in lost if (d.path or "").startswith(folder)])


def _paths(entries: list[Entry], lost: Sequence[Damage]) -> set[str]:
    return {entry.path for entry in entries} | {damage.path or "" for damage in lost}


def _spelling(name: str, known: set[str]) -> str:
    """macOS stores accents decomposed, and a keyboard types them composed."""
    if name in known:
        return name
    wanted = unicodedata.normalize("NFC", name)
    alike = [other for other in known if unicodedata.normalize("NFC", other) == wanted]
    if len(alike) > 1:
        raise Usage(f"{len(alike)} paths look like {name}; copy one from `archive list`")
    return alike[0] if alike else name


def concerning(log: list[Event], given: Sequence[str]) -> list[Event]:
    """The events of what the ids name, or once named: the log outlives a removal."""
    found: set[int] = set()
    for id in given:
        own = (_is_about(event, id) or _is_about(event, with_slashes(id)) for event in log)
        if not (numbers := {at for at, is_own in enumerate(own) if is_own}) and id != "/":
            raise NotFound(f"no event is about {id!r}; end a folder's name with /")
        found |= numbers
    return [log[at] for at in sorted(found)] if given else log


def _is_about(event: Event, id: str) -> bool:
    path, id = (unicodedata.normalize("NFC", each) for each in (event.path or "", id))
    if is_folder(id):
        return id == "/" or path.startswith(id)
    is_its_hash = len(id) >= _SHORTEST_HASH and (event.sha256 or "").startswith(id.lower())
    return is_its_hash or id in (path, f"{path}@{version_of(event)}")


def entries_of(named: Iterable[Named]) -> list[Entry]:
    return catalogue.in_order(entry for each in named for entry in each.entries)


def subjects(named: Sequence[Named]) -> dict[Entry | str | None, list[Entry]]:
    """What to log a deed under, with the entries of each: a folder, a document, or the store."""
    found: dict[Entry | str | None, list[Entry]] = {}
    for each in named:
        if each.by == "folder":
            found[None if each.name == "/" else each.name] = each.entries
        else:
            found |= {entry: [entry] for entry in each.entries}
    return found
