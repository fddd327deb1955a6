"""Typed results as JSON values and as CSV rows."""

import csv
import dataclasses
import io
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar

from docx2md import terminal

if TYPE_CHECKING:
    from jinja2 import Template

_ONLY_IF_KNOWN = ("xml_span", "raw_span", "header_offset")
_NUMBER = re.compile(r"[-+]?[0-9][0-9.,]*%?")


def plain(value: object) -> Any:
    """`value` made of dicts, lists and scalars."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    assert dataclasses.is_dataclass(value)
    record = {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if "origin" in record:  # Last, after what it is the origin of.
        record["origin"] = record.pop("origin")
    optional = getattr(value, "ONLY_IF_KNOWN", _ONLY_IF_KNOWN)
    return {k: v for k, v in record.items() if v is not None or k not in optional}


def iso_time(nanoseconds: int) -> str:
    # Not `fromtimestamp`, which refuses times before 1970 on Windows.
    seconds = max(-(10**10), min(nanoseconds // 10**9, 10**11))  # A disk may claim any time.
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return moment.isoformat(timespec="seconds") + "Z"


def json_line(record: object) -> str:
    return terminal.json_text(record) + "\n"


def json_document(record: object) -> str:
    return terminal.json_text(record, indent=2) + "\n"


class JsonArray:
    """The text of one array, a record to a line, so that it can be written as the records come."""

    is_open = False

    def add(self, record: object) -> str:
        before, self.is_open = ",\n" if self.is_open else "[\n", True
        return before + terminal.json_text(record)

    def end(self) -> str:
        return "\n]\n" if self.is_open else "[]\n"


def json_array(records: Iterable[object]) -> Iterator[str]:
    array = JsonArray()
    yield from map(array.add, records)
    yield array.end()


def as_json(records: Iterable[object], format: str, is_many: bool) -> Iterator[str]:
    """In the format `jsonl` or `json`. A run over one file gives its record, and no array."""
    if format == "jsonl":
        return map(json_line, records)
    return json_array(records) if is_many else map(json_document, records)


class Record:
    """A dataclass that is printed with the name of its schema."""

    __slots__ = ()
    SCHEMA: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """As JSON values."""
        return {"schema": self.SCHEMA, **plain(self)}

    def to_json(self) -> str:
        """The line that its command prints as `jsonl`."""
        return json_line(self.to_dict())


def csv_rows(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return out.getvalue()


def _csv_cell(value: object) -> str:
    """A spreadsheet would run what starts like a formula, so that gets an apostrophe first."""
    text = "" if value is None else terminal.lines(str(value))
    formula = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith("\t")
    return "'" + text if formula and not _NUMBER.fullmatch(text) else text


def template(package: str, name: str, safe: Callable[[str], str], **known: Any) -> "Template":
    """What a macro gives is HTML already. All else may be a user's, and is made `safe`."""
    from importlib import resources

    import jinja2

    def finalize(value: object) -> object:
        return value if hasattr(value, "__html__") else safe(str(value))

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, finalize=finalize)
    environment.filters.update(known.pop("filters", {}))
    return environment.from_string((resources.files(package) / name).read_text("utf-8"), known)
