"""A document's pictures as files named by their content, and the manifest that lists them.

All are made, and the folder is checked, before any is written. Documents may share a folder, so
the manifest says which files each has, and a rerun removes only those that no other needs.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

from docx2md import terminal
from docx2md.errors import InvalidXmlStructure, UnsupportedFeature, Usage
from docx2md.markdown import summary, traces
from docx2md.markdown.inline import Shown
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Framing, Picture, paragraphs
from docx2md.opc.names import EXTENSIONS
from docx2md.profile import canonical_hash, rules_of
from docx2md.reading.layers import Reading
from docx2md.storage import files, owned, places

MANIFEST = "manifest.json"

_NAME = re.compile(r"[0-9a-f]{64}\.\w{1,4}")
_METAFILES = ("emf", "wmf", "emz", "wmz")
_IN_MEMORY = 8 << 20  # Bytes. Past that, the pictures wait on the disk.


class Assets:
    """The files for one document. `links` has the name to link to for each picture."""

    def __init__(self, reading: Reading, for_web: bool) -> None:
        self.links: dict[Shown, str] = {}
        self._reading, self._for_web = reading, for_web
        self._entries: list[dict[str, Any]] = []
        self._spool = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._spans: dict[str, tuple[int, int]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def make(self) -> None:
        reading, uses = self._reading, list(_first_uses(self._reading))
        located = [reading.resource(picture.part) for picture, _ in uses if picture.part]
        reading.package.charge(member for package, member in located if package.within is None)
        for (picture, position), (package, member) in zip(uses, located, strict=True):
            with package.tolerating(member.name):
                package.log.limits.check("part_bytes", member.size, member.name)
                data, media_type = b"".join(package.pieces(member)), package.media_type(member.name)
                self._add(picture, data, media_type, position)

    def _add(
        self, picture: Picture, data: bytes, media_type: str, position: dict[str, Any]
    ) -> None:
        extension = EXTENSIONS.get(media_type.lower(), "bin")
        framing = picture.framing or Framing()
        is_stored = rules_of(self._reading.profile).stored_pictures
        web = self._for_the_web(picture, data, extension, Framing() if is_stored else framing)
        try:
            if not is_stored:
                from docx2md.pictures.shown import as_shown

                data = as_shown(data, framing, str(picture.part), is_svg=extension == "svg")
        except (UnsupportedFeature, InvalidXmlStructure) as fault:
            if web is None:
                is_drawable = extension in _METAFILES and not self._for_web
                cause = "--web-images can draw and cut it" if is_drawable else fault.message
                said = (
                    "it is cropped, and cannot be cut"
                    if framing.cropped
                    else "it may hold metadata"
                )
                self._warn("unwritten_picture", picture, f"{said}: {cause}")
                return
            data, extension, media_type = web, "png", "image/png"
        names = {"path": self._hold(data, extension)}
        names |= {"webPath": self._hold(web, "png")} if web else {}
        self.links[picture.part, picture.framing] = names.get("webPath", names["path"])
        about = {"sourcePath": picture.part, "mediaType": media_type, "altText": picture.alt}
        self._entries.append({"kind": "image", **names, **about, **position, "size": len(data)})

    def _for_the_web(
        self, picture: Picture, data: bytes, extension: str, framing: Framing
    ) -> bytes | None:
        if extension not in (*_METAFILES, "tiff"):
            return None
        is_for_a_site = self._reading.profile.dialect != "classic"
        if not (self._for_web or (is_for_a_site and extension == "tiff")):  # That needs no extra.
            if is_for_a_site:
                self._warn("undrawn_picture", picture, "no browser shows it without --web-images")
            return None
        from docx2md.pictures import drawn, shown

        try:
            bitmap = data if extension == "tiff" else drawn.as_png(data)
            return shown.as_shown(bitmap, framing, "", as_png=extension == "tiff")
        except UnsupportedFeature as fault:
            self._warn("undrawn_picture", picture, fault.message)
            return None

    def _warn(self, reason: str, picture: Picture, detail: str) -> None:
        self._reading.log.add(Diagnostic(reason, str(picture.part), detail[:200]))

    def _hold(self, data: bytes, extension: str) -> str:
        name = f"{hashlib.sha256(data).hexdigest()}.{extension}"
        if name not in self._spans:
            self._spans[name] = self._spool.tell(), self._spool.write(data)
        return name

    def write(self, folder: str, owner: str | None, *, overwrite: bool) -> dict[str, str]:
        """Gives the SHA-256 of each file. With no `owner`, the folder is this document's alone."""
        manifest = places.join(folder, MANIFEST)
        owners = _owners(manifest, overwrite)
        hashes = {name: name.partition(".")[0] for name in self._spans}
        present = {name: owned.sha256(places.join(folder, name)) for name in hashes}
        for name in hashes:
            if present[name] not in (None, hashes[name]) and not overwrite:
                raise owned.refusal(places.join(folder, name), was_ours=True)
        for name, (start, length) in self._spans.items():
            if present[name] != hashes[name]:
                self._spool.seek(start)
                with files.whole_file(places.join(folder, name)) as file:
                    file.write(self._spool.read(length))
        before = {name for names in owners.values() for name in names}
        if owner is None:
            owners = {"": [*hashes]}
        else:  # A source with no name may be any document, so none of those files is withdrawn.
            key = owner and canonical_hash(owner)[:16]
            owners[key] = [*hashes] if key else sorted({*owners.get(key, ()), *hashes})
        for name in before.difference(*owners.values()):
            if owned.sha256(path := places.join(folder, name)) == name.partition(".")[0]:
                places.remove(path)
        record = {"version": 1, "assets": self._entries}
        record |= {} if owner is None else {"documents": owners}
        record |= {"checksum": canonical_hash(record)[:16]}
        text = terminal.json_text(record, indent=2).encode() + b"\n"
        with files.whole_file(manifest) as file:
            file.write(text)
        return hashes | {MANIFEST: hashlib.sha256(text).hexdigest()}


def _owners(manifest: str, overwrite: bool) -> dict[str, list[str]]:
    """The files that the manifest lists, by document. Many sites have a manifest of their own."""
    if (text := owned.content(manifest)) is None:
        return {}
    with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        found = json.loads(text)
        checksum = found.pop("checksum", None)
        if checksum not in (None, canonical_hash(found)[:16]) and not overwrite:
            raise owned.refusal(manifest, was_ours=True)
        names = [
            each[key] for each in found["assets"] for key in ("path", "webPath") if key in each
        ]
        owners = {key: [*own] for key, own in found.get("documents", {"": names}).items()}
        is_ours = found["version"] == 1 and found.keys() <= {"version", "assets", "documents"}
        is_ours = is_ours and all("sourcePath" in each for each in found["assets"])
        if is_ours and all(_NAME.fullmatch(name) for own in owners.values() for name in own):
            return owners
    if overwrite:
        return {}
    raise owned.refusal(manifest, was_ours=False)


def _first_uses(reading: Reading) -> Iterator[tuple[Picture, dict[str, Any]]]:
    selection = reading.selection
    wanted = {
        (run.item.part, run.item.framing)
        for story in selection.stories
        for paragraph in paragraphs(story.blocks)
        for run in paragraph.runs
        if isinstance(run.item, Picture) and run.item.part
    }
    others = *selection.headers, *selection.footers, *selection.notes.values()
    for story in (selection.main, *others):
        for index, (kind, block) in enumerate(summary.kinds(reading.structure(story))):
            for number, trace in enumerate(traces.within(block)):
                if (picture := trace.picture) and (picture.part, picture.framing) in wanted:
                    wanted -= {(picture.part, picture.framing)}
                    position = {"blockIndex": index, "blockKind": kind, "traceIndex": number}
                    said = {"sourceTrace": traces.spell(trace), "story": story.id}
                    yield picture, said | {"blockIndex": index, "documentPosition": position}


def check_web_images(assets_dir: object) -> None:
    from docx2md.pictures import drawn

    if assets_dir is None:
        raise Usage("--web-images needs --assets-dir, to write them in")
    drawn.require_support()
