"""`docx2md audit`."""

from typing import Annotated

import typer

from docx2md.cli import console, options
from docx2md.cli.opening import Opening, with_opening
from docx2md.observe.audit_report import REPORTS

app = options.new_app()


@app.command()
@with_opening()
def audit(
    opening: Opening,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file, or - for input.")],
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=", ".join(REPORTS) + ".")
    ] = "text",
    out: options.Out = None,
) -> None:
    """Show what a file holds that a reader would not see, and account for all its text."""
    report = REPORTS[options.choice("--format", format, REPORTS)]
    with opening.open(source) as document, console.output(out, opening.inputs(source)) as file:
        file.writelines(text.encode() for text in report([document.audit()], False))
