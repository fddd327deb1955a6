"""Imported RTF, rewritten as a Word package, so that one reader decides what is shown of it.

RTF is groups in braces and control words such as `\\b`, whose effect ends with their group. Text,
marks, colours, hidden and tracked text, fields, notes and plain tables are carried over.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from xml.sax.saxutils import escape

from docx2md.errors import ResourceLimit
from docx2md.limits import FIXED
from docx2md.wml.drawing.metafiles import CODE_PAGES
from docx2md.wml.vocabulary import R, W, xml_safe

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2}|\\[\\{}]|[^\\{}])++)|\\(.)|([{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
_CHARACTERS = {
    "~": "\xa0", "_": "\u2011", "emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘",
    "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": "\u2003", "enspace": "\u2002",
    "qmspace": "\u2005", "zwj": "\u200d", "zwnj": "\u200c",
}  # fmt: skip
_ELEMENTS = {"tab": "<w:tab/>", "line": "<w:br/>", "page": "<w:br/>", "nestcell": "<w:tab/>"}
_ENDS_PARAGRAPH = ("par", "sect", "nestrow", "\r", "\n")
_SWITCHES = {"b": "b", "i": "i", "strike": "strike", "striked": "dstrike", "v": "vanish", "ul": "u"}
_SCRIPTS = {"super": "superscript", "sub": "subscript", "nosupersub": "baseline"}
_COLOURED = {
    "cf": '<w:color w:val="{}"/>',
    "highlight": '<w:highlight w:val="{}"/>',
    **dict.fromkeys(("cb", "chcbpat"), '<w:shd w:val="clear" w:fill="{}"/>'),
}
_PATTERN = '<w:shd w:val="pct50"/>'  # Any will do: its colour is not judged.
_TRACKED = {"deleted": "del", "revised": "ins", "mvf": "moveFrom", "mvt": "moveTo"}
_UNREAD = frozenset(
    (
        *("stylesheet", "info", "pict", "shp", "nonshppict", "nonesttables", "xe", "tc", "txe"),
        *("annotation", "atnid", "atnauthor", "listtable", "revtbl", "ftnsep", "ftnsepc"),
        *(kind + page for kind in ("header", "footer") for page in ("", "l", "r", "f")),
    )
)
"""Groups that are passed over, as is any unknown one that starts with `\\*`."""
_FIELD = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format


@dataclass
class _Flow:
    """The body or one note, as XML so far."""

    blocks: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    paragraph: dict[str, str] = field(default_factory=dict)
    is_in_table: bool = False
    cell: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    fills: list[str] = field(default_factory=lambda: [""])
    height: str = ""
    rows: list[str] = field(default_factory=list)

    def end_paragraph(self, *, in_cell: bool = False) -> None:
        written = (
            f"<w:p><w:pPr>{''.join(self.paragraph.values())}</w:pPr>{''.join(self.runs)}</w:p>"
        )
        self.runs = []
        if in_cell or self.is_in_table:
            self.cell.append(written)
        else:
            self.end_table()
            self.blocks.append(written)

    def end_cell(self) -> None:
        self.end_paragraph(in_cell=True)
        self.cells.append("".join(self.cell))
        self.cell = []

    def end_row(self) -> None:
        fills = self.fills + [""] * len(self.cells)
        cells = (
            f"<w:tc><w:tcPr>{f}</w:tcPr>{c}</w:tc>" for c, f in zip(self.cells, fills, strict=False)
        )
        self.rows.append(f"<w:tr><w:trPr>{self.height}</w:trPr>{''.join(cells)}</w:tr>")
        self.cells = []

    def end_table(self) -> None:
        if self.cells:
            self.end_row()
        if self.rows:
            self.blocks.append(f"<w:tbl>{''.join(self.rows)}</w:tbl>")
        self.blocks += self.cell
        self.rows, self.cell = [], []

    def finished(self) -> str:
        if self.runs:
            self.end_paragraph()
        self.end_table()
        return "".join(self.blocks)


@dataclass
class _Group:
    flow: _Flow
    look: dict[str, str]
    """The children of `rPr`; and under a word of `_TRACKED`, the element that tracks the run."""
    destination: str = ""
    font: int | None = None
    fallback: int = 1
    """How many characters after `\\u` stand for it in older programs."""
    opened: str = ""
    """The destination that began with this group, and ends with it."""


def as_package(data: bytes) -> bytes:
    body, notes = _Reader().read(data)
    namespace, kinds = f'xmlns:w="{W[1:-1]}"', ("footnote", "endnote")
    link = f'<Relationship Id="{{0}}" Type="{R[1:-1]}/{{0}}" Target="{{1}}.xml"/>'.format
    to_notes = "".join(link(kind + "s", kind + "s") for kind in kinds)
    parts = {
        "_rels/.rels": f"<Relationships>{link('officeDocument', 'document')}</Relationships>",
        "_rels/document.xml.rels": f"<Relationships>{to_notes}</Relationships>",
        "document.xml": f"<w:document {namespace}><w:body>{body}</w:body></w:document>",
        **{f"{k}s.xml": f"<w:{k}s {namespace}>{''.join(notes[k])}</w:{k}s>" for k in kinds},
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, text in parts.items():
            file.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def _tokens(data: bytes) -> Iterator[tuple[str, int | None, bytes]]:
    """A control word and its number, or else text."""
    at = 0
    while match := _TOKEN.search(data, at):
        word, number, text, symbol, brace = match.groups()
        at = match.end() + (max(int(number or 0), 0) if word == b"bin" else 0)
        if text is not None:
            yield (
                "",
                None,
                _ESCAPE.sub(lambda m: bytes.fromhex(m[1].decode()) if m[1] else m[2] or b"", text),
            )
        else:
            yield (
                (word or symbol or brace).decode("latin-1"),
                None if number is None else int(number),
                b"",
            )


class _Reader:
    def __init__(self) -> None:
        self._groups = [_Group(_Flow(), {})]
        self._notes: dict[str, list[str]] = {"footnote": [], "endnote": []}
        self._encoding = "cp1252"
        self._encodings: dict[int | None, str] = {}
        """By font."""
        self._colours = [bytearray(3)]
        self._text: list[str] = []
        self._usual_font = self._skipping = 0
        self._is_optional = False

    def read(self, data: bytes) -> tuple[str, dict[str, list[str]]]:
        for word, number, text in _tokens(data):
            group = self._groups[-1]
            if not word:
                self._bytes(group, text)
            elif word in "{}":
                self._flush(group)
                self._open(group) if word == "{" else self._close()
            elif group.destination != "unread":
                self._control(group, word, number)
        while len(self._groups) > 1:
            self._flush(self._groups[-1])
            self._close()
        return self._groups[0].flow.finished(), self._notes

    def _open(self, group: _Group) -> None:
        if len(self._groups) > FIXED["xml_depth"]:
            raise ResourceLimit(
                f"an RTF import nests past the fixed limit xml_depth of {FIXED['xml_depth']}"
            )
        self._groups.append(replace(group, look=dict(group.look), opened=""))

    def _close(self) -> None:
        if len(self._groups) == 1:
            return
        group, outer = self._groups.pop(), self._groups[-1]
        self._skipping, self._is_optional = 0, False
        if group.opened in ("fldinst", "field"):
            group.flow.runs.append(_FIELD("separate" if group.opened == "fldinst" else "end"))
        elif group.opened in self._notes:
            kind, notes = group.opened, self._notes[group.opened]
            notes.append(f'<w:{kind} w:id="{len(notes) + 1}">{group.flow.finished()}</w:{kind}>')
            self._run(outer, f'<w:{kind}Reference w:id="{len(notes)}"/>')

    def _bytes(self, group: _Group, text: bytes) -> None:
        text, self._skipping = text[self._skipping :], max(self._skipping - len(text), 0)
        if group.destination == "colortbl":
            self._colours += (bytearray(3) for _ in range(text.count(b";")))
        elif group.destination in ("", "fldinst") and len(self._groups) > 1:
            self._text.append(
                text.decode(self._encodings.get(group.font, self._encoding), "replace")
            )

    def _flush(self, group: _Group) -> None:
        # A character beyond the first 65,536 is written as its two surrogates.
        text = "".join(self._text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self._text, tag = [], "instrText" if group.destination == "fldinst" else "t"
        if text:
            self._run(group, f"<w:{tag}>{escape(xml_safe(text))}</w:{tag}>")

    def _run(self, group: _Group, content: str) -> None:
        look = "".join(each for name, each in group.look.items() if name not in _TRACKED)
        run = f"<w:r><w:rPr>{look}</w:rPr>{content}</w:r>"
        for tag in filter(None, map(group.look.get, _TRACKED)):
            run = f"<w:{tag}>{run}</w:{tag}>"
        group.flow.runs.append(run)

    def _control(self, group: _Group, word: str, number: int | None) -> None:
        is_optional, self._is_optional, self._skipping = self._is_optional, word == "*", 0
        if word in _CHARACTERS or (word == "u" and number is not None):
            if group.destination in ("", "fldinst"):
                self._text.append(_CHARACTERS.get(word) or chr((number or 0) % 0x10000))
            self._skipping = group.fallback if word == "u" else 0
            return
        self._flush(group)
        if word in ("fonttbl", "colortbl", "fldinst", "field", "footnote"):
            self._begin(group, word)
        elif is_optional or word in _UNREAD:
            group.destination = "unread"
        else:
            self._define(group, word, number or 0)
            self._format(group.look, word, number)
            self._lay_out(group, word, number or 0)

    def _begin(self, group: _Group, destination: str) -> None:
        group.opened = destination
        if destination == "footnote":
            group.flow, group.look = _Flow(), {}
        elif destination == "field":
            group.flow.runs.append(_FIELD("begin"))
        else:
            group.destination = destination

    def _define(self, group: _Group, word: str, number: int) -> None:
        if word in ("f", "deff", "plain"):
            self._usual_font = number if word == "deff" else self._usual_font
            group.font = self._usual_font if word == "plain" else number
        elif word == "uc":
            group.fallback = max(number, 0)
        elif word == "fcharset" and number in CODE_PAGES:
            self._encodings[group.font] = CODE_PAGES[number]
        elif word == "ansicpg" and f"cp{number}" in CODE_PAGES.values():
            self._encoding = f"cp{number}"
        elif word in ("red", "green", "blue"):
            self._colours[-1]["rgb".index(word[0])] = number % 256
        elif word == "ftnalt" and group.opened == "footnote":
            group.opened = "endnote"

    def _colour(self, number: int) -> str:
        return self._colours[number].hex() if 0 < number < len(self._colours) else "auto"

    def _format(self, look: dict[str, str], word: str, number: int | None) -> None:
        if word == "plain":
            look.clear()
        elif word in _SWITCHES:
            look[word] = "" if number == 0 else f"<w:{_SWITCHES[word]}/>"
        elif word == "ulnone":
            look["ul"] = ""
        elif word in _TRACKED:
            look[word] = "" if number == 0 else _TRACKED[word]
        elif word in _SCRIPTS:
            look["script"] = f'<w:vertAlign w:val="{_SCRIPTS[word]}"/>'
        elif word in _COLOURED:
            look[word] = _COLOURED[word].format(self._colour(number or 0))
        elif word == "chshdng" and number:
            look[word] = _PATTERN
        elif word == "fs":
            look[word] = f'<w:sz w:val="{number}"/>'

    def _lay_out(self, group: _Group, word: str, number: int) -> None:
        flow = group.flow
        if word in _ELEMENTS:
            self._run(group, _ELEMENTS[word])
        elif word in _ENDS_PARAGRAPH:
            flow.end_paragraph()
        elif word in ("cell", "row"):
            flow.end_cell() if word == "cell" else flow.end_row()
        elif word in ("pard", "intbl"):
            flow.is_in_table = word == "intbl"
            flow.paragraph = flow.paragraph if flow.is_in_table else {}
        elif word == "outlinelevel":
            flow.paragraph[word] = f'<w:outlineLvl w:val="{number}"/>'
        else:
            self._shade(flow, word, number)

    def _shade(self, flow: _Flow, word: str, number: int) -> None:
        """And the height of a row, which can conceal text as well."""
        if word == "cbpat":
            flow.paragraph.setdefault("shading", _COLOURED["cb"].format(self._colour(number)))
        elif word == "clcbpat":
            flow.fills[-1] = flow.fills[-1] or _COLOURED["cb"].format(self._colour(number))
        elif word == "clshdng" and number:
            flow.fills[-1] = _PATTERN
        elif word == "shading" and number:
            flow.paragraph[word] = _PATTERN
        elif word == "trrh":  # It is exact if it is negative.
            flow.height = f'<w:trHeight w:val="{-number}" w:hRule="exact"/>' if number < 0 else ""
        elif word in ("trowd", "cellx"):  # A cell's own settings end with its right edge.
            flow.fills[len(flow.fills) if word == "cellx" else 0 :] = [""]
            flow.height = flow.height if word == "cellx" else ""
