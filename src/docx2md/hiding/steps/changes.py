"""Tracked changes (§17.13.5) and comments."""

from docx2md.hiding import edits
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import M, W, child

_ADDING = (W + "ins", W + "moveTo", W + "cellIns")
_TAKING = (W + "del", W + "moveFrom", W + "cellDel")
_FORMATS = tuple(
    f"{W}{name}Change"
    for name in ("rPr", "pPr", "sectPr", "tblPr", "tblPrEx", "trPr", "tcPr", "tblGrid", "numbering")
)
_RANGES = tuple(
    f"{W}{kind}Range{edge}"
    for kind in (
        "moveFrom",
        "moveTo",
        "customXmlIns",
        "customXmlDel",
        "customXmlMoveFrom",
        "customXmlMoveTo",
    )
    for edge in ("Start", "End")
)
_NOT_FORMATS = (W + "headerReference", W + "footerReference", W + "sectPr", W + "rPr")
"""A change of properties does not record these, so they stay when it is undone."""
_COMMENT_MARKS = (W + "commentRangeStart", W + "commentRangeEnd", W + "commentReference")


def tracked_changes(sweep: Sweep) -> None:
    for part in sweep.parts():
        if part.kind not in STORIES:  # The reader lists those of the stories.
            for change in part.root.iter(*_FORMATS):
                sweep.takes("tracked_changes", part.name, f"format by {change.get(W + 'author')}")
        for change in part.root.iter(W + "rPrChange") if sweep.tracked == "original" else ():
            if edits.is_veiled(change.getparent()) and not edits.is_veiled(
                child(change, W + "rPr")
            ):
                sweep.refers("concealed_text", change, "words that rejecting a change would reveal")
        if "tracked_changes" not in sweep.keep:
            _resolve(part.root, is_undone=sweep.tracked == "original")


def _resolve(root: Element, *, is_undone: bool) -> None:
    unwanted, wanted = (_ADDING, _TAKING) if is_undone else (_TAKING, _ADDING)
    joining = [p for change in list(root.iter(*unwanted)) if (p := _discard(change)) is not None]
    for change in list(root.iter(*wanted)):
        edits.unwrap(change)
    for change in list(root.iter(*_FORMATS)):
        _undo(change) if is_undone else edits.remove(change)
    for merge in list(root.iter(W + "cellMerge")):
        state = merge.get(W + ("vMergeOrig" if is_undone else "vMerge"))
        _merge(merge, {"rest": "restart", "cont": "continue"}.get(state or ""))
    edits.remove_all(root, *_RANGES)
    for text in root.iter(W + "delText", W + "delInstrText"):
        text.tag = W + ("t" if text.tag == W + "delText" else "instrText")
    for paragraph in reversed(joining):  # So that each run is moved once.
        _join(paragraph)


def _discard(change: Element) -> Element | None:
    """Remove what it marks. If that is a paragraph's mark, give the paragraph."""
    around = [*change.iterancestors()][:3]
    names = [local_name(each) for each in around]
    if names == ["rPr", "pPr", "p"]:
        around[0].remove(change)
        return around[2]
    if names[:1] in (["trPr"], ["tcPr"]):
        edits.remove(around[1])
    elif names[:1] == ["ctrlPr"] and around[2:] and not edits.text_in([around[2]]):
        edits.remove(around[2])
    else:
        edits.remove(around[0] if names[:1] == ["numPr"] else change)
    return None


def _undo(change: Element) -> None:
    owner = change.getparent()
    if owner is None or not len(change):
        edits.remove(change)
        return
    kept = [each for each in owner if each.tag in _NOT_FORMATS]
    old = [each for each in change[0] if each.tag not in _NOT_FORMATS]
    owner[:] = [*kept, *old] if owner.tag == W + "sectPr" else [*old, *kept]


def _merge(mark: Element, state: str | None) -> None:
    settings = mark.getparent()
    edits.remove(mark)
    if settings is not None:
        edits.remove_all(settings, W + "vMerge")
        before = (W + "cnfStyle", W + "tcW", W + "gridSpan", W + "hMerge")
        if state:
            at = sum(each.tag in before for each in settings)
            settings.insert(at, edits.new(settings, "vMerge", val=state))


def _join(paragraph: Element) -> None:
    """Its mark is gone, so its content starts the next paragraph, whose properties count."""
    content = [each for each in paragraph if each.tag != W + "pPr"]
    following = next(paragraph.itersiblings(W + "p", W + "tbl", W + "sdt"), None)
    while following is not None and following.tag == W + "sdt":
        following = next(following.iter(W + "p", W + "tbl"), None)
    if following is not None and following.tag == W + "p":
        settings = child(following, W + "pPr")
        for each in reversed(content):
            following.insert(0, each) if settings is None else settings.addnext(each)
        edits.remove(paragraph)
    elif next(paragraph.iter(W + "r", M + "r"), None) is None:
        edits.unwrap(
            paragraph, W + "pPr", W + "proofErr", W + "hyperlink", W + "fldSimple", W + "sdt"
        )


def comments(sweep: Sweep) -> None:
    if "comments" not in sweep.keep:
        for mark in sweep.elements(*_COMMENT_MARKS):
            edits.remove(mark)
        links = sweep.main.links.items()
        sweep.main.links = {id: each for id, each in links if not each.kind.startswith("comments")}
