"""The flags that several commands share."""

import dataclasses
import os
from collections.abc import Collection
from typing import Annotated, Any

import typer

from docx2md.cli.helping import Command
from docx2md.errors import Usage
from docx2md.limits import Limits

Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE", help="Files, folders or URLs; or - for input.")
]
OutDir = Annotated[
    str | None, typer.Option(metavar="DIR", help="Write a file for each source under this.")
]
Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite", help="Replace files that docx2md did not write, or that were edited."
    ),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KIND", help="Accept findings of this kind, such as people. May be repeated."
    ),
]
Archive = Annotated[
    str | None,
    typer.Option(metavar="STORE", help="Sources are paths, folder/, path@N or hashes in STORE."),
]
Out = Annotated[
    str | None,
    typer.Option("--out", "-o", metavar="FILE", help="Write to this file, not standard output."),
]
Format = Annotated[
    str,
    typer.Option(
        "--format",
        metavar="text|json|jsonl",
        help="How each result is printed.",
        callback=lambda value: choice("--format", value, ("text", "json", "jsonl")),
    ),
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


class _App(typer.Typer):
    def command(self, *arguments: Any, **options: Any) -> Any:
        return super().command(*arguments, cls=Command, **options)


def new_app() -> typer.Typer:
    return _App(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )


def choice(flag: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise Usage(f"{flag} is one of {', '.join(choices)}, not {value!r}")
    return value


def check_is_text(out: str | None, instead: str) -> None:
    """Under such a name the result would not open, and might replace a document."""
    stem, suffix = os.path.splitext(out or "")
    if suffix.lower() in (".docx", ".doc", ".pdf"):
        raise Usage(f"this command writes no {suffix} file; try --out {stem}.{instead}")


def format_option(choices: Collection[str]) -> Any:
    said = f"{', '.join(choices)}. By default, as --out is named, or text."
    return typer.Option("--format", metavar="FORMAT", help=said)


def format_for(given: str | None, out: str | None, choices: Collection[str]) -> str:
    """That of `--format`, or else the one that the name of `--out` asks for."""
    check_is_text(out, "html")
    suffix = os.path.splitext(out or "")[1][1:].lower()
    suffix = {"md": "markdown", "htm": "html", "txt": "text"}.get(suffix, suffix)
    return choice("--format", given or (suffix if suffix in choices else "text"), choices)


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


def check_outputs(out: str | None, out_dir: str | None, sources: list[str]) -> None:
    if out_dir is not None and "-" in sources:
        raise Usage("standard input has no name to give its output; use --out FILE")
    if out is not None and out_dir is not None:
        raise Usage("give --out for one file or --out-dir for a folder, not both")


def expanded(paths: list[str]) -> list[str]:
    """Windows leaves wildcards to the program. Brackets are none there, and are common in names."""
    if os.name != "nt":
        return paths
    import glob

    matches = (sorted(glob.glob(path.replace("[", "[[]"))) or [path] for path in paths)
    return [match for each in matches for match in each]
