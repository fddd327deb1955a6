"""What is done with one document, for each command whose result is a value."""

import io
import sys
from abc import abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import IO, TYPE_CHECKING, Any, NamedTuple, TypeAlias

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

if TYPE_CHECKING:
    from docx2md.observe.observation import Observation

Output: TypeAlias = Callable[[], AbstractContextManager[IO[bytes]]]
"""Opens where a result goes, so that one of any size is not held. It cannot cross to a worker."""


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
        how: dict[str, Any] = {
            "profile": self.profile,
            "limits": self.limits,
            "salvage": self.salvage,
        }
        return Document(source, **how, password=self.password.text if self.password else None)


@dataclass(frozen=True, eq=False, repr=False)
class DocumentTask(Task):
    opener: Opener

    def run(self, item: Item) -> Result[Any]:
        known = Result[Any]("ok", urls.without_secrets(item.path))
        try:
            with self.opener.open(item) as document:
                known = Result("ok", document.path or item.path, document.sha256, document.length)
                if item.is_any_file and (name := _other_format(document)):
                    said = f"not a Word document: {name}"
                    return self.other(document, item, replace(known, status="skipped", note=said))
                return self.read(document, item, known)
        except Error as error:
            return replace(known, status="declined", error=declined(known.path, error).error)

    def other(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        """For a file in a folder that neither its name nor its content makes a document."""
        return result

    @abstractmethod
    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        """`result`, which names the source, with the rest filled in."""


def _other_format(document: Document) -> str | None:
    from docx2md.reading.formats import UNREAD_DOCUMENTS, WORD, identify

    name = viewed(document, identify).name
    return None if name in WORD | UNREAD_DOCUMENTS | {"damaged zip"} else name


def _with_warnings(result: Result[Any], document: Document, **more: Any) -> Result[Any]:
    return replace(result, warnings=tuple(document.warnings), salvaged=document.salvaged, **more)


def _withheld(document: Document, found: "Observation[Any]") -> dict[str, str]:
    """An answer may lack text that the profile's other switches would not explain."""
    from docx2md.reading.omissions import withheld

    story = found.selector["story"]
    return viewed(document, lambda reading: withheld(reading, story)) if story else {}


def _with_notices(
    result: Result[Any], document: Document, value: object, *, has_pictures: bool = False
) -> Result[Any]:
    notices = notices_of(document, has_pictures=has_pictures)
    return _with_warnings(result, document, value=value, **notices._asdict())


@dataclass(frozen=True, eq=False, repr=False)
class Writing(DocumentTask):
    """The value is the Markdown, and its `summary` if that is wanted."""

    how: page.Page
    summary: bool

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        text, _ = viewed(document, lambda reading: page.write(reading, self.how))
        value = text, document.summary() if self.summary else None
        return _with_notices(result, document, value, has_pictures=bool(self.how.assets_dir))


@dataclass(frozen=True, eq=False, repr=False)
class Observing(DocumentTask):
    """The value is how many clauses or passages matched."""

    selector: str
    argument: str | None
    how: dict[str, Any]
    format: str
    output: Output

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        found = document.observe(self.selector, self.argument, **self.how)
        pieces = found.render(self.format)
        with self.output() as file:
            file.writelines(pieces)
        matches = getattr(found[-1], "match", 1) if found else 0
        return _with_warnings(result, document, value=matches, left_out=_withheld(document, found))


@dataclass(frozen=True, eq=False, repr=False)
class Gathering(DocumentTask):
    """One question to each of many documents. The value is its items as JSON Lines."""

    selector: str
    argument: str | None
    how: dict[str, Any]

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        try:
            asked = document.observe(self.selector, self.argument, **self.how)
        except NotFound as error:  # Most documents will lack any one clause.
            return replace(result, status="skipped", note=error.message)
        found = asked.to_dict()
        about = {name: found[name] for name in ("source", "salvaged") if name in found}
        lines = "".join(serialize.json_line(about | each) for each in found["items"])
        return _with_warnings(
            result, document, value=lines.encode(), left_out=_withheld(document, asked)
        )


class Auditing(DocumentTask):
    def other(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        return replace(result, value=self.read(document, item, result).value)

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        audit = document.audit()
        if audit.declined:
            error = getattr(errors, audit.declined)(audit.reason, result.path)
            result = replace(result, status="declined", error=error)
        return _with_warnings(result, document, value=audit)


@dataclass(frozen=True, eq=False, repr=False)
class Chunking(DocumentTask):
    max_chars: int

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        chunks = document.chunks(self.max_chars)
        return _with_notices(result, document, chunks)


@dataclass(frozen=True, eq=False, repr=False)
class Materializing(DocumentTask):
    """Where a cover is opaque, the value is the class of its reason."""

    strict: bool

    def other(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        return self.read(document, item, replace(result, status="ok", note=None))

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        if reason := document.cover.reason:
            if self.strict:
                raise type(reason)(reason.message)
            said = f"{type(reason).__name__}: {reason.message}"
            warnings = (Diagnostic("opaque_cover", "the file", said),)
            result = replace(result, warnings=warnings, value=type(reason).__name__)
        return self.rebuild(document, item, result)

    def rebuild(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        document.materialize()
        return result


@dataclass(frozen=True, eq=False, repr=False)
class Rebuilding(Materializing):
    """The value is the reason, and the file's bytes unless they went to `output`."""

    output: Callable[[int | None], AbstractContextManager[IO[bytes]]] | None
    """As `Output`, given the source's permissions."""

    def rebuild(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        held = io.BytesIO()
        mode = viewed(document, lambda reading: reading.source.mode)
        with self.output(mode) if self.output else nullcontext(held) as file:
            document.materialize(file)
        return replace(result, value=(result.value, held.getvalue()))
