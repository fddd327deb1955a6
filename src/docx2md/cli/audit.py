"""`docx2md audit`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated

import typer

from docx2md.audit.audits import Audit
from docx2md.audit.findings import kinds_of
from docx2md.audit.reports import REPORTS, Scope
from docx2md.audit.wording import may_hold_anything
from docx2md.batch import Result
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run
from docx2md.errors import Usage
from docx2md.profile import Profile
from docx2md.reading.formats import Format

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating, flags.choosing, flags.running)
def audit(
    given: flags.Flags,
    sources: options.Sources,
    format: Annotated[str | None, options.format_option(REPORTS)] = None,
    out: options.Out = None,
    fail: Annotated[
        bool,
        typer.Option(
            "--fail", help="Exit with 1 if a file holds anything unseen, or could not be examined."
        ),
    ] = False,
    keep: options.Keep = None,
) -> int:
    """Show what files hold that a reader would not see, and account for all their text.

    In a folder's table, Text counts characters, and Shown is the share of them that the Markdown
    has. For where each finding lies, audit the one file. For what each means and which matter most,
    use --format html.
    """
    render = REPORTS[options.format_for(format, out, REPORTS)]
    if keep and not fail:
        raise Usage("--keep says what --fail accepts; give both")
    kinds, failures = kinds_of(keep or ()), Counter[str]()

    def judged(audits: Iterable[Audit]) -> Iterator[Audit]:
        for each in audits:
            if fail and (may_hold_anything(each) or not run.is_many):
                failures.update(each.failures(kinds))
            yield each

    with Run(given, sources, "audited", out) as run:
        results = run.follow(run.batch.audit(*run.sources), prints=out is None)
        with console.output(out) as file:
            audits = judged(_audits(results, given.opener.profile))
            scope = Scope(run.is_many, lambda: run.batch.passed_over)
            file.writelines(text.encode() for text in render(audits, scope))
    if failures and not given.quiet:
        counted = (
            f"{k} in {console.counted(n, 'file')}" if run.is_many else k
            for k, n in failures.items()
        )
        console.message(f"not safe to release: {', '.join(counted)}; --keep KIND accepts a finding")
    return 1 if failures else run.exit_code


def _audits(results: Iterable[Result[Audit]], profile: Profile) -> Iterator[Audit]:
    """A list of files must not look complete without those whose bytes could not be had."""
    for result in results:
        if result.value:
            yield result.value
        elif result.error:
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
