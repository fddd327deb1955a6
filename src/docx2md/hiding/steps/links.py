"""Addresses. A link to the web stays if its words do; nothing else may point outside the file."""

import re
from collections.abc import Sequence

from docx2md.hiding import edits
from docx2md.hiding.sweep import Sweep
from docx2md.model.blocks import Link
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element
from docx2md.wml.concealment import masks
from docx2md.wml.vocabulary import OFFICE, A, R, V, W

WEB = re.compile(r"(?i)\s*(https?:|mailto:|tel:|ftp:|www\.)")
_NO_FILE = re.compile(r"(?i)\s*(?!file:|smb:)[a-z][a-z0-9+.-]+:")
_NOBODY = re.compile(r"(?i)[^\w?]*|\[[^@\d]*\]|(s|sec|section|reg|exempt\w*)\b\D{0,20}\d.*")
"""What is left where a person's address was: a stop, a note in brackets, or an exemption."""
_PICTURES = (W + "drawing", W + "pict", W + "object", W + "sym")


def keeps_address(sweep: Sweep, at: Element | str, address: str) -> bool:
    """For one that is no ordinary link. Among `external_references`, it is listed already."""
    is_local = address and not (_NO_FILE.match(address) or WEB.match(address))
    is_taken = is_local and sweep.takes("local_paths", at, address)
    return not is_taken and "external_references" in sweep.keep


def stays(sweep: Sweep, at: Element, link: Link, content: Sequence[Element]) -> bool:
    """Whether a link to the outside does, now that these elements are all that it has left."""
    if not WEB.match(link.target):
        return keeps_address(sweep, at, link.target)
    shown = [each for each in content if each.getparent() is not None]
    text = "".join("?" if each.tag in _PICTURES else edits.text_in([each]) for each in shown)
    if not text:
        return not sweep.takes("unseen_content", at, f"a link with no words: {link.target}")
    return not (_is_masked(sweep, text, link) and sweep.takes("masked_links", at, link.target))


def _is_masked(sweep: Sweep, text: str, link: Link) -> bool:
    is_personal = link.target.lower().startswith(("mailto:", "tel:"))
    is_blank = is_personal and _NOBODY.fullmatch(text.strip())
    return (
        bool(is_blank)
        or masks.is_masked(text, link)
        or (is_personal and sweep.words.repeats(link.target))
    )


def hyperlinks(sweep: Sweep) -> None:
    for part in sweep.parts():
        # An edit can leave one link as several, of which only one was typed over.
        pieces: dict[tuple[Element | None, str], list[Element]] = {}
        for element in list(part.root.iter(W + "hyperlink")):
            link = part.links.get(element.get(R + "id", ""))
            target = link.relationship.target if link else ""
            if target.startswith("#") or not target:
                element.attrib.pop(R + "id", None)
                element.attrib.update({W + "anchor": target[1:]} if target else {})
            else:
                pieces.setdefault((element.getparent(), target), []).append(element)
        for (_, target), own in pieces.items():
            contents = [[*each.iter(*edits.TEXTS, *_PICTURES)] for each in own]
            whole = [each for content in contents for each in content]
            tried = [whole, *filter(None, contents if own[1:] else ())]
            if not all(stays(sweep, own[0], Link(target, False), each) for each in tried):
                for element in own:
                    edits.unwrap(element)
        _of_shapes(sweep, part)


def _of_shapes(sweep: Sweep, part: Part) -> None:
    def is_masked(shape: Element | None, address: str) -> bool:
        text = "" if shape is None else edits.text_in([shape]).strip()
        return bool(text) and _is_masked(sweep, text, Link(address, False))

    for shape in part.root.iter(V + "*"):
        for key in ("href", OFFICE + "href"):
            if not (address := shape.get(key)):
                continue
            if WEB.match(address):
                goes = is_masked(shape, address) and sweep.takes("masked_links", shape, address)
            else:
                goes = not keeps_address(sweep, shape, address)
            if goes:
                del shape.attrib[key]
    for click in list(part.root.iter(A + "hlinkClick")):
        link, about = part.links.get(click.get(R + "id", "")), click.getparent()
        address = link.relationship.target if link else ""
        if (
            about is not None
            and is_masked(about.getparent(), address)
            and sweep.takes("masked_links", click, address)
        ):
            edits.remove(click)
