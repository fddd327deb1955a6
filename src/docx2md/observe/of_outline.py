"""Selectors that cite: the outline, a clause by its number, and a passage by its heading."""

import difflib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from docx2md import items
from docx2md.errors import NotFound, Usage
from docx2md.model.annotations import Diagnostic
from docx2md.model.blocks import Story
from docx2md.observe.query import At, Query
from docx2md.reading import stories
from docx2md.structure import nodes
from docx2md.structure.citing import parsing, resolving
from docx2md.structure.citing.resolving import Match
from docx2md.structure.clauses import Entry
from docx2md.structure.outline import Outline

_Found: TypeAlias = tuple[Story, Entry]
_QUOTES = str.maketrans("‘’“”–—‑", "''\"\"---")
_NEAREST = 3


def _entries(query: Query) -> list[_Found]:
    return [(story, e) for story in query.stories for e in query.reading.outline(story).entries]


def _at(query: Query, story: Story, node: nodes.Node, path: str | None) -> At:
    return {**query.cite(story, node.block), "block": node.block.id, "path": path}


def _path(query: Query, story: Story, entry: Entry) -> str | None:
    return query.reading.outline(story).index.path(entry) if entry.label else None


def outline(query: Query) -> list[items.OutlineEntry]:
    return [
        items.OutlineEntry(
            **_at(query, story, entry.node, _path(query, story, entry)),
            kind="heading" if entry.rank else "clause",
            level=entry.level,
            label=entry.label.text if entry.label else None,
            basis=_basis(entry),
            text=entry.text,
            parent=entry.parent.node.block.id if entry.parent else None,
            last_block=query.reading.outline(story).nodes[entry.end - 1].block.id,
        )
        for story, entry in _entries(query)
    ]


def _basis(entry: Entry | None) -> items.LabelBasis | None:
    if not (entry and entry.label):
        return None
    return "numbering" if entry.label.item else "typed"


def clause(query: Query) -> list[items.Excerpt]:
    text, caption = parsing.without_caption(query.argument or "")
    steps = parsing.parse(text).steps
    if not steps:
        raise Usage("clause needs a citation, such as 23, '4.2(b)' or 'Schedule 2'")
    if len(steps) == 1 and steps[0].kind in ("footnote", "endnote"):
        return _note(query, steps[0])
    outlines = {story: query.reading.outline(story) for story in query.stories}
    found = [(story, m) for story, own in outlines.items() for m in resolving.resolve(own, text)]
    coded = (each for each in _entries(query) if _code(each[1]) == parsing.folded(text))
    if not (found := found or [(story, Match(entry, entry)) for story, entry in coded]):
        nearest = [path for own in outlines.values() for path in resolving.nearest(own, text)]
        said = naming(nearest) if nearest else "the document numbers nothing"
        raise NotFound(f"no clause {query.argument}; {said}")
    if caption:
        found = _captioned(query, found, caption)
    return _excerpts(query, found)


def _captioned(
    query: Query, found: list[tuple[Story, Match]], caption: str
) -> list[tuple[Story, Match]]:
    """Those with that caption; or else all of them, with a warning."""
    wanted = parsing.folded(caption)
    if alike := [pair for pair in found if parsing.folded(pair[1].first.text).startswith(wanted)]:
        return alike
    story, match = found[0]
    own = resolving.caption_of(match.first)
    said = f"its caption is “{own}”" if own else "it has no caption"
    query.reading.log.add(Diagnostic("other_caption", str(story.part), f"{said}, not “{caption}”"))
    return found


def _code(entry: Entry) -> str:
    """A heading's first word, if that is a number of the author's own design, such as `R2.1`."""
    word = "".join(entry.text.split()[:1])
    return parsing.folded(word) if entry.node.level and any(map(str.isdecimal, word)) else "-"


def _note(query: Query, step: parsing.Step) -> list[items.Excerpt]:
    printed = query.reader.main.annotations.note_numbers
    alike = [id for id, (_, label) in printed.items() if (label.casefold(),) == step.numbers]
    # `note 3` is an endnote only where no footnote has that number.
    own = [id for id in alike if id.startswith(step.kind)] or (
        alike if step.title[:4] == "note" else []
    )
    if not own:
        labels = [label for id, (_, label) in printed.items() if id.startswith(step.kind)]
        said = f"they run from {labels[0]} to {labels[-1]}" if labels else "the document has none"
        raise NotFound(f"no {query.argument}; {said}")
    return [
        items.Excerpt(
            **_at(query, note, node, f"{note.kind} {printed[id][1]}"),
            match=match,
            kind=nodes.kind_of(node),
            label=None if count else printed[id][1],
            basis=None,
            headings=[],
            text=nodes.text_of(node).strip(),
        )
        for match, id in enumerate(own, 1)
        for note in stories.select(query.reader, id)
        for count, node in enumerate(filter(nodes.is_seen, query.reading.structure(note)))
    ]


def naming(nearest: Sequence[str]) -> str:
    return f"the nearest {'is' if len(nearest) == 1 else 'are'} {', '.join(nearest[:_NEAREST])}"


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_QUOTES).casefold().split())


def passage(query: Query) -> list[items.Excerpt]:
    wanted = _folded(query.argument or "")
    if not wanted:
        raise Usage("passage needs a heading's text, or a part of it")
    titles = {each: nodes.title(each[1].node) for each in _entries(query) if each[1].node.level}
    captions = {each: resolving.caption_of(each[1]) for each in _entries(query)}
    titles = {each: caption for each, caption in captions.items() if caption} | titles
    tests: tuple[Callable[[_Found], bool], ...] = (
        lambda each: wanted in (_folded(titles[each]), _folded(captions[each])),
        lambda each: wanted in _folded(titles[each]),
    )
    for test in tests:
        if found := [*filter(test, titles)]:
            found = [each for each in found if each[1].node.level] or found
            found.sort(key=lambda each: (bool(each[1].flow), each[1].start))
            return _excerpts(query, [(story, Match(entry, entry)) for story, entry in found])
    by_folded = {_folded(title)[:200]: repr(title[:200]) for title in titles.values()}
    nearest = [
        by_folded[n] for n in difflib.get_close_matches(wanted[:200], by_folded, _NEAREST, 0)
    ]
    said = naming(nearest) if nearest else "the document has none"
    raise NotFound(f"no heading {query.argument!r}; {said}")


def _excerpts(query: Query, found: Sequence[tuple[Story, Match]]) -> list[items.Excerpt]:
    excerpts = []
    for number, (story, match) in enumerate(found, 1):
        whole, limb = query.reading.outline(story), match.limb
        columns = _column_headings(whole, match.first)
        for node in [limb.node] if limb else _held(whole, match):
            own = match.first if node is match.first.node else whole.entry(node)
            label = node.label if isinstance(node, nodes.ParagraphNode) else ""
            label = limb.label if limb else own.label.text if own and own.label else label
            path = whole.index.path(own) if own in whole.index.keys else whole.path(node.block.id)
            excerpts.append(
                items.Excerpt(
                    **_at(query, story, node, limb.path if limb else path),
                    match=number,
                    kind=nodes.kind_of(node),
                    label=label or None,
                    basis="inline" if limb else _basis(own),
                    headings=nodes.headings(node) + columns.get(node, []),
                    text=limb.text if limb else own.text if own else nodes.text_of(node),
                )
            )
    return excerpts


def _column_headings(whole: Outline, entry: Entry) -> dict[nodes.Node, list[str]]:
    """For a clause that is a row of a table, that of each of its cells."""
    table, number = whole.rows.get(entry, (None, 0))
    if not (
        table
        and number
        and table.rows[0][0].nodes[:1]
        and not whole.entry(table.rows[0][0].nodes[0])
    ):
        return {}
    above = {each.cell.column: " ".join(each.cell.text.split()) for each in table.rows[0]}
    cells = (each for each in table.rows[number] if above.get(each.cell.column))
    return {node: [above[each.cell.column]] for each in cells for node in each.nodes}


def _held(whole: Outline, match: Match) -> Iterator[nodes.Node]:
    """A table is one block, so the nodes in its cells are passed over."""
    inside: set[nodes.Node] = set()
    for node in whole.nodes[match.first.start : max(match.first.end, match.last.end)]:
        if node not in inside and nodes.is_seen(node):
            inside.update(nodes.descend([node]))
            yield node
