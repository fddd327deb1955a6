"""Turn Word files into Markdown, cite and compare them, and keep them byte for byte.

Only the names in `__all__` are public.
"""

import importlib
from typing import TYPE_CHECKING

from docx2md.cover.records import Cover
from docx2md.document import Document, open, to_markdown
from docx2md.errors import (
    Encrypted,
    Error,
    IntegrityMismatch,
    InvalidContainer,
    InvalidPackageStructure,
    InvalidXmlStructure,
    InvalidZipStructure,
    Io,
    NotFound,
    ResourceLimit,
    Unsafe,
    UnsupportedFeature,
    UnsupportedVersion,
    Usage,
)
from docx2md.limits import Limits
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import (
    Cell,
    Equation,
    Link,
    ListItem,
    NoteMark,
    Paragraph,
    Picture,
    Row,
    Run,
    Story,
    Style,
    Table,
    Unread,
)
from docx2md.profile import Profile
from docx2md.version import VERSION as __version__

if TYPE_CHECKING:
    from docx2md import items
    from docx2md.archive import Archive, Damage, Entry, Event, Hit, Hits, Outcome
    from docx2md.audit.audits import Audit
    from docx2md.audit.findings import Finding
    from docx2md.audit.ledger import Ledger
    from docx2md.batch import Batch, Result
    from docx2md.chunk.chunks import Chunk
    from docx2md.chunk.sizes import TokenCounter
    from docx2md.compare import Change, Diff, Side, diff
    from docx2md.observe.observation import Observation
    from docx2md.scrub.receipts import Receipt

__all__ = [
    "Archive",
    "Audit",
    "Batch",
    "Cell",
    "Change",
    "Chunk",
    "Cover",
    "Damage",
    "Diagnostic",
    "Diff",
    "Document",
    "Encrypted",
    "Entry",
    "Equation",
    "Error",
    "Event",
    "Finding",
    "Hit",
    "Hits",
    "IntegrityMismatch",
    "InvalidContainer",
    "InvalidPackageStructure",
    "InvalidXmlStructure",
    "InvalidZipStructure",
    "Io",
    "Ledger",
    "Limits",
    "Link",
    "ListItem",
    "NotFound",
    "NoteMark",
    "Observation",
    "Outcome",
    "Paragraph",
    "Picture",
    "Profile",
    "Receipt",
    "ResourceLimit",
    "Result",
    "Row",
    "Run",
    "Side",
    "Story",
    "Style",
    "Table",
    "TokenCounter",
    "Unread",
    "Unsafe",
    "UnsupportedFeature",
    "UnsupportedVersion",
    "Usage",
    "__version__",
    "diff",
    "items",
    "open",
    "to_markdown",
]  # fmt: skip

# Converting one file should not pay for importing these.
_ON_USE = {
    **dict.fromkeys(("Archive", "Damage", "Entry", "Event", "Hit", "Hits", "Outcome"), "archive"),
    **dict.fromkeys(("Change", "Diff", "Side", "diff"), "compare"),
    "Audit": "audit.audits",
    "Batch": "batch",
    "Chunk": "chunk.chunks",
    "Finding": "audit.findings",
    "Ledger": "audit.ledger",
    "Observation": "observe.observation",
    "Receipt": "scrub.receipts",
    "Result": "batch",
    "TokenCounter": "chunk.sizes",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "items":
            return importlib.import_module("docx2md.items")
        if name not in _ON_USE:
            raise AttributeError(f"module 'docx2md' has no attribute {name!r}")
        return getattr(importlib.import_module(f"docx2md.{_ON_USE[name]}"), name)
