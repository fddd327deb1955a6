"""YAML front matter. Every value is written as JSON, which YAML reads as the same value."""

import re

from docx2md import terminal
from docx2md.reading.layers import Reading
from docx2md.wml.metadata import core_properties

_PROPERTIES = {
    "title": "title",
    "subject": "subject",
    "author": "creator",
    "keywords": "keywords",
    "description": "description",
    "language": "language",
    "created": "created",
    "modified": "modified",
}
# A viewer that knows no front matter shows it as Markdown, so it must hold no tag or link. The
# last three characters YAML does not allow at all.
_UNSAFE = re.compile(r"<|(?<=\])\(|[\ufeff\ufffe\uffff]")


def front_matter(reading: Reading, title: str | None) -> str:
    """A site lists a page by its `title`, so each page of a document has its own."""
    core = core_properties(reading.package) | ({"title": title} if title else {})
    fields = {
        **{name: core.get(key) for name, key in _PROPERTIES.items()},
        "source": reading.source.path,
        "sha256": reading.source.sha256,
        "profile": reading.profile.name,
        "profile_hash": reading.profile.hash,
        "salvaged": reading.salvaged,
    }
    lines = "".join(f"{name}: {_scalar(value)}\n" for name, value in fields.items() if value)
    return f"---\n{lines}---\n\n"


def _scalar(value: object) -> str:
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", terminal.json_text(value))
