"""`altChunk` (§17.17.2.1): another document that Word imports in place when it opens the file."""

import codecs
import email
import email.message
import re
from collections.abc import Callable, Iterable

from w3lib.encoding import html_body_declared_encoding as declared_encoding
from w3lib.encoding import html_to_unicode, read_bom

from docx2md.cover.records import LOCAL_SIGNATURE, Member
from docx2md.errors import (
    IntegrityMismatch,
    InvalidPackageStructure,
    InvalidZipStructure,
    UnsupportedFeature,
)
from docx2md.model.blocks import Block, Paragraph, Run, Trace
from docx2md.opc import names
from docx2md.opc.package import PART_FAULTS
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.imports.html import read_html
from docx2md.wml.tables import BlocksReader
from docx2md.wml.vocabulary import R

_KINDS = {
    **dict.fromkeys(("text/html", "application/xhtml+xml", "htm", "html", "xhtml"), "html"),
    **dict.fromkeys(("message/rfc822", "multipart/related", "mht", "mhtml"), "mht"),
    **dict.fromkeys(("text/plain", "txt"), "text"),
}
# A browser's guess at an undeclared encoding leans to the country of the page's address. Without
# that lean, the £ in an English page is taken for Polish.
_WESTERN = "http://example.uk/"


def read_alt_chunk(draft: Draft, element: Element, blocks: list[Block], read: BlocksReader) -> None:
    scope, package = draft.scope, draft.scope.document.package
    span = draft.span(element)
    member, url = scope.target(element.get(R + "id"))
    draft.omit("unsupported", element)
    done = False
    if url:
        scope.report("unsupported_import", url)
    elif member:
        with (
            package.tolerating(member.name, needed=True),
            draft.setting(span_override=lambda: span),
        ):
            done = _import(draft, member, blocks, read)
    if not done:
        blocks.append(Paragraph(draft.take_id(), [], traces=[Trace("altChunk")], xml_span=span))


def _import(draft: Draft, member: Member, blocks: list[Block], read: BlocksReader) -> bool:
    package = draft.scope.document.package
    package.show(member)
    data = package.read(member)
    media_type = package.media_type(member.name).lower()
    kind = _KINDS.get(media_type) or _KINDS.get(names.extension(member.name))
    if kind == "mht" and (page := _page(data)):
        payload = page.get_payload(decode=True)
        data = payload if isinstance(payload, bytes) else b""
        kind, media_type = _KINDS[page.get_content_type()], str(page.get("content-type", ""))
    if data.startswith((LOCAL_SIGNATURE, b"{\\rtf")):
        kind = None
    if kind == "html":
        read_html(draft, _decode(draft, data, media_type), member.name, blocks)
    elif kind == "text":
        span = draft.span_override() if draft.span_override else None
        for line in _decode(draft, data, media_type).splitlines():
            blocks.append(Paragraph(draft.take_id(), [Run(line, draft.tracked)], xml_span=span))
    elif not (
        data.startswith(LOCAL_SIGNATURE)
        and _import_document(draft, member, lambda body: read(body, blocks, ()))
    ):
        draft.scope.report("unsupported_import", f"{member.name} ({media_type})")
        return False
    package.interpret(member)
    return True


def _import_document(
    draft: Draft, member: Member, read: Callable[[Iterable[Element]], None]
) -> bool:
    """False if this ZIP is no Word document. A fault in it is a fault of the part that holds it."""
    try:
        try:
            scope, body = draft.scope.document.import_body(member, draft.scope.part)
        except (UnsupportedFeature, InvalidPackageStructure):
            return False
        with draft.setting(scope=scope):
            read(body)
    except (*PART_FAULTS, InvalidZipStructure) as fault:
        error = IntegrityMismatch if isinstance(fault, InvalidZipStructure) else type(fault)
        raise error(f"in the imported {member.name}: {fault.message}") from fault
    return True


def _page(data: bytes) -> email.message.Message | None:
    """The page of a web archive; the other parts are what it refers to."""
    parts = list(email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip()).walk())
    pages = (
        p for kind in ("text/html", "text/plain") for p in parts if p.get_content_type() == kind
    )
    return next(pages, None)


def _decode(draft: Draft, data: bytes, content_type: str) -> str:
    encoding, text = html_to_unicode(content_type, data, url=_WESTERN)
    is_stated = "charset" in content_type or read_bom(data)[0] or declared_encoding(data)
    if not (is_stated or encoding == "utf-8" or text.isascii()):
        draft.scope.report("guessed_encoding", encoding)
    # XML cannot hold these, so nothing above the reader expects them.
    return re.sub("[\0-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
