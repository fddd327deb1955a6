"""An audit's facts in words, as both the text and the HTML report give them."""

import os
from collections import Counter
from typing import Literal, NamedTuple

from docx2md.audit.audits import Audit
from docx2md.audit.findings import Finding, is_hyperlink
from docx2md.reading.formats import WORD


class Concern(NamedTuple):
    rank: Literal["serious", "notable", "routine"]
    title: str
    why: str


# fmt: off
CONCERNS = {
    "not_examined": Concern("serious", "Word files that could not be examined",
        "Nothing is known of what they hold."),
    "concealed_text": Concern("serious", "Text that is white, blacked out or tiny",
        "It cannot be made out on the page, but anyone can copy it."),
    "hidden_text": Concern("serious", "Hidden text", "Word shows it at the click of a button."),
    "tracked_changes": Concern("serious", "Tracked changes",
        "Deleted words are still there, with who deleted them."),
    "comments": Concern("serious", "Comments", "They were seldom meant for outsiders."),
    "sensitivity_labels": Concern("serious", "Sensitivity labels",
        "Someone has said who may see these."),
    "macros": Concern("serious", "Macros", "They can run when the file is opened."),
    "crc_faults": Concern("serious", "Corrupt parts", "Their bytes do not match their checksums."),
    "cropped_pictures": Concern("notable", "Cropped pictures",
        "The part that was cut off is still in the file."),
    "embedded_objects": Concern("notable", "Embedded files",
        "A chart or an object may bring a whole workbook with it."),
    "external_references": Concern("notable", "References to other files",
        "They can reveal folder names, or fetch something when the file is opened."),
    "bytes_outside_members": Concern("notable", "Bytes outside the document",
        "Word ignores them, and they may hold anything."),
    "duplicate_names": Concern("notable", "Two parts with one name",
        "Different programs may show different text."),
    "faulty_parts": Concern("notable", "Damaged or missing parts", "These were not examined."),
    "encryption": Concern("notable", "Encryption", "Without the password they cannot be read."),
    "custom_xml": Concern("notable", "Stored data",
        "Left by a template or a document management system."),
    "document_variables": Concern("notable", "Document variables",
        "Values that Word shows nowhere."),
    "custom_properties": Concern("routine", "Custom properties",
        "Such as case numbers, or the sender of an e-mail."),
    "people": Concern("routine", "People's names", "Authors, editors, commenters and revisers."),
    "signatures": Concern("routine", "Digital signatures", "They are not verified here."),
    "protection": Concern("routine", "Editing restrictions", "They do not hinder reading."),
    "not_read": Concern("routine", "Content that docx2md does not read", "It stays in the file."),
}
"""The most serious first."""
# fmt: on

_OFFICE = "docx docm dotx dotm xlsx xlsm xlsb pptx pptm"
_EXTENSIONS = {
    **{name: name for name in (*_OFFICE.split(), "odt", "ods", "odp", "epub", "png", "gif")},
    "doc": "doc dot",
    "xls": "xls xlt xla",
    "ppt": "ppt pps pot",
    "pdf": "pdf ai",
    "rtf": "rtf",
    "tiff": "tif tiff dng nef cr2 arw",
    "jpeg": "jpg jpeg jpe jfif",
    "flat opc": "xml",
    "word 2003 xml": "xml",
    "encrypted": _OFFICE,
}
_WORD_NAMES = ("docx", "docm", "dotx", "dotm")
_BY_PRODUCTS = ("owner file", "appledouble")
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


def concerns(audit: Audit) -> list[Finding]:
    """Its findings in order of seriousness, without its ordinary hyperlinks."""
    found = {}
    for each in audit.findings:
        if each.kind == "external_references" and any(map(is_hyperlink, each.where)):
            places = [place for place in each.where if not is_hyperlink(place)]
            each = Finding(each.kind, len(places), places)
        found[each.kind] = each
    name = audit.format.name
    is_word = name in WORD or (_extension(audit) in _WORD_NAMES and name not in _BY_PRODUCTS)
    if is_word and not audit.examined:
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
        "Saved": properties.get("modified") or audit.modified,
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
