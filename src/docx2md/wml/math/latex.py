"""How LaTeX spells an equation, in commands that both KaTeX and GitHub take."""

import re
from collections.abc import Iterable

# Stand-ins until the neighbours are known. No document's text can hold them.
_SPACE, ALIGNMENT = "\x01", "\x02"


def _commands(table: str) -> dict[str, str]:
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


_SYMBOLS = _commands(
    """
    αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
    λlambda μmu νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi
    ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega
    ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∙cdot ∘circ ∗ast ⋆star ⊕oplus ⊗otimes ⊙odot ∩cap ∪cup ∧wedge
    ∨vee ∖setminus ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ
    ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊥perp ∥parallel ∣mid ⊢vdash ⊨models
    →rightarrow ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto
    ↑uparrow ↓downarrow ⟶longrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ⇌rightleftharpoons
    ∞infty ∂partial ∇nabla ∀forall ∃exists ∄nexists ∅emptyset ¬neg ∠angle ℏhbar ℓell ℜRe ℑIm
    ℵaleph …ldots ⋯cdots ⋮vdots ⋱ddots ∴therefore ∵because √surd ∑sum ∏prod ∐coprod ∫int ∬iint
    ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⨁bigoplus ⨂bigotimes ⨀bigodot ⟨langle ⟩rangle
    〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert ⇄rightleftarrows
     \\backslash ~sim
    """
) | {
    **{special: "\\" + special for special in "{}$%&#_"},
    **dict.fromkeys("\u200b\u2061\u2062\u2063\u2064", ""),  # Invisible operators.
    **dict.fromkeys(" \t\r\n", _SPACE),
    **dict.fromkeys("\xa0\u2002\u2003\u2004\u2005\u2009", r"\ "),
    "^": r"\hat{}",
    "`": r"\grave{}",
    "<": " < ",  # With a space after it, no Markdown parser can take it for a tag.
    ">": " > ",
    "−": "-",
    "′": "'",
    "″": "''",
    "‴": "'''",
    "°": r"{}^{\circ}",
    "µ": r"\mu",
    "ⅆ": r"\mathrm{d}",
    "ⅇ": r"\mathrm{e}",
    "ⅈ": r"\mathrm{i}",
}
_DELIMITERS = {
    **{plain: plain for plain in "()[]|/"},
    **{mark: _SYMBOLS[mark] for mark in "{}⟨⟩〈〉⌊⌋⌈⌉‖"},
    "": ".",
}
ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0306": "breve",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u030c": "check",
    "\u20d6": "overleftarrow",
    "\u20d7": "vec",
    "\u20db": "dddot",
    "\u20e1": "overleftrightarrow",
    "\u030a": "mathring",
    "\u0332": "underline",
    "\u0338": "not",
    "\u20d1": "vec",
    "\u20d0": "overleftarrow",
    "\u033f": "overset{=}",
    "\u0311": r"overset{\frown}",
}
FUNCTIONS = frozenset(
    (
        *("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth"),
        *("arcsin", "arccos", "arctan", "log", "ln", "lg", "exp", "lim", "liminf", "limsup"),
        *("min", "max", "inf", "sup", "det", "dim", "gcd", "ker", "arg", "deg", "Pr"),
    )
)
_ALPHABETS = {
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
    "b": "mathbf",
    "bi": "boldsymbol",
}
SPACING_ACCENTS = _commands("`grave ´acute ^hat ˆhat ~tilde ˜tilde ¯bar ‾bar ˙dot ¨ddot →vec")
"""What some writers store as an accent, in place of the combining mark."""
_UNSAFE_IN_TEXT = re.compile(r"([\\{}$%&#_^~`<\t\r\n])")
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")
_ATOM = re.compile(r"\\[A-Za-z]+|\\?.|\\\w+\{[^{}]*\}")
_BRACKETED = re.compile(r"\\left.*\\right(\\[A-Za-z]+|\\?.)")
# LaTeX sets its own space around these, and drops any other.
_OPERATOR = r"[-+=<>*,;:&]|\\(?:times|cdot|div|pm|mp|[lgn]eq|approx|equiv|in|\w*arrow)\b"
_NEEDLESS_SPACE = re.compile(rf"({_OPERATOR}|^) ?\x01|\x01 ?(?={_OPERATOR}|$)")


def symbols(
    text: str, script: str | None = None, style: str | None = None, *, aligning: bool = False
) -> str:
    """`text` in math mode. In an equation array, `&` marks where the rows line up."""
    if text in FUNCTIONS:
        return "\\" + text
    pieces: list[str] = []
    for character in text:
        if character in ACCENTS:
            pieces[-1:] = [rf"\{ACCENTS[character]}{{{''.join(pieces[-1:])}}}"]
        else:
            is_alignment = aligning and character == "&"
            pieces.append(ALIGNMENT if is_alignment else _SYMBOLS.get(character, character))
    spelled = joined(pieces)
    alphabet = _ALPHABETS.get(script or "") or _ALPHABETS.get(style or "")
    if not alphabet and style == "p" and re.fullmatch("[A-Za-z ]+", text):
        alphabet = "mathrm"
    if alphabet and any(map(str.isalnum, text)) and "&" not in text:
        return rf"\{alphabet}{{{spelled}}}"
    return spelled


def joined(pieces: Iterable[str]) -> str:
    """Pieces side by side, so that none changes the meaning of the one before it."""
    found = [""]
    for piece in filter(None, pieces):
        if piece[0].isalpha() and _COMMAND_AT_END.search(found[-1][-24:]):
            found.append(" ")  # Else it is part of the command's name.
        elif piece[0] == "'" and found[-1].endswith(("}", " ", _SPACE)):
            found.append("{}")  # Else it may be a second superscript.
        found.append(piece)
    return "".join(found)


def _is_atom(formula: str) -> bool:
    if len(formula) > 200:
        return False
    is_bracketed = _BRACKETED.fullmatch(formula) and formula.count(r"\left") == 1
    return bool(is_bracketed or _ATOM.fullmatch(formula))


def grouped(base: str) -> str:
    """`base`, ready to take scripts."""
    is_blank = not base.strip(" \\'" + _SPACE)
    return base if not is_blank and (base.isalnum() or _is_atom(base)) else f"{{{base}}}"


def scripts(below: str, above: str) -> str:
    return "".join(f"{mark}{{{text}}}" for mark, text in (("_", below), ("^", above)) if text)


def slashed(top: str, bottom: str) -> str:
    """A fraction on one line. Word's layout shows what each side holds; here brackets must."""

    def side(formula: str, is_whole: bool) -> str:
        bare = re.sub(r"[_^]\{[^{}]*\}", "", formula).strip(_SPACE)
        is_plain = _is_atom(bare) or re.fullmatch(r"[\d.]+|\([^()]*\)", bare)
        return (
            f"{{{formula}}}"
            if is_plain or (is_whole and bare.isalnum())
            else delimited("(", formula, ")")
        )

    return f"{side(top, True)}/{side(bottom, False)}"


def words(text: str) -> str:
    """Ordinary text. Renderers disagree on escapes inside `\\text`, so those stand outside it."""
    pieces = _UNSAFE_IN_TEXT.split(text)
    return joined(
        symbols(piece) if odd % 2 else rf"\text{{{piece}}}"
        for odd, piece in enumerate(pieces)
        if piece
    )


def delimited(opening: str, inside: str, closing: str) -> str:
    if opening in _DELIMITERS and closing in _DELIMITERS:
        left, right = _DELIMITERS[opening], _DELIMITERS[closing]
        return joined([rf"\left{left}", inside, rf"\right{right}"])
    return f"{symbols(opening)} {inside} {symbols(closing)}"


def radical(degree: str, base: str) -> str:
    degree = f"{{{degree}}}" if "]" in degree else degree
    return rf"\sqrt{f'[{degree}]' if degree else ''}{{{base}}}"


def environment(name: str, rows: list[str]) -> str:
    # A bracket straight after a row break would be read as that break's length.
    rows = [("{}" if row.startswith(("[", "*")) else "") + row for row in rows]
    inside = r" \\ ".join(rows).replace(ALIGNMENT, "&")
    return rf"\begin{{{name}}} {inside} \end{{{name}}}"


def numbered(row: str) -> str:
    """A row with its number set apart. `\\tag` would be refused in a line or in an array."""
    formula, mark, number = row.rpartition(_SYMBOLS["#"])
    if not mark or number.count("{") != number.count("}"):
        return row
    return rf"{formula} \qquad {number}" if number.strip(_SPACE) else formula


def matrix(cells: list[str], columns: int) -> str:
    rows = [" & ".join(cells[at : at + columns]) for at in range(0, len(cells), columns)]
    return environment("matrix", rows)


def finished(formula: str) -> str:
    formula = _NEEDLESS_SPACE.sub(r"\1 ", re.sub("\x01+", _SPACE, formula)).replace(_SPACE, r"\ ")
    formula = re.sub(" {2,}", " ", formula).strip()
    return formula + " {}" if formula.endswith("\\") else formula  # Else it escapes the closing $.
