"""Time converters side by side in one run, and the command's start and `materialize` (Linux).

python evidence/speed.py --corpus DIR --real DIR [CONVERTER...]

    real     every document from real use that all of them convert, once each
    corpus   the same for the test files
    long     the corpus's longest body repeated to 5 MB of XML
    longer   the same to 50 MB

The converters take nine turns, each in a fresh process, imports excluded. Each document counts at
its best, so that a slow spell of the machine falls on none. Memory is a process's peak.
pandoc and markitdown run once and only on the corpus, since they take minutes.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from pathlib import Path

import converters

MAIN = "word/document.xml"
SLOW = ("pandoc", "markitdown")
EMPTY_COMMAND = "import lxml.etree, typer\ndef main(): pass\ntyper.run(main)"
EXAMPLE = Path(__file__).parents[1] / "examples/harbour.docx"


def measure(name, paths):
    convert, seconds = converters.load(name), {}
    for path in paths:
        start = time.perf_counter()
        try:
            convert(path)
        except Exception:  # noqa: BLE001 - each converter refuses in its own way
            continue
        seconds[path] = time.perf_counter() - start
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return {"seconds": seconds, "megabytes": int(peak[1]) // 1024}


def body_size(path):
    try:
        return zipfile.ZipFile(path).getinfo(MAIN).file_size
    except (zipfile.BadZipFile, KeyError):
        return 0


def lengthen(source, target, size):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for member in old.namelist():
            data = old.read(member)
            if member == MAIN:
                start, end = data.index(b"<w:body>") + 8, data.rindex(b"<w:sectPr")
                data = data[:start] + data[start:end] * round(size / (end - start)) + data[end:]
            new.writestr(member, data)
    return target


def compare(work, paths, names):
    runs = {name: [] for name in names}
    for attempt in range(9):
        for name in (name for name in names if not (attempt and name in SLOW)):
            command = [sys.executable, __file__, "--corpus=.", "--measure", name]
            listing = json.dumps(list(map(str, paths)))
            done = subprocess.run(
                command, input=listing, capture_output=True, text=True, check=True
            )
            runs[name].append(json.loads(done.stdout.splitlines()[-1]))
    common = set.intersection(*(set(each[0]["seconds"]) for each in runs.values()))
    best = {n: sum(min(run["seconds"][p] for run in runs[n]) for p in common) for n in names}
    work += f", {len(common)} documents" * (len(common) > 1)
    for name in names:
        memory = "–" if name == "pandoc" else runs[name][0]["megabytes"]
        title, ratio = converters.title(name), best[name] / best[names[0]]
        print(f"| {work} | {title} | {best[name]:.2f} | {ratio:.2f} | {memory} |", flush=True)


def best_of(times, *actions):
    """The actions take turns, so that a slow spell falls on all of them."""
    taken = [[] for _ in actions]
    for _ in range(times):
        for action, seconds in zip(actions, taken, strict=True):
            start = time.perf_counter()
            action()
            seconds.append(time.perf_counter() - start)
    return [min(seconds) for seconds in taken]


def python(scratch, *arguments):
    """With bytecode cached, as it is in an installed package."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch)}
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(command, capture_output=True, check=True, env=settings)


def commands(scratch):
    large = scratch / "large.docx"
    with zipfile.ZipFile(large, "w") as archive, archive.open("film.bin", "w") as member:
        for _ in range(1024):
            member.write(os.urandom(1 << 20))

    def hash_alone():
        with large.open("rb") as file:
            hashlib.file_digest(file, "sha256")

    convert = ("-m", "docx2md", EXAMPLE)
    bare, flagged = python(scratch, *convert), python(scratch, *convert, "--out", scratch / "a.md")
    empty, typer = python(scratch, "-c", EMPTY_COMMAND), "an empty typer command with lxml"
    asking = ("-m", "docx2md", "observe", EXAMPLE, "heading")
    observe, observe_flagged = (
        python(scratch, *asking),
        python(scratch, *asking, "--format", "text"),
    )
    rebuild = python(scratch, "-m", "docx2md", "materialize", large)
    print("\n| Command | Seconds | Baseline | Its seconds | Ratio |\n|---|---|---|---|---|")
    for work, baseline, (took, floor) in (
        ("Convert one small file", typer, best_of(20, bare, empty)),
        ("The same with `--out`", typer, best_of(20, flagged, empty)),
        ("`observe FILE heading`", typer, best_of(20, observe, empty)),
        ("The same with `--format`", typer, best_of(20, observe_flagged, empty)),
        ("`materialize` 1 GiB", "`hashlib.sha256` over the file", best_of(3, rebuild, hash_alone)),
    ):
        print(f"| {work} | {took:.3f} | {baseline} | {floor:.3f} | {took / floor:.2f} |")


def notice(paths):
    import docx2md
    from docx2md.document import notices_of

    converting = finding = 0
    for path in paths:
        document = docx2md.open(path)
        converting += best_of(1, document.markdown)[0]
        finding += best_of(1, partial(notices_of, document, has_pictures=False))[0]
    share = f"{finding / converting:.1%}"
    print(f"\nOn the real documents, the command's notice of what was left out adds {share}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["anydoc", "office_oxide", "docx2md", *SLOW])
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--real", type=Path)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        print(json.dumps(measure(options.measure, json.load(sys.stdin))))
        return
    paths = sorted(options.corpus.glob("*/*.do[ct][xm]"))
    print(f"| Work | Converter | Seconds | Time, {options.names[0]} = 1 | Peak MB |")
    print("|---|---|---|---|---|")
    real = sorted(options.real.glob("*/*.docx"))
    compare("real", real, [*options.names, "docx2md:readable"])
    compare("corpus", paths, options.names)
    with tempfile.TemporaryDirectory() as scratch:
        for work, size in (("long", 5_000_000), ("longer", 50_000_000)):
            long = lengthen(max(paths, key=body_size), Path(scratch, "long.docx"), size)
            compare(work, [long], [name for name in options.names if name not in SLOW])
        commands(Path(scratch))
    notice(real)


if __name__ == "__main__":
    main()
