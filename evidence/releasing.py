"""Is a scrubbed copy valid, and does it look like its source? Beside mat2's.

python evidence/releasing.py --corpus DIR... [--show]
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import docx
from openxml_audit import OpenXmlValidator
from PIL import Image, ImageChops

import docx2md

TOOLS = ("docx2md", "mat2")
DOTS, NOTICEABLE = 40, 48  # To the inch; of 255.
ROWS = (
    "Get a copy",
    "The copy has no new fault by openxml-audit",
    "It opens in python-docx",
    "It opens in LibreOffice",
    "It has as many pages",
    "Every page looks the same",
    "It passes `audit --fail`",
)


def faults(path):
    """By kind, since parts and elements move."""
    found = OpenXmlValidator().validate(path).errors
    return {(each.id, each.node, re.sub(r"'[^']*'|\d+", "", each.description)) for each in found}


def opens(path):
    try:
        return bool(docx.Document(path))
    except Exception:  # noqa: BLE001 - whatever it raises, it did not open
        return False


def pages(paths, folder):
    """For each file, its pages as LibreOffice lays them out; none if it does not open."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, *paths]
    subprocess.run(command, capture_output=True, check=False, timeout=900)
    for path in paths:
        command = [
            "pdftoppm",
            "-gray",
            "-r",
            str(DOTS),
            path.with_suffix(".pdf"),
            path.with_suffix(""),
        ]
        subprocess.run(command, capture_output=True, check=False)
        yield sorted(folder.glob(f"{path.stem}-*.pgm"))


def differs(one, other):
    one, other = Image.open(one), Image.open(other)
    return one.size != other.size or any(ImageChops.difference(one, other).histogram()[NOTICEABLE:])


def measure(show, path):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source, ours, theirs = (folder / f"{name}.docx" for name in ("source", *TOOLS))
        shutil.copyfile(path, source)
        shutil.copyfile(path, theirs)
        try:
            docx2md.open(source).scrub(ours)
        except docx2md.Error as error:
            print(path.name, error.message, file=sys.stderr) if show else None
        if subprocess.run(
            ["mat2", "--inplace", theirs], capture_output=True, check=False
        ).returncode:
            theirs.unlink()
        copies = [each for each in (ours, theirs) if each.exists()]
        before, *after = pages([source, *copies], folder)
        known, tally = faults(source), Counter()
        for copy, own in zip(copies, after, strict=True):
            changed = [
                n for n, pair in enumerate(zip(before, own, strict=False), 1) if differs(*pair)
            ]
            new, is_as_long = faults(copy) - known, len(own) == len(before)
            is_safe = not docx2md.open(copy).audit().failures()
            results = (
                True,
                not new,
                opens(copy),
                own,
                is_as_long,
                is_as_long and not changed,
                is_safe,
            )
            tally.update(
                (row, copy.stem) for row, result in zip(ROWS, results, strict=True) if result
            )
            if show and copy is ours and not all(results):
                print(
                    path.name,
                    len(before),
                    len(own),
                    changed[:6],
                    len(changed),
                    new,
                    file=sys.stderr,
                )
        return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    paths = sorted(path for folder in options.corpus for path in folder.glob("*/*.docx"))
    with ProcessPoolExecutor() as pool:
        tally = sum(pool.map(partial(measure, options.show), paths), Counter())
    print(f"| Of {len(paths)} documents | {' | '.join(TOOLS)} |\n|---|---|---|")
    for row in ROWS:
        print(f"| {row} | {' | '.join(str(tally[row, tool]) for tool in TOOLS)} |")


if __name__ == "__main__":
    main()
