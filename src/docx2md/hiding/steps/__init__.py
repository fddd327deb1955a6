"""The steps of a sweep, in order. Each notes what it finds, and removes it unless it is kept."""

from collections.abc import Callable

from docx2md.hiding import edits
from docx2md.hiding.steps import (
    changes,
    controls,
    drawings,
    fields,
    links,
    markup,
    names,
    parts,
    pictures,
    properties,
    text,
)
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.reading.layers import Reading


def _repair(sweep: Sweep) -> None:
    for part in sweep.parts(*STORIES):
        edits.repair(part.root)


STEPS: tuple[Callable[[Sweep], None], ...] = (
    parts.unused,
    text.unused_headers,
    drawings.second_copies,
    changes.tracked_changes,
    changes.comments,
    drawings.hidden_shapes,
    controls.bound_values,
    text.hidden,
    text.concealed,
    text.unused_notes,
    text.unread,
    # From here on, all the text that is left is on the page.
    drawings.covering_shapes,
    drawings.objects,
    drawings.charts,
    drawings.diagrams,
    pictures.unused_bullets,
    parts.prune,
    links.hyperlinks,
    names.names,
    fields.fields,
    controls.controls,
    names.labels,
    names.fonts,
    properties.properties,
    properties.settings,
    pictures.pictures,
    parts.references,
    markup.markup,
    parts.prune,
    _repair,
    parts.renamed,
)


def swept(reading: Reading, keep: frozenset[str], *, makes_copy: bool) -> Sweep:
    sweep = Sweep(reading, keep, makes_copy=makes_copy)
    for step in STEPS:
        step(sweep)
    return sweep
