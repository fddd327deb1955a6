"""Contents lists: their entries are no headings, and what they point to is one."""

import re
from collections.abc import Sequence
from itertools import groupby

from docx2md.structure.contents import entry_level
from docx2md.structure.inference.lines import Line

_LONGEST = 250
_PAGE = re.compile(r"(?:\t|\.\.\.|…|\s\s)\s*(?:\d{1,4}(?:[-–]\d{1,4})?|[ivxl]{1,6})$")
_NOT_A_LETTER = re.compile(r"[\W\d_]+")
_LEAST = 4


def find_entries(lines: Sequence[Line]) -> dict[Line, int]:
    """Mark the entries among lines that have text. Gives their targets, with any level, or 0."""
    targets: dict[Line, int] = {}
    wanted: dict[str, int] = {}
    for line in lines:
        if (level := entry_level(line.paragraph)) is not None:
            line.is_entry = True
            links = (run.link for run in line.paragraph.runs if run.link and run.link.internal)
            wanted |= {link.target: level for link in links if level}
    for line in lines if wanted else ():
        for name in line.paragraph.bookmarks:
            if name in wanted and not line.is_entry:
                targets[line] = wanted[name]
    return dict.fromkeys(_typed(lines), 0) | targets


def _key(line: Line) -> str:
    """What an entry and its heading share: their letters, without a label or page number."""
    if len(line.text) > _LONGEST:
        return ""
    return _NOT_A_LETTER.sub("", _PAGE.sub("", line.words or line.text)).casefold()


def _typed(lines: Sequence[Line]) -> list[Line]:
    """A typed list is a row of lines near the start that mostly recur later, apart and in order."""
    early = lines[: len(lines) // 2][:600]
    keys = [_key(line) for line in lines]
    places: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        if len(key) > 3 and not lines[index].is_entry:
            places.setdefault(key, []).append(index)

    def is_listed(index: int) -> bool:
        later = places.get(keys[index], [-1])[-1] > index
        return later or bool(_PAGE.search(lines[index].text[-16:]))

    listed = [*map(is_listed, range(len(early)))]
    for index in range(1, len(early) - 2):  # One or two entries may differ from their headings.
        if listed[index - 1] and keys[index] and (listed[index + 1] or listed[index + 2]):
            listed[index] = not lines[index].text.endswith((".", ":")) or listed[index]
    found: list[Line] = []
    for is_row, group in groupby(range(len(early)), listed.__getitem__):
        row = list(group)
        if not is_row or len(row) < _LEAST:
            continue
        pairs, reached = [], row[-1]
        for index in row:
            if target := next((n for n in places.get(keys[index], [])[:50] if n > reached), 0):
                pairs.append((index, target))
                reached = target if target - reached < len(lines) // 3 else reached
        # The first headings of the text may follow at once, and have their entries in this row.
        while row and places.get(keys[row[-1]], [row[-1]])[0] in row[:-1]:
            row.pop()
        apart = {target for _, target in pairs}
        apart -= {target + 1 for target in apart}
        if len(apart) >= max(_LEAST - 1, len(row) / 3) and not found:
            for index in row:
                lines[index].is_entry = True
                if (
                    _PAGE.search(lines[index].text[-16:])
                    or places.get(keys[index], [0])[-1] > index
                ):
                    lines[index].restyle(heading=None, basis=None)
            found += (lines[target] for _, target in pairs)
    return found
