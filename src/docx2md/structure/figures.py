"""Tables, pictures and diagrams, and the captions that belong to them."""

from collections.abc import Sequence
from itertools import groupby

from docx2md.lazy import pattern
from docx2md.model.blocks import Picture, Run, Story, Unread
from docx2md.structure import thresholds as t
from docx2md.structure.lines import width
from docx2md.structure.nodes import Node, ParagraphNode, TableNode, is_seen

_NUMBERED = pattern(
    r"(?i)\s*(?:(?P<table>tab(?:le|lea?u|elle|el+a|la|\.)|таблица|表|표|جدول)"
    r"|fig(?:ur[ae]|\.)?|abb(?:ildung|\.)|chart|diagram|image|рис(?:унок|\.)|rys(?:unek|\.)|図|图|그림|شكل)"
    r"\s?[A-Z]?[-.]?\d+(?:[-.–‑]\d+)*(?P<rest>.?.?)"
)


def gather_diagrams(nodes: Sequence[Node]) -> None:
    """Give the first label of each diagram the words of them all, and leave the others empty.

    A diagram's shapes hang from one paragraph, or from several that have no words of their own.
    """
    shown = {id(node.block): node for node in nodes if isinstance(node, ParagraphNode)}
    stretches: list[list[Story]] = [[]]
    for node in nodes:
        if node.anchor is None:
            if isinstance(node, TableNode) or node.text.strip():
                stretches += [[]] if stretches[-1] else []
            stretches[-1] += node.block.attachments if isinstance(node, ParagraphNode) else ()
    order = {id(node): place for place, node in enumerate(nodes)}
    for boxes in stretches:
        held = ([shown.get(id(b)) for b in box.blocks] for box in boxes if box.kind == "textbox")
        labels = [[n for n in own if n and is_seen(n)] for own in held if _is_label(own)]
        labels = sorted(filter(None, labels), key=lambda own: order[id(own[0])])
        short = sum(sum(width(node.text) for node in own) <= t.HALF_LINE for own in labels)
        if short >= t.DIAGRAM and 2 * short > len(boxes):
            _join(labels)


def _is_label(own: Sequence[ParagraphNode | None]) -> bool:
    is_plain = all(n and n.kind == "paragraph" and not (n.code or n.block.traces) for n in own)
    return is_plain and sum(width(node.text) for node in own if node) <= t.PARAGRAPH


def _join(labels: list[list[ParagraphNode]]) -> None:
    runs: list[Run] = []
    for label in labels:
        for node in label:
            runs += [Run(" " if node is not label[0] else " · " if runs else "["), *node.runs]
            node.runs = []
    labels[0][0].runs, labels[0][0].is_diagram = [*runs, Run("]")], True


def is_figure(node: Node) -> bool:
    """Whether it shows pictures or a diagram, and no words beside them."""
    if isinstance(node, TableNode) or node.is_diagram:
        return not isinstance(node, TableNode)
    has_picture = any(isinstance(run.item, Picture | Unread) for run in node.runs)
    return has_picture and not node.text.strip()


def captions(nodes: Sequence[Node]) -> dict[Node, ParagraphNode]:
    """For each table or figure that has a caption, that caption."""
    seen = [node for node in nodes if _shows_itself(node)]
    found: dict[Node, ParagraphNode] = {}
    for at, node in enumerate(seen):
        if isinstance(node, ParagraphNode) and (kind := _caption_kind(node)):
            # Word puts a table's caption above it, and a figure's below.
            near = [*seen[at + 1 : at + 2], *seen[max(at - 1, 0) : at]]
            free = [n for n in near if n not in found and (_is_table(n) or is_figure(n))]
            free = [n for n in free if n.section is node.section]
            tables, figures = ([n for n in free if _is_table(n) == want] for want in (True, False))
            is_after = at and seen[at - 1] in figures
            figures = figures[::-1] if is_after else figures
            choices = [*tables, *figures] if kind == "table" else [*figures, *tables]
            found |= dict.fromkeys(choices[:1], node)
    return found


def _is_table(node: Node) -> bool:
    return isinstance(node, TableNode)


def _shows_itself(node: Node) -> bool:
    """A paragraph that only holds a chart or a text box stands between nothing."""
    return isinstance(node, TableNode) or any(run.item or run.text.strip() for run in node.runs)


def _caption_kind(node: ParagraphNode) -> str | None:
    style, text = node.block.style, f"{node.label} {node.text}"
    if node.level or node.is_entry or not node.text.strip():
        return None
    numbered = _NUMBERED.match(text)
    kind = "table" if numbered and numbered["table"] else "figure"
    if style.mapped:
        return kind if style.mapped.kind == "caption" else None
    # `Table 3 shows the dues` is prose.
    is_typed = numbered and len(text) < t.PARAGRAPH and not numbered["rest"].strip().islower()
    return kind if is_typed or "caption" in (style.name or "").lower() else None


def with_captions(nodes: Sequence[Node]) -> list[list[Node]]:
    """The nodes in groups that travel together: a block, its text boxes, and its caption."""
    hosts = (group for _, group in groupby(nodes, lambda node: id(node.anchor or node.block)))
    groups = [[*group] for group in hosts]
    place = {node: at for at, group in enumerate(groups) for node in group}
    joined = {
        at
        for pair in captions(nodes).items()
        for at in range(min(map(place.__getitem__, pair)), max(map(place.__getitem__, pair)))
    }
    found: list[list[Node]] = []
    for at, group in enumerate(groups):
        if at - 1 in joined:
            found[-1] += group
        else:
            found.append(group)
    return found
