"""A paragraph's flat runs as one line of nested Markdown.

Runs `a`(bold), ` b `(bold, italic), `c`(bold) first become pieces with their edge spaces set
apart. Each piece has layers, outermost first; neighbours share those that they have in common,
and the spaces fall between the layers that close and those that open: `**a *b* c**`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal, TypeAlias

from docx2md.markdown import blanks, escape, review
from docx2md.markdown.anchors import Anchors
from docx2md.markdown.emphasis import TAGS
from docx2md.markdown.line import Layers, Line
from docx2md.markdown.portable import attribute, escapes_of, in_html
from docx2md.model.blocks import (
    PLAIN,
    Equation,
    Framing,
    Marks,
    NoteMark,
    Picture,
    Run,
    Story,
    Unread,
)
from docx2md.model.selection import Selection
from docx2md.profile import Dialect
from docx2md.structure import contents
from docx2md.structure.nodes import Node, ParagraphNode, of_runs, paragraphs_in

Shown: TypeAlias = tuple[str | None, Framing | None]
"""A picture's part, and how it is cut and turned."""
_Kind: TypeAlias = Literal["text", "code", "equation", "display", "markup"]
_Piece: TypeAlias = tuple[_Kind, Layers, list[str]]

_SPACES = re.compile(r"[ \t]{2,}|\t")
_TRACKED = frozenset({"inserted", "deleted"})
# Most lines are one piece of text with these layers, whose delimiters always parse there.
_WHOLE_LINE: dict[Layers, str] = {(): "", ("bold",): "**", ("italic",): "*"}
_MATH = ("equation", "display")


@cache
def _look(marks: Marks, without: Marks, added: Marks, underline: bool) -> tuple[_Kind, Layers]:
    shown = (marks - without | added) - (PLAIN if underline else {"underline"})
    return "code" if "code" in shown else "text", tuple(mark for mark in TAGS if mark in shown)


def _note_label(note: Story, printed: dict[str, tuple[int, str]], others: Counter[str]) -> str:
    """Word's own number. Comments, and notes with a mark of their author's, are counted apart."""
    if note.id not in printed:
        prefix = "c" if note.kind == "comment" else "m"
        others[prefix] += 1
        return f"{prefix}{others[prefix]}"
    number, numeral = printed[note.id]
    if note.kind == "endnote":
        return f"e{number}"
    return numeral if numeral.isascii() and numeral.isalnum() else str(number)


class InlineWriter:
    def __init__(
        self,
        selection: Selection,
        images: Mapping[Shown, str] | None,
        dialect: Dialect,
        anchors: Anchors,
    ) -> None:
        """`images` gives the path for each picture's part, if pictures are to be linked."""
        self.dialect, self.escapes = dialect, escapes_of(dialect)
        self.anchors = anchors
        self.threads = review.threads(selection) if dialect.review_details else {}
        """For a comment, the replies that are written inside it, and so have no label."""
        inside = {reply.id for replies in self.threads.values() for reply in replies}
        self.labels: dict[str, str] = {}
        self.ordinals: dict[str, int] = {}
        """The number that a renderer gives each note."""
        numbers, uses = Counter[str](), Counter[str]()
        for story in (each for each in selection.notes.values() if each.id not in inside):
            name = _note_label(story, selection.main.annotations.note_numbers, numbers)
            uses[name.lower()] += 1  # Each section may start again at 1.
            again = f"-{uses[name.lower()]}" if uses[name.lower()] > 1 else ""
            self.labels[story.id] = f"[^{name}{again}]"
            self.ordinals[story.id] = len(self.labels)
        self._replies = selection.replies
        self._images = images
        self._in_cell = False
        self._scope: Sequence[Node] = ()
        self._partners: set[str] | None = None

    def begin(self, scope: Sequence[Node], *, in_cell: bool = False) -> None:
        """Say which nodes will share the next line, and so could pair their characters."""
        self._scope, self._partners, self._in_cell = scope, None, in_cell

    def line(self, node: ParagraphNode, label: str = "", *, guard: bool) -> str:
        """The paragraph after its `label`, or nothing. `guard` it if it starts a block."""
        plain = None if label or node.level or node.code else _plain_text(node.runs)
        if plain is not None and "\t" not in plain:  # A tab may draw a blank, or lead to a page.
            line = self._text(plain.strip(), in_link=False)
            if not ("://" in line or "www." in line or "~" in line):
                return self.escapes.guard_start(line) if guard else line
        pieces = self._pieces(node, node.runs if self.dialect.page_numbers else self.runs(node))
        if not pieces:
            return ""
        if label and any("".join(texts).strip() for _, _, texts in pieces):
            if pieces[0][:2] == ("text", ()):
                pieces[0][2].insert(0, label + " ")
            else:
                pieces.insert(0, ("text", (), [label + " "]))
        if len(pieces) == 1 and (line := self._whole(*pieces[0])):
            return self.escapes.guard_start(line) if guard and not pieces[0][1] else line
        tokens, texts = self._tokens(pieces, indented=node.code)
        line = "".join(tokens)
        return self.escapes.guard_start(line) if guard and texts[:1] == [0] else line

    def _whole(self, kind: _Kind, layers: Layers, texts: list[str]) -> str:
        """A line of one piece, or nothing if that needs the care which tokens are given."""
        link = layers[0] if layers and layers[0][0] == "]" else ""
        delimiter = _WHOLE_LINE.get(layers[1:] if link else layers)
        if kind != "text" or delimiter is None:
            return ""
        text = self._text("".join(texts).strip(), in_link=bool(link))
        if not text or "://" in text or "www." in text or "~" in text:
            return ""
        text = delimiter + text + delimiter
        return f"[{text}{link}" if link else text

    def label(self, text: str, *, guard: bool) -> str:
        """A label with nothing after it."""
        return self.line(of_runs([Run(text)]), guard=guard)

    def runs(self, node: ParagraphNode) -> list[Run]:
        """Those that the dialect writes."""
        if not node.level and _is_bare(node):
            return node.runs
        runs = self.kept(node)
        if node.level and not self.dialect.breaks_in_headings and "\n" in node.text:
            runs = [replace(run, text=run.text.replace("\n", " ")) for run in runs]
        is_as_typed = self.dialect.underline or node.code or node.is_entry
        return runs if is_as_typed else blanks.drawn(runs, node.block)

    def kept(self, node: ParagraphNode) -> list[Run]:
        """Its runs, less a page number that the dialect leaves out."""
        is_cut = not self.dialect.page_numbers and node.is_entry
        return contents.without_page(node.runs) if is_cut else node.runs

    def layers(self, run: Run, marks: Marks, in_link: bool) -> Layers:
        shown = _look(marks, PLAIN, PLAIN, self.dialect.underline and not in_link)[1]
        return self._attributed(shown, run)

    def _attributed(self, layers: Layers, run: Run) -> Layers:
        if not self.dialect.review_details or _TRACKED.isdisjoint(layers):
            return layers
        return tuple(review.change_tag(run, each) if each in _TRACKED else each for each in layers)

    def _pieces(self, node: ParagraphNode, runs: list[Run]) -> list[_Piece]:
        underline, without = self.dialect.underline, node.implied if node.level else PLAIN
        added = frozenset({"code"}) if node.code else PLAIN
        pieces: list[_Piece] = []
        last_kind, last_layers, texts = "", None, [""]
        like: Run | None = None  # Word splits runs where nothing changes; most continue this one.
        for run in runs:
            text, item = run.text, run.item
            if like and run.marks is like.marks and run.link is like.link and not item:
                texts.append(text)
                continue
            if not (text or item):
                continue
            address = run.link and self.anchors.destination(run.link)
            kind, layers = _look(run.marks, without, added, underline and not address)
            if item:
                kind, text = self._item(item, run)
                if not text:
                    continue
                layers = tuple(layer for layer in layers if layer in _TRACKED)
                if isinstance(item, NoteMark):  # A link cannot hold another.
                    address, layers = None, ()
            if layers:
                layers = self._attributed(layers, run)
            if address:
                layers = (f"]({address})", *layers)
            if layers == last_layers and kind == last_kind and kind in ("text", "code"):
                texts.append(text)
            else:
                last_kind, last_layers, texts = kind, layers, [text]
                pieces.append((kind, layers, texts))
            like = None if item else run
        return pieces

    def cited(self, paragraphs: Iterable[ParagraphNode]) -> list[str]:
        """The notes whose marks these paragraphs are written with."""
        marks = (r.item.story for p in paragraphs for r in p.runs if isinstance(r.item, NoteMark))
        return list(dict.fromkeys(note for mark in marks for note in self.thread(mark)))

    def thread(self, note: str) -> list[str]:
        """The notes that one mark stands for: its own, and any replies that have no mark."""
        cited = (note, *self._replies.get(note, ())) if note in self.labels else ()
        return [each for each in cited if each in self.labels]

    def path(self, picture: Picture) -> str | None:
        """What links to it, if it is to be linked."""
        if self._images is None or not (picture.alt or self.dialect.all_pictures):
            return None
        if picture.url and picture.url.lower().startswith(("http:", "https:")):
            return self.escapes.destination(picture.url)
        return self._images.get((picture.part, picture.framing))

    def _item(self, item: Picture | NoteMark | Equation | Unread, run: Run) -> tuple[_Kind, str]:
        if isinstance(item, Equation):
            latex = self.escapes.math(run.text)
            if self._in_cell and not self.dialect.only_github:
                latex = latex.replace("\\|", "\\Vert ").replace("|", "\\vert ").strip()
            return "display" if item.display else "equation", latex
        if isinstance(item, Unread):
            return "text", f"[Object: {item.name}]"
        if isinstance(item, NoteMark):
            return "markup", "".join(self.labels[note] for note in self.thread(item.story))
        if (path := self.path(item)) is None:
            return "text", f"[Image: {item.alt}]" if item.alt else ""
        return "markup", self.picture(item, path)

    def picture(self, picture: Picture, path: str) -> str:
        alt = picture.alt if self.dialect.all_pictures else re.sub(r"[][]", "", picture.alt)
        plain = f"![{self._text(alt, in_link=True)}]({path})"
        if not (picture.width and self.dialect.sized_picture):
            return plain
        parts = {"markdown": plain, "src": attribute(path), "alt": in_html(alt)}
        return self.dialect.sized_picture.format(**parts, width=picture.width)

    def _text(self, text: str, *, in_link: bool) -> str:
        if text.isalnum():
            return text
        if "  " in text or "\t" in text:
            text = _SPACES.sub(" ", text)
        if "\n" in text:
            text = text.replace(" \n", "\n").replace("\n ", "\n")
        if self.escapes.special.search(text) or (in_link and text.startswith("^")):
            if self._partners is None:
                self._partners = self.escapes.partners(paragraphs_in(self._scope))
            text = self.escapes.text(text, self._partners, in_link)
        return text.replace("\n", self.dialect.line_break)

    def _code(self, text: str) -> str:
        # In a link, a bracket and a colon in a code span would read as a link's definition.
        # In a cell, Python-Markdown would show the backslash that a pipe needs.
        has_pipe = self._in_cell and not self.dialect.only_github and "|" in text
        if not (escape.CONTROL.search(text) or "]:" in text or has_pipe):
            lines = (line.rstrip() for line in text.split("\n"))
            return self.dialect.line_break.join(line and escape.code_span(line) for line in lines)
        escaped = self.escapes.text(text, "*_~`$<^=+", True)
        escaped = escape.unlink(escaped, "", self.escapes.punctuation)
        return "<code>" + escaped.replace("\n", self.dialect.line_break) + "</code>"

    def _tokens(self, pieces: list[_Piece], *, indented: bool) -> tuple[list[str], list[int]]:
        """The line as tokens, and the indexes of those that are text outside any link."""
        line = Line(self.escapes, self.dialect)
        gap, kept, previous = "", 0, "text"
        for kind, layers, texts in pieces:
            whole = "".join(texts)
            core = whole.strip()
            if indented and core and kind == "code" and not line.tokens:
                whole = (gap + whole).lstrip("\n")
                core = whole.rstrip()
            elif not core and line.tokens and "\n" not in whole and any(map(_is_change, layers)):
                # A space that was inserted or deleted is a change, and has to show as one.
                kind, core, whole = "text", " ", ""
                layers = tuple(layer for layer in layers if _is_change(layer) or layer[0] == "]")
            if not core:
                gap += whole
                # A space looks the same bold or not, so `**a** **b**` can be `**a b**`.
                is_bridged = self.dialect.bridged_spaces and "\n" not in whole
                unseen = ("bold", "italic") if is_bridged else ()
                open_layers = line.layers[:kept]
                kept = _shared(open_layers, [n for n in open_layers if n in layers or n in unseen])
                continue
            kept = _shared(line.layers[:kept], layers)
            gap += whole[: len(whole) - len(whole.lstrip())]
            in_link = bool(layers) and layers[0][0] == "]"
            line.close(kept)
            if not gap and kind in _MATH and previous in _MATH:
                gap = " "
            previous = kind
            if gap and line.tokens:
                line.text(self._text(gap, in_link=False))
            line.open(layers)
            if kind == "text":
                line.text(self._text(core, in_link=in_link))
            elif kind == "code":
                line.markup(self._code(core))
            elif kind == "markup":
                line.markup(core)
            else:
                line.math(core, display=kind == "display")
            gap, kept = whole[len(whole.rstrip()) :], len(layers)
        return line.finish()


def _plain_text(runs: list[Run]) -> str | None:
    """Most paragraphs have no mark, link or item, and need no pieces."""
    text = ""
    for run in runs:
        if run.marks or run.link or run.item:
            return None
        text += run.text
    return text


def _is_bare(node: ParagraphNode) -> bool:
    """Most paragraphs have no tab or underline, and so no page number or blank."""
    for run in node.runs:  # noqa: SIM110 - a generator takes twice as long
        if "\t" in run.text or "underline" in run.marks:
            return False
    return True


def _is_change(layer: str) -> bool:
    return layer in _TRACKED or layer[0] == "<"


def _shared(first: Layers, second: Sequence[str]) -> int:
    count = 0
    while count < len(first) and count < len(second) and first[count] == second[count]:
        count += 1
    return count
