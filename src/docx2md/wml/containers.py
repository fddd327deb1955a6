"""From a file's bytes to the members of its package, whatever they are wrapped in."""

from docx2md.cover import sniff
from docx2md.cover.formats import FLAT_OPC
from docx2md.cover.records import Cover
from docx2md.cover.scan import scan
from docx2md.errors import Encrypted, InvalidZipStructure, UnsupportedFeature
from docx2md.limits import Limits
from docx2md.model.references import Import
from docx2md.opc.encryption import Password, decrypted
from docx2md.opc.package import Contents, Package, open_package
from docx2md.storage.sources import BytesSource, Source


def contents_of(
    source: Source, cover: Cover, limits: Limits, salvage: bool, password: Password | None = None
) -> Contents:
    if cover.reason is None:
        return Contents(source, cover.members)
    if isinstance(cover.reason, Encrypted) and password:
        return _unwrapped(decrypted(source, password, limits), limits, salvage)
    if isinstance(cover.reason, UnsupportedFeature) and sniff.format_name(source) == FLAT_OPC:
        from docx2md.opc.flat import zipped

        return _unwrapped(zipped(source, limits), limits, salvage)
    if salvage and isinstance(cover.reason, InvalidZipStructure):
        from docx2md.cover.salvage import local_members

        if members := local_members(source, limits):
            return Contents(source, members, cover.reason)
    raise type(cover.reason)(cover.reason.message)


def _unwrapped(packed: bytes, limits: Limits, salvage: bool) -> Contents:
    source = BytesSource(packed)
    cover = scan(source, limits)
    if cover.reason and not isinstance(cover.reason, InvalidZipStructure):  # Only once, then.
        raise type(cover.reason)(cover.reason.message)
    found = contents_of(source, cover, limits, salvage)
    return Contents(source, found.members, found.damage, in_the_file=False)


def inner_package(host: Package, where: Import, packed: bytes | None = None) -> Package:
    """The package that a member of `host` holds; or `packed`, the first time, if that is given."""
    depth, outer = 1, where.host
    while outer:
        depth, outer = depth + 1, outer.host
    host.log.limits.check("embedding_depth", depth, "documents inside documents")

    def unpack(own: Package) -> Contents:
        from docx2md.wml.objects.compound import stream

        data = packed or own.read(own.members[where.ordinal])
        source = BytesSource(stream(data, "Package") or data)  # An object may be wrapped in OLE.
        return contents_of(source, scan(source, own.log.limits), own.log.limits, own.salvage)

    return open_package(host.once(("inner", where.ordinal), unpack), host.log, host.salvage, where)


def package_at(outermost: Package, within: Import | None) -> Package:
    return inner_package(package_at(outermost, within.host), within) if within else outermost
