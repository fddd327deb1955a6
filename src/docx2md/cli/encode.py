"""`docx2md encode`."""

from typing import Annotated

import typer

from docx2md.cli import console, options
from docx2md.cli.opening import own_bytes
from docx2md.cover import descriptor
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.storage import files
from docx2md.storage.sources import Source

app = options.new_app()


@app.command()
def encode(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="Any file.")],
    out: Annotated[
        str, typer.Option("--out", "-o", metavar="NAME.docxcover", help="The file to write.")
    ],
    archive: Annotated[
        str | None,
        typer.Option(metavar="STORE", help="The source is a SHA-256 or recorded path in STORE."),
    ] = None,
    quiet: options.Quiet = False,
) -> None:
    """Write a self-contained descriptor of a file."""
    files.refuse_to_replace(out, [archive or source])
    # Durable, since the descriptor may be all that is kept.
    output = console.output(out) if out == "-" else files.whole_file(out, durable=True)
    with _open(source, archive) as opened, output as file:
        cover = descriptor.encode(opened, file)
    if quiet:
        return
    if reason := cover.reason:
        console.message(
            f"warning: {source}: kept as one opaque span: {type(reason).__name__}: {reason}"
        )
    if out != "-" and not out.lower().endswith(DESCRIPTOR_SUFFIX):
        console.message(f"warning: {out}: not named {DESCRIPTOR_SUFFIX}; read it with --descriptor")


def _open(source: str, archive: str | None) -> Source:
    if archive is None:
        return own_bytes(source)
    from docx2md.archive.facade import Opened

    return Opened(archive, source)
