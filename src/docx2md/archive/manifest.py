"""Matching the names in a checksum list, or in a bag's own manifests, with the files to add."""

import hashlib
import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from docx2md.archive import checksum_lists, schema
from docx2md.archive.checksum_lists import Line
from docx2md.archive.paths import Arrival, Checksum, native, recorded
from docx2md.archive.results import Outcome
from docx2md.errors import Error, NotFound, UnsupportedFeature, Usage
from docx2md.storage.walk import Found

_BAG_MANIFEST = re.compile(r"(tag)?manifest-(?P<algorithm>[\w-]+)\.txt")


class Deposit:
    """The files to add, as lists are held against them."""

    def __init__(self, files: Sequence[Arrival]) -> None:
        self._files = files
        self._by_key = defaultdict[str, list[str]](list)
        for found in files:
            self._by_key[_key(found.file)].append(found.file)
        self._checksums: dict[str, list[Checksum]] = {}
        self.faults: dict[str, Outcome] = {}
        """By the path that it would have had, each listed file that is missing."""

    def files(self) -> list[Arrival]:
        listed = {file: tuple(dict.fromkeys(each)) for file, each in self._checksums.items()}
        return [found._replace(checksums=listed.get(found.file)) for found in self._files]

    def hold_against(self, manifest: str, roots: Sequence[Found]) -> None:
        if not (lines := checksum_lists.read(manifest)):
            raise Usage("it lists no checksums", manifest)
        names, matched = [line.name for line in lines], 0
        for root in roots:
            keys = _place(names, manifest, root.path, self._by_key)
            matched += self._attach(lines, keys, manifest, root.path, root.relative)
        if self._files and not matched:
            raise Usage(f"it names none of the files to add (its first is {names[0]!r})", manifest)
        for found in self._files:
            self._checksums.setdefault(found.file, [])

    def check_bags(self) -> None:
        """Hold each bag, at any depth, against its own manifests."""
        bags = {os.path.dirname(found.file) for found in self._files if is_declaration(found)}
        for found in self._files:
            bag, name = os.path.split(found.file)
            if bag in bags and (match := _BAG_MANIFEST.fullmatch(name)):
                try:
                    lines = list(_of_bag(found.file, match["algorithm"]))
                except Error as error:
                    said = f"the bag was not checked against this manifest: {error.message}"
                    failure = type(error)(said, found.file)
                    self.faults[found.path] = Outcome("declined", found.path, error=failure)
                    continue
                keys = [_resolve(bag, _spellings(line.name), self._by_key) for line in lines]
                self._attach(lines, keys, found.file, bag, posixpath.dirname(found.path))
        payloads = tuple(os.path.join(_key(bag), "data", "") for bag in bags)
        for key, files in self._by_key.items():
            for file in files if key.startswith(payloads) else ():
                self._checksums.setdefault(file, [])

    def _attach(
        self, lines: list[Line], keys: list[str], manifest: str, root: str, path: str
    ) -> int:
        inside, matched = os.path.join(_key(root), ""), 0
        for (name, checksums), key in zip(lines, keys, strict=True):
            twins = self._by_key.get(key, [])  # They may differ only in how accents are composed.
            exact = [file for file in twins if name.endswith(recorded(os.path.basename(file)))]
            for file in exact or twins:
                self._checksums.setdefault(file, []).extend(checksums)
            matched += len(twins)
            if key.startswith(inside) and not twins and not os.path.lexists(native(key)):
                error = NotFound(f"{manifest} lists this file, but it is not there", name)
                below = key.removeprefix(inside).replace(os.sep, "/")
                self.faults[posixpath.join(path, below)] = Outcome("declined", name, error=error)
        return matched


def is_declaration(found: Arrival) -> bool:
    return os.path.basename(found.file) == "bagit.txt"


def _of_bag(manifest: str, algorithm: str) -> Iterator[Line]:
    """A bag names its algorithm, which the length of a digest cannot tell from its like."""
    known = {re.sub("[-_]", "", name): name for name in hashlib.algorithms_guaranteed}
    if (own := known.get(re.sub("[-_]", "", algorithm.lower()), "shake")).startswith("shake"):
        raise UnsupportedFeature(f"{algorithm} is not a known algorithm")
    for name, checksums in checksum_lists.read(manifest):
        yield Line(name, tuple(checksum._replace(algorithm=own) for checksum in checksums))


def _place(names: list[str], manifest: str, root: str, known: dict[str, list[str]]) -> list[str]:
    """Where each name points. A list does not say what it is relative to, so take the best fit."""
    above = os.path.dirname(os.path.abspath(root))
    own = above if _key(root) in known else root
    spellings = [_spellings(name) for name in names]
    bases = (own, os.path.dirname(manifest), above, os.curdir)
    attempts = [[_resolve(base, each, known) for each in spellings] for base in bases]
    # Last, as a list of this folder made when it stood somewhere else.
    slashed = [name.replace("\\", "/") for name in names]
    if posixpath.isabs(slashed[0]) or slashed[0][1:3] == ":/":
        shared = os.path.commonprefix(slashed)  # noqa: RUF071 - it is cut at a slash below
        for cut in (match.end() for match in re.finditer("/", shared)):
            attempts.append([_resolve(own, _spellings(name[cut:]), known) for name in slashed])
    return max(attempts, key=lambda keys: sum(key in known for key in keys))


def _spellings(name: str) -> list[str]:
    """What a name may stand for, the most literal first."""
    slashed = name.replace("\\", "/")
    windows = schema.to_bytes(slashed).decode("cp1252", "replace")
    bagit = checksum_lists.unescape("(?i)%(0a|0d|25)", name)
    return list(dict.fromkeys((name, bagit, slashed, slashed.strip(), windows)))


def _resolve(base: str, names: list[str], known: dict[str, list[str]]) -> str:
    keys = [_key(os.path.join(base, native(name))) for name in names]
    return next((key for key in keys if key in known), keys[0])


def _key(file: str) -> str:
    """macOS decomposes accents in names, so a list and a folder may differ in that alone."""
    return unicodedata.normalize("NFC", recorded(os.path.normcase(os.path.abspath(file))))
