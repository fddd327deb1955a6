"""`docx2md convert`."""

import os
from collections import Counter
from functools import partial
from typing import Annotated, Any

import typer

from docx2md.batch import tasks
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run
from docx2md.errors import Usage
from docx2md.markdown import page
from docx2md.storage import places

app = options.new_app()


@app.command()
@flags.with_flags(flags.reading, flags.locating, flags.choosing, flags.running)
def convert(
    given: flags.Flags,
    sources: options.Sources,
    out: options.Out = None,
    out_dir: options.OutDir = None,
    split: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="A folder for each, with a page for each heading of level N or above."
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    assets_dir: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write images and manifest.json here.")
    ] = None,
    web_images: Annotated[
        bool, typer.Option("--web-images", help="Also write EMF, WMF and TIFF there as PNG.")
    ] = False,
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
) -> int:
    """Write documents as GitHub-flavoured Markdown."""
    options.check_outputs(out, out_dir, sources)
    options.check_is_text(out, "md")
    if split is not None and out_dir is None:
        raise Usage(
            "--split writes a folder of pages; name a folder to put it in with --out-dir DIR"
        )
    if assets_dir == "":
        raise Usage("--assets-dir needs a folder")
    manifest = assets_dir and os.path.join(assets_dir, "manifest.json")
    how: dict[str, Any] = {"front_matter": front_matter, "debug": debug, "web_images": web_images}
    how["overwrite"] = overwrite
    is_counted, totals = summary or bool(summary_out), Counter[str]()
    with Run(given, sources, "converted", out, summary_out, manifest) as run:
        if out_dir is not None:
            how |= {
                "out_dir": out_dir,
                "assets_dir": assets_dir,
                "summary": is_counted,
                "split": split,
            }
            for result in run.follow(run.batch.convert(*run.sources, **how)):
                totals.update(result.value)
        else:
            how["assets_dir"] = assets_dir and places.absolute(assets_dir)
            how["relative_to"] = places.absolute(os.path.dirname(out or ""))
            how["owner"] = page.owner_of(run.sources[0] if out in (None, "-") else out, assets_dir)
            for written in run.only(partial(tasks.write, page.Page(**how), is_counted)):
                markdown, counts = written.value or ("", {})
                _summarize(counts or {}, summary, summary_out, "" if out else "\n")
                with console.output(out) as file:
                    file.write(markdown.encode())
    if out_dir is not None:
        _summarize(totals, summary, summary_out)
    return run.exit_code


def _summarize(counts: dict[str, int], printed: bool, path: str | None, gap: str = "") -> None:
    lines = "".join(f"{name}: {count}\n" for name, count in counts.items())
    if printed:
        console.write(lines + gap)
    if path:
        with console.output(path) as file:
            file.write(lines.encode())
