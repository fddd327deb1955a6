"""The size of a store beside borg, restic, git and tar with zstd, which must be on PATH."""

import os
import subprocess
import zipfile

from common import copy, docx2md, setting, table

SAVES = 30
TOOLS = {
    "borg, zstd": "borg init -e none $OUT && borg create -C zstd $OUT::a .",
    "restic": "restic -r $OUT --no-cache init && restic -r $OUT --no-cache backup .",
    "git, after gc": "export GIT_DIR=$OUT GIT_WORK_TREE=. && git init && git add . && "
    "git -c user.name=a -c user.email=a@example.org commit -m a && git gc --prune=now",
    "tar, `zstd -19 --long`": "tar -c --sort=name . | zstd -19 --long -o $OUT",
}


def size(path):
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def pictures(file):
    if not zipfile.is_zipfile(file):
        return 0
    with zipfile.ZipFile(file) as package:
        return sum(m.compress_size for m in package.infolist() if "word/media/" in m.filename)


def write_saves(original, folder):
    """Each save has one more paragraph and a later time on every member; the pictures stay."""
    folder.mkdir()
    with zipfile.ZipFile(original) as package:
        members = [(member, package.read(member)) for member in package.infolist()]
    for save in range(1, SAVES + 1):
        added = b"".join(b"<w:p><w:r><w:t>Edit %d</w:t></w:r></w:p>" % n for n in range(save))
        with zipfile.ZipFile(folder / f"{save:02}.docx", "w") as package:
            for member, data in members:
                if member.filename == "word/document.xml":
                    assert b"<w:body>" in data
                    data = data.replace(b"<w:body>", b"<w:body>" + added)
                stamped = zipfile.ZipInfo(member.filename, (2024, 1, save, 12, 0, 0))
                package.writestr(stamped, data, member.compress_type)


def measure(folder):
    store = folder.with_suffix(".db")
    docx2md("archive", "add", store, folder)
    sizes = {"the files": size(folder), "docx2md": size(store)}
    docx2md("archive", "search", store, "word")
    sizes["its search index, once made"] = size(folder.with_suffix(".db.index"))
    for number, (name, script) in enumerate(TOOLS.items()):
        out = folder.with_suffix(f".{number}")
        settings = {"OUT": str(out), "RESTIC_PASSWORD": "a", "BORG_BASE_DIR": str(folder.parent)}
        environment = os.environ | settings
        subprocess.run(
            script, shell=True, cwd=folder, env=environment, check=True, capture_output=True
        )
        sizes[name] = size(out)
    return sizes


with setting(__doc__) as (arguments, scratch):
    copy(arguments.files, scratch / "corpus")
    illustrated = max(arguments.files, key=pictures)
    write_saves(illustrated, scratch / "saves")
    corpus, saves = measure(scratch / "corpus"), measure(scratch / "saves")
    table(
        ["MB", f"{len(arguments.files)} documents", f"{SAVES} saves of `{illustrated.name}`"],
        *([name, f"{corpus[name] / 1e6:.2f}", f"{saves[name] / 1e6:.2f}"] for name in corpus),
    )
