"""`altChunk` (§17.17.2.1): another document that Word imports in place when it opens the file."""

import codecs
import email
import email.message
import re
from collections.abc import Callable, Iterable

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
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w.:-]{1,40})""", re.IGNORECASE)
# Browsers and Word read these labels as the wider Windows code pages.
_WIDER = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}
_NO_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "utf-16", "utf-32")


def read_alt_chunk(draft: Draft, element: Element, blocks: list[Block], read: BlocksReader) -> None:
    scope, package = draft.scope, draft.scope.document.package
    span = draft.span(element)
    member, url = scope.target(element.get(R + "id"))
    draft.omit("unsupported", element)
    done = False
    if url:
        scope.report("unsupported_import", url)
    elif member:
        try:
            with draft.setting(span_override=lambda: span):
                done = _import(draft, member, blocks, read)
        except PART_FAULTS as fault:
            if not package.salvage:
                raise
            package.faults.setdefault(member.name, fault)
    if not done:
        blocks.append(Paragraph(draft.take_id(), [], traces=[Trace("altChunk")], xml_span=span))


def _import(draft: Draft, member: Member, blocks: list[Block], read: BlocksReader) -> bool:
    document = draft.scope.document
    document.charge_repeat(member)
    data = document.package.read(member)
    media_type = document.package.media_type(member.name).lower()
    kind = _KINDS.get(media_type) or _KINDS.get(names.extension(member.name))
    if data.startswith(LOCAL_SIGNATURE):
        if _import_document(draft, member, data, lambda body: read(body, blocks, ())):
            return True
        kind = None
    charset = None
    if kind == "mht" and (page := _page(data)):
        payload = page.get_payload(decode=True)
        data = payload if isinstance(payload, bytes) else b""
        kind, charset = _KINDS[page.get_content_type()], page.get_content_charset()
    if kind == "html":
        declared = _DECLARED.search(data[:4096])
        charset = charset or (declared[1].decode() if declared else None)
        read_html(draft, _decode(data, charset), member.name, blocks)
    elif kind == "text" and not data.startswith(b"{\\rtf"):
        span = draft.span_override() if draft.span_override else None
        for line in _decode(data, charset).splitlines():
            blocks.append(Paragraph(draft.take_id(), [Run(line, draft.tracked)], xml_span=span))
    else:
        document.package.interpreted.discard(member.ordinal)
        draft.scope.report("unsupported_import", f"{member.name} ({media_type})")
        return False
    return True


def _import_document(
    draft: Draft, member: Member, data: bytes, read: Callable[[Iterable[Element]], None]
) -> bool:
    """False if this ZIP is no Word document. A fault in it is a fault of the part that holds it."""
    try:
        try:
            scope, body = draft.scope.document.imported(member, data)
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


def _decode(data: bytes, charset: str | None) -> str:
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    try:
        named = codecs.lookup(charset or "").name
        encoding = marked or (None if named in _NO_CHARSETS else _WIDER.get(named, named))
        text = data.decode(encoding, "replace") if encoding else None
    except (LookupError, ValueError):
        text = data.decode(marked, "replace") if marked else None
    if text is None:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    # XML cannot hold these, so nothing above the reader expects them.
    return re.sub("[\0-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
