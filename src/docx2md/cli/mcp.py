"""`docx2md mcp`."""

from importlib.util import find_spec
from typing import Annotated

import typer

from docx2md.agents.cache import Cache
from docx2md.cli import options
from docx2md.errors import Usage

app = options.new_app()


@app.command()
def mcp(
    folder: Annotated[str, typer.Argument(metavar="FOLDER", help="Nothing outside it is read.")],
    archive: Annotated[
        str | None, typer.Option(metavar="STORE", help="Also let the agent search and read this.")
    ] = None,
) -> None:
    """Serve a folder's documents to an agent, by the Model Context Protocol on standard input."""
    if find_spec("mcp") is None:
        raise Usage("this needs a package that is missing: pip install mcp (the `mcp` extra)")
    from docx2md.agents.server import serve

    serve(Cache(folder, archive))
