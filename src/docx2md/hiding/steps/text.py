"""Text that is hidden or concealed, and text that no page has at all."""

from itertools import groupby

from docx2md.hiding import edits
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.opc.xml import Element
from docx2md.reading import stories
from docx2md.wml.concealment.covers import UNDER_A_SHAPE
from docx2md.wml.concealment.withholding import REDACTED
from docx2md.wml.vocabulary import M, R, W, child, value

ELSEWHERE = {
    "in a row too low to read": "unseen_content",
    "off the page": "unseen_content",
    "in a hidden shape": "unseen_content",
    UNDER_A_SHAPE: "covering_shapes",
    "a path in alt text": "local_paths",
    "the address of a masked link": "masked_links",
}
"""The reader's reasons for withholding that are findings of another kind than `concealed_text`."""

_FIELD_MARKS = (W + "fldChar", W + "fldSimple", W + "instrText", W + "delInstrText")
_SHOWING = (*edits.TEXTS[:3], W + "drawing", W + "pict", W + "object", W + "sym")
_NOTES = {"footnotes": "footnote", "endnotes": "endnote", "comments": "comment"}


def unused_headers(sweep: Sweep) -> None:
    uses = (stories.of_sections(sweep.reader, kind, in_use=True) for kind in ("header", "footer"))
    used = {story.part.name for use in uses for _, story in use}
    for reference in list(sweep.main.root.iter(W + "headerReference", W + "footerReference")):
        link = sweep.main.links.get(id := reference.get(R + "id", ""))
        part = link.part if link else None
        if part and part.name in used:
            continue
        is_empty = not part or not (
            part.links or edits.text_in([part.root]).strip() or _draws(part.root)
        )
        if is_empty or (
            part
            and sweep.takes(
                "unseen_content", part.name, f"an unused {part.kind}: {edits.text_in([part.root])}"
            )
        ):
            edits.remove(reference)
            sweep.main.links.pop(id, None)


def _draws(root: Element) -> bool:
    return next(root.iter(W + "drawing", W + "pict"), None) is not None


def unused_notes(sweep: Sweep) -> None:
    """Also those whose marks an earlier step took."""
    for part in sweep.parts(*_NOTES):
        kind = _NOTES[part.kind]
        marks = sweep.elements(f"{W}{kind}Reference", f"{W}{kind}RangeEnd", kinds=STORIES)
        cited = {mark.get(W + "id", "").lstrip("0") for mark in marks}
        for note in list(part.root):
            id = note.get(W + "id", "").lstrip("0")
            if note.get(W + "type", "normal") != "normal" or (
                f"{kind}:{id or 0}" in sweep.selection.notes and (id in cited or kind == "comment")
            ):
                continue
            text = edits.text_in([note]).strip()
            if (
                kind == "comment"
                or not (text or _draws(note))
                or sweep.takes("unseen_content", part.name, f"an unused {kind}: {text}")
            ):
                edits.remove(note)


def unread(sweep: Sweep) -> None:
    """Such as what a merged cell covers. The separators of notes are shown, though not read."""
    for element in sweep.elements(*_SHOWING, kinds=STORIES):
        if element in sweep.trace.read or not edits.is_attached(element):
            continue
        if _is_in_separator(element) or _is_in_unread_branch(element):
            continue
        cell = child(next(element.iterancestors(W + "tc"), None), W + "tcPr")
        is_covered = any(child(cell, W + name) is not None for name in ("vMerge", "hMerge"))
        text = edits.text_in([element])
        if (element.tag in edits.TEXTS and not text.strip()) or sweep.takes(
            "hidden_text" if is_covered else "unseen_content",
            element,
            text,
            (len(text) or 1) if is_covered else 1,
        ):
            edits.remove(element)


def _is_in_separator(element: Element) -> bool:
    note = next(element.iterancestors(W + "footnote", W + "endnote"), None)
    if note is None or value(note, W + "type") in (None, "normal"):
        return False
    has_notes = any(
        value(each, W + "type") in (None, "normal") for each in note.getroottree().getroot()
    )
    is_shown = has_notes or element.tag not in edits.TEXTS
    return is_shown and not edits.is_veiled(child(element.getparent(), W + "rPr"))


def _is_in_unread_branch(element: Element) -> bool:
    """A newer chart, for which the reader takes the picture that stands beside it."""
    return (
        element.tag == W + "drawing"
        and next(element.iter("{*}chart"), None) is not None
        and str(getattr(element.getparent(), "tag", "")).endswith("}Choice")
    )


def hidden(sweep: Sweep) -> None:
    found = (e for e in sweep.trace.hidden if e.tag not in _FIELD_MARKS and edits.is_attached(e))
    for _, group in groupby(found, lambda each: next(each.iterancestors(W + "p"), None)):
        own = list(group)
        text = edits.text_in(own)
        amount = len(text) or sum(
            each.tag in _SHOWING[3:] or "Reference" in str(each.tag) for each in own
        )
        if sweep.takes("hidden_text", own[0], text, amount):
            for element in own:
                edits.remove(element)


def concealed(sweep: Sweep) -> None:
    for suspect, sources in sweep.trace.concealments:
        kind = ELSEWHERE.get(suspect.reason, "concealed_text")
        own = [each for each in sources if edits.is_attached(each)]
        if not own or kind == "covering_shapes" or suspect.reason == "in a hidden shape":
            continue  # Other steps find those by their shapes.
        text = edits.text_in(own)
        if kind not in sweep.keep:
            sweep.withheld.update(own)
        if sweep.part_of(own[0]) is None:
            sweep.refers("embedded_objects", own[0], "it has concealed text")
        elif kind == "concealed_text" and kind not in sweep.keep:
            _withhold(sweep, own, text, is_bar=suspect.is_bar)
        elif kind != "concealed_text" and sweep.takes(kind, own[0], f"{suspect.reason}: {text}"):
            _withhold(sweep, own, "", is_bar=False)


def _withhold(sweep: Sweep, elements: list[Element], text: str, *, is_bar: bool) -> None:
    """As the Markdown has it: one `[REDACTED]` for a bar, and otherwise at most a space."""
    before, after = (" " if edge.isspace() else "" for edge in (text[:1], text[-1:]))
    left = before + REDACTED + after if is_bar else before or after
    for element in elements:
        if element.tag in _FIELD_MARKS:  # It gave a value, and a later step removes the field.
            if not left:
                continue
            sweep.trace.read.add(element := _text_after(element))
        run = element.getparent()
        if left and run is not None and run.tag in (W + "r", M + "r"):
            edits.set_text(element, left)
            left = ""
            if is_bar:
                _white_on_black(run)
        else:
            edits.remove(element)


def _text_after(mark: Element) -> Element:
    last = next(mark.iterancestors(W + "r"), mark) if mark.tag == W + "fldChar" else mark
    last.addnext(run := edits.new(mark, "r"))
    run.append(text := edits.new(mark, "t"))
    return text


def _white_on_black(run: Element) -> None:
    """That can be read whatever the styles say, and still looks like a bar."""
    old, settings = child(run, W + "rPr"), edits.new(run, "rPr")
    settings.extend(each for each in (child(old, W + "rFonts"),) if each is not None)
    settings.append(edits.new(run, "color", val="FFFFFF"))
    settings.extend(
        each for each in (child(old, W + "sz"),) if each is not None and len(value(each) or "") > 1
    )
    settings.append(edits.new(run, "shd", val="clear", color="auto", fill="000000"))
    if old is not None:
        run.remove(old)
    run.insert(0, settings)
    if run.tag == M + "r":  # As words, and not as a product of eight variables.
        edits.remove_all(run, M + "rPr")
        run.insert(0, plain := run.makeelement(M + "rPr"))
        plain.append(run.makeelement(M + "nor"))
