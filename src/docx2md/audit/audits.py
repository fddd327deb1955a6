"""One file's audit: its format, each member's fate, the findings and the text ledger."""

from dataclasses import dataclass
from typing import Any, Literal

from docx2md import serialize
from docx2md.audit.findings import OUTSIDE, Finding, findings
from docx2md.audit.ledger import Ledger, ledger
from docx2md.errors import Error, InvalidZipStructure
from docx2md.opc.package import DECLINES
from docx2md.reading.formats import Format, identify
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import Reading

SCHEMA = "docx2md.audit/1"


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
        format=identify(reading),
        declined=type(declined).__name__ if declined else None,
        reason=declined.message if declined else None,
        salvaged=reading.salvaged,
        findings=findings(reading, inventory),
        text=text,
        members=members,
        regions=_regions(reading, members),
    )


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
