"""A file on the web, kept only if it came whole and as it is served."""

import re
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import IO, Any

import aiohttp
from fsspec.asyn import get_loop, sync

from docx2md.errors import Io

_BUSY = (408, 425, 429, 500, 502, 503, 504)
_NEVER_A_PAGE = re.compile(r"(?i)\.(do[ct][xm]|xls[xm]|pptx|od[tsp]|pdf|zip)$")
_PIECE = 1 << 20


class Busy(ConnectionError):
    def __init__(self, said: str, retry_after: str = "") -> None:
        super().__init__(said)
        self.seconds = int(retry_after) if retry_after.isdecimal() and len(retry_after) < 9 else 0


def settings() -> dict[str, Any]:
    """Those of a session. A download may take any time, so long as bytes keep coming."""
    return {
        "trust_env": True,
        "timeout": aiohttp.ClientTimeout(total=None, sock_connect=30, sock_read=120),
        "auto_decompress": False,
        "headers": {"Accept-Encoding": "identity"},
    }


def fetch(url: str, file: IO[bytes]) -> int:
    """Write it to `file`, and give its time in nanoseconds since 1970, or 0."""
    return int(sync(get_loop(), _fetch, url, file))


async def _fetch(url: str, file: IO[bytes]) -> int:
    async with aiohttp.ClientSession(**settings()) as session, session.get(url) as answer:
        said = f"the server answered {answer.status} {answer.reason}"
        if answer.status in _BUSY:
            raise Busy(said, answer.headers.get("Retry-After", ""))
        if answer.status not in (200, 203):  # Such as 202, whose body is a page that says to wait.
            raise Io(f"cannot read: {said}")
        async for piece in answer.content.iter_chunked(_PIECE):
            file.write(piece)
        # aiohttp notices a short body only if the answer says where it ends.
        if answer.content_length is None and "Transfer-Encoding" not in answer.headers:
            async with session.head(url, allow_redirects=True) as about:
                if about.ok and about.content_length not in (None, 0, file.tell()):
                    raise Io(f"cannot read: {file.tell()} of {about.content_length} bytes came")
        file.seek(0)
        is_page = answer.content_type == "text/html" and file.read(512).lstrip().startswith(b"<")
        if is_page and _NEVER_A_PAGE.search(url.partition("?")[0]):
            raise Io("cannot read: the server gave a web page in its place, perhaps to sign in")
        with suppress(ValueError):
            return (
                int(parsedate_to_datetime(answer.headers.get("Last-Modified", "")).timestamp())
                * 10**9
            )
        return 0
