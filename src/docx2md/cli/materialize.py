"""`docx2md materialize`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from docx2md import serialize, terminal
from docx2md.cli import console, many, options
from docx2md.cli.opening import Opening, with_opening
from docx2md.document import Document

if TYPE_CHECKING:
    from docx2md.batch import Result

SCHEMA = "docx2md.materialization/1"

app = options.new_app()


@app.command()
@with_opening(profile=False)
def materialize(
    opening: Opening,
    sources: many.Sources,
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Write the rebuilt file here.")
    ] = None,
    out_dir: many.OutDir = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Decline a file that is no sound ZIP.")
    ] = False,
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="text, json, jsonl.")
    ] = "text",
    workers: many.Workers = None,
    scheduler: many.Scheduler = None,
    timeout: many.Timeout = None,
    report: many.Report = None,
) -> int:
    """Rebuild files from their covers and verify them. With no output, a round-trip check."""
    options.choice("--format", format, ("text", "json", "jsonl"))
    many.refuse_both(out, out_dir)
    plan = many.plan(sources, workers, scheduler, timeout, report, are_ids=bool(opening.archive))
    if out_dir is None and not plan.needs_workers:
        _one(opening, sources[0], out, strict, format)
        return 0
    if out is not None:
        raise many.needs_out_dir(plan)
    from docx2md.cli.running import Run

    with Run(plan, opening, "rebuilt exactly") as run:
        results = run.batch.materialize(*sources, out_dir=out_dir, strict=strict)
        exact = (
            each for each in run.follow(results, prints=True) if each.sha256 and not each.error
        )
        for text in _render((_record(each, each.value) for each in exact), format, plan.is_many):
            console.write(text)
    return run.exit_code


def _one(opening: Opening, source: str, out: str | None, strict: bool, format: str) -> None:
    with opening.open(source) as document:
        reason = document.cover.reason
        if reason and strict:
            raise type(reason)(reason.message, document.path)
        if out is None:
            document.materialize()
        else:
            with console.output(out, opening.inputs(source)) as file:
                document.materialize(file)
        record = _record(document, type(reason).__name__ if reason else None)
        if reason and not opening.quiet:
            console.message(
                f"warning: {document.path}: kept as one opaque span: {record['reason']}: {reason}"
            )
        if out != "-":
            console.write("".join(_render([record], format, is_many=False)))


def _record(file: "Document | Result[str]", reason: str | None) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "source": {"path": file.path, "sha256": file.sha256, "length": file.length},
        "exact": True,
        "cover": "opaque" if reason else "zip",
        "reason": reason,
    }


def _render(found: Iterable[dict[str, Any]], format: str, is_many: bool) -> Iterator[str]:
    if format == "json":
        return serialize.json_array(found) if is_many else map(serialize.json_document, found)
    return map(serialize.json_line if format == "jsonl" else _line, found)


def _line(record: dict[str, Any]) -> str:
    said = "{path}: exact, {length} bytes, SHA-256 {sha256}".format_map(record["source"])
    return terminal.one_line(said) + "\n"
