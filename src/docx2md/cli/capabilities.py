"""`docx2md capabilities`."""

import dataclasses
from importlib import resources
from typing import Annotated

import typer

from docx2md import serialize
from docx2md.audit import findings
from docx2md.audit.reports import REPORTS
from docx2md.cli import COMMANDS, console, options
from docx2md.errors import Error
from docx2md.limits import FIXED, Limits
from docx2md.observe import selectors
from docx2md.profile import PROFILES, Profile
from docx2md.reading import stories
from docx2md.version import VERSION
from docx2md.wml import numerals

app = options.new_app()


@app.command()
def capabilities(
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the JSON Schema of the records instead.")
    ] = False,
) -> None:
    """List selectors, formats, profiles, limits and exit codes as JSON."""
    if schema:
        console.write((resources.files("docx2md") / "schema.json").read_text(encoding="utf-8"))
        return
    offered = {
        name: {key: getattr(selector, key) for key in ("argument", "story", "formats", "options")}
        for name, selector in selectors.SELECTORS.items()
    }
    record = {
        "schema": "docx2md.capabilities/1",
        "version": VERSION,
        "commands": list(COMMANDS),
        "selectors": offered,
        "declined_selectors": {"page": "UnsupportedFeature"},
        "formats": selectors.FORMATS,
        "audit_formats": list(REPORTS),
        "findings": list(findings.KINDS),
        "stories": stories.KINDS,
        "number_formats": list(numerals.FORMATS),
        "profiles": {name: Profile(name).to_dict() for name in PROFILES},
        "limits": dataclasses.asdict(Limits()),
        "fixed_limits": FIXED,
        "exit_codes": {error.__name__: error.exit_code for error in Error.__subclasses__()},
    }
    console.write(serialize.json_document(record))
