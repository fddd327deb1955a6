"""Which lines are headings, whatever their styles say: the candidates that head some text."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from docx2md.model.blocks import Run
from docx2md.structure.inference import wording
from docx2md.structure.inference.candidates import candidates
from docx2md.structure.inference.lines import PROSE, Body, Line, Look, is_title, width
from docx2md.structure.inference.wording import LONGEST_TITLE

_SHORT_COVER = 8  # Lines. More than this before the first prose make a cover page.
_FULL_LINE = 1200  # Characters times half points, which about fill a line.


def demote_prose(lines: Sequence[Line], body: Body) -> set[Line]:
    """Take the level from prose, and from every line of a style that holds much. Gives them."""
    styles: dict[Hashable, list[Line]] = {}
    for line in lines:
        if (style := line.paragraph.style).heading:
            styles.setdefault((style.name, style.heading), []).append(line)
    doubted: set[Line] = set()
    for members in styles.values():
        prose = [line for line in members if _is_prose(line, body)]
        if 3 * len(prose) > len(members):
            doubted.update(members)
        else:  # One of a numbered series stays with the others, however long it is.
            is_series = 2 * sum(bool(line.label) for line in members) > len(members)
            long = (line for line in prose if width(line.text) > LONGEST_TITLE)
            doubted.update(line for line in long if not (is_series and line.label))
    for before, line in pairwise(lines):  # A quoted statute or contract brings its own headings.
        is_quoted = wording.opens_quote(line.text) and not wording.closes_quote(line.text)
        if line.paragraph.style.heading and is_quoted and wording.introduces(before.text):
            doubted.add(line)
    for line in doubted:
        line.restyle(heading=None, basis=None)
    return doubted


def _is_prose(line: Line, body: Body) -> bool:
    text = line.words
    if line.look._replace(italic=False).is_set_off_from(body.look):
        return len(text) > (PROSE * 1.5 if wording.ends_sentence(text) else 2 * LONGEST_TITLE)
    is_punctuated = wording.ends_clause(text) or wording.ends_sentence(text)
    return width(text) > 1.5 * PROSE or (is_punctuated and not wording.is_titled(text))


def find_headings(
    lines: Sequence[Line], body: Body, doubted: Collection[Line], targets: Collection[Line]
) -> set[Line]:
    """Among lines that show something, the headings that no trusted style declares."""
    declared = {line for line in lines if line.text and line.paragraph.style.heading}
    found = candidates(lines, body, doubted, targets)
    start = next((n for n, line in enumerate(lines) if _starts_text(line, found)), 0)
    cover = lines[:start]
    looks = Counter(line.look for line in lines[start:] if line in found or line in declared)
    found = found.difference(cover) | _on_the_cover(cover, found, looks, targets)
    found -= _join_wrapped(lines, found, looks)
    found = _with_text_under([line for line in lines if line.is_shown], found, declared, looks)
    found = _not_mere_labels(found, declared, targets)
    titles = {line for line in lines if is_title(line)} - declared
    return found.union(titles or (_title(cover, body) if declared.isdisjoint(cover[:3]) else ()))


def _starts_text(line: Line, found: set[Line]) -> bool:
    if not line.text or line in found or line.is_entry or line.paragraph.style.heading:
        return False
    if line.paragraph.layout.alignment in ("center", "right"):
        return False
    is_sentence = wording.ends_sentence(line.text) or line.label
    return width(line.text) > (0.6 * PROSE if is_sentence else 3 * PROSE)


def _on_the_cover(
    cover: Sequence[Line], found: set[Line], looks: Counter[Look], targets: Collection[Line]
) -> set[Line]:
    """Before the first prose, a heading either heads that or looks like later headings."""
    kept: set[Line] = set()
    for distance, line in enumerate(reversed(cover)):
        if line in found:
            is_near = len(cover) <= _SHORT_COVER or (distance < 3 and line.text[-1] != ":")
            is_next = distance == len(kept) < 2 and not line.look.centred and line.text[-1] != ":"
            if line in targets or is_next or (looks[line.look] and (is_near or line.label)):
                kept.add(line)
    return kept


def _title(cover: Sequence[Line], body: Body) -> Iterator[Line]:
    """The largest of the first lines, or the very first if it is set off, unless it has a like."""
    lines = [line for line in cover[:12] if line.text]
    if title := max(lines, key=lambda line: line.look.half_points, default=None):
        is_first = title is cover[0] and len(cover) <= _SHORT_COVER
        look = title.look if is_first else Look(title.look.half_points)
        is_alone = sum(line.look[:3] == title.look[:3] for line in lines) == 1
        if is_alone and look.is_set_off_from(body.look) and wording.may_be_title(title):
            yield from filter(wording.is_clearly_title, [title])


def _join_wrapped(lines: Sequence[Line], found: set[Line], looks: Counter[Look]) -> set[Line]:
    """A heading that runs over two paragraphs is one, and so are `PART 2` and its name.

    Gives the lines of any longer block, such as an address, which are no headings at all.
    """
    blocks: set[Line] = set()
    for index, line in enumerate(lines):
        if line not in found or not line.text or line in blocks:
            continue
        end = index + 1
        while end < len(lines) and _is_like(line, lines[end]):
            end += 1
        if end - index > (2 if looks[line.look] < 6 else 3):
            blocks.update(lines[index:end])
            continue
        for rest in lines[index + 1 : index + 3]:
            if not (rest.text and _continues(line, rest)):
                break
            own, more = line.paragraph, rest.paragraph
            line.block = replace(own, runs=[*own.runs, Run(" ", own.runs[-1].marks), *more.runs])
            rest.block = replace(more, runs=[Run("")])
            line.text, rest.text, rest.is_shown = f"{line.text} {rest.text}", "", False
    return blocks


def _is_like(line: Line, other: Line) -> bool:
    is_short = 0 < len(other.text) < PROSE and not (other.label or line.label)
    return is_short and other.look == line.look and any(line.look[1:])


def _continues(line: Line, rest: Line) -> bool:
    more, look = rest.paragraph, line.look
    if rest.label or rest.is_entry or more.style.heading or more.style.role or more.traces:
        return False
    if width(line.text + rest.text) > LONGEST_TITLE or wording.ends_sentence(rest.text):
        return False
    if line.label and line.label.is_named and not line.words:
        is_set_alike = look.centred or (
            rest.look.bold and look.bold and wording.is_titled(rest.text)
        )
        return is_set_alike and rest.look.centred == look.centred and wording.may_be_title(rest)
    is_next = int(more.id) == int(line.block.id) + 1 and rest.look == look and any(look[1:])
    if not is_next or line.text[-1] in ".:?" or rest.text[0] == "(":
        return False
    return (
        rest.text[0].islower() or look.centred or width(line.text) * look.half_points > _FULL_LINE
    )


def _with_text_under(
    lines: Sequence[Line], found: set[Line], declared: set[Line], looks: Counter[Look]
) -> set[Line]:
    """A signature has no text under it. A heading has, or else a heading that has."""
    kept: set[Line] = set()
    under, below = 0, list[Line]()  # The headings between this line and that text, last first.
    for line in reversed(lines):
        if line in declared:
            below = [line]
        elif below and wording.is_aside(line.text):
            continue
        elif line not in found:
            under, below = _weight(line) + (0 if below else under), []
        elif not below:
            kept.update([line] if under >= PROSE / 2 else ())
            below = [line]
        elif (below[-1] in kept or below[-1] in declared) and len(below) < 3:
            if line.kind != below[-1].kind or (looks[line.look] > 3 and not line.label):
                kept.add(line)
            below.append(line)
    return kept


def _weight(line: Line) -> int:
    """How much text it is. The short lines of a signature or an address count for little."""
    if not line.text:
        return PROSE
    is_text = line.label or wording.ends_sentence(line.text) or width(line.text) > PROSE / 2
    return 2 * width(line.text) if is_text else width(line.text) // 3


def _not_mere_labels(found: set[Line], declared: set[Line], targets: Collection[Line]) -> set[Line]:
    """A line that keeps recurring, as `Example` does, labels a paragraph and heads no section.

    And an author who uses heading styles meant something else by a look that is used only once.
    """
    is_styled = len(declared) > 2
    texts = Counter(line.text.rstrip(": ") for line in found)
    looks = Counter(line.look for line in declared)
    kept = {
        line
        for line in found
        if texts[line.text.rstrip(": ")] < (3 if is_styled else 7)
        and not (is_styled and wording.introduces(line.text) and not looks[line.look])
    }
    looks.update(line.look for line in kept)
    return {line for line in kept if not is_styled or looks[line.look] > 1} | (found & {*targets})
