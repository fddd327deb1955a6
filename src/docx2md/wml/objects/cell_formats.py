"""Values as a worksheet's or chart's number formats show them (§18.8.31), in English conventions.

A format has up to four sections, for positive numbers, negative ones, zero and text, unless
conditions such as `[<100]` choose among them. A section is a row of tokens: places for digits,
units of time, and literal text.
"""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

# Those that a workbook need not spell out (§18.8.30). Some depend on the reader's locale: such a
# date is given as ISO 8601, and such an amount without a currency's sign.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    **dict.fromkeys((5, 6, 37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8, 39, 40), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((41, 42), '#,##0;(#,##0);"-"'),
    **dict.fromkeys((43, 44), '#,##0.00;(#,##0.00);"-"'),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
    32: "h:mm",
    33: "h:mm:ss",
}

_TOKEN = re.compile(
    r"""(?is)"[^"]*"|[\\_*].|\[[^]]*\]|General|Standard|AM/PM|A/P|y+|m+|d+|a{3,4}|h+|s+|E[-+]"""
    r"|(?<=[s\]])\.0+|(?<=/)[1-9]\d*|."
)
_LOCAL_GENERAL = re.compile("G/(標準|通用格式|표준)")
_PLACES = {"0": "0", "?": " ", "#": ""}
"""What each shows where the number has no digit for it."""
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?[0-9.]+(?:E[-+]?\d+)?)\]", re.IGNORECASE)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"=": operator.eq, "<>": operator.ne}
_COLOURS = {"[white]": "FFFFFF", "[color2]": "FFFFFF", "[black]": "000000", "[color1]": "000000"}
_ANY_COLOUR = re.compile(r"(?i)\[(red|green|blue|cyan|magenta|yellow|color ?\d+)\]")
_UNIT = re.compile(r"(?i)\[?([ymdhs])\1*\]?")
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_LONGEST = 255  # Excel's own bound.
_GENERAL_WIDTH = 11  # Characters that General gives a number, besides its sign.


class Shown(NamedTuple):
    text: str
    colour: str = ""
    """If the format sets one: white or black in hexadecimal, or `?` for any other."""


def shown(value: float | str, code: str, epoch: int) -> Shown:
    sections = _sections(code[:_LONGEST])
    if isinstance(value, str):
        tokens = sections[-1] if len(sections) > 3 or "@" in sections[-1] else ("@",)
        text = "".join(value if token == "@" else _literal(token) for token in tokens)
        return Shown(text, _colour(tokens))
    try:
        tokens, is_signed = _chosen(sections, value)
        return Shown(_number(value, [*tokens], is_signed, epoch), _colour(tokens))
    except (ArithmeticError, ValueError):
        return Shown(general(value))


def general(number: float) -> str:
    size = abs(number)
    if size >= 10**_GENERAL_WIDTH or 0 < size < 1e-9:
        return re.sub(r"\.?0*E", "E", f"{number:.5E}")
    places = max(_GENERAL_WIDTH - 1 - len(str(int(size))), 0)
    text = f"{_rounded(_exact(number), places):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def is_whole_date(code: str) -> bool:
    """Whether it shows a day and a year."""
    units = {
        match[1].lower() for match in map(_UNIT.fullmatch, _sections(code[:_LONGEST])[0]) if match
    }
    return {"d", "y"} <= units


@lru_cache(256)
def _sections(code: str) -> list[tuple[str, ...]]:
    sections: list[tuple[str, ...]] = [()]
    for token in _TOKEN.findall(_LOCAL_GENERAL.sub("General", code) or "General"):
        sections[-1:] = [sections[-1], ()] if token == ";" else [(*sections[-1], token)]
    return sections


def _chosen(sections: list[tuple[str, ...]], number: float) -> tuple[tuple[str, ...], bool]:
    """The section for a number, and whether it shows a minus. One for negatives alone does not."""
    own = [each for each in sections[:3] if "@" not in each] or [("General",)]
    given = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in own]
    usual = [(">" if len(own) > 2 else ">=", 0.0), ("<", 0.0)]
    for index, (tokens, condition) in enumerate(zip(own, given, strict=True)):
        if condition is None and index == len(own) - 1:
            return tokens, index == 0 or (any(given) and not _takes_all_others(given[0], own))
        sign, bound = (condition[1], float(condition[2])) if condition else usual[index]
        if _COMPARISONS[sign](number, bound):
            return tokens, not (sign in ("<", "<=", "=") and bound <= 0)
    return ("General",), True


def _takes_all_others(first: re.Match[str] | None, sections: list[tuple[str, ...]]) -> bool:
    """Whether the first of two sections leaves the second only the negative numbers."""
    return len(sections) == 2 and first is not None and first[1][0] == ">" and not float(first[2])


def _colour(tokens: tuple[str, ...]) -> str:
    named = (_COLOURS.get(t.lower()) or ("?" if _ANY_COLOUR.fullmatch(t) else "") for t in tokens)
    return next(filter(None, named), "")


def _exact(number: float) -> Decimal:
    """Excel stores 4.4 as 4.4000000000000004, and reckons with 15 digits."""
    return Decimal(f"{number:.15g}")


def _rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def _number(number: float, tokens: list[str], is_signed: bool, epoch: int) -> str:
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    # Beside digits, letters are a unit or a currency, as in `0.00 CHF`.
    if not places and any(map(_UNIT.fullmatch, tokens)):
        if {*tokens} & {*"gGeEbB"}:  # An era, or another calendar.
            tokens = _TOKEN.findall(BUILT_IN[14])
        return _moment(number, tokens, epoch)
    amount = _exact(abs(number)) * 100 ** tokens.count("%")
    written = [
        general(float(amount)) if token.lower() in ("general", "standard") else _literal(token)
        for token in tokens
    ]
    is_zero = not any(token.lower() in ("general", "standard") for token in tokens)
    if places:
        slash = next((at for at in places if tokens[at + 1 : at + 2] == ["/"]), None)
        is_fraction = slash is not None and re.match(r"[\d?#]", "".join(tokens[slash + 2 :]))
        is_zero = not (_fraction if is_fraction else _decimal)(amount, tokens, written)
    sign = "-" if number < 0 and is_signed and not is_zero else ""
    return sign + " ".join("".join(written).split())


def _literal(token: str) -> str:
    if token[0] == "[":  # A currency, or else a colour, a condition or a locale.
        return token[2:-1].partition("-")[0] if token[1:2] == "$" else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _decimal(amount: Decimal, tokens: list[str], written: list[str]) -> bool:
    """Put the digits in their places in `written`. False if they are all zero."""
    power = next((at for at, t in enumerate(tokens) if t.upper() in ("E+", "E-")), len(tokens))
    point = tokens.index(".") if "." in tokens[:power] else power
    whole, fraction, exponent = (
        [at for at in range(*span) if tokens[at] in _PLACES]
        for span in ((0, point), (point, power), (power, len(tokens)))
    )
    is_grouped, first = False, min(whole + fraction, default=power)
    for at in (at for at in range(first, power) if tokens[at] == ","):
        written[at] = ""
        if whole and at < whole[-1]:
            is_grouped = True
        else:  # A comma after the digits is a thousand.
            amount /= 1000
    if exponent:
        step = len(whole) if len(whole) > 1 and "#" in tokens[:point] else 1
        rounded = Decimal(f"{amount:.{len(fraction)}E}") if step == 1 else amount
        by = (rounded.adjusted() // step * step if amount else 0) - (len(whole) - 1) * (step == 1)
        amount = amount.scaleb(-by)
        written[power] = "E" + ("-" if by < 0 else tokens[power][1:].strip("-"))
        _fill(str(abs(by)), exponent, tokens, written)
    amount = _rounded(amount, len(fraction))
    before, _, after = f"{amount:f}".partition(".")
    for at, digit in zip_longest(fraction, after.rstrip("0")):
        written[at] = digit or _PLACES[tokens[at]]
    if fraction and not any(written[at].strip() for at in fraction):
        written[point] = ""
    if whole:
        _fill(before.lstrip("0"), whole, tokens, written, is_grouped=is_grouped)
    elif point < power:
        written[point] = before.lstrip("0") + written[point]
    return bool(amount)


def _fill(
    digits: str, places: list[int], tokens: list[str], written: list[str], is_grouped: bool = False
) -> None:
    """From the right. The first place takes all the digits that are left."""
    for count in range(max(len(digits), len(places))):
        at = places[max(len(places) - 1 - count, 0)]
        digit = digits[-1 - count] if count < len(digits) else _PLACES[tokens[at]]
        comma = "," if is_grouped and count and not count % 3 and digit.strip() else ""
        written[at] = digit + comma + (written[at] if count >= len(places) else "")


def _fraction(amount: Decimal, tokens: list[str], written: list[str]) -> bool:
    """As `_decimal`, for `# ?/?`, `?/?` and `# ?/8`."""
    start = slash = tokens.index("/")
    end = slash + 1
    while start and tokens[start - 1] in _PLACES:
        start -= 1
    while end < len(tokens) and (tokens[end] in _PLACES or tokens[end].isdecimal()):
        end += 1
    whole = [at for at in range(start) if tokens[at] in _PLACES]
    if tokens[slash + 1] in _PLACES:
        below = Fraction(amount).limit_denominator(10 ** min(end - slash - 1, 9) - 1).denominator
    else:
        below = int(tokens[slash + 1])
    above = int(_rounded(amount * below, 0))
    units, above = divmod(above, below) if whole else (0, above)
    written[start:end] = [
        f"{above}/{below}" if above or not whole else "",
        *[""] * (end - start - 1),
    ]
    if whole:
        _fill(str(units) if units or not above else "", whole, tokens, written)
    return bool(units or above)


def _moment(number: float, tokens: list[str], epoch: int) -> str:
    # Excel takes 1900 for a leap year, so its first two months are a day out.
    zero = (1904, 1, 1) if epoch == 1904 else (1899, 12, 31 if number < 60 else 30)
    places = next((len(token) - 1 for token in tokens if re.fullmatch(r"\.0+", token)), 0)
    seconds, fraction = divmod(round(number * 86400 * 10**places), 10**places)
    at = datetime.datetime(*zero) + datetime.timedelta(seconds=seconds)
    codes = [token.lower() for token in tokens]
    hour = (at.hour - 1) % 12 + 1 if {"am/pm", "a/p"} & set(codes) else at.hour
    units = [
        (n, c.strip("[")[0]) for n, c in enumerate(codes) if re.fullmatch(r"\[?([ymdhs])\1*\]?", c)
    ]
    # An m is minutes after hours or before seconds, and otherwise the month.
    order = " " + "".join(unit for _, unit in units) + " "
    minutes = {n for k, (n, _) in enumerate(units) if order[k] == "h" or order[k + 2] == "s"}
    month, day = _MONTHS.split()[at.month - 1], _DAYS.split()[at.weekday()]
    forms = {
        "y": (f"{at.year % 100:02}", f"{at.year % 100:02}", str(at.year)),
        "m": (str(at.month), f"{at.month:02}", month[:3], month, month[0]),
        "d": (str(at.day), f"{at.day:02}", day[:3], day),
        "h": (str(hour), f"{hour:02}"),
        "n": (str(at.minute), f"{at.minute:02}"),
        "s": (str(at.second), f"{at.second:02}"),
    }
    written = [_literal(token) for token in tokens]
    for n, unit in units:
        choices = forms["n" if unit == "m" and n in minutes else unit]
        written[n] = choices[min(len(codes[n]), len(choices)) - 1]
        if codes[n][0] == "[":  # Time that has passed, which does not wrap round.
            written[n] = str(seconds // {"h": 3600, "m": 60}.get(unit, 1)).zfill(len(codes[n]) - 2)
    for n, code in enumerate(codes):
        if code in ("am/pm", "a/p"):
            written[n] = tokens[n].split("/")[at.hour >= 12]
        elif code in ("aaa", "aaaa"):  # The weekday in an East Asian locale, which is not stored.
            written[n] = day[: 3 if code == "aaa" else None]
        elif re.fullmatch(r"\.0+", code):
            written[n] = f".{fraction:0{places}}"
    return "".join(written).strip()
