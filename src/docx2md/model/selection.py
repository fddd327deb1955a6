"""The stories that a profile takes into the Markdown and the chunks."""

from typing import NamedTuple

from docx2md.model.blocks import Story


class Selection(NamedTuple):
    headers: list[Story]
    main: Story
    footers: list[Story]
    notes: dict[str, Story]
    """Footnotes, endnotes and comments by id, in the order that they are first cited."""
    replies: dict[str, list[str]]
    """For a comment, the replies that nothing else cites."""
    stories: list[Story]
    """All of the above, and the text boxes and drawings in them that are shown."""
