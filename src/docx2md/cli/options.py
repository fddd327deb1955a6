"""The flags that several commands share."""

import dataclasses
from collections.abc import Collection
from typing import Annotated

import typer

from docx2md.errors import Usage
from docx2md.limits import Limits

Out = Annotated[
    str | None,
    typer.Option("--out", "-o", metavar="FILE", help="Write to this file, not standard output."),
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print no messages but errors.")]
Limit = Annotated[
    list[str] | None,
    typer.Option(
        "--limit",
        metavar="NAME=VALUE",
        help="Change a limit that `docx2md capabilities` lists. May be repeated.",
    ),
]


def new_app() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )


def choice(flag: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise Usage(f"{flag} is one of {', '.join(choices)}, not {value!r}")
    return value


def parse_limits(settings: list[str] | None) -> Limits:
    names = [field.name for field in dataclasses.fields(Limits)]
    changed = {}
    for setting in settings or ():
        name, _, value = setting.partition("=")
        choice("the NAME of --limit", name, names)
        try:
            changed[name] = int(value)
        except ValueError:
            raise Usage(f"--limit {name} needs a whole number, not {value!r}") from None
    return Limits(**changed)
