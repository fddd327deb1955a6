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
@flags.with_flags(flags.reading, flags.locating, flags.choosing)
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
) -> int:
    """Get a clause, a table, the outline, the comments and more. Each item says where it is."""
    selectors.check_format(selector, format)
    how = {"story": story, "locate": locate, "level": level}
    how |= {"regex": regex, "ignore_case": ignore_case}
    with Run(given, [source], "observed", out) as run:
        output, opener = partial(console.output, out), run.batch.opener
        if not run.is_many:
            (done,) = run.only(tasks.Observing(opener, selector, argument, how, format, output))
            if (done.value or 0) > 1 and format in ("text", "markdown") and not given.quiet:
                console.flush()
                console.message(
                    f"warning: {source}: {done.value} places match, and are shown one after "
                    "another; --format json says where each is"
                )
        elif format == "jsonl":
            task = tasks.Gathering(opener, selector, argument, how)
            results = run.follow(run.batch.each(task, run.sources), prints=out is None)
            with output() as file:
                file.writelines(result.value or b"" for result in results)
        else:
            raise Io("cannot read: it is a folder, which needs --format jsonl", source)
    return run.exit_code
