"""List markers that render with Word's numbers.

Markdown takes only a list's first number and counts on from it. So where Word's count jumps, a
new list has to open, which a change between `.` and `)` does.
"""

import re
from typing import NamedTuple

from docx2md.profile import Dialect
from docx2md.structure.nodes import ParagraphNode

CHECK_BOXES = frozenset("☐☑☒□◻❑❒⌧🗷🗹🗵")
_PLAIN_NUMBER = re.compile(r"(?:0|[1-9][0-9]{0,8})\.")


class Marker(NamedTuple):
    number: int | None
    delimiter: str
    continues: bool
    """Whether it goes on with the list of the item before it."""

    def __str__(self) -> str:
        return "- " if self.number is None else f"{self.number}{self.delimiter} "


def number_and_label(item: ParagraphNode, dialect: Dialect) -> tuple[int | None, str]:
    """The number that Markdown can show itself, and the label that has to be text instead."""
    if item.item and item.item.bullet:
        return None, item.label * (dialect.labels and item.label in CHECK_BOXES)
    if not dialect.labels:
        return 1, ""
    return (int(item.label[:-1]), "") if _PLAIN_NUMBER.fullmatch(item.label) else (None, item.label)


def marker(number: int | None, before: Marker | None, dialect: Dialect) -> Marker:
    """An item's marker, given that of the item just before it in the same parent."""
    if before is None or before.number is None or number is None:
        return Marker(number, ".", before is not None and before.number is number)
    continues = number == before.number + 1 or not dialect.labels
    return Marker(
        number, before.delimiter if continues else ".)"[before.delimiter == "."], continues
    )


def can_count(number: int, before: Marker | None, dialect: Dialect) -> bool:
    """Python-Markdown counts every list from 1, and indents its items by four whatever they are."""
    follows = before is not None and before.number == number - 1
    return dialect.only_github or number == 1 or (follows and number < 100)


def stands_alone(node: ParagraphNode, dialect: Dialect) -> bool:
    """Whether its label is written although it has no text. A bare bullet tells nothing."""
    item = node.item
    return bool(node.label and dialect.labels and item and not item.bullet)
