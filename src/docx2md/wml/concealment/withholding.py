"""The end of a story: each suspect that holds is recorded, and unless it was asked for, removed."""

from collections.abc import Iterable, Sequence

from docx2md.model.annotations import Annotations, Concealed
from docx2md.model.blocks import (
    NoteMark,
    Paragraph,
    Picture,
    Run,
    Story,
    attached_too,
    paragraphs,
    with_attachments,
    words_of,
)
from docx2md.wml.concealment import masks
from docx2md.wml.draft import Draft, Suspect

REDACTED = "[REDACTED]"
"""It has one length, since that of the bar can give the word away."""


def whole(draft: Draft, paragraph: Paragraph, reason: str, *, is_bar: bool = False) -> None:
    """Suspect all of a paragraph but what floats from it, and its notes, which stand elsewhere."""
    own = [run for run in paragraph.runs if id(run) not in draft.floating]
    runs = [run for run in own if not isinstance(run.item, NoteMark)]
    stories = [each for each in paragraph.attachments if id(each) not in draft.floating]
    if stories or any(run.item or run.text.strip() for run in runs):
        found = Suspect(int(paragraph.id), reason, runs, stories, is_bar=is_bar)
        found.has_label = found.is_whole = True
        draft.suspects.append(found)


def settle(draft: Draft) -> None:
    held = [each for each in draft.suspects if each.holds is None or each.holds()]
    draft.suspects = []  # They refer to the draft, and a cycle would outlive the document.
    wanted = {str(each.block) for each in held}
    hosts = {p.id: p for p in paragraphs(draft.story.blocks) if p.id in wanted} if held else {}
    taken: set[int] = set()
    # A whole paragraph first, so that a stretch within it is not recorded again.
    for each in sorted(held, key=lambda each: not each.is_whole):
        each.runs = [run for run in each.runs if id(run) not in taken]
        taken.update(map(id, each.runs))
        if each.runs or each.stories:
            _settle(draft, each, hosts.get(str(each.block)))
    draft.annotations.concealed.sort(key=lambda each: each.block)
    if held and not draft.profile.concealed:
        for host in hosts.values():
            _trim(host, taken)
        _forget_quotations(draft, {each.block for each in held if each.is_whole})


def _trim(host: Paragraph, taken: set[int]) -> None:
    """A space keeps apart the words around what is gone. At either end there is no need."""
    for runs in (host.runs, reversed(host.runs)):
        for run in runs:
            if id(run) in taken and run.text == " ":
                run.text = ""
            elif run.text or run.item:
                break


def _settle(draft: Draft, suspect: Suspect, host: Paragraph | None) -> None:
    if draft.home.watcher:
        draft.home.watcher.concealed(suspect)
    inner = (each.text for story in suspect.stories for each in attached_too(story.blocks))
    text = "\n".join(filter(None, ["".join(map(words_of, suspect.runs)), *inner]))
    has_picture = any(isinstance(run.item, Picture) for run in suspect.runs)
    if has_picture or any(map(str.isalnum, text)):
        draft.annotations.concealed.append(Concealed(suspect.block, suspect.reason, text))
    links = {id(run.link): run.link for run in suspect.runs if run.link and not run.link.internal}
    for link in links.values() if suspect.is_bar else ():  # The rest of its words have it too.
        masks.unlink(draft, suspect.block, link, host.runs if host else suspect.runs)
    if draft.profile.concealed:
        return
    _forget_pictures(draft, suspect, host)
    before, after = (" " if edge.isspace() else "" for edge in (text[:1], text[-1:]))
    remove(draft, "concealed", suspect.runs, suspect.stories)
    if suspect.runs:
        suspect.runs[0].text = before + REDACTED + after if suspect.is_bar else before or after
    if host and suspect.has_label and not (suspect.is_bar or host.text.strip()):
        host.numbering = None


def remove(draft: Draft, reason: str, runs: Iterable[Run], stories: Sequence[Story]) -> None:
    """Empty these runs and attached stories, and count their characters under `reason`."""
    inner = [story for top in stories for story in with_attachments(top)]
    own = (run for story in inner for each in paragraphs(story.blocks) for run in each.runs)
    for run in (*runs, *own):
        draft.leave_out(reason, run.counted)
        if not run.counted and reason == "concealed":
            draft.withhold(reason, len(words_of(run)))
        run.text, run.item, run.link, run.literal = "", None, None, False
    for story in inner:
        was = story.annotations
        story.blocks, story.annotations = [], Annotations(left_out=was.left_out, beside=was.beside)


def _forget_pictures(draft: Draft, suspect: Suspect, host: Paragraph | None) -> None:
    pictures = [run.item for run in suspect.runs if isinstance(run.item, Picture)]
    if not (pictures or suspect.stories):
        return
    gone = {each.part for each in pictures} | {story.part for story in suspect.stories}
    uses = draft.annotations.uses
    uses[:] = [u for u in uses if u.block != suspect.block or u.part not in gone]
    if host:
        host.traces = [
            t._replace(picture=None) if t.picture in pictures else t for t in host.traces
        ]


def _forget_quotations(draft: Draft, blocks: set[int]) -> None:
    """Fields and changes keep a copy of their words. `blocks` are wholly concealed."""
    fields, revisions = draft.annotations.fields, draft.annotations.revisions
    for index, (runs, length) in draft.results.items():
        if len(result := "".join(run.text for run in runs)) != length or REDACTED in result:
            is_gone = not (result.replace(REDACTED, "").strip() and runs[0].link)
            code = fields[index].name if is_gone else fields[index].code
            fields[index] = fields[index]._replace(code=code, result=result)
    revisions[:] = [each._replace(text="") if each.block in blocks else each for each in revisions]
