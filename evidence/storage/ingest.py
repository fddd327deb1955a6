"""Adding many small documents: processor time beside restic's, and memory."""

import os
import subprocess
import zipfile

from common import COMMAND, setting, table

BODY = (
    '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>{}'
    "</body></document>"
)


def write(members, number, folder):
    lines = "".join(f"<p><r><t>Line {line} of letter {number}</t></r></p>" for line in range(30))
    file = folder / str(number // 100) / f"{number}.docx"
    file.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in (members | {"word/document.xml": BODY.format(lines)}).items():
            package.writestr(name, data)
    return file.stat().st_size


def usage(*command):
    """Processor seconds of it and its workers, and the peak MB of the largest of them."""
    environment = os.environ | {"RESTIC_PASSWORD": "evidence"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as process:
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = status
    assert not status
    return used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6


with setting(__doc__) as (arguments, scratch):
    with zipfile.ZipFile("examples/harbour.docx") as model:
        bare = {name: model.read(name) for name in ("[Content_Types].xml", "_rels/.rels")}
    with zipfile.ZipFile(
        sorted(arguments.files, key=os.path.getsize)[len(arguments.files) // 2]
    ) as model:
        usual = {name: model.read(name) for name in model.namelist()}
    rows = []
    for turn, (members, count) in enumerate([(usual, 10_000), (bare, 10_000), (bare, 100_000)]):
        folder, store, peer = (scratch / f"{name}{turn}" for name in ("in", "store", "peer"))
        size = sum(write(members, number, folder) for number in range(count)) // count
        usage("restic", "-r", peer, "init")
        theirs, _ = usage("restic", "-r", peer, "--no-cache", "backup", folder)
        ours, peak = usage(*COMMAND, "archive", "add", store, folder, "--quiet")
        one = "archive", "restore", store, f"{folder.name}/0/0.docx", "--quiet", "--out-dir"
        fetch = min(usage(*COMMAND, *one, scratch / f"out{turn}{n}")[0] for n in range(3))
        figures = f"{ours:.1f}", f"{theirs:.1f}", f"{peak:.0f}", f"{fetch:.2f}"
        rows.append([f"{count:,} of {size:,} bytes", *figures])
    table(["Files", "`add`, s", "restic, s", "`add`, peak MB", "`restore` of one path, s"], *rows)
