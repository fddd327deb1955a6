"""How LaTeX spells the characters of an equation."""

import re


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
    〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖Vert \\backslash ~sim
    """
) | {
    **{special: "\\" + special for special in "{}$%&#_"},
    **dict.fromkeys("\u200b\u2061\u2062\u2063\u2064", ""),  # Invisible operators.
    **dict.fromkeys("\t\r\n", " "),
    **dict.fromkeys("\xa0\u2002\u2003\u2004\u2005\u2009", r"\ "),
    "^": r"\hat{}",
    "`": r"\grave{}",
    "<": " < ",  # With a space after it, no Markdown parser can take it for a tag.
    ">": " > ",
    "−": "-",
    "′": "'",
    "″": "''",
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
_UNSAFE_IN_TEXT = re.compile(r"([\\{}$%&#_^~`<\t\r\n])")


def symbols(
    text: str, script: str | None = None, style: str | None = None, *, aligning: bool = False
) -> str:
    """`text` in math mode. In an equation array, `&` marks where the rows line up."""
    if text in FUNCTIONS:
        return "\\" + text
    pieces = []
    for character, following in zip(text, text[1:] + " ", strict=False):
        piece = "&" if aligning and character == "&" else _SYMBOLS.get(character, character)
        command = len(piece) > 2 and piece[-1].isalpha()
        pieces.append(piece + " " if command and following.isalpha() else piece)
    spelled = "".join(pieces)
    alphabet = _ALPHABETS.get(script or "") or _ALPHABETS.get(style or "")
    if not alphabet and style == "p" and text.isascii() and text.isalpha():
        alphabet = "mathrm"
    if alphabet and any(map(str.isalnum, text)) and "&" not in text:
        return rf"\{alphabet}{{{spelled}}}"
    return spelled


def words(text: str) -> str:
    """Ordinary text. Renderers disagree on escapes inside `\\text`, so those stand outside it."""
    pieces = _UNSAFE_IN_TEXT.split(text)
    return "".join(
        symbols(piece) if odd % 2 else rf"\text{{{piece}}}"
        for odd, piece in enumerate(pieces)
        if piece
    )


def delimited(opening: str, inside: str, closing: str) -> str:
    if opening in _DELIMITERS and closing in _DELIMITERS:
        left, right = _DELIMITERS[opening], _DELIMITERS[closing]
        return rf"\left{left}{' ' * left[-1].isalpha()}{inside}\right{right}"
    return f"{symbols(opening)} {inside} {symbols(closing)}"


def radical(degree: str, base: str) -> str:
    degree = f"{{{degree}}}" if "]" in degree else degree
    return rf"\sqrt{f'[{degree}]' if degree else ''}{{{base}}}"


def environment(name: str, rows: list[str]) -> str:
    # A bracket straight after a row break would be read as that break's length.
    rows = ["{}" * row.startswith(("[", "*")) + row for row in rows]
    return rf"\begin{{{name}}} " + r" \\ ".join(rows) + rf" \end{{{name}}}"


def finished(formula: str) -> str:
    formula = re.sub(" {2,}", " ", formula).strip()
    return formula + " {}" if formula.endswith("\\") else formula  # Else it escapes the closing $.
