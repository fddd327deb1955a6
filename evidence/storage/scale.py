"""What adding and fetching one document cost in a small store and in a large one."""

import io
import random
import shutil
import statistics
import time
import zipfile

from common import setting, table

import docx2md

SMALL, SAMPLES, BATCH = 1000, 300, 1000


def write(members, number, folder):
    """A document with a body of its own, whose other parts all documents share."""
    file = folder / f"{number * 7919 % 1_000_003:07}.docx"  # Not in the order of the index.
    paragraph = b"<w:body><w:p><w:r><w:t>Letter %d</w:t></w:r></w:p>" % number
    with zipfile.ZipFile(file, "w") as package:
        for name, data in members.items():
            data = data.replace(b"<w:body>", paragraph)
            package.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file


def fill(archive, members, numbers, folder):
    for start in range(0, len(numbers), BATCH):
        folder.mkdir()
        for number in numbers[start : start + BATCH]:
            write(members, number, folder)
        assert not any(outcome.error for outcome in archive.add(folder, prefix=str(numbers[start])))
        shutil.rmtree(folder)


def add(store, file):
    docx2md.Archive(store).add(file)


def fetch(store, id):
    with docx2md.Archive(store).open(id) as document:
        document.materialize(io.BytesIO())


def milliseconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - start) * 1000


with setting(__doc__, documents=30_000) as (arguments, scratch):
    with zipfile.ZipFile(arguments.files[0]) as model:
        members = {name: model.read(name) for name in model.namelist()}
    stores = {SMALL: scratch / "small.db", arguments.documents: scratch / "large.db"}
    fill(docx2md.Archive(stores[SMALL]), members, range(SMALL), scratch / "in")
    large = shutil.copy(stores[SMALL], stores[arguments.documents])
    fill(docx2md.Archive(large), members, range(SMALL, arguments.documents), scratch / "in")

    choose = random.Random(1)
    entries = {size: list(docx2md.Archive(store).entries()) for size, store in stores.items()}
    assert all(len({entry.sha256 for entry in entries[size]}) == size for size in stores)
    times = {size: [] for size in stores}
    for number in range(SAMPLES):  # In turns, so that both meet the same load on the machine.
        file = write(members, arguments.documents + number, scratch)
        for size, store in stores.items():
            first, second = choose.sample(entries[size], 2)
            steps = (add, file), (fetch, first.sha256), (fetch, second.path)
            times[size].append([milliseconds(step, store, what) for step, what in steps])
    table(
        ["Documents", "Store MB", "Add, ms", "Fetch by hash, ms", "Fetch by path, ms"],
        *(
            [f"{size:,}", f"{store.stat().st_size / 1e6:.1f}"]
            + [f"{statistics.median(column):.2f}" for column in zip(*times[size], strict=True)]
            for size, store in stores.items()
        ),
    )
