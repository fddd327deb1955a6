"""The jobs that write a file for each document, in a mirror of the sources' tree."""

import hashlib
import os
from dataclasses import dataclass, replace
from typing import Any

from docx2md.batch import receipts
from docx2md.batch.linking import Links, Neighbours
from docx2md.batch.receipts import Receipt
from docx2md.batch.tasks import Opener, with_cover
from docx2md.batch.work import UNCHANGED, Item, Result
from docx2md.document import Document, notices_of, viewed
from docx2md.markdown import page
from docx2md.markdown.page import Page
from docx2md.profile import canonical_hash, dialect_of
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
class Scrubbing:
    opener: Opener
    out: str
    """A folder; or for an item that `is_alone`, the copy itself."""
    how: dict[str, Any]
    is_alone: bool = False

    def __call__(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target = self.out if self.is_alone else places.join(self.out, item.output)
        files.refuse_to_replace(target, [self.opener.archive or item.place])
        receipt = document.scrub(target, **self.how)
        return replace(result, value=receipt, output=None if self.is_alone else item.output)

    def tidy(self, item: Item) -> None:
        files.remove_partial(os.path.join(self.out, item.output))


@dataclass(frozen=True)
class Converting:
    opener: Opener
    out_dir: str
    how: Page
    """Its `assets_dir` holds a folder for each document."""
    summary: bool
    neighbours: Neighbours

    def __call__(self, document: Document, item: Item, result: Result[Any]) -> Result[Any]:
        target, assets = places.join(self.out_dir, item.output), self._assets(item)
        is_split = self.how.split is not None
        folder = target if is_split else os.path.dirname(target)
        how = self.how._replace(assets_dir=assets, relative_to=folder, owner=None)
        recipe = self._recipe(document, how)
        place = receipts.place(self.out_dir, item.output)
        receipt = receipts.read(place)
        if receipt and receipt.recipe == recipe and self._is_intact(receipt, item, target):
            result = replace(result, status="skipped", note=UNCHANGED)
        else:
            files.refuse_to_replace(target, [self.opener.archive or item.place])
            receipt = self._convert(document, item, recipe, how, receipt)
            receipts.write(place, receipt)
            self._remove_other_form(item)
            self.tidy(item)  # After an earlier attempt that died with its machine.
        return replace(
            result,
            value=receipt.summary,
            output=f"{item.output}/index.md" if is_split else item.output,
            warnings=receipt.warnings,
            salvaged=receipt.salvaged,
            **receipt.notices._asdict(),
        )

    def _convert(
        self, document: Document, item: Item, recipe: str, how: Page, last: Receipt | None
    ) -> Receipt:
        target = places.join(self.out_dir, item.output)
        before = _written(last, target) if last else {}

        def approve(texts: page.Texts) -> None:
            # A run that was killed before its receipt left the bytes that are due now.
            due = {_path(target, name): _sha256(text) for name, text in texts.items()}
            for path in () if how.overwrite else due | before:
                if owned.sha256(path) not in (None, before.get(path), due.get(path)):
                    raise owned.refusal(path, was_ours=path in before)

        has_anchors = how.split is None and dialect_of(document.profile).unlinked_anchors
        links = Links(self.neighbours, item, has_anchors=has_anchors)
        texts, assets = viewed(document, lambda reading: page.write(reading, how, approve, links))
        summary = document.summary() if self.summary else None
        for name, text in texts.items():
            with files.whole_file(_path(target, name)) as file:
                file.write(text.encode())
        for path in before.keys() - {_path(target, name) for name in texts}:
            places.remove(path)
        hashes = {name: _sha256(text) for name, text in texts.items()}
        return Receipt(
            recipe,
            hashes.pop("", ""),
            assets,
            tuple(document.warnings),
            document.salvaged,
            summary,
            notices_of(document, has_pictures=bool(how.assets_dir)),
            hashes,
            links.outputs,
        )

    def _remove_other_form(self, item: Item) -> None:
        """A site gives `a.md` and `a/index.md` one address. What was edited stays."""
        other = item.output.removesuffix(".md") if self.how.split is None else f"{item.output}.md"
        if receipt := receipts.read(place := receipts.place(self.out_dir, other)):
            for path, sha256 in _written(receipt, places.join(self.out_dir, other)).items():
                if owned.sha256(path) == sha256:
                    places.remove(path)
            places.remove(place)

    def _recipe(self, document: Document, how: Page) -> str:
        """A hash of everything that the output depends on, but for the documents beside it."""
        opener = self.opener
        reading = [VERSION, vars(opener.profile), vars(opener.limits), opener.salvage]
        links = how.assets_dir and places.link_prefix(how.assets_dir, how.relative_to)
        shape = [links, how.front_matter and document.path, how.debug, self.summary, how.split]
        return canonical_hash([document.sha256, reading, shape, how.web_images])

    def _assets(self, item: Item) -> str | None:
        if self.how.assets_dir is None:
            return None
        name = item.output.removesuffix(".md") if self.how.split is None else item.output
        return places.join(self.how.assets_dir, name + ".assets")

    def _is_intact(self, receipt: Receipt, item: Item, target: str) -> bool:
        expected = _written(receipt, target)
        if (assets := self._assets(item)) is not None:
            for name, sha256 in receipt.assets.items():
                expected[places.join(assets, os.path.basename(name))] = sha256
        links = receipt.links.items()
        return all(owned.sha256(path) == sha256 for path, sha256 in expected.items()) and all(
            self.neighbours.output_of(address, item) == output for address, output in links
        )

    def tidy(self, item: Item) -> None:
        remove = files.remove_partial if self.how.split is None else files.remove_partials
        remove(os.path.join(self.out_dir, item.output))
        files.remove_partial(receipts.place(self.out_dir, item.output))
        if assets := self._assets(item):
            files.remove_partials(assets)


def _written(receipt: Receipt, target: str) -> dict[str, str]:
    """The SHA-256 that each of its pages had, by path."""
    pages = receipt.pages or {"": receipt.markdown}
    return {_path(target, name): sha256 for name, sha256 in pages.items()}


def _path(target: str, page: str) -> str:
    """Only a name is taken from a receipt, so that it cannot lead out of the folder."""
    return places.join(target, os.path.basename(page)) if page else target


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
