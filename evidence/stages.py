"""Where converting spends its time, beside anydoc's whole time.

python evidence/stages.py --corpus DIR

Each stage of each document is timed four times, and the least is taken.
"""

import argparse
import gc
import time
from collections import defaultdict
from pathlib import Path

import anydoc

import docx2md
from docx2md.markdown.writer import Writer
from docx2md.opc import xml
from docx2md.opc.package import Interpreted
from docx2md.reading.layers import File, Reading
from docx2md.storage.sources import open_source


def stages(path):
    """Runs each stage, and yields its name as it ends."""
    anydoc.to_markdown(str(path))
    yield "anydoc"
    with open_source(path) as source:
        reading = Reading(File(source, docx2md.Limits(), False, None, {}), docx2md.Profile())
        package = reading.package
        yield "Opening the file and scanning its cover"
        selection = reading.selection
        yield "reading"
        Writer(reading, selection).document()
        yield "Writing Markdown"
        members = [
            package.members[n] for within, n in set(reading.log.all(Interpreted)) if not within
        ]
        parts = [package.read(member) for member in members]
        yield "Inflating, in zlib"
        for member, data in zip(members, parts, strict=True):
            if member.name.endswith((".xml", ".rels")):
                xml.parse(data, member.name)
        yield "Building and freeing trees, in libxml2"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    paths = sorted(parser.parse_args().corpus.glob("*/*.do[ct][xm]"))
    paths = [path for path in paths if not docx2md.open(path.read_bytes()).cover.reason]
    least = defaultdict(dict)
    gc.disable()
    for path in paths * 4:
        start = time.perf_counter()
        for stage in stages(path):
            least[stage][path] = min(time.perf_counter() - start, least[stage].get(path, 1e9))
            start = time.perf_counter()
    seconds = {stage: sum(each.values()) for stage, each in least.items()}
    peer, reading = seconds.pop("anydoc"), seconds.pop("reading")
    native = sum(took for stage, took in seconds.items() if ", in " in stage)
    seconds["Walking the trees, in Python"] = reading - native
    print("| Stage | Seconds | anydoc's whole time = 1 |\n|---|---|---|")
    for stage, took in sorted(seconds.items(), key=lambda pair: -pair[1]):
        print(f"| {stage} | {took:.2f} | {took / peer:.2f} |")


if __name__ == "__main__":
    main()
