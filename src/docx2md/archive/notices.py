"""What the user should hear now, though it is neither a result nor an error."""

import logging
import time

from docx2md import terminal

LOGGER = logging.getLogger("docx2md")
_QUIET_SECONDS = 3


def say(path: str, text: str) -> None:
    LOGGER.warning("%s", terminal.one_line(f"{path}: {text}"))


class Wait:
    """One wait for a lock, which is announced once it has lasted."""

    def __init__(self, path: str, most_seconds: int) -> None:
        self._path, self._most, self._start = path, most_seconds, time.monotonic()
        self._is_said = False

    def goes_on(self) -> bool:
        waited = time.monotonic() - self._start
        if waited > _QUIET_SECONDS and not self._is_said:
            self._is_said = True
            why = "another program is using it, or its file system has no locks"
            say(self._path, f"waiting for a lock: {why}")
        return waited < self._most
