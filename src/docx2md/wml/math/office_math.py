"""Office Math (§22.1) to LaTeX. The document's characters are escaped and never become commands."""

from collections.abc import Callable, Iterable

from docx2md.opc.xml import Element, local_name, tag_of
from docx2md.wml.cascade import RunFormat
from docx2md.wml.concealment import looks
from docx2md.wml.concealment.withholding import REDACTED
from docx2md.wml.draft import Draft
from docx2md.wml.math import latex
from docx2md.wml.vocabulary import OFF, M, W, child, count_text, switched_on, value
from docx2md.wml.wrappers import IGNORED, REMOVED, WRAPPERS, effects

_TEXTS = (M + "t", W + "t", W + "delText")
_BAR = latex.words(REDACTED)


class Translator:
    """Translates one `oMath`."""

    def __init__(self, draft: Draft, look: Callable[[Element | None], RunFormat]) -> None:
        """`look` tells from a run's `rPr`, and the styles around it."""
        self._draft, self._look = draft, look
        self._has_withheld = self._has_bar = False
        self._aligning = False
        self.characters = 0
        self.others: list[Element] = []
        """What stands in the equation but is no part of it, such as a note's reference."""

    def latex(self, element: Element) -> str:
        formula = self._sequence(element)
        while _BAR * 2 in formula:
            formula = formula.replace(_BAR * 2, _BAR)
        return latex.finished(formula)

    @property
    def is_blank(self) -> bool:
        """All of its characters were concealed, so that only empty structures are left."""
        return self._has_withheld and not (self.characters or self._has_bar)

    def _sequence(self, elements: Iterable[Element]) -> str:
        pieces: list[str] = []
        for element in elements:
            tag = tag_of(element)
            if tag in _TEXTS:
                piece = self._text(element)
            elif tag in (M + "r", W + "r"):
                piece = self._run(element)
            elif wrapper := WRAPPERS.get(tag):
                piece = self._tracked(wrapper(self._draft, element))
            elif tag in IGNORED or (tag.startswith(M) and tag.endswith("Pr")):
                piece = ""
            elif tag.startswith(M):
                piece = self._structure(element)
            else:
                piece = " " if tag in (W + "br", W + "tab") else ""
                self.others += [] if piece else [element]
            pieces.append(piece)
        return latex.joined(pieces)

    def _tracked(self, elements: Iterable[Element]) -> str:
        """A wrapper's content. Its marks are on the draft only while it yields."""
        outside, pieces = self._draft.tracked, []
        for element in elements:
            marks, text = self._draft.tracked - outside, self._sequence([element])
            command = "cancel" if "deleted" in marks else "underline"
            cells = text.split(latex.ALIGNMENT)  # No command may reach across one.
            marked = (rf"\{command}{{{cell}}}" if marks and cell else cell for cell in cells)
            pieces.append(latex.ALIGNMENT.join(marked))
        return latex.joined(pieces)

    def _text(self, element: Element) -> str:
        text = element.text or ""
        self.characters += len(text)
        self.others += list(element)
        run = next(element.iterancestors(M + "r", W + "r"), None)
        settings = child(run, M + "rPr")
        if (run is not None and run.tag == W + "r") or switched_on(
            child(settings, M + "nor"), M + "val"
        ):
            return latex.words(text)
        script = value(child(settings, M + "scr"), M + "val")
        style = value(child(settings, M + "sty"), M + "val")
        return latex.symbols(text, script, style, aligning=self._aligning)

    def _run(self, element: Element) -> str:
        draft = self._draft
        # A tracked run has its properties inside the change.
        look = self._look(next(element.iter(W + "rPr"), None))
        draft.annotations.hidden += count_text(element) if look.hidden else 0
        if look.hidden and not draft.profile.hidden:
            draft.omit("hidden", element)
            return ""
        text = "".join(each.text or "" for each in element.iter(*_TEXTS))
        if reason := looks.withholds(draft, look.font, text):
            draft.omit("concealed", element)
            self._has_withheld = True
            self._has_bar |= reason == looks.BLACKED_OUT
            return _BAR if reason == looks.BLACKED_OUT else ""
        written = self._sequence(element)
        return rf"\cancel{{{written}}}" if written and "strike" in look.marks else written

    def _structure(self, element: Element) -> str:
        """Translate each argument once, in order, and hand them to the structure's template."""
        name = local_name(element)
        if name not in _STRUCTURES:
            if name not in ("oMath", "oMathPara", "e"):
                self._draft.scope.report("unsupported_element", name)
            return self._sequence(element)
        parts = _Parts(child(element, f"{M}{name}Pr"))
        if name == "phant" and parts.setting("show", "1") in OFF:  # It only takes up room.
            self._draft.omit("phantom", element)
            return latex.symbols(" ")
        aligning, self._aligning = self._aligning, name == "eqArr"
        template, expected = _STRUCTURES[name]
        for argument in element:
            role = local_name(argument)
            if role == "mr" and name == "m":
                cells = [self._sequence([cell]) for cell in argument]
                parts.arguments.setdefault("e", []).append(" & ".join(cells))
            elif role in expected:
                parts.arguments.setdefault(role, []).append(self._sequence(argument))
            else:
                parts.arguments.setdefault("", []).append(self._sequence([argument]))
        self._aligning = aligning
        control = child(child(element, f"{M}{name}Pr"), M + "ctrlPr")
        changes = () if control is None else control.iter(W + "ins", W + "del")
        if REMOVED[self._draft.profile.tracked] in effects(self._draft, changes, "equation", None):
            kept = (parts[role] for role in parts.arguments)
            return " ".join(filter(None, kept)).replace(latex.ALIGNMENT, "")
        return latex.joined([template(parts), parts[""].replace(latex.ALIGNMENT, "")])


class _Parts:
    """The translated arguments of a structure, and its properties."""

    def __init__(self, settings: Element | None) -> None:
        self.arguments: dict[str, list[str]] = {}
        self._settings = settings

    def __getitem__(self, role: str) -> str:
        return " ".join(filter(None, self.arguments.get(role, ())))

    def setting(self, name: str, default: str) -> str:
        element = child(self._settings, M + name)
        return default if element is None else element.get(M + "val", "")

    def on(self, name: str) -> bool:
        return switched_on(child(self._settings, M + name), M + "val")

    def base(self) -> str:
        return latex.grouped(self["e"])

    def scripts(self) -> str:
        return latex.scripts(self["sub"], self["sup"])

    @property
    def rows(self) -> list[str]:
        return self.arguments.get("e", [])


def _fraction(parts: _Parts) -> str:
    kind, top, bottom = parts.setting("type", "bar"), parts["num"], parts["den"]
    if kind in ("lin", "skw"):
        return latex.slashed(top, bottom)
    command = r"\genfrac{}{}{0pt}{}" if kind == "noBar" else r"\frac"
    return f"{command}{{{top}}}{{{bottom}}}"


def _radical(parts: _Parts) -> str:
    return latex.radical("" if parts.on("degHide") else parts["deg"], parts["e"])


def _equation_array(parts: _Parts) -> str:
    """A numbered equation is an array as wide as the line, with `#` before the number."""
    rows = parts.rows
    if parts.on("maxDist"):
        rows = [latex.numbered(row) for row in rows]
    if len(rows) == 1 and latex.ALIGNMENT not in rows[0]:
        return rows[0]
    return latex.environment("aligned", rows)


def _nary(parts: _Parts) -> str:
    sign = latex.symbols(parts.setting("chr", "∫") or "∫")
    return latex.joined([sign + parts.scripts(), " ", parts["e"]])


def _delimited(parts: _Parts) -> str:
    inside = f" {latex.symbols(parts.setting('sepChr', '|'))} ".join(parts.rows)
    return latex.delimited(parts.setting("begChr", "("), inside, parts.setting("endChr", ")"))


def _function(parts: _Parts) -> str:
    name = parts["fName"]
    if name.isalpha() and len(name) > 1:
        name = rf"\mathop{{\mathrm{{{name}}}}}"
    return f"{name}{{{parts['e']}}}"


def _accent(parts: _Parts) -> str:
    mark = parts.setting("chr", "\u0302") or "\u0302"
    if mark in latex.ACCENTS:
        return rf"\{latex.ACCENTS[mark]}{{{parts['e']}}}"
    command = latex.SPACING_ACCENTS.get(mark) or rf"\overset{{{latex.symbols(mark)}}}"
    return f"{command}{{{parts['e']}}}"


def _group(parts: _Parts) -> str:
    mark, side = parts.setting("chr", "⏟"), "over" if parts.setting("pos", "") == "top" else "under"
    if brace := {"⏟": "underbrace", "⏞": "overbrace"}.get(mark):
        return rf"\{brace}{{{parts['e']}}}"
    return rf"\{side}set{{{latex.symbols(mark)}}}{{{parts['e']}}}"


def _limit(mark: str, command: str, parts: _Parts) -> str:
    base = parts["e"]
    if base.startswith((r"\underbrace", r"\overbrace")) or base[1:] in latex.FUNCTIONS:
        return f"{base}{mark}{{{parts['lim']}}}"
    return rf"\{command}{{{parts['lim']}}}{{{base}}}"


def _bar(parts: _Parts) -> str:
    return rf"\{'over' if parts.setting('pos', '') == 'top' else 'under'}line{{{parts['e']}}}"


_SCRIPTED = ("e", "sub", "sup")
_STRUCTURES: dict[str, tuple[Callable[[_Parts], str], tuple[str, ...]]] = {
    "f": (_fraction, ("num", "den")),
    "rad": (_radical, ("deg", "e")),
    "sSub": (lambda parts: parts.base() + parts.scripts(), _SCRIPTED),
    "sSup": (lambda parts: parts.base() + parts.scripts(), _SCRIPTED),
    "sSubSup": (lambda parts: parts.base() + parts.scripts(), _SCRIPTED),
    "sPre": (lambda parts: "{}" + parts.scripts() + parts.base(), _SCRIPTED),
    "nary": (_nary, _SCRIPTED),
    "d": (_delimited, ("e",)),
    "func": (_function, ("fName", "e")),
    "acc": (_accent, ("e",)),
    "bar": (_bar, ("e",)),
    "groupChr": (_group, ("e",)),
    "limLow": (lambda parts: _limit("_", "underset", parts), ("e", "lim")),
    "limUpp": (lambda parts: _limit("^", "overset", parts), ("e", "lim")),
    "m": (lambda parts: latex.environment("matrix", parts.rows), ()),
    "eqArr": (_equation_array, ("e",)),
    "box": (lambda parts: parts["e"], ("e",)),
    "borderBox": (lambda parts: rf"\boxed{{{parts['e']}}}", ("e",)),
    "phant": (lambda parts: parts["e"], ("e",)),
}
