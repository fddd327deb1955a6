"""Fuzz the parsers that this project wrote, with atheris and with structure-aware mutation.

python evidence/fuzz.py --corpus DIR [--seconds N] [TARGET...]

The only allowed outcomes are a result or a `docx2md.Error`, and always an exact rebuild. An input
that gives any other is kept in build/fuzz.
"""

import argparse
import hashlib
import importlib
import io
import os
import pkgutil
import random
import re
import subprocess
import sys
import tempfile
import time
import traceback
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

ROOT = Path(__file__).parents[1]
FINDINGS = ROOT / "build/fuzz"
sys.path.insert(0, str(ROOT / "tests"))

TARGETS = {
    "cover": "atheris, on a file's bytes, with and without salvage",
    "descriptor": "atheris, on a descriptor's bytes and, under a valid checksum, its cover",
    "fields": "atheris, on a field's code",
    "equations": "atheris, choosing a tree of Office Math",
    "foreign": "atheris, on MTEF, compound files, workbooks, cell formats, RTF, MHT and Flat OPC",
    "walker": "atheris, choosing mutations of the example's XML",
    "corpus": "random mutations of the XML of corpus documents",
}
MATH = (
    *("f", "rad", "sSub", "sSup", "sSubSup", "sPre", "nary", "d", "func", "acc", "bar", "groupChr"),
    *(
        "limLow",
        "limUpp",
        "m",
        "mr",
        "eqArr",
        "box",
        "borderBox",
        "phant",
        "num",
        "den",
        "deg",
        "e",
    ),
    *("sub", "sup", "fName", "lim", "r", "r", "r", "oMath", "oMathPara", "unknown"),
)
SETTINGS = ("chr", "begChr", "endChr", "sepChr", "type", "pos", "degHide", "show", "scr", "nor")


class Choices(random.Random):
    """Takes its choices from the fuzzer's bytes, so that coverage can steer them."""

    def __init__(self, data):
        super().__init__(0)
        self.bytes = io.BytesIO(data)

    def getrandbits(self, bits):
        return int.from_bytes(self.bytes.read((bits + 7) // 8), "little") & (1 << bits) - 1


def as_xml(data):
    text = re.sub("[\0-\x1f\ufffe\uffff]", " ", data.decode(errors="ignore"))
    return escape(text, {'"': "&quot;"})


def equation(chance, depth=0):
    name, text = chance.choice(MATH), as_xml(chance.bytes.read(chance.randrange(5)))
    setting = f'<m:{name}Pr><m:{chance.choice(SETTINGS)} m:val="{text}"/></m:{name}Pr>'
    inner = "".join(equation(chance, depth + 1) for _ in range(chance.randrange(4) * (depth < 5)))
    return f"<m:{name}>{setting}{f'<m:t>{text}</m:t>' if name == 'r' else inner}</m:{name}>"


def guided(target, seconds):
    import atheris

    with atheris.instrument_imports(include=["docx2md"]):
        import build_docx as x
        import docx2md
        import mutation

        # Most of them are otherwise imported on use, and would not be instrumented.
        for module in pkgutil.walk_packages(docx2md.__path__, "docx2md."):
            if module.name.split(".")[1] in ("chunk", "cover", "opc", "wml"):
                importlib.import_module(module.name)
    from docx2md.cover import descriptor
    from docx2md.storage.sources import BytesSource

    members, small = mutation.seed(), x.zipped(x.parts(x.p("a")), zipfile.ZIP_STORED)
    descriptor.encode(BytesSource(small), encoded := io.BytesIO())

    whole = encoded.getvalue()
    cover_start = len(whole) - 8 - int.from_bytes(whole[-8:], "little")

    def resealed(plain):
        packed = hashlib.sha256(zlib.compress(plain)).digest() + zlib.compress(plain)
        return whole[:cover_start] + packed + len(packed).to_bytes(8, "little")

    def cover(data):
        mutation.exercise(data, selectors=("member",), wild=True, salvage=bool(len(data) % 2))

    def described(data):
        for candidate in (data, resealed(data)):
            with suppress(docx2md.Error):
                docx2md.open(candidate, descriptor=True).materialize(copy := io.BytesIO())
                assert copy.getvalue() == small

    def accounted(body):
        document = docx2md.open(x.docx(body))
        assert document.markdown() is not None and document.audit().text.unaccounted == 0

    def walker(data):
        chance = Choices(data)
        wild, profile = chance.randrange(2), mutation.any_profile(chance)
        mutated = mutation.mutate(members, chance, wild=wild)
        selectors = [chance.choice(mutation.SELECTORS)]
        mutation.exercise(mutated, wild=wild, profile=profile, selectors=selectors)

    formats = list(mutation.FOREIGN.values())

    def foreign(data):
        _, embed = formats[int.from_bytes(data[:1]) % len(formats)]
        document = docx2md.open(embed(data[1:]))
        with suppress(docx2md.Error):
            document.markdown().encode()

    def fields(data):
        accounted(x.p(x.field(f"<w:r><w:instrText>{as_xml(data)}</w:instrText></w:r>")))

    codes = (
        rb'HYPERLINK "a" \l b',
        rb"EQ \a\co2(\f(1,\r(2)),\b\lc\[(x))",
        rb"SYMBOL 0x61 \f Symbol",
        *(rb"LISTNUM LegalDefault \l 2 \s 3", rb"AUTONUM \s :", rb"SEQ a \r 2 \s 1 \* roman"),
    )
    noise = [random.Random(n).randbytes(200) for n in range(20)]
    test, seeds = {
        "cover": (cover, [small, x.docx(x.p("a")), x.EXAMPLE.read_bytes()]),
        "descriptor": (described, [whole, zlib.decompress(whole[cover_start + 32 : -8])]),
        "fields": (fields, [*codes, rb"EQ \o\ad(\s\up 9(a),b)", rb"REF a \h", b"MACROBUTTON a b"]),
        "equations": (
            lambda d: accounted(x.p(f"<m:oMath>{equation(Choices(d))}</m:oMath>")),
            noise,
        ),
        "foreign": (foreign, [bytes([n]) + sample for n, (sample, _) in enumerate(formats)]),
        "walker": (walker, noise),
    }[target]
    folder = Path(tempfile.mkdtemp(dir=FINDINGS.parent, prefix="seeds-"))
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)
    flags = [f"-max_total_time={seconds}", f"-artifact_prefix={FINDINGS}/{target}-", "-timeout=20"]
    atheris.Setup([sys.argv[0], str(folder), *flags], test)
    atheris.Fuzz()


def mutated_corpus(corpus, seconds):
    import docx2md
    import mutation

    paths = [p for p in sorted(corpus.glob("*/*")) if not docx2md.open(p).cover.reason]
    deadline, runs, faults = time.monotonic() + seconds, 0, 0
    while time.monotonic() < deadline:
        chance = random.Random(runs := runs + 1)
        with zipfile.ZipFile(chance.choice(paths)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        if sum(map(len, members.values())) > 400_000 or runs % 2:
            members = mutation.seed()
        wild = chance.randrange(2)
        data = mutation.mutate(members, chance, wild=wild)
        try:
            selectors = chance.sample(mutation.SELECTORS, 3)
            mutation.exercise(
                data, wild=wild, profile=mutation.any_profile(chance), selectors=selectors
            )
        except Exception:  # noqa: BLE001 - this is what the run looks for
            traceback.print_exc()
            (FINDINGS / f"corpus-{runs}.docx").write_bytes(data)
            faults += 1
    print(f"Done {runs} runs", file=sys.stderr)
    raise SystemExit(faults > 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=list(TARGETS))
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=90, help="for each target")
    parser.add_argument("--inside", help=argparse.SUPPRESS)
    options = parser.parse_args()
    FINDINGS.mkdir(parents=True, exist_ok=True)
    if options.inside == "corpus":
        mutated_corpus(options.corpus, options.seconds)
    elif options.inside:
        guided(options.inside, options.seconds)
    print("| Target | How | Seconds | Inputs | Faults |\n|---|---|---|---|---|")
    command = [
        sys.executable,
        __file__,
        f"--corpus={options.corpus}",
        f"--seconds={options.seconds}",
    ]

    def start(target):
        return subprocess.run([*command, "--inside", target], capture_output=True, errors="replace")

    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for target, done in zip(options.targets, pool.map(start, options.targets), strict=True):
            runs = re.search(r"Done (\d+) runs", done.stderr)
            if fault := bool(done.returncode or not runs):
                print(done.stderr[-6000:], file=sys.stderr)
            failed |= fault
            inputs = f"{int(runs[1]):,}" if runs else "stopped"
            cells = (target, TARGETS[target], options.seconds, inputs, "found" if fault else 0)
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
