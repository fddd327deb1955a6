"""Workers that die or hang, and runs that are stopped. A named pipe holds a worker on one file."""

import os
import signal
import subprocess
import sys

import pytest
from batch.runs import (
    command,
    feeding,
    folder,
    has_ended,
    numbered,
    posix,
    texts,
    treacherous,
    tree,
    until,
    verdicts,
)

from build_docx import docx, p, run
from docx2md import Archive, Batch, Error, ResourceLimit
from docx2md.archive.database import NO_ONE
from docx2md.archive.planning import Request
from docx2md.batch import documents, output_names
from docx2md.batch.keeping import Keeping
from docx2md.batch.pool import Pool
from docx2md.batch.work import Item

pytestmark = posix


@pytest.fixture
def stuck(tmp_path):
    """The arguments of a run whose second file is the pipe `stuck.docx`."""
    folder(tmp_path, {"a.docx": "A", "z.docx": "Z"})
    os.mkfifo(tmp_path / "stuck.docx")
    sources = (tmp_path / f"{name}.docx" for name in ("a", "stuck", "z"))
    places = "--out-dir", tmp_path / "out", "--report", tmp_path / "report"
    return "convert", *sources, *places, "--workers", 1


def test_a_file_that_kills_its_worker_costs_only_itself(stuck, tmp_path):
    with command(*stuck) as process, feeding(tmp_path / "stuck.docx"):
        (worker,) = process.children()
        worker.kill()
        said = process.communicate()[1]
    assert process.returncode == 1
    assert f"ResourceLimit: {tmp_path}/stuck.docx: its worker was killed by signal 9" in said
    assert list(verdicts(tmp_path / "report").values()) == ["ok", "ResourceLimit", "ok"]
    assert texts(tmp_path / "out") == {"a.md": "A", "z.md": "Z"}


def test_a_file_that_runs_past_the_timeout_costs_only_itself(stuck, tmp_path):
    done = run(*stuck, "--timeout", 3)
    assert done.returncode == 1
    assert "not done in 3 seconds; raise --timeout" in done.stderr
    assert list(verdicts(tmp_path / "report").values()) == ["ok", "ResourceLimit", "ok"]


def test_a_death_or_a_bug_within_a_bundle_spares_the_rest_and_leaves_no_partial_file(tmp_path):
    contents = dict.fromkeys(("a.docx", "bug.docx", "c.docx", "fatal.docx", "z.docx"), "Text")
    out = str(tmp_path / "out")
    items = documents.Finder(None, False).find(
        [str(folder(tmp_path / "in", contents))],
        output_names.Namer(out, output_names.MARKDOWN).name,
    )
    task, pool = treacherous(out), Pool()
    results = pool.run(task, list(items), None)
    pool.close()
    assert [each.error and type(each.error) for each in results] == [
        *(None, Error, None, ResourceLimit, None)
    ]
    assert "unexpected KeyError" in results[1].error.message
    assert set(texts(tmp_path / "out")) == {"a.md", "c.md", "z.md"}
    assert not tree(tmp_path, "*.partial")


def test_a_worker_that_dies_while_idle_costs_nothing(tmp_path):
    path = str(folder(tmp_path, {"a.docx": "A"}) / "a.docx")
    task, pool = treacherous(str(tmp_path)), Pool()
    pool.run(task, [Item(path, path, "1.md")], None)
    pool._idle[0].process.kill()
    pool._idle[0].process.wait()
    (result,) = pool.run(task, [Item(path, path, "2.md")], None)
    pool.close()
    assert result.status == "ok"


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_run_leaves_nothing_partial_and_resumes(stuck, tmp_path, stop, code):
    with command(*stuck) as process, feeding(tmp_path / "stuck.docx"):
        (worker,) = process.children()
        process.send_signal(stop)
        assert (process.communicate()[1], process.returncode) == ("", code)
        assert has_ended(worker)
    assert not tree(tmp_path, "*.partial") and not (tmp_path / "report").exists()
    (tmp_path / "stuck.docx").unlink()
    (tmp_path / "stuck.docx").write_bytes(docx(p("Free")))
    assert run(*stuck).returncode == 0
    assert list(verdicts(tmp_path / "report").values()) == ["skipped", "ok", "ok"]


def test_a_stuck_worker_does_not_outlive_a_killed_parent(stuck, tmp_path):
    with command(*stuck) as process, feeding(tmp_path / "stuck.docx"):
        (worker,) = process.children()
        process.kill()
        assert until(lambda: has_ended(worker))
    assert run(*stuck[:2], *stuck[3:]).returncode == 0
    assert not tree(tmp_path, "*.partial")


def test_a_writer_killed_in_a_transaction_leaves_no_journal(tmp_path):
    store = Archive(tmp_path / "store.db").path
    code = (
        "import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); "
        "c.execute('BEGIN'); c.execute('CREATE TABLE half (a)'); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", code, store])
    assert set(tree(tmp_path)) == {"store.db", "store.db-journal"}
    Keeping(Request(store, (), NO_ONE)).tidy(Item("a", "a"))
    assert set(tree(tmp_path)) == {"store.db"} and Archive(store).verify() == []


def test_work_does_not_run_far_ahead_of_the_reader_of_its_results(tmp_path):
    results = Batch(workers=1).convert(folder(tmp_path / "in", numbered(90)), out_dir=tmp_path)
    next(results)
    until(lambda: len(texts(tmp_path)) >= 16)
    results.close()
    assert len(texts(tmp_path)) == 16
