"""A document's properties (Part 2 §8, Part 1 §22.2 and §22.3), read without its body."""

import math
from typing import TypeAlias

from docx2md.opc.package import Package
from docx2md.opc.xml import Element, local_name
from docx2md.wml.vocabulary import integer

Value: TypeAlias = str | int | float | bool | None

_COUNTS = (
    *("Pages", "Words", "Characters", "CharactersWithSpaces", "Lines", "Paragraphs"),
    *("TotalTime", "DocSecurity"),
)
_INTEGERS = ("i1", "i2", "i4", "i8", "int", "ui1", "ui2", "ui4", "ui8", "uint")


def core_properties(package: Package) -> dict[str, str]:
    return {local_name(e): "".join(e.itertext()) for e in _elements(package, "core-properties")}


def app_properties(package: Package) -> dict[str, Value]:
    found: dict[str, Value] = {}
    for element in _elements(package, "extended-properties", "extendedProperties"):
        name, text = local_name(element), element.text or ""
        if not len(element):  # The others are Word's own indexes, such as HeadingPairs.
            number = integer(text) if name in _COUNTS else None
            found[name] = text if number is None else number
    return found


def custom_properties(package: Package) -> dict[str, Value]:
    elements = _elements(package, "custom-properties", "customProperties")
    return {e.get("name", ""): _typed(e[0]) if len(e) else None for e in elements}


def all_properties(package: Package) -> dict[str, Value]:
    """By name in lower case, as fields ask for them."""
    found = {**app_properties(package), **core_properties(package), **custom_properties(package)}
    return {name.lower(): value for name, value in found.items()}


def _elements(package: Package, *kinds: str) -> list[Element]:
    name = next(filter(None, (package.related("", kind) for kind in kinds)), None)
    root = package.optional(name) if name else None
    return [] if root is None else list(root)


def _typed(element: Element) -> Value:
    kind, text = local_name(element), "".join(element.itertext())
    if kind == "bool":
        return text.strip().lower() in ("true", "1")
    if kind in _INTEGERS and (number := integer(text)) is not None:
        return number
    if kind in ("r4", "r8"):
        try:
            return float(text) if math.isfinite(float(text)) else text
        except ValueError:
            pass
    return text
