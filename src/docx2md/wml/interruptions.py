"""Indented paragraphs in the middle of a sub-list.

Word stores them as no part of the list, but a reader sees them inside it. Left outside, they would
end the list, and the items after them would have no parent to nest under.
"""

from docx2md.model.blocks import Block, ListItem, Paragraph


class Interruptions:
    def __init__(self, enabled: bool) -> None:
        self.is_open = False
        self._enabled = enabled
        self._list_id = ""
        self._last: Block | None = None
        self._between: list[tuple[Paragraph, int]] = []

    def see(self, paragraph: Paragraph, blocks: list[Block], indent: int | None) -> None:
        """Take the paragraph that has just been added to `blocks`."""
        unbroken = self.is_open and len(blocks) > 1 and blocks[-2] is self._last
        item, self._last = paragraph.numbering, paragraph
        if item is None and unbroken and not paragraph.text.strip():
            return
        if paragraph.style.heading or paragraph.style.role or not self._enabled:
            self.is_open = False
        elif item:
            if unbroken and item.level and item.list_id == self._list_id:
                for between, own in self._between:
                    level = item.level - (own < item.indent)
                    between.numbering = ListItem("", False, item.list_id, level, own)
            self.is_open, self._list_id, self._between = True, item.list_id, []
        elif unbroken and indent and indent > 0:
            self._between.append((paragraph, indent))
        else:
            self.is_open = False
