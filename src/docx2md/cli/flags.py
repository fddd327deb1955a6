"""The groups of flags that commands share: how documents are opened, and where the work is done."""

import functools
import inspect
import os
import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeAlias

import typer

from docx2md.batch.tasks import Opener
from docx2md.cli import options
from docx2md.errors import Usage
from docx2md.opc.encryption import Password, require_support
from docx2md.profile import OPTIONS, PROFILES, Option, Profile
from docx2md.storage.sources import open_source

_Command: TypeAlias = Callable[..., Any]


_PasswordFile = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help="Its first line opens encrypted files; or set DOCX2MD_PASSWORD."
    ),
]


class Flags(NamedTuple):
    opener: Opener
    quiet: bool
    workers: int | None
    scheduler: str | None
    timeout: float | None
    report: str | None
    all_files: bool
    options: dict[str, Any]
    """Those of the profile that a flag set."""
    inputs: list[str]
    """Files that the flags name to be read, and that no output may replace."""


def _flag(name: str, option: Option) -> inspect.Parameter:
    """A profile's option as a parameter, which is None unless its flag is given."""
    flag, kind = name.replace("_", "-"), type(option.default)
    if kind is bool:
        about = typer.Option(f"--{flag}/--no-{flag}", help=option.help, show_default=False)
    else:
        about = typer.Option(metavar="|".join(map(str, option.choices)), help=option.help)
    annotation = Annotated[kind | None, about]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=annotation)


def reading(
    profile: Annotated[
        str,
        typer.Option(
            metavar="|".join(PROFILES),
            help="default goes by the document's styles. readable also finds headings and lists by "
            "their look, and suits a site or a model. full adds all that is usually left out.",
            show_default=False,
        ),
    ],
    style_map: Annotated[
        str | None,
        typer.Option(metavar="FILE", help='TOML, with lines like "Chapter Title" = "heading 1".'),
    ],
    salvage: Annotated[
        bool, typer.Option("--salvage", help="Read what can be read of a damaged file.")
    ],
    password_file: _PasswordFile,
) -> None: ...


def unlocking(password_file: _PasswordFile) -> None: ...


def locating(
    descriptor: Annotated[
        bool, typer.Option("--descriptor", help="The source is a descriptor, whatever its name.")
    ],
    archive: options.Archive,
    limit: options.Limit,
) -> None: ...


def choosing(
    all_files: Annotated[
        bool, typer.Option("--all-files", help="Take every file in a folder, whatever its name.")
    ],
) -> None: ...


def running(
    workers: Annotated[
        int | None,
        typer.Option(metavar="N", help="Files at a time; by default, one for each core."),
    ],
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ],
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on a file that takes longer.")
    ],
    report: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write each file's status here, as JSON Lines."),
    ],
) -> None: ...


def _speaking(quiet: options.Quiet) -> None: ...


_DEFAULTS = {
    "profile": "default",
    "salvage": False,
    "descriptor": False,
    "quiet": False,
    "all_files": False,
}
"""Every other flag is None unless it is given."""


def _password(path: str | None) -> Password | None:
    """No flag takes the password itself, since other users can see a command line."""
    if path is None:
        return Password(text) if (text := os.environ.get("DOCX2MD_PASSWORD")) else None
    require_support()
    with open_source(path) as source:
        data = source.read(0, 4096)
    import json

    try:
        return Password(re.split("[\r\n]", data.decode(json.detect_encoding(data)))[0])
    except UnicodeDecodeError:
        raise Usage("a password file has to be UTF-8 or UTF-16", path) from None


def _gathered(given: dict[str, Any]) -> Flags:
    def take(name: str) -> Any:
        return given.pop(name, _DEFAULTS.get(name))

    changed = {name: value for name in (*OPTIONS, "style_map") if (value := take(name)) is not None}
    profile, limits = Profile(take("profile"), **changed), options.parse_limits(take("limit"))
    opener = Opener(profile, limits, *map(take, ("salvage", "descriptor", "archive")))
    password_file = take("password_file")
    opener = opener._replace(password=_password(password_file))
    quiet, workers, scheduler, timeout, report, all_files = map(take, Flags._fields[1:7])
    inputs = [*filter(None, (password_file, changed.get("style_map")))]
    return Flags(opener, quiet, workers, scheduler, timeout, report, all_files, changed, inputs)


def with_flags(*groups: _Command) -> Callable[[_Command], _Command]:
    """Give a command the parameters of these groups. They reach it first, as one `Flags`."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def run(**given: Any) -> Any:
            return command(_gathered(given), **given)

        parameters = list(inspect.signature(command).parameters.values())[1:]
        for group in (*groups, _speaking):
            shared = [*inspect.signature(group).parameters.values()]
            if shared[0].name == "profile":
                shared[1:1] = (_flag(name, option) for name, option in OPTIONS.items())
            parameters += [each.replace(default=_DEFAULTS.get(each.name)) for each in shared]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
