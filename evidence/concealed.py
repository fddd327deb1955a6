"""Count what is withheld as concealed from every Word file under some folders.

python evidence/concealed.py --corpus DIR... [--show]
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import docx2md
from docx2md.document import viewed

PROFILE = docx2md.Profile("readable", headers=True, comments=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--show", action="store_true", help="list each, to look for on the page")
    options = parser.parse_args()
    places, files, read = Counter(), defaultdict(set), 0
    for path in sorted(p for each in options.corpus for p in each.rglob("*.[dD]o[ct][xm]")):
        try:
            with docx2md.open(path, profile=PROFILE) as document:
                stories = viewed(document, lambda reading: reading.selection.stories)
        except docx2md.Error:
            continue
        read += 1
        for story in stories:
            for block, reason, text in story.annotations.concealed:
                places[reason] += 1
                files[reason].add(path)
                if options.show:
                    print(path, story.id, block, reason, repr(text))
    print(f"| Withheld | Places | Files, of {read} |\n|---|---|---|")
    for reason, count in places.most_common():
        print(f"| {reason.capitalize()} | {count} | {len(files[reason])} |")


if __name__ == "__main__":
    main()
