"""An audit's facts in words, as both the text and the HTML report give them."""

import os
import re
from collections import Counter

from docx2md.audit.audits import Audit
from docx2md.audit.findings import KINDS, Finding
from docx2md.cover.formats import FORMATS
from docx2md.hiding.table import Row
from docx2md.reading.formats import UNREAD_DOCUMENTS, WORD

_NOT_EXAMINED = "Files that could not be examined", "Nothing is known of what they hold."
CONCERNS = {"not_examined": Row("serious", lambda _: (), *_NOT_EXAMINED), **KINDS}
_EXTENSIONS = {name: each.extensions for name, each in FORMATS.items() if each.extensions}
_WORD_NAMES = ("docx", "docm", "dotx", "dotm")
_OPEN = re.compile(r"(?i)[^:]*: *(public|general|unclassified|not protectively marked|none)")
_BY_PRODUCTS = ("owner file", "appledouble")
_CONTAINERS = ("zip", "damaged zip", "7z", "rar", "gzip", "email", "mhtml")
_NAMELESS = ("empty", "damaged zip", "unknown", *_BY_PRODUCTS)


def _extension(audit: Audit) -> str:
    return os.path.splitext(audit.source["path"] or "")[1][1:].lower()


def has_wrong_extension(audit: Audit) -> bool:
    name, extension = audit.format.name, _extension(audit)
    if audit.source["path"] in (None, "-") or extension == "docxcover" or name in _NAMELESS:
        return False
    if name in _EXTENSIONS:
        return extension not in _EXTENSIONS[name].split()
    is_vague = name in ("zip", "opc", "ole") and extension not in _WORD_NAMES
    return not is_vague and any(
        extension in own.split() for own in _EXTENSIONS.values() if own != "xml"
    )


def may_hold_anything(audit: Audit) -> bool:
    return audit.format.name not in (*_BY_PRODUCTS, "empty") or needs_examining(audit)


def needs_examining(audit: Audit) -> bool:
    """Whether it is a document, or may hold some."""
    name = audit.format.name
    is_named = _extension(audit) in _WORD_NAMES and name not in _BY_PRODUCTS
    return is_named or name in (*WORD, *UNREAD_DOCUMENTS, *_CONTAINERS)


def concerns(audit: Audit) -> list[Finding]:
    """Its findings in order of seriousness, without ordinary links and labels such as `Public`."""
    found = {}
    for each in audit.findings:
        if each.ordinary:
            places = each.where[: -each.ordinary]
            each = Finding(each.kind, len(places), places)
        if each.kind != "sensitivity_labels" or not all(map(_OPEN.fullmatch, each.where)):
            found[each.kind] = each
    if needs_examining(audit) and not audit.examined:
        found["not_examined"] = Finding("not_examined", 1, [audit.reason or ""])
    return [found[kind] for kind in CONCERNS if kind in found and found[kind].count]


def spaced(name: str) -> str:
    return name.replace("_", " ").replace("crc", "CRC")


def describe(audit: Audit) -> dict[str, str]:
    found, text = audit.format, audit.text
    statuses = Counter(member.status for member in audit.members)
    details = [found.name, found.conformance, found.pronom and f"PRONOM {found.pronom}"]
    size = "not read" if audit.source["length"] is None else f"{audit.source['length']:,} bytes"
    properties = audit.properties or {}
    facts = {
        "File": f"{audit.source['path'] or '-'} ({size})",
        "SHA-256": audit.source["sha256"],
        "Format": ", ".join(filter(None, details)),
        "Title": properties.get("title"),
        "Saved": properties.get("modified"),
        "File time": None if properties.get("modified") else audit.modified,
        "Declined": audit.declined and f"{audit.declined}: {audit.reason}",
        "Salvaged": audit.salvaged and "read from a damaged file",
        "Members": ", ".join(f"{count} {status}" for status, count in sorted(statuses.items())),
    }
    if text:
        facts["Text"] = (
            f"{audit.words or 0:,} words; {text.total:,} characters: {text.rendered:,} rendered, "
            f"{sum(text.left_out.values()):,} left out, {text.unaccounted:,} unaccounted"
        )
        facts["Left out"] = ", ".join(f"{spaced(why)} {n:,}" for why, n in text.left_out.items())
    return {label: str(said) for label, said in facts.items() if said}
