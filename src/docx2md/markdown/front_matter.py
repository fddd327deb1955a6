"""YAML front matter. Every value is written as JSON, which YAML reads as the same value."""

from collections.abc import Mapping

from docx2md import terminal


def front_matter(fields: Mapping[str, object]) -> str:
    lines = (f"{name}: {_scalar(value)}\n" for name, value in fields.items() if value is not None)
    return f"---\n{''.join(lines)}---\n\n"


def _scalar(value: object) -> str:
    # A viewer that knows no front matter shows it as Markdown, so it must hold no tag or link.
    # YAML does not allow the last three at all.
    return (
        terminal.json_text(value)
        .translate({ord(c): f"\\u{ord(c):04x}" for c in "<\ufeff\ufffe\uffff"})
        .replace("](", "]\\u0028")
    )
