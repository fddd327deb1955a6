"""Tables of contents: their entries are no headings, and what they point to is one."""

import re
from collections.abc import Sequence
from itertools import groupby

from docx2md.structure import thresholds as t
from docx2md.structure.contents import entry_level
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line
from docx2md.structure.roles import Role

_PAGE = re.compile(r"(?:\t|\.\.\.|…|\s\s)\s*(?:\d{1,4}(?:[-–]\d{1,4})?|[ivxl]{1,6})$")
_MOST_NAMESAKES = 50  # That are tried for one entry, so that the cost stays linear.


def styled_contents(flow: Flow) -> Decisions:
    wanted: dict[str, int] = {}
    for line in flow.worded:
        if (level := entry_level(line.paragraph)) is not None:
            yield line, line.role._replace(is_entry=True)
            links = (run.link for run in line.paragraph.runs if run.link and run.link.internal)
            wanted |= {link.target: level for link in links if level}
    for line in flow.worded if wanted else ():
        for name in line.paragraph.bookmarks:
            if name in wanted and entry_level(line.paragraph) is None:
                flow.targets[line] = wanted[name]


def typed_contents(flow: Flow) -> Decisions:
    """A row of lines near the start that mostly recur later, apart and in order."""
    lines = flow.worded
    keys, places = [*map(_key, lines)], dict[str, list[int]]()
    for index, key in enumerate(keys):
        if key[3:] and not lines[index].role.is_entry:
            places.setdefault(key, []).append(index)
    alike = [places.get(key, []) for key in keys]
    early = range(min(len(lines) // 2, t.CONTENTS_AREA))
    is_sure = [_has_page(lines[n]) or alike[n][-1:] > [n] for n in early]
    for is_row, group in groupby(early, _bridged(is_sure, lines, keys).__getitem__):
        row = list(group)
        if not is_row or len(row) < t.CONTENTS:
            continue
        targets = _targets(row, alike)
        # The first headings of the text may follow at once, and have their entries in this row.
        while row and alike[row[-1]] and row[0] <= alike[row[-1]][0] < row[-1]:
            row.pop()
        apart = {*targets} - {target + 1 for target in targets}
        if len(apart) >= max(t.CONTENTS - 1, len(row) / 3):
            flow.targets = dict.fromkeys((lines[n] for n in targets), 0) | flow.targets
            for index in row:
                role = lines[index].role
                is_demoted = is_sure[index] and role.kind == "heading"
                yield lines[index], (Role() if is_demoted else role)._replace(is_entry=True)
            return


def _key(line: Line) -> str:
    """What an entry and its heading share: their letters, without a label or page number."""
    if len(line.text) > t.LONGEST_TITLE:
        return ""
    text = line.words or line.text
    page = _PAGE.search(text, max(len(text) - 16, 0)) if text[-1] in "ivxl" else None
    return "".join(filter(str.isalpha, text[: page.start()] if page else text)).casefold()


def _has_page(line: Line) -> bool:
    return bool(_PAGE.search(line.text[-16:]))


def _bridged(is_sure: list[bool], lines: Sequence[Line], keys: list[str]) -> list[bool]:
    """One or two entries may differ from their headings."""
    listed = [*is_sure]
    for index in range(1, len(listed) - 2):
        if listed[index - 1] and keys[index] and (listed[index + 1] or listed[index + 2]):
            listed[index] |= not lines[index].text.endswith((".", ":"))
    return listed


def _targets(row: list[int], alike: list[list[int]]) -> list[int]:
    """For each entry, the next line like it. One that is a third of the text away is a stray."""
    found, reached = [], row[-1]
    for index in row:
        if target := next((n for n in alike[index][:_MOST_NAMESAKES] if n > reached), 0):
            found.append(target)
            reached = target if target - reached < len(alike) // 3 else reached
    return found
