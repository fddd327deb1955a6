"""Every element, attribute and text that is left: it stays only if it is of a kind that is safe.

Real files have over a thousand elements, so these cannot be listed. But an attribute either holds
words, and has a rule here, or its value is a number or one of a schema's own names.
"""

import re
from collections.abc import Callable
from typing import TypeAlias

from lxml import etree

from docx2md.hiding import edits
from docx2md.hiding.sweep import Sweep
from docx2md.opc.editing import Part
from docx2md.opc.xml import Element, local_name, tag_of
from docx2md.wml.concealment import masks
from docx2md.wml.vocabulary import DGM, MC, WP, A, R, V, W, child

_Rule: TypeAlias = Callable[[Sweep, Element, str], str | None]
"""Given an attribute's value, it gives that which stays, or None for no attribute."""

_KNOWN = re.compile(
    r"\{?(http://(schemas\.openxmlformats\.org|schemas\.microsoft\.com/office|purl\.oclc\.org/ooxml)/"
    r"[\w/-]{1,60}|urn:schemas-microsoft-com:(vml|office:(office|word))"
    r"|http://www\.w3\.org/XML/1998/namespace)(\}|$)"
)
_INERT = re.compile(
    r"""[-+\d\s.,%]*(?:[eE]-?\d+)?(?:pt|in|cm|mm|pc|pi|px|fd?|emu)?   # a measure
    | \#?(?:[0-9A-Fa-f]{2}){1,4} | [0-9A-Fa-f]{20} | \{?[-0-9A-Fa-f]{36}\}?
    | [a-z][A-Za-z]*(?:\d{1,3}(?:[A-Z][A-Za-z]*)?)? | [A-Z]{1,2}\d{0,3}   # a schema's name
    | [a-z]{1,3}(?:-[A-Za-z0-9]{2,4}){1,2}(?:_tradnl)? | double-struck | sans-serif""",
    re.VERBOSE,
)
_FORMULA = re.compile(r"(?:[^A-Za-z]|[a-z]{1,12}(?:[A-Z][a-z]+)*(?![A-Za-z])|[A-Z](?![A-Za-z]))*+")
_FILE = re.compile(r"(?i)\S\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp|heic|pdf|docx?|xlsx?)\b")
_STYLE = re.compile(
    r"(mso|v|font|margin|text|layout)-[a-z-]+|position|left|top|width|height|z-index|visibility|flip"
    r"|rotation|font|direction|bottom|right"
)
_WITH_TEXT = {
    *("t", "delText", "instrText", "delInstrText", "v", "pt", "f", "nf", "formatCode", "separator"),
    *("name", "align", "posOffset", "pctPosHOffset", "pctPosVOffset", "pctWidth", "pctHeight"),
    *("tableStyleId", "binSize", "binCount"),
}
_NEVER_NEEDED = {
    *("rsid", "rsids", "docId", "tmpl", "nsid", "fldData", "themeFamily", "creationId", "objectPr"),
    *(
        "smartTagType",
        "attachedSchema",
        "schemaLibrary",
        "activeWritingStyle",
        "savePreviewPicture",
    ),
    *("trackRevisions", "revisionView", "updateFields", "linkStyles", "LockedField", "FieldCodes"),
    *("printSettings", "uniqueId"),
}
_TELLING = {
    # An element that is removed whole, and the finding that it makes if it has words of its own.
    **dict.fromkeys(
        ("alias", "tag", "aliases", "sectionTitle", "docPartCategory"), "descriptive_properties"
    ),
    **dict.fromkeys(
        ("helpText", "statusText", "entryMacro", "exitMacro", "captions"), "unseen_content"
    ),
    **dict.fromkeys(
        ("smartTagPr", "customXmlPr", "mailMerge", "docPartGallery", "ink"), "unseen_content"
    ),
    **dict.fromkeys(("permStart", "signatureline"), "people"),
    "saveThroughXslt": "local_paths",
}


def _keep(_: Sweep, __: Element, text: str) -> str:
    return text


def _drop(_: Sweep, __: Element, ___: str) -> None:
    return None


def _unless_telling(kind: str | None, instead: str | None = None) -> _Rule:
    def rule(sweep: Sweep, element: Element, text: str) -> str | None:
        if not sweep.words.lacks(text):
            return text
        said = f"{local_name(element)}: {text}"
        return instead if kind is None or sweep.takes(kind, element, said) else text

    return rule


def _formula(sweep: Sweep, element: Element, text: str) -> str | None:
    return text if _FORMULA.fullmatch(text) else _usual(sweep, element, text)


def _like(pattern: str) -> _Rule:
    return lambda sweep, element, text: (
        text if re.fullmatch(pattern, text) else _usual(sweep, element, text)
    )


def _colour(sweep: Sweep, element: Element, text: str) -> str | None:
    return (
        text
        if _formula(sweep, element, re.sub(r"#[0-9A-Fa-f]{3,6}", "", text)) is not None
        else None
    )


def _usual(sweep: Sweep, element: Element, text: str) -> str | None:
    return (
        text if _INERT.fullmatch(text) else _unless_telling("unseen_content")(sweep, element, text)
    )


def _address(sweep: Sweep, element: Element, text: str) -> str | None:
    return text if _KNOWN.match(text) else _usual(sweep, element, text)


def _alt_text(sweep: Sweep, element: Element, text: str) -> str | None:
    """A description stays, without the folders and files that Word and its users put there."""
    around = next(element.iterancestors(WP + "inline", WP + "anchor"), None)
    whole = child(around, WP + "docPr")
    is_alone = (
        getattr(next(element.iterancestors("{*}wgp", "{*}wpc", A + "graphicData"), None), "tag", "")
        == A + "graphicData"
    )
    if is_alone and whole is not None and whole.get("descr") not in (None, "", text):
        return _unless_telling("unseen_content")(sweep, element, text)  # A stale copy.
    if sweep.words.repeats(text):  # Word describes a text box by its words.
        return _unless_telling("unseen_content")(sweep, element, text)
    paths = masks.paths_in(text)
    if not paths and _FILE.search(text) and sweep.words.lacks(text):
        paths = [text] if _FILE.search(text[-6:]) else [w for w in text.split() if _FILE.search(w)]
    for path in paths:
        text = text.replace(path, "") if sweep.takes("local_paths", element, path) else text
    return (text.strip(" :,-") or None) if paths else text


def _shape_name(sweep: Sweep, element: Element, text: str) -> str | None:
    """Word calls a picture by its file's name, or else `Picture 7` in the user's language."""
    if re.fullmatch(r"[^\W\d_]+(?: [^\W\d_]+){0,3} \d+|Google Shape;[\w;]+", text):
        return "Shape" if sweep.words.lacks(text) else text
    kind = "local_paths" if _FILE.search(text) or masks.paths_in(text) else "descriptive_properties"
    return _unless_telling(kind, "Shape")(sweep, element, text)


def _shape_id(sweep: Sweep, _: Element, text: str) -> str:
    name = text.removeprefix("#")
    is_safe = re.fullmatch(
        r"_x0000_[sitm]\d+|_\d+|(PowerPlus|WordPicture)Water[Mm]ark(Object)?\d*", name
    )
    return (
        text
        if is_safe or not sweep.words.lacks(name)
        else text.replace(name, sweep.alias(f"#{name}"))
    )


def _style(sweep: Sweep, element: Element, text: str) -> str:
    """That of a VML shape."""
    kept = []
    for name, _, setting in (each.partition(":") for each in text.split(";") if each.strip()):
        rule = (
            _shape_id
            if "#" in setting
            else _keep
            if name.strip() in ("font-family", "font")
            else _formula
        )
        if _STYLE.fullmatch(name.strip().lower()) and (
            own := rule(sweep, element, setting.strip())
        ):
            kept.append(f"{name}:{own}")
        elif not _STYLE.fullmatch(name.strip().lower()):
            _unless_telling("unseen_content")(sweep, element, setting)
    return ";".join(kept)


def _default(sweep: Sweep, element: Element, text: str) -> str | None:
    """That of a form's field. A box or a list has a number."""
    if getattr(element.getparent(), "tag", None) != W + "textInput":
        return _usual(sweep, element, text)
    return _unless_telling("unseen_content", "")(sweep, element, text)


def _person(sweep: Sweep, element: Element, text: str) -> str | None:
    if "people" in sweep.keep:
        return text
    return "Author" if text == element.get(W + "author") else None


def _for_comments(sweep: Sweep, _: Element, text: str) -> str | None:
    return text if "comments" in sweep.keep and _INERT.fullmatch(text) else None


def _if_embedded(sweep: Sweep, _: Element, text: str) -> str | None:
    return text if "embedded_objects" in sweep.keep else None


def _rules(rule: _Rule, names: str) -> dict[str, _Rule]:
    return dict.fromkeys(names.split(), rule)


_RULES = {
    # By name, or by `element@attribute`. Other steps have seen to these.
    **_rules(
        _keep, "instr anchor styleId displayText listItem@value listEntry@val lvlText@val name@val"
    ),
    **_rules(
        _keep, "bookmarkStart@name pStyle@val rStyle@val tblStyle@val basedOn@val next@val link@val"
    ),
    **_rules(_keep, "styleLink@val numStyleLink@val clickAndTypeStyle@val defaultTableStyle@val"),
    # The page needs these.
    **_rules(
        _keep, "ascii hAnsi rFonts@eastAsia rFonts@cs typeface font font@name mathFont@val string"
    ),
    **_rules(
        _keep,
        "formatCode dateFormat@val numFmt@format noLineBreaksBefore@val noLineBreaksAfter@val",
    ),
    **_rules(_keep, "Ignorable Requires"),
    **_rules(
        _formula, "path eqn adj connectlocs textboxrect position polar matrix points from to inset"
    ),
    **_rules(
        _formula,
        "offset offset2 origin fmla gd@name pos@x pos@y pt@x pt@y method mods wrapcoords",
    ),
    **_rules(
        _formula, "xrange yrange radiusrange limo dashstyle viewpoint lightposition lightposition2"
    ),
    **_rules(
        _formula, "characterSet encoding@val targetScreenSz@val ang rect@l rect@t rect@r rect@b"
    ),
    **_rules(
        _colour, "color color2 colors fillcolor strokecolor embosscolor chromakey extrusioncolor"
    ),
    **_rules(_colour, "bordertopcolor borderleftcolor borderbottomcolor borderrightcolor"),
    **_rules(_address, "uri minVer"),
    **_rules(_alt_text, "descr alt docPr@title cNvPr@title tblCaption@val tblDescription@val"),
    **_rules(_shape_name, "docPr@name cNvPr@name"),
    **_rules(_shape_id, "spid idref ShapeID shape@type shapeid"),
    **_rules(_person, "author initials date dateUtc"),
    **_rules(_for_comments, "paraId"),
    **_rules(
        _if_embedded, "ProgID progId ObjectID DrawAspect OLEObject@Type control@name UpdateMode"
    ),
    **_rules(_unless_telling("local_paths"), "title src althref"),
    **_rules(
        _unless_telling("unseen_content"), "tooltip tgtFrame target macro textlink docLocation"
    ),
    "default@val": _default,
    **_rules(_unless_telling(None, "Name"), "name phldrT title@val desc@val"),
    **_rules(_keep, "docVar@name docVar@val"),
    "compatSetting@name": _like("[a-z]+(?:[A-Z][a-z]*+|20[0-9][0-9])+"),
    "script": _like("[A-Z][a-z]{3}"),
    "format@val": _like("UPPERCASE|LOWERCASE|(FIRST|TITLE) [A-Z]+|[0#,.%$() ;-]+"),
    **_rules(_like("[A-Z][a-z]+"), "noLineBreaksBefore@lang noLineBreaksAfter@lang"),
    **_rules(_drop, "gfxdata textId anchorId editId durableId docId equationxml"),
    **_rules(_drop, "PreserveAttributes PreserveElements ProcessContent MustUnderstand"),
    "style": _style,
}


def markup(sweep: Sweep) -> None:
    for part in sweep.parts():
        if remarks := re.findall(rb"(?s)<!--(.*?)-->|<\?(?!xml\s|mso-)(.*?)\?>", part.data):
            said = b" ".join(map(b"".join, remarks)).decode(errors="replace")
            if sweep.words.lacks(said):  # No copy has them, since the parser drops them.
                sweep.takes("unseen_content", part.name, f"a remark in the XML: {said}")
        for wrapper in list(part.root.iter(W + "smartTag", W + "customXml")):
            _is_unwanted(
                sweep, next(wrapper.iterchildren(W + "smartTagPr", W + "customXmlPr"), wrapper)
            )
            edits.unwrap(wrapper, W + "smartTagPr", W + "customXmlPr")
        _elements(sweep, part)
        _namespaces(part.root)


def _elements(sweep: Sweep, part: Part) -> None:
    waiting, seen = [part.root], dict[tuple[str, str, str], bool]()
    while waiting:
        element = waiting.pop()
        if element is not part.root and _is_unwanted(sweep, element):
            edits.remove(element)
            continue
        _texts(sweep, element)
        for key, text in element.items():
            # Most values recur thousands of times.
            if (known := (tag_of(element), str(key), str(text))) not in seen:
                rule = _rule(*known[:2])
                own = rule(sweep, element, known[2])
                if own is None:
                    del element.attrib[key]
                elif own != text:
                    element.set(key, own)
                elif rule is not _alt_text:
                    seen[known] = True
        waiting += reversed(element)
    for each in list(part.root.iter("{*}ext")):
        if "uri" in each.attrib and not len(each):
            edits.remove(each)


def _rule(tag: str, key: str) -> _Rule:
    element, name = tag.rpartition("}")[2], key.rpartition("}")[2]
    if key[0] == "{" and not _KNOWN.match(key):
        return _foreign
    if name.startswith("rsid"):
        return _drop
    if key.startswith(R) or name in ("relid", "relId", "href"):
        return _keep
    if tag.startswith(V) and name.lower() == "id":
        return _shape_id
    rule = _RULES.get(f"{element}@{name}")
    # A diagram's layout is a program, whose names refer to each other.
    is_layout = tag.startswith(DGM) and name not in ("phldrT",)
    return rule or (_keep if is_layout else _RULES.get(name, _usual))


def _foreign(sweep: Sweep, element: Element, text: str) -> None:
    _usual(sweep, element, text)


def _is_unwanted(sweep: Sweep, element: Element) -> bool:
    name = local_name(element)
    if name in _NEVER_NEEDED or name == "permEnd":
        return True
    is_foreign = not _KNOWN.match(tag_of(element))
    if not (is_foreign or name in _TELLING):
        return False
    parent = element.getparent()
    if is_foreign and parent is not None and parent.tag == A + "graphicData":
        sweep.refers("embedded_objects", element, "a drawing of an unknown kind")
        return False
    values = (v for each in element.iter() for k, v in each.items() if is_foreign or k != W + "id")
    said = " ".join([*element.itertext(), *values])
    if "customooxmlschemas.google.com" in tag_of(element) or not sweep.words.lacks(said):
        return is_foreign or name in ("permStart", "mailMerge")
    return sweep.takes(_TELLING.get(name, "unseen_content"), element, f"{name}: {said}")


def _texts(sweep: Sweep, element: Element) -> None:
    stray = element.tail or ""
    if element.text and (local_name(element) not in _WITH_TEXT or element.tag == W + "name"):
        stray, element.text = element.text + stray, None
    if stray.strip():
        sweep.takes("unseen_content", element, f"text between elements: {stray}")
    element.tail = None


def _namespaces(root: Element) -> None:
    """Only those stay that are used, or that are known and named by a prefix."""
    named = set()
    for element in root.iter():
        for key in (MC + "Ignorable", "Requires"):
            if (prefixes := element.get(key)) is not None:
                known = [p for p in prefixes.split() if _KNOWN.match(element.nsmap.get(p) or "")]
                named.update(known)
                element.set(key, " ".join(known))
    etree.cleanup_namespaces(root, keep_ns_prefixes=sorted(named))
