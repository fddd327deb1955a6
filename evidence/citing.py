"""Does a citation give the right words, and does each path that we print name its own clause?

    python evidence/citing.py --contracts DIR --others DIR...

DIR/contracts.json has the first and last words of each answer, as a language model chose them.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from structure import letters

import docx2md

PROFILES = ("default", "readable")
ROOM_FOR_A_LABEL = 24  # Letters.


def answer(document, selector, argument):
    try:
        return list(document.observe(selector, argument))
    except docx2md.Error:
        return []


def has_ending(text, ending):
    """A limb may trail the conjunction that joins it to the next."""
    _, found, rest = letters(text).rpartition(letters(ending))
    return bool(found) and rest in ("", "and", "or", "andor")


def is_right(found, opening, ending):
    texts = [letters(each.text) for each in found if each.match == 1 and letters(each.text)]
    # The first item may be a caption.
    starts = ("".join(texts[skipped:]).find(letters(opening)) for skipped in (0, 1))
    return any(0 <= at <= ROOM_FOR_A_LABEL for at in starts) and has_ending("".join(texts), ending)


def citations(folder, profile):
    tally = Counter()
    for name, key in json.loads((folder / "contracts.json").read_bytes()).items():
        with docx2md.open(folder / name, profile=profile) as document:
            for citation, opening, ending, _ in key["citations"]:
                found = answer(document, "clause", citation)
                verdict = "right" if is_right(found, opening, ending) else "wrong"
                tally[verdict if found else "refused"] += 1
            for term, ending in key["definitions"]:
                found = answer(document, "definition", term)
                tally["terms"] += 1
                tally["defined"] += bool(found) and has_ending(found[0].text, ending)
            if wanted := {letters(term) for term in key.get("terms", ())}:
                seen = {letters(each.term) for each in document.observe("definition")}
                tally.update(wanted=len(wanted), seen=len(seen), both=len(wanted & seen))
            tally["absent"] += len(key["absent"])
            tally["declined"] += sum(not answer(document, "clause", c) for c in key["absent"])
    return tally


def paths(files):
    tally = Counter()
    for file in files:
        default, readable = (docx2md.open(file, profile=profile) for profile in PROFILES)
        others = {(each.block, each.path) for each in readable.observe("outline")}
        for entry in (each for each in default.observe("outline") if each.path):
            found = answer(default, "clause", entry.path)
            tally["paths"] += 1
            tally["own"] += bool(found) and (found[0].block, found[-1].match) == (entry.block, 1)
            tally["alike"] += (entry.block, entry.path) in others
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contracts", type=Path, required=True)
    parser.add_argument("--others", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    print("| Profile | Right | Refused | Wrong | Absent, and refused |\n|---|---|---|---|---|")
    for profile in PROFILES:
        n = citations(options.contracts, profile)
        absent = f"{n['declined']} of {n['absent']}"
        print(f"| `{profile}` | {n['right']} | {n['refused']} | {n['wrong']} | {absent} |")
    print(
        f"\n{n['defined']} of {n['terms']} definitions end rightly. In the contracts whose", end=" "
    )
    print(f"terms are all labelled, we list {n['seen']}, and {n['both']} of the {n['wanted']}.")
    folders = options.contracts, *options.others
    n = paths(file for folder in folders for file in sorted(folder.glob("*/*.docx")))
    print(f"\nOf {n['paths']:,} paths, {n['own']:,} give their own clause and no other,", end=" ")
    print(f"and {n['alike']:,} are the same under both profiles.")


if __name__ == "__main__":
    main()
