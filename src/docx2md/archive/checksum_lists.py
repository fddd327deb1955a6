"""Checksum lists, as the tools of the trade write them, and as editors and Excel then save them."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from docx2md.archive.paths import Checksum
from docx2md.errors import Usage
from docx2md.storage.sources import open_source

# By the number of digits, since most lists do not name their algorithm.
_ALGORITHMS = {32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}
_DIGEST = r"(?P<digest>[0-9a-fA-F]{32,128})"
_LINES = (
    re.compile(rf"\s*(?P<escaped>\\)?{_DIGEST}(?: \*|[ \t\xa0]+\*?)(?P<name>.+)"),
    re.compile(rf"\s*(?P<escaped>\\)?(?:MD5|SHA)[\d-]* ?\((?P<name>.+)\) ?= ?{_DIGEST}\s*"),
)
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r", "%0a": "\n", "%0d": "\r", "%25": "%"}
_HASHDEEP = "%%%% "
_DIGEST_COLUMN = re.compile(r"(?i)md-?5|sha[-_ ]?\d|hash|checksum|digest")
_NAME_COLUMNS = (r"(file|full|relative)?path|fullname", r".*path", r"file(name)?", r".*name")


class Line(NamedTuple):
    name: str
    checksums: tuple[Checksum, ...]
    """DROID lists a very large file without one."""


def read(manifest: str) -> list[Line]:
    """A line that is not understood is an error, and is never passed over."""
    with open_source(manifest) as source:
        data = source.read(0, source.length)
    try:  # Like JSON, a list is UTF-8 or UTF-16 and starts with ASCII.
        text = data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise Usage(f"it is not text: {error.reason} at byte {error.start}", manifest) from None
    try:
        return list(_plain(text, manifest))
    except Usage:
        for rows in _tables(text):
            if (found := _table(rows, manifest)) is not None:
                return found
        raise


def unescape(pattern: str, name: str) -> str:
    return re.sub(pattern, lambda match: _ESCAPES[match[0].lower()], name)


def _is_digest(text: str) -> bool:
    return len(text) in _ALGORITHMS and bool(re.fullmatch(_DIGEST, text))


def _checksum(digest: str, manifest: str) -> Checksum:
    return Checksum(_ALGORITHMS[len(digest)], digest.lower(), manifest)


def _plain(text: str, manifest: str) -> Iterator[Line]:
    """That of `sha256sum` and its kin, of BSD, or of BagIt."""
    for number, line in enumerate(re.split("\r*\n|\r|\0", text), 1):
        line = line.lstrip("\ufeff")  # Lists are often joined with `cat`.
        if not line.strip("\x1a \t\xa0") or line.lstrip().startswith(("#", ";")):
            continue
        match = next(filter(None, (form.fullmatch(line) for form in _LINES)), None)
        if not match or not _is_digest(match["digest"]):
            raise Usage(f"line {number} is not a checksum and a name: {line[:80]!r}", manifest)
        name = unescape(r"\\[\\nr]", match["name"]) if match["escaped"] else match["name"]
        yield Line(name, (_checksum(match["digest"], manifest),))


def _tables(text: str) -> Iterator[list[list[str]]]:
    """The text as rows of cells, in each way that it might be meant."""
    if text.startswith(_HASHDEEP):  # Its last column, the name, is never quoted.
        lines = [line for line in re.split("\r?\n", text) if not line.startswith("##")][1:]
        commas = lines[0].count(",") if lines else 0
        yield [line.removeprefix(_HASHDEEP).split(",", commas) for line in lines]
    for delimiter in ",;\t":
        with suppress(csv.Error):
            yield list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def _table(rows: list[list[str]], manifest: str) -> list[Line] | None:
    """None if these are not rows of names and digests. A title may stand above the header."""
    has_digest = (any(_is_digest(cell.strip()) for cell in row) for row in rows)
    first = next((at for at, found in enumerate(has_digest) if found), None)
    if first is None or len(rows[first]) < 2:
        return None
    headers = (at for at in reversed(range(first)) if _is_header(rows[at], rows[first]))
    start = next(headers, first - 1)
    header = [re.sub(r"[\W_]", "", cell).lower() for cell in rows[start]] if start >= 0 else []
    digests = [at for at, cell in enumerate(rows[first]) if _is_digest(cell.strip())]
    digests = [at for at in digests if _DIGEST_COLUMN.search(_cell(header, at))] or digests
    named = (at for name in _NAME_COLUMNS for at, h in enumerate(header) if re.fullmatch(name, h))
    others = (at for at, cell in enumerate(rows[first]) if at not in digests and cell.strip())
    if (column := next(chain(named, others), None)) is None:
        return None
    found = []
    for number, row in enumerate(rows[start + 1 :], start + 2):
        name, said = _cell(row, column), dict(zip(header, row, strict=False))
        values = [value for at in digests if (value := _cell(row, at).strip())]
        # DROID also lists folders, and the members of a ZIP.
        if (
            said.get("type") == "Folder"
            or "!/" in said.get("uri", "")
            or not (name.strip() or values)
        ):
            continue
        if not name or not all(map(_is_digest, values)):
            shown = ",".join(row)[:80]
            raise Usage(f"row {number} is not a name and a checksum: {shown!r}", manifest)
        found.append(Line(name, tuple(_checksum(value, manifest) for value in values)))
    return found


def _is_header(row: list[str], data: list[str]) -> bool:
    pairs = zip(row, data, strict=False)
    return any(_DIGEST_COLUMN.search(cell) and _is_digest(under.strip()) for cell, under in pairs)


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""
