"""Blanks to fill in, which Word draws as a line under spaces or as a tab's leader."""

from dataclasses import replace
from itertools import groupby

from docx2md.model.blocks import Paragraph, Run

_TAB = "_" * 8
_LEAST = 3  # Spaces. Fewer are a slip of the underline.


def drawn(runs: list[Run], block: Paragraph) -> list[Run]:
    """With underscores in their place, for a dialect that has no underline."""
    stops = block.layout.tabs
    has_leader = any(stop.leader in ("underscore", "heavy") for stop in stops) if stops else False
    if not (has_leader or any("underline" in run.marks for run in runs)):
        return runs
    found: list[Run] = []
    for is_underlined, group in groupby(runs, lambda run: "underline" in run.marks):
        own = list(group)
        text = "".join(run.text for run in own)
        # Among underlined words, a tab or some spaces only part them.
        is_blank = is_underlined and text.isspace() and ("\t" in text or len(text) >= _LEAST)
        found += map(_underscores, own) if is_blank else own
    return _with_leaders(found, block) if has_leader else found


def _underscores(run: Run) -> Run:
    return replace(run, text="".join(_TAB if c == "\t" else "_" for c in run.text))


def _with_leaders(runs: list[Run], block: Paragraph) -> list[Run]:
    """Each tab is taken to reach the next stop."""
    stops, found, count = block.layout.tabs, [], 0
    for run in runs:
        if run.text == "\t" and not run.item:
            is_blank = stops[min(count, len(stops) - 1)].leader in ("underscore", "heavy")
            run, count = replace(run, text=f" {_TAB} ") if is_blank else run, count + 1
        count = 0 if "\n" in run.text else count
        found.append(run)
    return found
