"""A whole document as Markdown, with the pictures that it links to."""

import os
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from docx2md.markdown.inline import Shown
from docx2md.markdown.writer import Writer
from docx2md.reading.layers import Reading
from docx2md.storage import places

_SALVAGE_NOTICE = "> **Salvaged** from a damaged file: text may be missing or wrong.\n\n"


class Page(NamedTuple):
    """How to write it. The fields are those of `Document.markdown`."""

    assets_dir: str | None = None
    relative_to: str = "."
    front_matter: bool = False
    debug: bool = False
    web_images: bool = False
    overwrite: bool = False
    owner: str | None = ""
    """What tells this page from others that share `assets_dir`; None if no other does."""
    split: int | None = None
    """The lowest rank of heading that gets a page of its own."""


Texts: TypeAlias = dict[str, str]
"""The Markdown of each page by its file's name. A document that is not split has one, with none."""


def write(
    reading: Reading,
    page: Page,
    approve: Callable[[Texts], None] = lambda _: None,
    relink: Callable[[str], str | None] = lambda _: None,
) -> tuple[Texts, dict[str, str]]:
    """The texts, and the SHA-256 of each asset. `approve` sees the texts before any is written."""
    if page.assets_dir is None and not page.web_images:
        approve(texts := _texts(reading, page, None, relink))
        return texts, {}
    from docx2md.markdown.assets import Assets, check_web_images

    if page.web_images:
        check_web_images(page.assets_dir)
    folder = page.assets_dir or ""
    with Assets(reading, page.web_images) as assets:
        assets.make()
        prefix = places.link_prefix(folder, page.relative_to)
        images = {shown: prefix + name for shown, name in assets.links.items()}
        approve(texts := _texts(reading, page, images, relink))
        return texts, assets.write(folder, page.owner, overwrite=page.overwrite)


def _texts(
    reading: Reading,
    page: Page,
    images: dict[Shown, str] | None,
    relink: Callable[[str], str | None],
) -> Texts:
    writer = Writer(reading, images=images, debug=page.debug)
    writer.inline.anchors.relink = relink
    if page.split is None:
        return {"": _framed(reading, page, writer.document(), None)}
    from docx2md.markdown.splitting import split

    name = os.path.splitext(places.own_name(reading.source.path or "document"))[0]
    pages = split(writer, page.split, name.encode(errors="replace").decode())
    return {file: _framed(reading, page, text, title) for file, title, text in pages}


def _framed(reading: Reading, page: Page, text: str, title: str | None) -> str:
    if reading.salvaged:
        text = _SALVAGE_NOTICE + text
    if page.front_matter:
        from docx2md.markdown.front_matter import front_matter

        text = front_matter(reading, title) + text
    return text


def owner_of(path: str | None, assets_dir: str | None) -> str:
    """A page's or its source's place from the assets, which stays when both are moved."""
    if path in (None, "-") or not (path and assets_dir):
        return ""
    return places.link_prefix(places.real(path), places.real(assets_dir))
