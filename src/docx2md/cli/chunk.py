"""`docx2md chunk`."""

from typing import Annotated

import typer

from docx2md.cli import console, flags, options
from docx2md.cli.run import Run

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating, flags.choosing, flags.running)
def chunk(
    given: flags.Flags,
    sources: options.Sources,
    max_chars: Annotated[int, typer.Option(metavar="N", help="No chunk is longer.")] = 2000,
    out: options.Out = None,
) -> int:
    """Cut documents' Markdown into pieces for retrieval, as JSON Lines."""
    with Run(given, sources, "chunked", out) as run:
        results = run.follow(run.batch.chunks(*run.sources, max_chars=max_chars), prints=not out)
        with console.output(out) as file:
            file.writelines(c.to_json().encode() for each in results for c in each.value or ())
    return run.exit_code
