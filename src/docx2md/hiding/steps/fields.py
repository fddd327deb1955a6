"""Fields (§17.16). One that the page needs keeps its code; any other leaves only its result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from docx2md.hiding import edits
from docx2md.hiding.steps import links, names
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.opc.xml import Element
from docx2md.wml.fields import field_codes
from docx2md.wml.vocabulary import M, W, child

_NEEDED = (
    *(
        "PAGE",
        "NUMPAGES",
        "SECTION",
        "SECTIONPAGES",
        "DATE",
        "TIME",
        "ADVANCE",
        "=",
        "SYMBOL",
        "EQ",
    ),
    *(
        "TOC",
        "INDEX",
        "TOA",
        "PAGEREF",
        "REF",
        "NOTEREF",
        "STYLEREF",
        "SEQ",
        "HYPERLINK",
        "LISTNUM",
    ),
    *("AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "FORMTEXT", "FORMCHECKBOX", "FORMDROPDOWN"),
    *("MACROBUTTON", "GOTOBUTTON", "XE", "TC", "TA"),
)
_ENTRIES = ("XE", "TC", "TA")
_FETCHING = ("INCLUDETEXT", "INCLUDEPICTURE", "LINK", "DDE", "DDEAUTO", "IMPORT", "DATABASE", "RD")
_CODES = (W + "instrText", W + "delInstrText")
_PAGE_MARK = W + "lastRenderedPageBreak"
_HOLDERS = (W + "txbxContent", W + "footnote", W + "endnote", W + "comment")
_DRAWN = ("EQ", "MACROBUTTON", "GOTOBUTTON")  # The page shows their codes.
_TOKEN = re.compile(r'(\\\S\s*)?(?:"([^"]*)"|([^\s"\\]+))?')
_LOOKED_AT = 500  # Elements of a code or a result.


@dataclass(slots=True)
class _Field:
    marks: list[Element]
    """Its `fldChar`s, or its `fldSimple`."""
    start: int
    """In the run content of its story: where it begins, and below, where its code ends."""
    middle: int = 0
    instructions: list[Element] = field(default_factory=list)
    result: list[Element] = field(default_factory=list)
    is_whole: bool = False
    """It is closed, and its code holds nothing but instructions."""

    @property
    def code(self) -> str:
        own = "".join(each.text or "" for each in self.instructions)
        return self.marks[0].get(W + "instr", own)


def fields(sweep: Sweep) -> None:
    for part in sweep.parts(*STORIES):
        by_story: dict[Element | None, list[Element]] = {}
        if next(part.root.iter(W + "fldChar", *_CODES), None) is not None:
            for run in part.root.iter(W + "r", M + "r"):
                own = (each for each in run if each.tag not in (W + "rPr", M + "rPr"))
                by_story.setdefault(next(run.iterancestors(*_HOLDERS), None), []).extend(own)
        for content in by_story.values():
            _of_story(sweep, content)
        for simple in list(part.root.iter(W + "fldSimple")):
            found = _Field([simple], 0, 0, [], [*simple.iter(*edits.TEXTS, W + "drawing")], True)
            if not _stays(sweep, found, found.code):
                _leave_result(sweep, simple)


def _of_story(sweep: Sweep, content: list[Element]) -> None:
    gone, kept = -1, set[Element]()
    for each in sorted(_parsed(content), key=lambda each: each.start):
        if each.start < gone:
            continue
        code = content[each.start : each.middle]
        whole = "".join(e.text or "" for e in code[:_LOOKED_AT] if e.tag in (*_CODES, *edits.TEXTS))
        if _stays(sweep, each, whole):
            kept.update([*each.marks, *each.instructions])
            continue
        gone = each.middle
        for element in (*code, *each.marks[:-1]):
            edits.remove(element)
        _leave_result(sweep, each.marks[-1])
    for stray in (e for e in content if e.tag in (*_CODES, W + "fldChar") and e not in kept):
        if stray.getparent() is not None:
            has_words = sweep.words.lacks(stray.text or "")
            if not has_words or sweep.takes("unseen_content", stray, stray.text or ""):
                edits.remove(stray)


def _parsed(content: list[Element]) -> Iterator[_Field]:
    opened: list[_Field] = []
    for at, element in enumerate(content):
        kind = element.get(W + "fldCharType") if element.tag == W + "fldChar" else None
        if kind == "begin":
            opened.append(_Field([element], at))
        elif opened and kind in ("separate", "end"):
            inner = opened[-1]
            inner.marks.append(element)
            inner.middle = inner.middle or at
            if kind == "end":
                inner.result = content[inner.middle + 1 : min(at, inner.middle + _LOOKED_AT)]
                inner.is_whole = len(inner.instructions) == inner.middle - inner.start - 1
                yield opened.pop()
        elif opened and not opened[-1].middle and element.tag in (*_CODES, _PAGE_MARK):
            opened[-1].instructions.append(element)


def _leave_result(sweep: Sweep, last: Element) -> None:
    """A field that stores no result may show a value all the same, which is written out."""
    shown = "".join(run.text for run in sweep.trace.runs.get(last, ()) if not run.item)
    shown = "" if last in sweep.withheld or last in sweep.trace.hidden else shown
    if last.tag == W + "fldSimple":
        if shown:
            last.append(run := edits.new(last, "r"))
            run.append(text := edits.new(last, "t"))
            edits.set_text(text, shown)
        edits.unwrap(last, W + "fldData")
    elif shown and last.getparent() is not None:
        edits.set_text(last, shown)
    else:
        edits.remove(last)


def _stays(sweep: Sweep, found: _Field, whole: str) -> bool:
    """`whole` is its code with that of the fields in it."""
    first, code = found.marks[0], found.code
    name, arguments, _, _ = field_codes.parse(code)
    link = field_codes.link(name, code)
    if link and not link.internal and not links.stays(sweep, first, link, found.result):
        return False
    if not sweep.withheld.isdisjoint([*found.marks, *found.result]):
        if len(sweep.trace.runs.get(found.marks[-1], ())) > 1:  # Its other words would go too.
            sweep.refers("concealed_text", first, "a field that is partly concealed")
        return False
    if name in _FETCHING:
        return links.keeps_address(sweep, first, "".join(arguments[name == "LINK" :][:1]))
    is_hidden = first in sweep.trace.hidden and name not in (*_ENTRIES, "SEQ", "LISTNUM")
    rest = whole.lstrip()[len(name) :]
    runs = (each.getparent() for each in found.instructions)
    if name in _DRAWN and not is_hidden and any(edits.is_veiled(child(e, W + "rPr")) for e in runs):
        sweep.refers("concealed_text", first, "a field that is blacked out")
    if (
        name in _NEEDED
        and found.is_whole
        and not is_hidden
        and not (name in (*_ENTRIES, "=") and sweep.words.lacks(rest))
    ):
        _rewrite(sweep, found, name, keeps_address=bool(link and not link.internal))
        return True
    is_branching = name == "IF" and not all(map(sweep.words.has_phrase, arguments[-2:]))
    has_data = next(first.iter(W + "fldData"), None) is not None
    if is_branching or has_data or sweep.words.lacks(rest) or (is_hidden and name in _DRAWN):
        return not sweep.takes("unseen_content", first, f"a field: {whole}")
    return False


def _rewrite(sweep: Sweep, found: _Field, name: str, *, keeps_address: bool) -> None:
    """Each word of its code that the pages lack becomes the alias of what it names."""
    code = found.code
    start, count = code.upper().find(name) + len(name), 0

    def token(match: re.Match[str]) -> str:
        nonlocal count
        switch, text = (match[1] or "").strip().lower(), match[2] or match[3] or ""
        is_argument = bool(text) and switch not in ("\\l", "\\o", "\\t", "\\f", "\\*", "\\@", "\\#")
        count += is_argument
        is_address = keeps_address and (switch == "\\l" or (is_argument and count == 1))
        is_shown = name == "EQ" or (name in _DRAWN and count > 1)
        is_language = switch == "\\z" and text.isdigit() and int(text[:6]) < 1 << 16
        if (
            not text
            or is_address
            or is_shown
            or is_language
            or (name == "SYMBOL" and (switch == "\\f" or count == 1))
        ):
            return match[0]
        pieces = (names.in_code(sweep, found.marks[0], each) for each in re.split("([,;])", text))
        return (match[1] or "") + ('"{}"' if match[2] else "{}").format("".join(pieces))

    if (new := code[:start] + _TOKEN.sub(token, code[start:])) == code:
        return
    if found.marks[0].tag == W + "fldSimple":
        found.marks[0].set(W + "instr", new)
        return
    first, *rest = (each for each in found.instructions if each.tag in _CODES)
    first.text = new
    for each in rest:
        edits.remove(each)
