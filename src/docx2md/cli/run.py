"""Every command's one path: a batch over its sources, and what is said of each result.

One file is a batch of one, which is done in this process unless a flag calls for a worker.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import IO, Any, Self, TypeVar

from docx2md import serialize
from docx2md.batch import documents
from docx2md.batch.batch import CommandBatch, Stream
from docx2md.batch.tasks import DocumentTask, Job
from docx2md.batch.work import UNCHANGED, Result
from docx2md.cli import console, options
from docx2md.cli.flags import Flags
from docx2md.cli.progress import Progress
from docx2md.errors import Usage
from docx2md.storage import files

T = TypeVar("T")

# Elements with no text are traced by --debug and listed by `audit`; a warning for each is noise.
_UNSAID = ("unsupported_element",)
_COMMANDS = {"converted": "convert", "scrubbed": "scrub"}
_MOST_WARNINGS = 10


class Run:
    """Within it, `follow` the results of a method of `batch`. After it, `exit_code` is known."""

    def __init__(self, flags: Flags, sources: list[str], verb: str, *outputs: str | None) -> None:
        store = flags.opener.archive
        self.sources = sources if store else options.expanded(sources)
        self._finder = documents.Finder(store, flags.all_files)
        self.is_many = len(self.sources) > 1 or (
            sources != ["-"] and self._finder.is_folder(self.sources[0])
        )
        is_here = not self.is_many and flags.scheduler is None and flags.timeout is None
        if not is_here and any(
            s in ("-", "/dev/stdin") or s.startswith("/dev/fd/") for s in sources
        ):
            raise Usage(
                "workers cannot read standard input or a pipe; save it to a file, and name that"
            )
        files.refuse_namesakes(*outputs, flags.report)
        for path in filter(None, (*outputs, flags.report)):
            if path != "-":
                documents.refuse_to_replace(path, [store] if store else self.sources)
                files.refuse_to_replace(path, flags.inputs)
        for path in filter(None, (*outputs, flags.report)) if self.is_many else ():
            files.try_writing(path, is_folder=False)
        opener = flags.opener._replace(standard_input=True)
        self.batch = CommandBatch(
            opener,
            is_here,
            self._say,
            flags.workers,
            flags.scheduler,
            flags.timeout,
            flags.all_files,
        )
        self.exit_code = 0
        self._flags, self._verb = flags, verb
        self._tally, self._left_out = Counter[str](), Counter[tuple[str, str]]()
        self._pictures, self._lacking_headings, self._path = 0, 0, ""
        self._diagrams = 0
        self._stack, self._keeps = ExitStack(), False

    def _say(self, text: str) -> None:
        if not self._flags.quiet:
            console.message(f"note: {text}")

    def __enter__(self) -> Self:
        if self._flags.scheduler:  # Dask logs tracebacks for failures that get our one line too.
            import logging

            logging.disable(logging.ERROR)
        return self

    def follow(
        self, results: Stream[T], *, prints: bool = False, keeps: bool = False
    ) -> Iterator[Result[T]]:
        """Each result, which is then accounted for. If one file was named, its failure is raised.

        `prints` if they go to standard output; `keeps` for a run that stores every file, and
        gives a record of each even if it fails.
        """
        flags, report = self._flags, None
        if flags.report is not None:
            report = self._stack.enter_context(console.output(flags.report))
        is_shown = self.is_many and not flags.quiet and _is_terminal(sys.stderr)
        # Results that scroll past are their own sign of progress, and a bar would cut into them.
        progress = Progress(is_shown and not (prints and _is_terminal(sys.stdout)))
        self._stack.enter_context(progress)
        self._keeps = keeps
        if not keeps:
            progress.expect(lambda: self._finder.count(self.sources))
        self._stack.enter_context(closing(results))
        accounted = self._accounted(results, report, progress)
        # One file's failure comes before any output has begun.
        return accounted if self.is_many else chain([*islice(accounted, 1)], accounted)

    def _accounted(
        self, results: Stream[T], report: IO[bytes] | None, progress: Progress
    ) -> Iterator[Result[T]]:
        for result in results:
            self._tally[result.status] += 1
            self._tally["unchanged"] += (result.note or "").startswith(UNCHANGED)
            self._left_out.update(result.left_out.items())
            self._pictures, self._path = self._pictures + result.pictures, result.path
            self._lacking_headings += result.lacks_headings
            self._diagrams += result.diagrams
            if report:
                report.write(serialize.json_line(result.to_dict()).encode())
            # A declined file's audit is a value, and for one file, all that was asked for.
            if result.error and not self.is_many and result.value is None:
                yield from [result] if self._keeps else ()
                self._stack.close()
                raise result.error
            yield result
            if result.error and self.is_many:
                self.exit_code = 1
                progress.make_way()
                console.error(result.error)
            elif not self._flags.quiet and (result.status == "ok" or not self.is_many):
                for warning in warnings_of(result):
                    progress.make_way()
                    console.message(f"warning: {result.path}: {warning}")
            progress.advance(self._tally["declined"])

    def only(self, job: Job) -> Iterator[Result[Any]]:
        """Follow a job that has one output, and so takes one file."""
        if self.is_many:
            raise Usage(self._with_an_output())
        return self.follow(self.batch.each(DocumentTask(self.batch.opener, job), self.sources))

    def _with_an_output(self) -> str:
        """The command that was probably meant."""
        command, (first, *rest) = _COMMANDS.get(self._verb, "COMMAND"), map(_typed, self.sources)
        last = self.sources[-1]
        is_output = not os.path.isdir(last) and not (
            documents.has_word_name(last) and os.path.exists(last)
        )
        if len(rest) == 1 and is_output and not self._finder.is_folder(self.sources[0]):
            return f"an output needs --out; try `docx2md {command} {first} --out {rest[0]}`"
        sources = " ".join([first, *rest]) if len(rest) < 3 else "SOURCE..."
        said = "a folder or several sources give many files"
        return f"{said}; try `docx2md {command} {sources} --out-dir DIR`"

    def __exit__(self, *failure: Any) -> None:
        if isinstance(failure[1], BrokenPipeError):  # The report would take it for its own.
            failure = SystemExit, SystemExit(), None
        self._stack.__exit__(*failure)
        if failure[0] is not None or self._flags.quiet:
            return
        console.flush()
        listed = [
            f"{what} ({flag})" + (f" in {console.counted(count, 'file')}" if self.is_many else "")
            for (what, flag), count in self._left_out.items()
        ]
        if self._pictures:
            command = "convert " if self._verb != "converted" else ""
            listed.append(f"{console.counted(self._pictures, 'picture')} ({command}--assets-dir)")
        if self._diagrams:
            listed.append(
                f"the shapes of {console.counted(self._diagrams, 'diagram')} (only labels)"
            )
        if listed:
            subject = "" if self.is_many else f"{self._path}: "
            console.message(f"note: {subject}left out: {', '.join(listed)}")
        if count := self._lacking_headings:
            subject = console.counted(count, "long file") if self.is_many else self._path
            console.message(f"note: {subject}: no headings are declared; try --profile readable")
        if self.is_many or self._keeps:
            console.conclude(self._tally, self._verb, self.batch.passed_over)


def _typed(word: str) -> str:
    return f'"{word}"' if " " in word else word


def warnings_of(result: Result[Any]) -> Iterator[object]:
    found = [warning for warning in result.warnings if warning.reason not in _UNSAID]
    yield from found[:_MOST_WARNINGS]
    if len(found) > _MOST_WARNINGS:
        yield f"`audit` lists {len(found)} warnings in all"
    if result.concealed:
        count = console.counted(result.concealed, "character")
        yield f"{count} of white, blacked-out or other concealed text; --no-concealed leaves it out"
    if result.salvaged:
        yield "salvaged; text may be missing or wrong"


def _is_terminal(stream: IO[str] | None) -> bool:
    return stream is not None and stream.isatty()
