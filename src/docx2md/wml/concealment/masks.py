"""Words that no page shows: the address behind a masked link, and a folder's path as alt text."""

import re
from collections.abc import Sequence

from docx2md.lazy import pattern
from docx2md.model.annotations import Concealed
from docx2md.model.blocks import Link, Run
from docx2md.wml.draft import Draft

# Patterns are compiled when they are first needed, which spares most commands their time.
_REMOVED = (
    "redacted|redaction|withheld|removed|deleted|omitted|expunged|anonymised|anonymized|censored"
    "|geschwärzt|entfernt|anonymisiert|caviardé|supprimé|expurgé|suprimido|omissis|gelakt"
)
_MASK = rf"""(?ix) [\[<] [^\][<>]{{0,40}} \b(?:{_REMOVED})\b [^\][<>]{{0,40}} [\]>]
    | \( [^()]{{0,40}} \b(?:{_REMOVED}) \)
    | \A\W* (?:(?:e-?mail|address|name|link|url)\ ){{0,2}} (?:{_REMOVED}) \W*\Z
    | \A\W* redacted (?=@|\s*[-–—:(]|\s+(?:s|section|reg|under)\b)
    | \A\s* \(b\)\s*\(\d\)\S* \s*\Z
    | \A\W* x{{3}} (?:\W+x+)* \W*\Z
    | [█▇▆] | [■▓●]{{2,}} | (?<![\dx])x{{4,}} | (?<![a-z])x{{3}}(?=@)"""
_SIGNS = (*_REMOVED.split("|"), "(b)", "xxx")
"""Every mask in ASCII has one of these in lower case, and they are quicker to look for."""
_BLANK = pattern(r"(?i)\*\*\*|###|___|\[(name|e-?mail|address|\.\.\.|…)\]")
"""These mask a person's address, but may be the words of a link to a page."""
_PATH = r"""(?x)
    (?: (?<![^\W_])[A-Za-z]:(?:\\|/(?!/)) | \\\\[\w.$-]+\\ | \b(?:file|smb|afp|nfs):/ | %\w+%\\
        | (?<!\S)(?:~|\.\.?)[\\/](?=[^\\/]{1,99}[\\/]|\S+\.[a-z]{3,4}\b)
        | (?<!\S)/(?:Users|home|Volumes|private|var|tmp|mnt|media|storage|sdcard|root)/(?=\S)
        | (?<!\S)/(?=(?:[\w.-]{1,99}/){2,20}[^/]{1,99}\.[A-Za-z]{3,4}\b)
        | (?:\A|(?<=:\ ))[^:]{0,60}(?<!\d):
          (?=Users:|(?:[^:\s/][^:]{0,99}:)+[^:]{1,99}\.[A-Za-z]{3,4}\Z)
        | (?<!\S)[^\s\\]{1,99}\\(?=.{0,255}\.(?i:png|jpe?g|gif|bmp|tiff?|[ew]mf)\Z) )
    (?: [^\\/:]{0,255}[\\/:] )*+ (?: .{0,255}?\.[A-Za-z]{3,4}\b | .* )"""
_MOST_PIECES = 8
_LONGEST_ALT = 2000  # Characters that are searched. Word puts a path at the start.


def is_masked(text: str, link: Link) -> bool:
    """Whether the words of a link were typed over. An address may have a row of x's by right."""
    if text.isspace():  # Its words were deleted.
        return True
    if link.target.lower().startswith(("mailto:", "tel:")) and _BLANK.search(text):
        return True
    start = text[:_LONGEST_ALT]
    if start.isascii() and not any(map(start.lower().__contains__, _SIGNS)):
        return False
    mask = re.search(_MASK, start)
    return mask is not None and mask[0].lower() not in link.target.lower()


def check_link(draft: Draft, link: Link | None, runs: Sequence[Run]) -> None:
    """Called as a link ends. An edit can leave one link as several, side by side."""
    if not link or link.internal:
        return
    earlier = draft.runs[-len(runs) - _MOST_PIECES : -len(runs)]
    while earlier and earlier[-1].link == link:
        runs = [earlier.pop(), *runs]
    if is_masked("".join(["?" if run.item else run.text for run in runs]), link):
        unlink(draft, draft.block, link, runs)


def unlink(draft: Draft, block: int, link: Link, runs: Sequence[Run]) -> None:
    record(draft, block, "the address of a masked link", link.target)
    for run in runs:
        if run.link == link and not draft.profile.concealed:
            run.link = None


def paths_in(alt: str) -> list[str]:
    start = alt[:_LONGEST_ALT]
    return re.findall(_PATH, start) if ":" in start or "/" in start or "\\" in start else []


def without_paths(draft: Draft, alt: str) -> str:
    """Older versions of Word described a picture by the path of its file."""
    start, rest, paths = alt[:_LONGEST_ALT], alt[_LONGEST_ALT:], paths_in(alt)
    for path in paths:
        record(draft, draft.block, "a path in alt text", path)
    if not paths or draft.profile.concealed:
        return alt
    return " ".join((re.sub(_PATH, "", start) + rest).split()).strip(" :,-")


def without_folders(draft: Draft, address: str | None) -> str | None:
    """That of a linked picture. If it is not on the web, it names its author's folders."""
    if (
        address is None
        or draft.profile.concealed
        or address.lower().startswith(("http:", "https:"))
    ):
        return address
    return re.split(r"[\\/]", address)[-1] or "?"


def record(draft: Draft, block: int, reason: str, text: str) -> None:
    draft.annotations.concealed.append(Concealed(block, reason, text))
    if not draft.profile.concealed:
        draft.withhold("concealed", len(text))
