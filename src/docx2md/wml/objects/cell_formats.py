"""A worksheet's numbers as its number formats show them (§18.8.31), in English conventions."""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

# Those that a workbook need not spell out (§18.8.30). Dates by the reader's locale are ISO 8601.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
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
    48: "0.0E+0",
    **dict.fromkeys((37, 38), "#,##0;(#,##0)"),
    **dict.fromkeys((39, 40), "#,##0.00;(#,##0.00)"),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),
}
_TOKEN = re.compile(
    r"""(?i)"[^"]*"|[\\_*].|\[[^]]*\]|General|AM/PM|A/P|y+|m+|d+|h+|s+"""
    r"|[0#?,]*\.?[0#?][0#?,]*\.?(?:E[-+]0+)?|."
)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_LONGEST = 255  # Excel's own bound.


def general(number: float) -> str:
    """Excel stores 4.4 as 4.4000000000000004, and shows at most 15 digits."""
    return f"{number:.15g}"


def shown(number: float, code: str, epoch: int) -> str:
    """A format that is not understood, such as a fraction, gives the plain number."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:_LONGEST]):
        sections.append([]) if token == ";" else sections[-1].append(token)
    index = 1 if number < 0 and len(sections) > 1 else 2 if not number and len(sections) > 2 else 0
    tokens = sections[index]
    digits = [
        token for token in tokens if token[0] != "[" and re.fullmatch("[0#?,.]*[0#?].*", token)
    ]
    try:
        if not code or re.search(r"\[[<>=]|@", code.partition(";")[0]) or abs(number) > 1e30:
            return general(number)
        # Beside digits, letters are a unit or a currency, as in `0.00 CHF`.
        is_amount = any(not re.fullmatch(r"\.0+", token) for token in digits)
        if not is_amount and any(re.fullmatch(r"(?i)([ymdhs])\1*|\[[hms]+\]", t) for t in tokens):
            if {*tokens} & {*"gGeEbB"}:  # An era, or another calendar.
                tokens = _TOKEN.findall(BUILT_IN[14])
            return _moment(number, tokens, epoch)
        if len(digits) > 1:
            return general(number)
        amount = Decimal(general(abs(number))) * 100 ** tokens.count("%")
        written = (_digits(amount, t) if t in digits else _literal(t, amount) for t in tokens)
        return "-" * (number < 0 and not index) + "".join(written).strip()
    except (ArithmeticError, ValueError):
        return general(number)


def _literal(token: str, amount: Decimal = Decimal()) -> str:
    if token.lower() == "general":
        return general(float(amount))
    if token[0] == "[":  # A currency, or else a colour or a locale.
        return token[2:-1].partition("-")[0] * (token[1:2] == "$")
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _digits(amount: Decimal, pattern: str) -> str:
    mantissa, _, exponent = pattern.upper().partition("E")
    bare = mantissa.rstrip(",")
    whole, _, fraction = bare.partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        if exponent:
            return f"{float(amount):.{len(fraction)}E}"
        amount /= 1000 ** (len(mantissa) - len(bare))  # Each comma at the end is a thousand.
        before, _, after = f"{amount:{',' * (',' in whole)}.{len(fraction)}f}".partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + "." * bool(after) + after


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
            written[n] = str(seconds // {"h": 3600, "m": 60}.get(unit, 1))
    for n, code in enumerate(codes):
        if code in ("am/pm", "a/p"):
            written[n] = tokens[n].split("/")[at.hour >= 12]
        elif re.fullmatch(r"\.0+", code):
            written[n] = f".{fraction:0{places}}"
    return "".join(written).strip()
