"""Output files, written whole or not at all."""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from docx2md.errors import Io, Usage, io_error
from docx2md.storage import urls

PARTIAL = ".docx2md-{}.partial"
"""The name of a file until it is whole."""


@contextmanager
def whole_file(path: str | os.PathLike[str], *, durable: bool = False) -> Iterator[IO[bytes]]:
    """A file that gets its name only if the block succeeds. Missing folders are made.

    With `durable`, it is on the disk by then, as it must be if it may become the only copy.
    """
    path = urls.plain(os.fspath(path))
    try:
        if urls.is_url(path):
            import tempfile

            with tempfile.SpooledTemporaryFile(1 << 20) as spool:
                yield spool
                urls.upload(spool, path, PARTIAL.format(os.urandom(8).hex()))
            return
        mode = os.stat(path).st_mode if os.path.exists(path) else None
        if not os.path.basename(path) or (mode is not None and stat.S_ISDIR(mode)):
            raise Io("cannot write: this is a folder; name a file", path)
        if mode is not None and not stat.S_ISREG(mode):
            with open(path, "wb") as device:  # Renaming over /dev/null or a pipe would destroy it.
                yield device
            return
        target = os.path.realpath(path)
        folder = os.path.dirname(target)
        os.makedirs(folder, exist_ok=True)
        partial = partial_path(target)
        try:
            try:
                file = open(partial, "xb")  # noqa: SIM115
            except FileExistsError:  # Another writer's, at work or killed.
                partial = os.path.join(folder, PARTIAL.format(os.urandom(8).hex()))
                file = open(partial, "xb")  # noqa: SIM115
            with file:
                if mode is not None:
                    os.chmod(partial, stat.S_IMODE(mode))
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(partial, target)
        except BaseException:
            with suppress(OSError):
                os.unlink(partial)
            raise
    except OSError as error:
        raise io_error("write", error, path) from error


def partial_path(target: str) -> str:
    """Where `target` is written first. It is predictable, so that a killed writer's is found."""
    folder, name = os.path.split(target)
    return os.path.join(folder, PARTIAL.format(f"{zlib.crc32(os.fsencode(name)):08x}"))


def remove_partial(target: str) -> None:
    """Remove what a writer of `target` left when it was killed, if anything."""
    with suppress(OSError):
        os.unlink(partial_path(target))


def refuse_to_replace(output: str, inputs: Iterable[str]) -> None:
    """Raise `Usage` if `output` is one of `inputs`, under whatever name."""
    for path in inputs:
        with suppress(OSError, ValueError):
            is_same_url = urls.is_url(path) and path == output
            if is_same_url or os.path.samefile(urls.plain(output), urls.plain(path)):
                raise Usage("the output would replace its own input; choose another name", output)


def refuse_namesakes(*outputs: str | None) -> None:
    """Raise `Usage` if two of a command's outputs are one file."""
    named = [
        path if path == "-" else os.path.realpath(urls.plain(path)) for path in outputs if path
    ]
    if len(set(named)) < len(named):
        raise Usage("two outputs have the same name; choose another for one")
