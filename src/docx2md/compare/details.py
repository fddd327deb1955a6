"""What differs between two units besides their words."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from docx2md.compare import words
from docx2md.compare.units import Unit
from docx2md.markdown.markers import CHECK_BOXES
from docx2md.model.blocks import PLAIN, Marks

_QUOTED, _MOST = 60, 5
_MEANINGFUL = frozenset({"strike", "superscript", "subscript"})
_TELLING = {*CHECK_BOXES, *"✓✔🗸✗✘✕✖🗴×"}  # Bullets that say something.


def formatting(before: Unit, after: Unit, *, concealed: bool) -> str:
    """In words, or nothing. With `concealed`, such text is among the words, and may be quoted."""
    found: list[str] = []
    if _runs(before) != _runs(after) and any(marks for _, marks in _runs(before) + _runs(after)):
        found += _marks(before, after)
    if len(old := _styles(before)) == len(new := _styles(after)) or before.key == after.key:
        found += (f"{a} becomes {b}" for a, b in zip(old, new, strict=False) if a != b)
    if before.text == after.text and before.merges != after.merges:
        found.append("its cells are merged otherwise")
    if concealed and (was := before.concealed) != (now := after.concealed):
        found += (f"concealed: {_quoted(text)}" for text in now if text not in was)
        found += (f"no longer concealed: {_quoted(text)}" for text in was if text not in now)
    return "; ".join(found[:_MOST] + (["…"] if len(found) > _MOST else []))


def meaningful(before: Unit, after: Unit) -> str:
    """Only the marks that change what the words say: `10²` is not `102`."""
    is_marked = any(marks & _MEANINGFUL for _, marks in _runs(before) + _runs(after))
    return "; ".join([*_marks(before, after, _MEANINGFUL)][:_MOST]) if is_marked else ""


def _runs(unit: Unit) -> list[tuple[str, Marks]]:
    """Word underlines links, or not, as it updates them, so that is no mark of their text."""
    found = []
    for each in unit.paragraphs:
        found += [(r.text, r.marks - {"underline"} if r.link else r.marks) for r in each.runs]
        found.append((" ", PLAIN))
    return found


def _letters(before: Unit, after: Unit) -> Iterator[tuple[str, Marks, Marks]]:
    """Each character of the later version, with the marks that it gained and those that it lost.

    A new word has no earlier look, but if it is struck out then it does not say what it seems to.
    """
    old, new = ((marks for text, marks in _runs(unit) for _ in text) for unit in (before, after))
    for kind, text in words.compare(*("".join(t for t, _ in _runs(u)) for u in (before, after))):
        for character in text:
            was = next(old) if kind != "inserted" else PLAIN
            if kind == "same":
                now = next(new)
                yield character, now - was, was - now
            elif kind == "inserted":
                yield character, next(new) & {"strike"}, PLAIN


def _marks(before: Unit, after: Unit, only: Marks | None = None) -> Iterator[str]:
    """A space has no look, and goes with the word before it."""
    stretches: list[tuple[Marks, Marks, list[str]]] = [(PLAIN, PLAIN, [])]
    for character, on, off in _letters(before, after):
        on, off = (on & only, off & only) if only else (on, off)
        if not character.isspace() and stretches[-1][:2] != (on, off):
            stretches.append((on, off, []))
        stretches[-1][2].append(character)
    for on, off, characters in stretches:
        if said := [*sorted(on), *(f"not {mark}" for mark in sorted(off))]:
            yield f"{', '.join(said)}: {_quoted(' '.join(''.join(characters).split()))}"


def _styles(unit: Unit) -> list[str]:
    found = []
    for each in unit.paragraphs:
        item, style = each.numbering, each.style
        if style.heading:
            found.append(f"heading {style.heading}")
        elif each.runs and item and item.bullet:
            found.append(item.label if item.label in _TELLING else f"bullet {item.level + 1}")
        elif each.runs:
            found.append(style.role or "text")
    return found


def _quoted(text: str) -> str:
    return f"“{text.strip()[:_QUOTED]}{'…' * (len(text.strip()) > _QUOTED)}”"


def _targets(unit: Unit) -> list[str]:
    links = (run.link for each in unit.paragraphs for run in each.runs if run.link and run.text)
    return [link.target for link, _ in groupby(links) if link.internal]


def relinking(
    before: Unit, after: Unit, old: Mapping[str, str], new: Mapping[str, str], kept: set[str]
) -> str:
    """`old` and `new` give each bookmark's paragraph, and `kept` has those of the later version.

    A link leads elsewhere if its paragraph differs although the one that it led to is still there.
    """
    for was, now in zip(
        map(old.get, _targets(before)), map(new.get, _targets(after)), strict=False
    ):
        if was and now and was != now and was in kept:
            return f"a link leads to {_quoted(now)} instead of {_quoted(was)}"
    return ""


def repaging(before: Unit, after: Unit, *, by_section: bool) -> str:
    """For a header or footer. Sections can be matched only if there are as many as before."""
    was, now = ({page if by_section else page[1] for page in u.pages} for u in (before, after))
    return "it stands on other pages" if was and now and was != now else ""


def renoting(before: Unit, after: Unit, was: tuple[int, str], now: tuple[int, str]) -> str:
    """`was` and `now` are a note's place among the notes, and its printed number."""
    began, begins = (unit.paragraphs[0] is unit.story.blocks[0] for unit in (before, after))
    if began != begins and before.story.id != after.story.id:
        return "it now begins its note" if begins else "it no longer begins its note"
    is_renumbered = begins and was[0] == now[0] and was[1] != now[1]
    return f"note {was[1]} becomes {now[1]}" if is_renumbered else ""


def recommenting(
    before: Unit, after: Unit, was: tuple[str, str], now: tuple[str, str], kept: set[str]
) -> str:
    """`was` and `now` are the paragraph and words that a comment is about. `kept` is as above."""
    old, new = before.story.annotations.comment, after.story.annotations.comment
    if not (old and new and after.paragraphs[0] is after.story.blocks[0]):  # Once for each comment.
        return ""
    found = []
    if old.author != new.author:
        found.append(f"by {_quoted(new.author or '')} instead of {_quoted(old.author or '')}")
    if old.done != new.done:
        found.append("resolved" if new.done else "reopened")
    at = int(was[0] == now[0])
    if was[at] and now[at] and was[at] != now[at] and was[0] in kept:
        found.append(f"on {_quoted(now[at])} instead of {_quoted(was[at])}")
    return "; ".join(found)
