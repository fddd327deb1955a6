"""The facade: a source in, any view of it out. A view's module is imported when it is used."""

# Each selector's name is also a `str`, which the last overload of `observe` takes.
# mypy: disable-error-code="overload-overlap"

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from threading import get_ident
from typing import (
    IO,
    TYPE_CHECKING,
    Any,
    Literal,
    Self,
    TypeAlias,
    TypedDict,
    TypeVar,
    Unpack,
    overload,
)

from docx2md.cover.records import Cover
from docx2md.errors import Error, NotFound, ResourceLimit, Usage
from docx2md.limits import FIXED, Limits
from docx2md.markdown import page
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Story, copied
from docx2md.opc.encryption import Password
from docx2md.profile import Profile, as_profile
from docx2md.reading import stories
from docx2md.reading.layers import File, Reading
from docx2md.storage.sources import Source, SourceLike, open_source

if TYPE_CHECKING:
    from docx2md import items
    from docx2md.audit.audits import Audit
    from docx2md.chunk.chunks import Chunk
    from docx2md.observe.observation import Observation
    from docx2md.reading.omissions import Notices
    from docx2md.scrub.receipts import Receipt

DESCRIPTOR_SUFFIX = ".docxcover"


_T = TypeVar("_T")
_Arg: TypeAlias = str | int | None


class _How(TypedDict, total=False):
    story: str | None
    locate: bool
    level: int | None
    regex: bool
    ignore_case: bool
    author: str | None


class Document:
    """One file under one profile. Get one from `docx2md.open` or `Archive.open`.

    Any bytes make a document, and can be rebuilt. An `Error` comes when you ask for their text.
    No view changes what another gives.
    """

    def __init__(
        self,
        source: Source,
        *,
        profile: Profile | str = "default",
        limits: Limits | None = None,
        salvage: bool = False,
        password: str | None = None,
    ) -> None:
        if not isinstance(limits, Limits | None):
            raise Usage(f"limits must be a docx2md.Limits, not {type(limits).__name__}")
        if not isinstance(password, str | None):
            raise Usage(f"a password is a str, not {type(password).__name__}")
        secret = None if password is None else Password(password)
        file = File(source, limits or Limits(), salvage, secret, {})
        self._reading = Reading(file, as_profile(profile))
        self._warnings: set[Diagnostic] = set()
        self._salvaged = False

    @property
    def path(self) -> str | None:
        """What the source was called, if it had a name."""
        return self._reading.source.path

    @property
    def length(self) -> int:
        """The file's size in bytes."""
        return self._reading.source.length

    @property
    def sha256(self) -> str:
        """The file's SHA-256, in hexadecimal."""
        return self._reading.source.sha256

    @property
    def profile(self) -> Profile:
        return self._reading.profile

    @property
    def cover(self) -> Cover:
        """The file's bytes as typed spans."""
        return self._reading.cover

    @property
    def salvaged(self) -> bool:
        """Whether the views so far were read from a damaged file, as `salvage` allows."""
        return self._salvaged

    @property
    def warnings(self) -> list[Diagnostic]:
        """What the views so far could not read, each with a typed reason and its part."""
        return sorted(self._warnings)

    def markdown(
        self,
        *,
        assets_dir: str | os.PathLike[str] | None = None,
        relative_to: str | os.PathLike[str] = ".",
        front_matter: bool = False,
        debug: bool = False,
        web_images: bool = False,
        overwrite: bool = False,
    ) -> str:
        """The document as GitHub-flavoured Markdown.

        With `assets_dir`, images are written there and linked from the folder `relative_to`.
        A file there that is not ours, or that was edited, is replaced only with `overwrite`.
        With `web_images`, those that a browser cannot show are also written as PNG.
        With `debug`, each thing that is not reproduced leaves an HTML comment.
        """
        folder = None if assets_dir is None else os.fspath(assets_dir)
        how = front_matter, debug, web_images, overwrite, page.owner_of(self.path, folder)
        with self._viewing() as reading:
            return page.write(reading, page.Page(folder, os.fspath(relative_to), *how))[0][""]

    def summary(self) -> dict[str, int]:
        """Counts of blocks, images, links and traces, under miku-docx2md's names."""
        from docx2md.markdown.summary import summarize

        with self._viewing() as reading:
            return summarize(reading)

    def left_out(self) -> dict[str, str]:
        """The kinds of text that the profile leaves out here, each with the flag that shows it."""
        from docx2md.reading.omissions import omissions

        with self._viewing() as reading:
            return omissions(reading)

    def story(self, story_id: str = "main") -> Story:
        """One story by its id, such as `footnote:2`. The profile's story switches do not apply."""
        with self._viewing() as reading:
            if ":" not in story_id and story_id not in ("main", "glossary"):
                raise Usage(f"{story_id!r} is not one story's id; observe('story') lists them")
            found = stories.select(reading.reader, story_id)
            if not found:
                raise NotFound(f"no story {story_id}")
            return copied(found[0])

    # fmt: off
    @overload
    def observe(self, selector: Literal["metadata"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Metadata]": ...
    @overload
    def observe(self, selector: Literal["text"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Text]": ...
    @overload
    def observe(self, selector: Literal["heading"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Heading]": ...
    @overload
    def observe(self, selector: Literal["outline"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.OutlineEntry]": ...
    @overload
    def observe(self, selector: Literal["tree"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Tree]": ...
    @overload
    def observe(self, selector: Literal["clause", "passage"], argument: _Arg, **how: Unpack[_How]
        ) -> "Observation[items.Excerpt]": ...
    @overload
    def observe(self, selector: Literal["definition"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Definition]": ...
    @overload
    def observe(self, selector: Literal["reference"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Reference]": ...
    @overload
    def observe(self, selector: Literal["review"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Edit]": ...
    @overload
    def observe(self, selector: Literal["block"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Block]": ...
    @overload
    def observe(self, selector: Literal["table"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Table]": ...
    @overload
    def observe(self, selector: Literal["cell"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Cell]": ...
    @overload
    def observe(self, selector: Literal["link"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Link]": ...
    @overload
    def observe(self, selector: Literal["resource"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Resource]": ...
    @overload
    def observe(self, selector: Literal["find"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Match]": ...
    @overload
    def observe(self, selector: Literal["story"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Story]": ...
    @overload
    def observe(self, selector: Literal["section"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Section]": ...
    @overload
    def observe(self, selector: Literal["bookmark"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Bookmark]": ...
    @overload
    def observe(self, selector: Literal["field"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Field]": ...
    @overload
    def observe(self, selector: Literal["comment"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Comment]": ...
    @overload
    def observe(self, selector: Literal["revision"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Revision]": ...
    @overload
    def observe(self, selector: Literal["part"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Part]": ...
    @overload
    def observe(self, selector: Literal["relationship"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Relationship]": ...
    @overload
    def observe(self, selector: Literal["member"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Member]": ...
    @overload
    def observe(self, selector: Literal["cover"], argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.Span]": ...
    @overload
    def observe(self, selector: str, argument: _Arg = None, **how: Unpack[_How]
        ) -> "Observation[items.AnyItem]": ...
    # fmt: on
    def observe(
        self,
        selector: str,
        argument: str | int | None = None,
        *,
        story: str | None = None,
        locate: bool = False,
        level: int | None = None,
        regex: bool = False,
        ignore_case: bool = False,
        author: str | None = None,
    ) -> "Observation[Any]":
        """Ask a precise question. `docx2md capabilities` lists the selectors."""
        from docx2md.observe import formats, observation, selectors

        def render(found: list[Any], name: str) -> Iterator[bytes]:
            with self._viewing() as reading:
                return formats.from_document(replace(query, reading=reading), found, name)

        given = None if argument is None else str(argument)
        options: dict[str, Any] = {
            "level": level,
            "regex": regex,
            "ignore_case": ignore_case,
            "author": author,
        }
        with self._viewing(locate) as reading:
            query = selectors.question(reading, selector, given, story, **options)
            return observation.observe(query, observation.Tie(render))

    def audit(self) -> "Audit":
        """What the file holds that a reader would not see. A declined file has an audit too."""
        from docx2md.audit.audits import audit

        with self._viewing() as reading:
            return audit(reading)

    def scrub(
        self,
        out: str | os.PathLike[str],
        *,
        tracked: str = "final",
        keep: Iterable[str] = (),
        overwrite: bool = False,
    ) -> "Receipt":
        """Write a copy with nothing in it that a reader would not see, but the findings to `keep`.

        Raises `Unsafe`, and writes nothing, if that cannot be proved or a person has to decide.
        """
        from docx2md.scrub import copies

        keep = copies.checked(tracked, keep)
        with self._viewing() as reading:
            copies.check_target(target := os.fspath(out), self.path, keep)
            made = copies.make(reading, tracked, keep)
            return copies.write(*made, target, reading.source.mode, overwrite=overwrite)

    def chunks(
        self,
        max_chars: int | None = None,
        *,
        max_tokens: int | None = None,
        count: Callable[[str], int] | None = None,
    ) -> "list[Chunk]":
        """The Markdown in pieces for retrieval.

        No `text` is longer than `max_chars`, which is 2000 unless there is a `max_tokens`. That
        bounds `embed_text`, by what `count` gives for it.
        """
        from docx2md.chunk.chunks import chunks
        from docx2md.chunk.sizes import Limit

        with self._viewing() as reading:
            return chunks(reading, Limit.checked(max_chars, max_tokens, count))

    def materialize(self, file: IO[bytes] | None = None) -> None:
        """Rebuild the file from its cover, into `file` if one is given, and verify it.

        What was written is the original only if this returns.
        """
        from docx2md.cover.rebuild import round_trip

        with self._viewing() as reading:
            round_trip(reading.cover.spans, reading.source, file)

    def close(self) -> None:
        self._reading.source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _viewing(self, locate: bool = False, profile: Profile | None = None) -> Iterator[Reading]:
        """A reading for one view. Keep its warnings, and name the file in its error."""
        reading = self._reading.afresh(profile, locate=locate)
        try:
            with _collector_paused():
                yield reading
        except Error as error:
            error.path = error.path or self.path
            raise
        except RecursionError:  # Each part is within the limit, but documents nest too.
            raise ResourceLimit(
                f"together, the parts nest past the fixed limit xml_depth of {FIXED['xml_depth']}",
                self.path,
            ) from None
        except MemoryError:
            raise ResourceLimit("there is not enough memory to read it", self.path) from None
        finally:
            self._warnings.update(reading.diagnostics())
            self._salvaged |= reading.salvaged


def open(
    source: SourceLike,
    *,
    profile: Profile | str = "default",
    limits: Limits | None = None,
    salvage: bool = False,
    descriptor: bool = False,
    password: str | None = None,
) -> Document:
    """Open a path, URL, bytes or binary file. What it holds is judged when a view is asked for.

    With `salvage`, a damaged file gives what can be read of it. A path that ends in `.docxcover`,
    or any source with `descriptor`, stands for the file that it describes. A `password` is used
    only if the file is encrypted.
    """
    profile = as_profile(profile)
    found = described(open_source(source), descriptor)
    return Document(found, profile=profile, limits=limits, salvage=salvage, password=password)


def notices_of(document: Document, *, has_pictures: bool) -> "Notices":
    """What a command tells of its Markdown, which `has_pictures` if there is an assets folder."""
    from docx2md.reading.omissions import notices

    with document._viewing() as reading:
        return notices(reading, has_pictures)


def viewed(document: Document, view: Callable[[Reading], _T], profile: Profile | None = None) -> _T:
    """A view that is no part of the public interface, under its own profile or another."""
    with document._viewing(profile=profile) as reading:
        return view(reading)


def under(document: Document, profile: Profile) -> Document:
    """The same open file under another profile."""
    other = copy(document)
    other._reading = document._reading.afresh(profile)
    return other


def described(source: Source, descriptor: bool) -> Source:
    """The file that `source` describes, if it is a descriptor by its name or by `descriptor`."""
    if not (descriptor or (source.path or "").lower().endswith(DESCRIPTOR_SUFFIX)):
        return source
    from docx2md.cover.descriptor import open_descriptor

    try:
        return open_descriptor(source)
    except Error:
        source.close()
        raise


def to_markdown(source: SourceLike, profile: Profile | str = "default") -> str:
    """A Word file as GitHub-flavoured Markdown."""
    with _collector_paused():  # Until the model is freed, so that it is never walked at all.
        document = open(source, profile=profile)
        with document:
            markdown = document.markdown()
        del document
    return markdown


_pausers: set[int] = set()
"""The threads that have paused the collector."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The model has no cycles, yet walking it as it grows makes reading 15% slower."""
    if collecting := gc.isenabled():  # Only the thread that paused it resumes it.
        _pausers.add(get_ident())
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
            _pausers.discard(get_ident())


if hasattr(os, "register_at_fork"):  # The thread that paused it is not in the child to resume it.
    os.register_at_fork(after_in_child=lambda: gc.enable() if _pausers else None)
