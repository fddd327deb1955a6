"""One file's audit: its format, each member's fate, the findings and the text ledger."""

from dataclasses import dataclass
from typing import Any, Literal

from docx2md import serialize
from docx2md.audit.findings import OUTSIDE, Finding, findings
from docx2md.audit.ledger import Ledger, ledger
from docx2md.cover import sniff
from docx2md.errors import Encrypted, Error, InvalidZipStructure
from docx2md.opc.package import DECLINES
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import Reading

SCHEMA = "docx2md.audit/1"

_PRONOM = {
    "docx": "fmt/412",
    "docm": "fmt/523",
    "dotx": "fmt/597",
    "dotm": "fmt/599",
    "encrypted": "fmt/494",
    "owner file": "fmt/473",
    "zip": "x-fmt/263",
}


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    pronom: str | None
    conformance: Literal["strict", "transitional"] | None = None


@dataclass(frozen=True, slots=True)
class MemberStatus:
    ordinal: int
    name: str
    size: int
    raw_span: tuple[int, int] | None
    status: Literal["interpreted", "resource", "opaque"]
    reason: str | None


@dataclass(frozen=True, slots=True)
class Region:
    """A stretch of the file. A member's headers count with the member."""

    kind: Literal["interpreted", "resource", "opaque", "directory", "outside"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Audit:
    source: dict[str, Any]
    profile: dict[str, Any]
    format: Format
    declined: str | None
    """The class of the error that converting gives, if it gives one."""
    reason: str | None
    salvaged: bool
    findings: list[Finding]
    text: Ledger | None
    members: list[MemberStatus]
    regions: list[Region]

    def to_dict(self) -> dict[str, Any]:
        """The audit as JSON values."""
        return {"schema": SCHEMA, **serialize.plain(self)}

    def to_json(self) -> str:
        """The line that `docx2md audit --format jsonl` prints."""
        return serialize.json_line(self.to_dict())


def audit(reading: Reading) -> Audit:
    inventory, text, members = None, None, []
    declined: Error | None
    try:
        inventory = Inventory(reading)
    except (*DECLINES, InvalidZipStructure) as fault:
        declined = fault
    else:
        inventory.check_members()
        declined = inventory.declined
        if inventory.reader:
            text = ledger(reading, [*inventory.stories])
        is_zip = inventory.package.contents.in_the_file
        members = [
            MemberStatus(
                m.ordinal, m.name, m.size, m.raw_span if is_zip else None, *inventory.status(m)
            )
            for m in inventory.package.members
        ]
    return Audit(
        source=reading.source.to_dict(),
        profile=reading.profile.to_dict(),
        format=_format(reading),
        declined=type(declined).__name__ if declined else None,
        reason=declined.message if declined else None,
        salvaged=reading.salvaged,
        findings=findings(reading, inventory),
        text=text,
        members=members,
        regions=_regions(reading, members),
    )


def _format(reading: Reading) -> Format:
    try:
        kind = reading.reader.kind
        if not reading.package.contents.in_the_file:
            kind = "encrypted" if isinstance(reading.cover.reason, Encrypted) else "flat opc"
        return Format(kind, _PRONOM.get(kind), reading.reader.conformance())
    except (*DECLINES, InvalidZipStructure):
        name = sniff.format_name(reading.source) or "unknown"
    if isinstance(reading.cover.reason, Encrypted):
        name = "encrypted"
    elif name == sniff.OWNER_FILE:
        name = "owner file"
    elif reading.cover.reason is None:
        name = "zip"
    return Format(name, _PRONOM.get(name))


def _regions(reading: Reading, members: list[MemberStatus]) -> list[Region]:
    regions: list[Region] = []
    for span in reading.cover.spans:
        kind: Literal["interpreted", "resource", "opaque", "directory", "outside"] = "directory"
        if span.kind in OUTSIDE:
            kind = "outside"
        elif span.kind == "opaque":
            kind = "opaque"
        elif span.ordinal is not None and span.kind != "central_directory_record":
            kind = members[span.ordinal].status
        start = regions.pop().start if regions and regions[-1].kind == kind else span.start
        regions.append(Region(kind, start, span.end))
    return regions
