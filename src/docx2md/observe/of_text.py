"""Selectors over a story's paragraphs: text, headings, blocks, links and matches."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from docx2md import items
from docx2md.errors import NotFound, Usage
from docx2md.markdown.anchors import bookmark_key, link_keys
from docx2md.markdown.escape import LONGEST_ADDRESS
from docx2md.model import blocks as model
from docx2md.observe.query import Query
from docx2md.structure import nodes

_CONTEXT = 40
_ALIKE = {mark: f"[{marks}]" for marks in ("'‘’‚‛ʼ′", '"“”„‟«»″', "-‐‑‒–—−") for mark in marks}
_ALIKE |= dict.fromkeys(("...", "…"), r"(?:\.\.\.|…)")
_UNSEEN = "[\xad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]*"


def text(query: Query) -> list[items.Text]:
    return [
        items.Text(
            **query.at(story, paragraph),
            label=(paragraph.numbering and paragraph.numbering.label) or None,
            text=paragraph.text,
        )
        for story, paragraph in query.paragraphs()
    ]


def heading(query: Query) -> Sequence[items.Heading]:
    level = query.options.get("level")
    if level is not None and not 1 <= level <= 9:
        raise Usage(f"--level is from 1 to 9, not {level}")
    found = [
        items.Heading(
            **query.at(story, node.block),
            level=node.level,
            label=node.label or None,
            text=node.text.strip(),
            basis="inferred" if node.line and node.line.role.rule else node.block.style.basis,
        )
        for story, node in query.nodes()
        if isinstance(node, nodes.ParagraphNode) and node.level and level in (None, node.level)
    ]
    return query.nth(found)


def block(query: Query) -> list[items.Block]:
    found = [
        _block(query, story, node)
        for story, node in query.nodes()
        if query.argument in (None, node.block.id)
    ]
    if not found and query.argument is not None:
        raise NotFound(f"no block {query.argument} in {query.story or 'main'} under this profile")
    return found


def _block(query: Query, story: model.Story, node: nodes.Node) -> items.Block:
    kind = nodes.kind_of(node)
    if isinstance(node, nodes.TableNode):
        style, level, label, runs = node.block.style, None, None, []
    else:
        style, level, label = node.block.style.name, node.level or None, node.label or None
        runs = _runs(node)
    depth = nodes.depth(node) if kind == "listItem" else None
    place = query.at(story, node.block)
    return items.Block(
        **place,
        kind=kind,
        style=style,
        level=level,
        label=label,
        depth=depth,
        text=nodes.text_of(node),
        runs=runs,
    )


def _runs(paragraph: nodes.ParagraphNode) -> list[items.Run]:
    """Word splits runs where nothing changes, so equal neighbours are joined."""
    found = []
    shown = (run for run in paragraph.runs if run.text or run.item)
    for _, group in groupby(shown, lambda run: (run.marks, run.link, run.item and id(run))):
        runs = list(group)
        link, item = runs[0].link, runs[0].item
        kind: Literal["text", "equation", "picture", "note", "object"]
        kind = "equation" if item else "text"
        reference = None
        if isinstance(item, model.Picture):
            kind, reference = "picture", str(item.part) if item.part else item.url
        elif isinstance(item, model.NoteMark):
            kind, reference = "note", item.story
        elif isinstance(item, model.Unread):
            kind, reference = "object", item.name
        target = ("#" if link.internal else "") + _target(link) if link and link.target else None
        joined = "".join(run.text for run in runs)
        found.append(items.Run(joined, sorted(runs[0].marks), target, kind, reference))
    return found


def _target(to: model.Link) -> str:
    """Every use repeats an address, so one too long to be a link is given only in part."""
    return to.target[:200] + "…" if len(to.target) > LONGEST_ADDRESS else to.target


def link(query: Query) -> list[items.Link]:
    bookmarks = {
        bookmark_key(covered.name)
        for top in (query.reader.main, *query.stories)
        for story in model.with_attachments(top)
        for covered in story.annotations.bookmarks
    }
    found = []
    for story, paragraph in query.paragraphs():
        shown = (r for r in paragraph.runs if r.text or isinstance(r.item, model.Picture))
        for to, runs in groupby(shown, lambda run: run.link):
            if to is not None:
                resolved = not bookmarks.isdisjoint(link_keys(to)) if to.internal else to.target
                found.append(
                    items.Link(
                        **query.at(story, paragraph),
                        text="".join(run.text for run in runs),
                        target=_target(to),
                        kind="internal" if to.internal else "external",
                        resolved=bool(resolved),
                    )
                )
    return found


def _as_word_spells(typed: str) -> str:
    """A pattern for text as it is typed. Word curls quotes, and has fixed spaces and hyphens."""

    def pattern(piece: str) -> str:
        if piece.isspace():
            return r"\s+"
        forms = dict.fromkeys((piece, unicodedata.normalize("NFD", piece)))
        return _ALIKE.get(piece) or f"(?:{'|'.join(map(re.escape, forms))})"

    pieces = re.findall(r"(?s)\s+|\.\.\.|.", unicodedata.normalize("NFC", typed))
    start = r"(?<!\s)" if typed[:1].isspace() else ""  # Or each space of a row is tried in turn.
    return start + _UNSEEN.join(map(pattern, pieces))


def find(query: Query) -> list[items.Match]:
    if not query.argument:
        raise Usage("find needs the text to look for")
    try:
        pattern = re.compile(
            query.argument if query.options.get("regex") else _as_word_spells(query.argument),
            re.IGNORECASE if query.options.get("ignore_case") else re.NOFLAG,
        )
    except (re.error, OverflowError) as error:
        raise Usage(f"{query.argument!r} is no regular expression: {error}") from error
    return [
        items.Match(
            **query.at(story, paragraph),
            text=match[0],
            start=match.start(),
            end=match.end(),
            context=match.string[max(0, match.start() - _CONTEXT) : match.end() + _CONTEXT],
        )
        for story, paragraph in query.paragraphs()
        for match in pattern.finditer(paragraph.text)
        if match[0]
    ]


def story(query: Query) -> list[items.Story]:
    return [
        items.Story(
            **query.cite(each),
            kind=each.kind,
            blocks=len(each.blocks),
            characters=sum(len(paragraph.text) for paragraph in model.paragraphs(each.blocks)),
        )
        for each in query.stories
    ]
