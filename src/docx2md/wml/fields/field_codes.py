"""A field's instruction (§17.16): its words, and where it links."""

import re
from typing import NamedTuple

from docx2md.lazy import pattern
from docx2md.model.blocks import Link

_TOKEN = pattern(r"""["“]((?:\\.|[^"”\\])*+\\?)["”]?|\\(\S)|([^\s"“]+)""", re.DOTALL)
_NAME = pattern(r"\s*(=|\w*)")
_GENERAL_SWITCHES = "*#@"
_SWITCHES_WITH_ARGUMENT = {
    "HYPERLINK": "lot",
    "REF": "d",
    "SYMBOL": "fs",
    "SEQ": "rs",
    "LISTNUM": "ls",
    **dict.fromkeys(("AUTONUM", "AUTONUMLGL"), "s"),
}


class Instruction(NamedTuple):
    name: str
    arguments: list[str]
    switches: dict[str, str]
    code: str


def field_name(code: str) -> str:
    found = _NAME.match(code)
    return found[1].upper() if found else ""


def parse(code: str) -> Instruction:
    """Names and switches ignore case; a quoted argument escapes `\\"` and `\\\\`."""
    name = field_name(code)
    taking = _GENERAL_SWITCHES + _SWITCHES_WITH_ARGUMENT.get(name, "")
    arguments, switches, waiting = [], dict[str, str](), None
    for quoted, switch, bare in _TOKEN.findall(code.lstrip()[len(name) :]):
        if switch:
            switches.setdefault(switch.lower(), "")
            waiting = switch.lower() if switch.lower() in taking else None
            continue
        if "\\" in (argument := quoted or bare):
            argument = re.sub(r'\\(["\\])', r"\1", argument)
        if waiting:
            if argument.upper() not in ("MERGEFORMAT", "CHARFORMAT"):  # They format no value.
                switches[waiting] = argument
            waiting = None
        else:
            arguments.append(argument)
    return Instruction(name, arguments, switches, code)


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
    _, arguments, switches, _ = parse(code)
    first = arguments[0] if arguments else None
    if name == "HYPERLINK":
        return link_to(first, switches.get("l"))
    return link_to(None, first) if "h" in switches else None
