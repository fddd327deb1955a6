"""An embedded object: what it holds if that can be read, and otherwise its name."""

from collections.abc import Callable

from docx2md.cover.records import Member
from docx2md.errors import InvalidZipStructure, UnsupportedFeature
from docx2md.model.blocks import Equation, Run, Story
from docx2md.opc.package import PART_FAULTS
from docx2md.opc.xml import Element, local_name
from docx2md.wml.concealment import masks
from docx2md.wml.draft import Draft
from docx2md.wml.objects import compound, sheets, workbooks

_PICTURES = (
    "pbrush",
    "paint.",
    "mspho",
    "photoshop.",
    "word.picture",
    "staticmetafile",
    "imaging.",
)
"""Programs whose objects are pictures, so that the stored picture is all that there is to show."""


def read_object(draft: Draft, element: Element, member: Member | None, alt: str) -> bool:
    """True if what it holds now stands in its place, so that its picture is needless."""
    about = {key.rpartition("}")[2].lower(): text for key, text in element.items()}
    program = about.get("progid", "")
    name = program or about.get("name") or masks.without_paths(draft, alt) or local_name(element)
    if program.lower().startswith(_PICTURES):
        return False
    try:
        if member is None:
            raise UnsupportedFeature("it is not in the file")
        read = next((r for key, r in _READERS.items() if program.lower().startswith(key)), None)
        if read and about.get("drawaspect", "content").lower() == "content":
            draft.scope.document.package.show(member)
            read(draft, element, member)
            return True
        if program == "Package" and member.size <= _LARGEST_NAMED:
            name = compound.packaged_name(draft.scope.document.package.read(member)) or name
        draft.unread(name, "it is shown as an icon" if read else "", member)
    except (*PART_FAULTS, InvalidZipStructure) as fault:
        draft.unread(name, fault.message, member)
    return False


def _equation(draft: Draft, element: Element, member: Member) -> None:
    from docx2md.wml.math.math_type import translate

    package = draft.scope.document.package
    native = compound.stream(package.read(member), "Equation Native")
    if native is None:
        raise UnsupportedFeature("it holds no equation")
    if formula := translate(native):
        draft.add(Run(formula, item=Equation(False, 0)))
    package.interpret(member)


def _workbook(draft: Draft, element: Element, member: Member) -> None:
    document = draft.scope.document
    old = compound.stream(document.package.read(member), "Workbook", "Book")
    if old is None:
        sheet = workbooks.read_workbook(document.embedded(member))
    else:
        from docx2md.wml.objects.old_workbooks import read_old_workbook

        sheet = read_old_workbook(old)
    own = Draft(Story("drawing", draft.story.part), draft.scope)
    if table := sheets.as_table(draft, own, sheet, draft.span(element)):
        own.story.blocks.append(table)
        draft.attach(own.story)
    document.package.interpret(member)


def _document(draft: Draft, element: Element, member: Member) -> None:
    """Its blocks cannot stand inside a paragraph, so they wait for this one to end."""
    document = draft.scope.document
    document.check_embedded(member)
    draft.displaced.append((len(draft.runs), element, member))


_LARGEST_NAMED = 32 << 20  # Its name is not worth reading a larger file for.
_READERS: dict[str, Callable[[Draft, Element, Member], None]] = {
    "equation.": _equation,
    "dsequations": _equation,
    "excel.sheet": _workbook,
    "word.document": _document,
    "word.template": _document,
}
