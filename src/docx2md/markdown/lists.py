"""List markers and indents that render with Word's numbers.

Markdown takes only a list's first number and counts on from it. So where Word's count jumps, a
new list has to open, which a change between `.` and `)` does.
"""

import re
from typing import NamedTuple

from docx2md.model.blocks import ListItem
from docx2md.model.nesting import Nesting

_PLAIN_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,8})\.")


def number_and_label(item: ListItem, *, miku: bool) -> tuple[int | None, str]:
    """The number that Markdown can show itself, and the label that has to be text instead."""
    if item.bullet:
        return None, ""
    if miku:
        return 1, ""
    return (int(item.label[:-1]), "") if _PLAIN_NUMBER.fullmatch(item.label) else (None, item.label)


class _Last(NamedTuple):
    """The latest item at one depth."""

    number: int | None
    delimiter: str
    child_indent: str


class Lists:
    def __init__(self, *, miku: bool) -> None:
        self.nesting = Nesting(by_indent=not miku)
        self._miku = miku
        self._last: list[_Last] = []

    def end(self) -> None:
        self.nesting.open.clear()
        self._last.clear()

    def marker(self, item: ListItem, number: int | None) -> tuple[str, bool]:
        """The item's indent and marker, and whether it can follow the last with no blank line."""
        depth = self.nesting.place(item)
        sibling = self._last[depth] if depth < len(self._last) else None
        del self._last[depth:]
        indent = self.indent(depth)
        delimiter, continues = ".", bool(sibling and sibling.number is None and number is None)
        if sibling and sibling.number is not None and number is not None:
            continues = self._miku or number == sibling.number + 1
            delimiter = sibling.delimiter if continues else ".)"[sibling.delimiter == "."]
        marker = "- " if number is None else f"{number}{delimiter} "
        self._last.append(_Last(number, delimiter, indent + " " * max(4, len(marker))))
        # Only a list that starts at 1 can interrupt its parent's text.
        tight = continues or (depth > 0 and (sibling is not None or number in (None, 1)))
        return indent + marker, tight and not self._miku

    def indent(self, depth: int) -> str:
        """The indent of what lies inside the first `depth` open items."""
        return self._last[depth - 1].child_indent if depth else ""

    def continuation(self, item: ListItem) -> str:
        """The indent for a paragraph at `item`'s level that shows no label of its own."""
        depth = sum(parent.level <= item.level for parent in self.nesting.open)
        del self.nesting.open[depth:], self._last[depth:]
        return self.indent(depth)

    def follow(self, inner: "Lists") -> None:
        """A list that ended the last item's own blocks comes just before that item's children."""
        self._last[len(self.nesting.open) :] = inner._last[:1]
