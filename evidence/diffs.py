"""How much a diff marks beside what authors marked, and how its time grows."""

import argparse
import random
import sys
import time
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import docx2md
from build_docx import docx, p, r

MOST = 1.5


def marked(path):
    """The words that its authors inserted or deleted, and those that we say were."""
    with docx2md.open(path, profile="full") as document:
        revisions = document.observe("revision", story="all")
    changes = [
        each
        for each in revisions
        if not each.story.startswith("comment")
        and each.kind in ("insertion", "deletion", "move_from", "move_to")
    ]
    if not changes:
        return None
    profiles = (docx2md.Profile("full", tracked=side) for side in ("original", "final"))
    found = docx2md.diff(*(docx2md.open(path, profile=each) for each in profiles), comments=False)
    ours = (text for change in found.changes for kind, text in change.words if kind != "same")
    return sum(len(each.text.split()) for each in changes), sum(len(text.split()) for text in ours)


def body(seed, megabytes):
    """Paragraphs of four runs and forty words, whose frequencies fall as a language's do."""
    choose, letters = random.Random(seed), random.Random(0)
    spelled = [
        "".join(letters.choices("etaoinshrdlu", k=letters.randint(2, 9))) for _ in range(5000)
    ]

    def words():
        return " ".join(spelled[int(5000 ** choose.random()) - 1] for _ in range(10)) + " "

    count = int(megabytes * 1e6 / 500)
    return [p(r(words()) + r(words(), "<w:b/>") + r(words()) + r(words())) for _ in range(count)]


def pairs(megabytes):
    first = body(1, megabytes)
    edited = [
        each.replace(" </w:t>", " more </w:t>", 1) if n % 100 == 50 else each
        for n, each in enumerate(first)
    ]
    equal = [first[0]] * len(first)
    yield "One paragraph in 100 edited", first, edited
    yield "Unrelated", first, body(2, megabytes)
    yield (
        "Equal paragraphs, one in 100 replaced",
        equal,
        [first[n] if n % 100 == 50 else each for n, each in enumerate(equal)],
    )


def seconds(work, rounds):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(rounds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    counts = {}
    for path in sorted(parser.parse_args().corpus.glob("*/*.docx")):
        with suppress(docx2md.Error):
            counts[f"{path.parent.name}/{path.name}"] = marked(path)
    counts = {name: pair for name, pair in counts.items() if pair}
    over = [pair for pair in counts.values() if pair[1] > MOST * pair[0]]
    theirs, ours = map(sum, zip(*counts.values(), strict=True))
    print(f"{len(counts) - len(over)} of {len(counts)} documents are within {MOST} times.", end=" ")
    print(f"In all, authors marked {theirs:,} words and the diff {ours:,}.", end=" ")
    print(f"The others, as (authors, diff): {over or 'none'}.\n")
    print(
        "| Two bodies of | MB each | Converting both, s | Diff, s | Ratio |\n" + "| --- " * 5 + "|"
    )
    ratios = []
    for megabytes, rounds in ((5, 3), (50, 1)):
        for name, *bodies in pairs(megabytes):
            files = [docx("".join(each)) for each in bodies]
            base = seconds(lambda files=files: list(map(docx2md.to_markdown, files)), rounds)
            own = seconds(lambda files=files: docx2md.diff(*files).render(), rounds)
            ratios.append(own / base)
            print(
                f"| {name} | {megabytes} | {base:.2f} | {own:.2f} | {own / base:.2f} |", flush=True
            )
    raise SystemExit(len(over) > len(counts) / 10 or max(ratios[:3]) > 2)


if __name__ == "__main__":
    main()
