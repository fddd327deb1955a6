"""Files that a URL names, through fsspec, which is imported only when there is such a file.

A URL here is one that the user gave, or lies under one. No document's content ever reaches this.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from docx2md.errors import Error, Io, Usage

# A scheme of one letter would be a Windows drive. fsspec chains file systems with "::".
_URL = re.compile(r"(?:\w+::)*([A-Za-z][A-Za-z0-9+.-]+)://")
_CHAIN = "::"
_FILE = "file:/"
_WEB = ("http", "https")
_PIECE = 1 << 20
_PACKAGES = {"s3": "fsspec s3fs", "s3a": "fsspec s3fs"} | dict.fromkeys(_WEB, "fsspec aiohttp")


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
    own = _links(url)[1].partition("://")[2]
    return (own.partition("?")[0] if _scheme(url) in _WEB else own).rstrip("/").rpartition("/")[2]


def host(path: str) -> str | None:
    """The scheme and bucket of a URL: what two must share for a relative link to join them."""
    return "/".join(path.split("/")[:3]) if is_url(path) else None


def require(url: str) -> None:
    """Raise `Usage` unless what opens `url` is installed."""
    with _file_system(url, "open"):
        pass


def is_folder(url: str) -> bool:
    if _scheme(url) in _WEB:  # fsspec would list a page's links, which the user did not give.
        return False
    with _file_system(url, "read") as (system, path):
        return bool(system.isdir(path))


def is_file(url: str) -> bool:
    """In an object store, a name may be a file's and a folder's at once."""
    with _file_system(url, "read") as (system, path):
        return not url.endswith("/") and bool(system.isfile(path))


def listing(url: str) -> tuple[list[str], list[str]]:
    """The names of the files, and of the folders, directly under `url`.

    A key with `//` in it, or `/` at either end, has an empty name, which `name_fault` declines.
    """
    files: list[str] = []
    folders: list[str] = []
    with _file_system(url, "list") as (system, path):
        for entry in system.ls(path, detail=True):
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


def modified_ns(url: str) -> int:
    """In nanoseconds since 1970, or 0 if the store keeps no times."""
    with _file_system(url, "read") as (system, path):
        try:
            return int(system.modified(path).timestamp()) * 10**9
        except NotImplementedError:
            return 0


def download(url: str) -> IO[bytes]:
    """A nameless copy. A ZIP is read from its end and then all over, and each seek is a request."""
    import shutil
    import tempfile

    copy = tempfile.SpooledTemporaryFile(_PIECE)  # noqa: SIM115 - the caller closes it
    how = {"block_size": 0} if _scheme(url) in _WEB else {}  # Not every server gives ranges.
    try:
        with _file_system(url, "read") as (system, path), system.open(path, "rb", **how) as file:
            shutil.copyfileobj(file, copy, _PIECE)
    except BaseException:
        copy.close()
        raise
    copy.seek(0)
    return copy


def upload(file: IO[bytes], url: str, partial_name: str) -> None:
    """Put all of `file` at `url`, or nothing."""
    import shutil

    file.seek(0)
    with _file_system(url, "write") as (system, path):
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


def remove(url: str) -> None:
    with _file_system(url, "remove") as (system, path):
        system.rm_file(path)


def _rename(system: Any, old: str, new: str) -> None:
    import fsspec

    if type(system).mv is not fsspec.AbstractFileSystem.mv:
        system.mv(old, new)
    else:  # That one takes brackets in a name for a pattern.
        system.cp_file(old, new)
        system.rm_file(old)


@contextmanager
def _file_system(url: str, action: str) -> Iterator[tuple[Any, str]]:
    try:
        import fsspec

        try:
            fsspec.get_filesystem_class(_scheme(url))
        except ValueError:
            raise Usage(f"fsspec knows no URLs that start {_scheme(url)}://", url) from None
        system, path = fsspec.core.url_to_fs(url)
        system.invalidate_cache()  # A worker outlives a run, and its listings would go stale.
        yield system, path
    except ImportError as error:
        packages = _PACKAGES.get(_scheme(url), "fsspec")
        is_known = _scheme(url) in _PACKAGES or error.name == "fsspec"
        advice = f"pip install {packages} (the `urls` extra)" if is_known else str(error)
        raise Usage(f"this URL needs a package that is missing: {advice}", url) from error
    except Error:
        raise
    except FileNotFoundError as error:
        # fsspec raises this for whatever went wrong on the web, even a refused connection.
        cause = error.__cause__ if _scheme(url) in _WEB else None
        said = f"{type(cause).__name__}: {cause}" if cause else "no such file, folder or bucket"
        raise Io(f"cannot {action}: {said}", url) from error
    except Exception as error:  # Each store's client has exceptions of its own, with no base.
        raise Io(f"cannot {action}: {type(error).__name__}: {error}", url) from error


def _scheme(url: str) -> str:
    return _links(url)[1].partition("://")[0]


def _links(url: str) -> tuple[str, str, str]:
    """A chain such as `simplecache::zip://a::s3://b.zip`, cut around the link that has the path."""
    start = match.start(1) if (match := _URL.match(url)) else 0
    end = re.compile(rf"{_CHAIN}(?![^/\[]*\])|$").search(url, start)  # Not within [an::IPv6].
    assert end
    return url[:start], url[start : end.start()], url[end.start() :]
