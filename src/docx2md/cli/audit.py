"""`docx2md audit`."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from docx2md.audit.audits import Audit, Format
from docx2md.audit.reports import REPORTS
from docx2md.cli import console, many, options
from docx2md.cli.opening import Opening, with_opening
from docx2md.profile import Profile

if TYPE_CHECKING:
    from docx2md.batch import Result

app = options.new_app()


@app.command()
@with_opening()
def audit(
    opening: Opening,
    sources: many.Sources,
    format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help=", ".join(REPORTS) + ".")
    ] = "text",
    out: options.Out = None,
    workers: many.Workers = None,
    scheduler: many.Scheduler = None,
    timeout: many.Timeout = None,
    report: many.Report = None,
) -> int:
    """Show what files hold that a reader would not see, and account for all their text."""
    render = REPORTS[options.choice("--format", format, REPORTS)]
    plan = many.plan(sources, workers, scheduler, timeout, report, are_ids=bool(opening.archive))
    if plan.needs_workers:
        from docx2md.cli.running import Run

        with Run(plan, opening, "audited", out) as run, console.output(out) as file:
            results = run.follow(run.batch.audit(*sources), prints=out is None)
            audits = _audits(results, opening.profile, plan.is_many)
            file.writelines(text.encode() for text in render(audits, plan.is_many))
        return run.exit_code
    source = sources[0]
    with opening.open(source) as document, console.output(out, opening.inputs(source)) as file:
        file.writelines(text.encode() for text in render([document.audit()], False))
    return 0


def _audits(results: "Iterable[Result[Audit]]", profile: Profile, is_many: bool) -> Iterator[Audit]:
    """A list of files must not look complete without those whose bytes could not be had."""
    for result in results:
        if result.value:
            yield result.value
        elif result.error and is_many:
            yield Audit(
                source={"path": result.path, "sha256": None, "length": None},
                profile=profile.to_dict(),
                format=Format("unknown", None),
                declined=type(result.error).__name__,
                reason=result.error.message,
                salvaged=False,
                findings=[],
                text=None,
                members=[],
                regions=[],
            )
