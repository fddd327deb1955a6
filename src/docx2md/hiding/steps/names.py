"""The names of bookmarks and styles, which get aliases so that what refers to them still does."""

import re

from docx2md.hiding import edits
from docx2md.hiding.sweep import Sweep
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import VAL, W

_WORDS_OWN = re.compile(r"(?i)_?(Toc|Ref|Hlk|Hlt|OLE_LINK)\d{1,10}|_GoBack")
_MADE_UP = re.compile(r"_?(heading=h\.|id\.|h\.)?[a-z0-9]{6,12}|_+RefHeading[\w.]*|_+Fieldmark\w+")
"""Other programs' names for bookmarks. They are replaced, but are no finding."""
_STYLE_IDS = tuple(
    W + name
    for name in (
        *("pStyle", "rStyle", "tblStyle", "basedOn", "next", "link", "styleLink", "numStyleLink"),
        *("clickAndTypeStyle", "defaultTableStyle"),
    )
)


def says_more(sweep: Sweep, name: str) -> bool:
    return not _WORDS_OWN.fullmatch(name) and sweep.words.lacks(name)


def _aliased(sweep: Sweep, name: str, *, in_any_case: bool = True) -> str:
    if "descriptive_properties" in sweep.keep or not says_more(sweep, name):
        return name
    return sweep.alias(name.casefold() if in_any_case else f"#{name}")


def in_code(sweep: Sweep, at: Element, word: str) -> str:
    """For a word of a field's code, which may or may not name something."""
    name = word.strip()
    if not says_more(sweep, name):
        return word
    if not sweep.has_alias(name.casefold()) and not _MADE_UP.fullmatch(name):
        sweep.takes("descriptive_properties", at, f"in a field: {name}")
    return _aliased(sweep, name)


def names(sweep: Sweep) -> None:
    for element in sweep.elements(
        W + "bookmarkStart", W + "hyperlink", W + "name", W + "style", *_STYLE_IDS
    ):
        tag = local_name(element)
        key = {"bookmarkStart": W + "name", "hyperlink": W + "anchor", "style": W + "styleId"}.get(
            tag, VAL
        )
        name = element.get(key)
        if not name or (tag == "hyperlink" and len(element.keys()) > 1 and _is_outward(element)):
            continue
        is_name = tag in ("bookmarkStart", "hyperlink", "name")
        is_made_up = tag != "name" and name[0] in "_hi" and _MADE_UP.fullmatch(name)
        if (
            is_name
            and says_more(sweep, name)
            and not (is_made_up or sweep.has_alias(name.casefold()))
        ):
            owner = "a bookmark" if tag != "name" else f"a {local_name(element.getparent())}"  # type: ignore[arg-type]
            sweep.takes("descriptive_properties", element, f"the name of {owner}: {name}")
        element.set(key, _aliased(sweep, name, in_any_case=is_name))


def _is_outward(link: Element) -> bool:
    """Its anchor is then a part of its address."""
    return any(str(key).endswith("relationships}id") for key in link.attrib)


def labels(sweep: Sweep) -> None:
    """The words of a list's level that no paragraph has."""
    for element in sweep.elements(W + "lvlText"):
        text = element.get(VAL, "")
        pieces = re.split(r"%\d", text)
        words = " ".join(each for each in pieces if not sweep.words.has_phrase(each))
        if sweep.words.lacks(words) and sweep.takes(
            "unseen_content", element, f"an unused label: {text}"
        ):
            element.set(VAL, ".".join(re.findall(r"%\d", text)))


def fonts(sweep: Sweep) -> None:
    """The table lists each that was ever used, and Word's list of styles is only its own."""
    tags = W + "rFonts", W + "sym", "{*}latin", "{*}ea", "{*}cs", "{*}font", "{*}mathFont"
    others = (part.root for part in sweep.parts() if part.kind != "fontTable")
    used = {name for root in others for each in root.iter(*tags) for name in each.values()}
    for font in sweep.elements(W + "font", kinds=("fontTable",)):
        if font.get(W + "name") not in used:
            edits.remove(font)
    for each in sweep.elements(W + "lsdException", W + "altName"):
        if sweep.words.lacks(each.get(W + "name") or each.get(VAL, "")):
            edits.remove(each)
