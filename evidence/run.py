"""Run the measurements, and put each result into its page.

python evidence/run.py --corpus DIR [PART...]

A page marks a result's place with `<!-- script.py -->` and `<!-- end -->`.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import chart

HERE = Path(__file__).parent
PARTS = ("fidelity", "speed", "diff", "robustness", "storage", "collections")
RESULT = re.compile(r"(<!-- ([\w/]+\.py) -->\n).*?(<!-- end -->)", re.DOTALL)
WITHOUT_CORPUS = ("refusals.py", "scaling.py")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help="pages, or scripts such as fuzz.py")
    parser.add_argument("--corpus", type=Path, required=True)
    options = parser.parse_args()
    if not any(options.corpus.glob("*/*.docx")):
        raise SystemExit(
            "give CORPUS=DIR, a folder of folders of Word files; see evidence/README.md"
        )
    failed = []
    for part in PARTS:
        page = HERE / f"{part}.md"
        for _, script, _ in RESULT.findall(page.read_text(encoding="utf-8")):
            if part not in options.parts and script not in options.parts:
                continue
            print(f"Running {script}", file=sys.stderr)
            corpus = [] if script in WITHOUT_CORPUS else ["--corpus", options.corpus]
            command = [sys.executable, HERE / script, *corpus]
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
