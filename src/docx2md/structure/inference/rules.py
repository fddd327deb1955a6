"""The rules of inference, in the order in which they are applied.

A rule is a function from a `Flow` to the roles that it gives or takes away. Each has a test in
which it alone decides.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from docx2md.model.blocks import Block, Paragraph
from docx2md.structure.inference import (
    by_hand,
    candidates,
    code,
    demotions,
    entries,
    filters,
    frames,
    levels,
    quotations,
)
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Body, Line


class Rule(NamedTuple):
    decide: Callable[[Flow], Decisions]
    is_everywhere: bool = False
    """In cells, notes and text boxes too. Only the main story's own flow gains headings."""


RULES = (
    Rule(code.between_marks, is_everywhere=True),
    Rule(code.fixed_width, is_everywhere=True),
    # Styles that are not to be trusted.
    Rule(demotions.style_of_prose, is_everywhere=True),
    Rule(demotions.long_line, is_everywhere=True),
    Rule(demotions.quoted_heading, is_everywhere=True),
    Rule(entries.styled_contents),
    Rule(entries.typed_contents),
    Rule(quotations.indented, is_everywhere=True),
    # Lines that may be headings.
    Rule(candidates.set_off),
    Rule(candidates.in_series),
    Rule(candidates.named),
    Rule(candidates.over_a_list),
    Rule(candidates.listed),
    # Those of them that are not.
    Rule(filters.on_the_cover),
    Rule(filters.block_of_lines),
    Rule(filters.wrapped),
    Rule(filters.nothing_under),
    Rule(filters.recurring),
    Rule(filters.lone_look),
    Rule(candidates.title),
    Rule(candidates.first_line),
    Rule(filters.second_title),
    Rule(levels.at_several_ranks),
    Rule(levels.fitted),
    # Prose that was laid out by hand.
    Rule(by_hand.columns, is_everywhere=True),
    Rule(by_hand.broken_lines, is_everywhere=True),
)


def read(blocks: Sequence[Block], body: Body, is_main: bool) -> list[Line]:
    flow = Flow(frames.top_down([*frames.unframed(blocks)]), body)
    for rule in [rule for rule in RULES if is_main or rule.is_everywhere]:
        for line, role in list(rule.decide(flow)):
            if not (isinstance(line.block, Paragraph) and line.block.style.mapped):
                line.role = role._replace(rule=role.rule or rule.decide.__name__)
    return flow.lines
