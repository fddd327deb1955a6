"""What a file says beside its text: who worked on it, its variables, data and labels."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from docx2md.model.blocks import Story, with_attachments
from docx2md.opc import names
from docx2md.opc.package import DECLINES, Package
from docx2md.opc.xml import Element, local_name
from docx2md.wml import metadata
from docx2md.wml.reader import Reader
from docx2md.wml.vocabulary import W, transitional

ROLES = {"creator": "author", "lastModifiedBy": "last editor", "Manager": "manager"}
DESCRIPTIVE = (
    "title",
    "subject",
    "keywords",
    "description",
    "category",
    "Company",
    "identifier",
    "contentStatus",
)
_NO_ONE = ("", "Author")  # What Word leaves when it is told to remove names.
_LABEL_PROPERTY = re.compile(r"MSIP_Label_([^_]+)_(.+)")
_MARKING = re.compile(r"(?i).*(sensitivity|classification|securitylabel)")
# Bookkeeping of Word, SharePoint and common add-ins, which says nothing of the document.
_BOILERPLATE_NAMES = re.compile(
    r"ContentTypeId|_TemplateID|_\w*ReviewCycle(ID)?|_ReviewingToolsShownOnce|_dlc_DocIdItemGuid"
    r"|xd_\w+|Order|ComplianceAssetId|ClassificationContentMarking\w+(ShapeIds|FontProps)"
    r"|AppVersion|DocSecurity|HyperlinksChanged|LinksUpToDate|ScaleCrop|ShareDoc"
    r"|KSOProductBuildVer|ICV|GrammarlyDocumentId|__Grammarly\w+|dgnword-\w+"
)
_BOILERPLATE_ROOTS = {
    *("FormTemplates", "contentTypeSchema", "Receivers", "SharedContentType", "outSpaceData"),
    "customData",
}
_OFFICE = re.compile(r"\{[^}]*(microsoft\.com|openxmlformats\.org|purl\.oclc\.org)")
_CUSTOM_XML = re.compile(r"(?i)customXml/item\d*\.xml")


class Property(NamedTuple):
    kind: str
    """One of the audit's findings, or `properties` for what is no finding."""
    name: str
    """For a person, their part in the document."""
    value: str


def properties(reader: Reader, stories: Iterable[Story]) -> list[Property]:
    """Each once. `stories` are those at the top, whose comments and changes name people."""
    found = [*_in_stories(stories)]
    for read in (_properties, _labels, _people, _variables, _custom_xml):
        try:
            found += read(reader)
        except DECLINES as fault:
            reader.package.do_without(reader.main_part.name, fault)
    tidied = (each._replace(value=" ".join(each.value.split())) for each in found)
    named = (each for each in tidied if each.kind != "people" or each.value not in _NO_ONE)
    return list(dict.fromkeys(each for each in named if each.value))


def _in_stories(stories: Iterable[Story]) -> Iterator[Property]:
    for story in (story for top in stories for story in with_attachments(top)):
        if comment := story.annotations.comment:
            yield Property("people", "commenter", comment.author or "")
        for author in dict.fromkeys(change.author for change in story.annotations.revisions):
            yield Property("people", "reviser", author or "")


def _properties(reader: Reader) -> Iterator[Property]:
    package = reader.package
    for name, value in {
        **metadata.core_properties(package),
        **metadata.app_properties(package),
    }.items():
        kind = "people" if name in ROLES else "properties"
        yield Property(kind, ROLES.get(name, name), value if isinstance(value, str) else "")
    for name, value in metadata.custom_properties(package).items():
        kind = "sensitivity_labels" if _MARKING.fullmatch(name) else "custom_properties"
        if label := _LABEL_PROPERTY.fullmatch(name):
            kind, name = ("people", "labeller") if label[2] == "Owner" else ("properties", name)
        yield _unless_boilerplate(kind, name, "" if value is None else str(value))


def is_label(name: str) -> bool:
    return bool(_MARKING.fullmatch(name) or _LABEL_PROPERTY.fullmatch(name))


def _unless_boilerplate(kind: str, name: str, value: str) -> Property:
    return Property("properties" if _BOILERPLATE_NAMES.fullmatch(name) else kind, name, value)


def _labels(reader: Reader) -> Iterator[Property]:
    """Microsoft Purview's, which stand in the custom properties or in a part of their own."""
    labels: dict[str, dict[str, str]] = {}
    for name, value in metadata.custom_properties(reader.package).items():
        if match := _LABEL_PROPERTY.fullmatch(name):
            labels.setdefault(match[1].lower(), {})[match[2].lower()] = str(value)
    for element in _elements(reader.package, "docMetadata/LabelInfo.xml", "label"):
        said = {str(name).lower(): str(value) for name, value in element.items()}
        labels.setdefault(said.get("id", "").strip("{}").lower(), {}).update(said)
    for id, said in labels.items():
        if said.get("enabled", "1").lower() in ("1", "true"):
            yield Property("sensitivity_labels", "label", said.get("name") or id)


def _people(reader: Reader) -> Iterator[Property]:
    """Word keeps a reviewer here even after their comments and changes are gone."""
    for person in _elements(reader.package, reader.related("people"), "person"):
        for element in person.iter("{*}person", "{*}presenceInfo"):
            for name, value in element.items():
                if str(name).endswith("}author"):
                    yield Property("people", "reviewer", str(value))
                elif str(name).endswith("}userId"):
                    yield Property("people", "reviewer's account", str(value))


def _variables(reader: Reader) -> Iterator[Property]:
    root = reader.optional("settings")
    for each in () if root is None else transitional(root).iter(W + "docVar"):
        name, value = each.get(W + "name", ""), each.get(W + "val", "")
        yield _unless_boilerplate("document_variables", name, value)


def _custom_xml(reader: Reader) -> Iterator[Property]:
    package, main = reader.package, reader.main_part.name
    listed = (r for r in package.listing(main) if r.kind == "customXml" and not r.external)
    related = {names.part_key(names.resolve(main, each.target)) for each in listed}
    for name in dict.fromkeys(member.name for member in package.members):
        is_data = _CUSTOM_XML.fullmatch(name) or names.part_key(name) in related
        root = package.optional(name) if is_data else None
        if root is None or local_name(root) in _BOILERPLATE_ROOTS:
            continue
        values = list(root.itertext())
        if not _OFFICE.match(str(root.tag)):  # Office's own attributes are only settings.
            values += (value for element in root.iter("*") for value in element.values())
        yield Property("custom_xml", name, " ".join(map(str, values)))


def _elements(package: Package, part: str | None, name: str) -> list[Element]:
    root = package.optional(part) if part else None
    return [] if root is None else list(root.iter("{*}" + name))
