"""`docx2md convert`."""

import os
from typing import Annotated

import typer

from docx2md import files
from docx2md.cli import console, options
from docx2md.cli.opening import Opening, with_opening

app = options.new_app()


@app.command()
@with_opening()
def convert(
    opening: Opening,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A Word file, or - for input.")],
    out: options.Out = None,
    assets_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write images and manifest.json here.")
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print counts of blocks, images and links first.")
    ] = False,
    summary_out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write those counts to this file.")
    ] = None,
    front_matter: Annotated[
        bool,
        typer.Option("--front-matter", help="Start with properties, hash and profile as YAML."),
    ] = False,
    debug: Annotated[
        bool,
        typer.Option(
            "--debug",
            "--include-unsupported-comments",
            help="Leave an HTML comment for each thing that is not reproduced.",
        ),
    ] = False,
) -> None:
    """Write a document as GitHub-flavoured Markdown."""
    for path in filter(None, (out, summary_out)):
        files.refuse_to_replace(path, opening.inputs(source))
    with opening.open(source) as document:
        markdown = document.markdown(
            assets_dir=assets_dir,
            relative_to=os.path.dirname(out or ""),
            front_matter=front_matter,
            debug=debug,
        )
        counts = document.summary() if summary or summary_out else {}
        lines = "".join(f"{name}: {count}\n" for name, count in counts.items())
        if summary:
            console.write(lines if out else lines + "\n")
        if summary_out:
            with console.output(summary_out) as file:
                file.write(lines.encode())
        with console.output(out) as file:
            file.write(markdown.encode())
        opening.warn(document)
        opening.note_left_out(document)
