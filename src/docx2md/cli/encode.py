"""`docx2md encode`: a file as a self-contained descriptor."""

import sys
from typing import Annotated

import typer

from docx2md import files
from docx2md.cli import console, options
from docx2md.cover import descriptor
from docx2md.source import from_file, open_source

app = options.new_app()


@app.command()
def encode(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="Any file, or -.")],
    out: Annotated[
        str, typer.Option("--out", "-o", metavar="NAME.docxcover", help="The file to write.")
    ],
    quiet: options.Quiet = False,
) -> None:
    """Write a self-contained descriptor of a file."""
    files.refuse_to_replace(out, [source])
    opened = from_file(sys.stdin.buffer, "-", owned=False) if source == "-" else open_source(source)
    # Durable, since the descriptor may be all that is kept.
    with opened, console.output(out) if out == "-" else files.whole_file(out, durable=True) as file:
        cover = descriptor.encode(opened, file)
    if cover.reason and not quiet:
        console.message(f"warning: {source}: kept as one opaque span: {cover.reason.message}")
    if not (out == "-" or out.lower().endswith(descriptor.SUFFIX) or quiet):
        console.message(f"warning: {out}: not named {descriptor.SUFFIX}; read it with --descriptor")
