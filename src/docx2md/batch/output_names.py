"""The name of each output in one folder, chosen so that no two sources share one."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

from docx2md.batch.receipts import FOLDER
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.errors import io_error
from docx2md.lazy import lazy
from docx2md.storage import files, places
from docx2md.storage.names import usable


class Rule(NamedTuple):
    usual: Callable[[str], str]
    distinct: Callable[[str], str]
    """For a source whose usual output another would share."""
    is_folder: bool = False
    """The output is one, and so can also hold what comes of a folder of that name."""


def _described(name: str) -> str:
    """`a.pdf.docxcover` stands for `a.pdf`, and `a.docxcover` for `a.docx`."""
    stem, extension = os.path.splitext(name)
    if extension.lower() != DESCRIPTOR_SUFFIX:
        return name
    return stem if os.path.splitext(stem)[1] else f"{stem}.docx"


MARKDOWN = Rule(lambda name: os.path.splitext(_described(name))[0] + ".md", "{}.md".format)
PAGES = Rule(
    lambda name: os.path.splitext(_described(name))[0], lambda name: name.replace(".", "-"), True
)
COPY = Rule(lambda name: os.path.splitext(_described(name))[0] + ".docx", "{}.docx".format)
ORIGINAL = Rule(_described, _described)


class Namer:
    """Names the outputs under `root`. A source that `is_sure` to have one chooses first."""

    def __init__(self, root: str, rule: Rule, is_sure: Callable[[str], bool] = bool) -> None:
        self._root = root
        # A name from a store or a URL may be one that this disk cannot have.
        self._usable: Callable[[str], str] = str if places.is_remote(root) else usable
        self._rule = rule
        self._is_sure = is_sure

    def name(self, names: Sequence[str], folders: Container[int]) -> Iterator[str]:
        """An output name for each of `names`. Those at the indices `folders` are folders."""
        if self._rule.is_folder and any(at in folders for at in range(len(names))):
            files = self.name([n for at, n in enumerate(names) if at not in folders], ())
            own = self._numbered([self._usable(n) for at, n in enumerate(names) if at in folders])
            return (next(own if at in folders else files) for at in range(len(names)))

        def usual() -> Iterator[str]:
            named = (n if at in folders else self._rule.usual(n) for at, n in enumerate(names))
            return map(self._usable, named)

        # Clashes are rare, so a wide folder's outputs are seldom all held at once.
        hashes = sorted(hash(_folded(output)) for output in chain([FOLDER], usual()))
        if all(one != other for one, other in pairwise(hashes)):
            return usual()
        documents = {at: name for at, name in enumerate(names) if at not in folders}
        doubtful = {at: name for at, name in documents.items() if not self._is_sure(name)}
        return self._numbered(self._distinct(self._distinct(list(usual()), doubtful), documents))

    def _distinct(self, outputs: list[str], documents: dict[int, str]) -> list[str]:
        before = None
        while outputs != before:  # b.docx, keeping its extension, may next meet b.docx.docx.
            before, uses = outputs.copy(), Counter(map(self._key, outputs))
            for at, document in documents.items():
                if uses[self._key(outputs[at])] > 1:
                    outputs[at] = self._usable(self._rule.distinct(document))
        return outputs

    def _numbered(self, outputs: list[str]) -> Iterator[str]:
        """The first of a name keeps it, and the others become `name~2.md` and so on."""
        claimed, given = set(map(self._key, outputs)), {FOLDER}
        numbers = defaultdict[str, Iterator[int]](lambda: count(2))
        for output in outputs:
            if self._key(output) in given:
                stem, extension = os.path.splitext(output)
                numbered = (f"{stem}~{number}{extension}" for number in numbers[self._key(output)])
                output = next(name for name in numbered if self._key(name) not in claimed)
                claimed.add(self._key(output))
            given.add(self._key(output))
            yield output

    def _key(self, name: str) -> str:
        return _folded(name) if self._ignores_case else name

    @lazy
    def _ignores_case(self) -> bool:
        """The file system is asked, since a drive may be mounted on any operating system."""
        if places.is_remote(self._root):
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
