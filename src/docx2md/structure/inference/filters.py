"""Lines that might have been headings, and are not: they head no text, or are part of another."""

from collections import Counter

from docx2md.structure import thresholds as t
from docx2md.structure.inference import wording
from docx2md.structure.inference.flow import Decisions, Flow
from docx2md.structure.lines import Line, is_title, width
from docx2md.structure.roles import PROSE, Role


def on_the_cover(flow: Flow) -> Decisions:
    """Before the first prose, a heading either heads that or looks like later headings."""
    lines = flow.shown
    start = next((index for index, line in enumerate(lines) if _starts_text(line)), 0)
    flow.cover, kept = lines[:start], 0
    flow.looks.update(e.look for e in lines[start:] if e.text and e.role.kind == "heading")
    for distance, line in enumerate(reversed(flow.cover)):
        if line.is_candidate:
            is_open = line.text[-1] != ":"
            is_near = start <= t.SHORT_COVER or (distance < t.SERIES and is_open)
            is_next = distance == kept < 2 and not line.look.centred and is_open
            is_like_later = flow.looks[line.look] and (is_near or line.label)
            if line in flow.targets or is_next or is_like_later:
                kept += 1
            else:
                yield line, PROSE


def _starts_text(line: Line) -> bool:
    if not line.text or line.role.kind == "heading" or line.role.is_entry:
        return False
    if line.paragraph.layout.alignment in ("center", "right"):
        return False
    is_sentence = wording.ends_sentence(line.text) or line.label
    return width(line.text) > (t.PLAIN_TITLE if is_sentence else t.PARAGRAPH)


def block_of_lines(flow: Flow) -> Decisions:
    """Several short lines of one look, such as an address."""
    lines, end = flow.shown, 0
    for index, line in enumerate(lines):
        if line.is_candidate and index >= end:
            like = index + 1
            while like < len(lines) and _is_like(line, lines[like]):
                like += 1
            if like - index > (2 if flow.looks[line.look] < t.COMMON_LOOK else 3):
                end = like
                yield from ((each, PROSE) for each in lines[index:end] if each.is_candidate)


def _is_like(line: Line, other: Line) -> bool:
    is_short = 0 < len(other.text) < t.PROSE and not (other.label or line.label)
    return is_short and other.look == line.look and any(line.look[1:])


def wrapped(flow: Flow) -> Decisions:
    """A heading that runs over two paragraphs is one, and so are `PART 2` and its name."""
    lines, end = flow.shown, 0
    for index, line in enumerate(lines):
        if line.is_candidate and index >= end:
            text, end = line.text, index + 1
            for rest in lines[index + 1 : index + 3]:
                if not (rest.text and _continues(line, text, rest)):
                    break
                text, end = f"{text} {rest.text}", end + 1
                yield rest, Role("continuation")


def _continues(line: Line, text: str, rest: Line) -> bool:
    """`text` is the heading's so far."""
    look, is_taken = line.look, rest.level or rest.role.kind in ("quotation", "code")
    if is_taken or rest.label or rest.role.is_entry or rest.paragraph.traces:
        return False
    if width(text + rest.text) > t.LONGEST_TITLE or wording.ends_sentence(rest.text):
        return False
    if line.label and line.label.is_named and not line.words and text == line.text:
        is_bold = rest.look.bold and look.bold and wording.is_titled(rest.text)
        is_alike = (look.centred or is_bold) and rest.look.centred == look.centred
        return is_alike and wording.may_be_title(rest)
    is_next = int(rest.block.id) == int(line.block.id) + 1 and rest.look == look and any(look[1:])
    if not is_next or text[-1] in ".:?" or rest.text[0] == "(":
        return False
    return rest.text[0].islower() or look.centred or width(text) * look.half_points > t.FULL_LINE


def nothing_under(flow: Flow) -> Decisions:
    """A signature has no text under it. A heading has, or else a heading that has."""
    kept = set(flow.declared)
    under, below = 0, list[Line]()  # The headings between this line and that text, last first.
    for line in reversed(flow.shown):
        if line in flow.declared:
            below = [line]
        elif line.role.kind == "continuation" or (below and wording.is_aside(line.text)):
            continue
        elif not line.is_candidate:
            so_far = 0 if below else under
            is_enough = so_far >= t.HALF_LINE  # Then the rest need not be weighed.
            under, below = (so_far if is_enough else so_far + _weight(line)), []
        elif not below:
            kept.update([line] if under >= t.HALF_LINE else ())
            below = [line]
        elif below[-1] in kept and len(below) < t.SERIES:
            is_common = flow.looks[line.look] > t.SERIES and not line.label
            kept.update([line] if line.kind != below[-1].kind or is_common else ())
            below.append(line)
    return ((line, PROSE) for line in flow.candidates if line not in kept)


def _weight(line: Line) -> int:
    """How much text it is. The short lines of a signature or an address count for little."""
    if not line.text:
        return t.PROSE
    is_text = line.label or wording.ends_sentence(line.text) or width(line.text) > t.HALF_LINE
    return 2 * width(line.text) if is_text else width(line.text) // 3


def recurring(flow: Flow) -> Decisions:
    """A line that keeps recurring, as `Example` does, labels a paragraph and heads no section."""
    texts = Counter(line.text.rstrip(": ") for line in flow.candidates)
    most = t.SERIES if len(flow.declared) >= t.SERIES else t.RECURRING
    for line in flow.candidates:
        if texts[line.text.rstrip(": ")] >= most and line not in flow.targets:
            yield line, PROSE


def lone_look(flow: Flow) -> Decisions:
    """An author who uses heading styles meant something else by a look that is used only once."""
    if len(flow.declared) < t.SERIES:
        return ()
    looks = Counter(line.look for line in flow.declared)
    kept = {e for e in flow.candidates if looks[e.look] or not wording.introduces(e.text)}
    looks.update(line.look for line in kept)
    doubted = (line for line in flow.candidates if line not in kept or looks[line.look] < 2)
    return ((line, PROSE) for line in doubted if line not in flow.targets)


def second_title(flow: Flow) -> Decisions:
    """A cover's title is one heading, though each of its lines is a paragraph."""
    first = next((line for line in flow.cover if line.text and line.role.kind == "heading"), None)
    if first is None or first.label:
        return
    room = t.LONGEST_TITLE - width(first.text)
    after = [line for line in flow.cover[flow.cover.index(first) + 1 :] if line.text]
    for line in after:
        is_alike = line.paragraph.style == first.paragraph.style and line.role.kind == "heading"
        # Under another style, the last heading before the text may be that of its first section.
        is_cover = is_title(line) or (line.level and line.look.centred and line is not after[-1])
        if not (is_alike and is_cover and line not in flow.targets) or line.label:
            break
        if wording.ends_sentence(line.text) or (room := room - width(line.text)) < 0:
            break
        yield line, Role("continuation")
