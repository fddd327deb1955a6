"""Runs over many documents, as their users see them."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from docx2md.batch import documents, executors, output_names, tasks
from docx2md.batch.work import Result, Task
from docx2md.errors import Usage, io_error
from docx2md.limits import Limits
from docx2md.profile import Profile
from docx2md.storage import urls

if TYPE_CHECKING:
    from docx2md.audit.audits import Audit
    from docx2md.chunk.chunks import Chunk

T = TypeVar("T")
Path: TypeAlias = str | os.PathLike[str]
Stream: TypeAlias = Generator[Result[T], None, None]


class Batch:
    """Work through many files, on `workers` processes or on the Dask cluster at `scheduler`.

    A source is a file, a folder or a URL of either; with `archive`, it is an id in that store. Each
    method gives a generator with a `Result` for each file, in an order that does not depend on the
    workers. The work is done as that is consumed, and stops when it is closed. A file that
    fails, kills its worker or takes more than `timeout` seconds is `declined`, and the run goes on.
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
    ) -> None:
        if workers is not None and workers < 1:
            raise Usage(f"--workers is at least 1, not {workers}")
        if timeout is not None and not timeout > 0:
            raise Usage(f"--timeout is a number of seconds above 0, not {timeout:g}")
        self._workers, self._scheduler, self._timeout = workers, scheduler, timeout
        if archive is not None:
            from docx2md.archive import Archive

            archive = documents.absolute(Archive(archive, create=False).path)
        profile = profile if isinstance(profile, Profile) else Profile(profile)
        self._opener = tasks.Opener(profile, limits or Limits(), salvage, descriptor, archive)

    def convert(
        self,
        *sources: Path,
        out_dir: Path,
        assets_dir: Path | None = None,
        front_matter: bool = False,
        debug: bool = False,
        summary: bool = False,
    ) -> Stream[dict[str, int]]:
        """Write Markdown in a mirror of the tree, skipping what an earlier run has done.

        With `summary`, each value is the document's `summary()`.
        """
        given = self._given(sources)
        out = _made(out_dir)
        assets = None if assets_dir is None else _made(assets_dir)
        task = tasks.Converting(self._opener, out, assets, front_matter, debug, summary)
        return self._run(task, self._mirrored(given, output_names.MARKDOWN, out))

    def audit(self, *sources: Path) -> "Stream[Audit]":
        """Each value is an `Audit`. A declined file has one too, if its bytes could be had."""
        return self._run(tasks.Auditing(self._opener), self._found(self._given(sources)))

    def chunks(self, *sources: Path, max_chars: int = 2000) -> "Stream[list[Chunk]]":
        """Each value is a document's chunks."""
        if max_chars < 1:
            raise Usage(f"--max-chars is at least 1, not {max_chars}")
        task = tasks.Chunking(self._opener, max_chars)
        return self._run(task, self._found(self._given(sources)))

    def materialize(
        self, *sources: Path, out_dir: Path | None = None, strict: bool = False
    ) -> Stream[str]:
        """Rebuild and verify each file, in a mirror of the tree if there is an `out_dir`.

        Where a cover is opaque, the value is the class of its reason; `strict` declines the file.
        """
        given = self._given(sources)
        out = None if out_dir is None else _made(out_dir)
        steps = self._mirrored(given, output_names.ORIGINAL, out) if out else self._found(given)
        return self._run(tasks.Materializing(self._opener, out, strict), steps)

    def add(
        self,
        store: Path,
        *paths: Path,
        prefix: str | None = None,
        new_version: bool = False,
        checksums: Path | None = None,
    ) -> Stream[None]:
        """Keep every file in `store`, as `Archive.add` does. A result has the recorded path."""
        from docx2md.archive import Archive, ingest
        from docx2md.batch import keeping

        roots = [ingest.root(path) for path in paths]
        _require(roots)
        store = Archive(store).path
        manifest = None if checksums is None else os.fspath(checksums)
        files, settled = ingest.plan(
            store, roots, prefix=prefix, new_version=new_version, checksums=manifest
        )
        task = keeping.Keeping(documents.absolute(store), new_version)
        return self._run(task, keeping.steps(files, settled, may_repeat=len(roots) > 1))

    def _given(self, sources: Sequence[Path]) -> list[str]:
        given = [os.fsdecode(source) for source in sources]
        if self._opener.archive is None:
            _require(given)
        return given

    def _found(self, sources: list[str]) -> Iterator[executors.Step]:
        return documents.archived(sources) if self._opener.archive else documents.walk(sources)

    def _mirrored(
        self, sources: list[str], rule: output_names.Rule, out: str
    ) -> Iterator[executors.Step]:
        sources, namer = list(dict.fromkeys(sources)), output_names.Namer(out, rule)
        if self._opener.archive:
            return documents.archived(sources, namer)
        # Only rebuilt files could be taken for sources; Markdown and images cannot.
        found = documents.walk(sources, namer, [out] if rule is output_names.ORIGINAL else [])
        return documents.sparing_inputs(found, sources, out)

    def _run(self, task: Task, steps: Iterable[executors.Step | None]) -> Stream[Any]:
        with self._start() as workers:
            yield from executors.run(task, steps, workers)

    def _start(self) -> AbstractContextManager[executors.Workers]:
        if self._scheduler is None:
            return executors.local(self._workers, self._timeout)
        from docx2md.batch import cluster

        return cluster.connect(self._scheduler, self._workers, self._timeout)


def _require(paths: Iterable[str]) -> None:
    """A missing package should be one message, not one for each file."""
    for url in {urls.host(path): path for path in map(urls.plain, paths)}.values():
        if urls.is_url(url):
            urls.require(url)


def _made(folder: Path) -> str:
    if not os.fsdecode(folder):
        raise Usage("the output folder's name is empty")
    path = documents.absolute(os.fsdecode(folder))
    _require([path])
    try:
        if not urls.is_url(path):
            os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise io_error("make this folder", error, os.fsdecode(folder)) from error
    return path
