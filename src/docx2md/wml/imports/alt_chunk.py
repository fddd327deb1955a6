"""`altChunk` (§17.17.2.1): another document that Word imports in place when it opens the file."""

import codecs
import email
import email.message
import ntpath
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
from docx2md.model.blocks import Block, Paragraph, Run, Trace, Unread, XmlSpan
from docx2md.opc import names
from docx2md.opc.package import PART_FAULTS
from docx2md.opc.xml import Element
from docx2md.wml.draft import Draft
from docx2md.wml.imports.html import read_html
from docx2md.wml.tables import BlocksReader
from docx2md.wml.vocabulary import R, xml_safe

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
    done, name = False, member.name if member else url or "import"
    if url:
        scope.report("unsupported_import", url)
    elif member:
        with (
            package.tolerating(member.name, needed=True),
            draft.setting(span_override=lambda: span),
        ):
            done = _import(draft, member, blocks, read)
    if not done:
        _leave_name(draft, name, member, blocks, span)


def read_embedded_document(
    draft: Draft, element: Element, member: Member, blocks: list[Block], read: BlocksReader
) -> None:
    """Unlike an import, an object is no part of the text, so a fault in it is only a warning."""
    span, package = draft.span(element), draft.scope.document.package
    with package.tolerating(member.name), draft.setting(span_override=lambda: span):
        if _import_document(draft, member, lambda body: read(body, blocks, ())):
            package.interpret(member)
            return
    _leave_name(draft, member.name, member, blocks, span)


def _leave_name(
    draft: Draft, name: str, member: Member | None, blocks: list[Block], span: XmlSpan | None
) -> None:
    part = draft.scope.document.package.named(member.name) if member else None
    runs = [Run("", item=Unread(ntpath.basename(name)[:200], part))] if draft.rules.objects else []
    blocks.append(Paragraph(draft.take_id(), runs, traces=[Trace("altChunk")], xml_span=span))


def _import(draft: Draft, member: Member, blocks: list[Block], read: BlocksReader) -> bool:
    package = draft.scope.document.package
    package.show(member)
    data = package.read(member)
    media_type = package.media_type(member.name).lower()
    kind = _KINDS.get(media_type) or _KINDS.get(names.extension(member.name))
    archive = _parts(data) if kind == "mht" else []
    if page := _page(archive):
        payload = page.get_payload(decode=True)
        data = payload if isinstance(payload, bytes) else b""
        kind, media_type = _KINDS[page.get_content_type()], str(page.get("content-type", ""))
    if data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{\\rtf"):
        from docx2md.wml.imports.rtf import as_package

        draft.scope.report("text_only", "an RTF import is read without its pictures and shapes")
        draft.scope.document.hold(member, data := as_package(data))
    if data.startswith(LOCAL_SIGNATURE):
        kind = None
    if kind == "text":
        span = draft.span_override() if draft.span_override else None
        for line in _decode(draft, data, media_type).splitlines():
            run = Run(xml_safe(line), draft.tracked)
            blocks.append(Paragraph(draft.take_id(), [run], xml_span=span))
    elif kind == "html":
        text = xml_safe(_decode(draft, data, media_type).replace("\f", " "))
        read_html(draft, text, member, archive, blocks)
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


def _parts(data: bytes) -> list[email.message.Message]:
    return list(email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip()).walk())


def _page(parts: list[email.message.Message]) -> email.message.Message | None:
    """The page of a web archive; the other parts are what it refers to."""
    pages = (
        p for kind in ("text/html", "text/plain") for p in parts if p.get_content_type() == kind
    )
    return next(pages, None)


def _decode(draft: Draft, data: bytes, content_type: str) -> str:
    encoding, text = html_to_unicode(content_type, data, url=_WESTERN)
    is_stated = "charset" in content_type or read_bom(data)[0] or declared_encoding(data)
    if not (is_stated or encoding == "utf-8" or text.isascii()):
        draft.scope.report("guessed_encoding", encoding)
    return text
