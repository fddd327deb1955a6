"""The command line. Each command is a module with a typer `app`, imported only when it is run."""

import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

import typer

from docx2md.cli import console, helping
from docx2md.errors import Error, ResourceLimit, Usage, io_error
from docx2md.version import VERSION

COMMANDS = {
    "convert": "Write documents as Markdown.",
    "observe": "Get a clause, a table, the outline, the comments and more.",
    "audit": "Show what files hold that a reader would not see.",
    "scrub": "Write a copy that is safe to release.",
    "chunk": "Cut the Markdown into pieces for search or a model.",
    "diff": "Show what changed between two versions.",
    "mcp": "Let an agent read the documents in a folder.",
    "materialize": "Rebuild a file byte for byte, and check that it is exact.",
    "encode": "Pack one file as a self-checking .docxcover descriptor.",
    "archive": "Keep, verify, replicate and search files in a store.",
    "capabilities": "List selectors, formats, profiles, limits and exit codes as JSON.",
    "completion": "Print a script that completes commands in your shell.",
}
# What a shell reports for SIGINT, SIGPIPE and SIGTERM.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


def main() -> NoReturn:
    # A job scheduler stops a run with SIGTERM, which should leave no more behind than Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
    try:
        try:
            code = _dispatch(sys.argv[1:])
            console.flush()
        except typer.TyperException as error:
            raise Usage(helping.advice(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise io_error("go on", error, error.filename) from error
        except MemoryError:
            raise ResourceLimit("there is not enough memory") from None
    except Error as error:
        console.error(error)
        code = error.exit_code
    except (KeyboardInterrupt, typer.Abort):
        code = _INTERRUPTED
    except BrokenPipeError:
        code = _PIPE_CLOSED
    console.abandon_output()
    gc.freeze()  # Else Python walks every object once more as it exits.
    sys.exit(code)


def _dispatch(arguments: list[str]) -> int:
    if arguments in ([], ["--help"], ["-h"]):
        console.write(_help())
        return 0 if arguments else Usage.exit_code
    if arguments == ["--version"]:
        console.write(f"docx2md {VERSION}\n")
        return 0
    name, rest = _command(arguments)
    module = importlib.import_module(f"docx2md.cli.{name}")
    command = typer.main.get_command(module.app)
    try:
        # Not `command.main`, which would turn a closed pipe and Ctrl-C into exit code 1.
        with command.make_context(f"docx2md {name}", rest) as context:
            return command.invoke(context) or 0
    except typer.Exit as stop:
        return stop.exit_code


def _command(arguments: list[str]) -> tuple[str, list[str]]:
    """The command that the words name, and the words that are left for it."""
    first = arguments[0]
    if first in ("--quiet", "-q") and arguments[1:2] and arguments[1] in COMMANDS:
        return arguments[1], [*arguments[2:], first]
    if first in COMMANDS:
        return first, arguments[1:]
    if (
        os.path.isfile(first)
        and (second := "".join(arguments[1:2])) in COMMANDS
        and not os.path.exists(second)
    ):
        raise Usage(f"the command comes first; try `docx2md {second} {first}`")
    if first.startswith("-") or any(mark in first for mark in (".", "/", os.sep)):
        return "convert", arguments
    if os.path.isdir(first):
        return "convert", arguments
    import difflib

    from docx2md.observe.selectors import SELECTORS

    if first in SELECTORS and arguments[1:]:
        raise Usage(f"no command {first!r}; try `docx2md observe FILE {first}`")
    for near in difflib.get_close_matches(first, COMMANDS, 1, 0.75):
        raise Usage(f"no command {first!r}; did you mean `docx2md {near}`?")
    raise Usage(
        f"no command {first!r}; choose from {', '.join(COMMANDS)}, "
        f"or write ./{first} to convert a file of that name"
    )


def _help() -> str:
    listed = "".join(f"  {name:<14}{summary}\n" for name, summary in COMMANDS.items())
    return (
        "Turn Word files into Markdown, review and release them, and keep them byte for byte.\n\n"
        "Usage: docx2md FILE.docx [OPTIONS]    short for `convert`\n"
        "       docx2md COMMAND [ARGUMENTS]\n"
        "       docx2md --version\n\n"
        "Start with: docx2md FILE.docx --profile readable\n\n"
        f"Commands:\n{listed}\nRun `docx2md COMMAND --help` for a command's options.\n"
    )
