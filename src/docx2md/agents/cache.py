"""The documents that an agent may open: those under one folder, and in one store."""

import os
from collections.abc import Iterator
from pathlib import Path

from docx2md import document
from docx2md.archive import Archive
from docx2md.document import Document
from docx2md.errors import Io, NotFound, Usage
from docx2md.storage.walk import Found, walk

STORED = "archive:"
_EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm")
_KEPT_OPEN = 4  # An agent asks one document many questions.


class Cache:
    def __init__(self, folder: str, store: str | None) -> None:
        if not os.path.isdir(folder):
            raise Io("cannot read: there is no such folder", folder)
        self._root = Path(folder).resolve()
        self._archive = None if store is None else Archive(store, create=False)
        self._open: dict[object, Document] = {}

    @property
    def has_archive(self) -> bool:
        return self._archive is not None

    @property
    def archive(self) -> Archive:
        if self._archive is None:
            raise Usage("this server was started without --archive")
        return self._archive

    def _inside(self, name: str) -> Path | None:
        """Strictly, since otherwise the links after a looping one would not be followed."""
        try:
            path = Path(os.path.realpath(self._root / name, strict=True))
        except (OSError, ValueError):
            return None
        return path if path.is_relative_to(self._root) else None

    def files(self, folder: str) -> Iterator[tuple[str, int]]:
        """The name and size of each Word file under `folder`."""
        if not ((top := self._inside(folder)) and os.path.isdir(top)):
            raise NotFound("no such folder is served", folder)
        for kind, path, _ in walk(Found("folder", str(top), "")):
            is_word = path.lower().endswith(_EXTENSIONS) and Path(path).name[:2] not in ("~$", "._")
            if kind == "file" and is_word and self._inside(path) and os.path.isfile(path):
                yield Path(path).relative_to(self._root).as_posix(), os.path.getsize(path)

    def open(self, name: str) -> Document:
        """It stays the cache's, which closes it in time."""
        if name.startswith(STORED):
            opened = self.archive.open(name.removeprefix(STORED), profile="readable")
            key: object = name, opened.sha256
        elif (path := self._inside(name)) and os.path.isfile(path):
            opened = document.open(path, profile="readable")
            key = path, opened.sha256, os.stat(path).st_mtime_ns
        else:
            raise NotFound("no such file is served; list_files gives their names", name)
        if known := self._open.pop(key, None):  # It has been read already.
            opened.close()
        self._open[key] = known or opened
        if len(self._open) > _KEPT_OPEN:
            self._open.pop(next(iter(self._open))).close()
        return known or opened
