"""What lets a rerun skip a file: a receipt for each output, which its worker writes last.

A receipt holds hashes of content and no times, so it notices any change, stays true when a folder
is copied, and is the same whichever worker wrote it. There is no shared index to contend for.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from docx2md.errors import Io, io_error
from docx2md.model.annotations import Diagnostic
from docx2md.reading.omissions import Notices
from docx2md.storage import files, places

FOLDER = ".docx2md"


class Receipt(NamedTuple):
    recipe: str
    """A hash of the source's bytes, the options and the version."""
    markdown: str
    """The output's SHA-256."""
    assets: dict[str, str]
    """The SHA-256 of each file in the document's assets folder."""
    warnings: tuple[Diagnostic, ...]
    salvaged: bool
    summary: dict[str, int] | None
    notices: Notices


def place(out_dir: str, output: str) -> str:
    name = hashlib.sha256(output.encode(errors="surrogatepass")).hexdigest()
    return places.join(out_dir, f"{FOLDER}/{name[:2]}/{name[2:32]}")


def write(path: str, receipt: Receipt) -> None:
    with files.whole_file(path) as file:
        file.write(json.dumps(receipt._asdict()).encode() + b"\n")


def read(path: str) -> Receipt | None:
    """None if it is missing or damaged, which costs no more than doing the file again."""
    try:
        found = Receipt(**json.loads(content(path)))
        warnings = tuple(Diagnostic(*warning) for warning in found.warnings)
        notices = Notices(*found.notices)
        notices = notices._replace(left_out={**notices.left_out})
        return found._replace(assets=dict(found.assets), warnings=warnings, notices=notices)
    except (Io, ValueError, TypeError):
        return None


def content(path: str) -> bytes:
    with _opened(path) as file:
        return file.read()


def holds(path: str, sha256: str) -> bool:
    """Whether there is a file at `path` with this hash."""
    return _sha256(path) == sha256


def differs(path: str, sha256: str) -> bool:
    """Whether there is a file at `path` with another hash."""
    return _sha256(path) not in (sha256, None)


def _sha256(path: str) -> str | None:
    digest = hashlib.sha256()
    try:
        with _opened(path) as file:
            while piece := file.read(1 << 16):
                digest.update(piece)
    except Io:
        return None
    return digest.hexdigest()


@contextmanager
def _opened(path: str) -> Iterator[IO[bytes]]:
    """Not a `Source`, whose checks would be a third of the time that a rerun takes."""
    try:
        with places.opened(path) as file:
            yield file
    except OSError as error:
        raise io_error("read", error, path) from error
