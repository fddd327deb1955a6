"""The bytes of files, by SHA-256: covers, pieces and spares. Nothing here knows of paths."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from docx2md.archive import checks
from docx2md.archive.database import Database
from docx2md.cover.descriptor import LARGEST_PIECE, KeptSource, PackedCover, Piece, pack
from docx2md.cover.scan import scan
from docx2md.errors import IntegrityMismatch
from docx2md.limits import Limits
from docx2md.storage.sources import Source

# A piece this small that this many files share has a spare. `users` is counted no further.
_SMALL, _POPULAR = 64 << 10, 10
_SAMPLE = 8 << 10
_WORTHWHILE = 0.97
_LIMITS = Limits()
_COVER = "SELECT cover FROM covers WHERE sha256 = ?"


class Stored(KeptSource):
    """A file in a store. Given several stores, it takes each piece from the first that has it."""

    def __init__(self, stores: Sequence[Database], sha256: str, path: str | None = None) -> None:
        covers = (load_cover(store, sha256) for store in stores)
        if not (cover := next(filter(None, covers), None)):
            raise IntegrityMismatch("its cover is damaged or missing", path)
        super().__init__(cover, path)
        self._stores = stores

    def _fetch(self, piece: Piece) -> bytes:
        for store in self._stores:
            for table in ("pieces", "spares"):
                if (data := _piece(store, table, piece.sha256)) and len(data) == piece.size:
                    return data
        raise IntegrityMismatch(
            f"its piece {piece.sha256.hex()[:12]} is damaged or missing", self.path
        )


def fault(store: Database, sha256: str) -> str | None:
    """Why the file cannot be rebuilt, or None if it can."""
    try:
        Stored([store], sha256).check()
    except IntegrityMismatch as error:
        return error.message
    return None


class Packed(NamedTuple):
    """A small file as the rows that would keep it. Any process can make one."""

    cover: bytes
    pieces: dict[bytes, tuple[int, bool, bytes]]
    """By its SHA-256, each piece's size, whether it is deflated, and its data."""


def packed(source: Source) -> Packed:
    plain: dict[bytes, bytes] = {}
    cover = pack(source, scan(source, _LIMITS).spans, plain.__setitem__)
    spans = PackedCover(cover).entries()
    parts = [plain[piece.sha256] if piece else span.data or b"" for span, piece in spans]
    if b"".join(parts) != source.read(0, source.length):
        raise IntegrityMismatch("it does not rebuild from its packed form", source.path)
    return Packed(cover, {digest: _proved_row(data) for digest, data in plain.items()})


@lru_cache(32)  # Documents from one template share most of their parts.
def _proved_row(data: bytes) -> tuple[int, bool, bytes]:
    if decode(*(row := _encode(data))) != data:
        raise IntegrityMismatch("it does not rebuild from its packed form")
    return len(data), *row


def keep(store: Database, source: Source) -> bool:
    """Within a transaction, make the store hold `source`, and prove it. True if it was repaired."""
    is_known = has_cover(store, source.sha256)
    if is_known and not fault(store, source.sha256):
        return _keep_again(store, source.sha256)
    repaired, seen = is_known, set()

    def keep_piece(digest: bytes, data: bytes) -> None:
        nonlocal repaired
        if digest not in seen:
            seen.add(digest)
            repaired |= _keep_piece(store, digest, len(data), partial(_encode, data), is_known)[0]

    cover = pack(source, scan(source, _LIMITS).spans, keep_piece)
    _keep_cover(store, source.sha256, cover, is_known)
    if reason := fault(store, source.sha256):
        raise IntegrityMismatch(f"it does not rebuild from what was stored: {reason}", source.path)
    checks.record(store, [source.sha256])
    return repaired


def keep_packed(store: Database, sha256: str, file: Packed, settled: set[bytes]) -> bool:
    """As `keep`. The file was rebuilt from these rows, so it is enough that they read back.

    `settled` has the pieces that this transaction has proved, and that are counted no further.
    """
    is_known = repaired = has_cover(store, sha256)
    if is_known and not fault(store, sha256):
        return _keep_again(store, sha256)
    is_stored = True
    for digest, (size, *row) in file.pieces.items():
        if digest not in settled:
            was_damaged, users = _keep_piece(store, digest, size, row.copy, is_known)
            repaired |= was_damaged
            is_stored &= _piece(store, "pieces", digest) is not None
            settled |= {digest} if users == _POPULAR else set()
    _keep_cover(store, sha256, file.cover, is_known)
    if not (is_stored and store.value(_COVER, bytes.fromhex(sha256)) == file.cover):
        raise IntegrityMismatch("it does not read back as it was stored")
    checks.record(store, [sha256] if is_known else ())
    return repaired


def _keep_again(store: Database, sha256: str) -> bool:
    """For a file that has just been rebuilt from the store."""
    checks.record(store, [sha256])
    small = {p.sha256 for p in Stored([store], sha256).cover.pieces() if p.size <= _SMALL}
    return repair_spares(store, (digest for digest in small if _is_popular(store, digest)))


def _keep_cover(store: Database, sha256: str, cover: bytes, is_known: bool) -> None:
    if is_known:
        _delete(store, "covers", bytes.fromhex(sha256))
    store.insert("covers", bytes.fromhex(sha256), cover)


def _keep_piece(
    store: Database, digest: bytes, size: int, row: Callable[[], Sequence[object]], is_known: bool
) -> tuple[bool, int]:
    """Whether it had to be repaired, and its users. A file that `is_known` is counted already."""
    found = store.rows("SELECT CAST(users AS INTEGER) FROM pieces WHERE sha256 = ?", digest)
    before = (found[0][0] or 0) if found else 0
    users = min(before + (not is_known), _POPULAR) if size <= _SMALL else 0
    is_damaged = bool(found) and _piece(store, "pieces", digest) is None
    if is_damaged:
        _delete(store, "pieces", digest)
    if is_damaged or not found:
        store.insert("pieces", digest, users, *row())
    elif users != before:
        store.run("UPDATE pieces SET users = ? WHERE sha256 = ?", users, digest)
    has_new_spare = users == _POPULAR and repair_spares(store, [digest])
    return is_damaged or (has_new_spare and before == _POPULAR), users


def weakened(store: Database) -> Iterator[bytes]:
    """The pieces that should be there twice, and are not."""
    counted = (row[1:] for row in store.scan("pieces", "sha256, users") if row)
    digests = {digest for digest, users in counted if users == _POPULAR}
    digests |= {row[1] for row in store.scan("spares", "sha256") if row}
    for digest in (digest for digest in digests if isinstance(digest, bytes)):
        with store.reading():
            copies = [_piece(store, table, digest) for table in ("pieces", "spares")]
        if any(copies) and not all(copies):
            yield digest


def repair_spares(store: Database, digests: Iterable[bytes]) -> bool:
    """Write either copy of each piece from the other. True if one needed it."""
    repaired = False
    for digest in digests:
        first, spare = _piece(store, "pieces", digest), _piece(store, "spares", digest)
        if first and not spare:
            _delete(store, "spares", digest)
            store.insert("spares", digest, *_encode(first))
        elif spare and not first:
            _delete(store, "pieces", digest)
            store.insert("pieces", digest, _POPULAR, *_encode(spare))
        repaired |= first != spare
    return repaired


def has_cover(store: Database, sha256: str) -> bool:
    return bool(store.value("SELECT 1 FROM covers WHERE sha256 = ?", bytes.fromhex(sha256)))


def hashes(store: Database) -> set[str]:
    """The SHA-256 of every file that has a cover, named in the catalogue or not."""
    keys = (row[1] for row in store.scan("covers", "sha256") if row)
    return {key.hex() for key in keys if isinstance(key, bytes) and len(key) == 32}


def forget(store: Database, sha256: str) -> None:
    for table in ("covers", "checks"):
        _delete(store, table, bytes.fromhex(sha256))


def sweep(store: Database, catalogued: set[str]) -> bool:
    """Delete the pieces that no cover names. False if a damaged cover makes that unknowable.

    The covers are read afresh, since a reference count with one bad bit would free what is in use.
    """
    store.require_valid()
    users: Counter[bytes] = Counter()
    large: set[bytes] = set()
    for sha256 in catalogued | hashes(store):
        if not (cover := load_cover(store, sha256)):
            return False
        users.update({piece.sha256 for piece in cover.pieces() if piece.size <= _SMALL})
        large.update(piece.sha256 for piece in cover.pieces() if piece.size > _SMALL)
    spared = {digest for (digest,) in store.rows("SELECT sha256 FROM spares")}
    popular = {digest for digest, count in users.items() if count >= _POPULAR}
    # A spare that is about to go may be the only valid copy.
    repair_spares(store, popular | (spared & users.keys()))
    for rowid, digest, counted in store.rows("SELECT rowid, sha256, users FROM pieces"):
        if digest not in users and digest not in large:
            store.run("DELETE FROM pieces WHERE rowid = ?", rowid)
        elif counted != (count := min(users[digest], _POPULAR)):
            store.run("UPDATE pieces SET users = ? WHERE rowid = ?", count, rowid)
    for rowid, digest in store.rows("SELECT rowid, sha256 FROM spares"):
        if digest not in popular:
            store.run("DELETE FROM spares WHERE rowid = ?", rowid)
    return True


def decode(deflated: object, data: object) -> bytes | None:
    """A piece's bytes from its columns, which damage may have given any type."""
    if not isinstance(data, bytes):
        return None
    if not deflated:
        return data
    inflater = zlib.decompressobj()
    try:
        plain = inflater.decompress(data, LARGEST_PIECE + 1)
    except zlib.error:
        return None
    return plain if inflater.eof else None


def _encode(data: bytes) -> tuple[bool, bytes]:
    """Most pieces are compressed already, so a large one is sampled before time is spent on it."""
    if len(data) > _SMALL:
        starts = (0, len(data) // 2, len(data) - _SAMPLE)
        sample = b"".join(data[start : start + _SAMPLE] for start in starts)
        if len(zlib.compress(sample, 1)) > len(sample) * _WORTHWHILE:
            return False, data
    deflated = zlib.compress(data)
    return (True, deflated) if len(deflated) < len(data) * _WORTHWHILE else (False, data)


def _piece(store: Database, table: str, digest: bytes) -> bytes | None:
    with suppress(IntegrityMismatch):
        for row in store.rows(f"SELECT deflated, data FROM {table} WHERE sha256 = ?", digest):
            if (data := decode(*row)) and hashlib.sha256(data).digest() == digest:
                return data
    return None


def load_cover(store: Database, sha256: str) -> PackedCover | None:
    with suppress(IntegrityMismatch):
        packed = store.value(_COVER, bytes.fromhex(sha256))
        if isinstance(packed, bytes) and (cover := PackedCover(packed)).sha256 == sha256:
            return cover
    return None


def _is_popular(store: Database, digest: bytes) -> bool:
    """A piece with no row counts too, since it can only have been read from its spare."""
    return store.value("SELECT users FROM pieces WHERE sha256 = ?", digest) in (_POPULAR, None)


def _delete(store: Database, table: str, key: bytes) -> None:
    if store.value(f"SELECT 1 FROM {table} WHERE sha256 = ?", key):
        store.require_valid()
        store.run(f"DELETE FROM {table} WHERE sha256 = ?", key)
