"""Every signal in its turn, over one flow of blocks: a story, a cell or a text box."""

from collections.abc import Sequence

from docx2md.model.blocks import Block, Paragraph, Table
from docx2md.structure.inference import code, entries, frames, headings, levels, quotations
from docx2md.structure.inference.lines import Body, Line
from docx2md.structure.labels import labels_of


def read(blocks: Sequence[Block], body: Body, is_main: bool) -> list[Line]:
    """The blocks as a reader takes them. Only the main story's own flow gains headings."""
    flow = list(frames.unframed(blocks))
    frames.order_boxes(flow)
    if not body.is_fixed_width:
        code.mark_code(flow)
    texts = [block.text if isinstance(block, Paragraph) else "" for block in flow]
    lines = [
        Line(block, stripped := text.strip(), label, bool(stripped or label) or _has_figure(block))
        for block, text, label in zip(flow, texts, labels_of(flow, texts), strict=True)
    ]
    shown = [line for line in lines if line.is_shown]
    worded = [line for line in shown if line.text]
    doubted = headings.demote_prose(worded, body)
    targets = entries.find_entries(worded) if is_main else {}
    quotations.mark_quotations(shown, body)
    if is_main:
        found = headings.find_headings(shown, body, doubted, targets)
        levels.assign(shown, found, targets)
    return lines


def _has_figure(block: Block) -> bool:
    return isinstance(block, Table) or bool(block.attachments or any(r.item for r in block.runs))
