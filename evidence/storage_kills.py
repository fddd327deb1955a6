"""Kill `archive add` at random moments, and see what is left."""

import random
import shutil
import signal
import subprocess
import time
from collections import Counter

from storage_common import COMMAND, copy, docx2md, paths, setting, table, tree

BATCH = 25
ROUNDS_TO_A_STORE = 4
FAULTS = ("acknowledged files lost", "files wrong or half there", "failed verifications")


def add_and_kill(store, folder, delay):
    """The paths that were acknowledged, and whether the process was still at work."""
    command = [*COMMAND, "archive", "add", store, folder, "--format", "jsonl"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not store.exists() and process.poll() is None:
            time.sleep(0.0005)
        time.sleep(delay)
        process.kill()
        return paths(process.stdout.read()), process.wait() == -signal.SIGKILL


with setting(__doc__, kills=200, seed=1) as (arguments, scratch):
    choose, tally, rounds = random.Random(arguments.seed), Counter(), 0
    while tally["kills"] < arguments.kills:
        if rounds % ROUNDS_TO_A_STORE == 0:
            shutil.rmtree(scratch)
            scratch.mkdir()
            originals, acknowledged = {}, set()
        rounds += 1
        store, folder, out = scratch / "store.db", scratch / f"in{rounds}", scratch / f"out{rounds}"
        originals |= copy(choose.sample(arguments.files, BATCH), folder)
        said, was_killed = add_and_kill(store, folder, choose.uniform(0, 0.5))
        acknowledged.update(said)
        tally["kills"] += was_killed
        tally["kills inside a transaction"] += (scratch / "store.db-journal").exists()
        tally["files acknowledged"] += len(said)

        tally["failed verifications"] += bool(
            docx2md("archive", "verify", store, check=False).returncode
        )
        docx2md("archive", "restore", store, "--out-dir", out, check=False)
        listed = paths(docx2md("archive", "list", store, "--format", "jsonl").stdout)
        restored = tree(out)
        tally["acknowledged files lost"] += len(acknowledged - restored.keys())
        tally["files wrong or half there"] += sum(restored.get(p) != originals[p] for p in listed)
    table(list(tally), list(tally.values()))
    raise SystemExit(any(tally[fault] for fault in FAULTS))
