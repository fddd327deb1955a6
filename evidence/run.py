"""Run the measurements, and put each result into its page.

python evidence/run.py --corpus DIR --word DIR --structure DIR [PART...]

A page marks a result's place with `<!-- script.py -->` and `<!-- end -->`.
"""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path

import chart

HERE = Path(__file__).parent
PARTS = (
    "speed",
    "diff",
    "collections",
    "word",
    "structure",
    "publishing",
    "releasing",
    "fidelity",
    "storage",
    "robustness",
)
RESULT = re.compile(r"(<!-- ([\w/]+\.py(?: \w+)?) -->\n).*?(<!-- end -->)", re.DOTALL)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help="pages, or scripts such as fuzz.py")
    for name in ("corpus", "word", "structure"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    options = parser.parse_args()
    for name in ("corpus", "word", "structure"):
        if not any(getattr(options, name).glob("*/*.docx")):
            raise SystemExit(f"give {name.upper()}=DIR, as evidence/README.md describes")
    contracts, world = (options.structure.parent / name for name in ("contracts", "world"))
    arguments = {
        "citing.py": ("--contracts", contracts, "--others", options.structure, world),
        "structure.py world": ("--corpus", world),
        **dict.fromkeys(("refusals.py", "scaling.py"), ()),
        **dict.fromkeys(("word.py", "stages.py", "publishing.py"), ("--corpus", options.word)),
        "concealed.py": ("--corpus", options.corpus, options.word, options.structure),
        "releasing.py": ("--corpus", options.word, contracts),
        "structure.py": ("--corpus", options.structure),
        "speed.py": ("--corpus", options.corpus, "--real", options.word),
    }
    failed = []
    for part in PARTS:
        page = HERE / f"{part}.md"
        for _, script, _ in RESULT.findall(page.read_text(encoding="utf-8")):
            if part not in options.parts and script not in options.parts:
                continue
            print(f"{time.strftime('%H:%M')} {script}", file=sys.stderr)
            corpus = arguments.get(script, ("--corpus", options.corpus))
            command = [sys.executable, HERE / script.split()[0], *corpus]
            done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
            failed += [script] * bool(done.returncode)
            if result := done.stdout.strip():
                print(result)
                before, mark, rest = page.read_text(encoding="utf-8").partition(
                    f"<!-- {script} -->"
                )
                after = rest[rest.index("<!-- end -->") :]
                page.write_text(f"{before}{mark}\n\n{result}\n\n{after}", encoding="utf-8")
    chart.draw()
    if failed:
        raise SystemExit(f"failed or missed a target: {', '.join(failed)}")


if __name__ == "__main__":
    main()
