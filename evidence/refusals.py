"""Run the command on a file past each default limit, with 1 GiB of address space (Linux).

python evidence/refusals.py
"""

import resource
import struct
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from build_docx import docx, p, picture, run, tbl


def declaring(data, size, members):
    """`data` with its last members declaring `size` bytes each."""
    data, at = bytearray(data), len(data)
    for _ in range(members):
        at = data.rindex(b"PK\1\2", 0, at)
        struct.pack_into("<L", data, at + 24, size)
    return bytes(data)


def importing(name, content, times=1):
    body = '<w:altChunk r:id="c"/>' * times
    return docx(body, rels=[("c", "aFChunk", name)], extra={f"word/{name}": content})


def nested(depth):
    return importing("c.docx", nested(depth - 1)) if depth else docx(p("a"))


def pictures(count):
    return docx(
        p("".join(picture(f"i{n}") for n in range(count))),
        rels=[(f"i{n}", "image", f"{n}.png") for n in range(count)],
        extra={f"word/{n}.png": b"" for n in range(count)},
    )


def bomb():
    return docx("<w:p/>" * (90 << 20))


CASES = [
    ("members", "100,005 members", lambda: docx(p(), extra={str(n): b"" for n in range(100_001)})),
    ("part_bytes", "a body that inflates to 540 MiB", bomb),
    (
        "total_bytes",
        "five images that declare 1 GiB each",
        lambda: declaring(pictures(5), 1 << 30, 5),
    ),
    (
        "grid_positions",
        "4,000 rows under one of 4,000 cells",
        lambda: docx(tbl(["a"] * 4000, *[["b"]] * 4000)),
    ),
    ("embedding_depth", "documents 5 deep", lambda: nested(5)),
    (
        "repeated_bytes",
        "100 kB imported 10,000 times",
        lambda: importing("c.txt", "word " * 20_000, 10_000),
    ),
    (
        "xml_depth",
        "elements 100,000 deep",
        lambda: docx("<w:sdt>" * 100_000 + "</w:sdt>" * 100_000),
    ),
    ("xml_text_bytes", "one text of 50 MB", lambda: docx(p("a" * 50_000_000))),
    ("more than", "that 540 MiB body declaring 1,000 bytes", lambda: declaring(bomb(), 1000, 1)),
]


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def main():
    print("| Limit | File | Error | Seconds | Still rebuilds |\n|---|---|---|---|---|")
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "file.docx")
        for named, about, build in CASES:
            path.write_bytes(build())
            start = time.perf_counter()
            done = run(path, "--assets-dir", Path(scratch, "assets"), preexec_fn=capped)
            took = time.perf_counter() - start
            kept = run("materialize", path, preexec_fn=capped).returncode == 0
            error = done.stderr.split(": ")[1] if done.returncode else "none"
            failed |= not (kept and took < 5 and done.returncode in (7, 8) and named in done.stderr)
            limit = f"`{named}`" if "_" in named or named == "members" else "a member's own size"
            print(
                f"| {limit} | {about} | `{error}` | {took:.1f} | {'yes' if kept else 'no'} |",
                flush=True,
            )
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
