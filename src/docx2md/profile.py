"""Named, versioned sets of reading options."""

from dataclasses import dataclass
from typing import Any, Literal

from docx2md.errors import Usage

_DEFAULT = {
    "tracked": "final",
    "fields": "result",
    "notes": True,
    "text_boxes": True,
    "comments": False,
    "headers": False,
    "hidden": False,
}
PROFILES = {
    "default": _DEFAULT,
    "full": _DEFAULT | {"tracked": "all", "comments": True, "headers": True, "hidden": True},
    "miku": _DEFAULT | {"notes": False, "hidden": True},
}
CHOICES = {"tracked": ("final", "original", "all"), "fields": ("result", "code", "both")}


@dataclass(frozen=True, init=False)
class Profile:
    """A profile by name, with any options changed: `Profile("full", hidden=False)`."""

    name: str
    version: int
    tracked: Literal["final", "original", "all"]
    fields: Literal["result", "code", "both"]
    notes: bool
    text_boxes: bool
    comments: bool
    headers: bool
    hidden: bool

    def __init__(self, name: str = "default", **options: str | bool) -> None:
        if name not in PROFILES:
            raise Usage(f"no profile {name!r}; choose from {', '.join(PROFILES)}")
        for option, value in options.items():
            if option not in _DEFAULT:
                raise Usage(f"no profile option {option!r}; choose from {', '.join(_DEFAULT)}")
            choices = CHOICES.get(option, (True, False))
            if value not in choices:
                raise Usage(f"{option} is one of {', '.join(map(str, choices))}, not {value!r}")
        vars(self).update(PROFILES[name], name=name, version=1, **options)

    @property
    def options(self) -> dict[str, str | bool]:
        """Every option with its value."""
        return {option: getattr(self, option) for option in _DEFAULT}

    @property
    def hash(self) -> str:
        """Covers only the options that were changed, so that a new option moves no stored hash."""
        own = PROFILES[self.name]
        changed = {option: value for option, value in self.options.items() if value != own[option]}
        return canonical_hash({"name": self.name, "version": self.version, "options": changed})

    def to_dict(self) -> dict[str, Any]:
        """The `profile` field of a record."""
        return {
            "name": self.name,
            "version": self.version,
            "hash": self.hash,
            "options": self.options,
        }


def canonical_hash(value: object) -> str:
    """The SHA-256 of `value` as JSON with sorted keys, no spaces and only ASCII."""
    import hashlib
    import json

    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
