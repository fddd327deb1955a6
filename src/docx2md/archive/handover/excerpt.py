"""The part of a log that concerns some records, and tells nothing about the others."""

from collections.abc import Sequence
from dataclasses import replace

from docx2md.archive import ids
from docx2md.archive.results import Event

# These deeds may have concerned other records too, which their details and notes could name.
_SHARED = {"repair": "mended", "export": "exported", "replication": "replicated"}
_WIDER = {"verify": "verified with other records", "export": "exported with other records"}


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
        elif path in above and event.kind in _WIDER and is_success:
            found[number] = replace(event, path=None, detail=_WIDER[event.kind], note=None)
    return found
