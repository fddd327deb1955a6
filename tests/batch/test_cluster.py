"""Runs on a real Dask scheduler and workers, each a process of its own on loopback."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from batch.runs import (
    ILLUSTRATED,
    command,
    feeding,
    folder,
    free_port,
    has_ended,
    is_listening,
    numbered,
    posix,
    started,
    statuses,
    texts,
    tree,
    until,
    verdicts,
)

from build_docx import run
from docx2md import Archive, Batch, Io, Usage

pytestmark = posix

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def scheduler():
    port = free_port()
    arguments = "scheduler", *LOOPBACK, "--port", port
    with started("dask", *arguments, stderr=subprocess.DEVNULL) as process:
        until(lambda: is_listening(port))
        yield f"tcp://127.0.0.1:{port}", process


def worker(address, *options):
    """Started elsewhere than the run, as on another machine."""
    arguments = "worker", address, *LOOPBACK, "--nthreads", 1, *options
    return started("dask", *arguments, stderr=subprocess.DEVNULL, cwd="/")


def test_a_cluster_gives_what_one_machine_does_until_its_scheduler_is_lost(tmp_path, monkeypatch):
    folder(tmp_path / "in", numbered(40) | {"bad.docx": b"?", "picture.docx": ILLUSTRATED})
    os.mkfifo(tmp_path / "stuck.docx")
    monkeypatch.chdir(tmp_path)

    def everything(batch, name):
        return [
            [each.to_dict() for each in batch.convert("in", out_dir=name, assets_dir=name)],
            [each.value for each in batch.audit("in")],
            [each.value for each in batch.chunks("in")],
            [each.to_dict() for each in batch.materialize("in", out_dir=name)],
            [each.to_dict() for each in batch.add(f"{name}.db", "in/0")],
            tree(tmp_path / name),
        ]

    with scheduler() as (address, process), worker(address):
        here = everything(Batch(workers=1), "here")
        assert everything(Batch(scheduler=address), "there") == here
        assert len(texts(tmp_path / "there")) == 41 and Archive("there.db").verify() == []
        hurried = Batch(scheduler=address, timeout=3).chunks("stuck.docx", "in/picture.docx")
        assert statuses(hurried) == ["declined", "ok"]
        with command("chunk", "stuck.docx", "--scheduler", address) as cut, feeding("stuck.docx"):
            process.kill()
            said = cut.communicate()[1]
        assert said.startswith(f"docx2md: Io: {address}: ") and said.count("\n") == 1


def test_a_worker_killed_mid_run_costs_no_file(tmp_path):
    source, pipe = folder(tmp_path / "in", numbered(30)), tmp_path / "held.docx"
    os.mkfifo(pipe)
    out, report = tmp_path / "out", tmp_path / "report"
    arguments = "convert", source / "0", pipe, source / "1", "--out-dir", out, "--report", report
    with (
        scheduler() as (address, _),
        worker(address, "--no-nanny") as doomed,
        command(*arguments, "--scheduler", address) as process,
    ):
        with feeding(pipe):
            children = doomed.children()
            doomed.kill()
            until(lambda: all(map(has_ended, children)))
        pipe.unlink()
        folder(tmp_path, {"held.docx": "Held"})
        with worker(address, "--no-nanny"):
            said = process.communicate()[1]
    assert (process.returncode, said.count("\n")) == (0, 1)
    # A file that the killed worker wrote but did not report is found done by the next.
    assert [status in ("ok", "skipped") for status in verdicts(report).values()] == [True] * 21
    assert len(texts(out)) == 21
    assert texts(out)["held.md"] == "Held" and not tree(out, "*.partial")


def test_a_file_that_dask_gives_up_on_is_declined(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    os.mkfifo(pipe := tmp_path / "held.docx")
    with (
        scheduler() as (address, _),
        worker(address, "--no-nanny") as doomed,
        command("chunk", pipe, "--scheduler", address) as process,
        feeding(pipe),
    ):
        doomed.kill()
        said = process.communicate()[1]
    assert said.endswith("every Dask worker that was given this file died\n")
    assert process.returncode == 8


def test_an_address_that_is_none_is_one_line(tmp_path):
    done = run("audit", folder(tmp_path, {"a.docx": "A"}), "--scheduler", "tcp://127.0.0.1:port")
    assert (done.returncode, done.stderr.count("\n")) == (Io.exit_code, 1)


@pytest.mark.parametrize(
    ("package", "said"),
    [("__version__ = '0.0.0'", "has docx2md 0.0.0"), ("raise ImportError", "cannot import")],
)
def test_a_worker_is_awaited_aloud_and_must_have_our_version(tmp_path, monkeypatch, package, said):
    folder(tmp_path, {"a.docx": "A", "other/docx2md/__init__.py": package.encode()})
    with (
        scheduler() as (address, _),
        command("chunk", tmp_path / "a.docx", "--scheduler", address) as process,
    ):
        assert "waiting up to" in process.stderr.readline()
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "other"))
        with worker(address, "--no-nanny"):
            assert said in process.stderr.read()
        assert process.wait() == Usage.exit_code
