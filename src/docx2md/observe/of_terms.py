"""Selectors for reading a contract: what a term means, and what a reference points to."""

import difflib
import re

from docx2md import items
from docx2md.errors import NotFound
from docx2md.observe.of_outline import naming
from docx2md.observe.query import Query
from docx2md.reading.references import references
from docx2md.structure.citing import terms
from docx2md.structure.citing.definitions import Definition, definitions
from docx2md.structure.nodes import ParagraphNode

_POINTS = re.compile(r"(?i)\bha(s|ve) the (\w+ )?meanings?|\b(is|as) defined in")
_POINTER = 250  # Characters. A longer definition says something of its own.
_CONTEXT = 60


def definition(query: Query) -> list[items.Definition]:
    found = [(s, each) for s in query.stories for each in definitions(query.reading.outline(s))]
    names = [each.term for _, each in found]
    uses = terms.uses(names, (each.text for _, each in query.paragraphs()))
    uses.subtract(terms.uses(names, names))
    if query.argument is not None:
        wanted = terms.stem(query.argument.casefold())
        found = [pair for pair in found if terms.stem(pair[1].term.casefold()) == wanted]
        found.sort(key=lambda pair: _rank(pair[1], query.argument or ""))
        if not found:
            raise NotFound(
                f"no definition of {query.argument!r}; {_nearest(query.argument, names)}"
            )
    return [
        items.Definition(
            **query.at(story, each.nodes[0].block),
            term=each.term,
            text=_text(each),
            last_block=each.nodes[-1].block.id,
            uses=max(uses[terms.stem(each.term)], 0),
        )
        for story, each in found
    ]


def _text(found: Definition) -> str:
    first, *rest = found.nodes
    return "\n".join([first.text.strip(), *map(_labelled, rest)])


def _labelled(node: ParagraphNode) -> str:
    return f"{node.label} {node.text.strip()}".strip()


def _rank(found: Definition, asked: str) -> tuple[bool, ...]:
    """One that gives the meaning comes before one that only says where that is."""
    text = _text(found)
    points = found.form == "derived" or (len(text) < _POINTER and bool(_POINTS.search(text)))
    return points, found.term.casefold() != asked.casefold(), found.form != "listed"


def _nearest(asked: str, names: list[str]) -> str:
    folded = {name.casefold(): name for name in names}
    wanted = asked.casefold()[:200]
    near = [
        *(n for n in folded if wanted in n),
        *difflib.get_close_matches(wanted, folded, cutoff=0),
    ]
    nearest = [repr(folded[name]) for name in dict.fromkeys(near)]
    return naming(nearest) if names else "the document defines none"


def reference(query: Query) -> list[items.Reference]:
    return [
        items.Reference(
            **query.at(story, block),
            text=text,
            target=verdict.target,
            basis=basis,
            status=verdict.status,
            context=block.text[max(start - _CONTEXT, 0) : start + len(text) + _CONTEXT],
        )
        for story, block, start, text, basis, verdict in references(query.reading, query.stories)
    ]
