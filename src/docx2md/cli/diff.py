"""`docx2md diff`."""

from contextlib import ExitStack
from typing import Annotated, Any

import typer

from docx2md.batch.work import Item, Result
from docx2md.cli import console, flags, options
from docx2md.cli.run import warnings_of
from docx2md.compare import comparison
from docx2md.document import Document, notices_of
from docx2md.errors import Usage
from docx2md.storage import files

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating)
def diff(
    given: flags.Flags,
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="The earlier file.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The later file.")],
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=", ".join(comparison.FORMATS) + ".")
    ] = "text",
    out: options.Out = None,
) -> int:
    """Show what changed between two versions. Exits with 1 if anything did, as diff does."""
    options.choice("--format", format, comparison.FORMATS)
    if before == after == "-":
        raise Usage("only one of the two files can be standard input")
    opener = given.opener._replace(standard_input=True)
    if out not in (None, "-"):
        files.refuse_to_replace(out or "", [opener.archive] if opener.archive else [before, after])
    with ExitStack() as stack:
        old, new = (stack.enter_context(opener.open(Item(name, name))) for name in (before, after))
        found = comparison.diff(old, new)
        found.before["path"], found.after["path"] = before, after  # With any version's number.
        with console.output(out) as file:
            file.write(found.render(format).encode())
        if not given.quiet:
            console.check_suffix(out, format)
            _warn(before, old)
            _warn(after, new)
    return int(bool(found.changes))


def _warn(name: str, document: Document) -> None:
    concealed = notices_of(document, has_pictures=True).concealed
    known: dict[str, Any] = {"warnings": tuple(document.warnings), "salvaged": document.salvaged}
    console.flush()
    for warning in warnings_of(Result("ok", name, concealed=concealed, **known)):
        console.message(f"warning: {name}: {warning}")
