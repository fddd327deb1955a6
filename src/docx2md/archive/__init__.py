"""Files kept exactly, once, in one SQLite database. docs/formats.md specifies the store."""

from docx2md.archive.facade import Archive
from docx2md.archive.results import Damage, Entry, Event, Hit, Hits, Outcome

__all__ = ["Archive", "Damage", "Entry", "Event", "Hit", "Hits", "Outcome"]
