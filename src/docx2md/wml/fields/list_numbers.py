"""LISTNUM and the AUTONUM family: fields that count, and never store what they counted to."""

from docx2md.wml.draft import Draft
from docx2md.wml.fields.field_codes import Instruction
from docx2md.wml.numbering import LEVELS, Instance, Level
from docx2md.wml.vocabulary import integer

_FORMATS = {
    "1": "decimal",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
}


def _built_in(name: str, labels: str) -> Instance:
    """A list that no file defines, from the first label of each level."""
    levels = {}
    for index, label in enumerate(labels.split()):
        numeral = label.strip("().")
        if numeral in _FORMATS:
            levels[index] = Level(1, _FORMATS[numeral], label.replace(numeral, f"%{index + 1}"))
        else:
            levels[index] = Level(1, "decimal", "".join(f"%{n + 1}." for n in range(index + 1)))
    return Instance(name, {}, {}, levels)


_LEGAL = " ".join("1." * depth for depth in range(1, LEVELS + 1))
_OUTLINE = "I. A. 1. a) (1) (a) (i) (a) (i)"
_NAMED = {
    "numberdefault": _built_in("NumberDefault", "1) a) i) (1) (a) (i) 1. a. i."),
    "outlinedefault": _built_in("OutlineDefault", _OUTLINE),
    "legaldefault": _built_in("LegalDefault", _LEGAL),
}
# The three share one count, and differ only in how they write it.
_AUTOMATIC = {
    "AUTONUM": _built_in("AUTONUM", "1. " * LEVELS),
    "AUTONUMLGL": _built_in("AUTONUM", _LEGAL),
    "AUTONUMOUT": _built_in("AUTONUM", _OUTLINE),
}
NAMES = ("LISTNUM", *_AUTOMATIC)


def label(draft: Draft, field: Instruction) -> str | None:
    """Count the field, and give what it shows; None if its list or level is not defined."""
    return (_list_number if field.name == "LISTNUM" else _automatic_number)(draft, field)


def _list_number(draft: Draft, field: Instruction) -> str | None:
    """It takes the next number of a list, so later paragraphs count on from it (§17.16.5.33)."""
    counters, name = draft.scope.counters, "".join(field.arguments[:1]).lower()
    last, last_level = counters.last or (_NAMED["numberdefault"], 0)
    instance: Instance | None = last
    if name:
        instance = _NAMED.get(name) or draft.scope.document.numbering.named(name)
    if instance is None:
        return None
    if instance.list_id == last.list_id:
        instance = last
    # With no level, it is one below its paragraph's own number, or else that of the number before.
    is_within = draft.numbered_block == draft.block
    level = last_level + is_within if instance is last else 0
    level = (integer(field.switches.get("l")) or min(level + 1, LEVELS)) - 1
    item = draft.scope.count(instance, level, 0, start=integer(field.switches.get("s")))
    if is_within:
        counters.last = last, last_level  # So that the next such field is its sibling.
    elif not any(run.text.strip() for run in draft.runs):  # It is the paragraph's own number.
        draft.numbered_block = draft.block
    return item.label if item else None


def _automatic_number(draft: Draft, field: Instruction) -> str | None:
    """A heading's counts at its level, and any other paragraph's one below the last of those."""
    tally = draft.scope.document.tally
    if tally.automatic[:2] != (draft.story, draft.block):  # Twice in a paragraph is one number.
        tally.automatic_level = draft.heading or tally.automatic_level
        level = draft.heading - 1 if draft.heading else min(tally.automatic_level, LEVELS - 1)
        item = draft.scope.count(_AUTOMATIC[field.name], level, 0)
        tally.automatic = draft.story, draft.block, item.label if item else ""
    shown = tally.automatic[2]
    if shown.endswith(".") and field.switches.keys() & {"e", "s"}:
        return shown[:-1] + field.switches.get("s", "")
    return shown
