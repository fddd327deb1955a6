"""The entries of a table of contents."""

import re
from functools import lru_cache

from docx2md.lazy import pattern
from docx2md.model.blocks import Paragraph, Run

_STYLE = pattern(r"toc ?([1-9])|table of figures", re.IGNORECASE)
_PAGE = pattern(r"(?<=\t)\s*(?:(?:[A-Z]-)?\d{1,4}|[ivxlc]{1,7})\s*$")


def entry_level(paragraph: Paragraph) -> int | None:
    """From 1, if its style is one of Word's own for contents; 0 in a list of figures."""
    return _level_of(paragraph.style.name)


@lru_cache(maxsize=256)
def _level_of(style: str | None) -> int | None:
    match = _STYLE.fullmatch(style or "")
    return int(match[1] or 0) if match else None


def title_of(paragraph: Paragraph, text: str) -> str:
    """`text` less the page number at its end, if its style makes it an entry."""
    page = entry_level(paragraph) is not None and _PAGE.search(text[-20:])
    return text[: -len(page[0])] if page else text


def without_page(runs: list[Run]) -> list[Run]:
    """Those of an entry, less those of the page number at its end."""
    text = "".join(run.text for run in runs)
    if not ((page := _PAGE.search(text[-20:])) and text[: -len(page[0])].strip()):
        return runs
    end, left = len(runs), len(page[0])
    while left > 0:
        end -= 1
        left -= len(runs[end].text)
    is_clean_cut = not text[left - len(page[0]) : -len(page[0])].strip()
    return runs[:end] if is_clean_cut and not any(run.item for run in runs[end:]) else runs
