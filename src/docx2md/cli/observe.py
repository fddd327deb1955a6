"""`docx2md observe`."""

import io
from contextlib import nullcontext
from functools import partial
from typing import Annotated, Any

import typer

from docx2md.batch.tasks import DocumentTask, Observing
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run
from docx2md.errors import Io
from docx2md.observe import selectors

app = options.new_app()

_SELECTORS = ", ".join(f"{n} {s.argument or ''}".strip() for n, s in selectors.SELECTORS.items())


@app.command()
@flags.with_flags(flags.reading, flags.locating, flags.choosing, flags.running)
def observe(
    given: flags.Flags,
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A Word file or a folder; or - for input.")
    ],
    selector: Annotated[str, typer.Argument(metavar="SELECTOR", help=f"One of: {_SELECTORS}.")],
    argument: Annotated[
        str | None,
        typer.Argument(metavar="ARGUMENT", help="Needed by clause, passage, cell and find."),
    ] = None,
    story: Annotated[
        str | None,
        typer.Option("--story", metavar="STORY", help="An id (footnote:2), a kind, shown or all."),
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
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="review has only this person's.")
    ] = None,
) -> int:
    """Get a clause, a table, the outline, the comments and more. Each item says where it is."""
    selectors.check_format(selector, format)
    question: dict[str, Any] = {
        "selector": selector,
        "argument": argument,
        "story": story,
        "locate": locate,
    }
    question |= {"level": level, "regex": regex, "ignore_case": ignore_case, "author": author}
    with Run(given, [source], "observed", out) as run:
        if run.is_many and format != "jsonl":
            raise Io("cannot read: it is a folder, which needs --format jsonl", source)
        output = partial(console.output, out) if run.batch.is_here else None
        task = DocumentTask(run.batch.opener, Observing(question, format, output, run.is_many))
        results = run.follow(run.batch.each(task, run.sources), prints=out is None)
        matches = 0
        with nullcontext(io.BytesIO()) if output else console.output(out) as file:
            for matches, held in (each.value for each in results if each.value):  # noqa: B007
                file.write(held)
        if matches > 1 and format in ("text", "markdown") and not given.quiet:
            console.flush()
            console.message(
                f"warning: {source}: {matches} places match, and are shown one after "
                "another; --format json says where each is"
            )
    return run.exit_code
