"""What a field shows when it stores no result, but the file holds its value."""

import re
from collections.abc import Callable

from docx2md.model.annotations import Range
from docx2md.model.blocks import Paragraph, Story, with_attachments
from docx2md.model.positions import Positions
from docx2md.wml import metadata, numerals, symbols
from docx2md.wml.draft import PENDING, Draft
from docx2md.wml.fields import list_numbers
from docx2md.wml.fields.field_codes import Instruction, parse
from docx2md.wml.vocabulary import W, child, integer

NEED_A_RESULT = frozenset(
    (
        *("PAGE", "PAGEREF", "NUMPAGES", "SECTIONPAGES", "TOC", "TOA", "INDEX", "NOTEREF", "="),
        *("STYLEREF", "DATE", "TIME", "FILENAME", "CITATION", "BIBLIOGRAPHY", "INCLUDETEXT"),
        *("CREATEDATE", "SAVEDATE", "PRINTDATE", "EDITTIME", "NUMWORDS", "NUMCHARS", "SECTION"),
        *("REVNUM", "FILESIZE", "TEMPLATE", "USERNAME", "USERINITIALS", "QUOTE", "COMPARE"),
    )
)
"""Fields whose result only Word can work out."""

_PROPERTIES = {
    "author": "creator",
    "comments": "description",
    "lastsavedby": "lastmodifiedby",
    **{name: name for name in ("title", "subject", "keywords")},
}
_NUMBER_FORMATS = {"roman": "Roman", "alphabetic": "Letter"}
_BEFORE_THE_DRAWN = re.compile(r"(?i)\s*(?:EQ\b|(?:MACRO|GOTO)BUTTON\s+\S+\s*)")
_IN_WORDS = ("ordinal", "ordtext", "cardtext", "dollartext", "hex")
_CASES: dict[str, Callable[[str], str]] = {"upper": str.upper, "lower": str.lower}


def shown(draft: Draft, code: str, stored: str) -> str | None:
    """Nothing for a field that shows nothing, and None where its value cannot be had."""
    field = parse(code)
    found = _VALUES[field.name](draft, field, stored)
    return found and _formatted(found, field)


def _formatted(text: str, field: Instruction) -> str:
    """As its `\\*` switch asks. The case of the switch is that of a numeral."""
    wanted = field.switches.get("*", "")
    if wanted.lower() in _NUMBER_FORMATS and (number := re.match(r"[0-9]{1,5}\b", text)):
        number_format = ("upper" if wanted[0].isupper() else "lower") + _NUMBER_FORMATS[
            wanted.lower()
        ]
        return numerals.numeral(int(number[0]), number_format) + text[number.end() :]
    return _CASES.get(wanted.lower(), str)(text)


def _sequence(draft: Draft, field: Instruction, stored: str) -> str | None:
    """§17.16.5.56. A stored number is believed, and those after it count on from it."""
    tally, switches = draft.scope.document.tally, field.switches
    if len(field.arguments) != 1:  # A second names a bookmark, whose place gives the number.
        return None
    name, depth = field.arguments[0].lower(), integer(switches.get("s")) or 0
    number, headings = tally.sequences.get(name, (0, ()))
    if max(headings[:depth], default=0) != max(tally.headings[:depth], default=0):
        number = 0
    if "r" in switches:
        number = integer(switches["r"]) or 0
    elif "c" not in switches:
        number += 1
    number = _stored_number(stored.strip(), field) or number
    tally.sequences[name] = number, tuple(tally.headings)
    if "#" in switches or switches.get("*", "").lower() in _IN_WORDS:
        return None
    return "" if "h" in switches and "*" not in switches else str(number)


def _stored_number(stored: str, field: Instruction) -> int | None:
    if stored.isalpha() and field.switches.get("*", "").lower() in _NUMBER_FORMATS:
        return next((n for n in range(1, 200) if _formatted(str(n), field) == stored), None)
    return integer(stored)


def _property(draft: Draft, field: Instruction, _: str) -> str | None:
    name = "".join(field.arguments[:1]) if field.name == "DOCPROPERTY" else field.name
    found = draft.scope.document.package.once("properties", metadata.all_properties)
    value = found.get(_PROPERTIES.get(name.lower(), name.lower()))
    if value is None:
        return "" if name.lower() in _PROPERTIES else None
    return (
        "NY"[value]
        if isinstance(value, bool)
        else str(value).removesuffix(".0" if type(value) is float else "")
    )


def _variable(draft: Draft, field: Instruction, _: str) -> str | None:
    variables, name = (
        child(draft.scope.document.settings, W + "docVars"),
        "".join(field.arguments[:1]),
    )
    named = (v for v in (() if variables is None else variables) if v.get(W + "name") == name)
    return next((each.get(W + "val") for each in named), None)


def drawn_from(code: str) -> int:
    """Where the part of a code starts that the page shows, as it does a button's. Otherwise 0."""
    return match.end() if (match := _BEFORE_THE_DRAWN.match(code)) else 0


def _button(_: Draft, field: Instruction, __: str) -> str:
    return "".join(field.code.split(None, 2)[2:])


def _symbol(_: Draft, field: Instruction, __: str) -> str | None:
    """The code is one of Windows's unless a switch says Unicode or Shift-JIS (§17.16.5.61)."""
    written, font = "".join(field.arguments[:1]).lower(), field.switches.get("f")
    code = integer(written, 16 if written.startswith("0x") else 10)
    if code is None or "j" in field.switches:
        return None
    if 0x80 <= code <= 0x9F and "u" not in field.switches and not symbols.symbol_font(font):
        return bytes([code]).decode("cp1252", "ignore") or None
    return symbols.character(code, font) or None


_VALUES: dict[str, Callable[[Draft, Instruction, str], str | None]] = {
    "SEQ": _sequence,
    "REF": lambda *_: PENDING,
    "DOCVARIABLE": _variable,
    "SYMBOL": _symbol,
    **dict.fromkeys(("MACROBUTTON", "GOTOBUTTON"), _button),
    **dict.fromkeys(("DOCPROPERTY", *map(str.upper, _PROPERTIES)), _property),
    **dict.fromkeys(list_numbers.NAMES, lambda draft, field, _: list_numbers.label(draft, field)),
}
KNOWN = _VALUES.keys()
COUNTING = ("SEQ", *list_numbers.NAMES)
"""These move a count even where they store a result, or are hidden."""


def resolve_references(draft: Draft) -> None:
    """Give each REF of the story, and of its text boxes, the text or number of its bookmark."""
    scope, tops = draft.scope, [draft.story]
    if draft.story.kind not in ("main", "glossary") and scope.name.within is None:
        tops.append(scope.document.main)
    bookmarks: dict[str, tuple[Positions, Range]] = {}
    for story in (story for top in tops for story in with_attachments(top)):
        _add_bookmarks(story, bookmarks)
    for run, annotations, index in draft.references:
        if run.text != PENDING:  # It has been concealed since, or lies in another field's code.
            continue
        field = parse(annotations.fields[index].code)
        target = bookmarks.get("".join(field.arguments[:1]).lower())
        text = _referred(field, *target) if target else None
        if text is None:
            scope.report("unsupported_field", field.code.strip())
        text = _formatted(" ".join((text or "").replace(PENDING, "").split()), field)
        scope.document.package.log.spend("repeated_bytes", len(text), "the fields' values")
        annotations.fields[index] = annotations.fields[index]._replace(result=text)
        run.text = text


def _add_bookmarks(story: Story, found: dict[str, tuple[Positions, Range]]) -> None:
    if story.annotations.bookmarks:
        positions = Positions(story)
        for covered in story.annotations.bookmarks:
            found.setdefault(covered.name.lower(), (positions, covered))


def _referred(field: Instruction, positions: Positions, covered: Range) -> str | None:
    if not field.switches.keys() & set("nrwpf"):
        text = positions.quote(covered)
        return None if positions.is_cut(covered) else text
    block = positions.block(covered.start[0])
    item = block.numbering if isinstance(block, Paragraph) else None
    if item is None or field.switches.keys() & set("pft"):
        return None
    # A number relative to the field's own place (`\r`) is given whole, which is never wrong.
    return item.label.rstrip(".") if "n" in field.switches else item.path
