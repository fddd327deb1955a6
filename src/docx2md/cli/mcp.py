"""`docx2md mcp`."""

from typing import Annotated

import typer

from docx2md import extras
from docx2md.agents.cache import Cache
from docx2md.cli import options

app = options.new_app()


@app.command()
def mcp(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Nothing outside it is read.")],
    archive: Annotated[
        str | None, typer.Option(metavar="STORE", help="Also let the agent search and read this.")
    ] = None,
) -> None:
    """Serve a folder's documents to an agent, by the Model Context Protocol on standard input."""
    extras.require("mcp", "this command")
    from docx2md.agents.server import serve

    serve(Cache(folder, archive))
