"""A document's images as files named by their content, and the manifest that lists them."""

from collections.abc import Iterator
from typing import Any

from docx2md import terminal
from docx2md.markdown import summary, traces
from docx2md.model.blocks import Picture, paragraphs
from docx2md.model.references import PartName
from docx2md.opc.names import EXTENSIONS
from docx2md.reading.layers import Reading
from docx2md.storage import files, places

MANIFEST = "manifest.json"


def write_assets(reading: Reading, folder: str, relative_to: str) -> dict[str, str]:
    """Write each image once. Gives, for each part, the path that links to it from `relative_to`."""
    assets: dict[str, dict[str, Any]] = {}
    written = set()
    uses = list(_first_uses(reading))
    located = [reading.resource(part) for part, _, _ in uses]
    reading.package.charge(member for package, member in located if package.within is None)
    for (part, alt, position), (package, member) in zip(uses, located, strict=True):
        digest = None
        with package.tolerating(member.name):
            digest = package.sha256(member)
        if digest is None:
            continue
        media_type = package.media_type(member.name)
        name = f"{digest}.{EXTENSIONS.get(media_type.lower(), 'bin')}"
        if name not in written:
            written.add(name)
            with files.whole_file(places.join(folder, name)) as file:
                file.writelines(package.pieces(member))
        assets[part] = {
            "kind": "image",
            "path": name,
            "sourcePath": part,
            "mediaType": media_type,
            "altText": alt,
            **position,
            "size": member.size,
        }
    manifest = terminal.json_text({"version": 1, "assets": list(assets.values())}, indent=2)
    with files.whole_file(places.join(folder, MANIFEST)) as file:
        file.write(manifest.encode() + b"\n")
    prefix = places.link_prefix(folder, relative_to)
    return {part: prefix + asset["path"] for part, asset in assets.items()}


def _first_uses(reading: Reading) -> Iterator[tuple[PartName, str, dict[str, Any]]]:
    selection = reading.selection
    wanted = {
        run.item.part
        for story in selection.stories
        for paragraph in paragraphs(story.blocks)
        for run in paragraph.runs
        if isinstance(run.item, Picture) and run.item.part
    }
    others = *selection.headers, *selection.footers, *selection.notes.values()
    for story in (selection.main, *others):
        for index, (kind, block) in enumerate(summary.kinds(reading.structure(story))):
            for number, trace in enumerate(traces.within(block)):
                if (picture := trace.picture) and picture.part and picture.part in wanted:
                    wanted.discard(picture.part)
                    position = {"blockIndex": index, "blockKind": kind, "traceIndex": number}
                    said = {"sourceTrace": traces.spell(trace), "story": story.id}
                    said_too = {"blockIndex": index, "documentPosition": position}
                    yield picture.part, picture.alt, said | said_too
