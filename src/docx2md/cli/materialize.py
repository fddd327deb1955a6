"""`docx2md materialize`."""

from typing import Annotated

import typer

from docx2md import terminal
from docx2md.cli import console, options
from docx2md.cli.opening import Opening, with_opening

SCHEMA = "docx2md.materialization/1"

app = options.new_app()


@app.command()
@with_opening(profile=False)
def materialize(
    opening: Opening,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file or a descriptor.")],
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Write the rebuilt file here.")
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Decline a file that is no sound ZIP.")
    ] = False,
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="text, json, jsonl.")
    ] = "text",
) -> None:
    """Rebuild a file from its cover and verify it. Without --out, this is a round-trip check."""
    options.choice("--format", format, ("text", "json", "jsonl"))
    with opening.open(source) as document:
        reason = document.cover.reason
        if reason and strict:
            raise type(reason)(reason.message, document.path)
        if out is None:
            document.materialize()
        else:
            with console.output(out, opening.inputs(source)) as file:
                document.materialize(file)
        record = {
            "schema": SCHEMA,
            "source": {"path": document.path, "sha256": document.sha256, "length": document.length},
            "exact": True,
            "cover": document.cover.kind,
            "reason": type(reason).__name__ if reason else None,
        }
        if reason and not opening.quiet:
            console.message(
                f"warning: {document.path}: kept as one opaque span: {record['reason']}: {reason}"
            )
        if out == "-":
            return
        if format == "text":
            said = f"{document.path}: exact, {document.length} bytes, SHA-256 {document.sha256}"
            console.write(terminal.one_line(said) + "\n")
        else:
            console.write(terminal.json_text(record, indent=2 if format == "json" else None) + "\n")
