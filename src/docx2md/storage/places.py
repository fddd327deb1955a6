"""A place is a path or a URL. These take either, so that no caller has to tell them apart."""

import os
from typing import IO

from docx2md.errors import Io, io_error
from docx2md.storage import urls

_INT64 = 1 << 63


def is_remote(place: str) -> bool:
    return urls.is_url(urls.plain(place))


def join(folder: str, name: str) -> str:
    return urls.join(folder, name) if urls.is_url(folder) else os.path.join(folder, name)


def own_name(place: str) -> str:
    place = urls.plain(place)
    return urls.basename(place) if urls.is_url(place) else os.path.basename(os.path.abspath(place))


def absolute(place: str) -> str:
    """Not `abspath`, which drops `link/..` without following the link."""
    place = urls.plain(place)
    return place if urls.is_url(place) or os.path.isabs(place) else os.path.join(os.getcwd(), place)


def real(place: str) -> str:
    """One spelling for all the names that a place has."""
    if urls.is_url(place := urls.plain(place)):
        return place.rstrip("/")
    try:
        return os.path.normcase(os.path.realpath(place))
    except ValueError:  # A NUL in the name, which opening it will report.
        return place


def is_within(place: str, folder: str) -> bool:
    """Both are `real`."""
    separator = "/" if urls.is_url(folder) else os.sep
    return place.startswith(folder.rstrip(separator) + separator)


def is_folder(place: str) -> bool:
    """If a store will not say, it counts as a file, and reading it gives the reason."""
    try:
        return urls.is_folder(place) if is_remote(place) else os.path.isdir(urls.plain(place))
    except Io as error:
        if error.is_outage:
            raise
        return False


def is_file(place: str) -> bool:
    return urls.is_file(place) if is_remote(place) else os.path.isfile(urls.plain(place))


def remove(place: str) -> None:
    try:
        urls.remove(place) if is_remote(place) else os.unlink(urls.plain(place))
    except FileNotFoundError:  # Another run was first.
        pass
    except OSError as error:
        raise io_error("remove", error, place) from error


def make_folder(place: str) -> None:
    """An object store has no folders to make."""
    try:
        urls.require(place) if is_remote(place) else os.makedirs(place, exist_ok=True)
    except OSError as error:
        raise io_error("make this folder", error, place) from error


def opened(place: str) -> tuple[IO[bytes], int | None]:
    """The file, and for a URL, its time if it gives one. Raises `OSError` as well as `Io`."""
    return urls.download(place) if is_remote(place) else (open(urls.plain(place), "rb", 0), None)


def stamp(place: str) -> tuple[int, int, int | None]:
    """A file's size, time and permission bits, without reading it."""
    if is_remote(place):
        return *urls.size_and_time(place), None
    try:
        status = os.stat(place)
    except OSError as error:
        raise io_error("read", error, place) from error
    return of_status(status)


def of_status(status: os.stat_result) -> tuple[int, int, int | None]:
    """As `stamp`. Windows has no permission bits."""
    modified = max(-_INT64, min(status.st_mtime_ns, _INT64 - 1))
    return status.st_size, modified, None if os.name == "nt" else status.st_mode & 0o777


def link_prefix(folder: str, relative_to: str) -> str:
    """What goes before a file's name in a link from the folder `relative_to` to one in `folder`."""
    from urllib.parse import quote

    folder, relative_to = urls.plain(folder), urls.plain(relative_to)
    if urls.host(folder) != urls.host(relative_to):  # No relative path leads there.
        whole = (
            urls.without_secrets(folder)
            if urls.is_url(folder)
            else os.path.abspath(folder).replace(os.sep, "/")
        )
        return quote(os.fsencode(whole.rstrip("/")), safe="/:") + "/"
    try:
        path = os.path.relpath(folder, relative_to or os.curdir)
    except ValueError:  # Another drive.
        from pathlib import Path

        return Path(folder).absolute().as_uri().rstrip("/") + "/"
    return "" if path == os.curdir else quote(os.fsencode(path.replace(os.sep, "/"))) + "/"


def require(*given: str) -> None:
    """Raise `Usage` if a package is missing, which should be one message and not one a file."""
    for url in {urls.host(place): place for place in given if is_remote(place)}.values():
        urls.require(url)
