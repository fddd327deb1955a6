"""How a command opens its sources: the profile's flags, the limits, and where documents lie."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from docx2md.cli import console, options
from docx2md.document import Document, described
from docx2md.errors import Io
from docx2md.limits import Limits
from docx2md.profile import Profile
from docx2md.storage.sources import Source, from_file, open_source

if TYPE_CHECKING:
    from docx2md.batch import Result

# Elements with no text are traced by --debug and listed by `audit`; a warning for each is noise.
_UNSAID = ("unsupported_element",)
_MOST_WARNINGS = 10


class Opening(NamedTuple):
    profile: Profile
    limits: Limits
    salvage: bool
    descriptor: bool
    archive: str | None
    quiet: bool

    def open(self, source: str) -> Document:
        if self.archive is None:
            found = described(own_bytes(source), self.descriptor)
        else:
            from docx2md.archive.facade import stored

            found = stored(self.archive, source, descriptor=self.descriptor)
        return Document(found, profile=self.profile, limits=self.limits, salvage=self.salvage)

    def inputs(self, *sources: str) -> list[str]:
        """The files that no output may replace."""
        return [*sources] if self.archive is None else [self.archive]

    def warn(self, document: "Document | Result[Any]") -> None:
        if self.quiet:
            return
        found = [warning for warning in document.warnings if warning.reason not in _UNSAID]
        for warning in found[:_MOST_WARNINGS]:
            console.message(f"warning: {document.path}: {warning}")
        if len(found) > _MOST_WARNINGS:
            console.message(f"warning: {document.path}: `audit` lists {len(found)} warnings in all")
        if document.salvaged:
            console.message(f"warning: {document.path}: salvaged; text may be missing or wrong")

    def note_left_out(self, document: Document) -> None:
        if not self.quiet and (left_out := document.left_out()):
            listed = ", ".join(f"{what} ({flag})" for what, flag in left_out.items())
            console.message(f"note: {document.path}: left out: {listed}")


def own_bytes(source: str) -> Source:
    """The file that the command line names, even if it is a descriptor."""
    if source == "-" and sys.stdin is None:
        raise Io("cannot read: standard input is closed")
    return from_file(sys.stdin.buffer, "-", owned=False) if source == "-" else open_source(source)


def _switch(name: str, said: str) -> Any:
    return typer.Option(f"--{name}/--no-{name}", help=said, show_default=False)


def source_flags(
    descriptor: Annotated[
        bool, typer.Option("--descriptor", help="The source is a descriptor, whatever its name.")
    ] = False,
    archive: Annotated[
        str | None,
        typer.Option(metavar="STORE", help="The source is a SHA-256 or recorded path in STORE."),
    ] = None,
    limit: options.Limit = None,
    quiet: options.Quiet = False,
) -> Opening:
    return Opening(Profile(), options.parse_limits(limit), False, descriptor, archive, quiet)


def profile_flags(
    profile: Annotated[
        str, typer.Option(metavar="NAME", help="default, full or miku. The next flags adjust it.")
    ] = "default",
    tracked: Annotated[
        str | None,
        typer.Option(metavar="final|original|all", help="Which text of tracked changes."),
    ] = None,
    fields: Annotated[
        str | None, typer.Option(metavar="result|code|both", help="Which side of fields.")
    ] = None,
    notes: Annotated[bool | None, _switch("notes", "Footnotes and endnotes.")] = None,
    text_boxes: Annotated[bool | None, _switch("text-boxes", "Text boxes.")] = None,
    comments: Annotated[bool | None, _switch("comments", "Comments, as footnotes.")] = None,
    headers: Annotated[bool | None, _switch("headers", "Headers and footers.")] = None,
    hidden: Annotated[bool | None, _switch("hidden", "Hidden text and form prompts.")] = None,
    salvage: Annotated[
        bool, typer.Option("--salvage", help="Read what can be read of a damaged file.")
    ] = False,
) -> dict[str, Any]:
    given = {"tracked": tracked, "fields": fields, "notes": notes, "text_boxes": text_boxes}
    given |= {"comments": comments, "headers": headers, "hidden": hidden}
    changed = {option: value for option, value in given.items() if value is not None}
    return {"profile": Profile(profile, **changed), "salvage": salvage}


def with_opening(*, profile: bool = True) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Give a command the flags above, which reach it as its first argument, an `Opening`."""
    reading = inspect.signature(profile_flags).parameters if profile else {}
    locating = inspect.signature(source_flags).parameters

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def run(**given: Any) -> Any:
            opening = source_flags(**{name: given.pop(name) for name in locating.keys() & given})
            chosen = profile_flags(**{name: given.pop(name) for name in reading.keys() & given})
            return command(opening._replace(**chosen), **given)

        own = list(inspect.signature(command).parameters.values())[1:]
        parameters = [*own, *reading.values(), *locating.values()]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
