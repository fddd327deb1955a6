"""What differs between two units whose words are the same."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from docx2md.compare.units import Unit
from docx2md.model.blocks import Marks

_QUOTED, _MOST = 60, 5


def formatting(before: Unit, after: Unit) -> str:
    """In words, or nothing. Word splits runs where nothing changes, which does not count."""
    found: list[str] = []
    if _runs(before) != _runs(after):
        found += _marks(before, after)
    if (old := _styles(before)) != (new := _styles(after)):
        found += (f"{a} becomes {b}" for a, b in zip(old, new, strict=False) if a != b)
    if (was := before.concealed) != (now := after.concealed):
        found += (f"concealed: {_quoted(text)}" for text in now if text not in was)
        found += (f"no longer concealed: {_quoted(text)}" for text in was if text not in now)
    return "; ".join(found[:_MOST] + ["…"] * (len(found) > _MOST))


def _runs(unit: Unit) -> list[object]:
    return [(run.text, run.marks) for each in unit.paragraphs for run in each.runs]


def _letters(unit: Unit) -> list[tuple[str, Marks]]:
    """From the end, since a typed number at the start may differ. A space has no look."""
    found: list[tuple[str, Marks]] = []
    space = ""
    for run in reversed([run for each in unit.paragraphs for run in each.runs]):
        for character in reversed(run.text):
            if not character.isspace():
                found.append((character + space, run.marks))
            space = " " * character.isspace()
    return found


def _marks(before: Unit, after: Unit) -> Iterator[str]:
    pairs = reversed(list(zip(_letters(before), _letters(after), strict=False)))
    for (on, off), group in groupby(pairs, lambda p: (p[1][1] - p[0][1], p[0][1] - p[1][1])):
        if said := [*sorted(on), *(f"not {mark}" for mark in sorted(off))]:
            yield f"{', '.join(said)}: {_quoted(''.join(new[0] for _, new in group))}"


def _styles(unit: Unit) -> list[str]:
    found = []
    for each in unit.paragraphs:
        item, style = each.numbering, each.style
        if style.heading:
            found.append(f"heading {style.heading}")
        elif each.runs:
            found.append(
                f"bullet {item.level + 1}" if item and item.bullet else style.role or "text"
            )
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
