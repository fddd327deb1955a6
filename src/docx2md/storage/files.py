"""Output files, written whole or not at all."""

import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

from docx2md.errors import Io, Usage, io_error
from docx2md.storage import places, urls

PARTIAL = ".docx2md-{}.partial"
"""The name of a file until it is whole."""
PERMISSIONS = 0o777
"""Without setuid, setgid and the sticky bit, which a file from elsewhere must not bring."""


@contextmanager
def whole_file(
    path: str | os.PathLike[str], *, durable: bool = False, mode: int | None = None
) -> Iterator[IO[bytes]]:
    """A file that gets its name only if the block succeeds. Missing folders are made.

    With `durable`, it is on the disk by then, as it must be if it may become the only copy.
    `mode` gives its permission bits; by default, a file that it replaces gives them.
    """
    path = urls.plain(os.fspath(path))
    try:
        if urls.is_url(path):
            import tempfile

            with tempfile.SpooledTemporaryFile(1 << 20) as spool:
                yield spool
                urls.upload(spool, path, PARTIAL.format(os.urandom(8).hex()))
            return
        present = os.stat(path).st_mode if os.path.exists(path) else None
        if not os.path.basename(path) or (present is not None and stat.S_ISDIR(present)):
            raise Io("cannot write: this is a folder; name a file", path)
        if present is not None and not stat.S_ISREG(present):
            with open(path, "wb") as device:  # Renaming over /dev/null or a pipe would destroy it.
                yield device
            return
        target = os.path.realpath(path)
        folder = existing = os.path.dirname(target)
        while durable and not os.path.isdir(existing) and existing != os.path.dirname(existing):
            existing = os.path.dirname(existing)
        os.makedirs(folder, exist_ok=True)
        with _partial(target) as file:
            if (wanted := present if mode is None else mode) is not None:
                os.chmod(file.name, wanted & PERMISSIONS)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            os.replace(_released(file), target)
        while durable and len(target) > len(existing):
            sync_folder(target := os.path.dirname(target))
    except OSError as error:
        raise io_error("write", error, path) from error


def try_writing(place: str, *, is_folder: bool) -> None:
    """A URL is written last, so a missing bucket or permission would show only after the work."""
    if places.is_remote(place):
        name = PARTIAL.format(os.urandom(8).hex())
        urls.probe(urls.join(place if is_folder else urls.parent(place), name), place)


def no_more_open(mode: int | None) -> int | None:
    """The permissions for a copy of a file, if they have to be less than a new file's."""
    return None if mode is None or mode & 0o044 == 0o044 else mode & 0o664 | 0o600


def identity(path: str) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


def size(path: str) -> int:
    """0 if it cannot be had, which reading the file will report."""
    with suppress(OSError, ValueError):
        return os.path.getsize(path)
    return 0


def sync_folder(folder: str) -> None:
    """A new name survives a power cut only once its folder is on the disk."""
    with suppress(OSError):  # Windows and some shares cannot be asked.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def _partial(target: str) -> Iterator[IO[bytes]]:
    """It stays locked until it has its name, or none."""
    try:
        with _new_partial(target) as file:
            try:
                yield file
            except BaseException:
                with suppress(OSError):
                    os.unlink(_released(file))
                raise
    except (KeyboardInterrupt, SystemExit):  # A signal can come just as the file is made.
        remove_partial(target)
        raise


def _new_partial(target: str) -> IO[bytes]:
    """A file beside `target`, locked so that no other run takes it for a killed writer's."""
    path = partial_path(target)
    while True:
        try:
            file = open(path, "xb")  # noqa: SIM115
        except FileExistsError:
            if not _remove_if_abandoned(path):
                path = os.path.join(os.path.dirname(target), PARTIAL.format(os.urandom(8).hex()))
            continue
        with ExitStack() as closing:
            closing.enter_context(file)
            with suppress(OSError):  # On a share without locks, no one else can take it either.
                _lock(file, wait=True)
            if _still_has_its_name(file):
                closing.pop_all()
                return file


def _lock(file: IO[bytes], *, wait: bool) -> None:
    if sys.platform != "win32":  # Windows will not remove a file that is open.
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB * (not wait))


def _released(file: IO[bytes]) -> str:
    """Its name, for renaming or removing it."""
    if sys.platform == "win32":
        file.close()
    return file.name


def _still_has_its_name(file: IO[bytes]) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(file.fileno()), os.stat(file.name))
    return False


def _remove_if_abandoned(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        _lock(file, wait=False)
        if _still_has_its_name(file):
            os.unlink(_released(file))
            return True
    return False


def partial_path(target: str) -> str:
    """Where `target` is written first. It is predictable, so that a killed writer's is found."""
    folder, name = os.path.split(target)
    return os.path.join(folder, PARTIAL.format(f"{zlib.crc32(os.fsencode(name)):08x}"))


def remove_partial(target: str) -> None:
    """Remove what a writer of `target` left when it was killed, if anything."""
    _remove_if_abandoned(partial_path(target))


def remove_partials(folder: str) -> None:
    """Likewise, for every file in `folder`."""
    import glob

    for name in glob.glob(PARTIAL.format("*"), root_dir=folder):
        _remove_if_abandoned(os.path.join(folder, name))


def refuse_to_replace(output: str, inputs: Iterable[str]) -> None:
    """Raise `Usage` if `output` is one of `inputs`, under whatever name."""
    if any(is_same(output, path) for path in inputs):
        raise Usage("the output would replace its own input; choose another name", output)


def is_same(one: str, other: str) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samefile(urls.plain(one), urls.plain(other))
    return one == other and places.is_remote(one)


def refuse_namesakes(*outputs: str | None) -> None:
    """Raise `Usage` if two of a command's outputs are one file."""
    named = [path if path == "-" else places.real(path) for path in outputs if path]
    if len(set(named)) < len(named):
        raise Usage("two outputs have the same name; choose another for one")
