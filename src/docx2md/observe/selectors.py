"""The table of selectors, with which arguments, options and formats make sense for each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from docx2md.errors import UnsupportedFeature, Usage
from docx2md.items import Item
from docx2md.observe import (
    of_annotations,
    of_outline,
    of_package,
    of_review,
    of_tables,
    of_terms,
    of_text,
    of_tree,
)
from docx2md.observe.query import Query
from docx2md.reading.layers import Reading

_ALWAYS = ("json", "jsonl", "text")
_BLOCKS = (*_ALWAYS, "markdown")
_ROWS = (*_ALWAYS, "csv")
_BYTES = (*_ALWAYS, "raw", "decoded")


class Selector(NamedTuple):
    answer: Callable[[Query], Sequence[Item]]
    columns: str
    """The fields that the `text` format shows, and `csv`."""
    argument: str | None = None
    story: str | None = "main"
    """The story that it reads unless told otherwise; None if it lies below stories."""
    formats: tuple[str, ...] = _ALWAYS
    options: tuple[str, ...] = ("locate",)


SELECTORS = {
    "metadata": Selector(of_package.metadata, "", story=None, options=()),
    "text": Selector(of_text.text, "text"),
    "heading": Selector(of_text.heading, "label text", "N", options=("locate", "level")),
    "outline": Selector(of_outline.outline, "label text"),
    "tree": Selector(of_tree.tree, "", options=()),
    "clause": Selector(of_outline.clause, "label text", "CITATION", formats=_BLOCKS),
    "passage": Selector(of_outline.passage, "label text", "HEADING", formats=_BLOCKS),
    "definition": Selector(of_terms.definition, "term path uses text", "TERM", "shown", _ROWS),
    "reference": Selector(
        of_terms.reference, "path text status target basis context", None, "shown", _ROWS
    ),
    "review": Selector(
        of_review.review,
        "path kind author date before after context replies resolved",
        None,
        "shown",
        _ROWS,
        ("author",),
    ),
    "block": Selector(of_text.block, "block kind label text", "ID", formats=_BLOCKS),
    "table": Selector(of_tables.table, "", "N", formats=(*_ALWAYS, "markdown", "csv")),
    "cell": Selector(of_tables.cell, "text", "TABLE:ROW:COLUMN"),
    "link": Selector(of_text.link, "text target", story="shown"),
    "resource": Selector(
        of_annotations.resource,
        "number kind part url alt",
        "N",
        formats=(*_BYTES, "file"),
        options=(),
    ),
    "find": Selector(
        of_text.find,
        "story block start context",
        "TEXT",
        story="shown",
        options=("locate", "regex", "ignore_case"),
    ),
    "story": Selector(of_text.story, "story characters", story="all", options=()),
    "section": Selector(of_annotations.section, "number first_block last_block orientation"),
    "bookmark": Selector(of_annotations.bookmark, "name text"),
    "field": Selector(of_annotations.field, "code result"),
    "comment": Selector(of_annotations.comment, "story author date text", story="all"),
    "revision": Selector(of_annotations.revision, "kind target author date text", story="shown"),
    "part": Selector(of_package.part, "name status reason", "NAME", None, _BYTES, ()),
    "relationship": Selector(of_package.relationship, "source id target", "NAME", None, options=()),
    "member": Selector(of_package.member, "ordinal size name", "ORDINAL", None, _BYTES, ()),
    "cover": Selector(of_package.cover, "start end kind", story=None, options=()),
}
FORMATS = (*_ALWAYS, "markdown", "csv", "raw", "decoded", "file")


def selector_named(name: str) -> Selector:
    if name == "page":
        raise UnsupportedFeature(
            "a DOCX file has no pages until it is laid out; ask for a heading or section instead"
        )
    if name not in SELECTORS:
        near = [f"did you mean `{each}`?" for each in SELECTORS if name == f"{each}s"]
        near += ["the file comes first, and then the selector"] if "." in name else []
        raise Usage(
            f"no selector {name!r}; {near[0] if near else 'choose from ' + ', '.join(SELECTORS)}"
        )
    return SELECTORS[name]


def check_format(selector: str, wanted: str) -> None:
    formats = selector_named(selector).formats
    if wanted not in formats:
        raise Usage(f"{selector} has no format {wanted!r}; choose from {', '.join(formats)}")


def question(
    reading: Reading,
    name: str,
    argument: str | None,
    story: str | None,
    **options: int | str | None,
) -> Query:
    """The query, if these make sense for the selector."""
    selector = selector_named(name)
    if argument is not None and selector.argument is None:
        raise Usage(f"{name} takes no argument")
    if story is not None and selector.story is None:
        raise Usage(f"{name} is about the whole file, so it takes no --story")
    if name == "section" and story not in (None, "main", "all"):
        raise Usage("only the main story has sections")
    given = {option: v for option, v in options.items() if v is not None and v is not False}
    for option in given.keys() - selector.options:
        raise Usage(f"{name} takes no --{option.replace('_', '-')}")
    if selector.argument in ("N", "ORDINAL") and argument:
        argument = argument.lstrip("0") or "0"
    return Query(reading, name, argument, story or selector.story, given)
