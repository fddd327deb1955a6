"""The facade: a source in, any view of it out. A view's module is imported when it is used."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, Self

from docx2md.cover.records import Cover
from docx2md.errors import Error, NotFound, ResourceLimit, Usage
from docx2md.limits import FIXED, Limits
from docx2md.markdown.writer import Writer
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Story
from docx2md.profile import Profile
from docx2md.reading import stories
from docx2md.reading.layers import Reading
from docx2md.storage.sources import Source, SourceLike, open_source

if TYPE_CHECKING:
    from docx2md.audit.audits import Audit
    from docx2md.chunk.chunks import Chunk
    from docx2md.observe.observation import Observation

DESCRIPTOR_SUFFIX = ".docxcover"

_SALVAGE_NOTICE = "> **Salvaged** from a damaged file: text may be missing or wrong.\n\n"


class Document:
    """One file under one profile. Get one from `docx2md.open` or `Archive.open`.

    Any bytes make a document, which can be rebuilt. A view that cannot be had raises an `Error`.
    """

    def __init__(
        self,
        source: Source,
        *,
        profile: Profile | str = "default",
        limits: Limits | None = None,
        salvage: bool = False,
    ) -> None:
        profile = profile if isinstance(profile, Profile) else Profile(profile)
        if not isinstance(limits, Limits | None):
            raise Usage(f"limits must be a docx2md.Limits, not {type(limits).__name__}")
        self._reading = Reading(source, profile, limits or Limits(), salvage=salvage)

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
        return self._reading.salvaged

    @property
    def warnings(self) -> list[Diagnostic]:
        """What the views so far could not read, each with a typed reason and its part."""
        return list(self._reading.diagnostics())

    def markdown(
        self,
        *,
        assets_dir: str | os.PathLike[str] | None = None,
        relative_to: str | os.PathLike[str] = ".",
        front_matter: bool = False,
        debug: bool = False,
    ) -> str:
        """The document as GitHub-flavoured Markdown.

        With `assets_dir`, images are written there and linked from the folder `relative_to`.
        With `debug`, each thing that is not reproduced leaves an HTML comment.
        """
        reading, images = self._reading, None
        with self._viewing():
            if assets_dir is not None:
                from docx2md.markdown.assets import write_assets

                images = write_assets(reading, os.fspath(assets_dir), os.fspath(relative_to))
            text = Writer(reading.selection, reading.profile, images=images, debug=debug).document()
            if reading.salvaged:
                text = _SALVAGE_NOTICE + text
            if front_matter:
                from docx2md.markdown.front_matter import front_matter as yaml

                text = yaml(reading) + text
            return text

    def summary(self) -> dict[str, int]:
        """Counts of blocks, images, links and traces, under miku-docx2md's names."""
        from docx2md.markdown.summary import summarize

        with self._viewing():
            return summarize(Writer(self._reading.selection, self.profile))

    def left_out(self) -> dict[str, str]:
        """The kinds of text that the profile leaves out here, each with the flag that shows it."""
        from docx2md.reading.omissions import omissions

        with self._viewing():
            return omissions(self._reading)

    def story(self, story_id: str = "main") -> Story:
        """One story by its id, such as `footnote:2`. The profile's story switches do not apply."""
        with self._viewing():
            if ":" not in story_id and story_id not in ("main", "glossary"):
                raise Usage(f"{story_id!r} is not one story's id; observe('story') lists them")
            found = stories.select(self._reading.reader, story_id)
            if not found:
                raise NotFound(f"no story {story_id}")
            return found[0]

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
    ) -> "Observation":
        """Ask a precise question. `docx2md capabilities` lists the selectors."""
        from docx2md.observe.query import Query
        from docx2md.observe.selectors import observe

        given = None if argument is None else str(argument)
        with self._viewing():
            query = Query(self._reading, selector, given, story, locate, level, regex, ignore_case)
            return observe(query)

    def audit(self) -> "Audit":
        """What the file holds that a reader would not see. A declined file has an audit too."""
        from docx2md.audit.audits import audit

        with self._viewing():
            return audit(self._reading)

    def chunks(self, max_chars: int = 2000) -> "list[Chunk]":
        """The Markdown in pieces for retrieval, none longer than `max_chars`."""
        from docx2md.chunk.chunks import chunks

        with self._viewing():
            return chunks(self._reading, max_chars)

    def materialize(self, file: IO[bytes] | None = None) -> None:
        """Rebuild the file from its cover, into `file` if one is given, and verify it.

        What was written is the original only if this returns.
        """
        from docx2md.cover.rebuild import round_trip

        with self._viewing():
            round_trip(self.cover.spans, self._reading.source, file)

    def close(self) -> None:
        self._reading.source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _viewing(self) -> Iterator[None]:
        """Name the file in whatever error a view ends with."""
        try:
            with _collector_paused():
                yield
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


def open(
    source: SourceLike,
    *,
    profile: Profile | str = "default",
    limits: Limits | None = None,
    salvage: bool = False,
    descriptor: bool = False,
) -> Document:
    """Open a path, URL, bytes or binary file. What it holds is judged when a view is asked for.

    With `salvage`, a damaged file gives what can be read of it. A path that ends in `.docxcover`,
    or any source with `descriptor`, stands for the file that it describes.
    """
    profile = profile if isinstance(profile, Profile) else Profile(profile)
    return Document(
        described(open_source(source), descriptor), profile=profile, limits=limits, salvage=salvage
    )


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


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The model has no cycles, yet the collector would walk it again and again as it grows."""
    collecting = gc.isenabled()
    if collecting:  # Only the thread that paused it resumes it.
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
