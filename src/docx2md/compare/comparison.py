"""Two sources in, their changes out."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from docx2md import document, serialize
from docx2md.compare import details, words
from docx2md.compare.alignment import align
from docx2md.compare.changes import IN_CONTENTS, Change, Kind, Line, Side
from docx2md.compare.splits import rejoined
from docx2md.compare.units import FLOWS, Unit, units
from docx2md.document import Document, viewed
from docx2md.errors import Usage
from docx2md.limits import Limits
from docx2md.profile import Profile
from docx2md.reading.layers import Reading
from docx2md.reading.omissions import omissions
from docx2md.storage.sources import SourceLike
from docx2md.structure.contents import entry_level

SCHEMA = "docx2md.diff/1"
FORMATS = ("text", "json", "markdown", "html")


@dataclass(frozen=True)
class Diff:
    before: dict[str, Any]
    after: dict[str, Any]
    profile: dict[str, Any]
    changes: list[Change]
    not_compared: dict[str, str]
    """What the profile leaves out of either version, each with the flag that would show it."""
    _lines: list[Line] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON values."""
        about = {"before": self.before, "after": self.after, "profile": self.profile}
        about["not_compared"] = self.not_compared
        return {"schema": SCHEMA, **about, "changes": [each.to_dict() for each in self.changes]}

    def to_json(self) -> str:
        """What `docx2md diff --format json` prints: a line for each change."""
        record = self.to_dict()
        changes = "".join(serialize.json_array(record.pop("changes")))
        return f'{serialize.json_line(record)[:-2]}, "changes": {changes[:-1]}}}\n'

    def render(self, format: str = "text") -> str:
        """As `text`, `json`, `markdown` or `html`."""
        from docx2md.compare import redline, reports

        if format not in FORMATS:
            raise Usage(f"a diff has no format {format!r}; choose from {', '.join(FORMATS)}")
        if format == "json":
            return self.to_json()
        about = self.before, self.after, self.changes
        summary = reports.summary(*about, self.not_compared)
        if format == "html":
            return redline.page(*about, summary, self._lines)
        return (reports.text if format == "text" else reports.markdown)(*about, summary)


def diff(
    before: "SourceLike | Document",
    after: "SourceLike | Document",
    profile: Profile | str = "default",
    *,
    limits: Limits | None = None,
    salvage: bool = False,
    password: str | None = None,
) -> Diff:
    """Compare what two files show. An open `Document` is read under its own options."""
    with ExitStack() as stack:
        how: dict[str, Any] = {"limits": limits, "salvage": salvage, "password": password}
        old, new = (
            source
            if isinstance(source, Document)
            else stack.enter_context(document.open(source, profile=profile, **how))
            for source in (before, after)
        )
        return viewed(old, lambda first: _against(_Version(first), new))


def _against(old: "_Version", other: Document) -> Diff:
    def compare(reading: Reading) -> Diff:
        new = _Version(reading)
        lines = [line for flow in FLOWS for line in _lines(flow, old, new)]
        changes = [line.change for line in lines if line.change and not line.has_left]
        left_out = old.left_out | new.left_out
        return Diff(old.source, new.source, reading.profile.to_dict(), changes, left_out, lines)

    return viewed(other, compare)


class _Version:
    def __init__(self, reading: Reading) -> None:
        self.units, self.source = units(reading), reading.source.to_dict()
        self.left_out, self._outline = omissions(reading), cache(reading.outline)
        held = ((unit, each) for unit in self.units["main"] for each in unit.paragraphs)
        self.bookmarks = {name: unit.key for unit, each in held for name in each.bookmarks}
        self.keys = {unit.key for unit in self.units["main"]} if self.bookmarks else set()

    def side(self, unit: Unit) -> Side:
        outline = self._outline(unit.story)
        path, last = outline.path(unit.block), unit.last_block or unit.block
        heading = outline.heading(unit.block)
        return Side(unit.story.id, unit.block, path, unit.label, unit.text, last, heading)

    def is_typed_clause(self, unit: Unit) -> bool:
        entry = self._outline(unit.story).holders.get(unit.block)
        is_own = entry and entry.node.block.id == unit.block
        return bool(entry and is_own and entry.label and not entry.label.item)


def _lines(flow: str, old: _Version, new: _Version) -> Iterator[Line]:
    matches = list(rejoined(align(old.units[flow], new.units[flow])))
    moves = {m.before: _change(old, new, *m) for m in matches if m.is_moved and m.after}
    for before, after, is_moved in matches:
        unit = after or before
        assert unit
        change = moves[before] if is_moved else _change(old, new, before, after, False)
        heading = None if unit.is_row else unit.paragraphs[0].style.heading
        yield Line(
            flow, unit.label, unit.text, heading, unit.is_row, change, is_moved and not after
        )


def _change(
    old: _Version, new: _Version, before: Unit | None, after: Unit | None, is_moved: bool
) -> Change | None:
    if not (before and after):
        if before:
            return Change("deleted", old.side(before), None, [("deleted", before.text)])
        assert after
        return Change("inserted", None, new.side(after), [("inserted", after.text)])
    kind: Kind
    is_same = before.key == after.key
    looks = details.formatting(before, after) if is_same else ""
    links = ""
    if is_same and old.bookmarks:
        links = details.relinking(before, after, old.bookmarks, new.bookmarks, new.keys)
    detail = "; ".join(filter(None, [links, looks])) if links or looks else ""
    if is_moved:
        kind = "moved"
    elif links or not is_same:
        kind = "changed"
    elif looks:
        kind = "formatted" if before.text == after.text else "changed"
    elif before.numbers != after.numbers or before.text != after.text:
        kind = "renumbered"
    else:
        return None
    sides = old.side(before), new.side(after)
    if kind == "renumbered" and entry_level(after.paragraphs[0]) is not None:
        return Change(kind, *sides, words.compare(before.text, after.text), IN_CONTENTS)
    if before.text == after.text:
        return Change(kind, *sides, [("same", after.text)], detail)
    # What only starts like a number, as an amount or an initial may, is a change of words.
    if kind == "renumbered" and not (old.is_typed_clause(before) and new.is_typed_clause(after)):
        kind = "changed"
    return Change(kind, *sides, words.compare(before.text, after.text), detail)
