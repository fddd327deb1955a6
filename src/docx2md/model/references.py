"""Where a part lies. A file can hold other documents, and each has parts of its own."""

from typing import NamedTuple, Self


class Import(NamedTuple):
    """A document that lies in the member `ordinal` of the file, or of another import."""

    prefix: str
    """What sets the names of its parts and notes apart, such as `word/letter.docx!`."""
    ordinal: int
    host: "Import | None"


class PartName(str):
    """A part. It is a string, the name that users see, but that is never taken apart."""

    name: str
    within: Import | None

    def __new__(cls, name: str, within: Import | None = None) -> Self:
        self = super().__new__(cls, within.prefix + name if within else name)
        self.name, self.within = name, within
        return self

    def __getnewargs__(self) -> tuple[str, Import | None]:  # type: ignore[override]
        return self.name, self.within
