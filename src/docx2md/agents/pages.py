"""An answer of any length, a page at a time. Each page says what it is from."""

from collections.abc import Iterable, Iterator

from docx2md import terminal
from docx2md.errors import NotFound

SIZE = 10_000
"""Characters of content on a page."""

_LONGEST_HEAD = 1500


class Pages:
    def __init__(self, head: str, lines: Iterable[str]) -> None:
        self._pages, size = [list[str]()], 0
        for piece in _pieces(lines):
            if size + len(piece) > SIZE and self._pages[-1]:
                self._pages.append([])
                size = 0
            self._pages[-1].append(piece)
            size += len(piece) + 1
        self._head = terminal.lines(head)[:_LONGEST_HEAD]

    def page(self, number: int) -> str:
        if not 1 <= number <= (count := len(self._pages)):
            raise NotFound(f"no page {number}; this answer has {count}")
        foot = f"Page {number} of {count}."
        if number < count:
            foot += f" Ask for page {number + 1} next."
        body = "\n".join(self._pages[number - 1]).strip("\n") or "(nothing)"
        return f"{self._head}\n\n{body}\n\n{foot}"


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    for line in map(terminal.lines, lines):
        yield from (line[start : start + SIZE] for start in range(0, len(line) or 1, SIZE))
