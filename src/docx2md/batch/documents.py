"""From the sources that a user names to the documents under them, a folder at a time.

The order is fixed: sources as they were given, and the names in a folder by code point.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from docx2md.batch.executors import Step
from docx2md.batch.output_names import Namer
from docx2md.batch.work import Item, Result, declined
from docx2md.document import DESCRIPTOR_SUFFIX
from docx2md.errors import Error, Io, Usage, io_error
from docx2md.storage import files, urls

EXTENSIONS = (".docx", ".docm", ".dotx", ".dotm", DESCRIPTOR_SUFFIX)
_NOT_DOCUMENTS = {
    "~$": "Word's owner file for an open document",
    "._": "macOS's metadata for another file",
}


class _Folder(NamedTuple):
    """As an `Item`, but to be listed and not worked on."""

    path: str
    place: str
    output: str


def is_folder(source: str) -> bool:
    """If a store will not say, the source counts as a file, and reading it gives the reason."""
    if urls.is_url(urls.plain(source)) and _has_word_name(source):  # That saves a request.
        return False
    try:
        return urls.is_folder(source)
    except Io:
        return False


def absolute(path: str) -> str:
    """Not `abspath`, which drops `link/..` without following the link."""
    path = urls.plain(path)
    return path if urls.is_url(path) or os.path.isabs(path) else os.path.join(os.getcwd(), path)


def walk(
    sources: Sequence[str], namer: Namer | None = None, outputs: Sequence[str] = ()
) -> Iterator[Step]:
    """Each document, with its output's name if there is a `namer`. `outputs` are not entered.

    A lone folder's content is mirrored. Several sources are like the content of one folder.
    """
    passed_over = {_real(output) for output in outputs}
    kinds = [is_folder(source) for source in sources]
    names = [_own_name(source) for source in sources]
    outs = [""] if kinds == [True] else _outputs(namer, names, kinds)
    roots = (
        (_Folder if kind else Item)(source, absolute(source), out)
        for source, kind, out in zip(sources, kinds, outs, strict=True)
    )
    pending: list[Iterator[Step | _Folder]] = [roots]  # A stack, since folders nest without limit.
    while pending:
        step = next(pending[-1], None)
        if step is None:
            pending.pop()
        elif not isinstance(step, _Folder):
            yield step
        elif len(pending) == 1 or _real(step.place) not in passed_over:
            pending.append(_content(step, namer))


def count(sources: Sequence[str]) -> int | None:
    """How many results there will be; None if finding out would list an object store twice."""
    if any(urls.is_url(urls.plain(source)) for source in sources):
        return None
    return sum(1 for _ in walk(sources))


def archived(ids: Sequence[str], namer: Namer | None = None) -> Iterator[Step]:
    """Documents in a store. Each output is named for the last part of its id."""
    names = [os.path.basename(id).strip(".") or "_" for id in ids]
    return map(Item, ids, ids, _outputs(namer, names, ()))


def _content(folder: _Folder, namer: Namer | None) -> Iterator[Step | _Folder]:
    try:
        names, folders, settled = _listing(folder.place)
    except Error as error:
        yield declined(folder.path, type(error)(error.message))
        return
    wanted = [name for name in names if name not in settled]
    outputs = _outputs(namer, wanted, (name in folders for name in wanted))
    for name in names:
        if (verdict := settled.get(name)) is not None:
            path = os.path.join(folder.path, name)
            if isinstance(verdict, Error):
                yield declined(path, verdict)
            else:
                yield Result("skipped", path, note=verdict)
            continue
        output = f"{folder.output}/{next(outputs)}".lstrip("/")
        kind = _Folder if name in folders else Item
        yield kind(urls.join(folder.path, name), urls.join(folder.place, name), output)


def _listing(folder: str) -> tuple[list[str], set[str], dict[str, str | Error]]:
    """The names that matter in order; which are folders; and why any is skipped or declined."""
    names, folders, settled = (_remote if urls.is_url(folder) else _local)(folder)
    for name in names:
        if name[:2] in _NOT_DOCUMENTS and name not in folders:
            settled[name] = _NOT_DOCUMENTS[name[:2]]
    names.sort()
    return names, folders, settled


def _local(folder: str) -> tuple[list[str], set[str], dict[str, str | Error]]:
    names, folders, settled = [], set(), dict[str, str | Error]()
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                name = entry.name
                if entry.is_dir(follow_symlinks=False):
                    folders.add(name)
                elif entry.is_symlink() and os.path.isdir(entry):
                    settled[name] = "a link to a folder is not followed"
                elif not _has_word_name(name):
                    continue
                # A broken link goes on, so that opening it can say what is wrong.
                elif not entry.is_file(follow_symlinks=False) and _is_special(entry.path):
                    settled[name] = Io("cannot read: a pipe, socket or device is not a file")
                names.append(name)
    except OSError as error:
        raise io_error("list", error, folder) from error
    return names, folders, settled


def _remote(folder: str) -> tuple[list[str], set[str], dict[str, str | Error]]:
    found, folders = urls.listing(folder)
    names = list({*filter(_has_word_name, found), *folders})
    return names, set(folders), {name: fault for name in names if (fault := urls.name_fault(name))}


def _outputs(namer: Namer | None, names: list[str], are_folders: Iterable[bool]) -> Iterator[str]:
    folders = {at for at, is_folder in enumerate(are_folders) if is_folder}
    return namer.name(names, folders) if namer else iter(names)


def _has_word_name(name: str) -> bool:
    return name.lower().endswith(EXTENSIONS)


def _is_special(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _own_name(source: str) -> str:
    source = urls.plain(source)
    is_url = urls.is_url(source)
    name = urls.basename(source) if is_url else os.path.basename(os.path.abspath(source))
    return "_" if name in ("", ".", "..") else name


def _real(path: str) -> str:
    path = urls.plain(path)
    if urls.is_url(path):
        return path.rstrip("/")
    try:
        return os.path.normcase(os.path.realpath(path))
    except ValueError:  # A NUL in the name, which opening it will report.
        return path


def _is_within(path: str, folder: str) -> bool:
    separator = "/" if urls.is_url(folder) else os.sep
    return path.startswith(folder.rstrip(separator) + separator)


def refuse_to_replace(output: str, sources: Sequence[str], *, any_name: bool = False) -> None:
    """Raise `Usage` if `output` is a source, or a document (or with `any_name`, file) under one."""
    files.refuse_to_replace(output, sources)
    real = _real(output)
    is_input = _has_word_name(real) or (any_name and os.path.exists(real))
    if is_input and any(_is_within(real, _real(source)) for source in sources):
        raise Usage("the output would replace a document of the input; choose another name", output)


def sparing_inputs(steps: Iterator[Step], sources: Sequence[str], out_dir: str) -> Iterator[Step]:
    """`steps`, but declining any whose output would land on another of the sources."""
    root = _real(out_dir)
    exposed = {real for real in map(_real, sources) if real == root or _is_within(real, root)}
    if not exposed:
        yield from steps
        return
    folders = [real for real in exposed if is_folder(real)]
    for step in steps:
        if isinstance(step, Item):
            target = _real(f"{root}/{step.output}")
            is_under = _has_word_name(target) and any(_is_within(target, f) for f in folders)
            if target in exposed or (is_under and (urls.is_url(root) or os.path.exists(target))):
                said = f"its output {step.output} would replace an input; choose another --out-dir"
                step = declined(step.path, Usage(said))
        yield step
