"""Checksum lists, as sha256sum, its kin and BagIt write them, and as editors then save them."""

import hashlib
import json
import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from docx2md.archive import schema
from docx2md.archive.paths import Arrival, native, recorded
from docx2md.archive.results import Outcome
from docx2md.errors import IntegrityMismatch, NotFound, Usage
from docx2md.storage.sources import Source, open_source

# By the number of digits, since most lists do not name their algorithm.
_ALGORITHMS = {32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}
_DIGEST = r"(?P<digest>[0-9a-fA-F]{32,128})"
_LINES = (
    re.compile(rf"\s*(?P<escaped>\\)?{_DIGEST}(?: \*|[ \t\xa0]+\*?)(?P<name>.+)"),
    re.compile(rf"\s*(?P<escaped>\\)?(?:MD5|SHA)[\d-]* ?\((?P<name>.+)\) ?= ?{_DIGEST}\s*"),
)
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r", "%0a": "\n", "%0d": "\r", "%25": "%"}


def attach(
    manifest: str, roots: Sequence[str], files: Sequence[Arrival]
) -> tuple[list[Arrival], list[Outcome]]:
    """`files` with their listed digests, and an outcome for each listed file that is missing."""
    listed = _parse(manifest)
    by_key = defaultdict(list)
    for found in files:
        by_key[_key(found.file)].append(found.file)
    digests = defaultdict(list)
    missing = []
    for root in roots:
        inside = os.path.join(_key(root), "")
        for (name, digest), key in zip(listed, _place(listed, manifest, root, by_key), strict=True):
            twins = by_key.get(key, [])  # Two names may differ only in how accents are composed.
            exact = [file for file in twins if name.endswith(recorded(os.path.basename(file)))]
            for file in exact or twins:
                digests[file].append(digest)
            if key.startswith(inside) and not twins and not os.path.lexists(native(key)):
                error = NotFound(f"{manifest} lists this file, but it is not there", name)
                missing.append(Outcome("declined", name, error=error))
    if files and not digests:
        raise Usage(f"it names none of the files to add (its first is {listed[0][0]!r})", manifest)
    return [found._replace(digests=tuple(digests[found.file])) for found in files], missing


def check(source: Source, digests: Sequence[str]) -> None:
    for expected in digests:
        algorithm = _ALGORITHMS[len(expected)]
        actual = source.sha256 if algorithm == "sha256" else _digest(source, algorithm)
        if actual != expected:
            raise IntegrityMismatch(
                f"its {algorithm} is {actual}, but the checksums say {expected}; it was not added",
                source.path,
            )


def _digest(source: Source, algorithm: str) -> str:
    digest = hashlib.new(algorithm, usedforsecurity=False)
    for piece in source.pieces(0, source.length):
        digest.update(piece)
    return digest.hexdigest()


def _parse(manifest: str) -> list[tuple[str, str]]:
    """Each name with its digest. A line that is not understood is an error, never passed over."""
    with open_source(manifest) as source:
        data = source.read(0, source.length)
    try:  # Like JSON, a list is UTF-8 or UTF-16 and starts with ASCII.
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise Usage(f"it is not text: {error.reason} at byte {error.start}", manifest) from None
    listed = []
    for number, line in enumerate(re.split("\r*\n|\r|\0", text), 1):
        line = line.lstrip("\ufeff")  # Lists are often joined with `cat`.
        if not line.strip("\x1a \t\xa0") or line.lstrip().startswith(("#", ";")):
            continue
        match = next(filter(None, (form.fullmatch(line) for form in _LINES)), None)
        if not match or len(match["digest"]) not in _ALGORITHMS:
            raise Usage(f"line {number} is not a checksum and a name: {line[:80]!r}", manifest)
        name = _unescape(r"\\[\\nr]", match["name"]) if match["escaped"] else match["name"]
        listed.append((name, match["digest"].lower()))
    if not listed:
        raise Usage("it lists no checksums", manifest)
    return listed


def _place(
    listed: list[tuple[str, str]], manifest: str, root: str, known: dict[str, list[str]]
) -> list[str]:
    """Where each name points. A list does not say what it is relative to, so take the best fit."""
    above = os.path.dirname(os.path.abspath(root))
    bases = (root if os.path.isdir(root) else above, os.path.dirname(manifest), above, os.curdir)
    spellings = [_spellings(name) for name, _ in listed]
    attempts = [[_resolve(base, names, known) for names in spellings] for base in bases]
    # Last, as a list of this folder made when it stood somewhere else.
    slashed = [name.replace("\\", "/") for name, _ in listed]
    first, last = min(slashed), max(slashed)  # What these two share, all share.
    shared = max(
        at
        for at in range(len(first) + 1)
        if first[at - 1 : at] in ("", "/") and last.startswith(first[:at])
    )
    if posixpath.isabs(slashed[0]) or slashed[0][1:3] == ":/":
        attempts.append([_resolve(bases[0], _spellings(n[shared:]), known) for n in slashed])
    return max(attempts, key=lambda keys: sum(key in known for key in keys))


def _spellings(name: str) -> list[str]:
    """What a name may stand for, the most literal first."""
    slashed = name.replace("\\", "/")
    windows = schema.to_bytes(slashed).decode("cp1252", "replace")
    bagit = _unescape("(?i)%(0a|0d|25)", name)
    return list(dict.fromkeys((name, bagit, slashed, slashed.strip(), windows)))


def _resolve(base: str, names: list[str], known: dict[str, list[str]]) -> str:
    keys = [_key(os.path.join(base, native(name))) for name in names]
    return next((key for key in keys if key in known), keys[0])


def _key(file: str) -> str:
    """macOS decomposes accents in names, so a list and a folder may differ in that alone."""
    return unicodedata.normalize("NFC", recorded(os.path.normcase(os.path.abspath(file))))


def _unescape(pattern: str, name: str) -> str:
    return re.sub(pattern, lambda match: _ESCAPES[match[0].lower()], name)
