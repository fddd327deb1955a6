"""What a line is to a reader, and which rule said so."""

from typing import Literal, NamedTuple


class Role(NamedTuple):
    kind: Literal["prose", "heading", "continuation", "quotation", "code", "row"] = "prose"
    """A continuation goes on from the line before it. A row is set in columns by tabs."""
    level: int = 0
    """A heading's, or 0 until it has one. For code, how many spaces it is indented by."""
    is_entry: bool = False
    """Of a table of contents."""
    is_first_line: bool = False
    """Only the words before its first line break are a heading."""
    rule: str = ""
    """The name of a rule of inference, or nothing if the document declares the role."""


PROSE, HEADING, QUOTATION, CODE = Role(), Role("heading"), Role("quotation"), Role("code")
