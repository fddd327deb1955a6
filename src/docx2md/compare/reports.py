"""The changes as lines of text, and as Markdown."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

from docx2md import terminal
from docx2md.compare.breakage import BrokenReference
from docx2md.compare.changes import IN_CONTENTS, Change, Kind, Side
from docx2md.compare.words import Words

_CONTEXT = 60  # Characters on each side of a change.
_BRACKETS = {"same": "{}", "deleted": "[-{}-]", "inserted": "{{+{}+}}"}
_TAGS = {"same": "{}", "deleted": "<del>{}</del>", "inserted": "<ins>{}</ins>"}
_AS_TEXT = {ord(mark): f"&#{ord(mark)};" for mark in "\\`*_{}[]<>&~$|#@"} | {10: "<br />"}


class Item(NamedTuple):
    title: str
    words: Words


class Report(NamedTuple):
    before: dict[str, Any]
    after: dict[str, Any]
    changes: Sequence[Change]
    summary: str
    broken: Sequence[str]


def summary(
    changes: Sequence[Change], is_same: bool, left_out: dict[str, str], ignored: int
) -> str:
    counts = Counter(change.kind for change in changes)
    said = ", ".join(f"{counts[kind]:,} {kind}" for kind in get_args(Kind) if counts[kind])
    how = "; the bytes are the same" if is_same else "" if ignored else ", but the bytes differ"
    said = (said or f"No changes{how}") + (f"; {ignored:,} passed over" if ignored else "")
    listed = ", ".join(f"{what} ({flag})" for what, flag in left_out.items())
    return f"{said}." + (f" Not compared: {listed}." if listed else "")


def place(side: Side) -> str:
    if side.story != "main":
        is_note = side.path and side.path.startswith(side.story.partition(":")[0])
        return side.path or "" if is_note else side.story
    if side.path or not side.heading:
        return side.path or f"block {side.block}"
    return f"under “{side.heading[:_CONTEXT]}{'…' * (len(side.heading) > _CONTEXT)}”"


def _places(change: Change) -> str:
    return " → ".join(dict.fromkeys(place(side) for side in (change.before, change.after) if side))


def items(changes: Sequence[Change]) -> Iterator[Item]:
    """One for each change, but only one for all that are renumbered."""
    for change in changes:
        if change.kind != "renumbered":
            is_whole = change.kind in ("inserted", "deleted")
            title = f"{change.kind} {_places(change)}" + (change.detail and f" ({change.detail})")
            yield Item(title, _shortened(change.words, is_whole))
    if entries := sum(change.detail == IN_CONTENTS for change in changes):
        yield Item(f"renumbered {entries:,} {IN_CONTENTS}", [])
    if renumbered := [c for c in changes if c.kind == "renumbered" and c.detail != IN_CONTENTS]:
        shown = map(
            _places, renumbered if len(renumbered) < 4 else renumbered[:: len(renumbered) - 1]
        )
        said = (", " if len(renumbered) < 4 else " … ").join(shown)
        yield Item(f"renumbered {len(renumbered):,}: {said}", [])


def broken(references: Sequence[BrokenReference]) -> Iterator[str]:
    for each in references:
        where = each.path or (f"block {each.block}" if each.story == "main" else each.story)
        lacking = "is gone" if each.status == "dead" else "has no number"
        now = f"is now {each.target}" if each.target else lacking
        yield f"broken reference in {where}: “{each.text}” meant what {now}"


def _shortened(words: Words, is_whole: bool) -> Words:
    found: Words = []
    for at, (kind, text) in enumerate(words):
        if kind == "same" and len(text) > 3 * _CONTEXT and not is_whole:
            head = text[:_CONTEXT].rsplit(" ", 1)[0] + " " if at or len(words) == 1 else ""
            tail = " " + text[-_CONTEXT:].split(" ", 1)[-1] if at < len(words) - 1 else ""
            text = f"{head}…{tail}"
        found.append((kind, text))
    return found


def marked(words: Words) -> str:
    """On one line, as `git diff --word-diff` marks them."""
    joined = "".join(_BRACKETS[kind].format(text) for kind, text in words)
    return joined.replace("\t", " ⇥ ").replace("\n", " ¶ ")


def text(report: Report) -> str:
    before, after, changes, summary, broken = report
    lines = [f"--- {before['path'] or '-'}", f"+++ {after['path'] or '-'}"] if changes else []
    for title, words in items(changes):
        lines += [title, f"    {marked(words)}"] if words else [title]
    lines += [*broken, summary]
    return "".join(terminal.one_line(line) + "\n" for line in lines)


def markdown(report: Report) -> str:
    before, after, changes, summary, broken = report

    def plain(text: str) -> str:
        return terminal.lines(text).translate(_AS_TEXT)

    names = " → ".join(plain(each["path"] or "-") for each in (before, after))
    lines = [f"# Changes: {names}", "", f"{summary}\n" if changes else summary]
    for title, words in items(changes):
        said = "".join(_TAGS[kind].format(plain(text.replace("\t", " ⇥ "))) for kind, text in words)
        lines.append(f"- **{plain(title)}**" + (f": {said}" if said else ""))
    lines += (f"- {plain(each)}" for each in broken)
    return "".join(line + "\n" for line in lines)
