"""`docx2md convert`."""

import os
from collections import Counter
from typing import Annotated

import typer

from docx2md.cli import console, many, options
from docx2md.cli.opening import Opening, with_opening
from docx2md.errors import Usage
from docx2md.storage import files

app = options.new_app()


@app.command()
@with_opening()
def convert(
    opening: Opening,
    sources: many.Sources,
    out: options.Out = None,
    out_dir: many.OutDir = None,
    assets_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write images and manifest.json here.")
    ] = None,
    summary: Annotated[
        bool, typer.Option("--summary", help="Print counts of blocks, images and links first.")
    ] = False,
    summary_out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write those counts to this file.")
    ] = None,
    front_matter: Annotated[
        bool,
        typer.Option("--front-matter", help="Start with properties, hash and profile as YAML."),
    ] = False,
    debug: Annotated[
        bool,
        typer.Option(
            "--debug",
            "--include-unsupported-comments",
            help="Leave an HTML comment for each thing that is not reproduced.",
        ),
    ] = False,
    workers: many.Workers = None,
    scheduler: many.Scheduler = None,
    timeout: many.Timeout = None,
    report: many.Report = None,
) -> int:
    """Write documents as GitHub-flavoured Markdown."""
    many.refuse_both(out, out_dir)
    if assets_dir == "":
        raise Usage("--assets-dir needs a folder")
    manifest = assets_dir and os.path.join(assets_dir, "manifest.json")
    files.refuse_namesakes(out, summary_out, report, manifest)
    plan = many.plan(sources, workers, scheduler, timeout, report, are_ids=bool(opening.archive))
    is_counted = summary or bool(summary_out)
    if out_dir is not None:
        from docx2md.cli.running import Run

        with Run(plan, opening, "converted", summary_out) as run:
            results = run.batch.convert(
                *sources,
                out_dir=out_dir,
                assets_dir=assets_dir,
                front_matter=front_matter,
                debug=debug,
                summary=is_counted,
            )
            totals = Counter[str]()
            for result in run.follow(results):
                totals.update(result.value)
        _summarize(totals, summary, summary_out)
        return run.exit_code
    if plan.needs_workers:
        raise many.needs_out_dir(plan)
    source = sources[0]
    for path in filter(None, (out, summary_out)):
        files.refuse_to_replace(path, opening.inputs(source))
    with opening.open(source) as document:
        markdown = document.markdown(
            assets_dir=assets_dir,
            relative_to=os.path.dirname(out or ""),
            front_matter=front_matter,
            debug=debug,
        )
        if is_counted:
            _summarize(document.summary(), summary, summary_out, "" if out else "\n")
        with console.output(out) as file:
            file.write(markdown.encode())
        opening.warn(document)
        opening.note_left_out(document)
    return 0


def _summarize(counts: dict[str, int], printed: bool, path: str | None, gap: str = "") -> None:
    lines = "".join(f"{name}: {count}\n" for name, count in counts.items())
    if printed:
        console.write(lines + gap)
    if path:
        with console.output(path) as file:
            file.write(lines.encode())
