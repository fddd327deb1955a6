"""An answer of any length, a page at a time. Each page says what it is from."""

from collections.abc import Iterable, Iterator

from docx2md import terminal
from docx2md.errors import NotFound

SIZE = 10_000
"""Characters of content on a page."""

_LONGEST_HEAD = 1500


def page(head: str, lines: Iterable[str], number: int) -> str:
    pages, size = [list[str]()], 0
    for piece in _pieces(lines):
        if size + len(piece) > SIZE and pages[-1]:
            pages.append([])
            size = 0
        pages[-1].append(piece)
        size += len(piece) + 1
    if not 1 <= number <= len(pages):
        raise NotFound(f"no page {number}; this answer has {len(pages)}")
    foot = f"Page {number} of {len(pages)}." + f" Ask for page {number + 1} next." * (
        number < len(pages)
    )
    body = "\n".join(pages[number - 1]).strip("\n") or "(nothing)"
    return f"{terminal.lines(head)[:_LONGEST_HEAD]}\n\n{body}\n\n{foot}"


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    for line in map(terminal.lines, lines):
        yield from (line[start : start + SIZE] for start in range(0, len(line) or 1, SIZE))
