"""`docx2md encode`."""

from typing import Annotated

import typer

from docx2md.batch.tasks import Opener
from docx2md.batch.work import Item
from docx2md.cli import console, options
from docx2md.cover import descriptor
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.limits import Limits
from docx2md.profile import Profile
from docx2md.storage import files

app = options.new_app()


@app.command()
def encode(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="Any file.")],
    out: Annotated[
        str, typer.Option("--out", "-o", metavar="NAME.docxcover", help="The file to write.")
    ],
    archive: options.Archive = None,
    quiet: options.Quiet = False,
) -> None:
    """Write a self-contained descriptor of a file."""
    files.refuse_to_replace(out, [archive or source])
    # Durable, since the descriptor may be all that is kept.
    output = console.output(out) if out == "-" else files.whole_file(out, durable=True)
    opener = Opener(Profile(), Limits(), False, False, archive, standard_input=True)
    with opener.own_bytes(Item(source, source)) as opened, output as file:
        cover = descriptor.encode(opened, file)
    if quiet:
        return
    if reason := cover.reason:
        said = "not read as a ZIP; stored unchanged as one piece"
        console.message(f"warning: {source}: {said}: {type(reason).__name__}: {reason}")
    if out != "-" and not out.lower().endswith(DESCRIPTOR_SUFFIX):
        console.message(f"warning: {out}: not named {DESCRIPTOR_SUFFIX}; read it with --descriptor")
