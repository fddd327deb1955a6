"""The flags of a run over many files. A command on one file imports this, and none of `batch`."""

import os
from typing import Annotated, NamedTuple

import typer

from docx2md.errors import Usage
from docx2md.storage import urls

Sources = Annotated[
    list[str],
    typer.Argument(metavar="SOURCE", help="Files, folders or URLs; or - for input."),
]
OutDir = Annotated[
    str | None,
    typer.Option("--out-dir", metavar="DIR", help="Write a file for each source under this."),
]
Workers = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Files at a time; by default, one for each core."),
]
Scheduler = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="Decline a file that takes longer."),
]
Report = Annotated[
    str | None,
    typer.Option("--report", metavar="FILE", help="Write each file's status here, as JSON Lines."),
]


class Plan(NamedTuple):
    sources: list[str]
    is_many: bool
    """False if one file is named, whose error then gives the exit code."""
    workers: int | None
    scheduler: str | None
    timeout: float | None
    report: str | None

    @property
    def needs_workers(self) -> bool:
        return self.is_many or (self.scheduler, self.timeout, self.report) != (None, None, None)


def plan(
    sources: list[str],
    workers: int | None,
    scheduler: str | None,
    timeout: float | None,
    report: str | None,
    *,
    are_ids: bool = False,
) -> Plan:
    if workers is not None and workers < 1:
        raise Usage(f"--workers is at least 1, not {workers}")
    is_many = len(sources) > 1 or (not are_ids and _is_folder(sources[0]))
    return Plan(sources, is_many, workers, scheduler, timeout, report)


def refuse_both(out: str | None, out_dir: str | None) -> None:
    if out is not None and out_dir is not None:
        raise Usage("give --out for one file or --out-dir for a folder, not both")


def needs_out_dir(plan: Plan) -> Usage:
    cause = "with --scheduler, --timeout or --report, a worker writes the output"
    if plan.is_many:
        cause = "a folder or several sources give many files"
    return Usage(f"{cause}; name a folder to write in with --out-dir DIR")


def _is_folder(source: str) -> bool:
    if not urls.is_url(source):
        return source != "-" and os.path.isdir(source)
    from docx2md.batch.documents import is_folder

    return is_folder(source)
