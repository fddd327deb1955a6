"""`docx2md chunk`."""

from typing import Annotated

import typer

from docx2md.cli import console, many, options
from docx2md.cli.opening import Opening, with_opening

app = options.new_app()


@app.command()
@with_opening()
def chunk(
    opening: Opening,
    sources: many.Sources,
    max_chars: Annotated[int, typer.Option(metavar="N", help="No chunk is longer.")] = 2000,
    out: options.Out = None,
    workers: many.Workers = None,
    scheduler: many.Scheduler = None,
    timeout: many.Timeout = None,
    report: many.Report = None,
) -> int:
    """Cut documents' Markdown into pieces for retrieval, as JSON Lines."""
    plan = many.plan(sources, workers, scheduler, timeout, report, are_ids=bool(opening.archive))
    if plan.needs_workers:
        from docx2md.cli.running import Run

        with Run(plan, opening, "chunked", out) as run:
            results = run.batch.chunks(*sources, max_chars=max_chars)
            with console.output(out) as file:
                for result in run.follow(results, prints=out is None):
                    file.writelines(each.to_json().encode() for each in result.value or ())
        return run.exit_code
    source = sources[0]
    with opening.open(source) as document:
        chunks = document.chunks(max_chars)
        with console.output(out, opening.inputs(source)) as file:
            file.writelines(each.to_json().encode() for each in chunks)
        opening.warn(document)
        opening.note_left_out(document)
    return 0
