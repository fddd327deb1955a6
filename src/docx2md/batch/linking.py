"""Links from one document of a run to another, which lead to that one's Markdown."""

import os
import posixpath
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from docx2md.batch import documents, output_names
from docx2md.batch.work import Item
from docx2md.markdown.anchors import anchor_name
from docx2md.storage import places

_MOST_FOLDERS = 64
_listed: dict[tuple[bytes, str], dict[str, str]] = {}


@dataclass(frozen=True, eq=False)
class Neighbours:
    """All that it takes for a worker to name any document's output as the run does."""

    sources: list[str]
    out_dir: str
    is_split: bool
    archive: str | None
    all_files: bool
    run: bytes = field(default_factory=lambda: os.urandom(16))
    """A worker outlives a run, and must not take its listings into the next."""

    def output_of(self, address: str, item: Item) -> str | None:
        """From the output folder. None unless the address names a document of this run."""
        if (wanted := self._place(address, item)) is None:
            return None
        key = self.run, "" if self.archive else os.path.dirname(wanted)
        if (found := _listed.get(key)) is None:
            if len(_listed) > _MOST_FOLDERS:
                _listed.clear()
            found = _listed[key] = self._outputs(wanted)
        output = found.get(wanted) or found.get(wanted.casefold())
        return output and (f"{output}/index.md" if self.is_split else output)

    def _outputs(self, towards: str) -> dict[str, str]:
        """By path, and in lower case too: Word's links come from a disk that ignores case."""
        rule = output_names.PAGES if self.is_split else output_names.MARKDOWN
        rename = output_names.Namer(self.out_dir, rule, documents.has_word_name).name
        finder = documents.Finder(self.archive, self.all_files)
        steps = finder.find(self.sources, rename, [self.out_dir] if self.all_files else [], towards)
        items = (step for step in steps if isinstance(step, Item))
        found = {i.path if self.archive else places.real(i.place): i.output for i in items}
        return {path.casefold(): output for path, output in found.items()} | found

    def _place(self, address: str, item: Item) -> str | None:
        parts = urlsplit(address)
        path = unquote(parts.path)
        if parts.netloc or parts.scheme not in ("", "file"):
            return None
        if self.archive:
            return posixpath.normpath(posixpath.join(posixpath.dirname(item.path), path))
        if places.is_remote(item.place):
            scheme, _, rest = item.place.partition("://")
            return f"{scheme}://{posixpath.normpath(posixpath.join(posixpath.dirname(rest), path))}"
        path = path[1:] if path[2:3] == ":" else path  # `/C:/Users`
        return places.real(os.path.join(os.path.dirname(item.place), path))


class Links:
    """One document's. `outputs` has what each led to, for its receipt."""

    def __init__(self, neighbours: Neighbours, item: Item, *, has_anchors: bool) -> None:
        """`has_anchors` if a bookmark is sure to have an anchor of its name in the other's page."""
        self.outputs: dict[str, str | None] = {}
        self._neighbours, self._item, self._has_anchors = neighbours, item, has_anchors

    def __call__(self, address: str) -> str | None:
        file, _, bookmark = address.partition("#")
        if not documents.has_word_name(file) or not _is_url(file):
            return None
        if file not in self.outputs:
            self.outputs[file] = self._neighbours.output_of(file, self._item)
        if (output := self.outputs[file]) is None:
            return None
        own = self._item.output
        folder = own if self._neighbours.is_split else posixpath.dirname(own)
        anchor = anchor_name(unquote(bookmark)) if self._has_anchors else ""
        path = quote(os.fsencode(posixpath.relpath(f"/{output}", f"/{folder}")))
        return f"{path}#{anchor}" if anchor and anchor[0] != "_" else path


def _is_url(address: str) -> bool:
    try:
        return bool(urlsplit(address))
    except ValueError:  # Such as a bracket left open in a host's name.
        return False
