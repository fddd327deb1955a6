"""Keeping text from becoming markup in GitHub, Python-Markdown and MDX alike.

They differ in which characters a backslash escapes, so the others are written as references.
Python-Markdown pairs `*` and `_` more freely than CommonMark, its extensions give meaning to
`^`, `==` and `++`, and MDX takes `{` and `<` for code wherever they stand.
"""

import re
from collections.abc import Container, Iterable
from urllib.parse import quote

from docx2md.lazy import pattern
from docx2md.markdown import escape as classic
from docx2md.markdown.escape import CONTROLS, Escapes
from docx2md.model.blocks import Equation, words_of
from docx2md.profile import Dialect
from docx2md.structure.nodes import ParagraphNode

_BACKSLASHED = frozenset("\\`*_{}[]>#+-.!")
# A colon counts only in `:emoji:`. A search is quickest for a pattern that opens with one class.
_SPECIAL = pattern(rf"[\\*_`~$<&\[\]{{}}^=+{CONTROLS}:](?:(?<!:)|[a-z0-9_+-]+:)")
_HAZARDS = pattern(
    rf"""[\\*`{{}}<~$^\[\]{CONTROLS}] | (?<![^\W_])_ | _(?![^\W_]) | =(?==) | \+(?=\+\w)
    | &(?=[\#\w]) | (?<=\])\( | :(?=[a-z_+-][a-z0-9_+-]*:) | :(?=1(?:00|234):)""",
    re.VERBOSE,
)
_ONLY_IN_PAIRS = {"~": "~", "$": "$", "^": "^", "=": "==", "+": "++"}
_BLOCK_START = pattern(
    r"""[#>:|] | [-+](?:[ ]|$) | [-=][-=|: ]*$ | --- | !!! | \?\?\? | === | /// | (?:im|ex)port\b
    | \[(?:[ xX]|TOC)\](?:[ ]|$) | \[(?:[^][\\]|\\.)*+\]:
    | (?P<number>\d{1,9})[.)](?:[ ]|$)""",
    re.VERBOSE,
)
_METADATA = pattern(r"\A([A-Za-z0-9_-]+):")
_IN_HTML = pattern(
    rf"""[\\*`{{}}<>~$^\[\]|&"{CONTROLS}] | (?<![^\W_])_ | _(?![^\W_]) | =(?==) | \+(?=\+)
    | :(?=//|[a-z0-9_+-]+:) | (?<=www)\.""",
    re.VERBOSE,
)
_NAMED = {"<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&quot;"}


def _reference(character: str) -> str:
    return _NAMED.get(character) or f"&#{ord(character)};"


def _literal(character: str) -> str:
    return "\\" + character if character in _BACKSLASHED else _reference(character)


def in_html(text: str) -> str:
    """Text inside an HTML block, where MDX reads Markdown and the others read no backslash."""
    return _IN_HTML.sub(lambda match: _reference(match[0]), text)


def guard_document(markdown: str) -> str:
    """MkDocs takes first lines like `To: all` for the page's metadata, and does not show them."""
    return _METADATA.sub(r"\1&#58;", markdown)


def _partners(paragraphs: Iterable[ParagraphNode]) -> set[str]:
    """A label shares the line, and so can close what the text opens."""
    paragraphs = list(paragraphs)
    runs = [run for paragraph in paragraphs for run in paragraph.runs]
    labels = (each.item.label for each in paragraphs if each.item)
    line = "".join([*labels, *map(words_of, runs)])
    if any(isinstance(run.item, Equation) for run in runs):
        line += "$"
    return {mark for mark, spelled in _ONLY_IN_PAIRS.items() if line.count(spelled) > 1}


def _escape(text: str, paired: Container[str], in_link: bool) -> str:
    def replacement(match: re.Match[str]) -> str:
        found = match[0]
        if found in _ONLY_IN_PAIRS and found not in paired:
            return _reference(found) if found == "^" and in_link else found
        if found in "[]" and not (in_link or text.startswith("[^", match.start())):
            return found
        return _reference(found) if found in "[]" else _literal(found)

    return _HAZARDS.sub(replacement, text)


def _guard_start(line: str) -> str:
    if not (match := _BLOCK_START.match(line)):
        return line
    at = len(match["number"] or "")
    # With a backslash, a bracket would start displayed mathematics in MkDocs.
    escaped = (
        _reference("[") if line[at] == "[" else "\\)" if line[at] == ")" else _literal(line[at])
    )
    return line[:at] + escaped + line[at + 1 :]


def _guard_heading(line: str) -> str:
    text = line.rstrip("#")
    return text + "&#35;" * (len(line) - len(text))


def _destination(address: str) -> str | None:
    found = classic.destination(address)
    return found and re.sub(r"[()'{}|$]", lambda match: quote(match[0], safe=""), found)


def _math_survives(latex: str) -> bool:
    return classic.math_survives(latex) and not re.search(r"[{}<]|\^.*\^|_.*_", latex)


def _math(latex: str) -> str:
    """remark-math ends an equation at any dollar, escaped or not, and MDX would run the rest."""
    return classic.math(latex).replace("\\$", "\\text{\uff04}")


_PORTABLE = Escapes(
    _SPECIAL,
    _partners,
    _escape,
    _guard_start,
    _guard_heading,
    _destination,
    _math,
    _math_survives,
    _reference,
)


def escapes_of(dialect: Dialect) -> Escapes:
    return classic.GITHUB if dialect.only_github else _PORTABLE


def attribute(destination: str) -> str:
    """It is already free of quotation marks and angle brackets, and its entities are escaped."""
    return re.sub("&(?!amp;)", "&amp;", destination)


def bare_math(latex: str, *, display: bool = False) -> str:
    """Between plain dollars. It must hold no tag, link or code, should nothing read it as math."""
    latex = re.sub(r"<(?=\S)|\](?=[(\[:])|\[(?=\^)", r"\g<0> ", latex.strip())
    latex = re.sub(r"(?<!\\)((?:\\\\)*\\)$", r"\1 {}", latex.replace("`", "‘"))
    return f"$\\displaystyle {latex}$" if display else f"${latex or '{}'}$"
