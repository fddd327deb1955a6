"""Each place where a file can hide something, the most serious first."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Literal, NamedTuple

from docx2md.hiding import in_package, in_stories
from docx2md.hiding.subject import Subject
from docx2md.hiding.sweep import Sighting


class Row(NamedTuple):
    rank: Literal["serious", "notable", "routine"]
    find: Callable[[Subject], Iterable[Sighting]]
    title: str
    why: str
    fails: bool = True
    """Whether a file that has it is unsafe to release."""


def _withheld(kind: str) -> Callable[[Subject], Iterable[Sighting]]:
    return partial(in_stories.withheld, kind)


# fmt: off
ROWS = {
    "concealed_text": Row("serious", _withheld("concealed_text"),
        "Text that is white, blacked out or tiny",
        "It cannot be made out on the page, but anyone can copy it."),
    "covering_shapes": Row("serious", _withheld("covering_shapes"),
        "Shapes over text or pictures", "Anyone can move them aside."),
    "masked_links": Row("serious", _withheld("masked_links"),
        "Addresses behind removed words", "The words were typed over, but their link was not."),
    "hidden_text": Row("serious", in_stories.hidden_text,
        "Hidden text", "Word shows it at the click of a button."),
    "tracked_changes": Row("serious", in_stories.tracked_changes,
        "Tracked changes", "Deleted words are still there, with who deleted them."),
    "comments": Row("serious", in_stories.comments,
        "Comments", "They were seldom meant for outsiders."),
    "macros": Row("serious", partial(in_package.parts, ("vbaProject",), b"vbaproject.bin"),
        "Macros", "They can run when the file is opened."),
    "unseen_content": Row("notable", _withheld("unseen_content"),
        "Content that Word never shows", "Such as unused headers, pictures and list entries."),
    "sensitivity_labels": Row("notable", partial(in_package.named, "sensitivity_labels"),
        "Sensitivity labels", "Someone has said who may see these."),
    "cropped_pictures": Row("notable", in_stories.cropped_pictures,
        "Cropped pictures", "The part that was cut off is still in the file."),
    "picture_metadata": Row("notable", _withheld("picture_metadata"),
        "Pictures that record more", "They name a place, a person or a device."),
    "embedded_objects": Row("notable", in_package.embedded_objects,
        "Embedded files", "A chart or an object may bring a whole workbook with it."),
    "local_paths": Row("notable", _withheld("local_paths"),
        "Folders and file names", "They may name a user, a client or a server."),
    "external_references": Row("notable", in_package.external_references,
        "References to other files",
        "They can reveal folder names, or fetch something when the file is opened."),
    "bytes_outside_members": Row("notable", in_package.outside_members,
        "Bytes outside the document", "Word ignores them, and they may hold anything."),
    "duplicate_names": Row("notable", in_package.duplicate_names,
        "Two parts with one name", "Different programs may show different text."),
    "encryption": Row("notable", in_package.encryption,
        "Encryption", "Without the password they cannot be read.", fails=False),
    "custom_xml": Row("notable", partial(in_package.named, "custom_xml"),
        "Stored data", "Left by a template or a document management system."),
    "document_variables": Row("notable", partial(in_package.named, "document_variables"),
        "Document variables", "Values that Word shows nowhere."),
    "descriptive_properties": Row("routine", _withheld("descriptive_properties"),
        "Titles and names", "They may be those of the document that this was copied from."),
    "custom_properties": Row("routine", partial(in_package.named, "custom_properties"),
        "Custom properties", "Such as case numbers, or the sender of an e-mail."),
    "people": Row("routine", in_package.people,
        "People's names", "Authors, editors, commenters and revisers."),
    "signatures": Row("routine", partial(in_package.parts, ("signature",), b"_xmlsignatures/sig"),
        "Digital signatures", "They are not verified here."),
    "protection": Row("routine", in_package.protection,
        "Editing restrictions", "They do not hinder reading.", fails=False),
}
# fmt: on
