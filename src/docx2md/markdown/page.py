"""A whole document as one page of Markdown, with the pictures that it links to."""

from collections.abc import Callable
from typing import NamedTuple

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


def write(
    reading: Reading, page: Page, approve: Callable[[str], None] = lambda _: None
) -> tuple[str, dict[str, str]]:
    """The text, and the SHA-256 of each asset. `approve` sees the text before any is written."""
    if page.assets_dir is None and not page.web_images:
        approve(text := _text(reading, page, None))
        return text, {}
    from docx2md.markdown.assets import Assets, check_web_images

    if page.web_images:
        check_web_images(page.assets_dir)
    folder = page.assets_dir or ""
    with Assets(reading, page.web_images) as assets:
        assets.make()
        prefix = places.link_prefix(folder, page.relative_to)
        approve(
            text := _text(reading, page, {k: prefix + name for k, name in assets.links.items()})
        )
        return text, assets.write(folder, page.owner, overwrite=page.overwrite)


def _text(reading: Reading, page: Page, images: dict[Shown, str] | None) -> str:
    text = Writer(reading, images=images, debug=page.debug).document()
    if reading.salvaged:
        text = _SALVAGE_NOTICE + text
    if page.front_matter:
        from docx2md.markdown.front_matter import front_matter

        text = front_matter(reading) + text
    return text


def owner_of(path: str | None, assets_dir: str | None) -> str:
    """A page's or its source's place from the assets, which stays when both are moved."""
    if path in (None, "-") or not (path and assets_dir):
        return ""
    return places.link_prefix(places.real(path), places.real(assets_dir))
