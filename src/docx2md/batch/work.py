"""What crosses between processes: a task and its items one way, and results the other."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from docx2md.errors import Error, Io
from docx2md.model.annotations import Diagnostic
from docx2md.storage import urls

SCHEMA = "docx2md.report/1"

T = TypeVar("T", covariant=True)

UNCHANGED = "unchanged"
"""The `note` of a file that was skipped because its output is up to date."""


@dataclass(frozen=True)
class Result(Generic[T]):
    """What became of one file in a run over many."""

    status: Literal["ok", "skipped", "declined"]
    path: str
    sha256: str | None = None
    """None, as is `length`, if the file was not read."""
    length: int | None = None
    value: T | None = None
    """What was asked for, where that is not a file."""
    output: str | None = None
    """Where its output is, from the output folder."""
    error: Error | None = None
    note: str | None = None
    """Why it was skipped, or what was done."""
    warnings: tuple[Diagnostic, ...] = ()
    salvaged: bool = False
    left_out: dict[str, str] = field(default_factory=dict, hash=False)
    """As `Document.left_out`, where text was asked for."""
    pictures: int = 0
    """How many were left out, for want of an assets folder."""
    concealed: int = 0
    """How many characters of its text are white, blacked out or tiny on the page."""
    lacks_headings: bool = False
    """It is long and declares no headings, so the `readable` profile may find some."""
    diagrams: int = 0
    """How many are made of shapes, of which only the labels are written."""

    def to_dict(self) -> dict[str, Any]:
        """The record that `--report` writes."""
        return {
            "schema": SCHEMA,
            "source": {"path": self.path, "sha256": self.sha256, "length": self.length},
            "status": self.status,
            "error": type(self.error).__name__ if self.error else None,
            "message": self.error.message if self.error else self.note,
            "output": self.output,
            "warnings": [warning._asdict() for warning in self.warnings],
            "salvaged": self.salvaged,
            "left_out": self.left_out,
            "pictures_left_out": self.pictures,
            "concealed_characters": self.concealed,
            "diagrams": self.diagrams,
            "lacks_headings": self.lacks_headings,
        }


class Item(NamedTuple):
    """One file to work on."""

    path: str
    """What the user calls it."""
    place: str
    """What to open. It does not depend on a working folder, which a cluster does not share."""
    output: str = ""
    """Where its output goes, from the output folder, with `/` between names."""
    detail: Any = None
    """Whatever else the task needs to know of it."""
    is_any_file: bool = False
    """Nothing says that it is a document, so it is no failure if it is not."""


Step: TypeAlias = Item | Result[Any]
"""An item, or the result of a file that needs no work."""


class Task(ABC):
    """What to do with each item. It may be done twice, if a cluster loses the first result."""

    bundles_ahead = 16
    """How far each worker may run ahead of a slow file, whose result has to come out first."""

    @abstractmethod
    def run(self, item: Item) -> Result[Any]:
        """An `Error` that is raised, and not returned in the result, ends the whole run."""

    def tidy(self, item: Item) -> None:  # noqa: B027 - most tasks write nothing
        """Remove what a worker left half written, if it was killed over `item`."""


def declined(path: str, error: Error) -> Result[Any]:
    """The result for a file that gave `error`. Its message keeps any other file that it names.

    An outage is no fault of the file's, so it is raised, and ends the run.
    """
    if isinstance(error, Io) and error.is_outage:
        raise error
    path = urls.without_secrets(path)
    message = error.message if error.path in (None, path) else str(error)
    return Result("declined", path, error=type(error)(message, path))
