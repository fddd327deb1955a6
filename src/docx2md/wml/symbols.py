"""Symbol fonts to Unicode. Such a font draws its own glyph at each code, or at that code + F000.

Unicode 7.0 took in all of Wingdings and Webdings, so nearly every glyph has a character. For the
common ones (ticks, boxes, bullets) the table has an older look-alike that more fonts can draw.
"""

from functools import lru_cache

from docx2md.lazy import pattern

PRIVATE = pattern("[\uf020-\uf0ff]")

# The character for each code from 0x20 up, as hexadecimal code points. `a-b` is a range, and 0 is
# a code with no character (`0*n` is n of them). `a^` is four arrows, which the fonts order left,
# right, up, down and Unicode left, up, right, down.
_FONTS = {
    "symbol": """
        20 21 2200 23 2203 25 26 220B 28 29 2217 2B 2C 2212 2E-3F 2245 391 392 3A7 394 395 3A6 393
        397 399 3D1 39A-39D 39F 3A0 398 3A1 3A3-3A5 3C2 3A9 39E 3A8 396 5B 2234 5D 22A5 5F 203E 3B1
        3B2 3C7 3B4 3B5 3C6 3B3 3B7 3B9 3D5 3BA-3BD 3BF 3C0 3B8 3C1 3C3-3C5 3D6 3C9 3BE 3C8 3B6
        7B-7D 223C 0*33 20AC 3D2 2032 2264 2044 221E 192 2663 2666 2665 2660 2194 2190-2193 B0 B1
        2033 2265 D7 221D 2202 2022 F7 2260 2261 2248 2026 23D0 23AF 21B5 2135 2111 211C 2118 2297
        2295 2205 2229 222A 2283 2287 2284 2282 2286 2208 2209 2220 2207 AE A9 2122 220F 221A 22C5
        AC 2227 2228 21D4 21D0-21D3 25CA 27E8 AE A9 2122 2211 239B-239D 23A1-23A3 23A7-23AA 0 27E9
        222B 2320 23AE 2321 239E-23A0 23A4-23A6 23AB-23AD 0
    """,
    "wingdings": """
        20 1F589 2702 2701 1F453 1F56D-1F56F 1F57F 2706 1F582 1F583 1F4EA-1F4ED 1F5C0 1F5C1 1F5CE
        1F5CF 1F5D0 1F5C4 231B 1F5AE 1F5B0 1F5B2-1F5B4 1F5AB 1F5AC 2707 270D 1F58E 270C 1F58F 1F44D
        1F44E 261C 261E 261D 261F 1F590 263A 1F610 2639 1F4A3 2620 1F3F3 1F3F1 2708 263C 1F4A7 2744
        1F546 271E 1F548 2720 2721 262A 262F 1F549 2638 2648-2653 1F670 1F675 25CF 274D 25A0 25A1
        1F790 2751 2752 2B27 29EB 25C6 2756 2B25 2327 2BB9 2318 1F3F5 1F3F6 1F676 1F677 0 24EA
        2460-2469 24FF 2776-277F 1F662 1F660 1F661 1F663 1F65E 1F65C 1F65D 1F65F B7 2022 25AA 25CB
        1F786 1F788 25C9 25CE 1F53F 25AA 25FB 1F7C2 2726 2605 2736 2734 2739 2735 2BD0 2316 27E1
        2311 2BD1 272A 2730 1F550-1F55B 2BB0-2BB7 1F66A 1F66B 1F655 1F654 1F657 1F656 1F650-1F653
        232B 2326 2B98 27A2 2B99 2B9B 2B88 2B8A 2B89 2B8B 1F868 1F86A 1F869 1F86B-1F86D 1F86F 1F86E
        1F878 1F87A 1F879 1F87B-1F87D 1F87F 1F87E 21E6 21E8 21E7 21E9 2B04 21F3 2B01 2B00 2B03 2B02
        1F8AC 1F8AD 2717 2713 2612 2611 0
    """,
    "wingdings 2": """
        20 1F58A-1F58D 2704 2700 1F57E 1F57D 1F5C5-1F5CD 1F4CB 1F5D1 1F5D4 1F5B5-1F5B8 1F5AD 1F5AF
        1F5B1 1F592 1F593 1F598-1F59B 1F448 1F449 1F59C-1F5A1 1F446 1F447 1F5A2 1F5A3 1F591 1F5F4
        2713 1F5F5 2611 2612 2612 2BBE 2BBF 29B8 29B8 1F671 1F674 1F672 1F673 203D 1F679-1F67B 1F666
        1F664 1F665 1F667 1F65A 1F658 1F659 1F65B 24EA 2460-2469 24FF 2776-277F 0 2609 1F315 263D
        263E 2E3F 271D 1F547 1F55C-1F567 1F668 1F669 22C5 1F784 2981 25CF 25CB 1F785 1F787 1F789
        2299 29BF 1F78C 1F78D 25FE 25A0 25A1 1F791-1F794 25A3 1F795-1F797 1F798 2B29 2B25 25C7 1F79A
        25C8 1F79B-1F79E 2B2A 2B27 25CA 1F7A0 25D6 25D7 2BCA 2BCB 2BC0 2BC1 2B1F 2BC2 2B23 2B22 2BC3
        2BC4 1F7A1-1F7BF 1F7C0 1F7C2 1F7C4 1F7C6 1F7C9 1F7CA 2736 1F7CC 1F7CE 1F7D0 1F7D2 2739 1F7C3
        1F7C7 272F 1F7CD 1F7D4 2BCC 2BCD 203B 2042
    """,
    "wingdings 3": """
        20 2B60 2B62 2B61 2B63 2B66 2B67 2B69 2B68 2B70 2B72 2B71 2B73 2B76 2B78 2B7B 2B7D 2B64 2B65
        2B6A 2B6C 2B6B 2B6D 2B4D 2BA0-2BA7 2B90-2B93 2B80 2B83 2B7E 2B7F 2B84 2B86 2B85 2B87 2B8F
        2B8D 2B8E 2B8C 2B6E 2B6F 238B 2324 2303 2325 2423 237D 21EA 2BB8 1F8A0-1F8AB 1F850 1F852
        1F851 1F853-1F855 1F857 1F856 1F858 1F859 25B2 25BC 25B3 25BD 25C0 25B6 25C1 25B7 25E3 25E2
        25E4 25E5 1F780 1F782 1F781 0 1F783 2BC5-2BC8 2B9C 2B9E 2B9D 2B9F 1F810^ 1F814^ 1F818^
        1F81C^ 1F800^ 1F804^ 1F808^ 1F820 1F822 1F824 1F826 1F828 1F82A 1F82C 1F89C-1F89F 1F82E
        1F830 1F832 1F834 1F836 1F838^ 1F898^ 1F83C^ 1F840^ 1F844^ 2BA8-2BAF 1F860^ 1F864 1F865
        1F867 1F866 1F870^ 1F874 1F875 1F877 1F876 1F880^ 1F884 1F885 1F887 1F886 1F890^ 1F894^
    """,
    "webdings": """
        20 1F577 1F578 1F572 1F576 1F3C6 1F396 1F587 1F5E8 1F5E9 1F5F0 1F5F1 1F336 1F397 1F67E 1F67C
        1F5D5-1F5D7 23F4-23F7 23EA 23E9 23EE 23ED 23F8-23FA 1F5DA 1F5F3 1F6E0 1F3D7-1F3DA 1F3DC
        1F3ED 1F3DB 1F3E0 1F3D6 1F3DD 1F6E3 1F50D 1F3D4 1F441 1F442 1F3DE 1F3D5 1F6E4 1F3DF 1F6F3
        1F56C 1F56B 1F568 1F508 1F394 1F395 1F5EC 1F67D 1F5ED 1F5EA 1F5EB 2B94 2714 1F6B2 25A1 1F6E1
        1F4E6 1F6F1 25A0 1F691 1F6C8 1F6E9 1F6F0 1F7C8 1F574 25CF 1F6E5 1F694 1F5D8 1F5D9 2753 1F6F2
        1F687 1F68D 26F3 29B8 2296 1F6AD 1F5EE 23D0 1F5EF 1F5F2 0 1F6B9 1F6BA 1F6C9 1F6CA 1F6BC
        1F47D 1F3CB 26F7 1F3C2 1F3CC 1F3CA 1F3C4 1F3CD 1F3CE 1F698 1F5E0 1F6E2 1F4B0 1F3F7 1F4B3
        1F46A 1F5E1-1F5E3 272F 1F584 1F585 1F583 1F586 1F5B9-1F5BB 1F575 1F570 1F5BD 1F5BE 1F4CB
        1F5D2 1F5D3 1F4D6 1F4DA 1F5DE 1F5DF 1F5C3 1F5C2 1F5BC 1F3AD 1F39C 1F398 1F399 1F3A7 1F4BF
        1F39E 1F4F7 1F39F 1F3AC 1F4FD 1F4F9 1F4FE 1F4FB 1F39A 1F39B 1F4FA 1F4BB 1F5A5-1F5A7 1F579
        1F3AE 1F57B 1F57C 1F4DF 1F581 1F580 1F5A8 1F5A9 1F5BF 1F5AA 1F5DC 1F512 1F513 1F5DD 1F4E5
        1F4E4 1F573 1F323-1F326 2601 1F328 1F327 1F329 1F32A 1F32C 1F32B 1F31C 1F321 1F6CB 1F6CF
        1F37D 1F378 1F6CE 1F6CD 24C5 267F 1F6C6 1F588 1F393 1F5E4-1F5E7 1F6EA 1F43F 1F426 1F41F
        1F415 1F408 1F66C 1F66E 1F66D 1F66F 1F5FA 1F30D 1F30F 1F30E 1F54A
    """,
    # WordPerfect's character set 4, which Word's converter leaves in this font.
    "wp typographicsymbols": """
        20 25CF 25CB 25A0 2022 2A B6 A7 A1 BF AB BB A3 A5 20A7 192 AA BA BD BC A2 B2 207F AE A9 A4
        BE B3 201B 2019 2018 201F 201D 201C 2013 2014 2039 203A 25CB 25A1 2020 2021 2122 2120 211E
        25CF 25E6 25A0 25AA 25A1 25AB 2012 FB00 FB03 FB04 FB01 FB02 2026 24 20A3 20A2 20A0 20A4
        201A 201E 2153 2154 215B-215E 24C2 24C5 20AC 2105 2106 2030 2116 2014 B9 0*144
    """,
}
# WordPerfect's other fonts also draw something else for each letter. We lack their tables, so their
# codes become private-use characters, which are reported.
_UNKNOWN = pattern(r"wp ?(math|greek|multinational|iconic|box|cyrillic|hebrew|arabic|japan|phon)")
_ALIASES = {
    "wptypographicsymbols": "wp typographicsymbols",
    "symbolmt": "symbol",
    "symbol mt": "symbol",
}


@lru_cache(32)
def _table(font: str) -> dict[int, int]:
    points: list[int] = []
    for entry in _FONTS.get(font, "20 0*223").split():
        first, _, last = entry.rstrip("^").partition("-")
        if entry.startswith("0*"):
            points += [0] * int(entry[2:])
        elif entry.endswith("^"):
            points += [int(first, 16) + step for step in (0, 2, 1, 3)]
        else:
            points += range(int(first, 16), int(last or first, 16) + 1)
    codes = {code: point or 0xF000 + code for code, point in enumerate(points, 0x20)}
    # Text is stored as Unicode, so the codes from 0x80 also appear as Windows-1252 gives them.
    windows = {ord(bytes([c]).decode("cp1252", "ignore") or chr(c)): p for c, p in codes.items()}
    return codes | windows | {0xF000 + code: point for code, point in codes.items()} | {0xA0: 0xA0}


@lru_cache(maxsize=256)
def symbol_font(name: str | None) -> str | None:
    """The name of a font of symbols, or None for any other."""
    folded = (name or "").strip().lower()
    folded = _ALIASES.get(folded, folded)
    return name if _UNKNOWN.match(folded) else folded if folded in _FONTS else None


def translate(text: str, font: str) -> str:
    """One character for each of `text`. A code with no character becomes its private-use one."""
    return text.translate(_table(font))


def character(code: int, font: str | None) -> str:
    """The character for a `sym` (§17.3.3.30), or nothing if the code cannot be one."""
    if code == 0x1E:  # Word's own code for a hyphen that does not break.
        return "\u2011"
    if not (0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0x10000 <= code < 0x110000):
        return ""
    known = symbol_font(font)
    return translate(chr(code), known) if known else chr(code)


def bullet(text: str, font: str | None) -> str:
    """A level's bullet. Word draws a hollow one as the letter o."""
    known = symbol_font(font)
    return (
        "◦"
        if text == "o" and not known
        else PRIVATE.sub("•", translate(text, known) if known else text)
    )
