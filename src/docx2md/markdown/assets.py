"""A document's images as files named by their content, and the manifest that lists them."""

import hashlib
from collections.abc import Iterator
from typing import Any

from docx2md import terminal
from docx2md.cover.records import Member
from docx2md.errors import UnsupportedFeature, Usage
from docx2md.markdown import summary, traces, web_images
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Picture, paragraphs
from docx2md.model.references import PartName
from docx2md.opc.names import EXTENSIONS
from docx2md.opc.package import Package
from docx2md.reading.layers import Reading
from docx2md.storage import files, places

MANIFEST = "manifest.json"


def write_assets(reading: Reading, folder: str, relative_to: str, for_web: bool) -> dict[str, str]:
    """Write each image once. Gives, for each part, the path that links to it from `relative_to`."""
    assets: dict[str, dict[str, Any]] = {}
    written: dict[str, str | None] = {}  # Each file's name, and that of any PNG made from it.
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
            with files.whole_file(places.join(folder, name)) as file:
                file.writelines(package.pieces(member))
            written[name] = _write_png(package, member, folder, name) if for_web else None
        assets[part] = {
            "kind": "image",
            "path": name,
            **({"webPath": written[name]} if written[name] else {}),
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
    return {part: prefix + asset.get("webPath", asset["path"]) for part, asset in assets.items()}


def _write_png(package: Package, member: Member, folder: str, name: str) -> str | None:
    """Like every other file here, it is named by its own hash."""
    if (extension := name.partition(".")[2]) not in web_images.EXTENSIONS:
        return None
    try:
        if member.size > web_images.LARGEST:
            raise UnsupportedFeature("it is too large")
        png = web_images.as_png(b"".join(package.pieces(member)), extension)
    except UnsupportedFeature as fault:
        package.log.add(
            Diagnostic("undrawn_picture", package.named(member.name), fault.message[:200])
        )
        return None
    name = f"{hashlib.sha256(png).hexdigest()}.png"
    with files.whole_file(places.join(folder, name)) as file:
        file.write(png)
    return name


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


def check_web_images(assets_dir: object) -> None:
    if assets_dir is None:
        raise Usage("--web-images needs --assets-dir, to write them in")
    web_images.require_support()
