"""Delete the sources, and rebuild each file in a fresh process from the store or its descriptor."""

import json
import shutil
import subprocess
from collections import Counter

from storage_common import copy, docx2md, setting, sha256, table

CHECKS = ("length", "SHA-256", "`cmp`", "observes the same")


def observed(*source):
    """All the text with its origins, or the exit code of the refusal. Only the path may differ."""
    result = docx2md("observe", source[0], "text", "--story", "all", *source[1:], check=False)
    if result.returncode:
        return result.returncode
    observation = json.loads(result.stdout)
    del observation["source"]["path"]
    return observation


def compare(original, expected, rebuilt, *source):
    rebuilt.unlink(missing_ok=True)
    docx2md("materialize", *source, "--out", rebuilt)
    passed = (
        rebuilt.stat().st_size == original.stat().st_size,
        sha256(rebuilt) == sha256(original),
        subprocess.run(["cmp", "-s", rebuilt, original]).returncode == 0,
        observed(*source) == expected,
    )
    return [check for check, ok in zip(CHECKS, passed, strict=True) if ok]


with setting(__doc__) as (arguments, scratch):
    originals = dict(zip(copy(arguments.files, scratch / "in"), arguments.files, strict=True))
    expected = {path: observed(scratch / path) for path in originals}
    for path in originals:
        docx2md("encode", scratch / path, "--out", scratch / "covers" / f"{path}.docxcover")
    docx2md("archive", "add", scratch / "store.db", scratch / "in")
    shutil.rmtree(scratch / "in")

    tallies = {"descriptors": Counter(), "the store": Counter()}
    for path, original in originals.items():
        source = scratch / "covers" / f"{path}.docxcover"
        tallies["descriptors"].update(compare(original, expected[path], scratch / "out", source))
    shutil.rmtree(scratch / "covers")
    for path, original in originals.items():
        source = path, "--archive", scratch / "store.db"
        tallies["the store"].update(compare(original, expected[path], scratch / "out", *source))

    table(
        ["From", "Files", *CHECKS],
        *([name, len(originals), *(tally[c] for c in CHECKS)] for name, tally in tallies.items()),
    )
    refusals = Counter(code for code in expected.values() if isinstance(code, int))
    print(f"Declined by `observe`, by exit code: {dict(sorted(refusals.items()))}")
    raise SystemExit(any(t[c] != len(originals) for t in tallies.values() for c in CHECKS))
