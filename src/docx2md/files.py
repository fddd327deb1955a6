"""Output files, written whole or not at all."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import IO

from docx2md.errors import Io, Usage, io_error


@contextmanager
def whole_file(path: str | os.PathLike[str], *, durable: bool = False) -> Iterator[IO[bytes]]:
    """A file that gets its name only if the block succeeds. Missing folders are made.

    With `durable`, it is on the disk by then, as it must be if it may become the only copy.
    """
    path = os.fspath(path)
    try:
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
        partial = os.path.join(folder, f".docx2md-{os.urandom(8).hex()}.partial")
        try:
            with open(partial, "xb") as file:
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


def refuse_to_replace(output: str, inputs: Iterable[str]) -> None:
    """Raise `Usage` if `output` is one of `inputs`, under whatever name."""
    for path in inputs:
        with suppress(OSError, ValueError):
            if os.path.samefile(output, path):
                raise Usage("the output would replace its own input; choose another name", output)
