"""What a reviewer wants beside a change or a comment: who, when, and of which words."""

from docx2md.markdown.portable import in_html
from docx2md.model.blocks import Run, Story
from docx2md.model.positions import Positions
from docx2md.model.selection import Selection

_LONGEST_QUOTE = 200
_LONGEST_NAME = 100  # Every change repeats it.
_CHANGES = {
    "inserted": ("ins", ("insertion", "move_to")),
    "deleted": ("del", ("deletion", "move_from")),
}


def change_tag(run: Run, mark: str) -> str:
    """The opening tag for the mark `inserted` or `deleted`."""
    tag, kinds = _CHANGES[mark]
    said = mark.capitalize()
    if change := next((each for each in run.changes if each.kind in kinds), None):
        said += f" by {_name(change.author)}" if change.author else ""
        said += f", {_day(change.date)}" if change.date else ""
    return f'<{tag} title="{in_html(said)}">'


def threads(selection: Selection) -> dict[str, list[Story]]:
    """For each comment that starts a thread, its replies."""
    tops: dict[str | None, str] = {}
    found: dict[str, list[Story]] = {}
    comments = [
        (s, s.annotations.comment) for s in selection.notes.values() if s.annotations.comment
    ]
    for story, comment in sorted(comments, key=lambda pair: pair[1].parent is not None):
        top = tops[story.id] = tops.get(comment.parent, story.id)
        if top != story.id:
            found.setdefault(top, []).append(story)
    return found


def quoted_ranges(selection: Selection) -> dict[str, str]:
    """For each comment, the words that it is about."""
    found: dict[str, str] = {}
    for story in selection.stories:
        if ranges := story.annotations.comment_ranges:
            positions = Positions(story)
            for name, covered in ranges.items():
                text = " ".join(positions.quote(covered).split())
                more = "…" if len(text) > _LONGEST_QUOTE else ""
                found.setdefault(name, text[:_LONGEST_QUOTE] + more)
    return found


def byline(note: Story, quote: str | None) -> list[Run]:
    """What a comment starts with: its author, and unless `quote` is None, its date and that."""
    if not (comment := note.annotations.comment):
        return []
    details = []
    if quote is not None:
        details = [comment.date and f"({_day(comment.date)})", quote and f"on “{quote}”"]
    author, rest = " ".join((comment.author or "").split()), "".join(f" {d}" for d in details if d)
    return [Run(author, frozenset({"bold"})), Run(rest + ": ")] if author or rest else []


def _name(author: str | None) -> str:
    return " ".join((author or "").split())[:_LONGEST_NAME]


def _day(date: str | None) -> str:
    return "".join((date or "").split())[:10]
