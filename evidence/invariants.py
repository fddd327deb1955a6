"""Check the promises that hold for every document, over a whole corpus.

python evidence/invariants.py --corpus DIR
"""

import argparse
import io
import itertools
import re
import zipfile
import zlib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from lxml import etree
from page import render

import docx2md

PROFILES = [
    docx2md.Profile(name, tracked=tracked, fields=fields)
    for name, tracked, fields in itertools.product(
        ("default", "full", "miku"), ("final", "original", "all"), ("result", "code", "both")
    )
]
SELECTORS = (
    *("metadata", "text", "heading", "block", "table", "link", "resource", "story", "section"),
    *("bookmark", "field", "comment", "revision", "part", "relationship", "member", "cover"),
)
BELOW_STORIES = ("metadata", "part", "relationship", "member", "cover")


def rebuilds(data):
    copy = io.BytesIO()
    docx2md.open(data).materialize(copy)
    return copy.getvalue() == data


def accounts_for_all_text(data):
    """Under every profile, which also shows that none of them raises."""
    documents = [docx2md.open(data, profile=profile) for profile in PROFILES]
    return all(d.markdown() is not None and d.audit().text.unaccounted == 0 for d in documents)


def cites_true_spans(data):
    """Against zipfile, zlib and a fresh parse of each cited element."""
    document, archive = docx2md.open(data, profile="full"), zipfile.ZipFile(io.BytesIO(data))

    @cache
    def part(ordinal, start, end):
        entry, raw = archive.infolist()[ordinal], data[start:end]
        decoded = zlib.decompress(raw, -15) if entry.compress_type else raw
        return decoded if decoded == archive.read(entry) else None

    for selector in SELECTORS:
        options = {} if selector in BELOW_STORIES else {"story": "all", "locate": True}
        for item in document.observe(selector, **options):
            if item.origin is None:
                continue
            decoded = part(item.origin.ordinal, *item.origin.raw_span)
            if decoded is None:
                return False
            if selector in ("text", "table") and not is_its_element(item, selector, decoded):
                return False
    return True


def is_its_element(item, selector, decoded):
    piece = decoded[slice(*item.origin.xml_span)]
    element = etree.fromstring(piece, etree.XMLParser(recover=True))  # Its prefixes are unbound.
    name = element.tag.rpartition("}")[2].rpartition(":")[2]
    if not (piece.startswith(b"<") and piece.endswith(b">")):
        return False
    if name in ("altChunk", "OLEObject", "objectEmbed") or item.story.startswith("drawing"):
        return True
    if selector == "table" or name != "p":
        return name == ("tbl" if selector == "table" else "pict") or not item.text
    if b":OLEObject" in piece:  # Its text lies in another member.
        return True
    # The element may hold more (a text box, field codes) or less (a drop cap joins it).
    own, said = (re.sub("[^A-Za-z0-9]", "", t) for t in ("".join(element.itertext()), item.text))
    converted = re.search(rb"oMath|Symbol|dings|ffData|:sym |(?i:eq )", piece)
    return bool(converted) or within(said, own) or (bool(own) and within(own, said))


def within(letters, text):
    rest = iter(text)
    return all(letter in rest for letter in letters)


def chunks_hold_the_text(data):
    for profile, most in (("default", 2000), ("full", 2000), ("full", 300)):
        document = docx2md.open(data, profile=profile)
        chunks = document.chunks(most)
        held = Counter("".join(render(chunk.text).text for chunk in chunks))
        wanted = Counter(render(document.markdown()).text)
        # The marks of merged cells are layout, and go where a table has to be taken apart.
        lost = [c for c in wanted - held if c.isalnum() and not (c == "M" and most < 2000)]
        if lost or any(len(chunk.text) > most for chunk in chunks):
            return False
    return True


def leaves_the_body_unparsed(data):
    """The same answers come from a copy whose body is cut off after the root's start tag."""
    (original,) = docx2md.open(data).observe("metadata")
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for ordinal, entry in enumerate(old.infolist()):
            content = old.read(entry)
            if ordinal == original.origin.ordinal:
                content = content[: re.search(rb"<(\w+:)?body", content).start()] + b"<<"
            new.writestr(entry.filename, content)
    document = docx2md.open(copy)
    answers = [document.observe(selector) for selector in ("metadata", "member", "cover")]
    return all(answers) and answers[0][0].core == original.core


PROMISES = {
    "`unaccounted` is 0, and nothing raises, under 27 profiles": accounts_for_all_text,
    "Each `raw_span` inflates to its part; each `xml_span` is its element": cites_true_spans,
    "Chunks hold the Markdown's text and keep to `--max-chars`": chunks_hold_the_text,
    "`metadata`, `member` and `cover` leave the body unparsed": leaves_the_body_unparsed,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    files = {path: path.read_bytes() for path in sorted(parser.parse_args().corpus.glob("*/*"))}
    declined = {path: docx2md.open(data).audit().declined for path, data in files.items()}
    readable = {path: data for path, data in files.items() if not declined[path]}
    print("| Promise | Holds for |\n|---|---|")
    failures = []
    checks = {"The file rebuilds byte for byte": rebuilds} | PROMISES
    for promise, holds in checks.items():
        among = files if holds is rebuilds else readable
        with ProcessPoolExecutor() as pool:
            results = zip(among, pool.map(holds, among.values()), strict=True)
            failed = [f"{holds.__name__}: {path}" for path, held in results if not held]
        print(f"| {promise} | {len(among) - len(failed)} of {len(among)} |", flush=True)
        failures += failed
    classes = Counter(filter(None, declined.values()))
    print("\nDeclined: " + ", ".join(f"{n} `{name}`" for name, n in sorted(classes.items())) + ".")
    if failures:
        raise SystemExit("\n".join(failures))


if __name__ == "__main__":
    main()
