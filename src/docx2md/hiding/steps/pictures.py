"""Pictures: each is cut to what is shown, and loses what records a place, a person or a device."""

import re

from docx2md.errors import InvalidXmlStructure, UnsupportedFeature
from docx2md.hiding import edits
from docx2md.hiding.sweep import Sweep
from docx2md.model.blocks import Framing
from docx2md.opc import names
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element
from docx2md.pictures import examining, shown
from docx2md.wml.drawing import framing
from docx2md.wml.vocabulary import OFFICE, SVG, WP, A, R, V, W, child, integer, value

_IN_SVG = re.compile(
    rb"""<(\w+:)?(title|desc|image)\b|display\W{1,3}none|visibility\W{1,3}hidden|["']file:"""
)
_KEYS = (R + "embed", R + "id", R + "pict", OFFICE + "relid", R + "blip")


def pictures(sweep: Sweep) -> None:
    made: dict[tuple[Part, Framing], Part | None] = {}
    for part in sweep.parts():
        for element in (
            list(part.root.iter("{*}*"))
            if any(e.kind == "image" for e in part.links.values())
            else ()
        ):
            for key in (key for key in _KEYS if key in element.attrib):
                link = part.links.get(element.get(key, ""))
                if not (link and link.kind == "image" and link.part and edits.is_attached(element)):
                    continue
                if _is_withheld(sweep, element, link.part):
                    continue
                frame = _framing(sweep, element)
                if (link.part, frame) not in made:
                    made[link.part, frame] = _cleaned(sweep, element, link.part, frame)
                if picture := made[link.part, frame]:
                    element.set(key, part.link(link.relationship.type, picture))
                    if frame.cropped:
                        _uncrop(element, frame)


def unused_bullets(sweep: Sweep) -> None:
    used = {value(each) for each in sweep.elements(W + "lvlPicBulletId")}
    for bullet in sweep.elements(W + "numPicBullet", kinds=("numbering",)):
        if bullet.get(W + "numPicBulletId") not in used:
            edits.remove(bullet)


def _is_withheld(sweep: Sweep, at: Element, picture: Part) -> bool:
    if at.tag == SVG + "svgBlip":  # The page can do with the bitmap that stands beside it.
        is_telling = _IN_SVG.search(picture.data)
        if is_telling and sweep.takes("unseen_content", at, "an SVG's title, layer or inner file"):
            edits.remove(at)
            return True
        return False
    size = child(next(at.iterancestors(WP + "inline", WP + "anchor"), None), WP + "extent")
    if (
        "0" in (value(size, "cx"), value(size, "cy"))
        or value(child(at, A + "alphaModFix"), "amt") == "0"
        or value(child(at, A + "lum"), "bright") in ("100000", "-100000")
    ):
        sweep.refers("embedded_objects", at, "a picture that cannot be seen")
    return False


def _framing(sweep: Sweep, element: Element) -> Framing:
    read = {A + "blip": framing.of_blip, V + "imagedata": framing.of_image_data}.get(
        str(element.tag)
    )
    found = (read and read(element)) or Framing()
    return found._replace(crop=(0, 0, 0, 0)) if "cropped_pictures" in sweep.keep else found


def _cleaned(sweep: Sweep, at: Element, picture: Part, frame: Framing) -> Part | None:
    if (facts := examining.examine(picture.data)) is None:
        sweep.refers("embedded_objects", at, "a picture in an unknown format")
        return None
    said = "; ".join(facts.records)
    is_kept = said and not sweep.takes("picture_metadata", at, said)
    data, extension = picture.data, facts.extension
    if sweep.makes_copy and (frame.cropped or not is_kept):
        try:
            data = shown.as_shown(
                data, frame, "a picture", is_svg=extension == "svg", in_place=True
            )
        except (UnsupportedFeature, InvalidXmlStructure):
            kind = "cropped_pictures" if frame.cropped else "embedded_objects"
            sweep.refers(kind, at, f"a picture that cannot be {'cut' if frame.cropped else 'read'}")
            return None
    data = examining.without_description(data) if extension == "emf" else data
    stem = picture.name.rpartition(".")[0] or picture.name
    return Part(f"{stem}.{extension}", "image", names.MEDIA_TYPES[extension], data)


def _uncrop(element: Element, frame: Framing) -> None:
    """A negative crop pads the picture, by a share of what is now a smaller whole."""
    if element.tag == V + "imagedata":
        for edge, share in zip(("left", "top", "right", "bottom"), frame.crop, strict=True):
            if share:
                del element.attrib["crop" + edge]
        return
    for drawn in list(element.iter(SVG + "svgBlip")):  # It has all that was cut off.
        edits.remove(drawn)
    fill = element.getparent()
    cut, stretched = child(fill, A + "srcRect"), child(child(fill, A + "stretch"), A + "fillRect")
    for at, edge in enumerate("ltrb"):
        left = 1 - frame.crop[at] - frame.crop[at - 2]
        if cut is not None and (given := integer(cut.attrib.pop(edge, None)) or 0) < 0:
            cut.set(edge, str(round(given / left)))
        if stretched is not None and stretched.get(edge, "").startswith("-"):
            del stretched.attrib[edge]
