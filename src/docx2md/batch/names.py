"""The name of each output in one folder, chosen so that no two sources share one."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

from docx2md import files, urls
from docx2md.batch.receipts import FOLDER
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.errors import io_error


class Rule(NamedTuple):
    usual: Callable[[str], str]
    distinct: Callable[[str], str]
    """For a source whose usual output another would share."""


def _described(name: str) -> str:
    """`a.pdf.docxcover` stands for `a.pdf`, and `a.docxcover` for `a.docx`."""
    stem, extension = os.path.splitext(name)
    if extension.lower() != DESCRIPTOR_SUFFIX:
        return name
    return stem if os.path.splitext(stem)[1] else f"{stem}.docx"


MARKDOWN = Rule(lambda name: os.path.splitext(_described(name))[0] + ".md", "{}.md".format)
ORIGINAL = Rule(_described, _described)


class Namer:
    """Names the outputs under `root`."""

    def __init__(self, root: str, rule: Rule) -> None:
        self._root = root
        self._rule = rule

    def name(self, folders: Sequence[str], documents: Sequence[str]) -> Iterator[str]:
        """An output name for each of one folder's folders, and then for each of its documents."""
        names = [FOLDER, *folders, *map(self._rule.usual, documents)]
        if len({hash(_folded(name)) for name in names}) < len(names):
            self._settle(names, [None] * (1 + len(folders)) + list(documents))
        return iter(names[1:])

    def _settle(self, names: list[str], documents: list[str | None]) -> None:
        key: Callable[[str], str] = _folded if self._ignores_case else str
        before = None
        while names != before:  # b.docx, keeping its extension, may next meet b.docx.docx.
            before, uses = names.copy(), Counter(map(key, names))
            for index, document in enumerate(documents):
                if document is not None and uses[key(names[index])] > 1:
                    names[index] = self._rule.distinct(document)
        taken = set()
        for index, name in enumerate(before):
            if key(name) in taken:
                stem, extension = os.path.splitext(name)
                numbered = (f"{stem}~{number}{extension}" for number in count(2))
                name = next(n for n in numbered if key(n) not in uses and key(n) not in taken)
            taken.add(key(name))
            names[index] = name

    @cached_property
    def _ignores_case(self) -> bool:
        """The file system is asked, since a drive may be mounted on any operating system."""
        if urls.is_url(self._root):
            return False
        import tempfile

        prefix, suffix = files.PARTIAL.split("{}")
        try:
            with tempfile.NamedTemporaryFile(prefix=prefix, suffix=suffix, dir=self._root) as probe:
                shouted = os.path.basename(probe.name).upper()
                return os.path.exists(os.path.join(self._root, shouted))
        except OSError as error:
            raise io_error("write", error, self._root) from error


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
