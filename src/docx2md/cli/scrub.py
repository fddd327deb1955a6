"""`docx2md scrub`."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import typer

from docx2md import serialize, terminal
from docx2md.audit.wording import spaced
from docx2md.batch import Result, mirroring
from docx2md.cli import console, flags, options
from docx2md.cli.run import Run
from docx2md.errors import Usage
from docx2md.scrub.copies import checked
from docx2md.scrub.receipts import Receipt, Tally
from docx2md.storage import places

_MATTERS = {
    "signatures": "the copy is not signed",
    "sensitivity_labels": "the copy has no sensitivity label",
    "encryption": "the copy is not encrypted",
}

app = options.new_app()


@app.command()
@flags.with_flags(flags.unlocking, flags.locating, flags.choosing, flags.running)
def scrub(
    given: flags.Flags,
    sources: options.Sources,
    out: Annotated[
        str | None, typer.Option("--out", "-o", metavar="FILE", help="Write the copy here.")
    ] = None,
    out_dir: options.OutDir = None,
    overwrite: options.Overwrite = False,
    side: Annotated[
        str,
        typer.Option(
            "--tracked", metavar="final|original", help="Accept tracked changes, or reject them."
        ),
    ] = "final",
    keep: options.Keep = None,
    format: options.Format = "text",
) -> int:
    """Write a copy that holds nothing which its reader would not see, and prove that first.

    Where only a person can decide, it writes nothing, says what to look at, and exits with 1.
    Visible personal data and words inside pictures are not examined.
    """
    options.check_outputs(out, out_dir, sources)
    if out_dir is None and out in (None, "-"):
        said = f"`docx2md scrub {sources[0]} --out {sources[1] if sources[1:] else 'FILE'}`"
        raise Usage(f"name the copy, as in {said}; or a folder for copies with --out-dir DIR")
    how: dict[str, Any] = {
        "tracked": side,
        "keep": checked(side, keep or ()),
        "overwrite": overwrite,
    }
    with Run(given, sources, "scrubbed", out) as run:
        if out_dir is not None:
            results = run.follow(run.batch.scrub(*run.sources, out_dir=out_dir, **how), prints=True)
        else:
            target = str(out) if run.batch.is_here else places.absolute(str(out))
            results = run.only(mirroring.Scrubbing(run.batch.opener, target, how, is_alone=True))
        receipts = _told(results, given.quiet)
        as_json = serialize.as_json(map(Receipt.to_dict, receipts), format, run.is_many)
        for text in map(_line, receipts) if format == "text" else as_json:
            console.write(text)
    return run.exit_code


def _told(results: Iterable[Result[Receipt]], quiet: bool) -> Iterator[Receipt]:
    """What a copy still holds is said even under `--quiet`."""
    for result in results:
        if receipt := result.value:
            if receipt.kept:
                console.message(
                    f"warning: {receipt.copy['path']}: it still has {_listed(receipt.kept)}"
                )
            for each in () if quiet else receipt.removed:
                if each.kind in _MATTERS:
                    console.message(f"note: {result.path}: {_MATTERS[each.kind]}")
            yield receipt


def _listed(tallies: list[Tally]) -> str:
    return ", ".join(f"{each.kind} {each.count:,}" for each in tallies)


def _line(receipt: Receipt) -> str:
    removed = spaced(_listed(receipt.removed)) or "nothing but bookkeeping"
    kept = f"; kept {spaced(_listed(receipt.kept))}" if receipt.kept else ""
    return terminal.one_line(f"{receipt.copy['path']}: removed {removed}{kept}") + "\n"
