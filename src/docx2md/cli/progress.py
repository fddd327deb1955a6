"""The progress bar of a run. Unless it is shown, it does nothing and rich is not imported."""

import threading
from collections.abc import Callable
from typing import Self


class Progress:
    def __init__(self, is_shown: bool) -> None:
        self._bar = None
        if is_shown:
            from rich import console, progress

            self._bar = progress.Progress(
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TextColumn("files{task.description}"),
                progress.TimeElapsedColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._task = self._bar.add_task("", total=None)

    def expect(self, total: Callable[[], int | None]) -> None:
        """Counting the files can take minutes, so the work does not wait for it."""
        if bar := self._bar:
            threading.Thread(
                target=lambda: bar.update(self._task, total=total()), daemon=True
            ).start()

    def advance(self, declined: int) -> None:
        if self._bar:
            said = f", {declined} declined" if declined else ""
            self._bar.update(self._task, advance=1, description=said)

    def make_way(self) -> None:
        """Clear the line for a message. The bar comes back below it."""
        if self._bar and self._bar.console.is_interactive:
            from rich.control import Control
            from rich.segment import ControlType

            erase = Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2))
            self._bar.console.file.write(str(erase))

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
