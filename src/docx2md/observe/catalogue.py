"""The selectors, and which arguments, options and formats make sense for each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from docx2md.errors import UnsupportedFeature, Usage
from docx2md.observe import annotations, container, content, tables
from docx2md.observe.items import Item
from docx2md.observe.query import Query

_ALWAYS = ("json", "jsonl", "text")
_BYTES = (*_ALWAYS, "raw", "decoded")


class Selector(NamedTuple):
    answer: Callable[[Query], Sequence[Item]]
    columns: str
    """The fields that the `text` format shows."""
    argument: str | None = None
    story: str | None = "main"
    """The story that it reads unless told otherwise; None if it lies below stories."""
    formats: tuple[str, ...] = _ALWAYS
    options: tuple[str, ...] = ("locate",)


SELECTORS = {
    "metadata": Selector(container.metadata, "", story=None, options=()),
    "text": Selector(content.text, "text"),
    "heading": Selector(content.heading, "label text", "N", options=("locate", "level")),
    "block": Selector(content.block, "block kind label text", "ID", formats=(*_ALWAYS, "markdown")),
    "table": Selector(tables.table, "", "N", formats=(*_ALWAYS, "markdown", "csv")),
    "cell": Selector(tables.cell, "text", "TABLE:ROW:COLUMN"),
    "link": Selector(content.link, "text target"),
    "resource": Selector(
        annotations.resource, "number kind part url alt", "N", formats=_BYTES, options=()
    ),
    "find": Selector(
        content.find,
        "story block start context",
        "TEXT",
        options=("locate", "regex", "ignore_case"),
    ),
    "story": Selector(content.story, "story characters", story="all", options=()),
    "section": Selector(annotations.section, "number first_block last_block orientation"),
    "bookmark": Selector(annotations.bookmark, "name text"),
    "field": Selector(annotations.field, "code result"),
    "comment": Selector(annotations.comment, "story author date text", story="all"),
    "revision": Selector(annotations.revision, "kind target author date text"),
    "part": Selector(container.part, "name status reason", "NAME", None, _BYTES, ()),
    "relationship": Selector(container.relationship, "source id target", "NAME", None, options=()),
    "member": Selector(container.member, "ordinal size name", "ORDINAL", None, _BYTES, ()),
    "cover": Selector(container.cover, "start end kind", story=None, options=()),
}
FORMATS = (*_ALWAYS, "markdown", "csv", "raw", "decoded")


def selector_named(name: str) -> Selector:
    if name == "page":
        raise UnsupportedFeature(
            "a DOCX file has no pages until it is laid out; ask for a heading or section instead"
        )
    if name not in SELECTORS:
        raise Usage(f"no selector {name!r}; choose from {', '.join(SELECTORS)}")
    return SELECTORS[name]


def check_format(selector: str, wanted: str) -> None:
    formats = selector_named(selector).formats
    if wanted not in formats:
        raise Usage(f"{selector} has no format {wanted!r}; choose from {', '.join(formats)}")
