"""What a command shows of a run: errors and warnings, the report, progress and a closing count."""

import logging
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import IO, Any, Self, TypeVar

from docx2md import terminal
from docx2md.batch import Batch, Result, documents
from docx2md.batch.batch import Stream
from docx2md.cli import console
from docx2md.cli.many import Plan
from docx2md.cli.opening import Opening
from docx2md.cli.progress import Progress
from docx2md.errors import Usage
from docx2md.storage import files

T = TypeVar("T")

_TERMINATED = 143  # What a shell reports for SIGTERM.


class Run:
    """Within it, `follow` the results of a method of `batch`. After it, `exit_code` is known."""

    def __init__(self, plan: Plan, opening: Opening, verb: str, out: str | None = None) -> None:
        if "-" in plan.sources:
            raise Usage("workers cannot read standard input; save it to a file, and name that")
        files.refuse_namesakes(out, plan.report)
        self._written = [path for path in (out, plan.report) if path]
        for path in self._written:
            documents.refuse_to_replace(path, opening.inputs(*plan.sources))
        self.batch = Batch(
            workers=plan.workers,
            scheduler=plan.scheduler,
            timeout=plan.timeout,
            profile=opening.profile,
            limits=opening.limits,
            salvage=opening.salvage,
            descriptor=opening.descriptor,
            archive=opening.archive,
        )
        self.exit_code = 0
        self._plan, self._opening, self._verb = plan, opening, verb
        self._tally = Counter[str]()
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        # A job scheduler stops a run with SIGTERM, which should leave no more behind than Ctrl-C.
        before = signal.signal(signal.SIGTERM, lambda *_: sys.exit(_TERMINATED))
        self._stack.callback(signal.signal, signal.SIGTERM, before)
        # Dask's client logs tracebacks for failures that also reach us, and get their one line.
        logging.disable(logging.ERROR)
        return self

    def follow(
        self, results: Stream[T], *, prints: bool = False, counted: bool = True
    ) -> Iterator[Result[T]]:
        """Each result, once it is accounted for.

        `prints` if they go to standard output; `counted` if the sources' documents are the total.
        """
        report: IO[bytes] | None = None
        if self._plan.report is not None:
            report = self._stack.enter_context(console.output(self._plan.report))
        is_shown = not self._opening.quiet and _is_terminal(sys.stderr)
        # Results that scroll past are their own sign of progress, and a bar would cut into them.
        progress = Progress(is_shown and not (prints and _is_terminal(sys.stdout)))
        self._stack.enter_context(progress)
        if counted and self._opening.archive is None:
            progress.expect(lambda: documents.count(self._plan.sources))
        self._stack.enter_context(closing(results))
        return (self._account(result, report, progress) for result in results)

    def _account(
        self, result: Result[T], report: IO[bytes] | None, progress: Progress
    ) -> Result[T]:
        self._tally[result.status] += 1
        if report:
            report.write(terminal.json_text(result.to_dict()).encode() + b"\n")
        if result.error:
            self.exit_code = 1 if self._plan.is_many else result.error.exit_code
            progress.make_way()
            console.error(result.error)
        elif result.status == "ok" and (result.warnings or result.salvaged):
            progress.make_way()
            self._opening.warn(result)
        progress.advance(self._tally["declined"])
        return result

    def __exit__(self, *failure: Any) -> None:
        if isinstance(failure[1], BrokenPipeError):  # The report would take it for its own.
            failure = SystemExit, SystemExit(), None
        self._stack.__exit__(*failure)
        if failure[0] is not None:
            return
        for path in self._written:
            files.remove_partial(path)  # Of an earlier run, which was killed outright.
        if self._plan.is_many and not self._opening.quiet:
            tally = self._tally
            done = f"{tally['ok']} file{'s' * (tally['ok'] != 1)} {self._verb}"
            others = [f"{tally[key]} {key}" for key in ("skipped", "declined") if tally[key]]
            console.flush()
            console.message(", ".join([done, *others]))


def _is_terminal(stream: IO[str] | None) -> bool:
    return stream is not None and stream.isatty()
