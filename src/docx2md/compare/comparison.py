"""Two sources in, their changes out."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from docx2md import document, serialize
from docx2md.compare import details, words
from docx2md.compare.alignment import Match, align
from docx2md.compare.breakage import BrokenReference, broken
from docx2md.compare.changes import IN_CONTENTS, Change, Kind, Line, Side
from docx2md.compare.ignoring import Ignoring
from docx2md.compare.splits import rejoined
from docx2md.compare.units import FLOWS, Unit, units
from docx2md.document import Document, viewed
from docx2md.errors import Usage
from docx2md.limits import Limits
from docx2md.model.blocks import NoteMark, Paragraph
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
    ignored: int
    """How many changes were passed over."""
    broken_references: list[BrokenReference]
    _lines: list[Line] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON values."""
        names = "before", "after", "profile", "not_compared", "ignored"
        about = {name: getattr(self, name) for name in names}
        about["broken_references"] = [dict(vars(each)) for each in self.broken_references]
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
        is_same = self.before["sha256"] == self.after["sha256"]
        summary = reports.summary(self.changes, is_same, self.not_compared, self.ignored)
        broken = list(reports.broken(self.broken_references))
        report = reports.Report(self.before, self.after, self.changes, summary, broken)
        if format == "html":
            return redline.page(report, self._lines)
        return reports.text(report) if format == "text" else reports.markdown(report)


def diff(
    before: "SourceLike | Document",
    after: "SourceLike | Document",
    profile: Profile | str = "default",
    *,
    limits: Limits | None = None,
    salvage: bool = False,
    password: str | None = None,
    headers: bool = True,
    comments: bool = True,
    ignore: str | Iterable[str] = (),
) -> Diff:
    """Compare what two files show. An open `Document` is read under its own options.

    Whatever those say, headers, footers and comments are compared unless they are turned off here.
    `ignore` has any of `space`, `quotes`, `case` and `formatting`.
    """
    ignoring = Ignoring(ignore)
    with ExitStack() as stack:
        how: dict[str, Any] = {"limits": limits, "salvage": salvage, "password": password}
        old, new = (
            source
            if isinstance(source, Document)
            else stack.enter_context(document.open(source, profile=profile, **how))
            for source in (before, after)
        )
        first, second = (replace(d.profile, headers=headers, comments=comments) for d in (old, new))
        return viewed(
            old, lambda reading: _against(_Version(reading, ignoring), new, second), first
        )


def _against(old: "_Version", other: Document, profile: Profile) -> Diff:
    def compare(reading: Reading) -> Diff:
        new = _Version(reading, old.ignoring)
        matches = {flow: [*rejoined(align(old.units[flow], new.units[flow]))] for flow in FLOWS}
        lines = [line for flow in FLOWS for line in _lines(flow, matches[flow], old, new)]
        changes = [line.change for line in lines if line.change and not line.has_left]
        pairs = [m[:2] for own in matches.values() for m in own if m.after or not m.is_moved]
        found = [*broken(old.reading, reading, pairs)] if changes else []
        about = old.source, new.source, reading.profile.to_dict(), changes
        return Diff(*about, old.left_out | new.left_out, new.passed_over, found, lines)

    return viewed(other, compare, profile)


class _Version:
    def __init__(self, reading: Reading, ignoring: Ignoring) -> None:
        self.units, self.source = units(reading), reading.source.to_dict()
        self.reading, self.ignoring, self.passed_over = reading, ignoring, 0
        for unit in (u for flow in self.units.values() for u in flow) if ignoring.kinds else ():
            unit.key = ignoring.folded(unit.key, unit.is_row)
        self.left_out, self._outline = omissions(reading), reading.outline
        self._path = reading.path
        held = ((unit, each) for unit in self.units["main"] for each in unit.paragraphs)
        self.bookmarks = {name: unit.key for unit, each in held for name in each.bookmarks}
        self.keys = {unit.key for unit in self.units["main"]}
        self.shows_concealed = reading.profile.concealed
        self.commented = {
            run.item.story: (unit.key, _commented_words(unit, each, run.item.story))
            for unit in (self.units["main"] if self.units["comment"] else ())
            for each in unit.paragraphs
            for run in each.runs
            if isinstance(run.item, NoteMark)
        }
        """By its id, the paragraph and the words that each comment is about."""
        main = reading.selection.main.annotations
        self.sections = len(main.sections)
        self.notes = {
            id: (at, label) for at, (id, (_, label)) in enumerate(main.note_numbers.items())
        }

    def side(self, unit: Unit) -> Side:
        outline = self._outline(unit.story)
        path, last = self._path(unit.story, unit.block), unit.last_block or unit.block
        heading = outline.heading(unit.block)
        return Side(unit.story.id, unit.block, path, unit.label, unit.text, last, heading)

    def is_in_series(self, unit: Unit) -> bool:
        """Whether its typed number is counted. A time or an amount only looks like one."""
        entry = self._outline(unit.story).holders.get(unit.block)
        label = entry.label if entry and entry.node.block.id == unit.block else None
        if label is None or label.item:
            return False
        return bool(label.before or label.after) or label.numbers[-1:] == (1,)


def _commented_words(unit: Unit, paragraph: Paragraph, comment: str) -> str:
    """As many as stand in the paragraph that has its mark."""
    covered, block = unit.story.annotations.comment_ranges.get(comment), int(paragraph.id)
    if not (covered and covered.end and covered.end[0] == block):
        return ""
    start = covered.start[1] if covered.start[0] == block else 0
    return "".join(run.text for run in paragraph.runs[start : covered.end[1]]).strip()


def _lines(flow: str, matches: list[Match], old: _Version, new: _Version) -> Iterator[Line]:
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
    targets, looks = _targets(old, new, before, after), _looks(old, new, before, after)
    ignoring, has_looks = new.ignoring, bool(looks)
    looks = details.meaningful(before, after) if "formatting" in ignoring.kinds else looks
    is_alike = len({ignoring.folded(each.text, each.is_row) for each in (before, after)}) == 1
    if not (kind := "moved" if is_moved else _kind(before, after, targets, looks, is_alike)):
        new.passed_over += has_looks or before.text != after.text
        return None
    sides, detail = (old.side(before), new.side(after)), "; ".join(filter(None, [targets, looks]))
    if kind == "renumbered" and entry_level(after.paragraphs[0]) is not None:
        return Change(kind, *sides, words.compare(before.text, after.text), IN_CONTENTS)
    if is_alike:
        return Change(kind, *sides, [("same", after.text)], detail)
    if kind == "renumbered" and not (old.is_in_series(before) and new.is_in_series(after)):
        kind = "changed"
    compare = words.by_cell if before.is_row and after.is_row else words.compare
    return Change(kind, *sides, ignoring.unmarked(compare(before.text, after.text)), detail)


def _kind(before: Unit, after: Unit, targets: str, looks: str, is_alike: bool) -> Kind | None:
    if targets or before.key != after.key:
        return "changed"
    if looks:
        return "formatted" if is_alike else "changed"
    return "renumbered" if before.numbers != after.numbers or not is_alike else None


def _looks(old: _Version, new: _Version, before: Unit, after: Unit) -> str:
    return details.formatting(before, after, concealed=old.shows_concealed and new.shows_concealed)


def _targets(old: _Version, new: _Version, before: Unit, after: Unit) -> str:
    """What its links lead to; or outside the body, what it belongs to."""
    was, now = before.story.id, after.story.id
    if before.story.kind == "comment":
        about = old.commented.get(was, ("", "")), new.commented.get(now, ("", ""))
        return details.recommenting(before, after, *about, new.keys)
    if said := details.repaging(before, after, by_section=old.sections == new.sections):
        return said
    if was in old.notes and now in new.notes:
        return details.renoting(before, after, old.notes[was], new.notes[now])
    if before.key == after.key and old.bookmarks:
        return details.relinking(before, after, old.bookmarks, new.bookmarks, new.keys)
    return ""
