"""`docx2md archive`: the commands that work on a store."""

import os
import sys
from collections import Counter
from typing import Annotated, Any

import typer

from docx2md.archive import Archive, planning
from docx2md.archive.database import is_blank
from docx2md.batch import documents
from docx2md.cli import console, flags, options
from docx2md.cli.archive_output import Printer
from docx2md.cli.console import counted
from docx2md.cli.run import Run
from docx2md.errors import IntegrityMismatch, Usage
from docx2md.storage import files

_MOST_QUESTIONS = 10

app = options.new_app()
app.info.help = "Keep, verify, replicate and search files in a store."

Store = Annotated[str, typer.Argument(metavar="STORE", help="The store: one SQLite file.")]
NewVersion = Annotated[
    bool,
    typer.Option(
        "--new-version",
        help="Accept a file from another place, or changed under the same size and time.",
    ),
]
Operator = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Who does this, for the log; by default, your login."),
]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the log.")]
_IDS = "A recorded path, PATH@N for a version, a FOLDER/, or a SHA-256 or the start of one."
Ids = Annotated[list[str] | None, typer.Argument(metavar="ID", help=_IDS)]


@app.command()
@flags.with_flags(flags.running)
def add(
    given: flags.Flags,
    store: Store,
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files, folders, URLs.")],
    prefix: Annotated[
        str | None,
        typer.Option("--as", metavar="PREFIX", help="Record under this, not the folder's name."),
    ] = None,
    new_version: NewVersion = False,
    checksums: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Check against a list: sha256sum, BagIt, CSV, hashdeep."),
    ] = None,
    quick: Annotated[
        bool,
        typer.Option("--quick", help="Do not read a file whose size and time are as recorded."),
    ] = False,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
) -> int:
    """Keep files, and every file under folders. Makes the store if need be."""
    for path in paths:  # Before a store is made for nothing.
        planning.root(path)
    if given.report is not None:
        files.refuse_to_replace(given.report, [store, checksums or store])
        documents.refuse_to_replace(given.report, paths, any_name=True)
    how: dict[str, Any] = {"prefix": prefix, "new_version": new_version, "checksums": checksums}
    how |= {"quick": quick, "operator": operator, "note": note}
    notes, is_new = Counter[str | None](), not os.path.exists(store)
    with Run(given, paths, "kept") as run, Printer(format, given.quiet) as printer:
        results = run.batch.add(store, *run.sources, **how)
        for result in run.follow(results, prints=True, keeps=True):
            printer.acknowledge(result)
            notes[result.note if result.note in (planning.TRUSTED, planning.GONE) else None] += 1
        if is_new:  # Its name may be a slip.
            printer.message(f"note: {store} is a new store")
        if count := notes[planning.TRUSTED]:
            printer.message(
                f"note: {counted(count, 'file')} trusted by size and time, and not read"
            )
        if count := notes[planning.GONE]:
            printer.message(f"note: {counted(count, 'stored file')} no longer in the folder")
    return run.exit_code


@app.command("list")
def list_(
    store: Store, ids: Ids = None, format: options.Format = "text", quiet: options.Quiet = False
) -> None:
    """List every version, or those named: hash, bytes, the file's own time, version, path."""
    with Printer(format, quiet) as printer:
        for entry in Archive(store, create=False).entries(*ids or ()):
            printer.record(entry)


@app.command()
def search(
    store: Store,
    query: Annotated[str, typer.Argument(metavar="QUERY", help='Words, and "phrases in quotes".')],
    max_hits: Annotated[int | None, typer.Option(metavar="N", help="Only the best N.")] = None,
    within: Annotated[
        list[str] | None, typer.Option("--in", metavar="ID", help="Only these. May be repeated.")
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--everywhere", help="Also deleted text, properties, names and paths.")
    ] = False,
    regex: Annotated[bool, typer.Option("--regex", help="QUERY is a regular expression.")] = False,
    files: Annotated[
        bool, typer.Option("--files", help="One line for each file with a hit.")
    ] = False,
    unread: Annotated[
        bool, typer.Option("--unread", help="Name each file that was not searched in full.")
    ] = False,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> None:
    """Find the paragraphs that have every word of a query.

    Each line has the hash, path, version, story, block and text. Put -- before a query that
    starts with a hyphen. The index, STORE.index, is rebuilt if lost and needs no backup.
    """
    with Printer(format, quiet) as printer:
        how = {"everywhere": everywhere, "regex": regex, "files": files}
        hits = Archive(store, create=False).search(
            query, max_hits=max_hits, within=within or (), **how
        )
        for hit in hits:
            printer.record(hit, briefly=files)
    if not hits:
        printer.message("no paragraph matches")
    printer.coverage(hits, unread)


@app.command()
def verify(
    store: Store,
    ids: Ids = None,
    share: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Only this much of the bytes: the longest unchecked."),
    ] = None,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> None:
    """Check every document, or those named. Exits with 7 if any is damaged."""
    with Printer(format, quiet) as printer:
        archive = Archive(store, create=False)
        found = archive.verify(*ids or (), share=_percent(share), operator=operator, note=note)
        documents = [damage for damage in found if damage.sha256 or damage.path]
        for damage in documents:
            printer.record(damage)
    if found:
        faults = [damage.reason for damage in found if not (damage.sha256 or damage.path)]
        for fault in faults[1:]:
            printer.message(fault)
        summary = "; ".join([f"{counted(len(documents), 'document')} damaged", *faults[:1]])
        raise IntegrityMismatch(f"{summary}; run `archive repair`", store)
    part = "" if found.checked == found.total else f"{found.checked} of "
    printer.message(f"{part}{counted(found.total, 'document')} verified")


def _percent(text: str | None) -> float | None:
    try:
        return None if text is None else float(text.removesuffix("%"))
    except ValueError:
        raise Usage(f"--share needs a percentage, such as 10, not {text!r}") from None


@app.command()
def repair(
    store: Store,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="STORE_OR_FOLDER", help="A replica, or the originals."),
    ] = None,
    accept_loss: Annotated[
        bool,
        typer.Option("--accept-loss", help="Stop reporting lost files whose names are lost too."),
    ] = False,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Repair damage. Most needs --from a replica or the originals."""
    with Printer(format, quiet) as printer:
        archive = Archive(store, create=is_blank(store))
        done = archive.repair(source, accept_loss=accept_loss, operator=operator, note=note)
        printer.outcomes(done)
    if any(outcome.error for outcome in done):
        return IntegrityMismatch.exit_code
    printer.message("the store is valid" if done else "nothing needed repair")
    return 0


@app.command()
def restore(
    store: Store,
    out_dir: Annotated[str, typer.Option(metavar="DIR", help="The folder to write under.")],
    ids: Ids = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ.")
    ] = False,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Write files back to a folder. A path gives its latest version."""
    with Printer(format, quiet) as printer:
        outcomes = Archive(store, create=False).restore(
            out_dir, *ids or (), overwrite=overwrite, progress=printer.outcome
        )
    code = printer.conclude(outcomes, "restored")
    return outcomes[0].error.exit_code if len(outcomes) == 1 and outcomes[0].error else code


@app.command()
def remove(
    store: Store,
    ids: Annotated[list[str], typer.Argument(metavar="ID", help=_IDS)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Remove documents, and free what no other uses. A path means all its versions.

    It asks before it takes a folder, or leaves the same bytes under another path.
    """
    with Printer(format, quiet) as printer:
        outcomes = Archive(store, create=False).remove(
            *ids, dry_run=dry_run, confirm=None if yes else _confirm, operator=operator, note=note
        )
        printer.outcomes(outcomes)
    return printer.conclude(outcomes, "removed")


def _confirm(questions: list[str]) -> bool:
    said = "; ".join(questions[:_MOST_QUESTIONS])
    said += f"; and {len(questions) - _MOST_QUESTIONS} more" if questions[_MOST_QUESTIONS:] else ""
    if sys.stdin is None or not sys.stdin.isatty():
        raise Usage(f"{said}. Nothing was removed; see --dry-run, and pass --yes to go on")
    console.message(f"{said}. Remove? [y/N]")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


@app.command()
def merge(
    store: Store,
    others: Annotated[list[str], typer.Argument(metavar="OTHER", help="Stores to read.")],
    new_version: NewVersion = False,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Copy in what other stores hold. Makes the store if need be."""
    with Printer(format, quiet) as printer:
        others = options.expanded(others)
        for other in others:  # So that a mistyped name leaves no empty store behind.
            Archive(other, create=False)
        outcomes = Archive(store).merge(
            *others, new_version=new_version, progress=printer.outcome, operator=operator, note=note
        )
    return printer.conclude(outcomes, "merged")


@app.command()
def replicate(
    store: Store,
    replica: Annotated[str, typer.Argument(metavar="REPLICA", help="The second store.")],
    check: Annotated[
        bool, typer.Option("--check", help="Only list the differences; exit with 7 if any.")
    ] = False,
    removals: Annotated[
        bool, typer.Option("--removals", help="Remove from the replica what the store has removed.")
    ] = False,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Make or update a second store with every version and the log. Each repairs the other."""
    with Printer(format, quiet) as printer:
        outcomes = Archive(store, create=is_blank(store) and not check).replicate(
            replica,
            check=check,
            removals=removals,
            progress=printer.record if check else printer.outcome,
            operator=operator,
            note=note,
        )
    if check and outcomes:
        raise IntegrityMismatch(f"{counted(len(outcomes), 'difference')} from {store}", replica)
    if any(outcome.error for outcome in outcomes):
        raise IntegrityMismatch("there is damage that neither store can repair", store)
    copied = counted(sum(outcome.note == "copied" for outcome in outcomes), "file") + " copied"
    left = sum(outcome.status == "skipped" for outcome in outcomes)
    verdict = f"{counted(left, 'difference')} left" if left else "the two stores hold the same"
    printer.message(verdict if check else f"{copied}; {verdict}")
    return 0


@app.command()
def export(
    store: Store,
    bagit: Annotated[str, typer.Option(metavar="DIR", help="A new or empty folder for the bag.")],
    ids: Ids = None,
    bag_info: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A line for bag-info.txt. May be repeated."),
    ] = None,
    operator: Operator = None,
    note: Note = None,
    format: options.Format = "text",
    quiet: options.Quiet = False,
) -> int:
    """Write everything, or what is named, as a BagIt bag. Its log is in PREMIS."""
    for line in (line for line in bag_info or () if "=" not in line):
        raise Usage(f"--bag-info needs NAME=VALUE, not {line!r}")
    info = [line.partition("=")[::2] for line in bag_info or ()]
    with Printer(format, quiet) as printer:
        outcomes = Archive(store, create=False).export_bagit(
            bagit, *ids or (), bag_info=info, operator=operator, note=note
        )
        printer.outcomes(outcomes)
    return printer.conclude(outcomes, "exported")


@app.command()
def log(
    store: Store, ids: Ids = None, format: options.Format = "text", quiet: options.Quiet = False
) -> None:
    """List what was done to the store, or to what is named, by whom and why."""
    with Printer(format, quiet) as printer:
        for event in Archive(store, create=False).events(*ids or ()):
            printer.record(event)
