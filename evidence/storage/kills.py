"""Kill `archive add` and `archive replicate` at random moments, and see what is left."""

import random
import shutil
import signal
import subprocess
import time
from collections import Counter

from common import COMMAND, copy, docx2md, paths, setting, table, tree

BATCH = 200  # Enough for `add` to commit more than once.
ROUNDS_TO_A_STORE = 2
FAULTS = ("acknowledged files lost", "files wrong or half there", "failed verifications")


def run_and_kill(store, delay, *arguments):
    """The paths that were acknowledged, and whether the process was still at work."""
    command = [*COMMAND, "archive", *arguments, "--format", "jsonl"]
    journal = store.with_name(f"{store.name}-journal")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not store.exists() and process.poll() is None:
            time.sleep(0.0005)
        time.sleep(delay)
        # A transaction is brief, so every other kill waits for one.
        while int(delay * 1e6) % 2 and process.poll() is None and not journal.exists():
            time.sleep(0.0002)
        process.kill()
        return paths(process.stdout.read()), process.wait() == -signal.SIGKILL


def count_what_is_left(tally, store, acknowledged, originals, out):
    verified = docx2md("archive", "verify", store, check=False)
    tally["failed verifications"] += bool(verified.returncode)
    docx2md("archive", "restore", store, "--out-dir", out, check=False)
    listed = paths(docx2md("archive", "list", store, "--format", "jsonl").stdout)
    restored = tree(out)
    tally["acknowledged files lost"] += len(acknowledged - restored.keys())
    tally["files wrong or half there"] += sum(restored.get(p) != originals[p] for p in listed)
    shutil.rmtree(out)


with setting(__doc__, kills=60, seed=1) as (arguments, scratch):
    choose, rounds = random.Random(arguments.seed), 0
    tallies = {"add": Counter(), "replicate": Counter()}
    store, replica = scratch / "store.db", scratch / "replica.db"
    while min(tally["kills"] for tally in tallies.values()) < arguments.kills:
        if rounds % ROUNDS_TO_A_STORE == 0:
            shutil.rmtree(scratch)
            scratch.mkdir()
            originals, acknowledged = {}, {store: set(), replica: set()}
        rounds += 1
        folder = scratch / f"in{rounds}"
        originals |= copy(choose.sample(arguments.files, BATCH), folder)
        for verb, target, other in (("add", store, folder), ("replicate", replica, replica)):
            tally = tallies[verb]
            said, was_killed = run_and_kill(target, choose.uniform(0, 1.2), verb, store, other)
            acknowledged[target].update(said)
            tally["kills"] += was_killed
            tally["kills inside a transaction"] += any(scratch.glob(f"{target.name}-journal"))
            tally["files acknowledged"] += len(said)
            count_what_is_left(tally, target, acknowledged[target], originals, scratch / "out")
            docx2md("archive", "add", store, folder)  # So that there is much to replicate.
    columns = list(tallies["add"])
    table(
        ["", *columns],
        *([f"`{verb}`", *map(tally.get, columns)] for verb, tally in tallies.items()),
    )
    is_idle = not all(tally["files acknowledged"] for tally in tallies.values())
    raise SystemExit(is_idle or any(each[fault] for each in tallies.values() for fault in FAULTS))
