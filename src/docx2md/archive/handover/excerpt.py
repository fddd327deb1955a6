"""The part of a log that concerns some records, and tells nothing about the others."""

from collections.abc import Sequence
from dataclasses import replace

from docx2md.archive import ids
from docx2md.archive.results import Event


def of(log: dict[int, Event], named: Sequence[ids.Named]) -> dict[int, Event]:
    folders = tuple(each.name for each in named if each.by == "folder")
    if "/" in folders:
        return log
    pairs = {(entry.path, entry.sha256) for entry in ids.entries_of(named)}
    removed = {event.path for event in log.values() if event.kind == "removal"}
    found, arrived = {}, set[str]()
    for number, event in log.items():
        path = event.path or ""
        if (path, event.sha256) in pairs or (path.startswith(folders) and path not in removed):
            is_from_elsewhere = event.kind == "repair" and event.outcome == "success"
            # The file that it was mended from may be another record, and the note about many.
            found[number] = (
                replace(event, detail="mended", note=None) if is_from_elsewhere else event
            )
            arrived.update(path[:at] for at, c in enumerate("/" + path) if c == "/")
        elif path in arrived and (event.kind, event.outcome) == ("verify", "success"):
            found[number] = replace(event, path=None, detail="verified with the store", note=None)
    return found
