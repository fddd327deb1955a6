"""The tools, served by the official SDK."""

import functools
import re
import threading
from collections.abc import Callable
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from docx2md import terminal
from docx2md.agents.cache import Cache
from docx2md.agents.tools import INSTRUCTIONS, Tools
from docx2md.errors import Error
from docx2md.version import VERSION

_LONGEST_ERROR = 1000


def serve(cache: Cache) -> None:
    server = MCPServer("docx2md", instructions=INSTRUCTIONS, version=VERSION, log_level="ERROR")
    only_reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    lock = threading.Lock()
    for tool in Tools(cache).offered():
        server.add_tool(_guarded(tool, lock), annotations=only_reads, structured_output=False)
    server.run()


def _guarded(tool: Callable[..., str], lock: threading.Lock) -> Callable[..., str]:
    @functools.wraps(tool)
    def run(**arguments: Any) -> str:
        try:
            with lock:  # The SDK calls from several threads, and a document is for one at a time.
                return tool(**arguments)
        except Error as error:  # Not its path, which would tell where the folder is.
            message = re.sub(r"; [^;]*--[a-z][^;]*", "", error.message)  # An agent has no flags.
            said = terminal.one_line(f"{type(error).__name__}: {message}")
            raise ToolError(said[:_LONGEST_ERROR]) from error

    return run
