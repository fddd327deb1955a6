"""A list counter written in each `numFmt` (§17.18.59)."""

from collections.abc import Callable, Sequence
from functools import partial

_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
}
_LATIN = "abcdefghijklmnopqrstuvwxyz"
_RUSSIAN = "абвгдежзиклмнопрстуфхцчшщыэюя"
_HAN = "〇一二三四五六七八九"
_HANGUL = "영일이삼사오육칠팔구"
_STEMS, _BRANCHES = "甲乙丙丁戊己庚辛壬癸", "子丑寅卯辰巳午未申酉戌亥"
_FULL_WIDTH = "０１２３４５６７８９"

# Past this, a format that repeats or spells its symbols is written in digits instead.
_LARGEST = 32767


def _roman(number: int) -> str:
    text = ""
    for amount, symbol in _ROMAN:
        times, number = divmod(number, amount)
        text += symbol * times
    return text


def _repeated(alphabet: str, number: int) -> str:
    """a … z, aa, bb. Word starts again after thirty repeats."""
    times, index = divmod(number - 1, len(alphabet))
    return alphabet[index] * (times % 30 + 1) if number else ""


def _cyclic(alphabet: str, number: int) -> str:
    return alphabet[(number - 1) % len(alphabet)] if number else "0"


def _listed(symbols: Sequence[str], number: int) -> str:
    return symbols[number - 1] if 0 < number <= len(symbols) else str(number)


def _enclosed(first: str, count: int, number: int) -> str:
    return chr(ord(first) + number - 1) if 0 < number <= count else str(number)


def _digits(digits: str, number: int) -> str:
    return "".join(digits[int(digit)] for digit in str(number))


def _counted(digits: str, units: str, zero: str, bare: str, number: int) -> str:
    """Digits with their units. `zero` marks a skipped place; `bare` units drop a leading one."""
    text, skipped = "", False
    for place in range(4, -1, -1):
        digit, unit = number // 10**place % 10, units[place - 1] if place else ""
        if digit:
            drop = digit == 1 and unit and unit in bare and not (text and zero)
            text += (zero if skipped else "") + ("" if drop else digits[digit]) + unit
        skipped = bool(text) and not digit
    return text or digits[0]


def _chinese_counting(number: int) -> str:
    if number < 100:
        return _counted(_HAN, "十百千万", "", "十", number)
    return _digits(_HAN, number)


def _korean_legal(number: int) -> str:
    tens = ("", "열", "스물", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
    ones = ("", "하나", "둘", "셋", "넷", "다섯", "여섯", "일곱", "여덟", "아홉")
    if 0 < number < 100:
        return tens[number // 10] + ones[number % 10]
    return _counted(_HANGUL, "십백천만", "", "십백천만", number)


def _hebrew(number: int) -> str:
    hundreds, rest = divmod(number, 100)
    text = "ת" * (hundreds // 4) + " קרש"[hundreds % 4]
    text += {15: "טו", 16: "טז"}.get(rest) or " יכלמנסעפצ"[rest // 10] + " אבגדהוזחט"[rest % 10]
    return text.replace(" ", "")


def _hebrew_letters(number: int) -> str:
    """After the last letter, that stands before the alphabet again: ת, תא, תב."""
    times, index = divmod(number - 1, 22)
    return "ת" * (times % 30) + "אבגדהוזחטיכלמנסעפצקרשת"[index] if number else ""


def _ordinal(number: int) -> str:
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 14 else number % 10, "th")
    return f"{number}{suffix}"


def _words(number: int) -> str:
    for amount, word in ((1000, "thousand"), (100, "hundred")):
        if number >= amount:
            times, rest = divmod(number, amount)
            return f"{_words(times)} {word}" + (f" {_words(rest)}" if rest else "")
    if number < 20:
        return _SMALL.split()[number]
    return _TENS.split()[number // 10 - 2] + (f"-{_words(number % 10)}" if number % 10 else "")


def _ordinal_words(number: int) -> str:
    words = _words(number)
    last = words.replace("-", " ").split()[-1]
    regular = last[:-1] + "ieth" if last.endswith("y") else last + "th"
    return words.removesuffix(last) + _IRREGULAR_ORDINALS.get(last, regular)


FORMATS: dict[str, Callable[[int], str]] = {
    "decimal": str,
    "decimalHalfWidth": str,
    "decimalZero": "{:02}".format,
    # The `custom` format is named by an example.
    "001, 002, 003, ...": "{:03}".format,
    "0001, 0002, 0003, ...": "{:04}".format,
    "00001, 00002, 00003, ...": "{:05}".format,
    "α, β, γ, ...": partial(_repeated, "αβγδεζηθικλμνξοπρστυφχψω"),
    "none": lambda _: "",
    "bullet": lambda _: "",
    "hex": "{:X}".format,
    "numberInDash": "- {} -".format,
    "upperRoman": _roman,
    "lowerRoman": lambda number: _roman(number).lower(),
    "lowerLetter": partial(_repeated, _LATIN),
    "upperLetter": partial(_repeated, _LATIN.upper()),
    "russianLower": partial(_repeated, _RUSSIAN),
    "russianUpper": partial(_repeated, _RUSSIAN.upper()),
    "chicago": partial(_repeated, "*†‡§"),
    "ordinal": _ordinal,
    "cardinalText": lambda number: _words(number).capitalize(),
    "ordinalText": lambda number: _ordinal_words(number).capitalize(),
    "decimalFullWidth": partial(_digits, _FULL_WIDTH),
    "decimalFullWidth2": partial(_digits, _FULL_WIDTH),
    "decimalEnclosedCircle": partial(_enclosed, "①", 20),
    "decimalEnclosedCircleChinese": partial(_enclosed, "①", 10),
    "decimalEnclosedParen": partial(_enclosed, "⑴", 20),
    "decimalEnclosedFullstop": partial(_enclosed, "⒈", 20),
    "ideographEnclosedCircle": partial(_enclosed, "㈠", 10),
    "ideographDigital": partial(_digits, _HAN),
    "ideographTraditional": partial(_listed, _STEMS),
    "ideographZodiac": partial(_listed, _BRANCHES),
    "ideographZodiacTraditional": lambda n: _cyclic(_STEMS, n) + _cyclic(_BRANCHES, n),
    "ideographLegalTraditional": partial(_counted, "零壹貳參肆伍陸柒捌玖", "拾佰仟萬", "零", ""),
    "chineseCounting": _chinese_counting,
    "chineseCountingThousand": partial(_counted, _HAN, "十百千万", "〇", "十"),
    "chineseLegalSimplified": partial(_counted, "零壹贰叁肆伍陆柒捌玖", "拾佰仟万", "零", ""),
    "taiwaneseCounting": _chinese_counting,
    "taiwaneseCountingThousand": partial(_counted, _HAN, "十百千萬", "零", "十"),
    "taiwaneseDigital": partial(_digits, _HAN),
    "japaneseCounting": partial(_counted, _HAN, "十百千万", "", "十百千"),
    "japaneseLegal": partial(_counted, "〇壱弐参四伍六七八九", "拾百阡萬", "", ""),
    "japaneseDigitalTenThousand": partial(_digits, _HAN),
    "aiueo": partial(_cyclic, "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ"),
    "aiueoFullWidth": partial(
        _cyclic,
        "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    ),
    "iroha": partial(_cyclic, "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ"),
    "irohaFullWidth": partial(
        _cyclic,
        "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
    ),
    "ganada": partial(_cyclic, "가나다라마바사아자차카타파하"),
    "chosung": partial(_cyclic, "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
    "koreanDigital": partial(_digits, _HANGUL),
    "koreanDigital2": partial(_digits, "零" + _HAN[1:]),
    "koreanCounting": partial(_counted, _HANGUL, "십백천만", "", "십백천만"),
    "koreanLegal": _korean_legal,
    "hebrew1": _hebrew,
    "hebrew2": _hebrew_letters,
    "arabicAlpha": partial(_repeated, "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    "arabicAbjad": partial(_repeated, "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    "hindiNumbers": partial(_digits, "०१२३४५६७८९"),
    "thaiNumbers": partial(_digits, "๐๑๒๓๔๕๖๗๘๙"),
    "thaiLetters": partial(_repeated, "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
}
IN_ENGLISH = ("ordinal", "cardinalText", "ordinalText")
"""Word writes these in the text's language, and we know only that one."""


def numeral(number: int, number_format: str) -> str:
    """`number` in a format, or in decimal if the format is not among `FORMATS`."""
    if number_format in ("none", "bullet") or 0 <= number <= _LARGEST:
        return FORMATS.get(number_format, str)(number)
    return str(number)
