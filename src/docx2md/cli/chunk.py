"""`docx2md chunk`."""

from typing import Annotated

import typer

from docx2md.cli import console, options
from docx2md.cli.opening import Opening, with_opening

app = options.new_app()


@app.command()
@with_opening()
def chunk(
    opening: Opening,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A Word file, or - for input.")],
    max_chars: Annotated[int, typer.Option(metavar="N", help="No chunk is longer.")] = 2000,
    out: options.Out = None,
) -> None:
    """Cut a document's Markdown into pieces for retrieval, as JSON Lines."""
    with opening.open(source) as document:
        chunks = document.chunks(max_chars)
        with console.output(out, opening.inputs(source)) as file:
            file.writelines(each.to_json().encode() for each in chunks)
        opening.warn(document)
        opening.note_left_out(document)
