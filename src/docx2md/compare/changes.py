"""What became of a unit, as plain data."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

from docx2md.compare.words import Words

Kind: TypeAlias = Literal["inserted", "deleted", "changed", "moved", "renumbered", "formatted"]
IN_CONTENTS = "in the contents"
"""The `detail` of a contents entry whose number or page changed."""


@dataclass(frozen=True)
class Side:
    """A paragraph or table row in one version."""

    story: str
    block: str
    path: str | None
    label: str | None
    """Word's own number or bullet. A typed one is part of the text."""
    text: str
    """A row has tabs between its cells. Pictures, link targets and note marks are spelled out."""
    last_block: str
    """Not `block` where a paragraph was split or joined. Then `text` has a line for each."""
    heading: str | None
    """The nearest above it, or its own text if it is one."""


@dataclass(frozen=True)
class Change:
    kind: Kind
    before: Side | None
    after: Side | None
    words: Words
    detail: str = ""
    """What differs besides the words, such as `bold: “not”`."""

    def to_dict(self) -> dict[str, Any]:
        before, after = (side and dict(vars(side)) for side in (self.before, self.after))
        words = [list(each) for each in self.words]
        sides = {"before": before, "after": after}
        return {"kind": self.kind, **sides, "words": words, "detail": self.detail}


class Line(NamedTuple):
    """One of a redline's, which shows the unchanged too."""

    flow: str
    label: str | None
    text: str
    heading: int | None
    is_row: bool
    change: Change | None
    has_left: bool = False
    """This is where a moved unit used to be."""
