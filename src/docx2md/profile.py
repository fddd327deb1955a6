"""Named, versioned sets of reading options. Only this module knows the profiles by name."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from docx2md import style_map as style_maps
from docx2md.errors import Usage

VERSION = 2
"""That of every profile. It rises with a release whose output differs."""


class Rules(NamedTuple):
    """How a document is understood. The defaults are what Word does."""

    marks: frozenset[str] | None = None
    """The only marks that are read, if not all."""
    toggles_flip: bool = True
    """Across kinds of style, so that italic within italic is upright (§17.7.3)."""
    mark_formats_runs: bool = False
    """The properties of the paragraph's mark apply to its text too."""
    style_outranks_outline: bool = False
    """A heading's level is that of its style's name, then its style, and only then its own."""
    style_roles: bool = True
    """Styles make quotations and code, and a heading does not restate its style's marks."""
    objects: bool = True
    """Embedded objects are read, and one that cannot be leaves its name."""
    stored_pictures: bool = False
    """A picture is written with the bytes that are stored, and not as it is shown."""
    indents_nest: bool = True
    """Indents put one list inside another, and a paragraph inside the list that it interrupts."""


class Dialect(NamedTuple):
    """How Markdown spells what was understood. The defaults are `classic`, for GitHub."""

    labels: bool = True
    """Word's own labels are written. Otherwise every number is `1.`, and no other is shown."""
    tight_lists: bool = True
    cell_lists_by_depth: bool = True
    """In a cell, an item is indented by its depth, and not by its level in Word."""
    bridged_spaces: bool = True
    """`**a** **b**` is written `**a b**`."""
    all_anchors: bool = True
    """Each bookmark that is named or linked to has one. Otherwise only the body's named ones."""
    all_pictures: bool = True
    """A picture is linked even with no alt text, and its alt text keeps any brackets."""
    only_github: bool = True
    """Escapes, lists and fences need suit only GitHub, and not Python-Markdown and MDX too."""
    line_break: str = "<br>"
    unlinked_anchors: bool = True
    underline: bool = True
    page_numbers: bool = True
    """Those in a table of contents."""
    cell_markers: bool = True
    """In a cell, a heading has its `##` and an item its `-`, though they show as text."""
    review_details: bool = False
    """A change names its author and date, and a comment quotes its range and holds its replies."""
    breaks_in_headings: bool = True
    bookmark_names: bool = True
    """An anchor has its bookmark's name, and not the words of its heading."""
    aligned_columns: bool = False
    sized_picture: str = ""
    """A template for a picture with its width in pixels, if a width can be given."""
    quoted_math: bool = True
    """GitHub's backticks and fences keep LaTeX from the Markdown parser. The others read none."""
    markdown_in_html: str | None = None
    """If links, pictures and equations in HTML are Markdown, the attribute that each block needs.

    A site generator finds their targets only there.
    """
    admonition: tuple[str, str] = ("> [!{upper}]\n", "> ")
    """A template for its first line, and the prefix of the others."""


_PORTABLE: dict[str, Any] = {
    "only_github": False,
    "line_break": "<br />",
    "unlinked_anchors": False,
    "underline": False,
    "page_numbers": False,
    "cell_markers": False,
    "review_details": True,
    "breaks_in_headings": False,
    "bookmark_names": False,
    "aligned_columns": True,
    "sized_picture": '<img src="{src}" alt="{alt}" width="{width}" />',
}
_DIALECTS: dict[str, dict[str, Any]] = {
    "classic": {},
    "portable": _PORTABLE,
    "mkdocs": {
        **_PORTABLE,
        "sized_picture": '{markdown}{{ width="{width}" }}',
        "quoted_math": False,
        "markdown_in_html": ' markdown="1"',
        "admonition": ("!!! {lower}\n\n", "    "),
    },
    "mdx": {
        **_PORTABLE,
        "sized_picture": "<span style={{{{display: 'inline-block', maxWidth: {width}}}}}>"
        "{markdown}</span>",
        "quoted_math": False,
        "markdown_in_html": "",
        "admonition": ("> **{title}**\n>\n", "> "),
    },
}


class _Named(NamedTuple):
    options: dict[str, str | bool]
    """Those that differ from their defaults."""
    rules: Rules = Rules()
    dialect: Dialect = Dialect()


_EVERYTHING = {"comments": True, "headers": True, "hidden": True, "concealed": True}
PROFILES = {
    "default": _Named({}),
    "readable": _Named(
        {"infer": True, "dialect": "portable", "tables": "html", "picture_text": True}
    ),
    "full": _Named(_EVERYTHING | {"tracked": "all"}),
    "miku": _Named(
        {"notes": False, "hidden": True, "concealed": True},
        Rules(
            marks=frozenset({"bold", "italic", "strike", "underline"}),
            toggles_flip=False,
            mark_formats_runs=True,
            style_outranks_outline=True,
            style_roles=False,
            objects=False,
            stored_pictures=True,
            indents_nest=False,
        ),
        Dialect(
            labels=False,
            tight_lists=False,
            cell_lists_by_depth=False,
            bridged_spaces=False,
            all_anchors=False,
            all_pictures=False,
        ),
    ),
}
SWITCHES = {
    **dict.fromkeys(("header", "footer"), "headers"),
    **dict.fromkeys(("footnote", "endnote"), "notes"),
    "comment": "comments",
    "textbox": "text_boxes",
}
"""The option that shows each kind of story. The other kinds have none."""


class Option(NamedTuple):
    default: str | bool
    choices: tuple[str | bool, ...]
    help: str


def _option(default: str | bool, help: str, *others: str) -> Any:
    about = Option(default, (default, *others) if others else (True, False), help)
    return field(default=None, kw_only=True, metadata={"option": about})


@dataclass(frozen=True)
class Profile:
    """A profile by name, with any options changed: `Profile("full", hidden=False)`."""

    name: str = "default"
    version: int = field(default=VERSION, kw_only=True)
    tracked: str = _option(
        "final", "Accept tracked changes, reject them, or show both.", "original", "all"
    )
    fields: str = _option("result", "Show a field's result, its code, or both.", "code", "both")
    notes: bool = _option(True, "Footnotes and endnotes.")
    text_boxes: bool = _option(True, "Text boxes.")
    comments: bool = _option(False, "Comments, as footnotes.")
    headers: bool = _option(False, "Headers and footers.")
    hidden: bool = _option(False, "Hidden text and form prompts.")
    infer: bool = _option(False, "Take headings, lists, quotations and code from their look.")
    dialect: str = _option(
        "classic", "The renderer to write for; portable is safe in all.", *[*_DIALECTS][1:]
    )
    tables: str = _option("marks", "How merged cells are written.", "html", "repeat")
    picture_text: bool = _option(False, "Words in EMF and WMF pictures.")
    concealed: bool = _option(False, "White, blacked-out and other unseen content.")
    style_map: style_maps.Given = field(default=(), kw_only=True)
    """A TOML file or a dict, from a style's name to its role. It is kept as sorted pairs."""

    def __new__(cls, name: str = "default", **given: object) -> Self:
        for option in given.keys() - {"version", "style_map", *OPTIONS}:
            raise Usage(
                f"no profile option {option!r}; choose from {', '.join(OPTIONS)}, style_map"
            )
        return super().__new__(cls)

    def __post_init__(self) -> None:
        if self.name not in PROFILES:
            raise Usage(f"no profile {self.name!r}; choose from {', '.join(PROFILES)}")
        if self.version != VERSION:
            raise Usage(f"the profile {self.name} has only version {VERSION}, not {self.version!r}")
        for name, (default, choices, _) in OPTIONS.items():
            value = vars(self)[name]
            value = PROFILES[self.name].options.get(name, default) if value is None else value
            if value not in choices:
                raise Usage(f"{name} is one of {', '.join(map(str, choices))}, not {value!r}")
            vars(self)[name] = choices[choices.index(value)]  # So that 1 hashes as True does.
        vars(self)["style_map"] = style_maps.pairs(() if self.style_map is None else self.style_map)

    @property
    def options(self) -> dict[str, Any]:
        """Every option with its value."""
        found = {option: getattr(self, option) for option in OPTIONS}
        return found | {"style_map": dict(vars(self)["style_map"])}

    @property
    def hash(self) -> str:
        return canonical_hash({"name": self.name, "version": self.version, "options": self.options})

    def to_dict(self) -> dict[str, Any]:
        """The `profile` field of a record."""
        return {
            "name": self.name,
            "version": self.version,
            "hash": self.hash,
            "options": self.options,
        }


OPTIONS: dict[str, Option] = {f.name: f.metadata["option"] for f in fields(Profile) if f.metadata}


def rules_of(profile: Profile) -> Rules:
    return PROFILES[profile.name].rules


def dialect_of(profile: Profile) -> Dialect:
    return PROFILES[profile.name].dialect._replace(**_DIALECTS[profile.dialect])


def is_shown(profile: Profile, story_kind: str) -> bool:
    return story_kind not in SWITCHES or bool(getattr(profile, SWITCHES[story_kind]))


def as_profile(profile: Profile | str) -> Profile:
    return profile if isinstance(profile, Profile) else Profile(profile)


def canonical_hash(value: object) -> str:
    """The SHA-256 of `value` as JSON with sorted keys, no spaces and only ASCII."""
    import hashlib
    import json

    text = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
