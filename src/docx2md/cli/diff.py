"""`docx2md diff`."""

from contextlib import ExitStack
from typing import Annotated, Any

import typer

from docx2md.batch.work import Item, Result
from docx2md.cli import console, flags, options
from docx2md.cli.run import warnings_of
from docx2md.compare import comparison, ignoring
from docx2md.document import Document, notices_of
from docx2md.errors import Usage
from docx2md.storage import files, urls

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating)
def diff(
    given: flags.Flags,
    before: Annotated[str, typer.Argument(metavar="BEFORE", help="The earlier file.")],
    after: Annotated[str, typer.Argument(metavar="AFTER", help="The later file.")],
    format: Annotated[str | None, options.format_option(comparison.FORMATS)] = None,
    out: options.Out = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="KINDS", help=f"Pass over any of {','.join(ignoring.KINDS)}."),
    ] = None,
) -> int:
    """Show what changed between two versions. Exits with 1 if anything did, as diff does."""
    format = options.format_for(format, out, comparison.FORMATS)
    if before == after == "-":
        raise Usage("only one of the two files can be standard input")
    opener = given.opener._replace(standard_input=True)
    if out and out != "-":
        sources = [opener.archive] if opener.archive else [before, after]
        files.refuse_to_replace(out, [*sources, *given.inputs])
    with ExitStack() as stack:
        old, new = (stack.enter_context(opener.open(Item(name, name))) for name in (before, after))
        found = comparison.diff(
            old,
            new,
            ignore=",".join(ignore or ()),
            **{k: v for k, v in given.options.items() if k in ("headers", "comments")},
        )
        # As they were named, with any version's number.
        found.before["path"], found.after["path"] = map(urls.without_secrets, (before, after))
        with console.output(out) as file:
            file.write(found.render(format).encode())
        if not given.quiet:
            _warn(before, old)
            _warn(after, new)
    return int(bool(found.changes))


def _warn(name: str, document: Document) -> None:
    concealed = notices_of(document, has_pictures=True).concealed
    known: dict[str, Any] = {"warnings": tuple(document.warnings), "salvaged": document.salvaged}
    console.flush()
    for warning in warnings_of(Result("ok", name, concealed=concealed, **known)):
        console.message(f"warning: {name}: {warning}")
