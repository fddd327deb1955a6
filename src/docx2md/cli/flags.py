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
from docx2md.profile import PROFILES, Profile
from docx2md.storage.sources import open_source

_Command: TypeAlias = Callable[..., Any]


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


def _switch(name: str, said: str) -> Any:
    return typer.Option(f"--{name}/--no-{name}", help=said, show_default=False)


def reading(
    profile: Annotated[
        str, typer.Option(metavar="NAME", help=f"{', '.join(PROFILES)}. The next flags adjust it.")
    ],
    tracked: Annotated[
        str | None,
        typer.Option(
            metavar="final|original|all", help="Accept tracked changes, reject them, or show both."
        ),
    ],
    fields: Annotated[
        str | None,
        typer.Option(metavar="result|code|both", help="Show a field's result, its code, or both."),
    ],
    notes: Annotated[bool | None, _switch("notes", "Footnotes and endnotes.")],
    text_boxes: Annotated[bool | None, _switch("text-boxes", "Text boxes.")],
    comments: Annotated[bool | None, _switch("comments", "Comments, as footnotes.")],
    headers: Annotated[bool | None, _switch("headers", "Headers and footers.")],
    hidden: Annotated[bool | None, _switch("hidden", "Hidden text and form prompts.")],
    concealed: Annotated[
        bool | None, _switch("concealed", "White, blacked-out and other unseen content.")
    ],
    picture_text: Annotated[bool | None, _switch("picture-text", "Words in EMF and WMF pictures.")],
    infer: Annotated[
        bool | None, _switch("infer", "Take headings, lists, quotations and code from their look.")
    ],
    dialect: Annotated[
        str | None,
        typer.Option(metavar="classic|portable", help="For GitHub, or for MkDocs and MDX too."),
    ],
    tables: Annotated[
        str | None, typer.Option(metavar="marks|html|repeat", help="How merged cells are written.")
    ],
    salvage: Annotated[
        bool, typer.Option("--salvage", help="Read what can be read of a damaged file.")
    ],
    password_file: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Its first line opens encrypted files; or set DOCX2MD_PASSWORD."
        ),
    ],
) -> None: ...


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

    changed = {name: value for name in Profile().options if (value := take(name)) is not None}
    profile, limits = Profile(take("profile"), **changed), options.parse_limits(take("limit"))
    opener = Opener(profile, limits, *map(take, ("salvage", "descriptor", "archive")))
    password_file = take("password_file")
    opener = opener._replace(password=_password(password_file))
    quiet, workers, scheduler, timeout, report, all_files = map(take, Flags._fields[1:7])
    inputs = [password_file] if password_file else []
    return Flags(opener, quiet, workers, scheduler, timeout, report, all_files, changed, inputs)


def with_flags(*groups: _Command) -> Callable[[_Command], _Command]:
    """Give a command the parameters of these groups. They reach it first, as one `Flags`."""

    def decorate(command: _Command) -> _Command:
        @functools.wraps(command)
        def run(**given: Any) -> Any:
            return command(_gathered(given), **given)

        parameters = list(inspect.signature(command).parameters.values())[1:]
        for group in (*groups, _speaking):
            shared = inspect.signature(group).parameters.values()
            parameters += [each.replace(default=_DEFAULTS.get(each.name)) for each in shared]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
