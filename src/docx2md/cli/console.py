"""Results on standard output and messages on standard error, as UTF-8 under any locale."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import IO

from docx2md import terminal
from docx2md.errors import Error, Io, io_error
from docx2md.storage import credentials, files


@contextmanager
def output(path: str | None, mode: int | None = None) -> Iterator[IO[bytes]]:
    """Where a result goes: the file that `--out` names, or else standard output."""
    if path is not None and path != "-":
        with files.whole_file(path, mode=files.no_more_open(mode)) as file:
            yield file
        return
    if sys.stdout is None:
        raise Io("cannot write: standard output is closed")
    try:
        yield sys.stdout.buffer
    except BrokenPipeError:
        raise
    except OSError as fault:
        raise io_error("write", fault, "standard output") from fault


def write(text: str) -> None:
    with output(None) as out:
        out.write(text.encode())


def flush() -> None:
    if sys.stdout is not None:
        with output(None):
            sys.stdout.flush()


def abandon_output() -> None:
    """Send on what can be sent, so that Python does not complain of the rest as it exits."""
    try:
        flush()
    except (Io, BrokenPipeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def message(text: str) -> None:
    """One line on standard error. Commands do not call this under `--quiet`."""
    if sys.stderr is not None:
        with suppress(OSError):  # There is nowhere left to report that.
            sys.stderr.flush()
            sys.stderr.buffer.write(
                f"docx2md: {terminal.one_line(credentials.in_prose(text))}\n".encode()
            )
            sys.stderr.buffer.flush()


def error(fault: Error) -> None:
    message(f"{type(fault).__name__}: {fault}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def conclude(tally: Mapping[str, int], verb: str, passed_over: int = 0) -> None:
    """Sum up a run, given how many files had each status."""
    others = [f"{tally[key]} {key}" for key in ("skipped", "declined") if tally[key]]
    if tally["unchanged"]:
        others[0] += f" ({tally['unchanged']} up to date)"
    if passed_over:
        others.append(f"{passed_over} passed over by name (--all-files takes every file)")
    flush()
    message(", ".join([f"{counted(tally['ok'], 'file')} {verb}", *others]))
