"""A field's instruction (§17.16): its words, where it links, and what it shows by itself."""

import re
from collections.abc import Callable
from typing import NamedTuple

from docx2md.model.blocks import Link
from docx2md.wml import symbols
from docx2md.wml.vocabulary import integer

_TOKEN = re.compile(r"""["“]((?:\\.|[^"”\\])*+\\?)["”]?|\\(\S)|([^\s"“]+)""", re.DOTALL)
_GENERAL_SWITCHES = "*#@"
_SWITCHES_WITH_ARGUMENT = {"HYPERLINK": "lot", "REF": "d", "SYMBOL": "fs"}


class Instruction(NamedTuple):
    name: str
    arguments: list[str]
    switches: dict[str, str]


def field_name(code: str) -> str:
    found = re.match(r"\s*(=|\w*)", code)
    return found[1].upper() if found else ""


def parse(code: str) -> Instruction:
    """Names and switches ignore case; a quoted argument escapes `\\"` and `\\\\`."""
    name = field_name(code)
    taking = _GENERAL_SWITCHES + _SWITCHES_WITH_ARGUMENT.get(name, "")
    arguments, switches, waiting = [], {}, None
    for quoted, switch, bare in _TOKEN.findall(code.lstrip()[len(name) :]):
        if switch:
            switches[switch.lower()] = ""
            waiting = switch.lower() if switch.lower() in taking else None
            continue
        argument = re.sub(r'\\(["\\])', r"\1", quoted or bare)
        if waiting:
            switches[waiting], waiting = argument, None
        else:
            arguments.append(argument)
    return Instruction(name, arguments, switches)


def link_to(address: str | None, anchor: str | None) -> Link | None:
    """Real files keep an address's fragment in the anchor, so the two are joined."""
    address = (address or "").strip()
    if address.startswith("#"):
        return Link(address[1:], True)
    if address:
        return Link(f"{address.partition('#')[0]}#{anchor}" if anchor else address, False)
    return Link(anchor, True) if anchor else None


def link(name: str, code: str) -> Link | None:
    if name not in ("HYPERLINK", "REF", "PAGEREF", "NOTEREF"):
        return None
    _, arguments, switches = parse(code)
    first = arguments[0] if arguments else None
    if name == "HYPERLINK":
        return link_to(first, switches.get("l"))
    return link_to(None, first) if "h" in switches else None


def _button(code: str) -> str:
    words = code.split(None, 2)
    return words[2].strip() if len(words) == 3 else ""


def _symbol(code: str) -> str:
    _, arguments, switches = parse(code)
    written = arguments[0].lower() if arguments else ""
    number = integer(written, 16 if written.startswith("0x") else 10)
    return "" if number is None else symbols.character(number, switches.get("f"))


SHOWN_BY_CODE: dict[str, Callable[[str], str]] = {
    "MACROBUTTON": _button,
    "GOTOBUTTON": _button,
    "SYMBOL": _symbol,
}
"""Fields that store no result, because what they show is in their code."""

COMPUTED = ("AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "LISTNUM")
"""Fields that store no result, because Word works it out as it draws them."""
