"""Damage a store of corpus documents; then list, restore and verify it, and replicate to repair it.

The library is called directly, so any exception but a `docx2md.Error` ends the run.
"""

import logging
import random
import shutil
from collections import Counter
from contextlib import suppress

from common import copy, setting, table, tree

import docx2md

logging.disable()  # Each trial would say that its verification is not logged.
FAULTS = (
    "gave wrong bytes",
    "lost a file that `verify` did not report",
    "not whole after `replicate`",
)


def restored(store, out):
    shutil.rmtree(out, ignore_errors=True)
    docx2md.Archive(store, create=False).restore(out)
    return tree(out)


def trial(store, replica, originals, out):
    """The names of what happened."""
    try:
        files = restored(store, out)
        archive = docx2md.Archive(store, create=False)
        with suppress(docx2md.IntegrityMismatch):
            list(archive.entries())
        damage = archive.verify()
    except (docx2md.InvalidContainer, docx2md.UnsupportedVersion):
        yield "refused until repaired"
    else:
        lost = originals.keys() - files.keys()
        yield "cost documents" if lost else "found, at no cost" if damage else "changed nothing"
        if not files.items() <= originals.items():
            yield FAULTS[0]
        if lost - {each.path for each in damage} and not any("trace" in d.reason for d in damage):
            yield FAULTS[1]
    try:
        archive = docx2md.Archive(store)
        archive.replicate(replica)
        if (
            archive.verify()
            or archive.replicate(replica, check=True)
            or restored(store, out) != originals
        ):
            yield FAULTS[2]
    except docx2md.Error:
        yield FAULTS[2]


with setting(__doc__, flips=100, documents=20, seed=1) as (arguments, scratch):
    choose = random.Random(arguments.seed)
    originals = copy(choose.sample(arguments.files, arguments.documents), scratch / "in")
    store, replica = scratch / "store.db", scratch / "replica.db"
    docx2md.Archive(store).add(scratch / "in")
    docx2md.Archive(store).replicate(replica)
    valid, copied = store.read_bytes(), replica.read_bytes()
    # Nearly all of a store is pieces, so some series aim at SQLite's own bookkeeping.
    trees = [at for at in range(0, len(valid), 4096) if valid[at] in (2, 5, 10, 13)] + [0]

    def flipped(at):
        return valid[:at] + bytes([valid[at] ^ 1 << choose.randrange(8)]) + valid[at + 1 :]

    def zeroed(at):
        return valid[:at] + bytes(512) + valid[at + 512 :]

    harms = {
        "A bit anywhere": lambda: flipped(choose.randrange(len(valid))),
        "A bit in a tree page's header": lambda: flipped(
            choose.choice(trees) + choose.randrange(32)
        ),
        "A sector anywhere": lambda: zeroed(choose.randrange(0, len(valid), 512)),
        "A tree page's first sector": lambda: zeroed(choose.choice(trees)),
        "Cut short": lambda: valid[: choose.randrange(4096, len(valid))],
    }
    tallies = {name: Counter() for name in harms}
    for name, harm in harms.items():
        for _ in range(arguments.flips):
            store.write_bytes(harm())
            replica.write_bytes(copied)
            tallies[name].update(trial(store, replica, originals, scratch / "out"))
    outcomes = ("changed nothing", "found, at no cost", "cost documents", "refused until repaired")
    table(
        [f"{arguments.flips} times each, in {len(valid) / 1e6:.1f} MB", *tallies],
        *([row, *(tally[row] for tally in tallies.values())] for row in (*outcomes, *FAULTS)),
    )
    raise SystemExit(any(tally[fault] for tally in tallies.values() for fault in FAULTS))
