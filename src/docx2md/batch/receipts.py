"""How a rerun knows its own files: a receipt for each output, which its worker writes last.

A receipt holds hashes of content and no times, so it notices any change, stays true when a folder
is copied, and is the same whichever worker wrote it. There is no shared index to contend for.
"""

import hashlib
import json
from typing import NamedTuple

from docx2md.model.annotations import Diagnostic
from docx2md.reading.omissions import Notices
from docx2md.storage import files, owned, places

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
    pages: dict[str, str] = {}  # noqa: RUF012 - never changed in place
    """If it was split, the SHA-256 of each file in its folder, and `markdown` is nothing."""
    links: dict[str, str | None] = {}  # noqa: RUF012
    """For each link to a Word file, that file's output."""


def place(out_dir: str, output: str) -> str:
    name = hashlib.sha256(output.encode(errors="surrogatepass")).hexdigest()
    return places.join(out_dir, f"{FOLDER}/{name[:2]}/{name[2:32]}")


def write(path: str, receipt: Receipt) -> None:
    with files.whole_file(path) as file:
        file.write(json.dumps(receipt._asdict()).encode() + b"\n")


def read(path: str) -> Receipt | None:
    """None if it is missing or damaged, and then only an output with the right bytes is ours."""
    try:
        found = Receipt(**json.loads(owned.content(path) or b""))
        warnings = tuple(Diagnostic(*warning) for warning in found.warnings)
        notices = Notices(*found.notices)
        notices = notices._replace(left_out={**notices.left_out})
        found = found._replace(
            assets={**found.assets}, pages={**found.pages}, links={**found.links}
        )
        return found._replace(warnings=warnings, notices=notices)
    except (ValueError, TypeError):
        return None
