"""The tasks that write a file for each document, in a mirror of the sources' tree."""

import hashlib
import json
import os
from dataclasses import dataclass, replace
from typing import Any

from docx2md.batch import receipts
from docx2md.batch.receipts import Receipt
from docx2md.batch.tasks import DocumentTask, Materializing
from docx2md.batch.work import UNCHANGED, Item, Result
from docx2md.document import Document, notices_of
from docx2md.markdown.assets import MANIFEST
from docx2md.model.annotations import Diagnostic
from docx2md.profile import canonical_hash
from docx2md.storage import files, places
from docx2md.version import VERSION


@dataclass(frozen=True, eq=False, repr=False)
class Restoring(Materializing):
    """It needs no receipt: an output is right if it has the source's hash."""

    out_dir: str

    def rebuild(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target = places.join(self.out_dir, item.output)
        files.refuse_to_replace(target, [self.opener.archive or item.place])
        if receipts.holds(target, document.sha256):
            document.materialize()  # A descriptor's hash is only a claim until it is rebuilt.
            return replace(result, status="skipped", note=UNCHANGED, output=item.output)
        with files.whole_file(target) as file:
            document.materialize(file)
        return replace(result, output=item.output)

    def tidy(self, item: Item) -> None:
        files.remove_partial(os.path.join(self.out_dir, item.output))


@dataclass(frozen=True, eq=False, repr=False)
class Converting(DocumentTask):
    out_dir: str
    assets_dir: str | None
    front_matter: bool
    debug: bool
    summary: bool
    web_images: bool = False

    def read(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target, assets = places.join(self.out_dir, item.output), self._assets(item)
        recipe = self._recipe(
            document, assets and places.link_prefix(assets, os.path.dirname(target))
        )
        place = receipts.place(self.out_dir, item.output)
        receipt, replaced = receipts.read(place), []
        if receipt and receipt.recipe == recipe and _is_intact(receipt, target, assets):
            result = replace(result, status="skipped", note=UNCHANGED)
        else:
            files.refuse_to_replace(target, [self.opener.archive or item.place])
            if receipt and receipts.differs(target, receipt.markdown):
                replaced = [Diagnostic("replaced", item.output, "it was edited after the last run")]
            receipt = self._convert(document, recipe, target, assets)
            receipts.write(place, receipt)
            self.tidy(item)  # After an earlier attempt that died with its machine.
        return replace(
            result,
            value=receipt.summary,
            output=item.output,
            warnings=(*replaced, *receipt.warnings),
            salvaged=receipt.salvaged,
            **receipt.notices._asdict(),
        )

    def _convert(self, document: Document, recipe: str, target: str, assets: str | None) -> Receipt:
        markdown = document.markdown(
            assets_dir=assets,
            relative_to=os.path.dirname(target),
            front_matter=self.front_matter,
            debug=self.debug,
            web_images=self.web_images,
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
            notices_of(document, has_pictures=bool(assets)),
        )

    def _recipe(self, document: Document, links: str | None) -> str:
        """A hash of everything that the output depends on."""
        opener = self.opener
        how = [VERSION, vars(opener.profile), vars(opener.limits), opener.salvage]
        shape = [links, self.front_matter and document.path, self.debug, self.summary]
        return canonical_hash([document.sha256, how, shape, self.web_images])

    def _assets(self, item: Item) -> str | None:
        if self.assets_dir is None:
            return None
        return places.join(self.assets_dir, item.output.removesuffix(".md") + ".assets")

    def tidy(self, item: Item) -> None:
        files.remove_partial(os.path.join(self.out_dir, item.output))
        files.remove_partial(receipts.place(self.out_dir, item.output))
        if assets := self._assets(item):
            files.remove_partials(assets)


def _asset_hashes(folder: str) -> dict[str, str]:
    """Each image is named by its hash, so only the manifest has to be read."""
    manifest = receipts.content(places.join(folder, MANIFEST))
    assets = json.loads(manifest)["assets"]
    names = (asset[key] for asset in assets for key in ("path", "webPath") if key in asset)
    images = {name: name.partition(".")[0] for name in names}
    return images | {MANIFEST: hashlib.sha256(manifest).hexdigest()}


def _is_intact(receipt: Receipt, target: str, assets: str | None) -> bool:
    expected = {target: receipt.markdown}
    if assets is not None:
        for name, sha256 in receipt.assets.items():
            expected[places.join(assets, os.path.basename(name))] = sha256
    return all(receipts.holds(path, sha256) for path, sha256 in expected.items())
