"""Content controls that are bound to XML data (§17.5.2.6), which Word fills in on opening."""

import re

from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.opc.xml import Element
from docx2md.wml.vocabulary import W14, W, value

_BUILT_IN = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}
# Word writes only such paths. Any XPath at all could be made to run for ever.
_STEP = re.compile(r"/(@)?(?:([\w.-]+):)?([\w.-]+)(?:\[([0-9]{1,6})\])?")
_MAPPING = re.compile(r"""xmlns:([\w.-]+)=(["'])(.*?)\2""")


def bound_text(package: Package, main_part: str, settings: dict[str, Element]) -> str | None:
    """What a control with these properties shows, or None if its own content has to do."""
    data = _bound(package, main_part, settings[W + "dataBinding"])
    if not data or data.isspace():
        return None
    if W14 + "checkbox" in settings:
        return "☒" if data.strip() in ("true", "1") else "☐"
    if (choices := settings.get(W + "dropDownList", settings.get(W + "comboBox"))) is not None:
        chosen = (each for each in choices if each.get(W + "value") == data)
        return next((each.get(W + "displayText", data) for each in chosen), data)
    if (date := settings.get(W + "date")) is not None:
        # Its own content is that date in the author's format, unless the data has moved on.
        day = re.match(r"\d{4}-\d\d-\d\d", data)
        stored = date.get(W + "fullDate", "")
        return day[0] if day and not stored.startswith(day[0]) else None
    return data if W + "text" in settings else None


def _bound(package: Package, main_part: str, binding: Element) -> str | None:
    stores = package.once("data stores", lambda own: _stores(own, main_part))
    name = stores.get(binding.get(W + "storeItemID", "").upper())
    root = package.once(("data", name), lambda own: own.optional(name)) if name else None
    path = binding.get(W + "xpath", "").strip()
    if root is None or _STEP.sub("", path):
        return None
    prefixes = {p: uri for p, _, uri in _MAPPING.findall(binding.get(W + "prefixMappings", ""))}
    found: Element | None = None
    for is_attribute, prefix, local, position in _STEP.findall(path):
        tag = f"{{{prefixes.get(prefix)}}}{local}" if prefix else local
        if is_attribute:
            return value(found, tag)
        if found is None:
            matches = [root] if root.tag == tag else []
        else:
            key = "children", found, tag  # A repeating section has a control for each of them.
            matches = package.once(key, lambda _: [*found.iterchildren(tag)])  # type: ignore[union-attr]  # noqa: B023
        if not 0 < int(position or 1) <= len(matches):
            return None
        found = matches[int(position or 1) - 1]
    return None if found is None or len(found) else found.text


def _stores(package: Package, main_part: str) -> dict[str, str | None]:
    """By the id of each item of data, its part."""
    stores = {key: package.related("", kind) for key, kind in _BUILT_IN.items()}
    for relationship in package.relationships(main_part).values():
        if relationship.kind == "customXml" and not relationship.external:
            name = names.resolve(main_part, relationship.target)
            with package.tolerating(names.relationships_name(name)):
                about = package.related(name, "customXmlProps")
                root = package.optional(about) if about else None
                for key, id in () if root is None else root.items():
                    stores |= {id.upper(): name} if key.endswith("itemID") else {}
    return stores
