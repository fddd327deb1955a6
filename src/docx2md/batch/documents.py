"""From the sources that a user names to the documents under them, each with its output's name.

The order is fixed: sources as they were given, and the names in a folder by code point.
"""

import os
from collections.abc import Iterator, Sequence

from docx2md.batch.work import Item, Result, Step, declined
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.errors import Error, Io, Usage
from docx2md.storage import files, places
from docx2md.storage.walk import Found, Rename, unchanged, walk

EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm", DESCRIPTOR_SUFFIX)
_NOT_DOCUMENTS = {
    "~$": "Word's owner file for an open document",
    "._": "macOS's metadata for another file",
}


def is_folder(source: str) -> bool:
    # Asking a store about what is plainly a document would cost a request.
    return not (places.is_remote(source) and _has_word_name(source)) and places.is_folder(source)


def under(
    sources: Sequence[str], rename: Rename = unchanged, outputs: Sequence[str] = ()
) -> Iterator[Step]:
    """A lone folder's content is mirrored. Several sources are like the content of one folder.

    The folders `outputs` are not entered.
    """
    avoided = set(map(places.real, outputs))
    folders = {at for at, source in enumerate(sources) if is_folder(source)}
    names = ["_" if n in ("", ".", "..") else n for n in map(places.own_name, sources)]
    outs = [""] if folders and len(sources) == 1 else rename(names, folders)
    for at, (source, out) in enumerate(zip(sources, outs, strict=True)):
        if at not in folders:
            yield Item(source, places.absolute(source), out)
            continue
        top = Found("folder", source, out)
        yield from map(
            _step, walk(top, _has_word_name, rename, lambda f: places.real(f) not in avoided)
        )


def _step(found: Found) -> Step:
    kind, path, output = found
    if reason := _NOT_DOCUMENTS.get(os.path.basename(path)[:2]):
        return Result("skipped", path, note=reason)
    if kind == "link to a folder":
        return Result("skipped", path, note="a link to a folder is not followed")
    if kind == "device":
        kind = Io("cannot read: a pipe, socket or device is not a file")
    return (
        declined(path, kind)
        if isinstance(kind, Error)
        else Item(path, places.absolute(path), output)
    )


def count(sources: Sequence[str]) -> int | None:
    """How many results there will be; None if finding out would list an object store twice."""
    return None if any(map(places.is_remote, sources)) else sum(1 for _ in under(sources))


def archived(ids: Sequence[str], rename: Rename = unchanged) -> Iterator[Step]:
    """Documents in a store. Each output is named for the last part of its id."""
    return map(Item, ids, ids, rename([os.path.basename(id).strip(".") or "_" for id in ids], ()))


def _has_word_name(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS)


def refuse_to_replace(output: str, sources: Sequence[str], *, any_name: bool = False) -> None:
    """Raise `Usage` if `output` is a source, or a document (or with `any_name`, file) under one."""
    files.refuse_to_replace(output, sources)
    real = places.real(output)
    is_input = _has_word_name(real) or (any_name and os.path.exists(real))
    if is_input and any(places.is_within(real, places.real(source)) for source in sources):
        raise Usage("the output would replace a document of the input; choose another name", output)


def sparing_inputs(steps: Iterator[Step], sources: Sequence[str], out_dir: str) -> Iterator[Step]:
    """`steps`, but declining any whose output would land on another of the sources."""
    root = places.real(out_dir)
    exposed = {s for s in map(places.real, sources) if s == root or places.is_within(s, root)}
    folders = [real for real in exposed if is_folder(real)]
    for step in steps:
        if exposed and isinstance(step, Item):
            target = places.real(f"{root}/{step.output}")
            is_under = _has_word_name(target) and any(places.is_within(target, f) for f in folders)
            if target in exposed or (
                is_under and (places.is_remote(root) or os.path.exists(target))
            ):
                said = f"its output {step.output} would replace an input; choose another --out-dir"
                step = declined(step.path, Usage(said))
        yield step
