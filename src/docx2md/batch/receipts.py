"""What lets a rerun skip a file: a receipt for each output, which its worker writes last.

A receipt holds hashes of content and no times, so it notices any change, stays true when a folder
is copied, and is the same whichever worker wrote it. There is no shared index to contend for.
"""

import hashlib
import json
from typing import NamedTuple

from docx2md import files, urls
from docx2md.errors import Io
from docx2md.model.annotations import Diagnostic
from docx2md.source import open_source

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


def place(out_dir: str, output: str) -> str:
    name = hashlib.sha256(output.encode(errors="surrogatepass")).hexdigest()
    return urls.join(out_dir, f"{FOLDER}/{name[:2]}/{name[2:32]}")


def write(path: str, receipt: Receipt) -> None:
    with files.whole_file(path) as file:
        file.write(json.dumps(receipt._asdict()).encode() + b"\n")


def read(path: str) -> Receipt | None:
    """None if it is missing or damaged, which costs no more than doing the file again."""
    try:
        found = Receipt(**json.loads(content(path)))
        warnings = tuple(Diagnostic(*warning) for warning in found.warnings)
        return found._replace(assets=dict(found.assets), warnings=warnings)
    except (Io, ValueError, TypeError):
        return None


def content(path: str) -> bytes:
    with open_source(path) as source:
        return source.read(0, source.length)


def holds(path: str, sha256: str) -> bool:
    """Whether there is a file at `path` with this hash."""
    try:
        with open_source(path) as source:
            return source.sha256 == sha256
    except Io:
        return False
