"""A command's help, with examples, its flags in groups and its exit codes; and advice on a slip."""

from typing import Any

import typer
from typer.core import TyperCommand

from docx2md.profile import OPTIONS

_GROUPS = {
    # A flag that is in none of these is the command's own, and comes first.
    "Profile": ("profile", "style_map", "dialect"),
    "Changes to the profile": tuple(name for name in OPTIONS if name != "dialect"),
    "Opening": ("password_file", "salvage", "archive", "descriptor", "limit"),
    "Many files": ("all_files", "workers", "scheduler", "timeout", "report"),
    "Messages": ("quiet", "help"),
}
_EXAMPLES = {
    "convert": (
        "convert report.docx --profile readable --out report.md",
        "convert drive --profile readable --out-dir docs --assets-dir docs/assets --split 1",
    ),
    "observe": (
        "observe lease.docx clause 4.2 --format text",
        "observe lease.docx review --format csv --out issues.csv",
    ),
    "audit": ("audit drive --out audit.html", "audit release.docx --fail --keep people"),
    "scrub": ("scrub draft.docx --out release.docx",),
    "chunk": ("chunk drive --profile readable --max-tokens 256 --tokenizer tokenizer.json",),
    "diff": ("diff sent.docx returned.docx --out redline.html",),
    "mcp": ("mcp drive",),
    "materialize": ("materialize --archive store.db drive/a.docx --out a.docx",),
    "encode": ("encode a.docx --out a.docxcover",),
    "add": ("archive add store.db drive",),
    "restore": ("archive restore store.db drive/ --out-dir restored",),
    "replicate": ("archive replicate store.db replica.db",),
    "search": ('archive search store.db "outer buoy"',),
}
_FORMATS = ("text", "json", "jsonl", "csv", "html", "markdown", "raw", "decoded", "file")
_ONE = {
    "diff": "the versions differ",
    "audit": "--fail found something, or some files were declined",
    "scrub": "some file got no copy",
}
_EXIT_CODES = (
    ("2", "bad flags or arguments"),
    ("3", "a file cannot be read or written"),
    ("4-20", "a file was declined; `docx2md capabilities` names each code"),
)


class Command(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups = {name: title for title, names in _GROUPS.items() for name in names}
        sections: dict[str, list[tuple[str, str]]] = {
            t: [] for t in ("Arguments", "Options", *_GROUPS)
        }
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                is_argument = parameter.param_type_name == "argument"
                title = "Arguments" if is_argument else groups.get(parameter.name or "", "Options")
                sections[title].append(record)
        if examples := _EXAMPLES.get(self.name or ""):
            with formatter.section("Examples"):
                formatter.write("".join(f"  docx2md {line}\n" for line in examples))
        one = _ONE.get(self.name or "", "some of many files were declined")
        sections["Exit codes"] = [("0", "done"), ("1", one), *_EXIT_CODES]
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def advice(error: typer.TyperException) -> str:
    """For a flag that is really the value of another, as `--readable` is."""
    word = str(getattr(error, "option_name", "")).lstrip("-")
    parameters = getattr(getattr(getattr(error, "ctx", None), "command", None), "params", ())
    for parameter in parameters if word else ():
        if word in choices(parameter):
            return f"there is no flag --{word}; write `{parameter.opts[0]} {word}`"
    said = error.format_message().rstrip(".")
    hint = "put several words in quotes, or " if "extra argument" in said else ""
    return f"{said}; {hint}see --help"


def choices(parameter: Any) -> list[str]:
    """The values that a flag takes, as its help shows them."""
    shown = parameter.metavar or ""
    if shown == "FORMAT":
        return [word.strip(",.") for word in parameter.help.split() if word.strip(",.") in _FORMATS]
    return shown.split("|") if "|" in shown else []
