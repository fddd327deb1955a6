"""The roles that a document declares by its styles."""

from docx2md.model.blocks import Block, Table
from docx2md.structure.roles import CODE, PROSE, QUOTATION, Role

_BY_STYLE = {None: PROSE, "quote": QUOTATION, "code": CODE}


def role_of(block: Block) -> Role:
    if isinstance(block, Table):
        return PROSE
    style = block.style
    return Role("heading", style.heading) if style.heading else _BY_STYLE[style.role]
