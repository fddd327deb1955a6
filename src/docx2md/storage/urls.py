"""Files that a URL names, through fsspec, which is imported only when there is such a file.

A URL here is one that the user gave, or lies under one. No document's content ever reaches this.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from docx2md import extras
from docx2md.errors import Error, Io, Usage
from docx2md.storage.credentials import in_prose
from docx2md.storage.credentials import without_secrets as without_secrets

WAITS = (0.5, 1, 2, 4)
"""Seconds before each further attempt, unless the server asks for more."""

_T = TypeVar("_T")
_LONGEST_WAIT = 60
_PASSING = re.compile(
    "Connection|Connector|Timeout|Payload|Disconnect|Incomplete|ResponseStreaming"
)
_BAD_CREDENTIALS = re.compile("(?i)expired|credentials|access ?key|invalid ?token|signature")

# A scheme of one letter would be a Windows drive. fsspec chains file systems with "::".
_URL = re.compile(r"(?:\w+::)*([A-Za-z][A-Za-z0-9+.-]+)://")
_CHAIN = "::"
_FILE = "file:/"
_WEB = ("http", "https")
_PIECE = 1 << 20
_MODULES = {"s3": ["s3fs"], "s3a": ["s3fs"]} | {scheme: ["aiohttp"] for scheme in _WEB}


def is_url(path: str) -> bool:
    return path.startswith(_FILE) or ("://" in path and bool(_URL.match(path)))


def plain(path: str) -> str:
    """A `file://` URL as the path that it is, so that one file has one name."""
    if not path.startswith(_FILE):
        return path
    from urllib.parse import unquote

    bare = re.sub("^file:(//(localhost(?=/))?)?(/(?=[A-Za-z]:))?", "", path)
    return unquote(bare, errors="surrogateescape")


def join(folder: str, name: str) -> str:
    if folder.startswith(_FILE):
        return f"{folder.removesuffix('/')}/{name.replace('%', '%25')}"
    if _CHAIN in name:  # fsspec would take the rest of the name for another URL, and open that.
        raise Io(f"cannot use {name!r}: a name in a URL cannot hold {_CHAIN!r}", folder)
    above, own, below = _links(folder)
    return f"{above}{own.removesuffix('/')}/{name}{below}"


def basename(url: str) -> str:
    own = without_secrets(_links(url)[1]).partition("://")[2]
    return (own.partition("?")[0] if _scheme(url) in _WEB else own).rstrip("/").rpartition("/")[2]


def host(path: str) -> str | None:
    """The scheme and bucket of a URL: what two must share for a relative link to join them."""
    return "/".join(path.split("/")[:3]) if is_url(path) else None


def parent(url: str) -> str:
    above, own, below = _links(url)
    return f"{above}{own.rstrip('/').rpartition('/')[0]}{below}"


def is_web(url: str) -> bool:
    return _scheme(url) in _WEB


def require(url: str) -> None:
    """Raise `Usage` unless what opens `url` is installed."""
    _ask(url, "open", lambda *_: None)


def is_folder(url: str) -> bool:
    # On the web, fsspec would list a page's links, which the user did not give.
    return not is_web(url) and bool(_ask(url, "read", lambda system, path: system.isdir(path)))


def is_file(url: str) -> bool:
    """In an object store, a name may be a file's and a folder's at once."""

    def ask(system: Any, path: str) -> bool:
        try:  # `isfile` would take any failure for a no.
            return bool(system.info(path)["type"] == "file")
        except FileNotFoundError:
            return False

    return not url.endswith("/") and _ask(url, "read", ask)


def listing(url: str) -> tuple[list[str], list[str]]:
    """The names of the files, and of the folders, directly under `url`.

    A key with `//` in it, or `/` at either end, has an empty name, which `name_fault` declines.
    """
    files: list[str] = []
    folders: list[str] = []
    path, entries = _ask(url, "list", lambda system, path: (path, system.ls(path, detail=True)))
    for entry in entries:
        name, is_inner_folder = entry["name"], entry["type"] == "directory"
        if name.strip("/") != path.strip("/"):
            (folders if is_inner_folder else files).append(name.strip("/").rpartition("/")[2])
        elif name.endswith("/") and (is_inner_folder or entry["size"]):  # Else a mere marker.
            files.append("")
    return files, folders


def name_fault(name: str) -> Io | None:
    """A key is any string, and some would lead out of an output folder or to another URL."""
    if not name:
        return Io("cannot read the keys here that have `//` in them, or `/` at either end")
    if name in (".", "..") or _CHAIN in name or os.path.basename(name) != name:
        return Io("cannot read: this name is not safe as part of a path or URL")
    return None


def size_and_time(url: str) -> tuple[int, int]:
    """The time is in nanoseconds since 1970, or 0 if the store gives none without a download."""
    return (0, 0) if is_web(url) else _ask(url, "read", _size_and_time)


def _size_and_time(system: Any, path: str) -> tuple[int, int]:
    about = system.info(path)
    if about["type"] != "file":  # It would open as an empty file.
        system.ls(path)  # It was not known for a folder, and this gives the reason.
        raise Io("cannot read: it is a folder")
    try:
        modified = about.get("LastModified") or system.modified(path)
    except NotImplementedError:
        return about["size"], 0
    return about["size"], int(modified.timestamp()) * 10**9


def download(url: str) -> tuple[IO[bytes], int]:
    """A nameless copy, and its time. A ZIP is read all over, and each seek would be a request."""
    import shutil
    import tempfile

    copy = tempfile.SpooledTemporaryFile(_PIECE)  # noqa: SIM115 - the caller closes it

    def fetch(system: Any, path: str) -> int:
        copy.seek(0)
        copy.truncate()
        if is_web(url):
            from docx2md.storage import web

            return web.fetch(path, copy)
        size, modified_ns = _size_and_time(system, path)
        with system.open(path, "rb") as file:
            shutil.copyfileobj(file, copy, _PIECE)
        if size not in (None, copy.tell()):
            raise ConnectionError(f"{copy.tell()} of {size} bytes came")
        return modified_ns

    try:
        modified_ns = _ask(url, "read", fetch)
    except BaseException:
        copy.close()
        raise
    copy.seek(0)
    return copy, modified_ns


def upload(file: IO[bytes], url: str, partial_name: str) -> None:
    """Put all of `file` at `url`, or nothing."""
    import shutil

    def put(system: Any, path: str) -> None:
        file.seek(0)
        # The asynchronous ones are object stores: there are no folders, and an object appears
        # only when its upload is complete.
        target = path
        if not system.async_impl:
            folder = path.rpartition("/")[0]
            system.makedirs(folder, exist_ok=True)
            target = f"{folder}/{partial_name}"
        remote = system.open(target, "wb")
        try:
            shutil.copyfileobj(file, remote, _PIECE)
        except BaseException:
            remote.discard()  # Closing would complete the upload.
            remote.closed = True
            raise
        remote.close()
        if target != path:
            _rename(system, target, path)

    _ask(url, "write", put)


def probe(url: str, meant: str) -> None:
    """Write an empty file and remove it, to see that the place `meant` can be written."""
    import io

    try:
        upload(io.BytesIO(), url, basename(url) + "-")
    except Io as error:
        error.path = without_secrets(meant)
        raise
    with suppress(Io):  # The right to write need not bring the right to delete.
        remove(url)


def remove(url: str) -> None:
    _ask(url, "remove", lambda system, path: system.rm_file(path))


def _rename(system: Any, old: str, new: str) -> None:
    import fsspec

    if type(system).mv is not fsspec.AbstractFileSystem.mv:
        system.mv(old, new)
    else:  # That one takes brackets in a name for a pattern.
        system.cp_file(old, new)
        system.rm_file(old)


def _ask(url: str, action: str, request: Callable[[Any, str], _T]) -> _T:
    """Give `request` the file system and the path. What may pass is tried again."""
    import time

    waits = iter(WAITS)
    while True:
        try:
            return request(*_file_system(url))
        except Error as error:
            error.path = without_secrets(url)
            raise
        except ImportError as error:
            raise _missing_package(url, error) from error
        except Exception as error:  # noqa: BLE001 - each store's client has its own, with no base
            may_pass = _may_pass(error)
            if may_pass and (wait := next(waits, None)) is not None:
                time.sleep(max(wait, min(getattr(error, "seconds", 0), _LONGEST_WAIT)))
                continue
            said = f"{type(error).__name__}: {error}"
            said = (
                "no such file, folder or bucket" if isinstance(error, FileNotFoundError) else said
            )
            failure = Io(in_prose(f"cannot {action}: {said}"), without_secrets(url))
            failure.is_outage = may_pass or bool(_BAD_CREDENTIALS.search(said))
            raise failure from None  # The client's own error may quote the credentials.


def _may_pass(error: BaseException | None) -> bool:
    """By the error, and by those that it was made from."""
    while error:
        names = " ".join(kind.__name__ for kind in type(error).__mro__)
        response = getattr(error, "response", None)
        about = response.get("ResponseMetadata", {}) if isinstance(response, dict) else {}
        if "Certificate" in names:
            return False
        if _PASSING.search(names) or about.get("HTTPStatusCode") in (429, 500, 502, 503, 504):
            return True
        error = error.__cause__
    return False


def _file_system(url: str) -> tuple[Any, str]:
    import fsspec

    try:
        fsspec.get_filesystem_class(_scheme(url))
    except ValueError:
        raise Usage(f"fsspec knows no URLs that start {_scheme(url)}://") from None
    options = {}
    for scheme in (each for each in _WEB if f"{_CHAIN}{each}://" in url):  # As a ZIP on the web.
        from docx2md.storage import web

        options[scheme] = {"client_kwargs": web.settings()}
    system, path = fsspec.core.url_to_fs(url, **options)
    system.invalidate_cache()  # A worker outlives a run, and its listings would go stale.
    return system, path


def _missing_package(url: str, error: ImportError) -> Usage:
    try:
        extras.require("urls", "this URL", "fsspec", *_MODULES.get(_scheme(url), ()))
    except Usage as missing:
        return Usage(missing.message, without_secrets(url))
    return Usage(f"this URL needs a package that is missing: {error}", without_secrets(url))


def _scheme(url: str) -> str:
    return _links(url)[1].partition("://")[0]


def _links(url: str) -> tuple[str, str, str]:
    """A chain such as `simplecache::zip://a::s3://b.zip`, cut around the link that has the path."""
    start = match.start(1) if (match := _URL.match(url)) else 0
    end = re.compile(rf"{_CHAIN}(?![^/\[]*\])|$").search(url, start)  # Not within [an::IPv6].
    assert end
    return url[:start], url[start : end.start()], url[end.start() :]
