"""Measure runs over a large folder, and print the tables of collections.md. Needs Linux."""

import argparse
import hashlib
import os
import platform
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

PER_FOLDER = 500
WORKERS = 2
TURNS = 7
HUNDRED_MILLION = 100_000_000
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# The command itself, which says what its own process used, apart from its workers, as it exits.
MEASURED = """
import atexit, sys, time
from docx2md.cli import main

@atexit.register
def confess():
    status = dict(line.split(":", 1) for line in open("/proc/self/status"))
    print(status["VmHWM"].split()[0], time.process_time(), file=sys.stderr)

main()
"""


class Run(NamedTuple):
    files: int
    seconds: float
    parent_mib: float
    parent_seconds: float
    count: str

    @property
    def each(self):
        return self.seconds / self.files


def measure(files, *arguments):
    os.sync()  # So that no run pays for writing out the one before.
    start = time.perf_counter()
    command = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if done.returncode > 1 or "Traceback" in done.stderr:
        sys.exit(done.stderr)
    *_, count, used = done.stderr.splitlines()
    kib, cpu = used.split()
    return Run(files, seconds, int(kib) / 1024, float(cpu), count.removeprefix("docx2md: "))


def collection(corpus, count, folder):
    """Real copies, taken from the corpus in turn, or evenly if there are to be fewer."""
    step = max(1, len(corpus) / count)
    for number in range(count):
        source = corpus[int(number * step) % len(corpus)]
        target = folder / f"{number // PER_FOLDER:03}" / f"{number:06}{source.suffix}"
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return folder


def digest(folder):
    """One hash of every name and byte under `folder`, receipts included."""
    whole = hashlib.sha256()
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        whole.update(bytes(file.relative_to(folder)) + hashlib.sha256(file.read_bytes()).digest())
    return whole.hexdigest()[:12]


def size(files):
    return sum(file.stat().st_size for file in files if file.is_file())


@contextmanager
def cluster():
    """A scheduler's address, and a function that gives the processor time it has used since."""
    import distributed

    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    roles = [["scheduler", "--port", str(port)]]
    roles += [["worker", address, "--nthreads", "1", "--no-nanny"]] * WORKERS
    with ExitStack() as stack:
        processes = []
        for role in roles:
            command = [sys.executable, "-m", "dask", *role, *LOOPBACK]
            processes.append(stack.enter_context(psutil.Popen(command, stderr=subprocess.DEVNULL)))
            stack.callback(processes[-1].kill)
        with distributed.Client(address, timeout=60) as client:
            client.wait_for_workers(WORKERS, timeout=60)
        before = sum(processes[0].cpu_times()[:2])
        yield address, lambda: sum(processes[0].cpu_times()[:2]) - before


def table(title, header, *rows):
    print(f"## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


def hardware():
    facts = dict(line.split(":", 1) for line in open("/proc/cpuinfo") if ":" in line)  # noqa: SIM115
    model = next((v.strip() for key, v in facts.items() if "model name" in key), platform.machine())
    memory = psutil.virtual_memory().total / 2**30
    cores = len(os.sched_getaffinity(0))
    return f"{model}, {cores} cores, {memory:.0f} GiB, Python {platform.python_version()}"


def speed_ups(source, files, scratch):
    """One worker and two take turns, so that the machine's drift falls on both."""
    ratios = []
    for _ in range(TURNS):
        seconds = []
        for workers in (1, WORKERS):
            options = "--out-dir", scratch / "turn", "--workers", workers
            seconds.append(measure(files, "convert", source, *options).seconds)
            shutil.rmtree(scratch / "turn")
        ratios.append(seconds[0] / seconds[1])
    return ratios


def conversions(corpus, files, scratch):
    """Prints the runs and the targets. Returns what the estimate is made from."""
    large = collection(corpus, files, scratch / "large")
    small = collection(corpus, files // 10, scratch / "small")
    runs, digests = {}, {}

    def convert(label, source, out, *options):
        count = files if source == large else files // 10
        runs[label] = measure(count, "convert", source, "--out-dir", scratch / out, *options)
        digests[label] = digest(scratch / out)
        return runs[label]

    tenth = convert("Two workers, a tenth of the files", small, "tenth", "--workers", WORKERS)
    one = convert("One worker", large, "one", "--workers", 1)
    two = convert("Two workers", large, "two", "--workers", WORKERS)
    again = convert("Two workers, rerun", large, "two", "--workers", WORKERS)
    with cluster() as (address, scheduler_seconds):
        dask = convert("Dask, two workers", large, "dask", "--scheduler", address)
        scheduling = scheduler_seconds() / files
    table(
        "Converting",
        ["Run", "Files", "Seconds", "Parent's peak MiB", "Closing count", "Hash of the output"],
        *(
            [k, f"{r.files:,}", f"{r.seconds:.1f}", f"{r.parent_mib:.1f}", r.count, digests[k]]
            for k, r in runs.items()
        ),
    )
    ratios, growth = speed_ups(small, files // 10, scratch), two.parent_mib / tenth.parent_mib
    speed_up = statistics.median(ratios)
    spread = f"{speed_up:.2f} (from {min(ratios):.2f} to {max(ratios):.2f})"
    saving, outputs = two.seconds / again.seconds, len(set(list(digests.values())[1:]))
    targets = [
        ("Speed of two workers over one", "at least 1.7", spread, speed_up >= 1.7),
        ("Parent's memory, all over a tenth", "at most 1.1", f"{growth:.2f}", growth <= 1.1),
        ("Speed of a rerun over the first run", "at least 5", f"{saving:.1f}", saving >= 5),
        ("Different outputs from the four full runs", "1", outputs, outputs == 1),
    ]
    rows = ([*facts, "yes" if is_met else "**no**"] for *facts, is_met in targets)
    table("Targets", ["Measure", "Target", "Measured", "Met"], *rows)
    seconds = {
        "Converting, one worker": one.each,
        "Skipping on a rerun, for each worker": again.each * WORKERS,
        "Parent's processor time, one machine": two.parent_seconds / files,
        "Parent's processor time, Dask": dask.parent_seconds / files,
        "Dask scheduler's processor time": scheduling,
    }
    space = {
        "Sources": size(large.rglob("*")) / files,
        "Markdown": size((scratch / "one").rglob("*.md")) / files,
        "Receipts": size((scratch / "one/.docx2md").rglob("*")) / files,
    }
    return seconds, space, all(is_met for *_, is_met in targets)


def archiving(corpus, files, scratch):
    """No file is there twice, since copies would be stored once and flatter the store."""
    count = min(files, len(corpus))
    source, shard, whole = collection(corpus, count, scratch / "once"), "shard.db", "whole.db"
    added = measure(count, "archive", "add", scratch / shard, source, "--workers", 1)
    merged = measure(count, "archive", "merge", scratch / whole, scratch / shard)
    seconds = {"Adding to a store, one writer": added.each, "Merging a store": merged.each}
    return seconds, {"Store": size([scratch / shard]) / count}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="holds */*.docx")
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--scratch", help="where to work; by default, the temporary folder")
    arguments = parser.parse_args()
    corpus = sorted(arguments.corpus.glob("*/*.do[ct][xm]"))
    if not corpus or arguments.files < 20:
        parser.error("it takes a corpus with documents, and at least 20 files")
    print(f"{arguments.files:,} files from {len(corpus)} documents, on {hardware()}.\n")
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as scratch:
        seconds, space, is_met = conversions(corpus, arguments.files, Path(scratch))
        more_seconds, more_space = archiving(corpus, arguments.files, Path(scratch))
    table(
        "Time for 100 million documents",
        ["Work", "Measured, ms a document", "Estimate, hours of one process"],
        *(
            [work, f"{each * 1000:.2f}", f"{each * HUNDRED_MILLION / 3600:,.1f}"]
            for work, each in (seconds | more_seconds).items()
        ),
    )
    table(
        "Space for 100 million documents",
        ["Data", "Measured, bytes a document", "Estimate, TB"],
        *(
            [data, f"{each:,.0f}", f"{each * HUNDRED_MILLION / 1e12:.2f}"]
            for data, each in (space | more_space).items()
        ),
    )
    sys.exit(0 if is_met else 1)


if __name__ == "__main__":
    main()
