"""The main part of a Word package: the one that `_rels/.rels` names."""

from docx2md.cover.records import Member
from docx2md.errors import InvalidPackageStructure, UnsupportedFeature
from docx2md.opc import names
from docx2md.opc.package import Package
from docx2md.wml.vocabulary import W, transitional_name

_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml."
KINDS = {
    _WORD + "document.main+xml": "docx",
    _WORD + "template.main+xml": "dotx",
    "application/vnd.ms-word.document.macroenabled.main+xml": "docm",
    "application/vnd.ms-word.template.macroenabledtemplate.main+xml": "dotm",
}
_SAYS_NOTHING = ("application/xml", "text/xml", "application/octet-stream")
_OTHERS = {"spreadsheetml": "an Excel workbook", "presentationml": "a PowerPoint presentation"}
_USUAL = "word/document.xml"


def find_main_part(package: Package) -> Member:
    listed = [r for r in package.listing("") if r.kind == "officeDocument"]
    if any(relationship.external for relationship in listed):
        raise InvalidPackageStructure("the main part lies outside the file")
    targets = {names.part_key(to): to for r in listed if (to := names.resolve("", r.target))}
    if len(targets) > 1:
        raise InvalidPackageStructure(f"the main part is both {' and '.join(targets.values())}")
    name = next(iter(targets.values()), None)
    if name is None:
        if not (package.salvage and package.part(_USUAL)):
            raise _no_main_part(package)
        package.do_without("_rels/.rels", _no_main_part(package))
    member = package.part(name or _USUAL)
    if member is None:
        raise InvalidPackageStructure(f"the main part {name} is missing")
    declared = package.media_type(member.name).lower()
    if declared not in KINDS and declared not in _SAYS_NOTHING:
        other = next((said for key, said in _OTHERS.items() if key in declared), declared)
        raise InvalidPackageStructure(f"the main part is declared as {other}, not a Word document")
    return member


def check_root(tag: str, member: Member) -> None:
    if transitional_name(tag) != W + "document":
        raise InvalidPackageStructure(f"the root of {member.name} is {tag}, not a Word document")


def _no_main_part(package: Package) -> InvalidPackageStructure | UnsupportedFeature:
    if package.namesakes("mimetype") and package.namesakes("content.xml"):
        return UnsupportedFeature("this is an OpenDocument file, not a DOCX file")
    if any(member.name.endswith("/_rels/.rels") for member in package.members):
        return InvalidPackageStructure(
            "the package lies inside a folder of the ZIP; zip the folder's contents instead"
        )
    return InvalidPackageStructure("_rels/.rels names no main part, so this is no Word document")
