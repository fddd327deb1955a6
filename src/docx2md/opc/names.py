"""Part names, and the media types that go with their extensions."""

from functools import lru_cache
from urllib.parse import unquote

EXTENSIONS = {
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/bmp": "bmp",
    "image/tiff": "tiff",
    "image/webp": "webp",
    "image/svg+xml": "svg",
    "image/x-emf": "emf",
    "image/x-wmf": "wmf",
    "image/x-emz": "emz",
    "image/x-wmz": "wmz",
    "image/x-icon": "ico",
    "image/x-pict": "pict",
    "image/x-pcx": "pcx",
    "image/vnd.ms-photo": "wdp",
    "application/pdf": "pdf",
    "application/postscript": "eps",
}
MEDIA_TYPES = {extension: media_type for media_type, extension in EXTENSIONS.items()} | {
    "jpeg": "image/jpeg",
    "tif": "image/tiff",
}
EXTENSIONS |= {
    "image/jpg": "jpg",
    "image/tif": "tiff",
    "image/emf": "emf",
    "image/wmf": "wmf",
    "image/pict": "pict",
}


@lru_cache(1024)  # The same few names recur in every file.
def part_key(name: str) -> bytes:
    """What two spellings of one part name have in common. Only ASCII case folds (§6.2.2.3)."""
    if "%" in name:
        name = unquote(name)
    if "\\" in name or "./" in name or "//" in name or name[:1] == "/":
        name = resolve("", name)
    return name.encode(errors="replace").lower()


@lru_cache(1024)
def resolve(source: str, target: str) -> str:
    """The part that `target` names from the part `source`. `..` stops at the root (§6.4)."""
    target = target.replace("\\", "/")
    base = [] if target.startswith("/") else source.replace("\\", "/").split("/")[:-1]
    segments: list[str] = []
    for segment in base + target.split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return "/".join(segments)


def relationships_name(source: str) -> str:
    """The part that holds the relationships of `source`, or of the package if that is empty."""
    folder, slash, base = source.replace("\\", "/").rpartition("/")
    return f"{folder}{slash}_rels/{base}.rels"


def extension(name: str) -> str:
    return name.rpartition("/")[2].rpartition(".")[2].lower()
