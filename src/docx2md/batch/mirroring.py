"""The jobs that write a file for each document, in a mirror of the sources' tree."""

import hashlib
import os
from dataclasses import dataclass, replace
from typing import Any

from docx2md.batch import receipts
from docx2md.batch.receipts import Receipt
from docx2md.batch.tasks import Opener, with_cover
from docx2md.batch.work import UNCHANGED, Item, Result
from docx2md.document import Document, notices_of, viewed
from docx2md.markdown import page
from docx2md.markdown.page import Page
from docx2md.profile import canonical_hash
from docx2md.storage import files, owned, places
from docx2md.version import VERSION


@dataclass(frozen=True)
class Restoring:
    """It needs no receipt: an output is right if it has the source's hash."""

    opener: Opener
    strict: bool
    out_dir: str
    overwrite: bool

    def __call__(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        result = with_cover(self.strict, document, result)
        target = places.join(self.out_dir, item.output)
        files.refuse_to_replace(target, [self.opener.archive or item.place])
        if (present := owned.sha256(target)) == document.sha256:
            document.materialize()  # A descriptor's hash is only a claim until it is rebuilt.
            return replace(result, status="skipped", note=UNCHANGED, output=item.output)
        if present and not self.overwrite:
            raise owned.refusal(target, was_ours=False)
        mode = viewed(document, lambda reading: reading.source.mode)
        with files.whole_file(target, mode=files.no_more_open(mode)) as file:
            document.materialize(file)
        return replace(result, output=item.output)

    def tidy(self, item: Item) -> None:
        files.remove_partial(os.path.join(self.out_dir, item.output))


@dataclass(frozen=True)
class Converting:
    opener: Opener
    out_dir: str
    how: Page
    """Its `assets_dir` holds a folder for each document."""
    summary: bool

    def __call__(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target, assets = places.join(self.out_dir, item.output), self._assets(item)
        how = self.how._replace(assets_dir=assets, relative_to=os.path.dirname(target), owner=None)
        recipe = self._recipe(document, how)
        place = receipts.place(self.out_dir, item.output)
        receipt = receipts.read(place)
        if receipt and receipt.recipe == recipe and _is_intact(receipt, target, assets):
            result = replace(result, status="skipped", note=UNCHANGED)
        else:
            files.refuse_to_replace(target, [self.opener.archive or item.place])
            receipt = self._convert(document, recipe, target, how, receipt)
            receipts.write(place, receipt)
            self.tidy(item)  # After an earlier attempt that died with its machine.
        return replace(
            result,
            value=receipt.summary,
            output=item.output,
            warnings=receipt.warnings,
            salvaged=receipt.salvaged,
            **receipt.notices._asdict(),
        )

    def _convert(
        self, document: Document, recipe: str, target: str, how: Page, last: Receipt | None
    ) -> Receipt:
        def approve(text: str) -> None:
            # A run that was killed before its receipt left the bytes that are due now.
            ours = None, last and last.markdown, hashlib.sha256(text.encode()).hexdigest()
            if not how.overwrite and owned.sha256(target) not in ours:
                raise owned.refusal(target, was_ours=last is not None)

        text, assets = viewed(document, lambda reading: page.write(reading, how, approve))
        summary = document.summary() if self.summary else None
        with files.whole_file(target) as file:
            file.write(text.encode())
        return Receipt(
            recipe,
            hashlib.sha256(text.encode()).hexdigest(),
            assets,
            tuple(document.warnings),
            document.salvaged,
            summary,
            notices_of(document, has_pictures=bool(how.assets_dir)),
        )

    def _recipe(self, document: Document, how: Page) -> str:
        """A hash of everything that the output depends on."""
        opener = self.opener
        reading = [VERSION, vars(opener.profile), vars(opener.limits), opener.salvage]
        links = how.assets_dir and places.link_prefix(how.assets_dir, how.relative_to)
        shape = [links, how.front_matter and document.path, how.debug, self.summary]
        return canonical_hash([document.sha256, reading, shape, how.web_images])

    def _assets(self, item: Item) -> str | None:
        if self.how.assets_dir is None:
            return None
        return places.join(self.how.assets_dir, item.output.removesuffix(".md") + ".assets")

    def tidy(self, item: Item) -> None:
        files.remove_partial(os.path.join(self.out_dir, item.output))
        files.remove_partial(receipts.place(self.out_dir, item.output))
        if assets := self._assets(item):
            files.remove_partials(assets)


def _is_intact(receipt: Receipt, target: str, assets: str | None) -> bool:
    expected = {target: receipt.markdown}
    if assets is not None:
        for name, sha256 in receipt.assets.items():
            expected[places.join(assets, os.path.basename(name))] = sha256
    return all(owned.sha256(path) == sha256 for path, sha256 in expected.items())
