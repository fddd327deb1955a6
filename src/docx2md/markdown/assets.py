"""A document's images as files named by their content, and the manifest that lists them."""

import os
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from docx2md import terminal
from docx2md.markdown import summary, traces
from docx2md.model.blocks import Picture, paragraphs
from docx2md.model.selection import Selection
from docx2md.opc.names import EXTENSIONS
from docx2md.opc.package import PART_FAULTS
from docx2md.reading.layers import Reading
from docx2md.storage import files, urls

MANIFEST = "manifest.json"


def write_assets(reading: Reading, folder: str, relative_to: str) -> dict[str, str]:
    """Write each image once. Gives, for each part, the path that links to it from `relative_to`."""
    assets: dict[str, dict[str, Any]] = {}
    written = set()
    uses = list(_first_uses(reading.selection))
    located = [reading.resource(picture.part or "") for picture, _ in uses]
    reading.package.charge(member for package, member in located if package is reading.package)
    for (picture, position), (package, member) in zip(uses, located, strict=True):
        part = picture.part or ""
        try:
            digest = package.sha256(member)
        except PART_FAULTS as fault:
            package.faults.setdefault(member.name, fault)
            continue
        media_type = package.media_type(member.name)
        name = f"{digest}.{EXTENSIONS.get(media_type.lower(), 'bin')}"
        if name not in written:
            written.add(name)
            with files.whole_file(urls.join(folder, name)) as file:
                file.writelines(package.pieces(member))
        assets[part] = {
            "kind": "image",
            "path": name,
            "sourcePath": part,
            "mediaType": media_type,
            "altText": picture.alt,
            **position,
            "size": member.size,
        }
    manifest = terminal.json_text({"version": 1, "assets": list(assets.values())}, indent=2)
    with files.whole_file(urls.join(folder, MANIFEST)) as file:
        file.write(manifest.encode() + b"\n")
    prefix = link_prefix(folder, relative_to)
    return {part: prefix + asset["path"] for part, asset in assets.items()}


def link_prefix(folder: str, relative_to: str) -> str:
    """What goes before an asset's name in a link from the folder `relative_to`."""
    folder, relative_to = urls.plain(folder), urls.plain(relative_to)
    if urls.host(folder) != urls.host(relative_to):  # No relative path leads there.
        whole = folder if urls.is_url(folder) else os.path.abspath(folder).replace(os.sep, "/")
        return quote(os.fsencode(whole.rstrip("/")), safe="/:") + "/"
    try:
        path = os.path.relpath(folder, relative_to or os.curdir)
    except ValueError:  # Another drive.
        path = os.sep + os.path.abspath(folder)
    return "" if path == os.curdir else quote(os.fsencode(path.replace(os.sep, "/"))) + "/"


def _first_uses(selection: Selection) -> Iterator[tuple[Picture, dict[str, Any]]]:
    wanted = {
        run.item.part
        for story in selection.stories
        for paragraph in paragraphs(story.blocks)
        for run in paragraph.runs
        if isinstance(run.item, Picture) and run.item.part
    }
    for story in (
        selection.main,
        *selection.headers,
        *selection.footers,
        *selection.notes.values(),
    ):
        for index, (kind, block) in enumerate(summary.kinds(story.blocks)):
            for number, trace in enumerate(traces.within(block)):
                if trace.picture and trace.picture.part in wanted:
                    wanted.discard(trace.picture.part)
                    position = {"blockIndex": index, "blockKind": kind, "traceIndex": number}
                    yield (
                        trace.picture,
                        {
                            "sourceTrace": traces.spell(trace),
                            "story": story.id,
                            "blockIndex": index,
                            "documentPosition": position,
                        },
                    )
