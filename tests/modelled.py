"""The model that the reader makes of a body, in forms that are short to compare."""

from itertools import groupby

import docx2md
from build_docx import docx


def story(body, profile="default", id="main", **others):
    """On the way, this checks that every character of the document is accounted for."""
    document = docx2md.open(docx(body, **others), profile=profile)
    assert document.audit().text.unaccounted == 0
    return document.story(id)


def runs(paragraph):
    """Each stretch as its text, or as a tuple of that, its marks, and its link or item."""
    found = []
    shown = (run for run in paragraph.runs if run.text or run.item)
    for (marks, *more), group in groupby(shown, lambda run: (run.marks, run.link, run.item)):
        text, rest = "".join(run.text for run in group), (*sorted(marks), *filter(None, more))
        found.append((text, *rest) if rest else text)
    return found


def sketch(block):
    """A table as rows of cells of blocks. A paragraph as its runs, after its level and label."""
    if isinstance(block, docx2md.Table):
        return [
            [[sketch(each) for each in cell.blocks] for cell in row.cells] for row in block.rows
        ]
    before = [block.style.heading, block.numbering and block.numbering.label]
    return [*filter(None, before), *runs(block)]


def read(body, profile="default", id="main", **others):
    return [sketch(block) for block in story(body, profile, id, **others).blocks]


def texts(body, profile="default", id="main", **others):
    return [block.text for block in story(body, profile, id, **others).blocks]
