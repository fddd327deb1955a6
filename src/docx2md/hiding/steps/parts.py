"""Which parts the copy has: those of a known kind that are in use, and those that are kept."""

import posixpath
import re
from collections.abc import Iterator

from docx2md.hiding import edits
from docx2md.hiding.steps import links
from docx2md.hiding.sweep import XML_KINDS, Sweep
from docx2md.opc import names
from docx2md.opc.editing import Link, Part
from docx2md.opc.package import CONTENT_TYPES
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import OFFICE, A, R

_IMPLIED = (
    *("officeDocument", "styles", "numbering", "settings", "webSettings", "fontTable", "theme"),
    *("footnotes", "endnotes", "comments", "commentsExtended", "chartStyle", "chartColorStyle"),
    *("themeOverride", "core-properties", "extended-properties", "extendedProperties"),
    *("custom-properties", "customProperties"),
)
"""No element refers to these."""
_LISTED_ELSEWHERE = {
    # A part's kind, and the finding that has it. None is for Word's own bookkeeping.
    **dict.fromkeys(
        ("stylesWithEffects", "stylesWithtEffects", "commentsIds", "commentsExtensible", "origin")
    ),
    **dict.fromkeys(("vbaProject", "keyMapCustomizations", "attachedToolbars"), "macros"),
    "customXml": "custom_xml",
    "people": "people",
    "classificationlabels": "sensitivity_labels",
}
_NOT_SHOWN = {
    # What an element may refer to, that the page can do without.
    "hdphoto": "a picture as it was before it was edited",
    "printerSettings": "a printer's settings",
    **dict.fromkeys(("video", "audio", "media", "recipientData", "webextension", "tags"), ""),
}
_NAMED = {"thumbnail": "a thumbnail", "image": "an unused picture", "hyperlink": "an unused link"}
_DATA = re.compile(r"(?i)customXml/item(Props)?\d*\.xml")  # Another row reads these.
_OPTIONAL = ("link", "href", "pict", "relid")
"""Attributes without which their element still shows."""


def _references(root: Element) -> Iterator[tuple[Element, str, str]]:
    for element in root.iter():
        for key, id in element.items():
            if str(key).startswith(R) or key in (OFFICE + "relid", "relId"):
                yield element, str(key), str(id)


def unused(sweep: Sweep) -> None:
    """First of all, so that what later steps leave unused is not reported twice."""
    reached = {names.part_key(part.name) for part in sweep.top.reached()}
    reached |= {names.part_key(names.relationships_name(part.name)) for part in sweep.top.reached()}
    for member in (each for each in sweep.package.members if not _DATA.fullmatch(each.name)):
        if (
            member.size
            and member.name != CONTENT_TYPES
            and names.part_key(member.name) not in reached
        ):
            sweep.takes("unseen_content", member.name, "a part that nothing leads to")
    drawn = {id for part in sweep.parts("diagramData") for *_, id in _references(part.root)}
    for part in (sweep.top, *sweep.parts()):
        used = {id for *_, id in _references(part.root)} if part.name else set()
        implied = set(_IMPLIED)
        for id, link in list(part.links.items()):
            if link.kind in implied and link.part:
                implied.remove(link.kind)
            elif id not in used and not (id in drawn and link.kind == "diagramDrawing"):
                if _is_kept(sweep, part, link):
                    sweep.kept.add(link)
                else:
                    del part.links[id]


def _is_kept(sweep: Sweep, owner: Part, link: Link) -> bool:
    if link.kind in _LISTED_ELSEWHERE:
        return _LISTED_ELSEWHERE[link.kind] in sweep.keep
    if link.part is None:
        said = f"{_NAMED['hyperlink']}: {link.relationship.target}"
        return link.relationship.external and not sweep.takes("unseen_content", owner.name, said)
    said = _NAMED.get(link.kind, "a part that no page shows")
    if link.kind in ("glossaryDocument", "header", "footer"):
        text = edits.text_in([link.part.root])
        has_pictures = any(part.kind == "image" for part in link.part.reached())
        if not (has_pictures or (sweep.words.lacks(text) if link.kind[0] == "g" else text.strip())):
            return False
        said = f"{'building blocks' if link.kind[0] == 'g' else 'an unused ' + link.kind}: {text}"
    return not sweep.takes("unseen_content", link.part.name, said)


def references(sweep: Sweep) -> None:
    """What an element still refers to is of a known kind, or is taken out, or goes to a person."""
    for part in sweep.parts():
        for element, key, id in list(_references(part.root)):
            if not id or key == "relId" or not edits.is_attached(element):
                continue
            if _stays(sweep, element, key, part.links.get(id)):
                continue
            if element.tag == A + "blip" or key.rpartition("}")[2] in _OPTIONAL:
                del element.attrib[key]
            else:
                edits.remove(_whole(element))


def prune(sweep: Sweep) -> None:
    """Drop the relationships that other steps have left unused."""
    drawn = {id for part in sweep.parts("diagramData") for *_, id in _references(part.root)}
    for part in sweep.parts():
        used = {id for *_, id in _references(part.root)}
        part.links = {
            id: link
            for id, link in part.links.items()
            if (link.part or link.relationship.external)
            and (
                id in used
                or link.kind in _IMPLIED
                or link in sweep.kept
                or (id in drawn and link.kind == "diagramDrawing")
            )
        }


def _whole(element: Element) -> Element:
    parent = element.getparent()
    return parent if parent is not None and local_name(parent) in ("imgProps", "frame") else element


def _stays(sweep: Sweep, element: Element, key: str, link: Link | None) -> bool:
    if link is None or not (link.part or link.relationship.external):
        return False
    kind, target = link.kind, link.relationship.target
    if link.part is None:
        if kind == "hyperlink" and (links.WEB.match(target) or local_name(element) == "hyperlink"):
            return True
        if links.keeps_address(sweep, element, target):
            return True
        has_own = any(element.get(each) and each != key for each in (R + "embed", R + "id"))
        if kind == "subDocument" or (kind == "image" and not has_own):
            # If that kind is kept, it is the path that stops it.
            cause = "local_paths" if "external_references" in sweep.keep else "external_references"
            sweep.refers(cause, element, "a picture or document that lies outside the file")
        return False
    if kind in _NOT_SHOWN:
        return not sweep.takes("unseen_content", element, _NOT_SHOWN[kind] or kind)
    if kind not in (*XML_KINDS, "image", "font") and local_name(element) not in (
        "OLEObject",
        "objectEmbed",
        "control",
        "externalData",
    ):
        sweep.refers(
            "embedded_objects",
            element,
            "an imported file" if kind == "aFChunk" else "a part of an unknown kind",
        )
    return True


def renamed(sweep: Sweep) -> None:
    """A part's name, and a relationship's id, may be that of the file that it came from."""
    taken: set[bytes] = set()
    edited = set(sweep.parts())
    for part in sweep.top.reached():
        if part in edited and not (part is sweep.main and "macros" in sweep.keep):
            part.content_type = XML_KINDS[part.kind]
        is_ours = part in edited or part.kind in ("image", "font")
        is_telling = is_ours and sweep.words.lacks(part.name)
        is_made_up = re.fullmatch(
            r"\w*?[0-9a-f]{16,}\w*", posixpath.basename(part.name).rpartition(".")[0]
        )
        if is_telling and part.kind == "image" and not is_made_up:
            is_telling = sweep.takes("local_paths", part.name, "a picture's own name")
        if part.name and (
            is_telling or names.part_key(part.name) in taken or not part.name.isascii()
        ):
            stem = {"image": "media/image", "officeDocument": "document"}.get(part.kind, "part")
            ending = (
                names.extension(part.name)
                if part.kind == "image"
                else "odttf"
                if part.kind == "font"
                else "xml"
            )
            part.name = f"word/{stem}_{len(taken)}.{ending}"
        taken.add(names.part_key(part.name))
        if part in edited or not part.name:
            _number_links(sweep, part)


def _number_links(sweep: Sweep, part: Part) -> None:
    odd = [id for id in part.links if not re.fullmatch(r"rId\d{1,6}", id)]
    new = {id: f"rId{900_000 + at}" for at, id in enumerate(odd)}
    if not new:
        return
    part.links = {new.get(id, id): link for id, link in part.links.items()}
    diagrams = [*sweep.parts("diagramData")] if part is sweep.main else []
    for each in (part, *diagrams) if part.name else ():
        for element, key, id in _references(each.root):
            if id in new and (key == "relId") == (each is not part):
                element.set(key, new[id])
