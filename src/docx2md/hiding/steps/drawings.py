"""Shapes, their second copies, embedded objects, and the data behind charts."""

import re

from docx2md.hiding import covering, edits
from docx2md.hiding.sweep import STORIES, Sweep
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element, local_name
from docx2md.wml.concealment import places
from docx2md.wml.vocabulary import MC, OFFICE, WP, A, C, R, V, W, child, chosen_branch, value

_SHAPES = (
    WP + "anchor",
    WP + "inline",
    V + "*",
    *(f"{{*}}{n}" for n in ("wsp", "pic", "wgp", "grpSp", "graphicFrame", "sp")),
)
_OBJECTS = (OFFICE + "OLEObject", W + "objectEmbed", W + "objectLink", W + "control")
_CELLS = re.compile(r"!(\$?[A-Z]{1,3}\$?\d{1,7}(?::\$?[A-Z]{1,3}\$?\d{1,7})?)$")
_LEFT_OUT = re.compile(r"filtered\w+|fullRef|formulaRef|levelRef|pivotSource|pivotFmts")


def second_copies(sweep: Sweep) -> None:
    """Word has shown only the first since 2010, and no other program keeps the second current."""
    for whole in sweep.elements(MC + "AlternateContent"):
        part, chosen = sweep.part_of(whole), chosen_branch(whole)
        if part is None or not edits.is_attached(whole):
            continue
        is_fallback = chosen is None or chosen.tag == MC + "Fallback"
        for branch in [each for each in whole if each is not chosen]:
            if is_fallback and _is_harmless(branch, part):
                continue
            if chosen is None:
                sweep.refers("embedded_objects", whole, "content of an unknown kind")
            elif not (said := _stale(sweep, branch, chosen, part)) or sweep.takes(
                "unseen_content", whole, f"a second copy: {said}"
            ):
                whole.remove(branch)
        if len(whole) == 1 and chosen is not None and is_fallback:
            edits.unwrap(chosen)
            edits.unwrap(whole)


def _is_harmless(choice: Element, part: Part) -> bool:
    """For one that is newer than the reader: a chart, or a setting that has no words."""
    kinds = {part.links[id].kind for id in _ids(choice) if id in part.links}
    return not edits.text_in([choice]).strip() and kinds <= {"chartEx"}


def _ids(branch: Element) -> set[str]:
    return {id for each in branch.iter() for key, id in each.items() if str(key).startswith(R)}


def _stale(sweep: Sweep, branch: Element, chosen: Element, part: Part) -> str:
    """What it has that the chosen one lacks."""

    def targets(element: Element) -> set[bytes | str]:
        links = (part.links[id] for id in _ids(element) if id in part.links)
        return {link.part.data if link.part else link.relationship.target for link in links}

    current = "".join(edits.text_in([chosen]).split())
    for paragraph in branch.iter(W + "p"):
        if "".join((text := edits.text_in([paragraph])).split()) not in current:
            return text
    known = {" ".join(text.split()) for each in chosen.iter() for text in each.values()}
    for each in branch.iter():
        for said in (each.get(key, "") for key in ("alt", "string", OFFICE + "title")):
            if sweep.words.lacks(said) and not any(said.split()[-1] in text for text in known):
                return said
    return "another picture or address" if targets(branch) - targets(chosen) else ""


def hidden_shapes(sweep: Sweep) -> None:
    for shape in sweep.elements(*_SHAPES):
        if places.is_switched_off(shape) and edits.is_attached(shape):
            described = (each.get("descr") or each.get("alt") for each in shape.iter())
            text = edits.text_in([shape]).strip() or next(filter(None, described), "")
            is_empty = not (text or _ids(shape) or any(e.get("string") for e in shape.iter()))
            if is_empty or sweep.takes(
                "unseen_content", shape, f"in a hidden shape: {text or 'a picture'}"
            ):
                owner = shape.getparent()
                is_object = owner is not None and owner.tag == W + "object"
                edits.remove(owner if owner is not None and is_object else shape)


def covering_shapes(sweep: Sweep) -> None:
    found = dict(sweep.covering.found(sweep.trace.covers))
    groups = sweep.elements("{*}wgp", "{*}wpc", "{*}grpSp", V + "group", kinds=STORIES)
    found |= {each: "a shape over a picture" for each in groups if covering.in_group(each)}
    for shape, what in found.items():
        if edits.is_attached(shape):
            under = dict.fromkeys(each.text for each in sweep.trace.covers.get(shape) or ())
            sweep.refers("covering_shapes", shape, what, " ".join(under))


def objects(sweep: Sweep) -> None:
    """Each leaves the picture that Word shows for it, unless that is only an icon."""
    for element in sweep.elements(*_OBJECTS) if "embedded_objects" not in sweep.keep else ():
        owner = element.getparent()
        about = {str(key).rpartition("}")[2].lower(): text.lower() for key, text in element.items()}
        if owner is None or not edits.is_attached(element):
            continue
        if about.get("drawaspect") == "icon" or about.get("progid") == "package":
            sweep.refers("embedded_objects", element, "an attached file")
        elif owner in sweep.trace.opaque_objects:
            sweep.refers("embedded_objects", element, "an object with concealed text")
        elif next(owner.iter(V + "imagedata", A + "blip"), None) is None:
            sweep.refers("embedded_objects", element, "an object with no picture of it")
        else:
            owner.remove(element)
            _as_picture(owner)


def _as_picture(owner: Element) -> None:
    for shape in owner:
        shape.attrib.pop(OFFICE + "ole", None)
    if owner.tag == W + "object" and child(owner, W + "drawing") is not None:
        edits.unwrap(owner, *(str(each.tag) for each in owner if each.tag != W + "drawing"))
    elif owner.tag == W + "object":
        owner.tag = W + "pict"
        owner.attrib.clear()


def charts(sweep: Sweep) -> None:
    """A chart caches the values that it shows, and so can do without its workbook."""
    for part in sweep.parts("chart", "chartEx"):
        if _hides_categories(part.root):
            sweep.refers("embedded_objects", part.name, "a chart whose names are switched off")
        for element in list(part.root.iter("{*}*")):
            name = local_name(element)
            if name == "externalData":
                _workbook(sweep, part, element)
            elif _LEFT_OUT.fullmatch(name) and edits.is_attached(element):
                said = " ".join(each.text or "" for each in element.iter(C + "v", C + "name"))
                if not said or sweep.takes(
                    "unseen_content", part.name, f"left out of a chart: {said}"
                ):
                    edits.remove(element)
            elif name in ("f", "nf") and not {"unseen_content", "embedded_objects"} <= sweep.keep:
                if book := re.search(r"\[.*\.xl.*\]", element.text or ""):
                    sweep.takes("local_paths", part.name, book[0])
                cells = _CELLS.search(element.text or "")
                element.text = f"Sheet1!{cells[1] if cells else '$A$1'}"


def _hides_categories(chart: Element) -> bool:
    axes = [value(child(each, C + "delete"), "val") for each in chart.iter(C + "catAx")]
    is_labelled = any(value(each, "val") == "1" for each in chart.iter(C + "showCatName"))
    names = (each.text or "" for cat in chart.iter(C + "cat") for each in cat.iter(C + "v"))
    has_table = next(chart.iter(C + "dTable"), None) is not None
    return (
        set(axes) == {"1"}
        and not (is_labelled or has_table)
        and any(map(str.isalpha, "".join(names)))
    )


def diagrams(sweep: Sweep) -> None:
    """A diagram is stored as data and as a drawing. Programs differ in which they show."""
    data, drawn = (
        {
            word
            for part in sweep.parts(kind)
            for each in part.root.iter(A + "p")
            for word in edits.text_in([each]).split()
        }
        for kind in ("diagramData", "diagramDrawing")
    )
    if drawn and (differing := data ^ drawn):
        sweep.refers(
            "embedded_objects",
            "the package",
            "a diagram with words that it does not draw",
            " ".join(sorted(differing)),
        )


def _workbook(sweep: Sweep, chart: Part, element: Element) -> None:
    link = chart.links.get(element.get(R + "id", ""))
    if link and link.part:
        is_taken = sweep.takes("unseen_content", link.part.name, "a chart's whole workbook")
        if is_taken or "embedded_objects" not in sweep.keep:
            edits.remove(element)
