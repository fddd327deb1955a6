"""Elements that can stand around or between runs, blocks, rows and cells alike.

A wrapper is a generator of the children that count. It holds the draft in the state that they are
to be read in, so each level of the walk needs only to read what it yields.
"""

from collections.abc import Callable, Iterable, Iterator

from docx2md.model.annotations import Range
from docx2md.model.blocks import Marks, Run
from docx2md.opc.xml import Element, tag_of
from docx2md.wml import revisions
from docx2md.wml.draft import Draft
from docx2md.wml.vocabulary import (
    CX,
    MC,
    W14,
    W,
    child,
    children,
    chosen_branch,
    count_text,
    switched_on,
)

REVISIONS = {
    W + "ins": "insertion",
    W + "del": "deletion",
    W + "moveTo": "move_to",
    W + "moveFrom": "move_from",
    W + "cellIns": "insertion",
    W + "cellDel": "deletion",
}
_EFFECTS = {
    "insertion": "inserted",
    "move_to": "inserted",
    "deletion": "deleted",
    "move_from": "deleted",
}
_ACTING = (W14 + "checkbox", W + "showingPlcHdr", W + "dataBinding")
REMOVED = {"final": "deleted", "original": "inserted", "all": None}
"""What each value of `tracked` leaves out."""

IGNORED = frozenset(
    W + name
    for name in (
        *("pPr", "rPr", "tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr", "sdtPr", "sdtEndPr"),
        *("smartTagPr", "customXmlPr", "fldData", "proofErr", "permStart", "permEnd"),
        *("lastRenderedPageBreak", "separator", "continuationSeparator"),
        *("footnoteRef", "endnoteRef", "annotationRef"),
        *(
            f"{kind}Range{edge}"
            for kind in (
                *("moveFrom", "moveTo", "customXmlIns", "customXmlDel"),
                *("customXmlMoveFrom", "customXmlMoveTo"),
            )
            for edge in ("Start", "End")
        ),
    )
)
"""Properties that their owner reads, and marks that show nothing."""


def effects(
    draft: Draft, changes: Iterable[Element], target: str, content: Element | None
) -> Marks:
    """Record those of `changes` that insert or delete `content`, and say what they do to it."""
    found = set()
    for change in changes:
        if kind := REVISIONS.get(tag_of(change)):
            revisions.record(draft, kind, target, change, content)
            found.add(_EFFECTS[kind])
    return frozenset(found)


def skip(draft: Draft, reason: str, content: Element) -> None:
    """Leave `content` out, but keep the ranges that reach beyond it."""
    draft.omit(reason, content)
    ended = {end.get(W + "id") for end in content.iter(W + "bookmarkEnd")}
    for edge in content.iter(W + "commentRangeStart", W + "commentRangeEnd", W + "bookmarkStart"):
        if edge.tag == W + "commentRangeStart":
            comment_start(draft, edge)
        elif edge.tag == W + "commentRangeEnd":
            comment_end(draft, edge)
        elif edge.get(W + "id") not in ended or reason == "merged_cell":
            bookmark_start(draft, edge)


def tracked(draft: Draft, content: Element, marks: Marks) -> Iterator[Element]:
    """The children of `content`, which is inserted or deleted as `marks` say."""
    removed = REMOVED[draft.profile.tracked]
    if removed is None:
        own = draft.annotations.revisions[-len(marks) :] if marks else ()  # As `effects` left them.
        with draft.setting(tracked=draft.tracked | marks, changes=(*own, *draft.changes)):
            yield from content
    elif removed in marks:
        skip(draft, removed, content)
    else:
        yield from content


def _revision(draft: Draft, element: Element) -> Iterator[Element]:
    return tracked(draft, element, effects(draft, [element], "text", element))


def _transparent(_: Draft, element: Element) -> Iterator[Element]:
    return iter(element)


def _alternate(draft: Draft, element: Element) -> Iterator[Element]:
    chosen = chosen_branch(element)
    if chosen is None:
        draft.unsupported(element)
        return
    # We read a newer chart's data, and keep the picture of it that is stored for older programs.
    first = element[0]
    chart = (
        None if first is chosen or not draft.rules.objects else next(first.iter(CX + "chart"), None)
    )
    for branch in element:
        if branch is chosen and not (chart is not None and count_text(branch)):
            yield from branch
        else:
            draft.omit("alternate_content", branch)
    if chart is not None:
        yield chart


def is_transparent(element: Element) -> bool:
    """Whether `element` is a wrapper that does nothing to what it holds."""
    if element.tag != W + "sdt":
        return WRAPPERS.get(tag_of(element)) is _transparent
    return children(child(element, W + "sdtPr")).keys().isdisjoint(_ACTING)


def _data(draft: Draft, control: Element, settings: dict[str, Element]) -> str | None:
    """What a bound control shows, if that is not what it stores."""
    from docx2md.wml.bindings import bound_text

    document = draft.scope.document
    data = bound_text(document.package, document.main_part.name, settings)
    if data is None or draft.muted or next(control.iter(*REVISIONS), None) is not None:
        return None
    stored = "".join(text.text or "" for text in control.iter(W + "t"))
    is_prompt = switched_on(settings.get(W + "showingPlcHdr"))
    if "".join(stored.split()) == "".join(data.split()) and not (
        is_prompt or W14 + "checkbox" in settings
    ):
        return None
    document.package.log.spend("repeated_bytes", len(data), "the controls' data")
    return data.replace("\r\n", "\n").replace("\r", "\n")


def _control(draft: Draft, element: Element) -> Iterator[Element]:
    settings = children(child(element, W + "sdtPr"))
    data = _data(draft, element, settings) if W + "dataBinding" in settings else None
    if (box := settings.get(W14 + "checkbox")) is not None:
        glyph = data or ("☒" if switched_on(child(box, W14 + "checked"), W14 + "val") else "☐")
        with draft.setting(check_box=glyph):
            yield from element
        if next(element.iter(W + "t", W + "sym", W + "p", W + "del"), None) is None:
            draft.add(Run(glyph))
    elif data:
        with draft.setting(muted="stale", bound=(waiting := [data])):
            yield from element
        if waiting and next(element.iter(W + "t"), None) is None:
            draft.add(Run(data))
    elif switched_on(settings.get(W + "showingPlcHdr")) and not draft.profile.hidden:
        with draft.setting(muted="placeholder"):  # A prompt, not an answer (§17.5.2.39).
            yield from element
    else:
        yield from element


WRAPPERS: dict[str, Callable[[Draft, Element], Iterator[Element]]] = {
    W + "sdt": _control,
    MC + "AlternateContent": _alternate,
    **{W + name: _revision for name in ("ins", "del", "moveTo", "moveFrom")},
    **{W + name: _transparent for name in ("sdtContent", "smartTag", "customXml", "dir", "bdo")},
}


def bookmark_start(draft: Draft, element: Element) -> None:
    if name := element.get(W + "name"):
        covered = draft.open_bookmarks[element.get(W + "id")] = Range(name, draft.position)
        draft.annotations.bookmarks.append(covered)
        draft.bookmarks.append(name)


def comment_start(draft: Draft, element: Element) -> Range:
    story = draft.scope.note_id("comment", element.get(W + "id"))
    return draft.annotations.comment_ranges.setdefault(story, Range(story, draft.position))


def comment_end(draft: Draft, element: Element) -> Range:
    """A range may lack either end, and a reference may have no range at all."""
    covered = comment_start(draft, element)
    covered.end = covered.end or draft.position
    return covered
