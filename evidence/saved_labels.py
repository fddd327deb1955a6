"""Our list labels beside those that Word itself saved in each document.

python evidence/saved_labels.py --corpus DIR... [--show]

Word stores its own answer in the result of every `REF \\r`, `\\n` and `\\w` field, and at the start
of each entry in a table of contents. Those are as old as the fields' last update.
"""

import argparse
import re
from collections import Counter, defaultdict
from pathlib import Path

import docx2md

REFERENCE = re.compile(r'(?i)REF\s+"?([^\s"]+).*\\([rnw])\b')


def paragraphs(blocks):
    for block in blocks:
        if isinstance(block, docx2md.Table):
            for cell in (cell for row in block.rows for cell in row.cells):
                yield from paragraphs(cell.blocks)
        else:
            yield block


def bare(text):
    return re.sub(r"[\s\u200e\u200f]", "", text).strip(".").casefold()


def saved_answers(document):
    """The kind of each answer, what Word saved, and the paragraph that it is about."""
    found = list(paragraphs(document.story().blocks))
    targets = {name.lower(): each for each in reversed(found) for name in each.bookmarks}
    fields = document.observe("field")
    for field in fields:
        if (match := REFERENCE.match(field.code)) and (target := targets.get(match[1].lower())):
            yield "REF \\" + match[2].lower(), field.result, target, field.code
    pages = {f.block: f.code.split()[1] for f in fields if f.name == "PAGEREF" and " " in f.code}
    for entry in found:
        target = targets.get(pages.get(entry.id, "").lower())
        if target and target.numbering and (entry.style.name or "").lower().startswith("toc"):
            title = bare(target.text) or "\0"
            before, is_there, _ = bare(entry.text).partition(title[:30])
            yield "contents", before if is_there else None, target, ""


def verdict(kind, saved, target, code):
    item = target.numbering
    if saved is None:
        return "its title has changed too"
    if not item or item.bullet:
        return "agrees" if item or bare(saved) == "0" else "the target has no number"
    ours, theirs = {bare(item.label), bare(item.path)}, bare(saved)
    if theirs in ours or (kind == "REF \\r" and theirs and bare(item.path).endswith(theirs)):
        return "agrees"
    if "\\t" in code and any(re.sub(r"^[^\d(]+|^\w+?(?=[IVX]+$)", "", o) == theirs for o in ours):
        return "agrees"  # `\t` drops a label's words.
    if re.search(r"\\p", code) and re.sub("(above|below)$", "", theirs) in ours:
        return "agrees"
    return "Word saved an error or no number" if theirs in ("", "0") or "!" in theirs else "differs"


def main(folders, show):
    tally, files = Counter(), defaultdict(set)
    for path in sorted(p for folder in folders for p in Path(folder).glob("*/*.do[ct][xm]")):
        try:
            answers = list(saved_answers(docx2md.open(path)))
        except docx2md.Error:
            continue
        for kind, saved, target, code in answers:
            said = verdict(kind, saved, target, code)
            tally[said] += 1
            files[said].add(path)
            if show and said != "agrees":
                print(
                    path.name,
                    kind,
                    said,
                    repr(saved),
                    target.numbering and target.numbering.path,
                    sep="\t",
                )
    print("| Word's saved answer | Answers | Documents |\n|---|---|---|")
    for said, count in tally.most_common():
        print(f"| {said[0].upper()}{said[1:]} | {count:,} | {len(files[said])} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", required=True)
    parser.add_argument("--show", action="store_true", help="list each that does not agree")
    options = parser.parse_args()
    main(options.corpus, options.show)
