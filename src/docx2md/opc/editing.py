"""A package as parts that can be changed. Only what a relationship leads to is in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from docx2md.cover.records import Member
from docx2md.lazy import lazy
from docx2md.opc import names, xml
from docx2md.opc.package import Package, Relationship
from docx2md.opc.xml import Element

_STRICT = re.compile(rb"""(xmlns(?::[\w.-]+)?\s*=\s*["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_TRANSITIONAL = re.compile(
    rb"""(xmlns(?::[\w.-]+)?=")http://schemas\.openxmlformats\.org/"""
    rb"(wordprocessingml|drawingml|officeDocument|schemaLibrary)/2006/"
)
_DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'


@dataclass(slots=True, eq=False)
class Link:
    """A relationship, and the part that it leads to if that is in the package."""

    relationship: Relationship
    part: "Part | None"

    @property
    def kind(self) -> str:
        return self.relationship.kind


class Part:
    def __init__(self, name: str, kind: str, content_type: str, data: bytes = b"") -> None:
        self.name, self.kind, self.content_type = name, kind, content_type
        self.links: dict[str, Link] = {}
        self.is_strict = False
        self._data = data

    @lazy
    def data(self) -> bytes:
        return self._data

    @lazy
    def root(self) -> Element:
        """With Transitional names. From now on, this is what is written."""
        root = xml.parse(self.data, self.name)
        if "purl.oclc.org" in xml.tag_of(root):
            self.is_strict = True
            renamed = rb"\1http://schemas.openxmlformats.org/\2/2006/"
            root = xml.parse(_STRICT.sub(renamed, etree.tostring(root)), self.name)
        return root

    def written(self) -> bytes:
        if "root" not in vars(self):
            return self.data
        text = etree.tostring(self.root, encoding="UTF-8", xml_declaration=False)
        if self.is_strict:
            text = _TRANSITIONAL.sub(rb"\1http://purl.oclc.org/ooxml/\2/", text)
        return _DECLARATION + text

    def related(self, kind: str) -> "Part | None":
        return next((each.part for each in self.links.values() if each.kind == kind), None)

    def link(self, relationship_type: str, part: "Part") -> str:
        """Gives the new relationship's id."""
        id = next(
            f"rId{n}" for n in range(len(self.links) + 1, 1 << 30) if f"rId{n}" not in self.links
        )
        self.links[id] = Link(Relationship(id, relationship_type, part.name, False), part)
        return id

    def reached(self) -> Iterator["Part"]:
        """Itself and all that it leads to, each once."""
        waiting, seen = [self], {self}
        for part in waiting:
            yield part
            for other in (link.part for link in part.links.values()):
                if other and other not in seen:
                    seen.add(other)
                    waiting.append(other)


class _Stored(Part):
    def __init__(self, package: Package, member: Member, kind: str) -> None:
        super().__init__(member.name, kind, package.media_type(member.name))
        self._package, self._member = package, member

    @lazy
    def data(self) -> bytes:
        return self._package.read(self._member)


def opened(package: Package) -> Part:
    """The package itself, as a part with no name. A member with two uses is two parts."""
    top = Part("", "package root", "")
    known: dict[tuple[Member, str], Part] = {}
    for part in top.reached():
        for id, each in reversed(package.relationships(part.name).items()):
            member = None if each.external else package.part(names.resolve(part.name, each.target))
            if member and (member, each.kind) not in known:
                known[member, each.kind] = _Stored(package, member, each.kind)
            part.links[id] = Link(each, known[member, each.kind] if member else None)
    return top
