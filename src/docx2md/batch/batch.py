"""Runs over many documents, as their users see them."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from docx2md.batch import documents, tasks
from docx2md.batch.tasks import DocumentTask
from docx2md.batch.work import Item, Result, Step, Task
from docx2md.errors import Usage
from docx2md.limits import Limits
from docx2md.markdown.page import Page
from docx2md.opc.encryption import Password
from docx2md.profile import Profile, as_profile
from docx2md.storage import files, places
from docx2md.storage.outages import until_an_outage

if TYPE_CHECKING:
    from docx2md.audit.audits import Audit
    from docx2md.batch.output_names import Rule
    from docx2md.chunk.chunks import Chunk
    from docx2md.scrub.receipts import Receipt


T = TypeVar("T")
Path: TypeAlias = str | os.PathLike[str]
Stream: TypeAlias = Generator[Result[T], None, None]


class Batch:
    """Work through many files, on `workers` processes or on the Dask cluster at `scheduler`.

    A source is a file, a folder or a URL of either; with `archive`, it is an id in that store. Each
    method gives a generator with a `Result` for each file, in an order that does not depend on the
    workers. The work is done as that is consumed, and stops when it is closed. A file that
    fails, kills its worker or takes more than `timeout` seconds is `declined`, and the run goes on.
    In a folder only Word's extensions count, unless `all_files` lets each file's content decide.
    """

    def __init__(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        timeout: float | None = None,
        profile: Profile | str = "default",
        limits: Limits | None = None,
        salvage: bool = False,
        descriptor: bool = False,
        archive: Path | None = None,
        password: str | None = None,
        all_files: bool = False,
    ) -> None:
        store = None if archive is None else os.fspath(archive)
        secret = None if password is None else Password(password)
        how = as_profile(profile), limits or Limits(), salvage, descriptor
        opener = tasks.Opener(*how, store, secret)
        self._set_up(opener, workers, scheduler, timeout, all_files)

    def _set_up(
        self,
        opener: tasks.Opener,
        workers: int | None,
        scheduler: str | None,
        timeout: float | None,
        all_files: bool,
    ) -> None:
        if workers is not None and workers < 1:
            raise Usage(f"--workers is at least 1, not {workers}")
        if timeout is not None and not timeout > 0:
            raise Usage(f"--timeout is a number of seconds above 0, not {timeout:g}")
        if opener.archive is not None:
            from docx2md.archive import Archive

            store = Archive(opener.archive, create=False).path
            opener = opener._replace(archive=places.absolute(store))
        self._opener, self._workers = opener, workers
        self._scheduler, self._timeout = scheduler, timeout
        self._finder = documents.Finder(opener.archive, all_files)

    @property
    def passed_over(self) -> int:
        """How many files in folders the runs so far have ignored for their names."""
        return self._finder.passed_over

    def convert(
        self,
        *sources: Path,
        out_dir: Path,
        assets_dir: Path | None = None,
        front_matter: bool = False,
        debug: bool = False,
        summary: bool = False,
        web_images: bool = False,
        overwrite: bool = False,
        split: int | None = None,
    ) -> Stream[dict[str, int]]:
        """Write Markdown in a mirror of the tree, skipping what an earlier run has done.

        With `summary`, each value is the document's `summary()`. A source is declined if its output
        would replace a file that we did not write, or that was edited since, unless `overwrite`.
        With `split`, a document is a folder, with a page for each heading of that level or above.
        """
        from docx2md.batch import linking, mirroring, output_names
        from docx2md.markdown.assets import check_web_images

        if split is not None and split not in range(10):
            raise Usage(f"--split is a heading's level, from 0 to 9, not {split!r}")
        if web_images:
            check_web_images(assets_dir)
        given, out = self._given(sources), _made(out_dir)
        assets = None if assets_dir is None else _made(assets_dir)
        how = Page(assets, out, front_matter, debug, web_images, overwrite, split=split)
        store = self._opener.archive
        whole = [source if store else places.absolute(source) for source in dict.fromkeys(given)]
        others = linking.Neighbours(whole, out, split is not None, store, self._finder.all_files)
        job = mirroring.Converting(self._opener, out, how, summary, others)
        rule = output_names.MARKDOWN if split is None else output_names.PAGES
        task = DocumentTask(self._opener, job, tidier=job.tidy)
        return self._run(task, self._mirrored(given, rule, out))

    def audit(self, *sources: Path) -> "Stream[Audit]":
        """Each value is an `Audit`. A declined file has one too, if its bytes could be had."""
        return self._each(DocumentTask(self._opener, tasks.audit, "describe"), sources)

    def chunks(
        self,
        *sources: Path,
        max_chars: int | None = None,
        max_tokens: int | None = None,
        count: Callable[[str], int] | None = None,
    ) -> "Stream[list[Chunk]]":
        """Each value is a document's chunks, as `Document.chunks` gives them.

        Workers are sent `count`, so it has to pickle, as a `docx2md.TokenCounter` does.
        """
        from docx2md.chunk.sizes import Limit

        how = {"max_chars": max_chars, "max_tokens": max_tokens, "count": count}
        Limit.checked(max_chars, max_tokens, count)
        return self._each(DocumentTask(self._opener, partial(tasks.chunk, how)), sources)

    def scrub(
        self,
        *sources: Path,
        out_dir: Path,
        tracked: str = "final",
        keep: Iterable[str] = (),
        overwrite: bool = False,
    ) -> "Stream[Receipt]":
        """Write a copy of each, as `Document.scrub` does, in a mirror of the tree."""
        from docx2md.batch import mirroring, output_names
        from docx2md.scrub.copies import checked

        kinds = checked(tracked, keep)
        given, out = self._given(sources), _made(out_dir)
        job = mirroring.Scrubbing(
            self._opener, out, {"tracked": tracked, "keep": kinds, "overwrite": overwrite}
        )
        rule = output_names.ORIGINAL if "macros" in kinds else output_names.COPY
        return self._run(
            DocumentTask(self._opener, job, tidier=job.tidy), self._mirrored(given, rule, out, out)
        )

    def materialize(
        self,
        *sources: Path,
        out_dir: Path | None = None,
        strict: bool = False,
        overwrite: bool = False,
    ) -> Stream[str]:
        """Rebuild and verify each file, in a mirror of the tree if there is an `out_dir`.

        Where a cover is opaque, the value is the class of its reason; `strict` declines the file.
        A different file in `out_dir` is replaced only with `overwrite`.
        """
        if out_dir is None:
            return self._each(
                DocumentTask(self._opener, partial(tasks.check, strict), "take"), sources
            )
        from docx2md.batch import mirroring, output_names

        given, out = self._given(sources), _made(out_dir)
        job = mirroring.Restoring(self._opener, strict, out, overwrite)
        task = DocumentTask(self._opener, job, "take", job.tidy)
        # Rebuilt files could be taken for sources, as Markdown and images cannot.
        return self._run(task, self._mirrored(given, output_names.ORIGINAL, out, out))

    def add(
        self,
        store: Path,
        *paths: Path,
        prefix: str | None = None,
        new_version: bool = False,
        checksums: Path | None = None,
        quick: bool = False,
        operator: str | None = None,
        note: str | None = None,
    ) -> Stream[None]:
        """Keep every file in `store`, as `Archive.add` does. A result has the recorded path."""
        from docx2md.archive import ingest, planning
        from docx2md.archive.database import Actor, local
        from docx2md.batch import keeping

        roots, listed = [*map(planning.root, paths)], checksums and os.fspath(checksums)
        how = Actor(operator, note), prefix, new_version, listed or None, quick
        request = planning.Request(local(os.fspath(store)), roots, *how)
        plan = planning.plan(request)
        task = keeping.Keeping(request._replace(store=places.absolute(request.store), roots=()))

        def results() -> Stream[None]:
            is_plain = self._scheduler is None and self._timeout is None
            steps = keeping.steps(request, plan, may_read_here=is_plain)
            with closing(self._work(task, steps)) as read:
                yield from map(keeping.result, ingest.write(request, plan, keeping.to_write(read)))

        return results()

    def _given(self, sources: Sequence[Path]) -> list[str]:
        given = [os.fsdecode(source) for source in sources]
        if self._opener.archive is None:
            places.require(*given)
        return given

    def _each(self, task: Task, sources: Sequence[Path]) -> Stream[Any]:
        return self._run(task, self._finder.find(self._given(sources)))

    def _mirrored(
        self, sources: list[str], rule: "Rule", out: str, *avoided: str
    ) -> Iterator[Step]:
        from docx2md.batch.output_names import Namer

        is_sure = documents.has_word_name
        sources, rename = list(dict.fromkeys(sources)), Namer(out, rule, is_sure).name
        avoided += (out,) if self._finder.all_files else ()
        steps = self._finder.find(sources, rename, avoided)
        return steps if self._opener.archive else documents.sparing_inputs(steps, sources, out)

    def _run(self, task: Task, steps: Iterable[Step | None]) -> Stream[Any]:
        with closing(self._work(task, steps)) as results:
            yield from until_an_outage(filter(None, results))

    def _work(self, task: Task, steps: Iterable[Step | None]) -> "Generator[Result[Any] | None]":
        """As `executors.run`."""
        from docx2md.batch import cluster, executors

        if self._scheduler is None:
            started = executors.local(self._workers, self._timeout)
        else:
            started = cluster.connect(self._scheduler, self._workers, self._timeout, self._say)
        with started as workers:
            yield from executors.run(task, steps, workers)

    def _say(self, text: str) -> None:
        import logging

        logging.getLogger("docx2md").warning("%s", text)


class CommandBatch(Batch):
    """A batch as the command line has it: for any task, and if `is_here`, in this process."""

    def __init__(
        self, opener: tasks.Opener, is_here: bool, say: Callable[[str], None], *where: Any
    ) -> None:
        self._set_up(opener, *where)
        self.opener, self.is_here, self._tell = self._opener, is_here, say

    each = Batch._each

    def _work(self, task: Task, steps: Iterable[Step | None]) -> "Generator[Result[Any] | None]":
        if not self.is_here:
            return super()._work(task, steps)
        return (task.run(step) if isinstance(step, Item) else step for step in steps)

    def _say(self, text: str) -> None:
        self._tell(text)


def _made(folder: Path) -> str:
    if not os.fsdecode(folder):
        raise Usage("the output folder's name is empty")
    places.make_folder(path := places.absolute(os.fsdecode(folder)))
    files.try_writing(path, is_folder=True)
    return path
