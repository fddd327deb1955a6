"""The parts that hold many stories: footnotes, endnotes and comments."""

from docx2md.model.annotations import Comment
from docx2md.model.blocks import Story
from docx2md.opc.xml import Element
from docx2md.wml.draft import Scope
from docx2md.wml.paragraphs import read_story
from docx2md.wml.vocabulary import W14, W15, W, count_text, is_on

# Known by type, never by id: real notes use the ids that separators usually have.
_SEPARATORS = ("separator", "continuationSeparator", "continuationNotice")


def read_notes(
    scope: Scope, root: Element, kind: str, threads: Element | None
) -> tuple[dict[str, Story], int]:
    """The stories by id, and how many characters of the part are in none of them."""
    stories: dict[str, Story] = {}
    elements: dict[str, Element] = {}
    skipped = 0
    for element in root:
        story_id = scope.note_id(kind, element.get(W + "id"))
        if element.tag != W + kind or element.get(W + "type") in _SEPARATORS or story_id in stories:
            skipped += count_text(element)
        else:
            stories[story_id] = read_story(story_id, scope, element)
            elements[story_id] = element
    if kind == "comment":
        _describe_comments(stories, elements, threads)
    return stories, skipped


def _describe_comments(
    stories: dict[str, Story], elements: dict[str, Element], threads: Element | None
) -> None:
    """`commentsExtended` keys each reply by the `paraId` of the comments' last paragraphs."""
    owners = {
        paragraph.get(W14 + "paraId", "").upper(): story_id
        for story_id, element in elements.items()
        for paragraph in element.iter(W + "p")
    }
    owners.pop("", None)
    entries = {
        owners.get(entry.get(W15 + "paraId", "").upper()): entry
        for entry in (() if threads is None else threads)
    }
    for story_id, element in elements.items():
        entry = entries.get(story_id, element)
        parent = owners.get(entry.get(W15 + "paraIdParent", "").upper())
        stories[story_id].annotations.comment = Comment(
            author=element.get(W + "author"),
            initials=element.get(W + "initials"),
            date=element.get(W + "date"),
            parent=None if parent == story_id else parent,
            done=is_on(entry.get(W15 + "done", "0")),
        )
