"""An audit's facts in words, as both the text and the HTML report give them."""

from collections import Counter

from docx2md.audit.audits import Audit


def spaced(name: str) -> str:
    return name.replace("_", " ").replace("crc", "CRC")


def describe(audit: Audit) -> dict[str, str]:
    found, text = audit.format, audit.text
    statuses = Counter(member.status for member in audit.members)
    details = [found.name, found.conformance, found.pronom and f"PRONOM {found.pronom}"]
    size = "not read" if audit.source["length"] is None else f"{audit.source['length']:,} bytes"
    facts = {
        "File": f"{audit.source['path'] or '-'} ({size})",
        "SHA-256": audit.source["sha256"],
        "Format": ", ".join(filter(None, details)),
        "Declined": audit.declined and f"{audit.declined}: {audit.reason}",
        "Salvaged": audit.salvaged and "read from a damaged file",
        "Members": ", ".join(f"{count} {status}" for status, count in sorted(statuses.items())),
    }
    if text:
        facts["Text"] = (
            f"{text.total:,} characters: {text.rendered:,} rendered, "
            f"{sum(text.left_out.values()):,} left out, {text.unaccounted:,} unaccounted"
        )
        facts["Left out"] = ", ".join(f"{spaced(why)} {n:,}" for why, n in text.left_out.items())
    return {label: str(said) for label, said in facts.items() if said}
