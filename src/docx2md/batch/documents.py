"""From the sources that a user names to the documents under them, each with its output's name.

The order is fixed: sources as they were given, and the names in a folder by code point.
"""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatch

from docx2md.batch.work import Item, Result, Step, declined
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.errors import Error, Io, NotFound, Usage
from docx2md.storage import files, places, urls
from docx2md.storage.walk import Found, Rename, unchanged, walk

EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm", DESCRIPTOR_SUFFIX)
_UNREAD_EXTENSIONS = (".doc", ".rtf", ".odt", ".wpd")
_SHARED_EXTENSIONS = (".dot",)  # Word's templates, and Graphviz's graphs.

_FILES = ("file", "device")
_NOT_DOCUMENTS = {
    "~$": "Word's owner file for an open document",
    "._": "macOS's metadata for another file",
}


def is_folder(source: str) -> bool:
    # Asking a store about what is plainly a document would cost a request.
    return not (places.is_remote(source) and has_word_name(source)) and places.is_folder(source)


class Finder:
    """Finds the documents under sources: on a disk, at URLs, or in the store `archive`."""

    def __init__(self, archive: str | None, all_files: bool) -> None:
        self._archive, self.all_files = archive, all_files
        self.passed_over = 0

    def is_folder(self, source: str) -> bool:
        return source.endswith(("/", "\\")) if self._archive else is_folder(source)

    def find(
        self,
        sources: Sequence[str],
        rename: Rename = unchanged,
        outputs: Sequence[str] = (),
        towards: str | None = None,
    ) -> Iterator[Step]:
        """A lone folder's content is mirrored. Several sources are like the content of one folder.

        The folders `outputs` are not entered, nor are any that do not lead `towards` a file.
        """
        avoided = set() if self._archive else set(map(places.real, outputs))

        def is_wanted(found: Found) -> bool:
            if found.kind == "folder":
                return not avoided or places.real(found.path) not in avoided
            if fnmatch(os.path.basename(found.path), files.PARTIAL.format("*")):
                return False  # It may be this run's own report.
            is_document = found.path.lower().endswith(
                EXTENSIONS + _UNREAD_EXTENSIONS + _SHARED_EXTENSIONS
            )
            is_named = self.all_files or is_document or found.kind not in _FILES
            self.passed_over += not is_named
            return is_named

        def leads_there(folder: Found) -> bool:
            return towards is None or places.is_within(towards, places.real(folder.path))

        folders = {at for at, source in enumerate(sources) if self.is_folder(source)}
        names = map(_last_name if self._archive else places.own_name, sources)
        safe = ["_" if name in ("", ".", "..") else name for name in names]
        outs = [""] if folders and len(sources) == 1 else rename(safe, folders)
        for at, (source, out) in enumerate(zip(sources, outs, strict=True)):
            top = Found("folder", source, out)
            if at not in folders:
                place = source if self._archive else places.absolute(source)
                yield Item(urls.without_secrets(source), place, out)
            elif self._archive:
                yield from self._in_store(self._archive, top, rename, is_wanted)
            else:
                found = walk(top, rename, is_wanted, enters=leads_there)
                yield from (self._step(each) for each in found if each.kind != "empty folder")

    def _in_store(
        self, archive: str, top: Found, rename: Rename, is_wanted: Callable[[Found], bool]
    ) -> Iterator[Step]:
        from docx2md.archive import opening

        try:
            latest, listings, losses = opening.as_tree(archive, top.path)
        except (NotFound, Usage) as error:
            yield declined(top.path, error)
            return
        for found in walk(top._replace(path=""), rename, is_wanted, listings.__getitem__):
            if found.kind == "file":
                entry = latest[found.path]
                step = self._step(found._replace(path=entry.path))
                yield step._replace(detail=entry) if isinstance(step, Item) else step
        yield from (declined(each.path or top.path, each.error) for each in losses if each.error)

    def _step(self, found: Found) -> Step:
        kind, place, output = found
        path = urls.without_secrets(place)
        if not self.all_files and (reason := _NOT_DOCUMENTS.get(os.path.basename(path)[:2])):
            return Result("skipped", path, note=reason)
        if kind == "link to a folder":
            return Result("skipped", path, note="a link to a folder is not followed")
        if kind == "device":
            kind = Io("cannot read: a pipe, socket or device is not a file")
        if isinstance(kind, Error):
            return declined(path, kind)
        return Item(path, places.absolute(place), output, is_any_file=not _is_a_documents(path))

    def count(self, sources: Sequence[str]) -> int | None:
        """How many results there will be; None if finding out would list a store twice."""
        if self._archive or any(map(places.is_remote, sources)):
            return None
        return sum(1 for _ in Finder(None, self.all_files).find(sources))


def _last_name(id: str) -> str:
    return re.sub(r"(\.\w+)(@\d+)$", r"\2\1", os.path.basename(id.rstrip("/\\"))).strip(".")


def _is_a_documents(path: str) -> bool:
    is_named = path.lower().endswith(EXTENSIONS + _UNREAD_EXTENSIONS)
    return is_named and os.path.basename(path)[:2] not in _NOT_DOCUMENTS


def has_word_name(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS)


def refuse_to_replace(output: str, sources: Sequence[str], *, any_name: bool = False) -> None:
    """Raise `Usage` if `output` is a source, or a document (or with `any_name`, file) under one."""
    files.refuse_to_replace(output, sources)
    real = places.real(output)
    is_input = has_word_name(real) or (any_name and os.path.exists(real))
    if is_input and any(places.is_within(real, places.real(source)) for source in sources):
        raise Usage("the output would replace a document of the input; choose another name", output)


def sparing_inputs(steps: Iterator[Step], sources: Sequence[str], out_dir: str) -> Iterator[Step]:
    """`steps`, but declining any whose output would land on another of the sources."""
    root = places.real(out_dir)
    exposed = {s for s in map(places.real, sources) if s == root or places.is_within(s, root)}
    folders = [real for real in exposed if is_folder(real)]
    for step in steps:
        if exposed and isinstance(step, Item):
            target = places.real(f"{root}/{step.output}")
            is_under = has_word_name(target) and any(places.is_within(target, f) for f in folders)
            if target in exposed or (
                is_under and (places.is_remote(root) or os.path.exists(target))
            ):
                said = f"its output {step.output} would replace an input; choose another --out-dir"
                step = declined(step.path, Usage(said))
        yield step
