"""The documents that an agent may open: those under one folder, and in one store."""

import io
import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from docx2md import document, terminal
from docx2md.archive import Archive
from docx2md.document import Document
from docx2md.errors import Io, NotFound, ResourceLimit, Usage
from docx2md.storage.walk import Found, walk

STORED = "archive:"
_EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm")
_LARGEST = 512 << 20  # Bytes.
_KEPT = 4  # An agent asks one document many questions.


class Cache:
    def __init__(self, folder: str, store: str | None) -> None:
        if not os.path.isdir(folder):
            raise Io("cannot read: there is no such folder", folder)
        self._root = Path(folder).resolve()
        self._archive = None if store is None else Archive(store, create=False)
        self._known: dict[str, Document] = {}

    @property
    def has_archive(self) -> bool:
        return self._archive is not None

    @property
    def archive(self) -> Archive:
        if self._archive is None:
            raise Usage("this server has no archive")
        return self._archive

    def _inside(self, name: str) -> Path | None:
        """By its spelling first: on Windows, merely looking at a share sends it a credential."""
        if not Path(os.path.normpath(self._root / name)).is_relative_to(self._root):
            return None
        try:  # Strictly, since otherwise the links after a looping one would not be followed.
            path = Path(os.path.realpath(os.path.normpath(self._root / name), strict=True))
        except (OSError, ValueError):
            return None
        return path if path.is_relative_to(self._root) else None

    def _find(self, name: str) -> Path | None:
        """By its own name, or as it was listed, which a model may type back composed."""
        if found := self._inside(name):
            return found
        names = [each for each, _ in self.files("")]
        names += {parent.as_posix() for each in names for parent in Path(each).parents}
        alike = (each for each in names if _as_typed(each) == _as_typed(name.rstrip("/")))
        return next(map(self._inside, alike), None)

    def files(self, folder: str) -> Iterator[tuple[str, int]]:
        """The name and size of each Word file under `folder`."""
        top = self._find(folder) if folder else self._root
        if not (top and os.path.isdir(top)):
            raise NotFound("no such folder is served", folder)
        for kind, path, _ in walk(Found("folder", str(top), "")):
            is_word = path.lower().endswith(_EXTENSIONS) and Path(path).name[:2] not in ("~$", "._")
            if kind == "file" and is_word and self._inside(path) and os.path.isfile(path):
                name = Path(path).relative_to(self._root).as_posix()
                yield ("./" if name.startswith(STORED) else "") + name, os.path.getsize(path)

    def open(self, name: str) -> Document:
        """It is held in memory, since on Windows an open file stops Word from saving."""
        if name.startswith(STORED):
            with self.archive.open(name.removeprefix(STORED)) as stored:
                return self._held(stored)
        if not ((path := self._find(name)) and os.path.isfile(path)):
            raise NotFound("no such file is served; list_files gives their names", name)
        with document.open(path) as opened:
            return self._held(opened)

    def _held(self, opened: Document) -> Document:
        if not (known := self._known.pop(opened.sha256, None)):
            if opened.length > _LARGEST:
                raise ResourceLimit(f"it has {opened.length:,} bytes, too many to hold")
            opened.materialize(rebuilt := io.BytesIO())
            known = document.open(rebuilt.getvalue(), profile="readable")
        self._known[opened.sha256] = known
        if len(self._known) > _KEPT:
            del self._known[next(iter(self._known))]
        return known


def _as_typed(name: str) -> str:
    return unicodedata.normalize("NFC", terminal.one_line(name))
