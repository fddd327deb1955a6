"""Flip one random bit in a store of corpus documents; then list, restore, verify and repair it.

The library is called directly, so any exception but a `docx2md.Error` ends the run.
"""

import random
import shutil
from collections import Counter
from contextlib import suppress

from storage_common import copy, setting, table, tree

import docx2md

FAULTS = ("gave wrong bytes", "lost a file that `verify` did not name", "not whole after `repair`")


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
        if lost - {each.path for each in damage}:
            yield FAULTS[1]
    try:
        archive = docx2md.Archive(store, create=False)
        archive.repair(replica)
        if archive.verify() or restored(store, out) != originals:
            yield FAULTS[2]
    except docx2md.Error:
        yield FAULTS[2]


with setting(__doc__, flips=500, documents=20, seed=1) as (arguments, scratch):
    choose = random.Random(arguments.seed)
    originals = copy(choose.sample(arguments.files, arguments.documents), scratch / "in")
    store, replica = scratch / "store.db", scratch / "replica.db"
    docx2md.Archive(replica).add(scratch / "in")
    sound = replica.read_bytes()
    # Nearly all of a store is pieces, so the second series aims at SQLite's own bookkeeping.
    trees = [at for at in range(0, len(sound), 4096) if sound[at] in (2, 5, 10, 13)]
    places = {
        "anywhere": lambda: choose.randrange(len(sound)),
        "in the first 32 bytes of a tree page": lambda: choose.choice(trees) + choose.randrange(32),
    }
    tallies = {name: Counter() for name in places}
    for name, place in places.items():
        for _ in range(arguments.flips):
            flipped = bytearray(sound)
            flipped[place()] ^= 1 << choose.randrange(8)
            store.write_bytes(flipped)
            tallies[name].update(trial(store, replica, originals, scratch / "out"))
    outcomes = ("changed nothing", "found, at no cost", "cost documents", "refused until repaired")
    table(
        [f"{arguments.flips} flips in {len(sound) / 1e6:.1f} MB", *tallies],
        *([row, *(tally[row] for tally in tallies.values())] for row in (*outcomes, *FAULTS)),
    )
    raise SystemExit(any(tally[fault] for tally in tallies.values() for fault in FAULTS))
