"""`docx2md observe`."""

from functools import partial
from typing import Annotated

import typer

from docx2md.batch import tasks
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run
from docx2md.errors import Io
from docx2md.observe import selectors

app = options.new_app()

_SELECTORS = ", ".join(f"{n} {s.argument or ''}".strip() for n, s in selectors.SELECTORS.items())


@app.command()
@flags.with_flags(flags.reading, flags.locating)
def observe(
    given: flags.Flags,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A Word file, or - for input.")],
    selector: Annotated[str, typer.Argument(metavar="SELECTOR", help=f"One of: {_SELECTORS}.")],
    argument: Annotated[
        str | None, typer.Argument(metavar="ARGUMENT", help="Only cell and find need theirs.")
    ] = None,
    story: Annotated[
        str | None,
        typer.Option("--story", metavar="STORY", help="An id (footnote:2), a kind, or all."),
    ] = None,
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=", ".join(selectors.FORMATS) + ".")
    ] = "json",
    out: options.Out = None,
    locate: Annotated[
        bool, typer.Option("--locate", help="Add each block's byte range in its XML part.")
    ] = False,
    level: Annotated[int | None, typer.Option(metavar="N", help="Headings of this level.")] = None,
    regex: Annotated[bool, typer.Option("--regex", help="find takes a pattern.")] = False,
    ignore_case: Annotated[bool, typer.Option("--ignore-case", help="find ignores case.")] = False,
) -> None:
    """Ask a document a precise question. Each item says where it came from."""
    selectors.check_format(selector, format)
    how = {"story": story, "locate": locate, "level": level}
    how |= {"regex": regex, "ignore_case": ignore_case}
    with Run(given, [source], "observed", out) as run:
        if run.is_many:
            raise Io("cannot read: observe takes one file, and this is more", source)
        output = partial(console.output, out)
        list(run.only(tasks.Observing(run.batch.opener, selector, argument, how, format, output)))
