"""One file's audit: its format, each member's fate, the findings and the text ledger."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from docx2md import serialize
from docx2md.audit.findings import KINDS, Finding, findings, kinds_of
from docx2md.audit.ledger import Ledger, ledger
from docx2md.errors import Error, InvalidZipStructure
from docx2md.hiding.in_package import OUTSIDE
from docx2md.hiding.subject import Subject
from docx2md.model.blocks import paragraphs
from docx2md.opc.package import DECLINES
from docx2md.reading.formats import Format, identify
from docx2md.reading.inventory import Inventory
from docx2md.reading.layers import Reading
from docx2md.wml import metadata

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Word counts each such character as a word.
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")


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
class Audit(serialize.Record):
    SCHEMA = "docx2md.audit/1"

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
    examined: bool = False
    """Whether its content was looked at. If not, the lack of a finding means nothing."""
    modified: str | None = None
    """The file's own time, in ISO 8601."""
    properties: dict[str, str | int | float | bool | None] | None = None
    """Its title, author, dates and the like, under the names that Word gives them."""
    text_sha256: str | None = None
    """Of its words alone, so that it is the same when the file is saved again."""
    words: int | None = None

    def failures(self, keep: Iterable[str] = ()) -> list[str]:
        """Why it is unsafe to release: `not_examined`, and its findings but those to `keep`."""
        kept = kinds_of(keep)
        # Ordinary places come last, so the first is one only if they all are.
        found = (each for each in self.findings if len(each.where) > each.ordinary)
        kinds = [each.kind for each in found if KINDS[each.kind].fails and each.kind not in kept]
        return kinds if self.examined else ["not_examined", *kinds]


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
    modified = reading.source.modified_ns
    return Audit(
        **(_content(reading) if text else {}),
        modified=None if modified is None else serialize.iso_time(modified),
        source=reading.source.to_dict(),
        profile=reading.profile.to_dict(),
        format=identify(reading),
        declined=type(declined).__name__ if declined else None,
        reason=declined.message if declined else None,
        salvaged=reading.salvaged,
        findings=findings(Subject(reading, inventory)),
        text=text,
        members=members,
        regions=_regions(reading, members),
    )


def _content(reading: Reading) -> dict[str, Any]:
    digest, words = hashlib.sha256(), 0
    for story in reading.selection.stories:
        for paragraph in paragraphs(story.blocks):
            found = _WORD.findall(paragraph.text)
            digest.update("".join(f"{word} " for word in found).encode())
            words += len(found)
    properties: dict[str, metadata.Value] = {}
    for read in (metadata.core_properties, metadata.app_properties):
        with suppress(*DECLINES):  # The inventory has reported it.
            properties |= read(reading.package)
    facts = {"properties": properties, "text_sha256": digest.hexdigest(), "words": words}
    return {"examined": True, **facts}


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
