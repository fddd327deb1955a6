"""Properties and settings. A property stays only if its kind is kept."""

from lxml import etree

from docx2md.hiding import edits
from docx2md.hiding.properties import DESCRIPTIVE, ROLES, is_label
from docx2md.hiding.steps.names import says_more
from docx2md.hiding.sweep import Sweep
from docx2md.model.blocks import paragraphs
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import W

_BUILT_IN = ("core-properties", "extended-properties", "extendedProperties")
_CUSTOM = ("custom-properties", "customProperties")
_SAYS_NOTHING = (
    *("created", "modified", "lastPrinted", "revision", "language", "Application", "AppVersion"),
    *("HeadingPairs", "PresentationFormat"),
)
_LISTS = {"HLinks": "a list of links", "TitlesOfParts": "a list of titles"}


def properties(sweep: Sweep) -> None:
    for id, link in list(sweep.top.links.items()):
        if (part := link.part) and link.kind in (*_BUILT_IN, *_CUSTOM):
            is_custom = link.kind in _CUSTOM
            part.root[:] = [e for e in part.root if _stays(sweep, part, e, is_custom=is_custom)]
            part.root.text, part.links = None, {}
            part.root.attrib.clear()
            for each in part.root:
                each.tail = None
            etree.cleanup_namespaces(part.root)
            if not len(part.root):
                del sweep.top.links[id]


def _stays(sweep: Sweep, part: Part, element: Element, *, is_custom: bool) -> bool:
    name, text = local_name(element), " ".join(map(str, element.itertext())).strip()
    if is_custom:
        return (
            "sensitivity_labels" if is_label(element.get("name", "")) else "custom_properties"
        ) in sweep.keep
    if name in ROLES:
        return "people" in sweep.keep
    if name in DESCRIPTIVE:
        return bool(text) and not sweep.takes("descriptive_properties", name, text)
    if name in ("Template", "HyperlinkBase"):
        is_usual = text.lower() in (
            "",
            "normal",
            "normal.dot",
            "normal.dotm",
            "normal_wordconv.dotm",
        )
        return not (is_usual or sweep.takes("local_paths", name, text))
    known = _addresses(sweep) if name == "HLinks" else set()
    values = [
        str(each) for each in element.itertext() if not str(each).strip().lstrip("-").isdigit()
    ]
    values = [each for each in values if says_more(sweep, each) and each.lstrip("#") not in known]
    if values and name not in _SAYS_NOTHING:
        return not sweep.takes(
            "unseen_content", part.name, f"{_LISTS.get(name, name)}: {' '.join(values)}"
        )
    return False


def _addresses(sweep: Sweep) -> set[str]:
    """Those that the text's own links have, which Word lists again."""
    runs = (
        run
        for story in sweep.selection.stories
        for each in paragraphs(story.blocks)
        for run in each.runs
    )
    return {piece for run in runs if run.link for piece in run.link.target.split("#")}


def settings(sweep: Sweep) -> None:
    for element in sweep.elements(W + "docVars", W + "documentProtection", W + "writeProtection"):
        if (
            "document_variables" if element.tag == W + "docVars" else "protection"
        ) not in sweep.keep:
            edits.remove(element)
        for key in list(element.attrib):  # The rest is the hash of a password.
            if str(key).rpartition("}")[2] not in (
                "edit",
                "enforcement",
                "formatting",
                "recommended",
            ):
                del element.attrib[key]
