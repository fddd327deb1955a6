"""`docx2md observe`."""

from typing import Annotated

import typer

from docx2md.cli import console, options
from docx2md.cli.opening import Opening, with_opening
from docx2md.errors import Error
from docx2md.observe import catalogue

app = options.new_app()

_SELECTORS = ", ".join(f"{n} {s.argument or ''}".strip() for n, s in catalogue.SELECTORS.items())


@app.command()
@with_opening()
def observe(
    opening: Opening,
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
        str, typer.Option("--format", metavar="FORMAT", help=", ".join(catalogue.FORMATS) + ".")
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
    with opening.open(source) as document:
        try:
            catalogue.check_format(selector, format)
            observation = document.observe(
                selector,
                argument,
                story=story,
                locate=locate,
                level=level,
                regex=regex,
                ignore_case=ignore_case,
            )
            pieces = observation.render(format)
        except Error as error:
            error.path = error.path or document.path
            raise
        with console.output(out, opening.inputs(source)) as file:
            file.writelines(pieces)
        opening.warn(document)
