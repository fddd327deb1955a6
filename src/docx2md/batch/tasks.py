"""What is done with one document, for each command whose result is a value."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import IO, Any, Literal, NamedTuple, TypeAlias

from docx2md import errors, serialize
from docx2md.batch.work import Item, Result, Task, declined
from docx2md.document import Document, described, notices_of, viewed
from docx2md.errors import Error, Io, NotFound
from docx2md.limits import Limits
from docx2md.markdown import page
from docx2md.model.annotations import Diagnostic
from docx2md.opc.encryption import Password
from docx2md.profile import Profile
from docx2md.storage import urls
from docx2md.storage.sources import Source, from_file, open_source

Output: TypeAlias = Callable[[int | None], AbstractContextManager[IO[bytes]]]
"""Given permissions, opens where a result goes, so that it is not held. It cannot be pickled."""


class Opener(NamedTuple):
    """How each document is opened."""

    profile: Profile
    limits: Limits
    salvage: bool
    descriptor: bool
    archive: str | None
    password: Password | None = None
    standard_input: bool = False
    """Whether the path `-` means that."""

    def own_bytes(self, item: Item) -> Source:
        """The file itself, even if it is a descriptor."""
        if self.archive is not None:
            from docx2md.archive.opening import Opened

            return Opened(self.archive, item.detail or item.path)
        if item.path == "-" and self.standard_input:
            if sys.stdin is None:
                raise Io("cannot read: standard input is closed")
            return from_file(sys.stdin.buffer, "-", owned=False)
        return open_source(item.place, item.path)

    def open(self, item: Item) -> Document:
        source = self.own_bytes(item)
        if self.descriptor or self.archive is None:  # A stored file's name says nothing.
            source = described(source, self.descriptor)
        profile, limits, salvage = self.profile, self.limits, self.salvage
        password = self.password.text if self.password else None
        return Document(source, profile=profile, limits=limits, salvage=salvage, password=password)


Job: TypeAlias = Callable[[Document, Item, Result[Any]], Result[Any]]
"""Given a result that names the source, it fills in the rest. It has to pickle."""


@dataclass(frozen=True, eq=False, repr=False)
class DocumentTask(Task):
    opener: Opener
    job: Job
    others: Literal["skip", "describe", "take"] = "skip"
    """What becomes of a file in a folder that neither its name nor its content makes a document."""
    tidier: Callable[[Item], None] | None = None

    def run(self, item: Item) -> Result[Any]:
        known = Result[Any]("ok", urls.without_secrets(item.path))
        try:
            with self.opener.open(item) as document:
                known = Result("ok", document.path or item.path, document.sha256, document.length)
                if self.others == "take" or not (
                    item.is_any_file and (name := _other_format(document))
                ):
                    return self.job(document, item, known)
                value = self.job(document, item, known).value if self.others == "describe" else None
                return replace(
                    known, status="skipped", note=f"not a Word document: {name}", value=value
                )
        except Error as error:
            return replace(known, status="declined", error=declined(known.path, error).error)

    def tidy(self, item: Item) -> None:
        if self.tidier:
            self.tidier(item)


def _other_format(document: Document) -> str | None:
    from docx2md.reading.formats import UNREAD_DOCUMENTS, WORD, identify

    name = viewed(document, identify).name
    return None if name in WORD | UNREAD_DOCUMENTS | {"damaged zip"} else name


def _with_warnings(result: Result[Any], document: Document, **more: Any) -> Result[Any]:
    return replace(result, warnings=tuple(document.warnings), salvaged=document.salvaged, **more)


def _with_notices(
    result: Result[Any], document: Document, value: object, *, has_pictures: bool = False
) -> Result[Any]:
    notices = notices_of(document, has_pictures=has_pictures)
    return _with_warnings(result, document, value=value, **notices._asdict())


def write(
    how: page.Page, summary: bool, document: Document, _: Item, result: Result[Any]
) -> Result[Any]:
    """The value is the Markdown, and its `summary` if that is wanted."""
    text = viewed(document, lambda reading: page.write(reading, how))[0][""]
    value = text, document.summary() if summary else None
    return _with_notices(result, document, value, has_pictures=bool(how.assets_dir))


@dataclass(frozen=True)
class Observing:
    """The value is how many clauses or passages matched, and what did not go to `output`."""

    question: dict[str, Any]
    format: str
    output: Output | None
    is_one_of_many: bool

    def __call__(self, document: Document, _: Item, result: Result[Any]) -> Result[Any]:
        from docx2md.reading.omissions import withheld

        try:
            found = document.observe(**self.question)
        except NotFound as error:
            if not self.is_one_of_many:
                raise
            # Most files lack any one clause.
            return replace(result, status="skipped", note=error.message)
        pieces = _lines(found.to_dict()) if self.is_one_of_many else found.render(self.format)
        with self.output(None) if self.output else nullcontext(held := io.BytesIO()) as file:
            file.writelines(pieces)
        value = (
            getattr(found[-1], "match", 1) if found else 0,
            b"" if self.output else held.getvalue(),
        )
        story = found.selector["story"]
        left_out = viewed(document, lambda reading: withheld(reading, story)) if story else {}
        return _with_warnings(result, document, value=value, left_out=left_out)


def _lines(found: dict[str, Any]) -> Iterator[bytes]:
    about = {name: found[name] for name in ("source", "salvaged") if name in found}
    return (serialize.json_line(about | each).encode() for each in found["items"])


def audit(document: Document, _: Item, result: Result[Any]) -> Result[Any]:
    found = document.audit()
    if found.declined:
        error = getattr(errors, found.declined)(found.reason, result.path)
        result = replace(result, status="declined", error=error)
    return _with_warnings(result, document, value=found)


def chunk(how: dict[str, Any], document: Document, _: Item, result: Result[Any]) -> Result[Any]:
    return _with_notices(result, document, document.chunks(**how))


def with_cover(strict: bool, document: Document, result: Result[Any]) -> Result[Any]:
    """Where a cover is opaque, the value is the class of its reason."""
    if not (reason := document.cover.reason):
        return result
    if strict:
        raise type(reason)(reason.message)
    warning = Diagnostic("opaque_cover", "the file", f"{type(reason).__name__}: {reason.message}")
    return replace(result, warnings=(warning,), value=type(reason).__name__)


def check(strict: bool, document: Document, _: Item, result: Result[Any]) -> Result[Any]:
    result = with_cover(strict, document, result)
    document.materialize()
    return result


def rebuild(
    strict: bool, output: Output | None, document: Document, _: Item, result: Result[Any]
) -> Result[Any]:
    """The value is the reason, and the file's bytes unless they went to `output`."""
    result, held = with_cover(strict, document, result), io.BytesIO()
    mode = viewed(document, lambda reading: reading.source.mode)
    with output(mode) if output else nullcontext(held) as file:
        document.materialize(file)
    return replace(result, value=(result.value, held.getvalue()))
