"""Write src/docx2md/schema.json from the result classes: `python tests/make_schema.py`."""

import dataclasses
import json
import types
import typing
from pathlib import Path

from docx2md import Change, Event
from docx2md.audit import audits as audit
from docx2md.chunk import chunks
from docx2md.compare import BrokenReference
from docx2md.observe import selectors
from docx2md.scrub import receipts

TARGET = Path(__file__).parents[1] / "src/docx2md/schema.json"
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
HASH = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
TEXT, STATUS = {"type": "string"}, {"enum": ["ok", "skipped", "declined"]}
TEXT_OR_NULL = {"type": ["string", "null"]}
ADDED_OR_OPTIONAL = [
    *(
        "xml_span",
        "raw_span",
        "header_offset",
        "path",
        "operator",
        "note",
        "version",
        "copied_from",
    ),
    *("examined", "modified", "properties", "text_sha256", "words", "resolved", "embed_text"),
]


def reference(name):
    return {"$ref": f"#/$defs/{name}"}


def record(optional=(), **properties):
    """Later releases may add fields, so unknown ones are allowed."""
    required = [name for name in properties if name not in optional]
    return {"type": "object", "required": required, "properties": properties}


def describe(hint, definitions):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint in SCALARS:
        return {"type": SCALARS[hint]}
    if origin is typing.Literal:
        return {"enum": list(arguments)}
    if origin in (types.UnionType, typing.Union):
        if all(argument in SCALARS for argument in arguments):
            return {"type": [SCALARS[argument] for argument in arguments]}
        return {"anyOf": [describe(argument, definitions) for argument in arguments]}
    if origin is dict:
        return {"type": "object", "additionalProperties": describe(arguments[1], definitions)}
    if origin in (list, tuple):
        pair = {"minItems": 2, "maxItems": 2} if origin is tuple else {}
        if len(set(arguments) - {...}) > 1:
            each = [describe(argument, definitions) for argument in arguments]
            return {"type": "array", "prefixItems": each, **pair}
        return {"type": "array", "items": describe(arguments[0], definitions), **pair}
    if hint.__name__ in definitions:  # A node holds nodes.
        return reference(hint.__name__)
    hints, definitions[hint.__name__] = typing.get_type_hints(hint), None
    definitions[hint.__name__] = record(
        getattr(hint, "ONLY_IF_KNOWN", ADDED_OR_OPTIONAL),
        **{
            field.name: reference(field.name)
            if hints[field.name] == dict[str, typing.Any]
            else describe(hints[field.name], definitions)
            for field in dataclasses.fields(hint)
        },
    )
    return reference(hint.__name__)


def schema():
    definitions = {
        "source": record(
            path=TEXT_OR_NULL, sha256=HASH | TEXT_OR_NULL, length={"type": ["integer", "null"]}
        ),
        "profile": record(
            name={"type": "string"},
            version={"type": "integer"},
            hash=HASH,
            options={"type": "object"},
        ),
    }
    by_selector = [
        {
            "if": {"properties": {"selector": {"properties": {"kind": {"const": name}}}}},
            "then": {"properties": {"items": {"items": describe(item, definitions)}}},
        }
        for name, selector in selectors.SELECTORS.items()
        for item in typing.get_args(typing.get_type_hints(selector.answer)["return"])
    ]
    envelope = record(
        ["salvaged"],
        source=reference("source"),
        profile=reference("profile"),
        selector=record(
            kind={"enum": list(selectors.SELECTORS)},
            argument=TEXT_OR_NULL,
            story=TEXT_OR_NULL,
            id=HASH,
        ),
        salvaged={"type": "boolean"},
        items={"type": "array"},
    )
    records = {
        "docx2md.observation/1": envelope | {"allOf": by_selector},
        audit.Audit.SCHEMA: describe(audit.Audit, definitions),
        receipts.Receipt.SCHEMA: record(
            source=reference("source"),
            copy=reference("source"),
            **dict.fromkeys(["removed", "kept"], describe(list[receipts.Tally], definitions)),
        ),
        chunks.Chunk.SCHEMA: describe(chunks.Chunk, definitions),
        "docx2md.report/1": record(
            ["left_out", "pictures_left_out", "concealed_characters", "lacks_headings", "diagrams"],
            source=reference("source"),
            status=STATUS,
            **dict.fromkeys(["error", "message", "output"], TEXT_OR_NULL),
            warnings={
                "type": "array",
                "items": record(
                    **{name: {"type": "string"} for name in ("reason", "part", "detail")}
                ),
            },
            salvaged={"type": "boolean"},
            pictures_left_out={"type": "integer"},
            concealed_characters={"type": "integer"},
            diagrams={"type": "integer"},
            lacks_headings={"type": "boolean"},
            left_out={"type": "object", "additionalProperties": TEXT},
        ),
        "docx2md.archive.entry/1": record(
            ["mode", "verified"],
            source=reference("source"),
            mode={"type": ["integer", "null"]},
            verified=TEXT_OR_NULL,
            version={"type": "integer"},
            modified_ns={"type": "integer"},
            modified=TEXT_OR_NULL,
            **dict.fromkeys(["added", "origin"], TEXT),
        ),
        "docx2md.archive.outcome/1": record(
            ["warnings"],
            source=reference("source"),
            status=STATUS,
            error=TEXT_OR_NULL,
            message=TEXT,
            warnings={"type": "array"},
        ),
        "docx2md.archive.damage/1": record(
            ["version"],
            source=reference("source"),
            reason=TEXT,
            version={"type": ["integer", "null"]},
        ),
        "docx2md.archive.hit/1": record(
            ["where", "latest", "path"],
            source=reference("source"),
            latest={"type": "boolean"},
            path=TEXT_OR_NULL,
            version={"type": "integer"},
            **dict.fromkeys(["story", "block", "snippet", "where"], TEXT),
        ),
        "docx2md.archive.event/1": describe(Event, definitions),
        "docx2md.diff/1": record(
            before=reference("source"),
            after=reference("source"),
            profile=reference("profile"),
            not_compared={"type": "object", "additionalProperties": TEXT},
            ignored={"type": "integer"},
            broken_references={"type": "array", "items": describe(BrokenReference, definitions)},
            changes={"type": "array", "items": describe(Change, definitions)},
        ),
        "docx2md.materialization/1": record(
            source=reference("source"),
            exact={"type": "boolean"},
            cover={"enum": ["zip", "opaque"]},
            reason=TEXT_OR_NULL,
        ),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "One record from docx2md observe, audit, chunk, diff, materialize, archive or --report",
        **record(schema={"enum": list(records)}),
        "allOf": [
            {"if": {"properties": {"schema": {"const": name}}}, "then": shape}
            for name, shape in records.items()
        ],
        "$defs": definitions,
    }


def text(value, indent=""):
    """JSON with whatever fits on a line kept on one."""
    line, inner = json.dumps(value), indent + " "
    if len(line) < 100 or not isinstance(value, dict | list):
        return line
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + text(each, inner) for each in value) + f"\n{indent}]"
    pairs = (f"{inner}{json.dumps(key)}: {text(each, inner)}" for key, each in value.items())
    return "{\n" + ",\n".join(pairs) + f"\n{indent}}}"


if __name__ == "__main__":
    TARGET.write_text(text(schema()) + "\n", encoding="utf-8")
