"""Every bound on reading. None of them stops a file from being kept or rebuilt."""

from dataclasses import dataclass, fields

from docx2md.errors import ResourceLimit, Usage

# libxml2 enforces these two, and they cannot be raised.
FIXED = {"xml_depth": 256, "xml_text_bytes": 10_000_000}


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much one document may make us read."""

    members: int = 100_000
    """Entries in the ZIP directory."""
    part_bytes: int = 512 << 20
    """Decoded bytes of one XML part."""
    total_bytes: int = 4 << 30
    """Decoded bytes of all the members that are read."""
    grid_positions: int = 10_000_000
    """Rows times columns, over all tables and charts."""
    embedding_depth: int = 4
    """Documents imported inside documents."""
    repeated_bytes: int = 4 << 20
    """Bytes of charts, diagrams, imports and headers that are shown again after their first use."""

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int) or value < 0:
                raise Usage(f"the limit {field.name} must be a whole number, not {value!r}")

    def check(self, name: str, amount: int, subject: str) -> None:
        """Raise `ResourceLimit` if `amount` is past the limit `name`."""
        allowed = getattr(self, name)
        if amount > allowed:
            raise ResourceLimit(
                f"{subject}: {amount} is past the limit {name} of {allowed}; "
                f"raise it with --limit {name}=VALUE"
            )
