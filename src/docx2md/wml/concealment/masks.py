"""Words that no page shows: the address behind a masked link, and a folder's path as alt text."""

import re
from collections.abc import Sequence

from docx2md.model.annotations import Concealed
from docx2md.model.blocks import Link, Run
from docx2md.wml.draft import Draft

_REMOVED = (
    "redacted|redaction|withheld|removed|deleted|omitted|expunged|anonymi[sz]ed|censored"
    "|geschwärzt|entfernt|anonymisiert|caviardé|supprimé|expurgé|suprimido|omissis|gelakt"
)
_MASK = re.compile(
    rf"""[\[<(] [^\][<>()]{{0,40}} \b(?:{_REMOVED})\b [^\][<>()]{{0,40}} [\]>)]
    | \A\W* (?:(?:e-?mail|address|name|link|url)\ ){{0,2}} (?:{_REMOVED}|x{{3}}) \W*\Z
    | [█▇▆■▓●]{{2,}} | x{{4,}} | (?<![a-z])x{{3}}(?=@)""",
    re.IGNORECASE | re.VERBOSE,
)
_PATH = re.compile(
    r"""(?: (?<![^\W_])[A-Za-z]:(?:\\|/(?!/)) | \\\\[\w.$-]+\\ | \bfile:/ | %\w+%\\
        | (?<!\S)(?:~|\.\.?)[\\/](?=[^\\/]{1,99}[\\/]|\S+\.[a-z]{3,4}\b)
        | (?<!\S)/(?:Users|home|Volumes|private|var|tmp|mnt|media|storage|sdcard|root)/
        | (?:\A|(?<=:\ ))[^:]{0,60}:(?=Users:|(?:[^:\s/][^:]{0,99}:)+[^:]{1,99}\.[A-Za-z]{3,4}\Z)
        | (?<!\S)[^\s\\]{1,99}\\(?=.{0,255}\.(?i:png|jpe?g|gif|bmp|tiff?|[ew]mf)\Z) )
    (?: [^\\/:]{0,255}[\\/:] )*+ (?: .{0,255}?\.[A-Za-z]{3,4}\b | .* )""",
    re.VERBOSE,
)
_LONGEST_ALT = 2000  # Characters that are searched. Word puts a path at the start.


def is_masked(text: str, link: Link) -> bool:
    """Whether the words of a link were typed over. An address may have a row of x's by right."""
    if "***" in text and link.target.lower().startswith(("mailto:", "tel:")):
        return True
    mask = _MASK.search(text[:_LONGEST_ALT])
    return mask is not None and mask[0].lower() not in link.target.lower()


def check_link(draft: Draft, link: Link | None, runs: Sequence[Run]) -> None:
    """Called as a link ends."""
    if link and not link.internal and is_masked("".join([run.text for run in runs]), link):
        unlink(draft, draft.block, link, runs)


def unlink(draft: Draft, block: int, link: Link, runs: Sequence[Run]) -> None:
    record(draft, block, "the address of a masked link", link.target)
    for run in runs:
        if run.link is link and not draft.profile.concealed:
            run.link = None


def without_paths(draft: Draft, alt: str) -> str:
    """Older versions of Word described a picture by the path of its file."""
    start, rest = alt[:_LONGEST_ALT], alt[_LONGEST_ALT:]
    paths = _PATH.findall(start) if ":" in start or "/" in start or "\\" in start else ()
    for path in paths:
        record(draft, draft.block, "a path in alt text", path)
    if not paths or draft.profile.concealed:
        return alt
    return " ".join((_PATH.sub("", start) + rest).split()).strip(" :,-")


def record(draft: Draft, block: int, reason: str, text: str) -> None:
    draft.annotations.concealed.append(Concealed(block, reason, text))
    if not draft.profile.concealed:
        draft.withhold("concealed", len(text))
