"""What a worker does with one document, for each command that reads."""

import glob
import hashlib
import json
import os
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from docx2md import errors
from docx2md.batch import receipts
from docx2md.batch.receipts import Receipt
from docx2md.batch.work import Item, Result, Task, declined
from docx2md.document import Document, described
from docx2md.errors import Error
from docx2md.limits import Limits
from docx2md.markdown.assets import MANIFEST, link_prefix
from docx2md.model.annotations import Diagnostic
from docx2md.profile import Profile, canonical_hash
from docx2md.storage import files, urls
from docx2md.storage.sources import open_source
from docx2md.version import VERSION

_UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Opener:
    """How each document is opened."""

    profile: Profile
    limits: Limits
    salvage: bool
    descriptor: bool
    archive: str | None

    def open(self, item: Item) -> Document:
        if self.archive is not None:
            from docx2md.archive.facade import stored

            source = stored(self.archive, item.place, descriptor=self.descriptor)
        else:
            try:
                source = open_source(item.place)
            except Error as error:
                error.path = item.path
                raise
            source.path = item.path
            source = described(source, self.descriptor)
        return Document(source, profile=self.profile, limits=self.limits, salvage=self.salvage)


@dataclass(frozen=True)
class _Reading(Task):
    opener: Opener

    def run(self, item: Item) -> Result[Any]:
        known = Result[Any]("ok", item.path)
        try:
            with self.opener.open(item) as document:
                known = Result("ok", document.path or item.path, document.sha256, document.length)
                return self.read(document, item, known)
        except Error as error:
            return replace(known, status="declined", error=declined(known.path, error).error)

    @abstractmethod
    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        """`result`, which names the source, with the rest filled in."""


def _with_warnings(result: Result[Any], document: Document, **more: Any) -> Result[Any]:
    return replace(result, warnings=tuple(document.warnings), salvaged=document.salvaged, **more)


@dataclass(frozen=True)
class Auditing(_Reading):
    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        audit = document.audit()
        if audit.declined:
            error = getattr(errors, audit.declined)(audit.reason, result.path)
            result = replace(result, status="declined", error=error)
        return _with_warnings(result, document, value=audit)


@dataclass(frozen=True)
class Chunking(_Reading):
    max_chars: int

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        return _with_warnings(result, document, value=document.chunks(self.max_chars))


@dataclass(frozen=True)
class Materializing(_Reading):
    """It needs no receipt: an output is right if it has the source's hash."""

    out_dir: str | None
    strict: bool

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        if reason := document.cover.reason:
            if self.strict:
                raise type(reason)(reason.message)
            said = f"{type(reason).__name__}: {reason.message}"
            result = replace(result, warnings=(Diagnostic("opaque_cover", "the file", said),))
        result = replace(result, value=type(reason).__name__ if reason else None)
        if self.out_dir is None:
            document.materialize()
            return result
        target = urls.join(self.out_dir, item.output)
        files.refuse_to_replace(target, [self.opener.archive or item.place])
        if receipts.holds(target, document.sha256):
            document.materialize()  # A descriptor's hash is only a claim until it is rebuilt.
            return replace(result, status="skipped", note=_UNCHANGED, output=item.output)
        with files.whole_file(target) as file:
            document.materialize(file)
        self.tidy(item)
        return replace(result, output=item.output)

    def tidy(self, item: Item) -> None:
        if self.out_dir is not None and not urls.is_url(self.out_dir):
            files.remove_partial(os.path.join(self.out_dir, item.output))


@dataclass(frozen=True)
class Converting(_Reading):
    out_dir: str
    assets_dir: str | None
    front_matter: bool
    debug: bool
    summary: bool

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target, assets = urls.join(self.out_dir, item.output), self._assets(item)
        recipe = self._recipe(document, assets and link_prefix(assets, os.path.dirname(target)))
        place = receipts.place(self.out_dir, item.output)
        receipt = receipts.read(place)
        if receipt and receipt.recipe == recipe and _is_intact(receipt, target, assets):
            result = replace(result, status="skipped", note=_UNCHANGED)
        else:
            files.refuse_to_replace(target, [self.opener.archive or item.place])
            receipt = self._convert(document, recipe, target, assets)
            receipts.write(place, receipt)
            self.tidy(item)  # After an earlier attempt that died with its machine.
        return replace(
            result,
            value=receipt.summary,
            output=item.output,
            warnings=receipt.warnings,
            salvaged=receipt.salvaged,
        )

    def _convert(self, document: Document, recipe: str, target: str, assets: str | None) -> Receipt:
        markdown = document.markdown(
            assets_dir=assets,
            relative_to=os.path.dirname(target),
            front_matter=self.front_matter,
            debug=self.debug,
        ).encode()
        summary = document.summary() if self.summary else None
        with files.whole_file(target) as file:
            file.write(markdown)
        return Receipt(
            recipe,
            hashlib.sha256(markdown).hexdigest(),
            _asset_hashes(assets) if assets else {},
            tuple(document.warnings),
            document.salvaged,
            summary,
        )

    def _recipe(self, document: Document, links: str | None) -> str:
        """A hash of everything that the output depends on."""
        opener = self.opener
        how = [VERSION, vars(opener.profile), vars(opener.limits), opener.salvage]
        shape = [links, self.front_matter and document.path, self.debug, self.summary]
        return canonical_hash([document.sha256, how, shape])

    def _assets(self, item: Item) -> str | None:
        if self.assets_dir is None:
            return None
        return urls.join(self.assets_dir, item.output.removesuffix(".md") + ".assets")

    def tidy(self, item: Item) -> None:
        if not urls.is_url(self.out_dir):
            files.remove_partial(os.path.join(self.out_dir, item.output))
            files.remove_partial(receipts.place(self.out_dir, item.output))
        if self.assets_dir and not urls.is_url(self.assets_dir) and (assets := self._assets(item)):
            for name in glob.glob(files.PARTIAL.format("*"), root_dir=assets):
                with suppress(OSError):
                    os.unlink(os.path.join(assets, name))


def _asset_hashes(folder: str) -> dict[str, str]:
    """Each image is named by its hash, so only the manifest has to be read."""
    manifest = receipts.content(urls.join(folder, MANIFEST))
    names = (asset["path"] for asset in json.loads(manifest)["assets"])
    images = {name: name.partition(".")[0] for name in names}
    return images | {MANIFEST: hashlib.sha256(manifest).hexdigest()}


def _is_intact(receipt: Receipt, target: str, assets: str | None) -> bool:
    expected = {target: receipt.markdown}
    if assets is not None:
        for name, sha256 in receipt.assets.items():
            expected[urls.join(assets, os.path.basename(name))] = sha256
    return all(receipts.holds(path, sha256) for path, sha256 in expected.items())
