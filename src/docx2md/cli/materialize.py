"""`docx2md materialize`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

import typer

from docx2md import serialize, terminal
from docx2md.batch import Result, tasks
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run

SCHEMA = "docx2md.materialization/1"

app = options.new_app()


@app.command()
@flags.with_flags(flags.locating, flags.choosing, flags.running)
def materialize(
    given: flags.Flags,
    sources: options.Sources,
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Write the rebuilt file here.")
    ] = None,
    out_dir: options.OutDir = None,
    overwrite: options.Overwrite = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Decline a file that is not a valid ZIP.")
    ] = False,
    format: options.Format = "text",
) -> int:
    """Rebuild files from their covers and verify them. With no output, a round-trip check."""
    options.check_outputs(out, out_dir, sources)
    records: Iterator[dict[str, Any]]
    with Run(given, sources, "rebuilt exactly", out) as run:
        if out is None:
            results = run.batch.materialize(
                *run.sources, out_dir=out_dir, strict=strict, overwrite=overwrite
            )
            done = run.follow(results, prints=True)
            records = (_record(each, each.value) for each in done if each.sha256 and not each.error)
        else:
            records = _rebuilt(run, strict, out)
        as_json = serialize.as_json(records, format, run.is_many)
        for text in map(_line, records) if format == "text" else as_json:
            if out != "-":
                console.write(text)
    return run.exit_code


def _rebuilt(run: Run, strict: bool, out: str) -> Iterator[dict[str, Any]]:
    output = partial(console.output, out) if run.batch.is_here else None
    for result in run.only(partial(tasks.rebuild, strict, output)):
        reason, held = result.value or (None, b"")
        if output is None:
            with console.output(out) as file:
                file.write(held)
        yield _record(result, reason)


def _record(file: Result[Any], reason: str | None) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "source": {"path": file.path, "sha256": file.sha256, "length": file.length},
        "exact": True,
        "cover": "opaque" if reason else "zip",
        "reason": reason,
    }


def _line(record: dict[str, Any]) -> str:
    said = "{path}: exact, {length} bytes, SHA-256 {sha256}".format_map(record["source"])
    return terminal.one_line(said) + "\n"
