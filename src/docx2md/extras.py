"""The packages that only some features need, and the one error for any that is missing or old."""

import re
from functools import cache
from importlib.util import find_spec

from docx2md.errors import Usage

EXTRAS = {
    # The extra, and for each module, what pip is asked for.
    "urls": {"aiohttp": "aiohttp>=3.9", "fsspec": "fsspec>=2025.12", "s3fs": "s3fs>=2025.12"},
    "cluster": {"distributed": "distributed>=2025.1"},
    "passwords": {"msoffcrypto": "msoffcrypto-tool>=5.4"},
    "images": {"metafile_render": "metafile-render>=0.4.1"},
    "mcp": {"mcp": "mcp>=2.4,<3"},
    "tokenizers": {"tokenizers": "tokenizers>=0.20"},
}


def require(extra: str, feature: str, *modules: str) -> None:
    """Raise `Usage` unless these modules of the extra, or else all of them, are there."""
    wanted = EXTRAS[extra]
    for module in modules or wanted:
        if fault := "missing" if find_spec(module) is None else _age(wanted[module]):
            # The packages are named, since `.[extra]` works only in a clone.
            command = " ".join(f'"{requirement}"' for requirement in wanted.values())
            said = f"{feature} needs the {extra} extra, and {module} is {fault}"
            raise Usage(f"{said}; run: pip install {command}")


@cache
def _age(requirement: str) -> str | None:
    from importlib import metadata

    name, least = re.split("[>=,]+", requirement)[:2]
    try:
        version = metadata.version(name)
    except metadata.PackageNotFoundError:  # A frozen program keeps no such record.
        return None
    own, needed = ([int(n) for n in re.findall(r"\d+", each)] for each in (version, least))
    return f"only version {version}" if own < needed else None
