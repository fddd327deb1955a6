"""`docx2md chunk`."""

from typing import Annotated

import typer

from docx2md.chunk.sizes import TokenCounter
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating, flags.choosing, flags.running)
def chunk(
    given: flags.Flags,
    sources: options.Sources,
    max_chars: Annotated[
        int | None, typer.Option(metavar="N", help="No text is longer. Without --max-tokens, 2000.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="No embed_text has more tokens.")
    ] = None,
    tokenizer: Annotated[
        str | None, typer.Option(metavar="FILE", help="The tokenizer.json that counts them.")
    ] = None,
    out: options.Out = None,
) -> int:
    """Cut documents' Markdown into pieces for retrieval, as JSON Lines."""
    count = None if tokenizer is None else TokenCounter(tokenizer)
    given.inputs.extend(filter(None, [tokenizer]))
    with Run(given, sources, "chunked", out) as run:
        found = run.batch.chunks(
            *run.sources, max_chars=max_chars, max_tokens=max_tokens, count=count
        )
        results = run.follow(found, prints=not out)
        with console.output(out) as file:
            file.writelines(c.to_json().encode() for each in results for c in each.value or ())
    return run.exit_code
