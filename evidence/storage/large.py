"""A ZIP64 file over 4 GiB through the store and a descriptor. Needs Linux, and 14 GB of disk."""

import os
import random
import subprocess
import time
import zipfile

from common import COMMAND, setting, sha256, table


def write_large(document, target, mebibytes):
    """A corpus document with one more member, of random bytes so that no two pieces are alike."""
    noise = random.Random(0)
    with zipfile.ZipFile(document) as small, zipfile.ZipFile(target, "w") as large:
        with large.open("word/media/film.bin", "w", force_zip64=True) as member:
            for _ in range(mebibytes):
                member.write(noise.randbytes(1 << 20))
        for member in small.infolist():
            large.writestr(member.filename, small.read(member), zipfile.ZIP_DEFLATED)


def measured(name, *arguments):
    start = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *arguments, "--quiet"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, name
    return [
        f"`{name}`",
        f"{time.perf_counter() - start:.0f}",
        f"{usage.ru_maxrss * 1024 / 1e6:.0f}",
    ]


with setting(__doc__, mebibytes=4200) as (arguments, scratch):
    file, store, cover = scratch / "large.docx", scratch / "store.db", scratch / "large.docxcover"
    write_large(arguments.files[0], file, arguments.mebibytes)
    length, digest = file.stat().st_size, sha256(file)
    rows = [
        [*measured("archive add", "archive", "add", store, file), ""],
        [*measured("encode", "encode", file, "--out", cover), ""],
        [*measured("archive verify", "archive", "verify", store), ""],
    ]
    for name, command in {
        "archive restore": ("archive", "restore", store, "--out-dir", scratch),
        "materialize --archive": ("materialize", file.name, "--archive", store, "--out", file),
        "materialize NAME.docxcover": ("materialize", cover, "--out", file),
    }.items():
        file.unlink()
        rows.append([*measured(name, *command), "yes" if sha256(file) == digest else "NO"])
    table([f"{length:,} bytes", "Seconds", "Peak MB", "Same SHA-256"], *rows)
    raise SystemExit(any(row[-1] == "NO" for row in rows))
