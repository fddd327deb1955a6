"""What a bag tells of a log: nothing about other records, and no name of a local folder."""

import re
from collections.abc import Sequence
from dataclasses import replace

from docx2md.archive import fixity, ids
from docx2md.archive.results import Event

# These deeds may have concerned other records too, which their details and notes could name.
_SHARED = {"repair": "repaired", "export": "exported", "replication": "replicated"}
_WIDER = {"verify": "verified with other records", "export": "exported with other records"}
_PLACES = {
    r"^merged from .*(?= as version )": "merged from another store",
    r"^(?:mended|repaired) from (?!the store's own).*": "repaired from another copy",
    r"^took the catalogue of .*(?=; add again)": "took the catalogue of a replica",
    r"^exported to the bag .*(?=; files: )": "exported to a bag",
    r"^replicated to .*(?=; documents copied: )": "replicated",
    r", (as|but) .* says": r", \1 the list of checksums says",
    r"^.*(?= lists this file, but)": "the list of checksums",
}
"""How the log speaks of a place, in any release, and what a bag says instead."""
_FAILED = {"ingest": "it was not added", "export": "the export failed"}


def without_places(event: Event) -> str:
    """Its detail. A failure's may quote any error, and so any path."""
    detail = event.detail
    for pattern, replacement in _PLACES.items():
        detail = re.sub(pattern, replacement, detail, count=1)
    has_path = re.search(
        r"[/\\]| in \S+; repair|the export to", detail.replace(event.path or "\0", "")
    )
    return _FAILED.get(event.kind, f"{event.kind}: {event.outcome}") if has_path else detail


def of(log: dict[int, Event], named: Sequence[ids.Named]) -> dict[int, Event]:
    folders = tuple(each.name for each in named if each.by == "folder")
    if "/" in folders:
        return log
    pairs = {(entry.path, entry.sha256) for entry in ids.entries_of(named)}
    removed = {event.path for event in log.values() if event.kind == "removal"}
    found, above = {}, set[str]()
    for number, event in log.items():
        path, is_success = event.path or "", event.outcome == "success"
        if (path, event.sha256) in pairs or (path.startswith(folders) and path not in removed):
            detail = _SHARED.get(event.kind, event.detail) if is_success else event.detail
            found[number] = replace(
                event, detail=detail, note=event.note if event.kind == "ingest" else None
            )
            above.update(path[:at] for at, c in enumerate("/" + path) if c == "/")
        elif (
            path in above
            and event.kind in _WIDER
            and is_success
            and fixity.SHARE not in event.detail
        ):
            found[number] = replace(event, path=None, detail=_WIDER[event.kind], note=None)
    return found
