"""Delete the sources, and rebuild each file in a fresh process from its descriptor or the store."""

import json
import shutil
import subprocess
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from common import copy, setting, sha256, table
from common import docx2md as command

import docx2md
from docx2md.cover.descriptor import encode
from docx2md.storage.sources import open_source

CHECKS = ("Length", "SHA-256", "`cmp`", "Observes the same")
SELECTORS = {"cover": None, "metadata": None, "text": "all", "table": "all", "resource": "all"}


def observe(source, store):
    """Each selector's items with their origins, or the class of its refusal."""
    seen = {}
    with docx2md.Archive(store).open(source) if store else docx2md.open(source) as document:
        for selector, story in SELECTORS.items():
            try:
                answer = document.observe(selector, story=story).to_json()
                seen[selector] = json.loads(answer)["items"]
            except docx2md.Error as error:
                seen[selector] = type(error).__name__
    return seen


def observe_afresh(sources, store=None):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return list(process.map(observe, sources, [store] * len(sources)))


def passes(originals, expected, sources, rebuilt, store=None):
    """How many files pass each check."""
    results = []
    seen = observe_afresh(sources, store)
    for original, source, before, after in zip(originals, sources, expected, seen, strict=True):
        command("materialize", source, "--out", rebuilt, *(("--archive", store) if store else ()))
        same_length = rebuilt.stat().st_size == original.stat().st_size
        same_bytes = subprocess.run(["cmp", "-s", rebuilt, original]).returncode == 0
        same_hash = sha256(rebuilt) == sha256(original)
        results.append((same_length, same_hash, same_bytes, before == after))
        rebuilt.unlink()
    return [sum(column) for column in zip(*results, strict=True)]


def main(originals, scratch):
    paths, store = list(copy(originals, scratch / "in")), scratch / "store.db"
    expected = observe_afresh([scratch / path for path in paths])
    (scratch / "covers").mkdir()
    covers = [scratch / "covers" / f"{number}.docxcover" for number in range(len(paths))]
    for path, cover in zip(paths, covers, strict=True):
        with open_source(scratch / path) as source, open(cover, "wb") as out:
            encode(source, out)
    command("archive", "add", store, scratch / "in")

    shutil.rmtree(scratch / "in")
    counts = {"descriptors": passes(originals, expected, covers, scratch / "out")}
    shutil.rmtree(scratch / "covers")
    counts["the store"] = passes(originals, expected, paths, scratch / "out", store)

    table([f"Of {len(paths)}, from", *CHECKS], *([name, *row] for name, row in counts.items()))
    refusals = Counter(seen["text"] for seen in expected if isinstance(seen["text"], str))
    print(f"Files whose text is declined, before and after: {dict(refusals)}")
    return any(count != len(paths) for row in counts.values() for count in row)


if __name__ == "__main__":
    with setting(__doc__) as (arguments, scratch):
        raise SystemExit(main(arguments.files, scratch))
