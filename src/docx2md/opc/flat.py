"""Flat OPC, which Word saves as an "XML Document": every part of a package in one XML file."""

import binascii
import io
import zipfile
from warnings import catch_warnings, simplefilter

from lxml import etree

from docx2md.errors import InvalidXmlStructure
from docx2md.limits import Limits
from docx2md.opc import xml
from docx2md.opc.package import CONTENT_TYPES
from docx2md.storage.sources import Source

_PACKAGE = "{http://schemas.microsoft.com/office/2006/xmlPackage}"
_TYPES = "{http://schemas.openxmlformats.org/package/2006/content-types}"


def zipped(source: Source, limits: Limits) -> bytes:
    """The same package as a ZIP."""
    limits.check("part_bytes", source.length, "the XML document")
    root = xml.parse(source.read(0, source.length), "the XML document", long_texts=True)
    limits.check("members", len(root), "the parts")
    types = etree.Element(_TYPES + "Types")
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file, catch_warnings():
        simplefilter("ignore")  # Of a name that repeats, which the package's reader judges.
        for part in root.iterchildren(_PACKAGE + "part"):
            name, kind = (part.get(_PACKAGE + key, "") for key in ("name", "contentType"))
            etree.SubElement(types, _TYPES + "Override", PartName=name, ContentType=kind)
            content = part.find(f"{_PACKAGE}xmlData/*")
            try:
                binary = binascii.a2b_base64(part.findtext(_PACKAGE + "binaryData") or "")
            except ValueError as error:
                raise InvalidXmlStructure(f"{name} is not valid base64: {error}") from error
            data = binary if content is None else etree.tostring(content, with_tail=False)
            file.writestr(zipfile.ZipInfo(name.lstrip("/")[:1000] or "_"), data)
        file.writestr(zipfile.ZipInfo(CONTENT_TYPES), etree.tostring(types))
    return packed.getvalue()
